/* The list of recorded sessions. */
import { h } from '../kit/dom.js';
import { download, get } from '../kit/hub.js';
import { live } from '../kit/live.js';
import { addressOf, button, empty, heading, linkButton, table } from '../kit/widgets.js';
import { cityTitle, clock, dateAndTime, lessonTitle } from '../kit/words.js';

/** @type {Page} */
export async function recordingsPage() {
  /** @type {[RecordingSummary[], Lesson[]]} */
  const [recordings, lessons] = await Promise.all([get('recordings'), get('lessons')]);
  const rows = recordings.map(({ name: recording, began, duration_s, city, lesson, drivers }) => [
    [h('b', {}, dateAndTime(began) || 'The one being replayed'), recording === live.state.recording && h('small', {}, 'Recording now')],
    city && [lessonTitle(lesson, lessons), h('small', {}, cityTitle(city))],
    drivers.join(' · '),
    duration_s !== undefined && clock(duration_s),
    [linkButton('Replay', addressOf('replay', { recording }), 'play'), linkButton('Debriefs', addressOf('debrief', { recording }), 'page'),
      button('Spreadsheets', () => download('export', { recording }), { icon: 'down' })],
  ]);
  return [
    heading('Recordings', 'Every session is recorded: what each driver did, and what each was shown.'),
    rows.length > 0 ? h('div', { class: 'panel' }, table(['When', 'Lesson', 'Drivers', 'Length', 'Actions'], rows))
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
