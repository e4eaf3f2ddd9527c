/* The class as it drives: the map, a card for each station, and what has happened. */
import { fill, h, icon, refill, setText } from '../kit/dom.js';
import { select } from '../kit/forms.js';
import { command, get } from '../kit/hub.js';
import { follow, live, worldsInUse } from '../kit/live.js';
import { addressOf, attempt, button, empty, linkButton } from '../kit/widgets.js';
import { cityTitle, clock, lessonTitle, telling, timeOfDay } from '../kit/words.js';
import { drawTraffic, driverColour } from '../map/traffic.js';
import { MapView } from '../map/view.js';
import { stationCard } from './card.js';
import { askWords } from './station-actions.js';
import { askConditions, askEnd, askLesson, askMark, askProp, askRewind } from './world-actions.js';

const SHOWN_HAPPENINGS = 60;
const RUN_UP_S = 10;
const NOT_BEGUN_S = 0.5;

/** @param {World} world */
function phaseOf({ ended, paused, world_t, attempt: rewinds }) {
  if (ended) return 'Ended';
  if (!paused) return 'Driving';
  return rewinds === 0 && world_t < NOT_BEGUN_S ? 'Ready' : 'Paused';
}

/** @param {Station} station */
const colourOf = (station) => driverColour(live.state.stations.indexOf(station));

/** @param {World} world */
const stationsIn = (world) => live.state.stations.filter((station) => station.world === world.id);

/** @param {World} world */
function markersIn(world) {
  return stationsIn(world).filter(({ x, spectator }) => x !== null && !spectator).map((station) => (
    { x: station.x ?? 0, y: station.y ?? 0, heading: station.heading ?? 0, name: station.name, colour: colourOf(station) }));
}

/**
 * What has happened in the present lessons, newest first. Of the other worlds there is only what concerns a driver.
 * @param {World} shown
 */
function newsFor(shown) {
  const unfinished = new Set(worldsInUse().map(({ id }) => id));
  const news = [];
  for (const happening of [...live.happenings].reverse()) {
    const { kind, world = shown.id, station } = happening;
    if (kind === 'load') unfinished.delete(world);
    if (unfinished.has(world) && (world === shown.id || station) && telling(happening)) news.push(happening);
    if (news.length === SHOWN_HAPPENINGS) break;
  }
  return news;
}

class ClassPage {
  worldId = 0;
  cityHash = '';
  title = h('div');
  time = h('span', { class: 'clock', role: 'timer' });
  controls = h('div', { class: 'row' });
  tools = h('div', { class: 'row tools' });
  feed = h('ol', { class: 'feed', tabindex: 0, 'aria-label': 'What has happened' });
  everyWorld = h('div', { class: 'row tools' });
  grid = h('div', { class: 'cards' });
  joining = h('div');

  /** @type {Map<number, ReturnType<typeof stationCard>>} */
  cards = new Map();

  /**
   * @param {Joining} way
   * @param {AbortSignal} signal
   */
  constructor(way, signal) {
    this.way = way;
    this.view = new MapView(signal, button('Follow the class', () => {
      this.view.isSteered = false;
      this.view.fit(markersIn(this.world));
    }, { icon: 'fit' }));
    this.view.overlay = (pen, chart) => this.draw(pen, chart);
    this.element = h('div', { class: 'class' },
      h('div', { class: 'heading' }, this.title, h('div', { class: 'row' }, this.time, this.controls)),
      h('div', { class: 'overview' }, this.view.element, this.tools, this.feed),
      h('section', { class: 'stations', 'aria-label': 'Stations' }, this.everyWorld, this.grid, this.joining));
  }

  get world() {
    const worlds = worldsInUse();
    return worlds.find(({ id }) => id === this.worldId) ?? worlds[0];
  }

  get overhead() {
    return live.overheads.find(({ world }) => world === this.world.id);
  }

  /**
   * @param {import('../map/pen.js').Pen} pen
   * @param {Chart} chart
   */
  draw(pen, chart) {
    for (const station of stationsIn(this.world)) {
      if (station.route) pen.stroke(station.route.flat(), `${colourOf(station)}88`, 3, [7, 5]);
    }
    if (this.overhead?.city === chart.hash) drawTraffic(pen, chart, this.overhead, markersIn(this.world));
  }

  /** @param {Station} station */
  find(station) {
    this.worldId = station.world;
    this.update();
    this.view.isSteered = true;
    this.view.fit([{ x: station.x ?? 0, y: station.y ?? 0 }]);
  }

  /**
   * @param {Station} station
   * @param {string} question
   */
  pickFor(station, question) {
    this.worldId = station.world;
    return this.view.pick(question);
  }

  updateTitle() {
    const { world } = this;
    const worlds = worldsInUse().map((each) => ({ value: each.id, label: stationsIn(each).map(({ name }) => name).join(', ') }));
    const phase = phaseOf(world);
    const facts = [cityTitle(world.city), timeOfDay(world.hour), world.rain > 0 && 'rain', world.fog > 0 && 'fog',
      world.attempt > 0 && `attempt ${world.attempt + 1}`].filter(Boolean).join(' · ');
    refill(this.title, [world.id, world.lesson, facts, phase, worlds], () => h('div', { class: 'row' },
      h('div', {}, h('h1', {}, world.title ?? lessonTitle(world.lesson, [])),
        h('p', { class: 'quiet' }, h('span', { class: `phase ${phase.toLowerCase()}` }, phase), facts)),
      worlds.length > 1 && select('World of', 'world', worlds, world.id, (id) => {
        this.worldId = Number(id);
        this.view.isSteered = false;
        this.update();
      })));
    setText(this.time, clock(world.world_t));
  }

