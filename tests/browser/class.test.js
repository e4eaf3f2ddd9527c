/* A day with four real stations, from an empty data folder to the debriefs. Each step builds on the last. */
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, describe, it } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { Instructor, LAPTOP, TABLET } from './instructor.js';
import { School, launchBrowser, until } from './school.js';

const RIGS = ['Rig 1', 'Rig 2', 'Rig 3', 'Rig 4'];
const PUPILS = ['O\'Néill, "Jo"', '<script>alert(1)</script>', '=1+1', '李明'];
const SAMPLE_RECORDING = new URL('../samples/version-1.recording', import.meta.url);
const CITY = 'Our town';

const school = new School();
const mapPath = join(school.folder, 'town.osm');
let browser, teacher, page, hasFailed, movingT;

/** A step is pointless, and slow to fail, once an earlier one has. */
function step(name, body) {
  it(name, async (context) => {
    if (hasFailed) return context.skip();
    hasFailed = true;
    await body();
    hasFailed = false;
    return undefined;
  });
}

const untilWorld = (what, holds) => school.untilState(`the world ${what}`, ({ worlds }) => holds(worlds[0]) && worlds[0]);
const chart = () => school.ask(`map?${new URLSearchParams({ city: CITY })}`);
const untilMapShowsCity = async () => page.locator(`.map[data-city="${(await chart()).hash}"]`).waitFor();
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
const untilSettled = () => school.untilState('all had cars', ({ stations }) => stations.every(({ x, loading }) => x !== null && !loading));

async function pickOnMap() {
  await page.locator('.map-surface:focus').waitFor();
  await page.keyboard.press('Enter');
}

/** Stands one car close behind another, in a paused world. */
async function lineUp(...rigs) {
  const { x, y, heading } = await school.untilStation(rigs[0], 'had a car', (car) => car.x !== null);
  for (const [index, rig] of rigs.entries()) {
    const place = { x: x - 6 * index * Math.cos(heading), y: y - 6 * index * Math.sin(heading) };
    const { id } = await school.untilStation(rig, 'was there', () => true);
    await school.ask('commands', { do: 'move', station: id, ...place, heading });
    await school.untilStation(rig, 'stood in line', (car) => apart(car, place) < 1 && car.speed < 0.5);
  }
}

async function importMap(answers) {
  await teacher.press('Import a map');
  await teacher.answer({ 'Map file': { file: mapPath }, 'Name of the city': CITY, ...answers });
  await page.getByRole('heading', { name: CITY }).waitFor();
}

