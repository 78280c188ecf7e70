// Places names along streets and rivers. The library's own way leaves most bent streets unnamed.

const HEIGHT_PX = 13;
const STEP_PX = 20;
const END_MARGIN_PX = 6;
const MAX_BEND_PX = 3;
const REPEAT_PX = 260;

/** A label symbolizer for protomaps. `font` is a function of the zoom. */
export class LineLabels {
  constructor({ font, fill, halo }) {
    Object.assign(this, { font, fill, halo });
  }

  /** Offers every straight enough stretch, from the middle outwards. The library keeps those that are free. */
  place({ scratch, zoom }, lines, { props: { name } }) {
    if (!name) return;
    const font = (scratch.font = this.font(zoom));
    const { width } = scratch.measureText(name);
    const labels = [];
    for (const points of lines) {
      const distances = distancesAlong(points);
      const middle = distances.at(-1) / 2;
      for (let offset = 0; offset <= middle - width / 2 - END_MARGIN_PX; offset += STEP_PX) {
        for (const centre of new Set([middle - offset, middle + offset])) {
          const ends = straightStretch(points, distances, centre - width / 2, centre + width / 2);
          if (ends) labels.push(this.#label(name, font, width, ...ends));
        }
      }
    }
    return labels;
  }

  #label(name, font, width, start, end) {
    const direction = start.x <= end.x ? end.sub(start) : start.sub(end);
    const boxes = Math.ceil(width / HEIGHT_PX);
    const bboxes = [];
    for (let at = 0; at <= boxes; at++) {
      const { x, y } = between(start, end, at / boxes);
      bboxes.push({ minX: x - HEIGHT_PX / 2, minY: y - HEIGHT_PX / 2, maxX: x + HEIGHT_PX / 2, maxY: y + HEIGHT_PX / 2 });
    }
    const draw = (context) => {
      context.rotate(direction.angle());
      Object.assign(context, { font, textAlign: "center", textBaseline: "middle", globalAlpha: 1 });
      Object.assign(context, { fillStyle: this.fill, strokeStyle: this.halo, lineWidth: 2.5, lineJoin: "round" });
      context.strokeText(name, 0, 0.5);
      context.fillText(name, 0, 0.5);
    };
    return { anchor: between(start, end, 0.5), bboxes, draw, deduplicationKey: name, deduplicationDistance: REPEAT_PX };
  }
}

function distancesAlong(points) {
  let sum = 0;
  return points.map((point, at) => (sum += at && point.dist(points[at - 1])));
}

/** Returns the points at two distances along a line, unless it bends between them. */
function straightStretch(points, distances, from, to) {
  const [first, last] = [from, to].map((distance) => distances.findIndex((each) => each >= distance));
  const pointAt = (distance, next) =>
    between(points[next - 1], points[next], (distance - distances[next - 1]) / (distances[next] - distances[next - 1]));
  const [start, end] = [pointAt(from, first), pointAt(to, last)];
  const across = end.sub(start).unit().perp();
  const isNear = ({ x, y }) => Math.abs((x - start.x) * across.x + (y - start.y) * across.y) <= MAX_BEND_PX;
  if (points.slice(first, last).every(isNear)) return [start, end];
}

function between(start, end, share) {
  return start.add(end.sub(start).mult(share));
}