  updateControls() {
    const { id, triggers = [] } = this.world;
    const phase = phaseOf(this.world);
    const isSplit = worldsInUse().length > 1;
    const recording = live.state.recording;
    const driver = stationsIn(this.world).find((station) => station.driver)?.driver ?? 0;
    const isHeld = stationsIn(this.world).some(({ at_barrier }) => at_barrier);
    const main = () => {
      if (phase === 'Ended') return recording && linkButton('Debriefs', addressOf('debrief', { recording, driver }), 'page');
      if (phase === 'Driving') return button('Pause', () => command('pause', { world: id }), { icon: 'pause', look: 'primary' });
      return button(phase === 'Ready' ? 'Start' : 'Resume', () => command('resume', { world: id }), { icon: 'play', look: 'primary' });
    };
    refill(this.controls, [id, phase, recording, driver], () => [
      main(),
      button('Rewind', () => askRewind(this.world), { icon: 'rewind', disabled: phase === 'Ready' }),
      button('End', () => askEnd(this.world), { icon: 'end', disabled: phase === 'Ended' }),
      button('Choose a lesson', () => askLesson({ world: this.world }), { icon: 'lesson' }),
    ]);
    refill(this.everyWorld, isSplit, () => isSplit && [
      button('Start all', () => command('resume'), { icon: 'play' }),
      button('Pause all', () => command('pause'), { icon: 'pause' }),
      button('End all', () => askEnd(), { icon: 'end' }),
    ]);
    refill(this.tools, [id, isHeld, triggers], () => [
      button('Weather and traffic', () => askConditions(this.world), { icon: 'weather' }),
      button('Say to all', () => askWords(), { icon: 'say' }),
      button('Mark', () => askMark(this.world), { icon: 'flag' }),
      button('Objects', () => askProp(this.world, this.view), { icon: 'pin' }),
      isHeld && button('Stop waiting', () => command('lift_barrier', { world: id }), { icon: 'play' }),
      triggers.map((event) => button(`Cue: ${event}`, () => command('trigger', { world: id, event }), { icon: 'play' })),
    ]);
  }

  updateCards() {
    const { stations } = live.state;
    for (const [id, card] of this.cards) {
      if (stations.some((station) => station.id === id)) continue;
      card.element.remove();
      this.cards.delete(id);
    }
    for (const [index, station] of stations.entries()) {
      const card = this.cards.get(station.id) ?? stationCard(station, this);
      if (!this.cards.has(station.id)) this.grid.insertBefore(card.element, this.grid.children[index] ?? null);
      this.cards.set(station.id, card);
      card.update(station, { colour: colourOf(station), isMph: this.view.chart?.mph ?? false });
    }
    const { addresses, code } = this.way;
    const advice = ['Stations join at ', addresses.map((address, index) => [index > 0 && ' or ', h('code', {}, address)]), ' with the code ', h('code', {}, code)];
    refill(this.joining, stations.length === 0, () =>
      (stations.length === 0 ? empty('No station has joined yet', advice) : h('p', { class: 'quiet joining' }, advice)));
  }

  /** @param {Happening} happening */
  feedLine(happening) {
    const { kind, name, world: id, world_t: when = 0 } = happening;
    const told = telling(happening);
    const worldNow = () => live.state.worlds.find((world) => world.id === id) ?? this.world;
    const canRewind = ['fault', 'hazard', 'mark'].includes(kind) && id !== undefined && happening.attempt === worldNow().attempt;
    const tryAgain = () => {
      this.worldId = worldNow().id;
      askRewind(this.world, when - RUN_UP_S);
    };
    const time = h('time', {}, id === undefined ? 'All' : clock(when));
    return told && h('li', { class: kind }, time, icon(told.icon), h('span', {}, name && h('b', {}, `${name} `), told.text),
      canRewind && button('Try again', tryAgain, { look: 'plain' }));
  }

  updateFeed() {
    const shown = newsFor(this.world);
    refill(this.feed, [worldsInUse().map((world) => world.attempt), shown.map(({ number }) => number)], () => (shown.length > 0
      ? shown.map((happening) => this.feedLine(happening))
      : h('li', { class: 'quiet' }, 'Faults, hazards and marks will appear here.')));
  }

  updateMap() {
    const hash = this.overhead?.city;
    if (hash && hash !== this.cityHash) {
      this.cityHash = hash;
      attempt(async () => {
        const chart = await get('map', { world: this.world.id });
        this.view.isSteered = false;
        if (chart.hash === this.cityHash) this.view.setChart(chart);
      });
    }
    if (this.view.chart) this.view.keepInView(markersIn(this.world));
    this.view.redraw();
  }

  update() {
    if (live.state.replay) return location.replace(addressOf('replay', { recording: 'replayed' }));
    if (!this.world) return fill(this.title, h('h1', {}, 'Waiting for the hub…'));
    this.updateTitle();
    this.updateControls();
    this.updateCards();
    this.updateFeed();
    return this.updateMap();
  }
}

/** @type {Page} */
export async function classPage(_query, signal) {
  const page = new ClassPage(await get('joining'), signal);
  follow(() => page.update(), signal);
  return page.element;
}
