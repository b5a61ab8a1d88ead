/** An exported site's service worker. It precaches one whole version of the site, and serves that. */

/** `liveling_host::site` prepends this, so that the script changes with each `edition` and the browser updates it. */
declare const SITE: { readonly edition: string; readonly files: readonly string[] };

interface WorkerEvent {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

interface ServiceWorkerScope {
  readonly registration: { readonly scope: string };
  readonly clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
}

const scope = self as unknown as ServiceWorkerScope;
const base = scope.registration.scope;
/** Other sites may share the origin, and so its caches. */
const cachePrefix = `liveling ${base} `;
const urlOf = (file: string) => base + file.split("/").map(encodeURIComponent).join("/");
const urls = new Set(SITE.files.map(urlOf));

/** The canonical URL that a file is cached under, since any character of a request's URL may be percent-encoded. */
function cacheKey(requested: string): string | null {
  try {
    return requested.startsWith(base) ? urlOf(decodeURIComponent(requested.slice(base.length).replace(/[?#].*/, "")) || "index.html") : null;
  } catch {
    return null;
  }
}

async function install(): Promise<void> {
  const cache = await caches.open(cachePrefix + SITE.edition);
  const precache = async (url: string) => {
    const response = await fetch(url, { cache: "reload" });
    if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
    // A browser will not open a page from a response that was redirected, but it will from a copy.
    await cache.put(url, new Response(response.body, response));
  };
  await Promise.all([...urls].map(precache));
  await scope.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(cachePrefix) && name !== cachePrefix + SITE.edition);
  await Promise.all(old.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (event) => {
  const url = cacheKey(event.request.url);
  if (event.request.method !== "GET" || !url || !urls.has(url)) return;
  const cached = caches.match(url, { cacheName: cachePrefix + SITE.edition, ignoreVary: true });
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
});

export {};
