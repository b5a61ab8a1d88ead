/** Defines the custom element `<liveling-world>`, which embeds a world in another page. */

import { resolveSource } from "../engine/loading";
import { errorMessage } from "../host";
import { ephemeralKey } from "../identity";
import type { WorldConfig } from "../local/messages";
import { LocalApp } from "../local/app";
import WorldWorker from "../local/worker?worker&inline";
import type { Frame } from "../protocol";
import { element } from "../ui/dom";
import { Notice } from "../ui/notice";
import { engineModule } from "./wasm";
import { WorldError } from "./error.js";
import { adoptStyles, registerFont } from "./shadow-dom";
import type { Input } from "./inputs.js";
import type { WorldEvent } from "./types.js";

/** The element's events. None of them bubbles. */
export interface LivelingWorldEventMap extends Omit<HTMLElementEventMap, "error"> {
  /** A world has begun to show. */
  ready: Event;
  /** The world cannot run, and the element says why. */
  error: ErrorEvent & { readonly error: WorldError };
  /** Something happened in the world. */
  happen: CustomEvent<WorldEvent>;
}

/** A change to one of these starts the world again. */
const RESTART_ATTRIBUTES = ["src", "files", "seed", "save"];

/** Server-side rendering imports this module where `HTMLElement` does not exist. */
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

export class LivelingWorld extends Base {
  /** @internal */
  static readonly observedAttributes: readonly string[] = [...RESTART_ATTRIBUTES, "dials", "controls", "input", "paused"];
  readonly #notice = new Notice();
  readonly #container = element("div", { class: "mount-point" }, [this.#notice.box]);
  readonly #observer = new IntersectionObserver((entries) => this.#setVisible(entries[entries.length - 1].isIntersecting));
  readonly #key = ephemeralKey();
  /** The latest start. It resolves to nothing if it failed or a later start superseded it. */
  #started: Promise<LocalApp | void> = Promise.resolve();
  #app?: LocalApp;
  #generation = 0;
  #pendingSends = 0;
  #isVisible = false;

  constructor() {
    super();
    adoptStyles(this.attachShadow({ mode: "open" })).append(this.#container);
  }

  /** Sends an input as the host. Resolves to the id of the being that it added, if any, or rejects with a `WorldError`. */
  async send<Name extends string>(input: { readonly action: Name } & Input<Name>): Promise<number | null> {
    let started;
    while (started !== this.#started) await (started = this.#started);
    if (!this.#app) throw new WorldError("this element has no world running");
    // A suspended element does not hold its save's lock, so resume it until the input has been answered.
    this.#pendingSends++;
    this.#updateSuspended();
    return this.#app.host.input(input).finally(() => {
      this.#pendingSends--;
      this.#updateSuspended();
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
    this.#observer.observe(this);
    document.addEventListener("visibilitychange", this.#updateSuspended);
    this.#applyAttributes();
    if (!this.#app) this.#restart();
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#observer.disconnect();
    document.removeEventListener("visibilitychange", this.#updateSuspended);
    // An element that is only being moved is reconnected by then, and keeps its world.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  /** @internal */
  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    this.#applyAttributes();
    const host = this.#app?.host;
    if (RESTART_ATTRIBUTES.includes(name) || (name === "dials" && !host)) this.#restart();
    else if (name === "paused") host?.send({ host: { pause: value !== null } });
    else if (name === "input") host?.enter(this.#visitorKey);
    else if (name === "dials") {
      const changed = parseDials(value).filter(([dial, to]) => new Map(parseDials(old)).get(dial) !== to);
      for (const [name, value] of changed) host?.send({ host: { dial: { name, value } } });
    }
  }

  get #visitorKey(): string | null {
    return this.hasAttribute("input") ? this.#key : null;
  }

  #applyAttributes(): void {
    const [controls, input] = [this.hasAttribute("controls"), this.hasAttribute("input")];
    this.#container.classList.toggle("no-controls", !controls);
    this.#container.classList.toggle("no-input", !input);
    this.#container.querySelector("canvas.screen")?.setAttribute("tabindex", input ? "0" : "-1");
    if (controls || input) registerFont();
  }

  #setVisible(isVisible: boolean): void {
    this.#isVisible = isVisible;
    this.#updateSuspended();
  }

  readonly #updateSuspended = () => this.#app?.setSuspended((!this.#isVisible || document.hidden) && !this.#pendingSends);

  #stop(): void {
    this.#generation++;
    this.#app?.close();
    this.#app = undefined;
    this.#notice.hide();
  }

  #restart(): void {
    this.#stop();
    if (!this.isConnected || !this.getAttribute("src")) return;
    this.#notice.show("loading", "Loading…");
    const generation = this.#generation;
    const started = engineModule().then((module) => (generation === this.#generation ? this.#open(module) : undefined));
    this.#started = started.catch((error: unknown) => {
      if (generation !== this.#generation) return;
      this.#notice.show("broken", "This world cannot run.", errorMessage(error));
      this.#dispatchError(new WorldError(errorMessage(error)));
    });
  }

  #open(module: WebAssembly.Module): LocalApp {
    const text = (name: string) => this.getAttribute(name)?.trim() ?? "";
    const config: WorldConfig = {
      address: { src: resolveSource(text("src"), this.baseURI), files: this.hasAttribute("files") ? splitList(text("files"), ",") : undefined },
      spawn: { seed: text("seed") || undefined, dials: parseDials(text("dials")) },
      paused: this.hasAttribute("paused"),
      save: this.hasAttribute("save") ? text("save") || location.pathname.replace(/\/index\.html$/, "/") : null,
    };
    let isReady = false;
    const onFrame = ({ page }: Frame) => {
      if (page && !isReady) this.dispatchEvent(new Event("ready"));
      // A world taken over from another tab starts from `config`, and `paused` may have changed since that was made.
      if (page && this.hasAttribute("paused") !== config.paused) this.#app?.host.send({ host: { pause: !config.paused } });
      isReady ||= page !== null;
    };
    const mountPoint = { container: this.#container, notice: this.#notice, isEmbedded: true, inGallery: false, onFrame };
    const app = new LocalApp(new WorldWorker(), module, config, mountPoint, {
      onEvents: (events) => events.forEach((detail) => this.dispatchEvent(new CustomEvent("happen", { detail }))),
      onFailure: ({ message, mistakes }) => this.#dispatchError(new WorldError(message, mistakes)),
      reopen: () => this.#restart(),
    });
    this.#app = app;
    app.host.enter(this.#visitorKey);
    this.#applyAttributes();
    this.#updateSuspended();
    return app;
  }

  #dispatchError(error: WorldError): void {
    this.dispatchEvent(new ErrorEvent("error", { error, message: error.message }));
  }
}

function splitList(text: string | null, separator: string): string[] {
  return (text ?? "").split(separator).map((item) => item.trim()).filter(Boolean);
}

/** Parses `range=220 px; hue=#f80`. An item with no value is passed on, for the engine to reject. */
function parseDials(text: string | null): [string, string][] {
  return splitList(text, ";").map((item) => {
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
