/* Buttons, messages and the pieces that pages are laid out from. */
import { fill, h, icon, part } from './dom.js';
import { command } from './hub.js';
import { sentence } from './words.js';

const TOAST_MS = 5000;
const FIRST_ROWS = 100;

/**
 * @param {string} text
 * @param {boolean} [isProblem]
 */
export function toast(text, isProblem = false) {
  const note = h('p', { class: isProblem ? 'toast problem' : 'toast' }, icon(isProblem ? 'hazard' : 'tick'), text);
  part('#toasts').replaceChildren(note);
  setTimeout(() => note.remove(), isProblem ? 2 * TOAST_MS : TOAST_MS);
}

/** @param {unknown} problem */
export function messageOf(problem) {
  return sentence(problem instanceof Error ? problem.message : String(problem));
}

/**
 * Runs an action, and tells the user if it fails.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (problem) {
    toast(messageOf(problem), true);
  }
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{icon?: string, look?: string, name?: string, disabled?: boolean}} [options] `name` is for a screen reader
 */
export function button(label, action, options = {}) {
  const attributes = { type: 'button', class: options.look, disabled: options.disabled, 'aria-label': options.name };
  return h('button', { ...attributes, click: () => attempt(action) }, options.icon && icon(options.icon), label);
}

/** Another button brings the force back, so that a second press in haste cannot. */
export const forceCutter = () => button('Cut all force', () => command('force', { on: false }), { icon: 'wheel', look: 'danger' });

/**
 * @param {string} page
 * @param {Record<string, string | number>} [query]
 */
export function addressOf(page, query = {}) {
  const text = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)])).toString();
  return text ? `#${page}?${text}` : `#${page}`;
}

/**
 * Shows a page, afresh if it is the present one. The old page has gone when this returns.
 * @param {string} page
 * @param {Record<string, string | number>} [query]
 */
export function go(page, query) {
  const address = addressOf(page, query);
  if (location.hash !== address) history.pushState(null, '', address);
  dispatchEvent(new Event('hashchange'));
}

/**
 * @param {string} label
 * @param {string} address
 * @param {string} [iconName]
 */
export function linkButton(label, address, iconName) {
  return h('a', { class: 'button', href: address }, iconName && icon(iconName), label);
}

/**
 * @param {string} title
 * @param {Child} explanation
 * @param {...Child} actions
 */
export function heading(title, explanation, ...actions) {
  return h('div', { class: 'heading' },
    h('div', {}, h('h1', {}, title), h('p', { class: 'quiet' }, explanation)),
    h('div', { class: 'row' }, actions));
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function panel(title, ...children) {
  return h('section', { class: 'panel' }, h('h2', {}, title), children);
}

/**
 * @param {string} title
 * @param {...Child} advice
 */
export function empty(title, ...advice) {
  return h('div', { class: 'empty' }, h('h2', {}, title), h('p', {}, advice));
}

/**
 * @param {string[]} titles the last is of a column of buttons
 * @param {Child[][]} rows
 */
export function table(titles, rows) {
  const titleOf = (/** @type {string} */ title, /** @type {number} */ index) =>
    h('th', { scope: 'col' }, index === titles.length - 1 ? h('span', { class: 'unseen' }, title) : title);
  return h('table', {},
    h('thead', {}, h('tr', {}, titles.map(titleOf))),
    h('tbody', {}, rows.map((cells) => h('tr', {}, cells.map((cell) => h('td', {}, cell))))));
}

/**
 * A table that shows its first rows, and the rest on request.
 * @template T
 * @param {string[]} titles
 * @param {T[]} items
 * @param {(item: T) => Child[]} cellsOf
 */
export function longTable(titles, items, cellsOf) {
  const holder = h('div', { class: 'stack' });
  const showAll = () => fill(holder, table(titles, items.map(cellsOf))).querySelector('tbody')?.rows[FIRST_ROWS].querySelector('a')?.focus();
  return fill(holder, table(titles, items.slice(0, FIRST_ROWS).map(cellsOf)), items.length > FIRST_ROWS && button(`Show all ${items.length}`, showAll));
}
