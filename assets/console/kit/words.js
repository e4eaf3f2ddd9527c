/* Numbers, names and happenings, in plain words. */

export const KMH_PER_MPH = 1.609344;
const KMH_PER_M_S = 3.6;
const RIG_ORDER = new Intl.Collator(undefined, { numeric: true });
const DATE_AND_TIME = new Intl.DateTimeFormat([], { dateStyle: 'medium', timeStyle: 'short' });

export const HAZARDS = [
  { value: 'child', label: 'A child runs out', hint: 'From behind a parked van' },
  { value: 'braking_leader', label: 'The car ahead brakes', hint: 'Hard, and with no warning' },
  { value: 'red_light_runner', label: 'A car runs a red light', hint: 'At the next signals' },
  { value: 'pulling_out', label: 'A car pulls out', hint: 'Into the driver’s path' },
  { value: 'door', label: 'A door opens', hint: 'On a parked car' },
  { value: 'cyclist', label: 'A cyclist on the inside', hint: 'Between the car and the kerb' },
  { value: 'ambulance', label: 'An ambulance', hint: 'With its lights flashing' },
  { value: 'tyre_burst', label: 'A tyre bursts', hint: 'On the driver’s own car' },
];

export const FAULTS = Object.entries({
  other: 'Something else', speeding: 'Speeding', red_light: 'Red light', missed_stop: 'Missed a stop',
  give_way: 'Did not give way', wrong_side: 'Wrong side', wrong_way: 'Wrong way', too_close: 'Too close',
  no_indicator: 'No indicator', no_look: 'Did not look', hesitation: 'Hesitation', drifting: 'Drifting',
  kerb: 'Hit the kerb', wrong_pedal: 'Wrong pedal', harsh_braking: 'Harsh braking', stall: 'Stalled',
  parking: 'Parking', collision: 'Collision',
}).map(([value, label]) => ({ value, label }));

export const SEVERITIES = [
  { value: 'minor', label: 'Minor' },
  { value: 'serious', label: 'Serious', hint: 'Could have put someone in danger' },
  { value: 'dangerous', label: 'Dangerous', hint: 'Did put someone in danger' },
];

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
export const sentence = (text) => capitalised(text) + (/[.?!]$/.test(text) ? '' : '.');

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} number */
const twoDigits = (number) => String(Math.floor(number)).padStart(2, '0');

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`}:${twoDigits(whole % 60)}`;
}

/** @param {number} hour */
export const timeOfDay = (hour) => `${twoDigits(hour)}:${twoDigits((hour * 60) % 60)}`;

/**
 * @param {number} share
 * @returns {string}
 */
export const strength = (share) => (share <= 0 ? 'None' : ['Light', 'Moderate', 'Heavy'][Math.min(2, Math.floor(share * 3))]);

/** @param {string} [iso] */
export const dateAndTime = (iso) => (iso ? DATE_AND_TIME.format(new Date(iso)) : '');

/**
 * @param {Recording} recording
 * @param {number} t on its hub's clock
 */
export const dateAndTimeIn = ({ began, first_t }, t) => DATE_AND_TIME.format(Date.parse(began) + 1000 * (t - first_t));

/** @param {number} bytes */
export const fileSize = (bytes) => (bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

/**
 * @param {{station: string}} first
 * @param {{station: string}} second
 */
export const inRigOrder = (first, second) => RIG_ORDER.compare(first.station, second.station);

/** @param {number} metres */
export const distance = (metres) => (metres < 1000 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`);

/** @param {boolean} isMph */
export const speedUnit = (isMph) => (isMph ? 'mph' : 'km/h');

/**
 * @param {number} kmh
 * @param {boolean} isMph
 */
export const limitIn = (kmh, isMph) => Math.round(isMph ? kmh / KMH_PER_MPH : kmh);

/**
 * @param {number} metresPerSecond
 * @param {boolean} isMph
 */
export const speedIn = (metresPerSecond, isMph) => limitIn(metresPerSecond * KMH_PER_M_S, isMph);

/** @param {string} title */
export const fileNameOf = (title) => (title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-').slice(0, 40);

/** @param {string} path of a city or a lesson, or its name */
export const stemOf = (path) => path.replace(/^.*\//, '').replace(/\.(city|json|osm.*|pbf)$/i, '');

/** @param {string} [path] */
export const cityTitle = (path = '') => ({ harbour: 'Harbour town', pad: 'Practice pad' })[stemOf(path)] ?? stemOf(path);

/**
 * @param {string | null | undefined} path
 * @param {Lesson[]} lessons
 */
export function lessonTitle(path, lessons) {
  return path ? lessons.find(({ name }) => name === stemOf(path))?.title ?? stemOf(path) : 'Free drive';
}

/** @param {Pupil} pupil */
export const pupilLabel = (pupil) => pupil.name || pupil.code;

/** @param {string} kind */
export const hazardTitle = (kind) => HAZARDS.find(({ value }) => value === kind)?.label ?? kind;

/** @type {Record<string, (details: Record<string, any>) => [string, string] | null>} an icon and a line, by kind */
const TELLINGS = {
  fault: ({ fault, title, severity, text }) => ['fault', `${capitalised(severity)} fault: ${fault === 'other' ? '' : `${title}. `}${text ?? ''}`],
  hazard: ({ hazard }) => ['hazard', `Hazard: ${hazardTitle(hazard)}`],
  mark: ({ text }) => ['flag', text ? `Marked: ${text}` : 'Marked'],
  note: ({ text }) => ['page', `Note: ${text}`],
  pause: () => ['pause', 'Paused'],
  resume: () => ['play', 'Driving'],
  end: () => ['end', 'Ended'],
  lesson_end: ({ outcome }) => (outcome === 'sickness' ? ['hazard', 'Stopped, feeling sick'] : ['tick', 'Finished the lesson']),
  rewind: ({ world_t }) => ['rewind', `Rewound to ${clock(world_t)}`],
  coupled: () => ['link', 'Linked to another driver'],
  uncoupled: () => ['link', 'The link to another driver has ended'],
  takeover: () => ['wheel', 'The instructor took over'],
  handback: () => ['wheel', 'The instructor handed back'],
  lesson_problem: ({ text }) => ['hazard', `The lesson could not do something: ${text}`],
  sickness: ({ rating }) => ['person', rating === null ? 'Did not rate their sickness' : `Rated their sickness ${rating} out of 20`],
  command: (details) => (details.do === 'say' ? ['say', `Told: ${details.text}`] : null),
};

/**
 * @param {Happening} happening
 * @returns {{icon: string, text: string} | null} null for what an instructor need not hear of
 */
export function telling({ kind, details }) {
  const told = Object.hasOwn(TELLINGS, kind) ? TELLINGS[kind](details) : null;
  return told && { icon: told[0], text: told[1].trim() };
}
