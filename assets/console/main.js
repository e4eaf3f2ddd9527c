/* Signs in, keeps the top bar live, and shows the page that the address names. */
import { fill, h, icon, part, refill } from './kit/dom.js';
import { command, isSignedIn, signIn } from './kit/hub.js';
import { follow, listen, live } from './kit/live.js';
import { button, empty, forceCutter, messageOf } from './kit/widgets.js';
import { classPage } from './class/page.js';
import { citiesPage } from './pages/cities.js';
import { debriefPage } from './pages/debrief.js';
import { editorPage } from './pages/editor.js';
import { lessonsPage } from './pages/lessons.js';
import { pupilPage, pupilsPage } from './pages/pupils.js';
import { recordingsPage } from './pages/recordings.js';
import { replayPage } from './pages/replay.js';
import { settingsPage } from './pages/settings.js';
import { studiesPage } from './pages/studies.js';

/** @type {{title: string, pages: Record<string, Page>}[]} each tab leads to its first page */
const TABS = [
  { title: 'Class', pages: { class: classPage } },
  { title: 'Pupils', pages: { pupils: pupilsPage, pupil: pupilPage } },
  { title: 'Recordings', pages: { recordings: recordingsPage, replay: replayPage, debrief: debriefPage } },
  { title: 'Lessons', pages: { lessons: lessonsPage, editor: editorPage } },
  { title: 'Cities', pages: { cities: citiesPage } },
  { title: 'Studies', pages: { studies: studiesPage } },
  { title: 'Settings', pages: { settings: settingsPage } },
];

let visit = new AbortController();

async function showPage() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [wanted, query] = location.hash.slice(1).split('?');
  const tab = TABS.find(({ pages }) => Object.hasOwn(pages, wanted)) ?? TABS[0];
  const name = Object.hasOwn(tab.pages, wanted) ? wanted : 'class';
  document.title = `${tab.title} · Causeway`;
  for (const link of part('nav').children) link.ariaCurrent = link.textContent === tab.title ? 'page' : null;
  const main = fill(part('main'), h('p', { class: 'empty' }, h('span', { class: 'busy' }, 'Loading…')));
  /* At once, so that a page which is slow to come cannot take the focus from wherever the user has gone since. */
  main.focus({ preventScroll: true });
  const content = await tab.pages[name](new URLSearchParams(query), signal)
    .catch((problem) => empty('This page could not be shown', messageOf(problem)));
  if (signal.aborted) return;
  main.dataset.page = name;
  fill(main, content);
}

function showAlarms() {
  const { stations } = live.state;
  const isCut = stations.length > 0 && stations.every(({ force }) => !force);
  const problem = live.state.recording_problem;
  refill(part('#alarms'), [live.isLost, isCut, problem], () => [
    live.isLost && h('p', {}, icon('hazard'), 'The hub does not answer, so this page is out of date. Trying again…'),
    problem && h('p', {}, icon('hazard'), `Nothing is being recorded. ${messageOf(problem)}`),
    isCut && h('p', {}, icon('wheel'), 'The force is off in every wheel.',
      button('Switch it back on', () => command('force', { on: true }))),
  ]);
}

/** @param {string} [reason] */
function showSignedOut(reason) {
  fill(part('main'), h('div', { class: 'empty' }, h('h1', {}, 'You are not signed in'), reason && h('p', {}, reason),
    h('p', {}, 'On the hub’s computer, open the Causeway hub’s icon, or run ', h('code', {}, 'causeway-hub serve --open'), '.'),
    h('p', {}, 'On a tablet, scan the code that the console shows under Settings.')));
}

async function start() {
  const invitation = new URLSearchParams(location.hash.slice(1)).get('invitation');
  let refusal;
  if (invitation !== null) {
    history.replaceState(null, '', '/');
    refusal = await signIn(invitation).catch(messageOf);
  }
  addEventListener('hashchange', () => {
    if (location.hash.startsWith('#invitation=')) location.reload();
    else if (isSignedIn()) showPage();
  });
  if (!isSignedIn()) return showSignedOut(refusal ?? undefined);
  fill(part('nav'), TABS.map(({ title, pages }) => h('a', { href: `#${Object.keys(pages)[0]}` }, title)));
  fill(part('#safety'), forceCutter());
  listen();
  follow(showAlarms);
  return showPage();
}

start();
