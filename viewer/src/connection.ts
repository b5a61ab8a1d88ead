/** The `Host` for a server: a WebSocket that receives frames, sends requests and reconnects with backoff. */

import type { Host, HostListener, Resource } from "./host";

/** The first and the longest wait between attempts, in milliseconds. */
const RETRY_DELAY = [250, 4000] as const;

/** `key` identifies this page's visitor: see `identity.ts`. */
export function connect(world: string, key: string, listener: HostListener): Host {
  const base = `worlds/${encodeURIComponent(world)}/`;
  const address = new URL(`${base}socket?visitor=${key}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let delay: number = RETRY_DELAY[0];
  let socket = open();

  function open(): WebSocket {
    const created = new WebSocket(address);
    created.binaryType = "arraybuffer";
    created.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      delay = RETRY_DELAY[0];
      listener.receive(data);
    };
    created.onclose = ({ reason }) => {
      listener.onDisconnect(reason);
      setTimeout(() => (socket = open()), delay);
      delay = Math.min(delay * 2, RETRY_DELAY[1]);
    };
    return created;
  }

  return {
    send(request) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
    },
    async fetch(resource) {
      const [path, options] = route(resource);
      const response = await fetch(base + path, options).catch(() => null);
      if (!response?.ok) throw new Error((await response?.text()) ?? "The host did not answer.");
      return response.blob();
    },
  };
}

function route(resource: Resource): [path: string, options?: RequestInit] {
  if (resource === "snapshot") return [resource];
  if ("list" in resource) return [`lists/${encodeURIComponent(resource.list)}/${resource.form}`];
  if ("body" in resource) return [`bodies/${resource.body}`];
  if ("import" in resource) return ["snapshot", { method: "PUT", body: resource.import }];
  throw new Error("A server keeps its backups beside the save.");
}
