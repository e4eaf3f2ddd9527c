/* Studies: making one, and stepping through its trials. */
import { h, refill } from '../kit/dom.js';
import { ask, dependentFields, input, labelled, select } from '../kit/forms.js';
import { command, download, get } from '../kit/hub.js';
import { follow, live } from '../kit/live.js';
import { button, empty, go, heading, panel, table } from '../kit/widgets.js';
import { capitalised, counted, fileNameOf, sentence } from '../kit/words.js';

/**
 * @param {string} text one group a line, with commas between its members
 */
const groupsOf = (text) => text.split('\n').map((line) => line.split(',').map((code) => code.trim()).filter(Boolean)).filter(({ length }) => length > 0);

/** @param {string} text */
function valueOf(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** @param {Record<string, unknown>} defaults the lesson's parameters */
function conditionFields(defaults) {
  const rows = h('div', { class: 'stack' });
  const add = () => {
    const number = rows.children.length + 1;
    rows.append(h('div', { class: 'condition' }, input(`Condition ${number}`, `${number}`, { required: true }),
      Object.entries(defaults).map(([key, value]) =>
        input(key, `${number} ${key}`, { value: typeof value === 'string' ? value : JSON.stringify(value), required: true }))));
  };
  add();
  add();
  return [rows, h('div', {}, button('Another condition', add, { icon: 'add' }))];
}

/** @param {Record<string, string>} answers to conditionFields */
function conditionsOf(answers) {
  const parametersOf = (/** @type {string} */ prefix) => Object.fromEntries(Object.entries(answers)
    .filter(([key]) => key.startsWith(prefix)).map(([key, text]) => [key.slice(prefix.length), valueOf(text)]));
  return Object.keys(answers).filter((key) => !key.includes(' ')).map((key) => ({ name: answers[key], parameters: parametersOf(`${key} `) }));
}

async function askNewStudy() {
  /** @type {Lesson[]} */
  const lessons = await get('lessons');
  const conditions = dependentFields(async (name) => conditionFields((await get('lesson', { name })).parameters ?? {}));
  await conditions.show(lessons[0].name);
  ask({ title: 'Make a study', confirm: 'Save', look: 'wide' }, [
    h('div', { class: 'pair' }, input('Title', 'title', { required: true }),
      select('Lesson', 'scenario', lessons.map(({ name, title }) => ({ value: name, label: title })), null, conditions.show)),
    labelled('Participants', h('textarea', { name: 'groups', rows: 4, required: true, placeholder: 'P01, P02\nP03, P04' }),
      'One line for each person, or for those who drive together.'),
    conditions.element,
  ], async ({ title, scenario, groups, ...rest }) => {
    await command('save_study', { name: fileNameOf(title), study: { title, scenario, participants: groupsOf(groups), conditions: conditionsOf(rest) } });
    go('studies');
  });
}

function askStudyFile() {
  ask({ title: 'Add a study from a file', confirm: 'Add' },
    input('Study file', 'file', { type: 'file', accept: '.json', required: true, hint: 'Its scenario must be the name of one of the lessons.' }),
    async ({ file }) => {
      const study = JSON.parse(await file.text());
      await command('save_study', { name: fileNameOf(study.title ?? file.name), study });
      go('studies');
    });
}

/**
 * @param {RunningStudy} running
 * @param {Trial[]} trials
 */
function runningPanel({ title, trials: count, completed, current, statuses }, trials) {
  const isDriving = current?.status === 'running';
  const { recording } = live.state;
  const rows = trials.map(({ participants, condition }, index) => [String(index + 1), participants.join(', '), condition,
    current?.trial === index + 1 ? h('b', {}, capitalised(current.status)) : statuses[index] !== 'waiting' && capitalised(statuses[index]),
    button('Run this one', () => command('study_start', { trial: index + 1 }), { look: 'plain', disabled: isDriving })]);
  return panel(title,
    h('label', { class: 'field' }, h('span', {}, `${completed} of ${counted(count, 'trial')} completed`), h('progress', { max: count, value: completed })),
    h('div', { class: 'row' },
      button('Start the next trial', () => command('study_start'), { icon: 'play', look: 'primary', disabled: isDriving || completed === count }),
      button('Abort this trial', () => command('study_abort'), { icon: 'end', disabled: !isDriving }),
      recording && button('Spreadsheets', () => download('export', { recording }), { icon: 'down' })),
    rows.length > 0 && table(['Trial', 'Participants', 'Condition', 'Status', 'Actions'], rows));
}

/** @type {Page} */
export async function studiesPage(_query, signal) {
  /** @type {Study[]} */
  const studies = await get('studies');
  const running = h('div');
  follow(() => {
    const { study } = live.state;
    refill(running, [study], () => study && runningPanel(study, studies.find(({ title }) => title === study.title)?.trials ?? []));
  }, signal);
  const rows = studies.sort((first, second) => first.title.localeCompare(second.title)).map(({ file, title, trials, problem }) => [
    h('b', {}, title), problem ? sentence(problem) : counted(trials?.length ?? 0, 'trial'), !problem && button('Open', () => command('study_open', { file }))]);
  return [
    heading('Studies', 'Participants drive one lesson under several conditions, in a counterbalanced order.',
      button('Add from a file', askStudyFile, { icon: 'up' }), button('Make a study', askNewStudy, { icon: 'add', look: 'primary' })),
    running,
    rows.length > 0 ? h('div', { class: 'panel' }, table(['Study', 'Size', 'Actions'], rows)) : empty('No studies yet', 'Make one from any lesson.'),
  ];
}
