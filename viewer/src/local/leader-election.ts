/**
 * Leader election among the tabs that show one saved world. The tab that holds the save's Web Lock runs the world,
 * and the others follow it over broadcast channels.
 *
 * A suspended tab does not request the lock, since the browser may freeze it. Where there are no locks, as over plain
 * HTTP, the last tab to resume takes the save, and the store stops any other at its next write.
 */

import type { LoadedWorld } from "../engine/loading";
import { WorldError } from "../package/error";
import { randomKey } from "../identity";
import type { WorldConfig, FromWorker, ViewerMessage } from "./messages";
import { toFailure, Runner } from "./runner";
import { SaveStore } from "./store";

/** Milliseconds without the lock or a message from the leader, after which the page is told that it is waiting. */
const LEADER_TIMEOUT = 5000;

/** A `term` identifies one leader's run of the world, from when it reads the save until another tab does. */
type TabMessage = "who leads?" | { leads: string } | { term: string; from: string; order: ViewerMessage };

export class LeaderElection {
  private readonly id = randomKey();
  private readonly saveName: string;
  private readonly channel: BroadcastChannel;
  /** A channel to each follower, by its tab id. */
  private readonly followers = new Map<string, BroadcastChannel>();
  /** The term that this tab's page has joined. */
  private term: string | null = null;
  private own: { term: string; runner: Runner; store: SaveStore } | null = null;
  private isLeader = false;
  /** Messages that wait for a leader. */
  private queued: [from: string, ViewerMessage][] = [];
  private active?: AbortController;
  private timeout?: number;
  /** Whether the page has been told that no leader answers, and so must enter again once one does. */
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
   * Takes a lock named after this tab, and holds it for the tab's lifetime. The leader waits on that lock to learn
   * that the tab has closed, so the tab must not send anything before it has the lock.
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
    // The request rejects only if the tab is suspended before it gets the lock.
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

  /** Runs the world until `signal` aborts, and saves it before resolving. */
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

  /** Opens the save and starts a term. Null if the engine cannot restore the save. */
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
