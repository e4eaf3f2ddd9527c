/* Finding things on a chart. Places are metres east and north of the city's origin. */

const EQUATOR_RADIUS_M = 6378137;
const ECCENTRICITY_SQUARED = 0.00669438;
const RADIANS = Math.PI / 180;

/** @type {WeakMap<number[], number[]>} */
const boxes = new WeakMap();

/**
 * @param {number[]} line x and y by turns
 * @returns {number[]} west, south, east and north
 */
export function boxOf(line) {
  let box = boxes.get(line);
  if (!box) {
    box = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0; i < line.length; i++) {
      box[i % 2] = Math.min(box[i % 2], line[i]);
      box[2 + (i % 2)] = Math.max(box[2 + (i % 2)], line[i]);
    }
    boxes.set(line, box);
  }
  return box;
}

/**
 * @param {Point} from
 * @param {Point} to
 */
export const between = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);

/**
 * @template T
 * @param {T[]} items at least one
 * @param {(item: T) => number} measure
 */
export const least = (items, measure) => items.reduce((best, item) => (measure(item) < measure(best) ? item : best));

/**
 * The nearest point of any road's middle line, with the direction of travel on the side that `point` is on.
 * @param {Chart} chart
 * @param {Point} point
 */
export function nearestRoad(chart, point) {
  let best = { road: chart.roads[0], x: 0, y: 0, heading: 0, distance: Infinity };
  for (const road of chart.roads) {
    for (let i = 0; i + 3 < road.line.length; i += 2) {
      const [x, y] = [road.line[i], road.line[i + 1]];
      const [dx, dy] = [road.line[i + 2] - x, road.line[i + 3] - y];
      const share = Math.min(1, Math.max(0, ((point.x - x) * dx + (point.y - y) * dy) / (dx * dx + dy * dy || 1)));
      const foot = { x: x + dx * share, y: y + dy * share };
      const distance = between(foot, point);
      if (distance >= best.distance) continue;
      const isToTheLeft = dx * (point.y - y) - dy * (point.x - x) > 0;
      const isWithLine = road.one_way || isToTheLeft === (chart.side === 'left');
      best = { road, ...foot, heading: isWithLine ? Math.atan2(dy, dx) : Math.atan2(-dy, -dx), distance };
    }
  }
  return best;
}

/** @param {number} heading radians, anticlockwise from east */
export const bearingOf = (heading) => Math.round(450 - heading / RADIANS) % 360;

/** @param {number} bearing degrees, clockwise from north */
export const headingOf = (bearing) => (90 - bearing) * RADIANS;

/** @param {number} latitude */
function metresPerDegree(latitude) {
  const flattening = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude * RADIANS) ** 2;
  const across = (EQUATOR_RADIUS_M / Math.sqrt(flattening)) * RADIANS;
  return { x: across * Math.cos(latitude * RADIANS), y: (across * (1 - ECCENTRICITY_SQUARED)) / flattening };
}

/**
 * Each road gives its middle both ways, so only the last few metres need converting here.
 * @param {Chart} chart
 * @param {Point} point
 */
export function toGlobe(chart, point) {
  const { middle } = least(chart.roads, (road) => between(road.middle, point));
  const scale = metresPerDegree(middle.lat);
  return { lat: middle.lat + (point.y - middle.y) / scale.y, lon: middle.lon + (point.x - middle.x) / scale.x };
}

/**
 * @param {Chart} chart
 * @param {{lat: number, lon: number}} place
 */
export function toPlane(chart, { lat, lon }) {
  const { middle } = least(chart.roads, (road) => Math.hypot(road.middle.lat - lat, road.middle.lon - lon));
  const scale = metresPerDegree(middle.lat);
  return { x: middle.x + (lon - middle.lon) * scale.x, y: middle.y + (lat - middle.lat) * scale.y };
}
