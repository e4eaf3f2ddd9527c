/* What the instructor can do to a whole world. */
import { h } from '../kit/dom.js';
import { ask, input, radios, select, slider } from '../kit/forms.js';
import { command, get } from '../kit/hub.js';
import { worldsInUse } from '../kit/live.js';
import { attempt, go, toast } from '../kit/widgets.js';
import { cityTitle, clock, stemOf, strength, timeOfDay } from '../kit/words.js';

const USUAL_REWIND_S = 15;
const USUAL_MOST_TRAFFIC = 1000;

/** @param {City[]} cities */
export const cityChoices = (cities) => cities.map(({ name }) => ({ value: name, label: cityTitle(name) }));

/** @param {{station?: Station, lesson?: string, city?: string, world?: World}} [wish] */
export async function askLesson({ station, lesson, city, world } = {}) {
  const present = world ?? worldsInUse().find(({ id }) => !station || id === station.world);
  /** @type {[Lesson[], City[]]} */
  const [lessons, cities] = await Promise.all([get('lessons'), get('cities')]);
  const choices = [{ value: '', label: 'Free drive', hint: 'No route and no tasks.' },
    ...lessons.sort((first, second) => Number(first.bundled) - Number(second.bundled))
      .map(({ name, title, summary }) => ({ value: name, label: title, hint: summary }))];
  const sharing = [{ value: 'together', label: 'Together, in one world' }, { value: 'apart', label: 'Each in a world of their own' }];
  ask({ title: station ? `A lesson for ${station.name}` : 'Choose a lesson', confirm: 'Get ready', busy: 'Preparing the city…', look: 'wide' }, [
    h('div', { class: 'pair pinned' },
      select('City', 'city', [{ value: '', label: 'The same, unless the lesson has its own' }, ...cityChoices(cities)], city),
      !station && select('The class drives', 'sharing', sharing, worldsInUse().length > 1 ? 'apart' : 'together')),
    radios('Lesson', 'lesson', choices, lesson ?? (city ? '' : stemOf(present?.lesson ?? ''))),
  ], async (answers) => {
    const hasOwnCity = answers.lesson && (await get('lesson', { name: answers.lesson })).city;
    await command('load', {
      lesson: answers.lesson || undefined,
      city: answers.city || (hasOwnCity ? undefined : present?.city),
      stations: station && [station.id],
      separately: answers.sharing === 'apart',
      paused: true,
    });
    toast('Ready. Press Start when the drivers are.');
    if (lesson || city) go('class');
  });
}

/** @param {{hour?: number, rain?: number, fog?: number, traffic?: number}} now */
export function conditionFields({ hour = 11, rain = 0, fog = 0, traffic = 0 }) {
  return [
    slider('Time of day', 'hour', { min: 0, max: 24, step: 0.25, value: hour }, timeOfDay),
    slider('Rain', 'rain', { min: 0, max: 1, step: 0.05, value: rain }, strength),
    slider('Fog', 'fog', { min: 0, max: 1, step: 0.05, value: fog }, strength),
    slider('Traffic', 'traffic', { min: 0, max: Math.max(USUAL_MOST_TRAFFIC, traffic), step: 1, value: traffic },
      (count) => (count ? `${count} road users` : 'None')),
  ];
}

/** @param {World} world */
export function askConditions(world) {
  ask({ title: 'Weather and traffic', confirm: 'Apply' }, conditionFields(world), async ({ hour, rain, fog, traffic }) => {
    await command('conditions', { world: world.id, hour: Number(hour), rain: Number(rain), fog: Number(fog) });
    if (Number(traffic) !== world.traffic) await command('traffic', { world: world.id, count: Number(traffic) });
  });
}

/**
 * @param {World} world
 * @param {number} [to] the world's time to suggest
 */
export function askRewind(world, to = world.world_t - USUAL_REWIND_S) {
  const now = Math.floor(world.world_t);
  ask({ title: 'Rewind', confirm: 'Rewind' }, [
    slider('Go back to', 'to', { min: 0, max: now, step: 1, value: Math.max(0, Math.floor(to)) },
      (seconds) => `${clock(seconds)}, which is ${clock(now - seconds)} ago`),
    h('p', { class: 'quiet' }, 'Cars and traffic go back to where they were, and wait for you to resume. Both attempts are kept.'),
  ], (answers) => command('rewind', { world: world.id, world_t: Number(answers.to), paused: true }));
}

/** @param {World} [world] every world, when there is none */
export function askEnd(world) {
  ask({ title: world ? 'End the lesson?' : 'End everybody’s lesson?', confirm: 'End the lesson' }, h('p', {}, 'The cars stop, and the debriefs are ready to read.'),
    () => command('end', { world: world?.id }));
}

/** @param {World} world */
export function askMark(world) {
  ask({ title: 'Mark this moment', confirm: 'Mark' }, input('What to remember', 'text', { maxlength: 200, hint: 'You may leave it empty.' }),
    ({ text }) => command('mark', { world: world.id, text }));
}

/**
 * @param {World} world
 * @param {import('../map/view.js').MapView} view
 */
export function askProp(world, view) {
  const kinds = [{ value: 'cone', label: 'A cone' }, { value: 'ball', label: 'A ball' }, { value: 'car', label: 'A stalled car' },
    { value: 'beam', label: 'A long beam' }, { value: 'none', label: 'Clear them all away' }];
  const place = async (/** @type {string} */ kind) => {
    const point = await view.pick('Where should it go? Click the map.');
    if (point) await command('prop', { world: world.id, kind, ...point });
  };
  ask({ title: 'Put something on the road', confirm: 'Go on' }, radios('What', 'kind', kinds), ({ kind }) => {
    if (kind === 'none') return command('clear_props', { world: world.id });
    /* Once the dialog has closed, since nothing behind it can take the focus. */
    return setTimeout(attempt, 0, () => place(kind));
  });
}