describe('a class of four', () => {
  before(async () => {
    school.run('generate', '--size', '1', '-o', mapPath);
    [browser] = await Promise.all([launchBrowser(), school.startHub('serve', '--city', 'pad')]);
  });

  after(async () => {
    await browser?.close();
    await school.close();
  });

  afterEach(() => assert.deepEqual(teacher?.errors.splice(0) ?? [], []));

  step('is closed to a browser until it follows an invitation', async () => {
    const { ways: [{ link }] } = await school.ask('commands', { do: 'pair' });
    teacher = await Instructor.open(browser, school.ready.console, LAPTOP);
    ({ page } = teacher);
    await page.getByRole('heading', { name: 'You are not signed in' }).waitFor();
    await page.goto(school.ready.console + new URL(link).hash);
    await page.getByText('No station has joined yet').waitFor();
    assert.equal(await page.locator('.stations code').last().textContent(), school.ready.code);
    assert.doesNotMatch(page.url(), /invitation/);
    await teacher.inspect('empty-class');
  });

  step('imports a map, and keeps corrections through a new import', async () => {
    await teacher.visit('Cities');
    await importMap();
    const street = (await chart()).roads.find(({ name, line }) => name && Math.hypot(line[0] - line.at(-2), line[1] - line.at(-1)) > 60).name;
    await teacher.fill({ 'Go to a street': { choose: street } }, page);
    await page.locator('.map-surface').press('Enter');
    await teacher.answer({ 'Speed limit': 15 });
    await teacher.inspect('cities');
    await teacher.press('Save the corrections');
    await teacher.answer();
    await importMap({ 'Replace a city': true });
    const { roads, mph } = await chart();
    const limits = roads.filter(({ name }) => name === street).map(({ limit_kmh, guessed }) => [limit_kmh, guessed]);
    assert.deepEqual(limits, limits.map(() => [mph ? 24.1 : 15, false]));
  });

  step('corrects a priority on the map', async () => {
    const { junctions, box } = await chart();
    const middle = { x: (box[0] + box[2]) / 2, y: (box[1] + box[3]) / 2 };
    const away = ({ x, y }) => Math.hypot(x - middle.x, y - middle.y);
    const [chosen] = junctions.filter(({ has_signs, entries }) => has_signs && entries.some(({ sign }) => sign !== 'stop')).sort((a, b) => away(a) - away(b));
    const { width, height } = await page.locator('.map-surface').boundingBox();
    const scale = 2 ** (Math.floor(4 * Math.log2(Math.min((width - 120) / (box[2] - box[0]), (height - 120) / (box[3] - box[1])))) / 4);
    await page.locator('.map-surface').click({ position: { x: width / 2 + (chosen.x - middle.x) * scale, y: height / 2 - (chosen.y - middle.y) * scale } });
    await teacher.dialog.getByRole('button', { name: 'Set the priority' }).waitFor();
    for (const arm of await teacher.dialog.locator('select').all()) await arm.selectOption({ label: 'Must stop' });
    await teacher.answer();
    await teacher.press('Save the corrections');
    await teacher.answer();
    const corrected = (await chart()).junctions.find(({ x, y }) => x === chosen.x && y === chosen.y);
    assert.deepEqual([corrected.guessed, ...corrected.entries.map(({ sign }) => sign)], [false, ...chosen.entries.map(() => 'stop')]);
  });

  step('saves a start, a route and a hazard as a lesson', async () => {
    await teacher.visit('Lessons');
    await teacher.press('Make a lesson');
    await teacher.fill({ Title: 'Round the block', City: { choose: CITY } }, page);
    await untilMapShowsCity();
    await teacher.press('Add a start');
    await pickOnMap();
    await teacher.press('Add a route point');
    await page.locator('.map-surface').click({ position: { x: 620, y: 200 } });
    await teacher.press('Add a route point');
    await page.locator('.map-surface').click({ position: { x: 170, y: 200 } });
    await teacher.press('Add a hazard');
    await page.locator('.map-surface').click({ position: { x: 560, y: 250 } });
    await teacher.answer({ 'A tyre bursts': true });
    await teacher.inspect('editor');
    await teacher.press('Save');
    await page.getByRole('article', { name: 'Round the block' }).waitFor();
    await teacher.inspect('lessons');
    const saved = await school.ask('lesson?name=round-the-block');
    const { seats, events: [hazard, ending] } = saved;
    assert.deepEqual([seats.length, seats[0].route.length, hazard.do[0].kind, ending.do[0].do], [1, 2, 'tyre_burst', 'finish']);
    /* On a slow machine the drivers would arrive, and so end the lesson, while later steps still need it. */
    await school.ask('commands', { do: 'save_lesson', name: 'round-the-block', scenario: { ...saved, events: [hazard] }, replace: true });
  });

  step('lists pupils whose names look like markup or formulas', async () => {
    await teacher.visit('Pupils');
    for (const [index, name] of PUPILS.slice(0, 3).entries()) {
      await teacher.press('Add a pupil');
      await teacher.fill({ Name: name });
      if (index === 2) await teacher.dialog.locator('summary').press('Enter');
      await teacher.answer(index === 2 ? { 'Strength of the wheel': 40 } : {});
      await page.getByRole('cell', { name, exact: true }).waitFor();
    }
    await teacher.inspect('pupils');
  });

  step('seats them at four stations', async () => {
    school.startStation(RIGS[0], '--autopilot', '--size', '192x108', '--quality', 'low', '--mirrors', 'off', '--draw-distance', '100');
    for (const rig of RIGS.slice(1)) school.startStation(rig, '--autopilot', '--headless');
    await teacher.visit('Class');
    for (const [index, rig] of RIGS.entries()) {
      await teacher.press('Pupil', teacher.card(rig));
      await teacher.answer(index < 3 ? { Pupil: { choose: PUPILS[index] } } : { 'new pupil': PUPILS[index] });
      await teacher.card(rig).getByRole('heading', { name: PUPILS[index], exact: true }).waitFor();
    }
    await school.untilStation('Rig 3', 'had its profile', ({ has_profile }) => has_profile);
  });

  step('gives each a world, pauses one alone, and ends them all', async () => {
    await teacher.press('Choose a lesson');
    await teacher.answer({ City: { choose: CITY }, 'The class drives': { choose: 'Each in a world of their own' } });
    await school.untilState('they were in that city', ({ worlds }) => worlds.filter(({ city }) => city.includes(CITY)).length === 4);
    await untilSettled();
    await untilMapShowsCity();
    await teacher.control('Start').waitFor();
    await teacher.press('Start all');
    await school.untilState('four worlds ran', ({ worlds }) => worlds.filter(({ paused }) => !paused).length >= 4);
    await teacher.fill({ 'World of': { choose: PUPILS[3] } }, page);
    await teacher.press('Pause');
    await school.untilState('one was paused', ({ worlds, stations }) =>
      stations.every(({ world, station }) => worlds.find(({ id }) => id === world).paused === (station === 'Rig 4')));
    await teacher.inspect('apart');
    await teacher.press('Pause all');
    await school.untilState('all were paused', ({ worlds }) => worlds.every(({ paused }) => paused));
    await teacher.more('Rig 2', 'A lesson of their own…');
    await teacher.answer({ 'Round the block': true });
    await school.untilState('one had another lesson', ({ worlds, stations }) =>
      stations.every(({ world, station }) => Boolean(worlds.find(({ id }) => id === world).lesson) === (station === 'Rig 2')));
    await teacher.press('End all');
    await teacher.answer();
    await school.untilState('all had ended', ({ worlds }) => worlds.every(({ ended }) => ended));
  });

  step('starts the saved lesson for the whole class', async () => {
    await teacher.press('Choose a lesson');
    await teacher.fill({ 'Round the block': true, 'The class drives': { choose: 'Together, in one world' } });
    await teacher.inspect('choose');
    await teacher.answer();
    await school.untilState('they shared a world', ({ worlds }) => worlds.length === 1 && worlds[0].title === 'Round the block');
    await untilSettled();
    await page.getByLabel('World of').waitFor({ state: 'detached' });
    await teacher.press('Start');
    for (const rig of RIGS) await school.untilStation(rig, 'moved', ({ speed }) => speed > 2);
    movingT = await school.untilState('a car had been moving for over a second', ({ t, stations }) => stations.some(({ speed }) => speed > 4) && t);
    await teacher.card('Rig 1').scrollIntoViewIfNeeded();
    await until('its picture came', () => teacher.card('Rig 1').locator('img').evaluate(({ naturalWidth }) => naturalWidth > 0));
    for (const fact of [/^\d+ frames\/s$/, /^Link \d+ ms$/, /^Autopilot$/, /^\d+ faults?$/]) await teacher.card('Rig 1').getByText(fact).waitFor();
  });

  step('sets the weather, speaks, marks, and fires a hazard', async () => {
    await teacher.press('Weather and traffic');
    await teacher.answer({ 'Time of day': 15, Rain: 0.5, Fog: 0.25, Traffic: 70 });
    await untilWorld('was wet', ({ hour, rain, fog, traffic }) => hour === 15 && rain === 0.5 && fog === 0.25 && traffic === 70);
    await teacher.press('Say to all');
    await teacher.answer({ Message: 'Lights on, please.' });
    await teacher.press('Say', teacher.card('Rig 2'));
    await teacher.answer({ Message: 'Mind your speed.', 'Write only': true });
    await teacher.press('Mark');
    await teacher.answer({ 'What to remember': 'A good look' });
    await teacher.press('Hazard', teacher.card('Rig 2'));
    await teacher.answer({ 'A tyre bursts': true });
    await teacher.more('Rig 3', 'Rate their sickness…');
    await teacher.answer({ 'From 0': 4 });
    await school.untilRecorded('the rating', ({ kind, details }) => kind === 'sickness' && details.rating === 4);
    await teacher.more('Rig 1', 'Add a fault…');
    await teacher.answer({ 'What happened': 'One hand on the wheel' });
    await school.untilRecorded('the word to one', ({ details }) => details.text === 'Mind your speed.' && details.station && !details.speak);
    await school.untilRecorded('the word to all', ({ details }) => details.text === 'Lights on, please.' && !details.station && details.speak);
    await school.untilRecorded('the mark', ({ kind, details }) => kind === 'mark' && details.text === 'A good look');
    await school.untilRecorded('the hazard', ({ details }) => details.do === 'hazard' && details.kind === 'tyre_burst');
    await page.locator('.feed').getByText('One hand on the wheel').waitFor();
    await teacher.inspect('class');
  });

  step('cuts every wheel’s force from inside a dialog, and adds delay to one link', async () => {
    await teacher.press('Mark');
    await teacher.dialog.getByRole('button', { name: 'Cut all force' }).click();
    await page.keyboard.press('Escape');
    await school.untilState('no wheel had force', ({ stations }) => stations.every(({ force }) => !force));
    await teacher.press('Switch it back on');
    await school.untilState('every wheel had force', ({ stations }) => stations.every(({ force }) => force));
    await teacher.more('Rig 4', 'Add delay to the link…');
    await teacher.answer({ Delay: 100 });
    await school.untilStation('Rig 4', 'was delayed', ({ added_delay_ms, rtt_ms }) => added_delay_ms === 100 && rtt_ms > 150);
    await teacher.more('Rig 4', 'Add delay to the link…');
    await teacher.answer({ Delay: 0 });
    await school.untilStation('Rig 4', 'was prompt again', ({ added_delay_ms }) => added_delay_ms === 0);
  });

  step('pauses, rewinds and drives on', async () => {
    await untilWorld('had run a while', ({ world_t }) => world_t > 4);
    await teacher.pause();
    await teacher.press('Rewind');
    await teacher.answer({ 'Go back to': 3 });
    await untilWorld('went back', ({ attempt, world_t }) => attempt === 1 && world_t <= 3);
    await teacher.press('Resume');
    await untilWorld('ran again', ({ paused }) => !paused);
    await teacher.press('Mark');
    await teacher.answer({ 'What to remember': 'Once more' });
    await teacher.press('Try again', page.getByRole('listitem').filter({ hasText: 'Once more' }));
    await teacher.answer();
    await untilWorld('went back to before the mark', ({ attempt, paused }) => attempt === 2 && paused);
    await teacher.press('Resume');
    await untilWorld('ran a third time', ({ paused }) => !paused);
  });

  /* In a pause, where cars stay put and no coupling lets go, however slow the machine. */
  step('hitches a tow, links dual controls, and moves and resets a car', async () => {
    await teacher.pause();
    await lineUp('Rig 1', 'Rig 2');
    await teacher.more('Rig 2', 'Hitch a tow…');
    await teacher.answer({ 'Towed by': { choose: PUPILS[0] } });
    await teacher.card('Rig 2').getByText(`Towed by ${PUPILS[0]}`).waitFor();
    await school.untilRecorded('the tow', ({ kind, details }) => kind === 'coupled' && details.front);
    await teacher.more('Rig 3', 'Dual controls…');
    await teacher.answer({ 'The instructor sits at': { choose: PUPILS[3] }, 'Link the two wheels': true });
    await teacher.card('Rig 3').getByText(`Dual controls with ${PUPILS[3]}`).waitFor();
    await teacher.more('Rig 3', 'Unhitch');
    await school.untilStation('Rig 3', 'was free', ({ coupling }) => !coupling);
    await teacher.more('Rig 3', 'Find it on the map');
    await teacher.more('Rig 3', 'Move it…');
    const old = await school.untilStation('Rig 3', 'had a car', ({ x }) => x !== null);
    const { width, height } = await page.locator('.map-surface').boundingBox();
    const goal = await teacher.replyTo('move', () => page.locator('.map-surface').click({ position: { x: width / 2 - 150, y: height / 2 } }));
    assert.ok(goal.x < old.x - 30);
    await school.untilStation('Rig 3', 'was there', (car) => apart(car, goal) < 1);
    await teacher.more('Rig 3', 'Put it back on the road');
    await school.untilRecorded('the reset', ({ details }) => details.do === 'reset');
    await teacher.press('Objects');
    await teacher.answer();
    await pickOnMap();
    await school.untilRecorded('the cone', ({ details }) => details.do === 'prop' && details.kind === 'cone');
  });

  step('ends, and hands over a debrief with a note and without a dismissed fault', async () => {
    await teacher.press('End');
    await teacher.answer();
    await teacher.press('Debriefs');
    const drives = page.getByLabel('Drive', { exact: true });
    await drives.selectOption(await drives.locator('option', { hasText: `${PUPILS[0]} · Round the block` }).last().getAttribute('value'));
    await page.getByRole('heading', { name: `Debrief: ${PUPILS[0]}` }).waitFor();
    const sheet = page.frameLocator('iframe').locator('body');
    await sheet.getByText('One hand on the wheel').first().waitFor();
    await teacher.press('Add a note');
    await teacher.answer({ Note: '<b>Well done</b>' });
    await sheet.getByText('<b>Well done</b>').waitFor();
    await teacher.inspect('debrief');
    const fault = await school.untilRecorded('the fault', ({ kind, details }) => kind === 'fault' && details.text === 'One hand on the wheel');
    await teacher.press('Dismiss', page.getByRole('listitem').filter({ hasText: 'One hand on the wheel' }));
    await teacher.answer();
    await school.untilRecorded('the dismissal', ({ kind, details }) => kind === 'dismissal' && details.event === fault.number);
    await teacher.press('Add a fault');
    await teacher.answer({ Fault: { choose: 'Did not look' }, 'What happened': 'No mirror check' });
    await sheet.getByText('No mirror check').first().waitFor();
    const saved = await teacher.download('Save as a file');
    assert.match(saved.name, /^debrief-O-Néill-Jo-[\d-]+\.html$/);
    assert.match(readFileSync(saved.path, 'utf8'), /&lt;b&gt;Well done/);
    if (process.env.CAUSEWAY_PICTURES) {
      const paper = await browser.newPage();
      await paper.setContent(readFileSync(saved.path, 'utf8'));
      await paper.pdf({ path: join(process.env.CAUSEWAY_PICTURES, 'debrief.pdf'), format: 'A4' });
    }
    await teacher.press('Compare with another');
    await teacher.dialog.getByLabel('Drive').selectOption(await drives.locator('option', { hasText: PUPILS[1] }).first().getAttribute('value'));
    await teacher.answer();
    await sheet.getByText(PUPILS[1]).first().waitFor();
  });

  step('replays the drive as it was and as shown, and drives on from it', async () => {
    await teacher.visit('Recordings');
    await teacher.inspect('recordings');
    assert.match((await teacher.download('Spreadsheets')).name, /\.zip$/);
    await teacher.press('Replay');
    await page.getByRole('heading', { name: 'Replay: Round the block' }).waitFor();
    const { stage, first_t } = (await school.askRecording('recording')).stages.at(-1);
    const slider = page.getByLabel('Moment');
    for (const second of [1, 2, 3, 4, 0]) {
      await slider.fill(String(second));
      assert.match(await page.locator('.transport .clock').textContent(), new RegExp(`^0:0${second} /`));
    }
    await teacher.fill({ Speed: { choose: '0.25×' } }, page);
    const isBetweenSeconds = (reply) => (new URL(reply.url()).searchParams.get('t') - first_t + 0.01) % 1 > 0.02;
    await Promise.all([page.waitForResponse(isBetweenSeconds), teacher.press('Play')]);
    await teacher.press('Pause');

    const second = Math.floor(movingT - first_t);
    await teacher.fill({ Moment: second, View: { choose: `As shown to ${PUPILS[1]}` } }, page);
    const speeds = (await school.askRecording('replay', { stage, t: first_t + second })).drivers.map(({ speed }) => String(Math.round(speed * 3.6))).sort();
    assert.ok(speeds.some((speed) => speed > 0));
    await until('the cards showed that moment', async () => isDeepStrictEqual((await page.locator('.speed b').allTextContents()).sort(), speeds));
    await teacher.inspect('replay');
    await slider.press('End');
    await teacher.press('Drive on from here');
    await teacher.answer();
    await untilWorld('began a fourth attempt', ({ attempt, ended }) => attempt === 3 && !ended);
  });

  step('adds a fault to the attempt that followed an End and a Rewind', async () => {
    const order = (name, members) => school.ask('commands', { do: name, ...members });
    await order('resume');
    await order('end');
    await order('rewind', { world_t: 0, paused: true });
    await order('resume');
    await untilWorld('had run on', ({ world_t }) => world_t > 6);
    await order('pause');
    const pause = await school.untilRecorded('the last pause', ({ kind, attempt }) => kind === 'pause' && attempt === 4);
    const { driver } = await school.untilStation('Rig 1', 'was recorded', (station) => station.driver);
    await until('its samples were in', async () => (await school.askRecording('recording')).drivers.some((each) => each.driver === driver && each.last_t > pause.t));
    await page.goto(`${school.ready.console}#debrief?${new URLSearchParams({ recording: (await school.ask('state')).recording, driver })}`);
    await teacher.press('Add a fault');
    for (const key of ['End', 'ArrowLeft', 'ArrowLeft']) await teacher.dialog.getByLabel('When').press(key);
    await teacher.answer({ 'What happened': 'Near the end' });
    const fault = await school.untilRecorded('that fault', ({ details }) => details.text === 'Near the end');
    assert.equal(fault.attempt, 4);
    assert.ok(Math.abs(pause.world_t - 2.5 - fault.world_t) < 1.5, `it is at ${fault.world_t}, and the drive ended at ${pause.world_t}`);
  });

  step('pairs a tablet under TLS', async () => {
    await teacher.visit('Settings');
    await teacher.inspect('settings');
    const { ways: [{ link }] } = await teacher.replyTo('pair', () => teacher.press('Pair a tablet'));
    await teacher.dialog.getByRole('img', { name: 'The code to scan' }).waitFor();
    await teacher.inspect('pairing');
    await teacher.press('Done');
    assert.match(link, /^https:\/\/127\.0\.0\.2:/);
    const tablet = await Instructor.open(browser, link, TABLET);
    await tablet.more('Rig 4', 'Remove the station…');
    await tablet.answer();
    await tablet.card('Rig 4').waitFor({ state: 'detached' });
    await school.untilState('three were left', ({ stations }) => stations.length === 3);
    assert.deepEqual(tablet.errors, []);
    await tablet.page.close();
  });

  step('backs up, exports and erases a pupil, and restores all but that pupil', async () => {
    const backup = await teacher.download('Save a backup');
    await teacher.visit('Pupils');
    await teacher.press('Progress', page.getByRole('row', { name: PUPILS[3] }));
    await page.getByRole('heading', { name: 'Drives', exact: true }).waitFor();
    await teacher.inspect('pupil');
    assert.equal((await teacher.download('Export their data')).name, 'pupil-李明.zip');
    await teacher.press('Erase');
    await teacher.answer();
    const names = async () => (await school.ask('pupils')).map(({ name }) => name).sort();
    assert.deepEqual(await names(), PUPILS.slice(0, 3).sort());
    rmSync(join(school.folder, 'school/scenarios/round-the-block.json'));
    await teacher.visit('Settings');
    await teacher.press('Restore');
    await teacher.answer({ 'Backup file': { file: backup.path } });
    assert.equal((await school.ask('lesson?name=round-the-block')).title, 'Round the block');
    assert.deepEqual(await names(), PUPILS.slice(0, 3).sort());
  });

  step('deletes one recording, and all from before a day, but never the one being written', async () => {
    for (const name of ['one', 'two', 'three']) copyFileSync(SAMPLE_RECORDING, join(school.folder, `school/recordings/${name}.recording`));
    const left = async () => (await school.ask('recordings')).map(({ name }) => name);
    await teacher.visit('Recordings');
    await teacher.press('Delete');
    await teacher.answer();
    assert.equal((await left()).length, 3);
    await teacher.press('Delete old ones');
    await teacher.fill({ 'All from before': '2999-01-01' });
    await teacher.dialog.getByText('2 recordings').waitFor();
    await teacher.inspect('pruning');
    await teacher.answer();
    assert.deepEqual(await left(), [(await school.ask('state')).recording]);
  });

  step('steps through a study, and aborts a trial', async () => {
    await teacher.visit('Studies');
    await teacher.press('Make a study');
    await teacher.answer({ Title: 'Two goes', Lesson: { choose: 'Round the block' }, Participants: 'P01, P02, P03\nP04, P05, P06', 'Condition 1': 'first', 'Condition 2': 'second' });
    await teacher.press('Open');
    await page.getByText('0 of 4 trials completed').waitFor();
    await teacher.press('Start the next trial');
    await page.getByRole('cell', { name: 'Running' }).waitFor();
    await teacher.inspect('studies');
    await teacher.press('Abort this trial');
    await school.untilState('the trial was aborted', ({ study }) => study.current.status === 'aborted');
  });

  step('closes the hub cleanly, and says that it has gone', async () => {
    await teacher.visit('Settings');
    assert.deepEqual(teacher.errors, []);
    await teacher.press('Close the hub');
    await teacher.answer();
    assert.deepEqual(await school.hub.ended, [0, null]);
    await page.getByText('The hub does not answer').waitFor();
    await page.close();
    teacher.errors = teacher.errors.filter((text) => !text.includes('net::ERR_'));
  });

  step('shows what a replaying hub serves, and leads its clock', async () => {
    for (const station of school.stations) station.kill('SIGKILL');
    await school.startHub('replay', school.ready.recording);
    const { ways: [{ link }] } = await school.ask('commands', { do: 'pair' });
    teacher = await Instructor.open(browser, link, TABLET);
    const { stage } = (await school.ask('recording?recording=replayed')).events.find(({ kind }) => kind === 'rewind');
    await teacher.page.getByRole('heading', { name: 'Replay: Free drive' }).waitFor();
    await teacher.page.getByLabel('Part').selectOption(String(stage));
    await teacher.page.getByRole('heading', { name: 'Replay: Round the block' }).waitFor();
    await teacher.fill({ Speed: { choose: '0.25×' } }, teacher.page);
    await teacher.press('Play');
    await school.untilState('it played that part slowly', ({ replay }) => replay.rate === 0.25 && replay.stage === stage);
  });
});
