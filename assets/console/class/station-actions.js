/* What the instructor can do to one station. */
import { h } from '../kit/dom.js';
import { ask, input, radios, select, showDialog, slider, tickBox } from '../kit/forms.js';
import { command, get } from '../kit/hub.js';
import { live } from '../kit/live.js';
import { button, toast } from '../kit/widgets.js';
import { FAULTS, HAZARDS, SEVERITIES, pupilLabel } from '../kit/words.js';
import { askLesson } from './world-actions.js';

/** @typedef {{pickFor: (station: Station, question: string) => Promise<Point | null>, find: (station: Station) => void}} Desk */

const LONGEST_WORDS = 240;

/** @param {Station} station */
export async function askPupil(station) {
  /** @type {Pupil[]} */
  const pupils = await get('pupils');
  const choices = [{ value: '', label: 'Nobody' }, ...pupils.map((pupil) => ({ value: pupil.id, label: pupilLabel(pupil) }))];
  ask({ title: `Who is at ${station.station}?`, confirm: 'Seat' }, [
    select('Pupil', 'pupil', choices, station.pupil),
    input('Or a new pupil’s name', 'name'),
    h('p', { class: 'quiet' }, 'The station loads the pupil’s own settings for wheel and pedals, and begins a new drive.'),
  ], async ({ pupil, name }) => {
    const id = name.trim() ? (await command('save_pupil', { name: name.trim() })).id : pupil;
    await command('seat', { station: station.id, pupil: id });
  });
}

/** @param {Station} [station] everybody, when there is none */
export function askWords(station) {
  ask({ title: `Say something to ${station?.name ?? 'everybody'}`, confirm: 'Send' }, [
    input('Message', 'text', { required: true, maxlength: LONGEST_WORDS }),
    radios('How', 'how', [{ value: 'both', label: 'Speak and write' }, { value: 'speak', label: 'Speak only' }, { value: 'write', label: 'Write only' }]),
  ], ({ text, how }) => command('say', { station: station?.id, text, speak: how !== 'write', show: how !== 'speak' }));
}

export const warningSlider = () =>
  slider('Time to react', 'arrival_s', { min: 1, max: 8, step: 0.5, value: 3 }, (seconds) => `${seconds} s`);

/** @param {Station} station */
export function askHazard(station) {
  ask({ title: `A hazard for ${station.name}`, confirm: 'Set it off', look: 'wide' },
    [radios('What happens', 'kind', HAZARDS), warningSlider()],
    async ({ kind, arrival_s }) => {
      await command('hazard', { station: station.id, kind, arrival_s: Number(arrival_s) });
      toast(`It will happen at the next place that suits it, ahead of ${station.name}.`);
    });
}

export const faultFields = () => [
  select('Fault', 'fault', FAULTS),
  radios('How grave', 'severity', SEVERITIES),
  input('What happened', 'text', { required: true, maxlength: 200 }),
];

/** @param {Station} station */
function askFault(station) {
  ask({ title: `Add a fault for ${station.name}`, confirm: 'Add the fault' }, faultFields(),
    (answers) => command('add_fault', { station: station.id, ...answers }));
}

/** @param {Station} station */
function askSickness(station) {
  ask({ title: `How sick does ${station.name} feel?`, confirm: 'Record it' },
    slider('From 0, not at all, to 20, about to be sick', 'rating', { min: 0, max: 20, step: 1, value: 0 }, String),
    ({ rating }) => command('rate_sickness', { station: station.id, rating: Number(rating) }));
}

/** @param {Station} station */
function partnersOf(station) {
  const others = live.state.stations.filter(({ id, world, spectator }) => id !== station.id && world === station.world && !spectator);
  if (others.length === 0) throw new Error('That needs a second driver in the same world.');
  return others.map(({ id, name }) => ({ value: id, label: name }));
}

/** @param {Station} station */
function askTow(station) {
  ask({ title: `Tow ${station.name}`, confirm: 'Hitch' }, [
    select('Towed by', 'front', partnersOf(station)),
    radios('With', 'kind', [{ value: 'rope', label: 'A rope' }, { value: 'bar', label: 'A rigid bar' }]),
  ], ({ front, kind }) => command('tow', { front: Number(front), back: station.id, bar: kind === 'bar' }));
}

/** @param {Station} station */
function askDualControls(station) {
  ask({ title: `Dual controls for ${station.name}`, confirm: 'Link' }, [
    select('The instructor sits at', 'instructor', partnersOf(station)),
    tickBox('Link the two wheels, so that each feels the other’s hands', 'wheels', false),
    h('p', { class: 'quiet' }, 'The instructor rides in the learner’s car, and has a brake that overrides.'),
  ], ({ instructor, wheels }) => command('ride', { instructor: Number(instructor), learner: station.id, link_wheels: !!wheels }));
}

/** @param {Station} station */
function askDelay(station) {
  ask({ title: `Add delay to ${station.name}’s link`, confirm: 'Set the delay' },
    slider('Delay, each way', 'ms', { min: 0, max: 1000, step: 10, value: station.added_delay_ms }, (ms) => (ms ? `${ms} ms` : 'None')),
    ({ ms }) => command('delay', { station: station.id, ms: Number(ms) }));
}

/** @param {Station} station */
function askRemoval(station) {
  ask({ title: `Remove ${station.station} from the class?`, confirm: 'Remove', isGrave: true },
    h('p', {}, 'Its car disappears. What it has driven so far stays in the recording.'),
    () => command('remove', { station: station.id }));
}

/**
 * @param {Station} station
 * @param {Desk} desk
 * @returns {Record<string, [string, () => unknown][]>} labels and actions, in groups
 */
function actionsFor(station, desk) {
  const { id, force, coupling } = station;
  const move = async () => {
    const point = await desk.pickFor(station, `Where should ${station.name} go? Click the map.`);
    if (point) await command('move', { station: id, ...point });
  };
  /** @type {[string, () => unknown][]} */
  const own = [
    [force ? 'Cut this wheel’s force' : 'Switch this wheel’s force on', () => command('force', { station: id, on: !force })],
    ['Add delay to the link…', () => askDelay(station)],
    ['Remove the station…', () => askRemoval(station)],
  ];
  if (station.spectator) return { 'The station': own };
  return {
    'The car': [
      ['Find it on the map', () => desk.find(station)],
      ['Put it back on the road', () => command('reset', { station: id })],
      ['Back to the start', () => command('reset', { station: id, to_start: true })],
      ['Move it…', move],
    ],
    Teaching: [
      ['Add a fault…', () => askFault(station)],
      [station.tells_faults ? 'Keep faults for the debrief' : 'Tell them of each fault at once',
        () => command('examine', { station: id, tell: !station.tells_faults })],
      ['Rate their sickness…', () => askSickness(station)],
      ['A lesson of their own…', () => askLesson({ station })],
      coupling ? ['Unhitch', () => command('unhitch', { station: id })] : ['Hitch a tow…', () => askTow(station)],
      ['Dual controls…', () => askDualControls(station)],
    ],
    'The station': own,
  };
}

/**
 * @param {Station} station
 * @param {Desk} desk
 */
export function showMore(station, desk) {
  showDialog(station.name, (close) => [
    Object.entries(actionsFor(station, desk)).map(([title, actions]) => [
      h('h3', {}, title),
      h('div', { class: 'menu' }, actions.map(([label, action]) => button(label, () => {
        close();
        return action();
      }))),
    ]),
    h('div', { class: 'row end' }, button('Close', close)),
  ]);
}
