/** The safe area: the largest part of the canvas that no panel covers. The camera frames its picture there. */

/** Left, top, width and height, as shares of the canvas. */
export type Area = readonly [number, number, number, number];
type Box = readonly [left: number, top: number, right: number, bottom: number];

export const WHOLE_CANVAS: Area = [0, 0, 1, 1];
/** A picture gains nothing from being longer than this many times its shorter side. */
const LONGEST_SHAPE = 1.8;
/** CSS pixels. A smaller box is there only for screen readers, and a smaller area would show nothing. */
const SMALLEST = { box: 4, area: 60 };

function worth([left, top, right, bottom]: Box): number {
  const [width, height] = [right - left, bottom - top];
  if (Math.min(width, height) < SMALLEST.area) return 0;
  return Math.min(width, LONGEST_SHAPE * height) * Math.min(height, LONGEST_SHAPE * width);
}

/** The best part of `room` that lies to one side of each obstacle. */
function clearOf(room: Box, obstacles: readonly Box[]): Box {
  const [left, top, right, bottom] = room;
  const inWay = obstacles.find((box) => box[0] < right && box[2] > left && box[1] < bottom && box[3] > top);
  if (!inWay || !worth(room)) return room;
  const sides: Box[] = [
    [left, top, inWay[0], bottom],
    [left, top, right, inWay[1]],
    [inWay[2], top, right, bottom],
    [left, inWay[3], right, bottom],
  ];
  return sides.map((side) => clearOf(side, obstacles)).reduce((best, side) => (worth(side) > worth(best) ? side : best));
}

/** `bands` count across the canvas's whole width, so that the area keeps still while their text changes. */
export function safeArea(canvas: Element, boxes: Iterable<Element>, bands: Iterable<Element>): Area {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const rects = (elements: Iterable<Element>) => [...elements].map((it) => it.getBoundingClientRect()).filter((it) => it.height > SMALLEST.box);
  const obstacles = [
    ...rects(boxes).map(({ left, top, right, bottom }): Box => [left - x, top - y, right - x, bottom - y]),
    ...rects(bands).map(({ top, bottom }): Box => [0, top - y, width, bottom - y]),
  ];
  const best = clearOf([0, 0, width, height], obstacles);
  const [left, top, right, bottom] = best.map(Math.round);
  return worth(best) && obstacles.length ? [left / width, top / height, (right - left) / width, (bottom - top) / height] : WHOLE_CANVAS;
}
