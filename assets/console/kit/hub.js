/* Requests to the hub. The token is kept by the browser for this address alone, and is sent only as a header. */
import { h } from './dom.js';

const TOKEN_KEY = 'causeway-token';

/** @typedef {Record<string, string | number>} Query */

export const isSignedIn = () => localStorage.getItem(TOKEN_KEY) !== null;

export function signOut() {
  localStorage.removeItem(TOKEN_KEY);
  location.reload();
}

/**
 * @param {string} name
 * @param {Query} query
 */
function pathOf(name, query) {
  const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
  return `/api/${name}?${new URLSearchParams(pairs)}`;
}

/**
 * Throws the hub's own words when it refuses.
 * @param {string} name
 * @param {Query} [query]
 * @param {RequestInit} [options]
 */
export async function request(name, query = {}, options = {}) {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}` };
  const response = await fetch(pathOf(name, query), { ...options, headers }).catch(() => {
    throw new Error('The hub does not answer. Check that it is still running.');
  });
  if (response.status === 401) signOut();
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * @param {string} name
 * @param {Query} [query]
 * @returns {Promise<any>}
 */
export const get = async (name, query) => (await request(name, query)).json();

/**
 * @param {string} name
 * @param {Query} query
 * @param {Blob | string} body
 * @returns {Promise<any>}
 */
export const post = async (name, query, body) => (await request(name, query, { method: 'POST', body })).json();

/**
 * @param {string} name
 * @param {Record<string, unknown>} [members]
 */
export const command = (name, members) => post('commands', {}, JSON.stringify({ do: name, ...members }));

/** @param {string} invitation */
export async function signIn(invitation) {
  localStorage.setItem(TOKEN_KEY, (await post('sign-in', {}, JSON.stringify({ invitation }))).token);
}

/**
 * An address that works for a few minutes without the token, for a frame or a download.
 * @param {string} name
 * @param {Query} query
 * @returns {Promise<string>}
 */
export const signedLink = async (name, query) => (await command('sign_link', { link: pathOf(name, query) })).link;

/**
 * @param {string} name
 * @param {Query} [query]
 */
export async function download(name, query = {}) {
  h('a', { href: await signedLink(name, query), download: true }).click();
}
