/* Questions: labelled fields, and the dialogs that hold them. */
import { fill, h, icon } from './dom.js';
import { attempt, button, forceCutter, messageOf } from './widgets.js';

/** @typedef {{value: string | number, label: string, hint?: string}} Choice */
/** @typedef {Record<string, any>} Answers text or a file, by the field's name; an unticked box is absent */

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function labelled(label, control, hint) {
  return h('label', { class: 'field' }, h('span', {}, label), control, hint && h('small', {}, hint));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Record<string, unknown> & {hint?: string}} [attributes]
 */
export function input(label, name, { hint, ...attributes } = {}) {
  return labelled(label, h('input', { name, autocomplete: 'off', ...attributes }), hint);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Choice[]} choices
 * @param {string | number | null} [chosen]
 * @param {(value: string) => unknown} [changed]
 */
export function select(label, name, choices, chosen, changed) {
  const options = choices.map(({ value, label: text }) => h('option', { value, selected: value === chosen }, text));
  const control = h('select', { name, 'aria-label': label }, options);
  control.addEventListener('change', () => attempt(() => changed?.(control.value)));
  return labelled(label, control);
}

/**
 * @param {string} legend
 * @param {string} name
 * @param {Choice[]} choices
 * @param {string | number} [chosen] the first, unless given
 */
export function radios(legend, name, choices, chosen = choices[0]?.value) {
  return h('fieldset', { class: 'choices' }, h('legend', {}, legend), h('div', {}, choices.map(({ value, label, hint }) =>
    h('label', {}, h('input', { type: 'radio', name, value, required: true, checked: value === chosen }),
      h('span', {}, h('b', {}, label), hint && h('small', {}, hint))))));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} isTicked
 */
export function tickBox(label, name, isTicked) {
  return h('label', { class: 'tick' }, h('input', { type: 'checkbox', name, checked: isTicked }), label);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {{min: number, max: number, step: number, value: number}} range
 * @param {(value: number) => string} describe
 */
export function slider(label, name, range, describe) {
  const control = h('input', { type: 'range', name, 'aria-label': label, ...range });
  const reading = h('b', { 'aria-hidden': 'true' });
  const show = () => {
    reading.textContent = describe(control.valueAsNumber);
    control.setAttribute('aria-valuetext', reading.textContent);
  };
  control.addEventListener('input', show);
  show();
  return h('label', { class: 'field' }, h('span', { class: 'spread' }, label, reading), control);
}

/**
 * Fields that depend on another answer. They go at once when it changes, so that nothing is typed into stale ones, and
 * only those for the newest answer come.
 * @param {(answer: string) => Promise<Child>} build
 */
export function dependentFields(build) {
  const element = h('div', { class: 'stack' });
  let newest = 0;
  const show = async (/** @type {string} */ answer) => {
    const turn = ++newest;
    fill(element);
    const fields = await build(answer);
    if (turn === newest) fill(element, fields);
  };
  return { element, show };
}

/** @param {HTMLFormElement} form */
export function answersOf(form) {
  return /** @type {Answers} */ (Object.fromEntries(new FormData(form)));
}

/**
 * A dialog shuts out the rest of the page, so it has its own copy of the button that cuts the force.
 * @param {string} title
 * @param {(close: () => void) => Child} build
 * @param {string} [look]
 */
export function showDialog(title, build, look) {
  const dialog = h('dialog', { class: look, 'aria-label': title, close: () => dialog.remove() });
  document.body.append(fill(dialog, h('h2', {}, title), build(() => dialog.close()), h('div', { class: 'safety' }, forceCutter())));
  dialog.showModal();
  dialog.querySelector('[type=radio]:checked')?.scrollIntoView({ block: 'nearest' });
}

/**
 * Asks, and runs `act` on the answers. If that fails, the dialog stays and says why.
 * @param {{title: string, confirm: string, busy?: string, isGrave?: boolean, look?: string}} words
 * @param {Child} fields
 * @param {(answers: Answers) => unknown} act
 */
export function ask({ title, confirm, busy, isGrave, look }, fields, act) {
  showDialog(title, (close) => {
    const status = h('p', { role: 'alert' });
    const submit = h('button', { class: isGrave ? 'danger' : 'primary' }, confirm);
    const form = h('form', {}, h('div', { class: 'fields' }, fields), status,
      h('div', { class: 'row end' }, button('Cancel', close), submit));
    form.addEventListener('submit', async (event) => {
      event.preventDefault();
      submit.disabled = true;
      fill(status, busy && h('span', { class: 'busy' }, busy));
      try {
        await act(answersOf(form));
        close();
      } catch (problem) {
        fill(status, h('span', { class: 'problem' }, icon('hazard'), messageOf(problem)));
        submit.disabled = false;
        submit.focus();
      }
    });
    return form;
  }, look);
}
