/* Tablets, and backing up. */
import { drawing, fill, h } from '../kit/dom.js';
import { ask, input, select, showDialog } from '../kit/forms.js';
import { command, download, post, signOut } from '../kit/hub.js';
import { button, heading, panel, toast } from '../kit/widgets.js';

const QUIET_ZONE = 4;

/** @param {string[]} rows with # for a dark module */
function qrCode(rows) {
  const modules = rows.flatMap((row, y) => [...row].map((module, x) => (module === '#' ? `M${x} ${y}h1v1h-1z` : '')));
  const size = rows.length + 2 * QUIET_ZONE;
  return drawing('svg', { class: 'qr', viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`, role: 'img', 'aria-label': 'The code to scan' },
    drawing('path', { d: modules.join('') }));
}

async function showPairing() {
  /** @type {{ways: {address: string, link: string, qr: string[]}[], fingerprint: string, valid_s: number}} */
  const { ways, fingerprint, valid_s } = await command('pair');
  if (ways.length === 0) throw new Error('The hub’s computer is on no network. Connect it to the tablet’s network first.');
  const code = h('div');
  const show = (/** @type {string | number} */ index) => fill(code, qrCode(ways[Number(index)].qr));
  showDialog('Pair a tablet', (close) => [
    h('div', { class: 'pair' }, show(0), h('ol', { class: 'steps' },
      h('li', {}, 'Put the tablet on the same network as this computer.'),
      h('li', {}, `Scan the code with its camera. It works once, within ${valid_s / 60} minutes.`),
      h('li', {}, 'The browser warns that it does not know this hub. Check that the certificate’s fingerprint begins ',
        h('code', {}, fingerprint.slice(0, 24).toUpperCase().replace(/..(?!$)/g, '$& ')), ', and go on.'))),
    ways.length > 1 && select('This computer’s address', 'way', ways.map(({ address }, value) => ({ value, label: address })), 0, show),
    h('div', { class: 'row end' }, button('Done', close, { look: 'primary' })),
  ], 'wide');
}

function askRestore() {
  ask({ title: 'Restore a backup', confirm: 'Restore', busy: 'Restoring…' }, [
    input('Backup file', 'file', { type: 'file', accept: '.zip', required: true }),
    h('p', { class: 'quiet' }, 'Whatever is missing here is added, except pupils who have been erased. Nothing is replaced.'),
  ], async ({ file }) => {
    await post('restore', {}, file);
    toast('The backup has been restored.');
  });
}

function askQuit() {
  ask({ title: 'Close the hub?', confirm: 'Close it', isGrave: true },
    h('p', {}, 'The recording is finished and kept. Stations drive on by themselves until the hub is started again.'), () => command('quit'));
}

/** @type {Page} */
export async function settingsPage() {
  return [
    heading('Settings', 'Everything stays on the hub’s computer. Nothing needs the internet.'),
    h('div', { class: 'shelf' },
      panel('Teach from a tablet',
        h('p', { class: 'quiet' }, 'Opens the console to your network, encrypted, until the hub is closed. Only a tablet that has scanned a code can get in.'),
        h('div', { class: 'row' }, button('Pair a tablet', showPairing, { icon: 'tablet' }))),
      panel('Back up', h('p', { class: 'quiet' }, 'One file with every pupil, recording, lesson and city. It holds people’s records, so keep it somewhere safe.'),
        h('div', { class: 'row' }, button('Save a backup', () => download('backup'), { icon: 'down' }), button('Restore', askRestore, { icon: 'up' }))),
      panel('Close the hub', h('p', { class: 'quiet' }, 'Closing this page leaves the class running. Close the hub when the day is done.'),
        h('div', { class: 'row' }, button('Close the hub', askQuit, { icon: 'end' }))),
      panel('This browser', h('p', { class: 'quiet' }, 'It stays signed in until you sign out. Do so before you lend the device to somebody.'),
        h('div', { class: 'row' }, button('Sign out', signOut)))),
  ];
}
