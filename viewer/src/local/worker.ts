/** The worker's entry point: loads the world, and runs it directly or, if it is saved, through leader election. */

import { loadFromUrl } from "../engine/loading";
import { LeaderElection } from "./leader-election";
import type { WorldConfig, FromWorker, ViewerMessage, ToWorker } from "./messages";
import { toFailure, Runner } from "./runner";

interface Backend {
  handle(message: ViewerMessage): void;
  setSuspended(suspended: boolean): void;
}

function post(message: FromWorker): void {
  postMessage(message, { transfer: typeof message === "object" && "frame" in message ? [message.frame] : [] });
}

async function open(module: WebAssembly.Module, config: WorldConfig): Promise<Backend> {
  const loaded = await loadFromUrl(module, config.address);
  if (config.save) return new LeaderElection(loaded, config, config.save, post).register();
  const runner = new Runner(loaded.engine, config, (_, message) => post(message));
  return { handle: (message) => runner.handle("page", message), setSuspended: (suspended) => void runner.setSuspended(suspended) };
}

let backend: Promise<Backend | void>;

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("config" in data) backend = open(data.module, data.config).catch((error: unknown) => post({ failure: toFailure(error) }));
  else void backend.then((backend) => ("suspended" in data ? backend?.setSuspended(data.suspended) : backend?.handle(data.order)));
};
