/* The list of recorded sessions. */
import { h, setText } from '../kit/dom.js';
import { ask, input } from '../kit/forms.js';
import { command, download, get } from '../kit/hub.js';
import { addressOf, button, empty, go, heading, linkButton, longTable, toast } from '../kit/widgets.js';
import { cityTitle, clock, counted, dateAndTime, fileSize, lessonTitle } from '../kit/words.js';

const WARNING = 'The drives leave their pupils’ progress too. Only a backup can bring them back.';

/** @param {RecordingSummary[]} recordings */
const amountOf = (recordings) => `${counted(recordings.length, 'recording')}, ${fileSize(recordings.reduce((sum, { bytes = 0 }) => sum + bytes, 0))}`;

/** @param {RecordingSummary[]} recordings */
async function remove(recordings) {
  try {
    await command('delete_recordings', { recordings: recordings.map(({ name }) => name) });
    toast(`Deleted ${amountOf(recordings)}.`);
  } finally {
    go('recordings');
  }
}

/** @param {RecordingSummary} recording */
function askDeletion(recording) {
  ask({ title: `Delete ${dateAndTime(recording.began) || recording.name}?`, confirm: 'Delete', isGrave: true }, h('p', {}, WARNING), () => remove([recording]));
}

/** @param {RecordingSummary[]} finished */
function askPruning(finished) {
  const before = (/** @type {string} */ day) => finished.filter(({ began }) => began && began < day);
  const tally = h('b', { role: 'status' }, 'Choose a day.');
  const count = (/** @type {{target: HTMLInputElement}} */ { target }) => setText(tally, `${amountOf(before(target.value))}.`);
  ask({ title: 'Delete old recordings', confirm: 'Delete them', busy: 'Deleting…', isGrave: true },
    [input('All from before', 'day', { type: 'date', required: true, max: '9999-12-31', input: count }), h('p', {}, tally, ` ${WARNING}`)],
    ({ day }) => remove(before(day)));
}

/** @type {Page} */
export async function recordingsPage() {
  /** @type {[RecordingSummary[], Lesson[], State]} */
  const [recordings, lessons, state] = await Promise.all([get('recordings'), get('lessons'), get('state')]);
  const finished = recordings.filter(({ name, bytes }) => name !== state.recording && bytes !== undefined);
  const cellsOf = (/** @type {RecordingSummary} */ summary) => {
    const { name: recording, began, duration_s = 0, bytes, city, lesson, drivers, problem } = summary;
    const isFinished = finished.includes(summary);
    return [
      [h('b', {}, dateAndTime(began) || (problem ? recording : 'The one being replayed')),
        bytes !== undefined && h('small', {}, `${clock(duration_s)} · ${isFinished ? fileSize(bytes) : 'recording now'}`)],
      city && [lessonTitle(lesson, lessons), h('small', {}, cityTitle(city))],
      problem ? 'This recording cannot be opened.' : drivers.join(' · '),
      [!problem && [linkButton('Replay', addressOf('replay', { recording })), linkButton('Debriefs', addressOf('debrief', { recording })),
        button('Spreadsheets', () => download('export', { recording }))],
      button('', () => askDeletion(summary), { icon: 'remove', look: 'plain', name: 'Delete', disabled: !isFinished })],
    ];
  };
  return [
    heading('Recordings', 'Every session is recorded: what each driver did, and what each was shown.',
      finished.length > 0 && button('Delete old ones', () => askPruning(finished), { icon: 'remove' })),
    recordings.length > 0 ? h('div', { class: 'panel' }, longTable(['When', 'Lesson', 'Drivers', 'Actions'], recordings, cellsOf))
      : empty('No recordings yet', 'One begins whenever the hub starts.'),
  ];
}

/**
 * A recording's events, less the faults that have been dismissed.
 * @param {Recording} recording
 */
export function standingEvents({ events }) {
  const dismissed = new Set(events.filter(({ kind }) => kind === 'dismissal').map(({ details }) => details.event));
  return events.filter(({ number }) => !dismissed.has(number));
}
