/* A recording from above, with a timeline. */
import { gauges } from '../class/gauges.js';
import { askRewind } from '../class/world-actions.js';
import { fill, h, icon, refill, setText } from '../kit/dom.js';
import { select } from '../kit/forms.js';
import { command, get } from '../kit/hub.js';
import { live } from '../kit/live.js';
import { addressOf, attempt, button, empty, go, heading, linkButton } from '../kit/widgets.js';
import { cityTitle, clock, dateAndTimeIn, inRigOrder, lessonTitle, telling } from '../kit/words.js';
import { drawTraffic, driverColour } from '../map/traffic.js';
import { MapView } from '../map/view.js';
import { standingEvents } from './recordings.js';

const FRAME_MS = 80;
const RUN_UP_S = 3;
const SERVED_RECORDING = 'replayed';
const MARKED_KINDS = ['fault', 'hazard', 'mark', 'rewind'];

class Replay {
  /** @type {Moment | null} */
  moment = null;
  isPlaying = false;
  isFetching = false;
  rate = 1;
  /** Since the stage began. A time on the hub's clock would not give whole seconds back exactly. */
  elapsed = 0;
  leading = Promise.resolve();
  shownTo = 0;
  playButton = h('span');
  time = h('span', { class: 'clock' });

  /**
   * @param {string} name
   * @param {Recording} recording
   * @param {Stage} stage
   * @param {AbortSignal} signal
   */
  constructor(name, recording, stage, signal) {
    this.name = name;
    this.stage = stage;
    this.length = stage.last_t - stage.first_t;
    this.drivers = recording.drivers.filter((driver) => driver.stage === stage.stage).sort(inRigOrder)
      .map((driver, index) => ({ ...driver, colour: driverColour(index), dials: gauges() }));
    this.events = standingEvents(recording).filter((event) => event.stage === stage.stage && telling(event));
    this.view = new MapView(signal);
    this.view.overlay = (pen, chart) => this.moment && drawTraffic(pen, chart, this.moment, this.markers());
    this.slider = h('input', { type: 'range', min: 0, max: Math.ceil(this.length), step: 1, value: 0, 'aria-label': 'Moment',
      input: () => this.seek(this.slider.valueAsNumber), change: () => this.leadStations() });
    const timer = setInterval(() => this.isPlaying && this.seek(this.elapsed + (this.rate * FRAME_MS) / 1000), FRAME_MS);
    signal.addEventListener('abort', () => clearInterval(timer));
  }

  /** On the hub's clock. */
  get t() {
    return this.stage.first_t + this.elapsed;
  }

  markers() {
    return (this.moment?.drivers ?? []).flatMap((now) => this.drivers.filter(({ driver }) => driver === now.driver).map((who) => {
      const shown = this.shownTo ? this.moment?.things.find(([id]) => id === now.id) : undefined;
      return { ...who, ...now, ...(shown && { x: shown[2], y: shown[3], heading: shown[4] }) };
    }));
  }

  /* A hub that is replaying this recording shows it on its stations too. Requests that overlap could arrive in any order. */
  leadStations() {
    if (!live.state.replay || this.name !== SERVED_RECORDING) return;
    const isOnStage = live.state.replay.stage === this.stage.stage;
    const driver = this.shownTo || (isOnStage ? undefined : this.drivers[0].driver);
    const wish = { t: this.t, rate: this.isPlaying ? this.rate : 0, driver };
    this.leading = this.leading.then(() => attempt(() => command('replay', wish)));
  }

  /** @param {{elapsed?: number, rate?: number, shownTo?: number}} wish */
  change(wish) {
    Object.assign(this, wish).seek(this.elapsed);
    this.leadStations();
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    if (isPlaying && this.elapsed === this.length) this.elapsed = 0;
    this.leadStations();
    refill(this.playButton, isPlaying, () =>
      button(isPlaying ? 'Pause' : 'Play', () => this.setPlaying(!isPlaying), { icon: isPlaying ? 'pause' : 'play', look: 'primary' }));
  }

  /** @param {number} elapsed */
  seek(elapsed) {
    this.elapsed = Math.min(this.length, Math.max(0, elapsed));
    if (this.elapsed === this.length) this.setPlaying(false);
    this.slider.valueAsNumber = Math.round(this.elapsed);
    this.slider.setAttribute('aria-valuetext', clock(this.elapsed));
    setText(this.time, `${clock(this.elapsed)} / ${clock(this.length)}`);
    if (!this.isFetching) attempt(() => this.fetchMoments());
  }

  /* One request at a time, and always for the newest wish, so that dragging never builds a queue. */
  async fetchMoments() {
    this.isFetching = true;
    try {
      for (let fetched; fetched !== `${this.t} ${this.shownTo}`;) {
        fetched = `${this.t} ${this.shownTo}`;
        this.moment = await get('replay', { recording: this.name, stage: this.stage.stage, t: this.t, shown_to: this.shownTo });
        this.show();
      }
    } catch (problem) {
      this.setPlaying(false);
      throw problem;
    } finally {
      this.isFetching = false;
    }
  }

