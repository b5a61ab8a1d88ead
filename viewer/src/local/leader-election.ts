/**
 * The tabs that show one saved world. The one that holds the save's lock runs it, and the others
 * watch through that one. Only a tab that is awake asks for the lock, since a browser may freeze
 * the others. With no locks, as over plain HTTP, the last to wake takes the save, and the store
 * stops any other at its next write.
 */

import type { LoadedWorld } from "../engine/loading";
import { WorldError } from "../package/error";
import { randomKey } from "../identity";
import type { WorldConfig, FromWorker, ViewerMessage } from "./messages";
import { toFailure, Runner } from "./runner";
import { SaveStore } from "./store";

/** Milliseconds with neither the lock nor word from its holder, after which the page is told. */
const LEADER_TIMEOUT = 5000;

/** A term is one tab's run of the world, from its reading of the save until another's. */
type TabMessage = "who leads?" | { leads: string } | { term: string; from: string; order: ViewerMessage };

export class LeaderElection {
  private readonly id = randomKey();
  private readonly saveName: string;
  private readonly channel: BroadcastChannel;
  /** The way to each other tab that has entered this one's world. */
  private readonly followers = new Map<string, BroadcastChannel>();
  /** The term that this tab's page is in. */
  private term: string | null = null;
  private own: { term: string; runner: Runner; store: SaveStore } | null = null;
  private isLeader = false;
  /** Orders that no runner can take yet. */
  private queued: [from: string, ViewerMessage][] = [];
  private active?: AbortController;
  private timeout?: number;
  /** Whether the page has been told that nobody answers, and so must enter afresh when someone does. */
  private hasTimedOut = false;

  constructor(
    private readonly loaded: LoadedWorld,
    private readonly config: WorldConfig,
    name: string,
    private readonly post: (message: FromWorker) => void,
  ) {
    this.saveName = `${name} ${loaded.name}`;
    this.channel = new BroadcastChannel(`liveling ${this.saveName} ${loaded.edition}`);
    if (!("locks" in navigator)) return;
    new BroadcastChannel(this.id).onmessage = ({ data }: MessageEvent<FromWorker>) => post(data);
    this.channel.onmessage = ({ data }: MessageEvent<TabMessage>) => this.onBroadcast(data);
  }

  /**
   * Takes the lock of this tab's own name, for good. The leader waits for that lock to learn that the
   * tab has gone, so the tab must not speak before it has it.
   */
  async register(): Promise<this> {
    if (!("locks" in navigator)) return this;
    await new Promise((resolve, reject) => void navigator.locks.request(this.id, () => new Promise(() => resolve(null))).catch(reject));
    return this;
  }

  handle(message: ViewerMessage, from = this.id): void {
    const { term, own } = this;
    if (term !== null && term !== own?.term) this.broadcast({ term, from, order: message });
    else if (own && this.isLeader) own.runner.handle(from, message);
    else this.queued.push([from, message]);
  }

  setSuspended(suspended: boolean): void {
    if (suspended === !this.active) return;
    this.active?.abort();
    clearTimeout(this.timeout);
    this.active = suspended ? undefined : new AbortController();
    if (!this.active) return;
    const { signal } = this.active;
    const lead = () => this.lead(signal).catch((error: unknown) => this.post({ failure: toFailure(error) }));
    if (!("locks" in navigator)) return void lead();
    this.timeout = setTimeout(() => {
      this.hasTimedOut = true;
      this.post("waiting");
    }, LEADER_TIMEOUT);
    this.broadcast("who leads?");
    // It fails only if the tab goes to rest first.
    navigator.locks.request(`liveling ${this.saveName}`, { signal }, lead).catch(() => {});
  }

  private broadcast(message: TabMessage): void {
    this.channel.postMessage(message);
  }

  private onBroadcast(message: TabMessage): void {
    if (message === "who leads?") {
      if (this.own && this.isLeader) this.broadcast({ leads: this.own.term });
    } else if ("leads" in message) {
      if (this.isLeader) return;
      this.own = null;
      this.join(message.leads);
    } else if (message.term === this.own?.term) {
      this.addFollower(message.from);
      this.handle(message.order, message.from);
    }
  }

  private addFollower(tab: string): void {
    if (this.followers.has(tab)) return;
    this.followers.set(tab, new BroadcastChannel(tab));
    void navigator.locks.request(tab, () => {
      this.own?.runner.leave(tab);
      this.followers.get(tab)?.close();
      this.followers.delete(tab);
    });
  }

  private join(term: string): void {
    clearTimeout(this.timeout);
    const [moved, queued] = [this.term !== null && (this.term !== term || this.hasTimedOut), this.queued.splice(0)];
    [this.term, this.hasTimedOut] = [term, false];
    if (moved) this.post("dismissed");
    else for (const [from, message] of queued) this.handle(message, from);
  }

  /** Runs the world until `signal`, and has stored it when it returns. */
  private async lead(signal: AbortSignal): Promise<void> {
    clearTimeout(this.timeout);
    const suspension = new Promise((resolve) => (signal.aborted ? resolve(null) : (signal.onabort = resolve)));
    const canResume = this.own && !this.own.runner.hasFailed && (await this.own.store.isCurrent());
    const own = (this.own = canResume ? this.own : await this.open());
    if (!own) return;
    this.isLeader = true;
    this.broadcast({ leads: own.term });
    this.join(own.term);
    await own.runner.setSuspended(false);
    await suspension;
    this.isLeader = false;
    await own.runner.setSuspended(true);
  }

  /** Nothing if the save is refused. */
  private async open(): Promise<LeaderElection["own"]> {
    const store = await SaveStore.open(this.saveName);
    const saved = await store.read();
    const post = (tab: string, message: FromWorker) => (tab === this.id ? this.post(message) : this.followers.get(tab)?.postMessage(message));
    try {
      return { term: randomKey(), runner: new Runner(this.loaded.engine, this.config, post, store, saved), store };
    } catch (error) {
      if (!saved || !(error instanceof WorldError)) throw error;
      const message = `Its save cannot be opened, and has been left as it is: ${error.message}.`;
      this.post({ failure: { message, mistakes: [], refused: { save: this.saveName, backup: await store.lastBackup() } } });
      return null;
    }
  }
}
