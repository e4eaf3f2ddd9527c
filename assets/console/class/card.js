/* One station's card. */
import { h, icon, refill, setText } from '../kit/dom.js';
import { request } from '../kit/hub.js';
import { live, worldsInUse } from '../kit/live.js';
import { button } from '../kit/widgets.js';
import { capitalised, counted, hazardTitle } from '../kit/words.js';
import { gauges } from './gauges.js';
import { askHazard, askPupil, askWords, showMore } from './station-actions.js';

const PICTURE_EVERY_MS = 1000;
const SLOW_LINK_MS = 150;
const LEAST_SMOOTH_FPS = 30;

/** @type {Record<string, string>} */
const WHEEL_TROUBLES = { unplugged: 'Wheel unplugged', stopped: 'Stop key pressed', 'force cut': 'The wheel cut its own force' };

/** @type {Record<string, string>} */
const COUPLING_WORDS = { front: 'Towing', back: 'Towed by', instructor: 'Riding with', learner: 'Dual controls with' };

/**
 * @param {Station} station
 * @returns {[string, boolean][]} each fact, and whether it needs attention
 */
function factsOf(station) {
  const { connected, loading, spectator, faults, health, rtt_ms, added_delay_ms, force, has_profile, coupling } = station;
  if (!connected) return [['Lost: waiting for it to return', true]];
  if (loading) return [['Loading the city', false]];
  const partner = live.state.stations.find(({ id }) => id === coupling?.partner);
  const world = worldsInUse().length > 1 ? live.state.worlds.find(({ id }) => id === station.world) : undefined;
  const fps = Math.round(health?.fps ?? 0);
  /** @type {([string, boolean] | false)[]} */
  const facts = [
    spectator ? ['Watching', false] : [counted(faults ?? 0, 'fault'), false],
    fps > 0 && [`${fps} frames/s`, fps < LEAST_SMOOTH_FPS],
    [`Link ${Math.round(rtt_ms)} ms`, rtt_ms > SLOW_LINK_MS],
    !!health?.wheel && [WHEEL_TROUBLES[health.wheel_status ?? ''] ?? capitalised(health.wheel), health.wheel_status !== 'ready'],
    !!world?.paused && [world.ended ? 'Ended' : 'Paused', false],
    !force && ['Force off', true],
    added_delay_ms > 0 && [`${Math.round(added_delay_ms)} ms added`, true],
    has_profile && (health?.profile_failed ? ['The profile does not work here, so the car is held', true] : ['Own profile', false]),
    !!health?.unsent_files && [`${counted(health.unsent_files, 'unrecorded drive')} in this station's “unsent” folder`, true],
    !!station.at_barrier && ['Waiting for the others', false],
    !!station.finished && ['Finished', false],
    !!coupling && [`${COUPLING_WORDS[coupling.role]} ${partner?.name ?? ''}, felt up to ${coupling.bandwidth_hz.toFixed(1)} Hz`, false],
    !!coupling?.tension_n && [`Pull ${(coupling.tension_n / 1000).toFixed(1)} kN`, false],
    !!coupling?.taken_over && ['The instructor has taken over', true],
    !!station.hazards?.length && [`Coming: ${hazardTitle(station.hazards[0].kind).toLowerCase()}`, false],
  ];
  return facts.filter((fact) => fact !== false);
}

/**
 * Keeps asking for as long as the picture is on the page. A station draws one only when it is asked.
 * @param {HTMLImageElement} picture
 * @param {number} station
 * @param {() => boolean} isInView
 */
async function keepPicture(picture, station, isInView) {
  do {
    const jpeg = document.hidden || !isInView() ? null : await request('picture', { station }).then((reply) => reply.blob(), () => null);
    if (jpeg?.size) {
      URL.revokeObjectURL(picture.src);
      picture.src = URL.createObjectURL(jpeg);
      picture.hidden = false;
    }
    await new Promise((resolve) => setTimeout(resolve, PICTURE_EVERY_MS));
  } while (picture.isConnected);
  URL.revokeObjectURL(picture.src);
}

/**
 * @param {Station} first
 * @param {import('./station-actions.js').Desk} desk
 */
export function stationCard(first, desk) {
  let station = first;
  const [name, place, facts] = [h('h2'), h('small'), h('ul', { class: 'facts' })];
  const picture = h('img', { alt: 'What this driver sees', hidden: true });
  const dials = gauges();
  const element = h('article', { class: 'card' },
    h('div', { class: 'picture' }, h('span', {}, 'No picture'), picture),
    h('header', {}, name, place), dials.element, facts,
    h('footer', {},
      button('Pupil', () => askPupil(station), { icon: 'person' }),
      button('Say', () => askWords(station), { icon: 'say' }),
      !first.spectator && button('Hazard', () => askHazard(station), { icon: 'hazard' }),
      button('More', () => showMore(station, desk), { icon: 'more' })));
  /* Most of a large class is scrolled away, and its pictures and dials are most of the page's work. */
  let isInView = true;
  const sight = new IntersectionObserver((changes) => {
    isInView = changes[changes.length - 1].isIntersecting;
  });
  sight.observe(element);
  keepPicture(picture, first.id, () => isInView).then(() => sight.disconnect());

  /**
   * @param {Station} newest
   * @param {{colour: string, isMph: boolean}} look
   */
  function update(newest, { colour, isMph }) {
    station = newest;
    element.style.setProperty('--driver', colour);
    element.setAttribute('aria-label', station.station);
    setText(name, station.name);
    setText(place, station.name === station.station ? 'No pupil seated' : station.station);
    if (isInView) dials.update({ ...station.health, speed: station.speed }, isMph);
    const told = factsOf(station);
    refill(facts, told, () => told.map(([text, isBad]) => h('li', { class: isBad && 'bad' }, isBad && icon('hazard'), text)));
  }
  return { element, update };
}
