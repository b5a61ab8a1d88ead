/** A world that runs in this browser, with its theatre: all that the element and a site have in common. */

import type { WorldEvent } from "../package/types";
import { Theatre } from "../app";
import { button, saveFile } from "../ui/dom";
import { MistakesPanel } from "../ui/mistakes";
import type { Notice } from "../ui/notice";
import type { Venue } from "../mount-point";
import { LocalHost } from "./host";
import type { Booking, Failure } from "./messages";
import { Store } from "./store";

/** Whoever puts a performance on. */
export interface Producer {
  happen?(events: readonly WorldEvent[]): void;
  fail?(failure: Failure): void;
  /** Opens the world afresh, once a save that was refused has been set aside. */
  reopen(): void;
}

export class Performance {
  host!: LocalHost;
  private readonly theatre: Theatre;
  private readonly mistakes = new MistakesPanel("This world has mistakes.");

  /** It starts at rest, and with no view until its host is entered. */
  constructor(worker: Worker, module: WebAssembly.Module, booking: Booking, venue: Venue, producer: Producer) {
    const fail = (failure: Failure) => {
      this.theatre.element.dataset.state = "failed";
      venue.notice.hide();
      if (failure.mistakes.length) this.mistakes.show(failure.message);
      else showFailure(venue.notice, failure, () => producer.reopen());
      producer.fail?.(failure);
    };
    const audience = { fail, happen: (events: readonly WorldEvent[]) => producer.happen?.(events) };
    this.theatre = new Theatre((listener) => (this.host = new LocalHost(worker, module, booking, listener, audience)), venue);
    this.theatre.rest(true);
    this.theatre.element.after(this.mistakes.element);
  }

  /** At rest, time stands still and nothing is drawn. */
  rest(rests: boolean): void {
    this.host.rest(rests);
    this.theatre.rest(rests);
  }

  close(): void {
    this.host.close();
    this.theatre.close();
    this.mistakes.element.remove();
  }
}

function showFailure(notice: Notice, { message, refused }: Failure, reopen: () => void): void {
  const remedy = (label: string, work: (store: Store) => Promise<void>) =>
    button(label, label, () => void Store.open(refused?.save ?? "").then(work));
  const remedies = [
    remedy("Export the save", async (store) => saveFile(new Blob([(await store.read())?.snapshot ?? ""]), "refused.liveling")),
    remedy(`Set it aside, and ${refused?.backup ? `go back to the last backup (${refused.backup})` : "start afresh, as no backup is left"}`, (store) => store.setAside().then(reopen)),
  ];
  notice.show("broken", "This world cannot run.", message, refused === undefined ? [] : remedies);
}
