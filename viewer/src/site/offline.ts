/** An exported site's service worker. It keeps one whole edition of the site, and serves that. */

/** `liveling_host::site` puts this in front, so that each edition's worker differs from the last. */
declare const SITE: { readonly edition: string; readonly files: readonly string[] };

interface WorkerEvent {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

interface Scope {
  readonly registration: { readonly scope: string };
  readonly clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
}

const scope = self as unknown as Scope;
const home = scope.registration.scope;
/** Other sites may share the host, and so its caches. */
const family = `liveling ${home} `;
const addressOf = (file: string) => home + file.split("/").map(encodeURIComponent).join("/");
const addresses = new Set(SITE.files.map(addressOf));

/** One file has many addresses, since any letter may be escaped. This gives the one that it is kept under. */
function keyOf(url: string): string | null {
  try {
    return url.startsWith(home) ? addressOf(decodeURIComponent(url.slice(home.length).replace(/[?#].*/, "")) || "index.html") : null;
  } catch {
    return null;
  }
}

async function install(): Promise<void> {
  const cache = await caches.open(family + SITE.edition);
  const keep = async (address: string) => {
    const response = await fetch(address, { cache: "reload" });
    if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
    // A browser will not open a page from a response that was redirected, but it will from a copy.
    await cache.put(address, new Response(response.body, response));
  };
  await Promise.all([...addresses].map(keep));
  await scope.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(family) && name !== family + SITE.edition);
  await Promise.all(old.map((name) => caches.delete(name)));
  await scope.clients.claim();
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (event) => {
  const address = keyOf(event.request.url);
  if (event.request.method !== "GET" || !address || !addresses.has(address)) return;
  const kept = caches.match(address, { cacheName: family + SITE.edition, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});

export {};
