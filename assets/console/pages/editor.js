/* Making a lesson on the map. It edits the scenario's own JSON, so whatever it has no control for is kept as it is. */
import { warningSlider } from '../class/station-actions.js';
import { cityChoices, conditionFields } from '../class/world-actions.js';
import { fill, h } from '../kit/dom.js';
import { answersOf, ask, input, radios, select } from '../kit/forms.js';
import { command, get } from '../kit/hub.js';
import { button, go, heading, panel, toast } from '../kit/widgets.js';
import { HAZARDS, fileNameOf, hazardTitle, stemOf } from '../kit/words.js';
import { bearingOf, headingOf, nearestRoad, toGlobe, toPlane } from '../map/geometry.js';
import { ARROW } from '../map/pen.js';
import { driverColour } from '../map/traffic.js';
import { MapView } from '../map/view.js';

/** @typedef {Partial<GlobePose & Point> & {street?: string, find?: string}} Place */
/** @typedef {{start?: Place, route?: Place[]}} Seat */
/** @typedef {{do: string, kind?: string, place?: Place, arrival_s?: number}} Action */
/** @typedef {{seats?: Seat[], events?: {do: Action[], when?: object}[]} & Record<string, any>} Scenario */

const HAZARD_COLOUR = '#b42318';
const EXAMINING = [{ value: 'tell', label: 'Tells the learner at once' }, { value: 'quiet', label: 'Keeps faults for the debrief' },
  { value: 'off', label: 'Marks nothing' }];

/**
 * Null for a place that the lesson finds by itself.
 * @param {Chart} chart
 * @param {Place} [place]
 * @returns {Point | null}
 */
function pointOf(chart, { lat, lon, x, y } = {}) {
  if (lat !== undefined && lon !== undefined) return toPlane(chart, { lat, lon });
  return x !== undefined && y !== undefined ? { x, y } : null;
}

class Editor {
  lists = h('div', { class: 'stack' });

  /**
   * @param {Scenario} scenario
   * @param {AbortSignal} signal
   */
  constructor(scenario, signal) {
    this.scenario = scenario;
    this.seats = scenario.seats ?? [];
    this.events = scenario.events ?? [];
    this.view = new MapView(signal);
    this.view.overlay = (pen, chart) => this.draw(pen, chart);
  }

  get hazards() {
    return this.events.flatMap((event) => event.do).filter((action) => action.do === 'hazard');
  }

  /** @param {string} city */
  async showCity(city) {
    this.view.isSteered = false;
    this.view.setChart(await get('map', { city }));
    this.changed();
  }

  /**
   * @param {import('../map/pen.js').Pen} pen
   * @param {Chart} chart
   */
  draw(pen, chart) {
    this.seats.forEach(({ start, route = [] }, seat) => {
      const colour = driverColour(seat);
      const points = [start, ...route].map((place) => pointOf(chart, place));
      pen.stroke(points.flatMap((point) => (point ? [point.x, point.y] : [])), colour, 2.5, [7, 6]);
      points.forEach((point, index) => index > 0 && point && pen.badge(point, String(index), colour));
      if (!points[0]) return;
      pen.shape({ ...points[0], heading: headingOf(start?.bearing_deg ?? 0) }, ARROW, colour);
      pen.write(points[0], `Seat ${seat + 1}`, { colour, lift: 22 });
    });
    for (const { kind = '', place } of this.hazards) {
      const point = pointOf(chart, place);
      if (!point) continue;
      pen.badge(point, '!', HAZARD_COLOUR);
      pen.write(point, hazardTitle(kind), { colour: HAZARD_COLOUR, lift: 22 });
    }
  }

  /**
   * On the nearest road, facing the way of the traffic on the side that was picked.
   * @param {string} question
   * @returns {Promise<Place | null>}
   */
  async pickPlace(question) {
    const point = await this.view.pick(question);
    if (!point || !this.view.chart) return null;
    const foot = nearestRoad(this.view.chart, point);
    return { ...toGlobe(this.view.chart, foot), bearing_deg: bearingOf(foot.heading) };
  }

  /** @param {Place} [place] */
  describe(place) {
    const point = this.view.chart && pointOf(this.view.chart, place);
    if (point && this.view.chart) return nearestRoad(this.view.chart, point).road.name || 'An unnamed road';
    return place?.street ?? 'Wherever suits';
  }

  /** @param {() => unknown} edit */
  editing(edit) {
    return async () => {
      await edit();
      this.changed();
    };
  }

  /**
   * @param {string} title
   * @param {Place | undefined} place
   * @param {() => unknown} remove
   */
  item(title, place, remove) {
    const turn = () => Object.assign(place ?? {}, { bearing_deg: ((place?.bearing_deg ?? 0) + 180) % 360 });
    return h('li', {}, h('span', {}, h('b', {}, title), h('small', {}, this.describe(place))),
      place?.bearing_deg !== undefined && title === 'Start' && button('Turn round', this.editing(turn), { look: 'plain' }),
      button('', this.editing(remove), { icon: 'remove', look: 'plain', name: `Remove: ${title}` }));
  }

