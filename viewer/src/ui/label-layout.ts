/** Places the minimap's labels around their moving points, so that they overlap as little as possible. */

export interface Label {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  /** An index into `SIDES`. It changes only for a clear gain, so that labels do not jump about. */
  side: number;
}

const HEIGHT = 10;
const GAP = 5;
const SIDES = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -1],
  [-1, 1],
  [-1, -1],
  [1, 1],
  [0, -2],
  [0, 2],
] as const;

type CentredBox = readonly [x: number, y: number, width: number, height: number];

/** The offset from a label's point to the middle of its text. */
export function offset({ width, side }: Label): [number, number] {
  const [across, down] = SIDES[side];
  return [across * (width / 2 + (down ? 2 : GAP + 1)), down * (HEIGHT / 2 + GAP)];
}

function box(label: Label): CentredBox {
  const [right, down] = offset(label);
  return [label.x + right, label.y + down, label.width + 2, HEIGHT];
}

function overlap(one: CentredBox, other: CentredBox): number {
  const along = (axis: 0 | 1) => {
    const [size, otherSize] = [one[axis + 2], other[axis + 2]];
    const shared = (size + otherSize) / 2 - Math.abs(one[axis] - other[axis]);
    return Math.max(0, Math.min(shared, size, otherSize));
  };
  return along(0) * along(1);
}

/** Moves each label to the side where it covers least, within a square of this `size`. */
export function arrange(labels: readonly Label[], size: number): void {
  const area: CentredBox = [size / 2, size / 2, size, size];
  const dots = labels.map(({ x, y }): CentredBox => [x, y, 8, 8]);
  const boxes = labels.map(box);
  labels.forEach((label, index) => {
    const costs = SIDES.map((_, side) => {
      const tried = box({ ...label, side });
      let cost = side + (side === label.side ? 0 : 14) - 2 * overlap(tried, area);
      for (let other = 0; other < labels.length; other++) {
        if (other !== index) cost += overlap(tried, boxes[other]) + overlap(tried, dots[other]);
      }
      return cost;
    });
    label.side = costs.indexOf(Math.min(...costs));
    boxes[index] = box(label);
  });
}
