/** Carries frames from a server and requests to it, and reconnects by itself. */

import type { Request } from "./protocol";

/** The way to a world's host. */
export type Send = (request: Request) => void;

/** What a host tells the page. */
export interface Listener {
  receive(bytes: ArrayBuffer): void;
  /** `reason` is empty unless the host gave one. */
  lose(reason: string): void;
}

/** The first and the longest wait between attempts, in milliseconds. */
const RETRY = [250, 4000] as const;

/** Requests made while there is no connection are dropped. */
export function connect(path: string, listener: Listener): Send {
  const address = new URL(path, location.href);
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

  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}
