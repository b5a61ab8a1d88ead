/** Turns held keys, or the on-screen joystick, into `move` actions for the player's visitor. */

import type { CameraControl } from "./camera";
import type { Send } from "./host";
import { element } from "./ui/dom";

/** Each key's direction as [right, forward]. These are physical key codes, so the keyboard layout does not matter. */
const MOVE_KEYS: Partial<Record<string, readonly [number, number]>> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};
/** How fast a held key turns the camera, as a drag in viewport heights a second. */
const TURN_KEYS: Partial<Record<string, number>> = { KeyQ: -0.6, KeyE: 0.6 };
/** The joystick tilts, from 0 to 1, at which the visitor starts to move, walks and runs. */
const TILT = { starts: 0.15, walks: 0.45, runs: 0.9 };
/** If the pace is unchanged, a new direction is sent only once it differs by this many radians. */
const MIN_BEARING_CHANGE = 0.04;
/** The least milliseconds between such direction updates. */
const SEND_INTERVAL = 40;

export class MovementInput {
  private readonly knob = element("i");
  readonly stick = element("div", { class: "stick", "aria-hidden": "true", hidden: "" }, [this.knob]);
  private readonly held = new Set<string>();
  private running = false;
  /** The joystick's tilt, as [right, forward]. */
  private tilt = [0, 0];
  /** What the host was last told. */
  private lastSent = { bearing: 0, pace: 0, at: 0 };
  private lastTick = 0;

  /** Listens for keys on `keyboard` until `signal` aborts. */
  constructor(
    private readonly send: Send,
    private readonly camera: () => CameraControl | undefined,
    keyboard: GlobalEventHandlers,
    signal: AbortSignal,
  ) {
    const onKey = (event: KeyboardEvent) => {
      this.running = event.shiftKey;
      // While Meta is down, macOS sends no `keyup` for other keys.
      if (event.metaKey) this.held.clear();
      if (event.type === "keyup") this.held.delete(event.code);
      this.sendMove(true);
    };
    keyboard.addEventListener("keydown", onKey, { signal });
    keyboard.addEventListener("keyup", onKey, { signal });
    keyboard.addEventListener(keyboard === window ? "blur" : "focusout", () => this.releaseAll(), { signal });
    document.addEventListener("visibilitychange", () => this.releaseAll(), { signal });
    this.watchStick();
  }

  /** Whether the player has a body to move. */
  get enabled(): boolean {
    return !this.stick.hidden;
  }

  set enabled(enabled: boolean) {
    if (enabled === this.enabled) return;
    this.stick.hidden = !enabled;
    this.sendMove(true);
  }

  /** Call this when the host has stopped the visitor, as on a new connection, so that a held key is sent again. */
  restart(): void {
    this.lastSent.pace = 0;
  }

  /** Whether this is a movement key. */
  takes({ code }: KeyboardEvent): boolean {
    return this.enabled && (code in MOVE_KEYS || code in TURN_KEYS);
  }

  /** Holds down a key that it `takes`. */
  press({ code }: KeyboardEvent): true {
    this.held.add(code);
    this.sendMove(true);
    return true;
  }

  private releaseAll(): void {
    this.held.clear();
    this.running = false;
    this.setTilt([0, 0]);
  }

  private watchStick(): void {
    const { stick } = this;
    const follow = (event: PointerEvent) => {
      if (event.type === "pointerdown") stick.setPointerCapture(event.pointerId);
      else if (!stick.hasPointerCapture(event.pointerId)) return;
      const { left, top, width } = stick.getBoundingClientRect();
      const [right, forward] = [(2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / width];
      const reach = Math.max(1, Math.hypot(right, forward));
      this.setTilt([right / reach, forward / reach]);
    };
    stick.addEventListener("pointerdown", follow);
    stick.addEventListener("pointermove", follow);
    stick.addEventListener("lostpointercapture", () => this.setTilt([0, 0]));
  }

  private setTilt(tilt: [number, number]): void {
    this.tilt = tilt;
    this.knob.style.translate = `${tilt[0] * 80}% ${-tilt[1] * 80}%`;
    this.sendMove(!tilt.some(Boolean));
  }

  /** Turns the camera for a held key, and keeps the direction of movement relative to the camera. */
  tick(now: number): void {
    const turn = [...this.held].reduce((sum, code) => sum + (TURN_KEYS[code] ?? 0), 0);
    if (turn) this.camera()?.turn((turn * Math.min(now - this.lastTick, 100)) / 1000, 0);
    this.lastTick = now;
    this.sendMove(false);
  }

  /** Returns [right, forward, pace]. A pace of 0 stands, 1 walks and 2 runs. */
  private readInput(): [number, number, number] {
    const [right, forward] = [0, 1].map((axis) =>
      Math.sign([...this.held].reduce((sum, code) => sum + (MOVE_KEYS[code]?.[axis] ?? 0), 0)),
    );
    if (right || forward) return [right, forward, this.running ? 2 : 1];
    const tilt = Math.hypot(...this.tilt);
    const pace = tilt < TILT.starts ? 0 : tilt < TILT.walks ? 0.5 : tilt < TILT.runs ? 1 : 2;
    return [this.tilt[0], this.tilt[1], pace];
  }

  private sendMove(immediately: boolean): void {
    const [camera, at] = [this.camera(), performance.now()];
    if (!camera || !this.enabled || (!immediately && at - this.lastSent.at < SEND_INTERVAL)) return;
    const [right, forward, pace] = this.readInput();
    // Anticlockwise from north, as the camera's yaw is.
    const bearing = camera.orbit.yaw - Math.atan2(right, forward);
    if (pace === this.lastSent.pace && (!pace || Math.cos(bearing - this.lastSent.bearing) > Math.cos(MIN_BEARING_CHANGE))) return;
    this.lastSent = { bearing, pace, at };
    const direction = pace ? [-Math.sin(bearing), -Math.cos(bearing)] : [0, 0];
    this.send({ act: { serial: 0, name: "move", arguments: { direction, pace } } });
  }
}
