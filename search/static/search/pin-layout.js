// Decides where pins and their names go, so that none covers another. All lengths are in pixels.
//
// A pin is a circle, `{ x, y, radius }`, with the `{ width, height }` of its `name`. Pins come best
// first. `marks` are circles to keep clear of, and a box has a `left`, `top`, `right` and `bottom`.

const DOT_RADIUS = 7;
const NAME_GAP = 1;
const THINNING_MARGIN = 12;
const DOT_SHIFTS = [10, 20, 28];
const DOT_DIRECTIONS = 10;
const SIDES = ["right", "left", "below", "above"];

/** Shows every pin. Two that meet stand side by side, and the rest of a crowd become dots. */
export function showAll(pins) {
  const placed = [];
  for (const pin of pins) {
    const met = placed.filter((other) => touch(pin, other));
    pin.isDot = met.length > 0 && !(met.length === 1 && part(met[0], pin, placed));
    if (!pin.isDot) placed.push(pin);
  }
  for (const dot of pins.filter((pin) => pin.isDot)) {
    dot.radius = DOT_RADIUS;
    Object.assign(dot, spotsAround(dot).find((spot) => !placed.some((other) => touch(spot, other))));
    placed.push(dot);
  }
  return pins;
}

/** Returns the pins that have room for their names too. The selected one is always among them. */
export function thinOut(pins, marks) {
  const taken = marks.map(boxOf);
  const shown = [];
  for (const pin of pins) {
    const hasRoom = (box) => isFree(box, taken, pin.isSelected ? 0 : THINNING_MARGIN);
    pin.side = SIDES.find((side) => hasRoom(nameBox(pin, side)));
    if (!pin.isSelected && !(pin.side && hasRoom(boxOf(pin)))) continue;
    shown.push(pin);
    taken.push(boxOf(pin));
    if (pin.side) taken.push(nameBox(pin, pin.side));
  }
  return shown;
}

/** Sets the `side` of each pin whose name can be read whole: inside `view`, and behind no `overlays`. */
export function placeNames(pins, { marks, overlays, view }) {
  const taken = [...pins, ...marks].map(boxOf).concat(overlays);
  for (const pin of pins) {
    const fits = (side) => isInside(nameBox(pin, side), view) && isFree(nameBox(pin, side), taken);
    const isSeen = !pin.isDot && isInside(boxOf({ ...pin, radius: 0 }), view);
    // The side that thinning kept free comes first.
    pin.side = isSeen ? [pin.side ?? SIDES[0], ...SIDES].find(fits) : undefined;
    if (pin.side) taken.push(nameBox(pin, pin.side));
  }
}

/** Moves two pins apart if there is room. Neither goes so far that it leaves its own place. */
function part(first, second, placed) {
  if (first.isParted) return false;
  const angle = Math.atan2(second.y - first.y, second.x - first.x);
  const shift = (first.radius + second.radius + 1 - distance(first, second)) / 2;
  const moved = [shifted(first, angle, -shift), shifted(second, angle, shift)];
  if (placed.some((other) => other !== first && moved.some((one) => touch(one, other)))) return false;
  Object.assign(first, moved[0], { isParted: true });
  Object.assign(second, moved[1], { isParted: true });
  return true;
}

/** Returns the spots where a dot may stand, the nearest to its own first. */
function spotsAround(dot) {
  const spots = [shifted(dot, 0, 0)];
  for (const shift of DOT_SHIFTS) {
    for (let turn = 0; turn < DOT_DIRECTIONS; turn++) {
      spots.push(shifted(dot, (2 * Math.PI * turn) / DOT_DIRECTIONS, shift));
    }
  }
  return spots;
}

function shifted({ x, y, radius }, angle, shift) {
  return { x: x + shift * Math.cos(angle), y: y + shift * Math.sin(angle), radius };
}

function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

function touch(one, other) {
  return distance(one, other) < one.radius + other.radius;
}

function boxOf({ x, y, radius }) {
  return { left: x - radius, top: y - radius, right: x + radius, bottom: y + radius };
}

export function nameBox({ x, y, radius, name: { width, height } }, side) {
  const reach = radius + NAME_GAP;
  const [left, top] = {
    right: [x + reach, y - height / 2],
    left: [x - reach - width, y - height / 2],
    below: [x - width / 2, y + reach],
    above: [x - width / 2, y - reach - height],
  }[side];
  return { left, top, right: left + width, bottom: top + height };
}

function isFree(box, taken, margin = 0) {
  return taken.every(
    (other) =>
      box.left >= other.right + margin || other.left >= box.right + margin ||
      box.top >= other.bottom + margin || other.top >= box.bottom + margin,
  );
}

function isInside(box, view) {
  return box.left >= view.left && box.right <= view.right && box.top >= view.top && box.bottom <= view.bottom;
}
