/** Defines `<liveling-world>`: a world in a box on someone else's page. */

import { locate } from "../engine/loading";
import { why } from "../host";
import { passingKey } from "../identity";
import type { Booking } from "../local/messages";
import { Performance } from "../local/app";
import RoomWorker from "../local/worker?worker&inline";
import type { Frame } from "../protocol";
import { element } from "../ui/dom";
import { Notice } from "../ui/notice";
import { engineModule } from "./wasm";
import { WorldError } from "./error.js";
import { dress, lendFont } from "./shadow-dom";
import type { Input, WorldEvent } from "./types.js";

/** None of them bubbles. */
export interface LivelingWorldEventMap extends Omit<HTMLElementEventMap, "error"> {
  /** A world has begun to show. */
  ready: Event;
  /** The world cannot run, and the element says why. */
  error: ErrorEvent & { readonly error: WorldError };
  /** Something happened in the world. */
  happen: CustomEvent<WorldEvent>;
}

/** A change to one of these starts the world again. */
const DEFINING = ["src", "files", "seed", "save"];

/** A page that is rendered on a server imports this where there are no elements. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

export class LivelingWorld extends Base {
  /** @internal */
  static readonly observedAttributes: readonly string[] = [...DEFINING, "dials", "controls", "input", "paused"];
  readonly #notice = new Notice();
  readonly #house = element("div", { class: "house" }, [this.#notice.box]);
  readonly #sight = new IntersectionObserver((entries) => this.#see(entries[entries.length - 1].isIntersecting));
  readonly #key = passingKey();
  /** The latest start, which gives nothing if it failed or was overtaken. */
  #started: Promise<Performance | void> = Promise.resolve();
  #show?: Performance;
  #starts = 0;
  #sending = 0;
  #isSeen = false;

  constructor() {
    super();
    dress(this.attachShadow({ mode: "open" })).append(this.#house);
  }

  /** Sends an input as the host, and gives the id of whoever it has added, if anyone. It fails with a `WorldError` if the world refuses that. */
  async send(input: Input): Promise<number | null> {
    let started;
    while (started !== this.#started) await (started = this.#started);
    if (!this.#show) throw new WorldError("this element has no world running");
    // Only an element that is awake has its save.
    this.#sending++;
    this.#settle();
    return this.#show.host.input(input).finally(() => {
      this.#sending--;
      this.#settle();
    });
  }

  override addEventListener<Name extends keyof LivelingWorldEventMap>(
    name: Name,
    listener: (this: LivelingWorld, event: LivelingWorldEventMap[Name]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  override addEventListener(...given: Parameters<HTMLElement["addEventListener"]>): void;
  override addEventListener(name: string, listener: unknown, options?: boolean | AddEventListenerOptions): void {
    super.addEventListener(name, listener as EventListener, options);
  }

  /** @internal */
  connectedCallback(): void {
    this.#sight.observe(this);
    document.addEventListener("visibilitychange", this.#settle);
    this.#furnish();
    if (!this.#show) this.#restart();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#sight.disconnect();
    document.removeEventListener("visibilitychange", this.#settle);
    // One that is only being moved is back by then, and keeps its world.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  /** @internal */
  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    this.#furnish();
    const host = this.#show?.host;
    if (DEFINING.includes(name) || (name === "dials" && !host)) this.#restart();
    else if (name === "paused") host?.send({ host: { pause: value !== null } });
    else if (name === "input") host?.enter(this.#visitor);
    else if (name === "dials") {
      const turned = dialsOf(value).filter(([dial, to]) => new Map(dialsOf(old)).get(dial) !== to);
      for (const [name, value] of turned) host?.send({ host: { dial: { name, value } } });
    }
  }

  get #visitor(): string | null {
    return this.hasAttribute("input") ? this.#key : null;
  }

  #furnish(): void {
    const [controls, input] = [this.hasAttribute("controls"), this.hasAttribute("input")];
    this.#house.classList.toggle("bare", !controls);
    this.#house.classList.toggle("untouchable", !input);
    this.#house.querySelector("canvas.screen")?.setAttribute("tabindex", input ? "0" : "-1");
    if (controls || input) lendFont();
  }

  #see(isSeen: boolean): void {
    this.#isSeen = isSeen;
    this.#settle();
  }

  readonly #settle = () => this.#show?.rest((!this.#isSeen || document.hidden) && !this.#sending);

  #stop(): void {
    this.#starts++;
    this.#show?.close();
    this.#show = undefined;
    this.#notice.hide();
  }

  #restart(): void {
    this.#stop();
    if (!this.isConnected || !this.getAttribute("src")) return;
    this.#notice.show("loading", "Loading…");
    const start = this.#starts;
    const started = engineModule().then((module) => (start === this.#starts ? this.#open(module) : undefined));
    this.#started = started.catch((error: unknown) => {
      if (start !== this.#starts) return;
      this.#notice.show("broken", "This world cannot run.", why(error));
      this.#complain(new WorldError(why(error)));
    });
  }

  #open(module: WebAssembly.Module): Performance {
    const text = (name: string) => this.getAttribute(name)?.trim() ?? "";
    const booking: Booking = {
      address: { src: locate(text("src"), this.baseURI), files: this.hasAttribute("files") ? listOf(text("files"), ",") : undefined },
      spawn: { seed: text("seed") || undefined, dials: dialsOf(text("dials")) },
      paused: this.hasAttribute("paused"),
      save: this.hasAttribute("save") ? text("save") || location.pathname.replace(/\/index\.html$/, "/") : null,
    };
    let isReady = false;
    const hear = ({ page }: Frame) => {
      if (page && !isReady) this.dispatchEvent(new Event("ready"));
      // A world that has come here from another tab has begun as it was booked.
      if (page && this.hasAttribute("paused") !== booking.paused) this.#show?.host.send({ host: { pause: !booking.paused } });
      isReady ||= page !== null;
    };
    const venue = { house: this.#house, notice: this.#notice, isGuest: true, inGallery: false, hear };
    const show = new Performance(new RoomWorker(), module, booking, venue, {
      happen: (events) => events.forEach((detail) => this.dispatchEvent(new CustomEvent("happen", { detail }))),
      fail: ({ message, mistakes }) => this.#complain(new WorldError(message, mistakes)),
      reopen: () => this.#restart(),
    });
    this.#show = show;
    show.host.enter(this.#visitor);
    this.#furnish();
    this.#settle();
    return show;
  }

  #complain(error: WorldError): void {
    this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
  }
}

function listOf(text: string | null, separator: string): string[] {
  return (text ?? "").split(separator).map((item) => item.trim()).filter(Boolean);
}

/** Reads `range=220 px; hue=#f80`. An item with no value is left for the world to refuse. */
function dialsOf(text: string | null): [string, string][] {
  return listOf(text, ";").map((item) => {
    const [name, ...value] = item.split("=");
    return [name.trim(), value.join("=").trim()];
  });
}

declare global {
  interface HTMLElementTagNameMap {
    "liveling-world": LivelingWorld;
  }
}

if (typeof customElements === "object" && !customElements.get("liveling-world")) customElements.define("liveling-world", LivelingWorld);
