/* What each page costs Chromium, in processor time over all its processes: to open, and then each second to keep live.
 * CAUSEWAY_BIN=build/bin node tests/browser/timing.js MAP STATIONS TRAFFIC PUPILS RECORDINGS
 * The stations come in fours, and are those of tests/programs/crowd_stations.c. */
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Instructor, LAPTOP } from './instructor.js';
import { School, launchBrowser } from './school.js';

const SETTLING_MS = 500;
const LIVE_S = 4;
const [map, ...counts] = process.argv.slice(2);
const [stations, traffic, pupils, recordings] = counts.map(Number);
const numbers = (length) => Array.from({ length }, (_, index) => index + 1);

const school = new School();
const data = join(school.folder, 'school');
for (const name of ['maps', 'recordings']) mkdirSync(join(data, name), { recursive: true });
writeFileSync(join(data, 'pupils.json'), JSON.stringify({ version: 1,
  pupils: numbers(pupils).map((number) => ({ id: `p${number}`, name: `Pupil ${number}`, code: '', notes: '', profile: '' })) }));
for (const number of numbers(recordings)) {
  copyFileSync(new URL('../samples/version-1.recording', import.meta.url), join(data, `recordings/0-${number}.recording`));
}
school.run('import', map, '-o', join(data, 'maps/Town.city'));
await school.startHub('serve', '--city', join(data, 'maps/Town.city'), '--traffic', String(traffic));
school.startCrowd(join(data, 'maps/Town.city'), stations);
const { recording } = await school.untilState('all drove', (state) => state.stations.filter(({ driver }) => driver).length === stations && state);

const browser = await launchBrowser();
const session = await browser.newBrowserCDPSession();
const spentMs = async () => 1000 * (await session.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
const { ways: [{ link }] } = await school.ask('commands', { do: 'pair' });
const teacher = await Instructor.open(browser, school.ready.console + new URL(link).hash, LAPTOP);
await teacher.visit('Settings');

console.log('| Page | To open, ms | Each second, ms |\n|---|--:|--:|');
for (const address of ['lessons', 'class', 'pupils', 'pupil?id=p1', 'recordings', `replay?recording=${recording}`, `debrief?recording=${recording}`,
  'editor', 'cities?city=Town', 'studies', 'settings']) {
  const [name] = address.split('?');
  const before = await spentMs();
  await teacher.page.goto(`${school.ready.console}#${address}`);
  await teacher.page.locator(`main[data-page="${name}"] h1`).waitFor();
  await sleep(SETTLING_MS);
  const opened = await spentMs();
  if (name === 'replay') await teacher.press('Play');
  await sleep(1000 * LIVE_S);
  console.log(`| ${name} | ${Math.round(opened - before)} | ${Math.round((await spentMs() - opened) / LIVE_S)} |`);
  if (process.env.CAUSEWAY_PICTURES) await teacher.page.screenshot({ path: join(process.env.CAUSEWAY_PICTURES, `timing-${name}.png`) });
}
await browser.close();
await school.close();
