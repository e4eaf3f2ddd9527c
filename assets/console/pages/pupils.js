/* The list of pupils, and one pupil's progress. */
import { drawing, fill, h } from '../kit/dom.js';
import { ask, input, labelled, slider, tickBox } from '../kit/forms.js';
import { command, download, get } from '../kit/hub.js';
import { live } from '../kit/live.js';
import { addressOf, button, empty, go, heading, linkButton, longTable, panel, table, toast } from '../kit/widgets.js';
import { cityTitle, clock, counted, dateAndTime, distance, lessonTitle, pupilLabel } from '../kit/words.js';

const CHARTED_DRIVES = 20;

/**
 * The profile that the simple controls stand for. docs/rig.md has the format.
 * @param {{force: number, ratio: number, isLeftFooted: boolean}} needs
 */
function profileOf({ force, ratio, isLeftFooted }) {
  if (force === 100 && ratio === 1 && !isLeftFooted) return '';
  const wheel = `[profile]\nversion = 1\nsteering_ratio = ${ratio}\nforce_limit_percent = ${force}\n`;
  return isLeftFooted ? `${wheel}\n[throttle]\nuse = clutch\n` : wheel;
}

/** @param {string} profile */
function needsOf(profile) {
  return {
    force: Number(/force_limit_percent = (\d+)/.exec(profile)?.[1] ?? 100),
    ratio: Number(/steering_ratio = ([\d.]+)/.exec(profile)?.[1] ?? 1),
    isLeftFooted: profile.includes('use = clutch'),
  };
}

/** @param {string} profile */
function profileFields(profile) {
  const needs = needsOf(profile);
  const simple = profileOf(needs) === profile ? [
    slider('Strength of the wheel', 'force', { min: 0, max: 100, step: 5, value: needs.force }, (percent) => `${percent}%`),
    slider('Turning of the wheel', 'ratio', { min: 1, max: 4, step: 0.25, value: needs.ratio },
      (ratio) => (ratio === 1 ? 'As usual' : `${ratio} times less`)),
    tickBox('Throttle under the left foot', 'left', needs.isLeftFooted),
  ] : tickBox('Keep the profile that was loaded from a file', 'keep', true);
  return h('details', { open: profile !== '' }, h('summary', {}, 'Wheel and pedals'), h('div', { class: 'fields' }, simple,
    input('Or a profile from the calibration tool', 'file', { type: 'file', accept: '.ini', hint: 'For hand levers, switches and reduced travel.' })));
}

/** @param {Pupil} [pupil] a new one, when there is none */
function askDetails(pupil) {
  ask({ title: pupil ? 'Change details' : 'Add a pupil', confirm: 'Save' }, [
    input('Name', 'name', { value: pupil?.name }),
    input('Code', 'code', { value: pupil?.code, hint: 'Give a code and no name to keep a pupil anonymous.' }),
    labelled('Notes', h('textarea', { name: 'notes', rows: 2 }, pupil?.notes)),
    profileFields(pupil?.profile ?? ''),
  ], async ({ name, code, notes, file, keep, force = 100, ratio = 1, left }) => {
    const chosen = keep ? pupil?.profile : profileOf({ force: Number(force), ratio: Number(ratio), isLeftFooted: !!left });
    await command('save_pupil', { id: pupil?.id, name, code, notes, profile: file.size > 0 ? await file.text() : chosen });
    go(pupil ? 'pupil' : 'pupils', pupil && { id: pupil.id });
  });
}

/** @param {Pupil} pupil */
function askErasure(pupil) {
  ask({ title: `Erase ${pupilLabel(pupil)}?`, confirm: 'Erase for good', busy: 'Erasing…', isGrave: true },
    h('p', {}, 'Their details and drives are removed from every recording. Other pupils’ results stay. This cannot be undone, and restoring a backup here does not bring them back. Backups and debriefs that you have saved still hold their data.'),
    async () => {
      await command('erase_pupil', { pupil: pupil.id });
      live.happenings = live.happenings.filter(({ name, details }) => !`${name} ${details.text}`.includes(pupilLabel(pupil)));
      toast('The pupil has been erased.');
      go('pupils');
    });
}

