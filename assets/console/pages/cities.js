/* Importing maps, and putting right the limits and priorities that an import had to guess. */
import { askLesson, cityChoices } from '../class/world-actions.js';
import { fill, h } from '../kit/dom.js';
import { ask, input, select, tickBox } from '../kit/forms.js';
import { command, get, post } from '../kit/hub.js';
import { button, go, heading, panel, toast } from '../kit/widgets.js';
import { KMH_PER_MPH, cityTitle, counted, limitIn, speedUnit, stemOf } from '../kit/words.js';
import { between, headingOf, least, nearestRoad } from '../map/geometry.js';
import { roadWidth } from '../map/ground.js';
import { INK, disc } from '../map/pen.js';
import { MapView } from '../map/view.js';

/** @typedef {GlobePose & {limit_kmh?: number, sign?: string}} Correction */

const GUESS_COLOUR = '#b45309';
const CHANGE_COLOUR = '#0f766e';
const DETAIL_FROM_SCALE = 0.8;
const BADGE_ASIDE_PX = 21;
const JUNCTION_REACH_M = 12;
const SIGNS = [{ value: 'priority', label: 'Has priority' }, { value: 'give_way', label: 'Gives way' }, { value: 'stop', label: 'Must stop' }];
const COMPASS = ['south', 'south-west', 'west', 'north-west', 'north', 'north-east', 'east', 'south-east'];

/** @param {City[]} cities */
function askImport(cities) {
  const sides = [{ value: '', label: 'Work it out from the map' }, { value: 'left', label: 'On the left' }, { value: 'right', label: 'On the right' }];
  ask({ title: 'Import a map', confirm: 'Import', busy: 'Building the city. A town takes a few seconds…' }, [
    h('p', {}, 'On openstreetmap.org, find your streets and press Export. Then choose the file here.'),
    input('Map file', 'file', { type: 'file', required: true, hint: '.osm or .osm.pbf' }),
    input('Name of the city', 'name', { hint: 'Leave it empty to use the file’s name.' }),
    select('Traffic drives', 'side', sides),
    cities.some(({ bundled }) => !bundled) && tickBox('Replace a city of the same name, keeping its corrections', 'replace', false),
  ], async ({ file, name, side, replace }) => {
    const city = name.trim() || stemOf(file.name);
    if (!replace && cities.some((other) => other.name === city)) throw new Error(`There is already a city called ${city}.`);
    const summary = await post('cities', { name: city, side }, file);
    toast(`${city} is ready: ${summary.road_km.toFixed(1)} km of road, driving on the ${summary.side}.`);
    go('cities', { city });
  });
}

/** @param {GlobePose} pose */
const placeOf = ({ lat, lon, bearing_deg }) => ({ lat, lon, bearing_deg });

class Corrector {
  /** @type {Map<Road | Junction, {text: string, corrections: Correction[]}>} not yet saved */
  changes = new Map();
  summary = h('div', { class: 'stack' });

  /**
   * @param {string} city
   * @param {Chart} chart
   * @param {AbortSignal} signal
   */
  constructor(city, chart, signal) {
    this.city = city;
    this.chart = chart;
    this.view = new MapView(signal);
    this.view.overlay = (pen) => this.draw(pen);
    this.view.onPick = (point) => this.picked(point);
    this.view.setChart(chart);
    this.changed();
  }

  /** @param {import('../map/pen.js').Pen} pen */
  draw(pen) {
    const roads = this.chart.roads.filter(({ line }) => pen.seesLine(line));
    for (const road of roads) {
      if (this.changes.has(road)) pen.stroke(road.line, CHANGE_COLOUR, 4);
      else if (road.guessed) pen.stroke(road.line, GUESS_COLOUR, Math.min(2.5, roadWidth(pen, road)), [5, 4]);
    }
    for (const junction of this.chart.junctions.filter((each) => each.has_signs && pen.sees(each))) {
      if (this.changes.has(junction)) pen.badge(junction, '✓', CHANGE_COLOUR);
      else if (junction.guessed && pen.scale >= DETAIL_FROM_SCALE) pen.badge(junction, '?', GUESS_COLOUR);
    }
    for (const road of pen.scale >= DETAIL_FROM_SCALE ? roads : []) {
      if (between({ x: road.line[0], y: road.line[1] }, road.middle) * pen.scale < 30) continue;
      const limit = this.changes.get(road)?.corrections[0].limit_kmh ?? road.limit_kmh;
      const isGuess = road.guessed && !this.changes.has(road);
      const [side, aside] = [headingOf(road.middle.bearing_deg) - Math.PI / 2, BADGE_ASIDE_PX / pen.scale];
      const badge = { x: road.middle.x + aside * Math.cos(side), y: road.middle.y + aside * Math.sin(side) };
      pen.shape(badge, disc(isGuess ? 13 : 11), '#fff', isGuess ? GUESS_COLOUR : '#c81e1e');
      pen.write(badge, `${limitIn(limit, this.chart.mph)}${isGuess ? '?' : ''}`, { colour: INK, font: '700 11px' });
    }
  }

  /** @param {Point} point */
  picked(point) {
    const junction = least(this.chart.junctions, (each) => (each.has_signs ? between(each, point) : Infinity));
    if (junction.has_signs && between(junction, point) < JUNCTION_REACH_M) this.askPriority(junction);
    else this.askLimit(nearestRoad(this.chart, point).road);
  }