  show() {
    if (!this.view.chart) return;
    for (const { driver, dials } of this.drivers) {
      dials.update(this.moment?.drivers.find((now) => now.driver === driver) ?? { speed: null }, this.view.chart.mph);
    }
    this.view.keepInView(this.markers());
    this.view.redraw();
  }

  timeline() {
    const marks = this.events.filter(({ kind }) => MARKED_KINDS.includes(kind)).map((event) => {
      const mark = h('i', { class: event.kind }, icon(telling(event)?.icon ?? 'flag'));
      mark.style.left = `${100 * Math.min(1, (event.t - this.stage.first_t) / this.length)}%`;
      return mark;
    });
    const rates = [0.25, 1, 2, 4, 16].map((value) => ({ value, label: `${value}×` }));
    const viewers = [{ value: 0, label: 'As it was' }, ...this.drivers.map(({ driver, name }) => ({ value: driver, label: `As shown to ${name}` }))];
    return h('div', { class: 'panel transport' }, h('div', { class: 'timeline' }, h('div', {}, marks), this.slider),
      h('div', { class: 'row' }, this.playButton, this.time,
        select('Speed', 'rate', rates, 1, (rate) => this.change({ rate: Number(rate) })),
        select('View', 'view', viewers, 0, (driver) => this.change({ shownTo: Number(driver) }))));
  }

  sidebar() {
    const cards = this.drivers.map(({ name, colour, dials }) => {
      const card = h('article', { class: 'card slim' }, h('header', {}, h('h2', {}, name)), dials.element);
      card.style.setProperty('--driver', colour);
      return card;
    });
    const lines = this.events.map((event) => h('li', { class: event.kind },
      button(clock(event.t - this.stage.first_t), () => this.change({ elapsed: event.t - this.stage.first_t - RUN_UP_S }), { look: 'plain' }), icon(telling(event)?.icon ?? 'flag'),
      h('span', {}, h('b', {}, `${this.drivers.find(({ driver }) => driver === event.driver)?.name ?? ''} `), telling(event)?.text)));
    return h('div', { class: 'side' }, cards, lines.length > 0 && h('ol', { class: 'feed', 'aria-label': 'What happened' }, lines));
  }
}

/**
 * The world that is still playing this stage, if any.
 * @param {string} name
 * @param {Recording} recording
 * @param {Stage} stage
 */
function liveWorldOf(name, recording, stage) {
  const isNewest = recording.stages.findLast(({ world }) => world === stage.world) === stage;
  return name === live.state.recording && isNewest ? live.state.worlds.find(({ id }) => id === stage.world) : undefined;
}

/** @type {Page} */
export async function replayPage(query, signal) {
  const name = query.get('recording') ?? '';
  /** @type {[Recording, Lesson[]]} */
  const [recording, lessons] = await Promise.all([get('recording', { recording: name }), get('lessons')]);
  const stages = recording.stages.filter(({ stage }) => recording.drivers.some((driver) => driver.stage === stage));
  const movers = (/** @type {Stage} */ { stage }) => recording.drivers.filter((driver) => driver.stage === stage && driver.moved);
  const wanted = query.get('stage') ?? (name === SERVED_RECORDING && (await get('state')).replay?.stage);
  const stage = stages.find((each) => each.stage === Number(wanted)) ?? stages.findLast((each) => movers(each).length > 0) ?? stages.at(-1);
  if (!stage) return empty('Nothing to replay', 'Nobody has driven in this session.');
  const replay = new Replay(name, recording, stage, signal);
  replay.view.setChart(await get('map', { recording: name, stage: stage.stage }));
  replay.seek(Number(query.get('t') ?? Math.min(...replay.drivers.map(({ first_t }) => first_t))) - stage.first_t);
  replay.setPlaying(false);
  const parts = stages.filter((each) => each === stage || movers(each).length > 0).map((each) => ({ value: each.stage,
    label: [clock(each.first_t - recording.first_t), lessonTitle(each.lesson, lessons), movers(each).length === 1 && movers(each)[0].name].filter(Boolean).join(' · ') }));
  const driveOn = async () => {
    const { world_t } = await get('replay', { recording: name, stage: stage.stage, t: replay.t });
    const world = liveWorldOf(name, recording, stage);
    if (!world) throw new Error('That lesson is no longer running.');
    const isUndone = replay.events.some(({ kind, t, details }) => kind === 'rewind' && t > replay.t && details.world_t < world_t);
    if (isUndone) throw new Error('That moment has since been rewound away. Choose one from the latest attempt.');
    go('class');
    askRewind(world, world_t);
  };
  return fill(h('div', { class: 'workbench' }),
    heading(`Replay: ${lessonTitle(stage.lesson, lessons)}`, `${dateAndTimeIn(recording, stage.first_t)} · ${cityTitle(stage.city)}`,
      parts.length > 1 && select('Part', 'stage', parts, stage.stage, (number) => go('replay', { recording: name, stage: number })),
      liveWorldOf(name, recording, stage) && button('Drive on from here', driveOn, { icon: 'rewind' }),
      linkButton('Debriefs', addressOf('debrief', { recording: name, driver: movers(stage)[0]?.driver ?? 0 }), 'page')),
    h('div', { class: 'overview' }, replay.view.element, replay.timeline()), replay.sidebar());
}
