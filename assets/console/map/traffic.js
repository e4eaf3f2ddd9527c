/* What moves and changes: traffic, signals and the drivers. */
import { ARROW, disc } from './pen.js';

/** @typedef {import('./pen.js').Pen} Pen */
/** @typedef {Pose & {name: string, colour: string}} Marker */

const DRIVER_COLOURS = ['#0b62c4', '#b4460a', '#7a3fc0', '#0a7a55', '#b3236d', '#6b5d00', '#00718a', '#4a5568'];
const SIGNALS_FROM_SCALE = 0.9;
const SMALLEST_THING_PX = 3;
const PEOPLE = ['pedestrian', 'child', 'cyclist'];
const LABEL = { width: 110, height: 16, lift: 26 };

/** @type {Record<string, [Path2D, string]>} told apart by shape as well as by colour */
const SIGNAL_LOOKS = {
  r: [new Path2D('M-4-4h8v8h-8z'), '#d12b20'],
  a: [new Path2D('M0-5L5 4H-5z'), '#e09a00'],
  g: [disc(4), '#16914f'],
};

/** @param {number} index among the drivers */
export const driverColour = (index) => DRIVER_COLOURS[index % DRIVER_COLOURS.length];

/**
 * @param {Pen} pen
 * @param {Chart} chart
 * @param {string} aspects
 */
function drawSignals(pen, chart, aspects) {
  for (const junction of chart.junctions.filter((each) => pen.sees(each))) {
    for (const { signal, mouth } of junction.entries) {
      if (aspects[signal]) pen.shape(mouth, ...SIGNAL_LOOKS[aspects[signal]]);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Thing} thing
 */
function drawThing(pen, [, model, x, y, heading, length, width]) {
  const [along, across] = [length, width].map((size) => Math.max(SMALLEST_THING_PX, size * pen.scale));
  if (PEOPLE.includes(model)) pen.dot({ x, y }, across * 0.8, '#c2710c');
  else pen.block({ x, y, heading }, along, across, '#66757d');
}

/**
 * How far above each driver its name goes, so as to cover no other.
 * @param {Pen} pen
 * @param {Point[]} drivers
 */
function labelLifts(pen, drivers) {
  /** @type {Point[]} */
  const taken = [];
  return drivers.map((driver) => {
    const { x, y } = pen.pixel(driver);
    let lift = LABEL.lift;
    for (const other of taken.filter((each) => Math.abs(each.x - x) < LABEL.width).sort((one, next) => next.y - one.y)) {
      if (Math.abs(other.y - (y - lift)) < LABEL.height) lift = y - other.y + LABEL.height;
    }
    taken.push({ x, y: y - lift });
    return lift;
  });
}

/**
 * @param {Pen} pen
 * @param {Chart} chart
 * @param {Overhead} overhead
 * @param {Marker[]} drivers
 */
export function drawTraffic(pen, chart, overhead, drivers) {
  if (pen.scale >= SIGNALS_FROM_SCALE) drawSignals(pen, chart, overhead.signals);
  for (const thing of overhead.things) if (!thing[7] && pen.sees({ x: thing[2], y: thing[3] })) drawThing(pen, thing);
  const lifts = labelLifts(pen, drivers);
  drivers.forEach(({ x, y, colour }, index) => pen.stroke([x, y, x, y + lifts[index] / pen.scale], colour, 1.5));
  drivers.forEach(({ x, y, name, colour }, index) => pen.write({ x, y }, name, { colour, lift: lifts[index] }));
  for (const driver of drivers) pen.shape(driver, ARROW, driver.colour);
}