  /**
   * @param {Seat} seat
   * @param {number} index
   */
  seatPanel(seat, index) {
    const route = seat.route ?? [];
    const extend = async () => {
      const place = await this.pickPlace('Where should the route go next? Click a road.');
      if (place) seat.route = [...route, { lat: place.lat, lon: place.lon }];
    };
    const drop = (/** @type {Place} */ place) => () => {
      seat.route = route.length > 1 ? route.filter((other) => other !== place) : undefined;
    };
    return panel(`Seat ${index + 1}`,
      h('ul', { class: 'items' }, this.item('Start', seat.start, () => this.seats.splice(index, 1)),
        route.map((place, step) => this.item(`Route point ${step + 1}`, place, drop(place)))),
      button('Add a route point', this.editing(extend), { icon: 'pin' }));
  }

  async addSeat() {
    const start = await this.pickPlace('Where should the car start? Click its side of the road.');
    if (start) this.seats.push({ start });
  }

  async addHazard() {
    const picked = await this.pickPlace('Where should it happen? Click a road.');
    if (!picked) return;
    ask({ title: 'Add a hazard', confirm: 'Add', look: 'wide' }, [radios('What happens', 'kind', HAZARDS), warningSlider()], ({ kind, arrival_s }) => {
      this.events.push({ do: [{ do: 'hazard', kind, arrival_s: Number(arrival_s), place: { lat: picked.lat, lon: picked.lon } }] });
      this.changed();
    });
  }

  /** @param {Action} hazard */
  removeHazard(hazard) {
    for (const event of this.events) event.do = event.do.filter((action) => action !== hazard);
    this.events = this.events.filter((event) => event.do.length > 0);
  }

  changed() {
    const hadFocus = this.lists.contains(document.activeElement);
    fill(this.lists, this.seats.map((seat, index) => this.seatPanel(seat, index)),
      this.hazards.length > 0 && panel('Hazards', h('ul', { class: 'items' }, this.hazards.map((hazard) =>
        this.item(hazardTitle(hazard.kind ?? ''), hazard.place, () => this.removeHazard(hazard))))));
    if (hadFocus) this.lists.querySelector('button')?.focus();
    this.view.redraw();
  }

  /**
   * @param {Record<string, any>} answers
   * @returns {Scenario}
   */
  finished({ title, summary, city, examiner, ...sliders }) {
    const isParameter = (/** @type {string} */ key) => typeof this.scenario[key] === 'string';
    const numbers = Object.entries(sliders).filter(([key]) => !isParameter(key)).map(([key, value]) => [key, Number(value)]);
    const ends = this.events.some((event) => event.do.some((action) => action.do === 'finish'));
    const ending = !ends && this.seats.some(({ route }) => route) ? [{ when: { arrived: true }, do: [{ do: 'finish' }] }] : [];
    return { ...this.scenario, title: title.trim(), summary: summary.trim() || undefined, city, examiner, ...Object.fromEntries(numbers),
      seats: this.seats, events: [...this.events, ...ending] };
  }
}

/** @type {Page} */
export async function editorPage(query, signal) {
  /** @type {[Lesson[], City[]]} */
  const [lessons, cities] = await Promise.all([get('lessons'), get('cities')]);
  const source = lessons.find(({ name }) => name === query.get('lesson'));
  const own = source?.bundled === false ? source : undefined;
  /** @type {Scenario} */
  const scenario = source ? await get('lesson', { name: source.name }) : { version: 1, traffic: 40 };
  const city = cities.find(({ name }) => name === stemOf(scenario.city ?? ''))?.name ?? 'harbour';
  const editor = new Editor(scenario, signal);
  await editor.showCity(city);
  const numbers = Object.fromEntries(Object.entries(scenario).filter(([, value]) => typeof value === 'number'));
  const form = h('form', { class: 'fields', submit: (/** @type {Event} */ event) => event.preventDefault() },
    input('Title', 'title', { required: true, maxlength: 100, value: own?.title ?? (source && `${source.title} (copy)`) }),
    select('City', 'city', cityChoices(cities), city, (name) => editor.showCity(name)),
    h('details', {}, h('summary', {}, 'Weather, traffic and marking'), h('div', { class: 'fields' },
      input('Summary', 'summary', { maxlength: 240, value: scenario.summary }), conditionFields(numbers),
      select('The examiner', 'examiner', EXAMINING, scenario.examiner))));
  const save = async () => {
    if (!form.reportValidity()) return;
    const finished = editor.finished(answersOf(form));
    const name = own?.name ?? fileNameOf(finished.title);
    await command('save_lesson', { name, scenario: finished, replace: !!own });
    toast('The lesson is saved.');
    go('lessons');
  };
  return h('div', { class: 'workbench' },
    heading(own ? 'Edit a lesson' : 'Make a lesson', 'The hub finds the way along the streets from each route point to the next.',
      button('Add a start', editor.editing(() => editor.addSeat()), { icon: 'person' }),
      button('Add a hazard', () => editor.addHazard(), { icon: 'hazard' }),
      button('Save', save, { icon: 'tick', look: 'primary' })),
    editor.view.element, h('div', { class: 'side' }, panel('The lesson', form), editor.lists));
}
