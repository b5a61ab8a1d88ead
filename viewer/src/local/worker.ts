/** The worker behind a page: it loads the world, and then runs it alone or in a circle of tabs. */

import { loadRemote } from "../engine/loading";
import { Circle } from "./leader-election";
import type { Booking, News, Order, ToWorker } from "./messages";
import { failureOf, Runner } from "./runner";

interface Seat {
  take(order: Order): void;
  rest(rests: boolean): void;
}

function tell(news: News): void {
  postMessage(news, { transfer: typeof news === "object" && "frame" in news ? [news.frame] : [] });
}

async function open(module: WebAssembly.Module, booking: Booking): Promise<Seat> {
  const loaded = await loadRemote(module, booking.address);
  if (booking.save) return new Circle(loaded, booking, booking.save, tell).enrol();
  const runner = new Runner(loaded.engine, booking, (_, news) => tell(news));
  return { take: (order) => runner.take("page", order), rest: (rests) => void runner.rest(rests) };
}

let seat: Promise<Seat | void>;

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("booking" in data) seat = open(data.module, data.booking).catch((error: unknown) => tell({ failure: failureOf(error) }));
  else void seat.then((seat) => ("rests" in data ? seat?.rest(data.rests) : seat?.take(data.order)));
};
