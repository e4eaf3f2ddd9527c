/* What stands still: land, buildings, roads and street names. */
import { between, boxOf, headingOf } from './geometry.js';

/** @typedef {import('./pen.js').Pen} Pen */

const AREA_COLOURS = { green: '#d3e6c9', paved: '#e4e3df', water: '#b5d7e6', building: '#dcd7cd' };
const KERB = '#bdb9b0';
const LEAST_MAIN_RANK = 3;
const BUILDINGS_FROM_SCALE = 0.3;
const NAMES_FROM_SCALE = 0.7;
const LETTER_PX = 6;
const NAME_SPACING_PX = 320;
const NAME_CLEARANCE_PX = 70;
const SQUARE_ENDED = [1e6]; /* one endless dash */

/** @param {{rank: number}} part */
const surfaceOf = ({ rank }) => (rank <= LEAST_MAIN_RANK ? '#fdf0c8' : '#fff');

/**
 * @param {Pen} pen
 * @param {Road} road
 */
export const roadWidth = (pen, road) => Math.max(road.width * pen.scale, road.rank <= LEAST_MAIN_RANK ? 3 : 1.5);

/**
 * @param {Pen} pen
 * @param {Road[]} roads of one level
 * @param {Junction[]} junctions
 */
function drawLevel(pen, roads, junctions) {
  for (const { line } of junctions) pen.stroke([...line, line[0], line[1]], KERB, 2);
  for (const road of roads) pen.stroke(road.line, KERB, roadWidth(pen, road) + 2, road.tunnel ? [6, 5] : SQUARE_ENDED);
  for (const road of roads) pen.stroke(road.line, road.tunnel ? '#ebe8e1' : surfaceOf(road), roadWidth(pen, road));
  for (const junction of junctions) pen.fill([junction.line], surfaceOf(junction));
}

/**
 * @param {Pen} pen
 * @param {Road[]} roads
 */
function drawNames(pen, roads) {
  /** @type {Road[]} */
  const named = [];
  for (const road of roads) {
    const [west, south, east, north] = boxOf(road.line);
    const isClear = (/** @type {Road} */ other) =>
      between(other.middle, road.middle) * pen.scale > (other.name === road.name ? NAME_SPACING_PX : NAME_CLEARANCE_PX);
    if (!road.name || Math.hypot(east - west, north - south) * pen.scale < road.name.length * LETTER_PX || !named.every(isClear)) continue;
    named.push(road);
    pen.write({ ...road.middle, heading: headingOf(road.middle.bearing_deg) }, road.name, { colour: '#5c676c', font: '11px' });
  }
}

/**
 * @param {Pen} pen
 * @param {Chart} chart
 */
export function drawGround(pen, chart) {
  const areas = chart.areas.filter(({ rings }) => pen.seesLine(rings[0]));
  for (const [kind, colour] of Object.entries(AREA_COLOURS)) {
    if (kind === 'building' && pen.scale < BUILDINGS_FROM_SCALE) continue;
    for (const area of areas) if (area.kind === kind) pen.fill(area.rings, colour);
  }
  const roads = chart.roads.filter(({ line }) => pen.seesLine(line));
  drawLevel(pen, roads.filter(({ layer }) => layer < 0), []);
  drawLevel(pen, roads.filter(({ layer }) => layer === 0), chart.junctions.filter(({ line }) => pen.seesLine(line)));
  drawLevel(pen, roads.filter(({ layer }) => layer > 0), []);
  if (pen.scale >= NAMES_FROM_SCALE) drawNames(pen, roads);
}
