/* The hub's stream, kept as the newest of everything. It connects again by itself. */
import { request } from './hub.js';
import { inRigOrder } from './words.js';

const RETRY_MS = 1000;
const SILENCE_MS = 8000;
const KEPT_HAPPENINGS = 2000;

export const live = {
  /** @type {State} */
  state: { t: 0, worlds: [], stations: [] },
  /** @type {WorldOverhead[]} */
  overheads: [],
  /** @type {Happening[]} */
  happenings: [],
  isLost: false,
};

/** The worlds that have a station, in the order of those, or else the first. The hub keeps that one for newcomers when all have left it. */
export function worldsInUse() {
  const { worlds, stations } = live.state;
  const occupied = [...new Set(stations.map(({ world }) => world))].flatMap((wanted) => worlds.filter(({ id }) => id === wanted));
  return occupied.length > 0 ? occupied : worlds.slice(0, 1);
}

const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event('change'));

/**
 * Calls the listener now, and at each change until the signal.
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function follow(listener, signal) {
  changes.addEventListener('change', listener, { signal });
  listener();
}

/** @param {string} event its two lines */
function take(event) {
  const [, name, text] = /^event: (\w+)\ndata: (.*)$/s.exec(event) ?? [];
  if (name === 'state') {
    live.state = JSON.parse(text);
    live.state.stations.sort(inRigOrder);
  }
  if (name === 'happening') live.happenings = [...live.happenings.slice(-KEPT_HAPPENINGS), JSON.parse(text)];
  if (name === 'things') {
    live.overheads = JSON.parse(text);
    live.isLost = false;
    announce();
  }
}

/* EventSource cannot send the token as a header, so the events are read from a plain request. */
async function read() {
  const stopper = new AbortController();
  const patience = () => setTimeout(() => stopper.abort(), SILENCE_MS);
  let timer = patience();
  const body = /** @type {ReadableStream<BufferSource>} */ ((await request('stream', {}, { signal: stopper.signal })).body);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  live.happenings = [];
  let unread = '';
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    clearTimeout(timer);
    timer = patience();
    const events = (unread + next.value).split('\n\n');
    unread = events.pop() ?? '';
    events.forEach(take);
  }
}

export async function listen() {
  for (;;) {
    await read().catch(() => undefined);
    live.isLost = true;
    announce();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