  /** @param {Road} road */
  askLimit(road) {
    const { mph, roads } = this.chart;
    const street = road.name ? roads.filter(({ name }) => name === road.name) : [road];
    const title = road.name || 'An unnamed road';
    ask({ title, confirm: 'Set the limit' }, [
      h('p', {}, road.guessed ? 'The map gives no limit here, so this one is a guess.' : 'This limit is known.'),
      input(`Speed limit in ${speedUnit(mph)}`, 'limit', { type: 'number', min: 5, max: 150, required: true, value: limitIn(road.limit_kmh, mph) }),
      street.length > 1 && tickBox('Along the whole street, not only up to the next junctions', 'whole', true),
    ], ({ limit, whole }) => {
      for (const piece of whole ? street : [road]) {
        const corrections = [{ ...placeOf(piece.middle), limit_kmh: Number(limit) * (mph ? KMH_PER_MPH : 1) }];
        this.changes.set(piece, { text: `${title}: ${limit} ${speedUnit(mph)}`, corrections });
      }
      this.changed();
    });
  }

  /** @param {Junction} junction */
  askPriority(junction) {
    const nameOf = (/** @type {Entry} */ { road }) => this.chart.roads[road].name || 'The road';
    const title = [...new Set(junction.entries.map(nameOf))].join(' and ');
    ask({ title, confirm: 'Set the priority' }, [
      h('p', {}, junction.guessed ? 'The map does not say who goes first here, so this is a guess.' : 'This priority is known.'),
      junction.entries.map((entry, index) =>
        select(`${nameOf(entry)}, coming from the ${COMPASS[Math.round(entry.mouth.bearing_deg / 45) % 8]}`, `sign${index}`, SIGNS, entry.sign)),
    ], (answers) => {
      const corrections = junction.entries.map(({ mouth }, index) => ({ ...placeOf(mouth), sign: answers[`sign${index}`] }));
      if (corrections.filter(({ sign }) => sign === 'priority').length > 2) throw new Error('At most two roads can have priority.');
      this.changes.set(junction, { text: `${title}: priority`, corrections });
      this.changed();
    });
  }

  /** @param {{corrections: Correction[], replace?: boolean}} members */
  async send(members) {
    await command('correct', { city: this.city, ...members });
    toast('Saved. It takes effect when you next choose a lesson in this city.');
    this.chart = await get('map', { city: this.city });
    this.changes.clear();
    this.view.setChart(this.chart);
    this.changed();
  }

  changed() {
    const { roads, junctions } = this.chart;
    const changes = [...this.changes.values()];
    const save = () => ask({ title: 'Save the corrections?', confirm: 'Save', busy: 'Building the city again…' },
      h('p', {}, 'The city is built again with new signs. The corrections are kept if you import a newer map under the same name.'),
      () => this.send({ corrections: changes.flatMap(({ corrections }) => corrections) }));
    const forget = () => ask({ title: 'Undo every correction to this city?', confirm: 'Undo them', busy: 'Building the city again…', isGrave: true },
      h('p', {}, 'Limits and priorities go back to what the map says.'), () => this.send({ corrections: [], replace: true }));
    fill(this.summary,
      panel('What was guessed', h('p', {}, 'Click a road or a junction to put it right.'), h('ul', { class: 'items legend' },
        h('li', {}, h('i', { class: 'dashes' }), `${counted(roads.filter(({ guessed }) => guessed).length, 'road')} with a guessed limit`),
        h('li', {}, h('i', { class: 'query' }, '?'), `${counted(junctions.filter(({ guessed }) => guessed).length, 'junction')} with a guessed priority`)),
      button('Undo all corrections', forget, { look: 'plain' })),
      changes.length > 0 && panel('Not yet saved',
        h('ul', { class: 'items' }, [...new Set(changes.map(({ text }) => text))].map((text) => h('li', {}, text))),
        button('Save the corrections', save, { icon: 'tick', look: 'primary' })));
    this.view.redraw();
  }

  streetFinder() {
    const names = [...new Set(this.chart.roads.map(({ name }) => name).filter(Boolean))].sort((first, second) => first.localeCompare(second));
    return select('Go to a street', 'street', [{ value: '', label: 'Choose…' }, ...names.map((name) => ({ value: name, label: name }))], '', (name) => {
      const pieces = this.chart.roads.filter((road) => name && road.name === name);
      this.view.isSteered = true;
      this.view.fit(pieces.slice(pieces.length >> 1).slice(0, 1).map(({ middle }) => middle));
    });
  }
}

/** @type {Page} */
export async function citiesPage(query, signal) {
  /** @type {City[]} */
  const cities = await get('cities');
  const city = query.get('city') ?? (cities.find(({ bundled }) => !bundled) ?? cities[0]).name;
  const corrector = new Corrector(city, await get('map', { city }), signal);
  return h('div', { class: 'workbench' },
    heading(cityTitle(city), `Driving on the ${corrector.chart.side}, with limits in ${speedUnit(corrector.chart.mph)}.`,
      button('Drive here', () => askLesson({ city }), { icon: 'play' }),
      button('Import a map', () => askImport(cities), { icon: 'up', look: 'primary' })),
    corrector.view.element,
    h('div', { class: 'side' }, panel('Cities', select('City', 'city', cityChoices(cities), city, (name) => go('cities', { city: name })),
      corrector.streetFinder()), corrector.summary));
}
