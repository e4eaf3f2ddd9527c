/* A real hub and real stations on loopback, in a scratch folder, and Chromium to drive their console. */
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

export const PATIENCE_MS = 120_000;
const POLL_MS = 100;
const QUIET_FLAGS = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--disable-sync'];

/** Waits until `look` gives something truthy, and returns it. */
export async function until(what, look) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(POLL_MS)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`it never happened that ${what}`);
}

export function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  // With no UTF-8 locale, Chromium drops a download's name unless it is all ASCII.
  const env = { ...process.env, LC_ALL: 'C.UTF-8' };
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? candidates.find(existsSync), args: QUIET_FLAGS, env });
}

export class School {
  folder = mkdtempSync(join(tmpdir(), 'causeway-browser-'));
  stations = [];

  get #environment() {
    const homes = ['CONFIG', 'CACHE', 'DATA', 'STATE'].map((kind) => [`XDG_${kind}_HOME`, join(this.folder, kind)]);
    return { ...process.env, ...Object.fromEntries(homes), SDL_VIDEODRIVER: 'offscreen', ALSOFT_DRIVERS: 'null', LP_NUM_THREADS: '0' };
  }

  #start(program, words, environment = {}) {
    const child = spawn('setpriv', ['--pdeathsig', 'KILL', join(process.env.CAUSEWAY_BIN, program), ...words],
      { env: { ...this.#environment, ...environment }, stdio: ['ignore', 'ignore', 'inherit'] });
    return Object.assign(child, { ended: once(child, 'exit') });
  }

  run(...words) {
    return execFileSync(join(process.env.CAUSEWAY_BIN, 'causeway-hub'), words, { env: this.#environment, encoding: 'utf8' });
  }

  async startHub(subcommand, ...words) {
    const readyPath = join(this.folder, `${subcommand}.json`);
    this.hub = this.#start('causeway-hub', [subcommand, '--listen', '127.0.0.1', '--port', '0', '--console-listen', '127.0.0.2',
      '--data', join(this.folder, 'school'), '--ready-file', readyPath, ...words]);
    await until('the hub was ready', () => existsSync(readyPath) || this.hub.exitCode !== null);
    this.ready = JSON.parse(readFileSync(readyPath, 'utf8'));
  }

  startStation(name, ...words) {
    this.stations.push(this.#start('causeway-station', ['--hub', `127.0.0.1:${this.ready.port}`, '--code', this.ready.code, '--name', name, ...words]));
  }

  startCrowd(city, count) {
    this.stations.push(this.#start('../tests/crowd_stations', [String(this.ready.port), city, String(count)], { CAUSEWAY_CODE: this.ready.code }));
  }

  /** Asks the hub directly, so that a test does not take the page's word for what it did. */
  async ask(path, body) {
    const response = await fetch(`${this.ready.console}api/${path}`,
      { method: body ? 'POST' : 'GET', body: body && JSON.stringify(body), headers: { Authorization: `Bearer ${this.ready.token}` } });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  untilState(what, holds) {
    return until(what, async () => holds(await this.ask('state')));
  }

  untilStation(rig, what, holds) {
    return this.untilState(`${rig} ${what}`, ({ stations }) => stations.find((each) => each.station === rig && holds(each)));
  }

  /** Asks about the recording that is being written. */
  async askRecording(path, query = {}) {
    const { recording } = await this.ask('state');
    return this.ask(`${path}?${new URLSearchParams({ recording, ...query })}`);
  }

  untilRecorded(what, holds) {
    return until(`${what} was recorded`, async () => (await this.askRecording('recording')).events.find(holds));
  }

  async close() {
    const children = [...this.stations, this.hub].filter(Boolean);
    for (const child of children) child.kill('SIGKILL');
    await Promise.all(children.map(({ ended }) => ended));
    rmSync(this.folder, { recursive: true });
  }
}
