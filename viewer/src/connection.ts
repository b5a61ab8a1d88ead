/** A server as the host: carries frames from it and requests to it, and reconnects by itself. */

import type { Host, Listener, Ware } from "./host";

/** The first and the longest wait between attempts, in milliseconds. */
const RETRY = [250, 4000] as const;

/** `key` is that of the page's visitor. */
export function connect(world: string, key: string, listener: Listener): Host {
  const home = `worlds/${encodeURIComponent(world)}/`;
  const address = new URL(`${home}socket?visitor=${key}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  let wait: number = RETRY[0];
  let socket = open();

  function open(): WebSocket {
    const opening = new WebSocket(address);
    opening.binaryType = "arraybuffer";
    opening.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      wait = RETRY[0];
      listener.receive(data);
    };
    opening.onclose = ({ reason }) => {
      listener.lose(reason);
      setTimeout(() => (socket = open()), wait);
      wait = Math.min(wait * 2, RETRY[1]);
    };
    return opening;
  }

  return {
    send(request) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
    },
    async fetch(ware) {
      const [path, options] = route(ware);
      const response = await fetch(home + path, options).catch(() => null);
      if (!response?.ok) throw new Error((await response?.text()) ?? "The host did not answer.");
      return response.blob();
    },
  };
}

function route(ware: Ware): [path: string, options?: RequestInit] {
  if (ware === "snapshot") return [ware];
  if ("list" in ware) return [`lists/${encodeURIComponent(ware.list)}/${ware.form}`];
  if ("body" in ware) return [`bodies/${ware.body}`];
  if ("import" in ware) return ["snapshot", { method: "PUT", body: ware.import }];
  throw new Error("A server keeps its backups beside the save.");
}
