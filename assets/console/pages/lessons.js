/* The list of lessons. */
import { askLesson } from '../class/world-actions.js';
import { h, icon } from '../kit/dom.js';
import { get } from '../kit/hub.js';
import { addressOf, button, heading, linkButton } from '../kit/widgets.js';

/**
 * @param {string} title
 * @param {Lesson[]} lessons
 */
function shelf(title, lessons) {
  return lessons.length > 0 && [h('h2', {}, title), h('div', { class: 'shelf' }, lessons.map((lesson) =>
    h('article', { class: 'panel', 'aria-label': lesson.title }, h('h3', {}, lesson.title), h('p', { class: 'quiet' }, lesson.summary),
      lesson.least_drivers > 1 && h('small', {}, `Needs ${lesson.least_drivers} drivers`),
      h('div', { class: 'row' },
        button('Teach', () => askLesson({ lesson: lesson.name }), { icon: 'play' }),
        linkButton(lesson.bundled ? 'Adapt a copy' : 'Edit', addressOf('editor', { lesson: lesson.name }))))))];
}

/** @type {Page} */
export async function lessonsPage() {
  /** @type {Lesson[]} */
  const lessons = await get('lessons');
  return [
    heading('Lessons', 'Teach one as it comes, or place starts, routes and hazards on your own streets.',
      h('a', { class: 'button primary', href: addressOf('editor') }, icon('add'), 'Make a lesson')),
    shelf('Your own', lessons.filter(({ bundled }) => !bundled)),
    shelf('Ready to use', lessons.filter(({ bundled }) => bundled)),
  ];
}