/** @type {Page} */
export async function pupilsPage() {
  /** @type {Pupil[]} */
  const pupils = await get('pupils');
  const list = h('div', { class: 'panel' });
  const show = (/** @type {string} */ sought) => fill(list, longTable(['Pupil', 'Code', 'Wheel and pedals', 'Notes', 'Actions'], pupils
    .filter(({ name, code }) => `${name} ${code}`.toLowerCase().includes(sought.toLowerCase())),
  (pupil) => [h('b', {}, pupilLabel(pupil)), pupil.code, pupil.profile ? 'Adapted' : 'As usual', pupil.notes,
      linkButton('Progress', addressOf('pupil', { id: pupil.id }))]));
  const search = h('input', { type: 'search', placeholder: 'Search', 'aria-label': 'Search the pupils', input: () => show(search.value) });
  return [
    heading('Pupils', 'Seat a pupil at a station, and each drive adds to their progress.',
      pupils.length > 0 && search, button('Add a pupil', () => askDetails(), { icon: 'add', look: 'primary' })),
    pupils.length > 0 ? show('') : empty('No pupils yet', 'Add one by name, or by a code alone.'),
  ];
}

/** @param {Drive[]} drives oldest first */
function faultChart(drives) {
  const [step, height, floor] = [48, 150, 122];
  const most = Math.max(1, ...drives.map(({ faults }) => faults));
  const bars = drives.map(({ faults, began }, index) => {
    const [x, size] = [step * (index + 0.5), 2 + (faults / most) * 95];
    return [drawing('rect', { x: x - 14, y: floor - size, width: 28, height: size, rx: 3 }),
      drawing('text', { x, y: floor - size - 6 }, String(faults)),
      drawing('text', { x, y: floor + 18, class: 'axis' }, new Date(began).toLocaleDateString([], { day: 'numeric', month: 'short' }))];
  });
  const label = `Faults in each drive, oldest first: ${drives.map(({ faults }) => faults).join(', ')}`;
  return drawing('svg', { class: 'bars', width: step * drives.length, viewBox: `0 0 ${step * drives.length} ${height}`, role: 'img', 'aria-label': label }, bars);
}

/**
 * @param {Drive[]} drives oldest first
 * @param {Lesson[]} lessons
 */
function driveTable(drives, lessons) {
  return table(['When', 'Lesson', 'Time', 'Distance', 'Faults', 'Collisions', 'Actions'], drives.map((drive, index) => {
    const own = { recording: drive.recording, driver: drive.driver };
    const earlier = drives[index - 1];
    return [dateAndTime(drive.began), [h('b', {}, lessonTitle(drive.lesson, lessons)), h('small', {}, cityTitle(drive.city))],
      clock(drive.duration_s), distance(drive.distance_m), String(drive.faults), String(drive.collisions),
      [earlier && linkButton('Compare', addressOf('debrief', { recording: earlier.recording, driver: earlier.driver, other_recording: own.recording, other_driver: own.driver })),
        linkButton('Debrief', addressOf('debrief', own), 'page')]];
  }).reverse());
}

/** @type {Page} */
export async function pupilPage(query) {
  const id = query.get('id') ?? '';
  /** @type {[Pupil[], Drive[], Lesson[]]} */
  const [pupils, drives, lessons] = await Promise.all([get('pupils'), get('progress', { pupil: id }), get('lessons')]);
  const pupil = pupils.find((each) => each.id === id);
  if (!pupil) throw new Error('There is no such pupil.');
  const total = distance(drives.reduce((sum, drive) => sum + drive.distance_m, 0));
  return [
    heading(pupilLabel(pupil), [pupil.name && pupil.code, counted(drives.length, 'drive'), total, pupil.notes].filter(Boolean).join(' · '),
      button('Change details', () => askDetails(pupil), { icon: 'person' }),
      button('Export their data', () => download('pupil-export', { pupil: id }), { icon: 'down' }),
      button('Erase', () => askErasure(pupil), { icon: 'remove' })),
    drives.length === 0 ? empty('No drives yet', 'Seat this pupil at a station on the Class page.')
      : [panel('Faults in each drive', faultChart(drives.slice(-CHARTED_DRIVES))), panel('Drives', h('p', { class: 'quiet' }, 'Compare sets a drive beside the one before it.'), driveTable(drives, lessons))],
  ];
}
