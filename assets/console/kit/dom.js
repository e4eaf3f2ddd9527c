/* Building pages. Nothing here parses markup, so a person's text always stays text. */

const SVG = 'http://www.w3.org/2000/svg';

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [child] : [];
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodesOf(children));
  return element;
}

/**
 * An element. A function among the attributes listens for the event of that name, and a false value is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : String(value));
  }
  return fill(element, children);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function drawing(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return fill(element, children);
}

/** @param {string} name one of those in index.html */
export function icon(name) {
  return drawing('svg', { class: 'icon', 'aria-hidden': 'true' }, drawing('use', { href: `#icon-${name}` }));
}

/**
 * Leaves the element alone unless the text differs, which spares the browser and a screen reader.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const shownKeys = new WeakMap();

/**
 * Fills the element afresh only when `key` has changed, so that live updates do not take the keyboard's focus away.
 * The focus goes to the control with the same label, or else to the one in the same place.
 * @param {Element} element
 * @param {unknown} key
 * @param {() => Child} build
 */
export function refill(element, key, build) {
  const text = JSON.stringify(key);
  if (shownKeys.get(element) === text) return;
  shownKeys.set(element, text);
  const controls = () => [...element.querySelectorAll('button, select, a')];
  const place = controls().findIndex((control) => control === document.activeElement);
  const label = controls()[place]?.textContent;
  fill(element, build());
  const heir = [controls()[place], ...controls()].find((control) => control && control.textContent === label) ?? controls()[place];
  /** @type {HTMLElement | undefined} */ (heir)?.focus();
}

/** @param {string} selector of something that index.html has */
export function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}
