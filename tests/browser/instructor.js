/* The console as an instructor uses it: by the words on its controls. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import axe from 'axe-core';
import { PATIENCE_MS } from './school.js';

export const LAPTOP = { width: 1366, height: 768 };
export const TABLET = { width: 820, height: 1180 };

/** To look for races, CAUSEWAY_LAG_MS holds each request back for a random time up to that long. */
const LAG_MS = Number(process.env.CAUSEWAY_LAG_MS);

export class Instructor {
  /** Whatever the browser complained of. */
  errors = [];

  static async open(browser, address, viewport) {
    const self = new Instructor();
    self.page = await browser.newPage({ viewport, locale: 'en-GB', ignoreHTTPSErrors: true });
    self.page.setDefaultTimeout(PATIENCE_MS);
    self.page.on('console', (message) => message.type() === 'error' && self.errors.push(message.text()));
    self.page.on('pageerror', (problem) => self.errors.push(problem.stack));
    self.page.on('dialog', (box) => self.errors.push(`a script ran: ${box.message()}`) && box.dismiss());
    if (LAG_MS) await self.page.route('**/api/**', (route) => setTimeout(() => route.continue().catch(() => undefined), Math.random() * LAG_MS));
    await self.page.goto(address);
    return self;
  }

  get dialog() {
    return this.page.locator('dialog');
  }

  card(rig) {
    return this.page.locator(`article[aria-label="${rig}"]`);
  }

  /** A button or link that can be pressed. */
  control(name, within = this.page) {
    return within.getByRole('button', { name, exact: true, disabled: false }).or(within.getByRole('link', { name, exact: true })).first();
  }

  /** Focuses it and presses Enter, so that every step also shows the keyboard to work. */
  press(name, within = this.page) {
    return this.control(name, within).press('Enter');
  }

  /** Pauses the world, and waits until the page knows, which may be well after the hub does. */
  async pause() {
    await this.press('Pause');
    await this.control('Resume').waitFor();
  }

  /** What the hub replies to the command that `act` makes the page send. */
  async replyTo(name, act) {
    const [reply] = await Promise.all([this.page.waitForResponse((response) => response.request().postData()?.startsWith(`{"do":"${name}"`)), act()]);
    return reply.json();
  }

  async visit(tab) {
    await this.press(tab, this.page.locator('nav'));
    await this.page.locator(`main[data-page="${tab.toLowerCase()}"] h1`).waitFor();
  }

  async fill(answers, within = this.dialog) {
    for (const [label, answer] of Object.entries(answers)) {
      const field = within.getByLabel(label).first();
      if (answer === true) await field.press('Space');
      else if (answer.choose) await field.selectOption({ label: answer.choose });
      else if (answer.file) await field.setInputFiles(answer.file);
      else await field.fill(String(answer));
    }
  }

  /** Fills in the open dialog and confirms it. Fails with the dialog's words if it is refused. */
  async answer(answers = {}) {
    await this.fill(answers);
    await this.dialog.locator('.end button').last().press('Enter');
    await this.page.waitForFunction(() => !document.querySelector('dialog') || document.querySelector('dialog .problem'));
    assert.deepEqual(await this.dialog.locator('.problem').allTextContents(), []);
  }

  async more(rig, action) {
    await this.press('More', this.card(rig));
    await this.press(action, this.dialog);
  }

  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent('download'), this.press(name)]);
    return { name: file.suggestedFilename(), path: await file.path() };
  }

  /** Holds the page to WCAG A and AA, and to the width of both screens. CAUSEWAY_PICTURES names a folder for pictures. */
  async inspect(name) {
    if (!await this.page.evaluate('Boolean(window.axe)')) await this.page.evaluate(axe.source);
    const { violations } = await this.page.evaluate(() =>
      window.axe.run({ runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'], iframes: false, preload: false, resultTypes: ['violations'] }));
    assert.deepEqual(violations.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`), []);
    const own = this.page.viewportSize();
    for (const [size, viewport] of Object.entries({ tablet: TABLET, laptop: LAPTOP })) {
      await this.page.setViewportSize(viewport);
      const excess = await this.page.evaluate(() => [...document.querySelectorAll('body, main')].map((box) => box.scrollWidth - box.clientWidth));
      assert.deepEqual(excess, [0, 0], `${name} is too wide for a ${size}`);
      if (process.env.CAUSEWAY_PICTURES) await this.page.screenshot({ path: join(process.env.CAUSEWAY_PICTURES, `${name}-${size}.png`) });
    }
    await this.page.setViewportSize(own);
  }
}
