/** Turns mouse, touch and key input on the viewport into camera moves. */

import { MathUtils } from "three";
import type { CameraControl } from "./camera";
import type { Pointer } from "./protocol";
import type { Viewport } from "./viewport";

/** A point in the viewport, from 0 to 1 rightward and downward. */
export type ScreenPoint = readonly [x: number, y: number];

/** Pixels that a press may move and still be a click. */
const CLICK_SLOP = 6;
/** How far one press of an arrow key drags, in viewport heights. */
const ARROW_STEP = 0.05;
const ARROWS: Partial<Record<string, ScreenPoint>> = {
  arrowleft: [ARROW_STEP, 0],
  arrowright: [-ARROW_STEP, 0],
  arrowup: [0, ARROW_STEP],
  arrowdown: [0, -ARROW_STEP],
};

/**
 * Pointer events that do not move the camera go to `onPointer`. A finger cannot hover, so in a world that
 * `followsPointer` its drag goes there too. When embedded, the wheel scrolls the page and only a pinch zooms.
 */
export function watchPointers(
  viewport: Viewport,
  onPointer: (what: Pointer, at: ScreenPoint) => void,
  followsPointer: () => boolean,
  isEmbedded: boolean,
): void {
  const [surface, camera] = [viewport.canvas, () => viewport.camera];
  const pressed = new Map<number, ScreenPoint>();
  let dragging = false;
  const toScreenPoint = (event: PointerEvent): ScreenPoint => {
    const { left, top, width, height } = surface.getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  };

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, [event.clientX, event.clientY]);
    dragging = pressed.size > 1;
  });

  surface.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return onPointer("move", toScreenPoint(event));
    const [right, down] = [event.clientX - last[0], event.clientY - last[1]];
    dragging ||= Math.hypot(right, down) > CLICK_SLOP;
    if (!dragging) return;
    pressed.set(event.pointerId, [event.clientX, event.clientY]);
    const height = viewport.pictureHeight;
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const pinchDistance = (x: number, y: number) => Math.hypot(x - other[0], y - other[1]) + 1;
      camera()?.zoom(pinchDistance(...last) / pinchDistance(event.clientX, event.clientY));
      camera()?.pan(right / height / 2, down / height / 2);
    } else if (event.pointerType === "touch" && followsPointer()) {
      onPointer("move", toScreenPoint(event));
    } else if (event.shiftKey || event.buttons > 1) {
      camera()?.pan(right / height, down / height);
    } else {
      camera()?.turn(right / height, down / height);
    }
  });

  surface.addEventListener("pointerup", (event) => {
    const clicked = pressed.delete(event.pointerId) && !dragging && event.button === 0;
    if (clicked) onPointer("click", toScreenPoint(event));
  });
  surface.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  surface.addEventListener("pointerleave", (event) => onPointer("leave", toScreenPoint(event)));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  const scroll = (event: WheelEvent) => {
    if (isEmbedded && !event.ctrlKey) return;
    event.preventDefault();
    // A pinch on a touchpad arrives as a small scroll with Ctrl held.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 8 : 1);
    camera()?.zoom(Math.exp(MathUtils.clamp(pixels * 0.0012, -0.5, 0.5)));
  };
  surface.addEventListener("wheel", scroll, { passive: false });
}

/** Moves the camera if this key, in lower case, is a camera key, and returns whether it was. */
export function pressCameraKey(key: string, shiftKey: boolean, camera: CameraControl): boolean {
  const arrow = ARROWS[key];
  if (arrow && shiftKey) camera.pan(...arrow);
  else if (arrow) camera.turn(...arrow);
  else if (key === "+" || key === "=") camera.zoom(1 / 1.15);
  else if (key === "-") camera.zoom(1.15);
  else return false;
  return true;
}
