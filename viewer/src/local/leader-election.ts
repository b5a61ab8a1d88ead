/**
 * The tabs that show one saved world. The one that holds the save's lock runs it, and the others
 * watch through that one. Only a tab that is awake asks for the lock, since a browser may freeze
 * the others. With no locks, as over plain HTTP, the last to wake takes the save, and the store
 * stops any other at its next write.
 */

import type { Loaded } from "../engine/loading";
import { WorldError } from "../package/error";
import { randomKey } from "../identity";
import type { Booking, News, Order } from "./messages";
import { failureOf, Runner } from "./runner";
import { Store } from "./store";

/** Milliseconds with neither the lock nor word from its holder, after which the page is told. */
const PATIENCE = 5000;

/** A term is one tab's run of the world, from its reading of the save until another's. */
type Call = "who leads?" | { leads: string } | { term: string; from: string; order: Order };

export class Circle {
  private readonly id = randomKey();
  private readonly save: string;
  private readonly hall: BroadcastChannel;
  /** The way to each other tab that has entered this one's world. */
  private readonly followers = new Map<string, BroadcastChannel>();
  /** The term that this tab's page is in. */
  private term: string | null = null;
  private own: { term: string; runner: Runner; store: Store } | null = null;
  private leads = false;
  /** Orders that no runner can take yet. */
  private held: [from: string, Order][] = [];
  private awake?: AbortController;
  private impatience?: number;
  /** Whether the page has been told that nobody answers, and so must enter afresh when someone does. */
  private hasGivenUp = false;

  constructor(
    private readonly loaded: Loaded,
    private readonly booking: Booking,
    name: string,
    private readonly tell: (news: News) => void,
  ) {
    this.save = `${name} ${loaded.name}`;
    this.hall = new BroadcastChannel(`liveling ${this.save} ${loaded.edition}`);
    if (!("locks" in navigator)) return;
    new BroadcastChannel(this.id).onmessage = ({ data }: MessageEvent<News>) => tell(data);
    this.hall.onmessage = ({ data }: MessageEvent<Call>) => this.hear(data);
  }

  /**
   * Takes the lock of this tab's own name, for good. The leader waits for that lock to learn that the
   * tab has gone, so the tab must not speak before it has it.
   */
  async enrol(): Promise<this> {
    if (!("locks" in navigator)) return this;
    await new Promise((granted, refused) => void navigator.locks.request(this.id, () => new Promise(() => granted(null))).catch(refused));
    return this;
  }

  take(order: Order, from = this.id): void {
    const { term, own } = this;
    if (term !== null && term !== own?.term) this.call({ term, from, order });
    else if (own && this.leads) own.runner.take(from, order);
    else this.held.push([from, order]);
  }

  rest(rests: boolean): void {
    if (rests === !this.awake) return;
    this.awake?.abort();
    clearTimeout(this.impatience);
    this.awake = rests ? undefined : new AbortController();
    if (!this.awake) return;
    const { signal } = this.awake;
    const lead = () => this.lead(signal).catch((error: unknown) => this.tell({ failure: failureOf(error) }));
    if (!("locks" in navigator)) return void lead();
    this.impatience = setTimeout(() => {
      this.hasGivenUp = true;
      this.tell("waiting");
    }, PATIENCE);
    this.call("who leads?");
    // It fails only if the tab goes to rest first.
    navigator.locks.request(`liveling ${this.save}`, { signal }, lead).catch(() => {});
  }

  private call(call: Call): void {
    this.hall.postMessage(call);
  }

  private hear(call: Call): void {
    if (call === "who leads?") {
      if (this.own && this.leads) this.call({ leads: this.own.term });
    } else if ("leads" in call) {
      if (this.leads) return;
      this.own = null;
      this.join(call.leads);
    } else if (call.term === this.own?.term) {
      this.greet(call.from);
      this.take(call.order, call.from);
    }
  }

  private greet(tab: string): void {
    if (this.followers.has(tab)) return;
    this.followers.set(tab, new BroadcastChannel(tab));
    void navigator.locks.request(tab, () => {
      this.own?.runner.leave(tab);
      this.followers.get(tab)?.close();
      this.followers.delete(tab);
    });
  }

  private join(term: string): void {
    clearTimeout(this.impatience);
    const [moved, held] = [this.term !== null && (this.term !== term || this.hasGivenUp), this.held.splice(0)];
    [this.term, this.hasGivenUp] = [term, false];
    if (moved) this.tell("dismissed");
    else for (const [from, order] of held) this.take(order, from);
  }

  /** Runs the world until `signal`, and has stored it when it returns. */
  private async lead(signal: AbortSignal): Promise<void> {
    clearTimeout(this.impatience);
    const asleep = new Promise((resolve) => (signal.aborted ? resolve(null) : (signal.onabort = resolve)));
    const goesOn = this.own && !this.own.runner.hasFailed && (await this.own.store.isCurrent());
    const own = (this.own = goesOn ? this.own : await this.open());
    if (!own) return;
    this.leads = true;
    this.call({ leads: own.term });
    this.join(own.term);
    await own.runner.rest(false);
    await asleep;
    this.leads = false;
    await own.runner.rest(true);
  }

  /** Nothing if the save is refused. */
  private async open(): Promise<Circle["own"]> {
    const store = await Store.open(this.save);
    const saved = await store.read();
    const tell = (tab: string, news: News) => (tab === this.id ? this.tell(news) : this.followers.get(tab)?.postMessage(news));
    try {
      return { term: randomKey(), runner: new Runner(this.loaded.engine, this.booking, tell, store, saved), store };
    } catch (error) {
      if (!saved || !(error instanceof WorldError)) throw error;
      const message = `Its save cannot be opened, and has been left as it is: ${error.message}.`;
      this.tell({ failure: { message, mistakes: [], refused: { save: this.save, backup: await store.lastBackup() } } });
      return null;
    }
  }
}
