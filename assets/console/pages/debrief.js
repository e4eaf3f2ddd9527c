/* One drive's debrief, with the instructor's notes and second thoughts beside it. */
import { faultFields } from '../class/station-actions.js';
import { h } from '../kit/dom.js';
import { ask, dependentFields, labelled, select, slider } from '../kit/forms.js';
import { command, download, get, signedLink } from '../kit/hub.js';
import { addressOf, button, empty, go, heading, panel } from '../kit/widgets.js';
import { capitalised, clock, dateAndTime, dateAndTimeIn, distance, lessonTitle } from '../kit/words.js';
import { standingEvents } from './recordings.js';

/** @typedef {{recording: string, driver: number}} Subject */

const RUN_UP_S = 3;

/**
 * @param {Subject} subject
 * @param {Record<string, unknown>} members
 */
async function annotate(subject, members) {
  await command('annotate', { ...subject, ...members });
  go('debrief', subject);
}

/** @param {Subject} subject */
function askNote(subject) {
  ask({ title: 'Add a note', confirm: 'Add the note' }, labelled('Note', h('textarea', { name: 'text', rows: 4, required: true, maxlength: 2000 })),
    ({ text }) => annotate(subject, { text }));
}

/**
 * The stretches of the hub's clock in which the world ran. A debrief counts its times through these alone.
 * @param {Recording} recording
 * @param {RecordedDriver} driver
 */
function runningSpans({ events }, { stage, first_t, last_t }) {
  const switches = events.filter((event) => event.stage === stage && ['pause', 'resume', 'end'].includes(event.kind) && event.t > first_t && event.t < last_t)
    .filter(({ kind }, index, all) => index === 0 || (kind === 'resume') !== (all[index - 1].kind === 'resume'));
  const edges = [...(switches[0]?.kind === 'resume' ? [] : [first_t]), ...switches.map(({ t }) => t), last_t];
  return edges.flatMap((from, index) => (index % 2 === 0 && index + 1 < edges.length ? [{ from, length: edges[index + 1] - from }] : []));
}

/**
 * @param {Subject} subject
 * @param {{from: number, length: number}[]} spans
 */
function askFault(subject, spans) {
  const total = spans.reduce((sum, { length }) => sum + length, 0);
  const hubTimeOf = (/** @type {number} */ driven) => {
    let left = driven;
    const span = spans.find(({ length }) => (left -= length) <= 0);
    return span && span.from + span.length + left;
  };
  ask({ title: 'Add a fault', confirm: 'Add the fault' },
    [faultFields(), slider('When', 'after', { min: 0, max: Math.floor(total), step: 1, value: 0 }, clock)],
    ({ after, ...answers }) => annotate(subject, { ...answers, t: hubTimeOf(Number(after)) }));
}

/**
 * @param {Subject} subject
 * @param {Happening} fault
 */
function askDismissal(subject, fault) {
  ask({ title: 'Dismiss this fault?', confirm: 'Dismiss' }, h('p', {}, `${fault.details.title}. It will no longer count against this drive.`),
    () => annotate(subject, { dismiss: fault.number }));
}

/**
 * @param {Recording} recording
 * @param {Lesson[]} lessons
 * @param {number} [shown] a drive that is listed even if its car stood
 */
function driveChoices({ drivers, stages }, lessons, shown) {
  return drivers.filter(({ driver, moved }) => moved || driver === shown).reverse().map(({ driver, name, stage, distance_m }) => (
    { value: driver, label: `${name} · ${lessonTitle(stages.find((each) => each.stage === stage)?.lesson, lessons)} · ${distance(distance_m)}` }));
}

/**
 * @param {Subject} subject
 * @param {Lesson[]} lessons
 */
async function askComparison(subject, lessons) {
  /** @type {RecordingSummary[]} */
  const sessions = await get('recordings');
  const drives = dependentFields(async (recording) => select('Drive', 'other_driver', driveChoices(await get('recording', { recording }), lessons)));
  await drives.show(subject.recording);
  const choices = sessions.filter(({ drivers, name }) => drivers.length > 0 || name === subject.recording)
    .map(({ name, began }) => ({ value: name, label: dateAndTime(began) || name }));
  ask({ title: 'Set another drive beside this one', confirm: 'Compare' },
    [select('Session', 'other_recording', choices, subject.recording, drives.show), drives.element],
    (answers) => {
      if (!answers.other_driver) throw new Error('Nobody has driven in that session.');
      go('debrief', { ...subject, ...answers });
    });
}

/**
 * @param {Subject} subject
 * @param {Recording} recording
 * @param {RecordedDriver} driver
 */
function faultPanel(subject, recording, driver) {
  const faults = standingEvents(recording).filter((event) => event.kind === 'fault' && event.driver === driver.driver);
  const attemptOf = (/** @type {Happening} */ { attempt = 0 }) => (driver.attempts > 1 ? ` in attempt ${attempt + 1}` : '');
  return panel('Faults',
    faults.length === 0 ? h('p', { class: 'quiet' }, 'None in this drive.') : h('ul', { class: 'items' }, faults.map((fault) => h('li', {},
      h('span', {}, h('b', {}, fault.details.title), h('small', {}, `${capitalised(fault.details.severity)}, at ${clock(fault.world_t ?? 0)}${attemptOf(fault)}. ${fault.details.text ?? ''}`)),
      h('a', { href: addressOf('replay', { recording: subject.recording, stage: driver.stage, t: fault.t - RUN_UP_S }) }, 'Replay'),
      button('Dismiss', () => askDismissal(subject, fault), { look: 'plain' })))),
    h('div', { class: 'row' }, button('Add a fault', () => askFault(subject, runningSpans(recording, driver)), { icon: 'hazard' }),
      button('Add a note', () => askNote(subject), { icon: 'page' })));
}

/** @type {Page} */
export async function debriefPage(query) {
  const name = query.get('recording') ?? '';
  /** @type {[Recording, Lesson[]]} */
  const [recording, lessons] = await Promise.all([get('recording', { recording: name }), get('lessons')]);
  const lastStage = recording.drivers.findLast(({ moved }) => moved)?.stage;
  const newest = recording.drivers.find(({ stage, moved }) => moved && stage === lastStage);
  const driver = recording.drivers.find((each) => each.driver === Number(query.get('driver'))) ?? newest;
  if (!driver) return empty('No debriefs', 'Nobody has driven in this session.');
  const subject = { recording: name, driver: driver.driver };
  const wanted = { ...Object.fromEntries(query), ...subject };
  const frame = h('iframe', { title: 'The debrief', src: await signedLink('debrief', wanted) });
  const fileName = `debrief ${driver.name} ${recording.began.slice(0, 10)}`;
  return h('div', { class: 'workbench' },
    heading(`${query.has('other_driver') ? 'Two drives' : 'Debrief'}: ${driver.name}`, dateAndTimeIn(recording, driver.first_t),
      button('Print', () => frame.contentWindow?.print(), { icon: 'page', look: 'primary' }),
      button('Save as a file', () => download('debrief', { ...wanted, save_as: fileName }), { icon: 'down' })),
    frame,
    h('div', { class: 'side' },
      panel('Which drive', select('Drive', 'driver', driveChoices(recording, lessons, driver.driver), driver.driver, (number) => go('debrief', { recording: name, driver: number })),
        button('Compare with another', () => askComparison(subject, lessons))),
      faultPanel(subject, recording, driver)));
}
