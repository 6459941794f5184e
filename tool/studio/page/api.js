// Requests to the server, which api.c answers.
import { fill, find, h, note } from "./dom.js";

const SAVING_MS = 60000;
let toastTimer = 0;

/** @param {"good" | "bad"} tone @param {string} text */
export function toast(tone, text) {
  fill(find("#toast"), note(tone, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(find("#toast")), tone === "bad" ? 8000 : 3000);
}

/** @param {Response} response */
async function read(response) {
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

/**
 * Throws on failure.
 * @param {string} name @param {Record<string, string | number>} query @returns {Promise<any>}
 */
export async function get(name, query = {}) {
  const parameters = new URLSearchParams(Object.entries(query).map(([key, value]) => [key, String(value)]));
  return read(await fetch(`api/${name}?${parameters}`));
}

/**
 * Sends a file as it is, or an object as JSON, and returns the answer. Throws on failure.
 * @param {string} name @param {File | object} body @returns {Promise<any>}
 */
export async function send(name, body) {
  const isFile = body instanceof File;
  return read(await fetch(`api/${name}`, {
    method: "POST", body: isFile ? body : JSON.stringify(body),
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    referrerPolicy: "same-origin", // under the page's no-referrer, some browsers would send "Origin: null"
  }));
}

/**
 * Saves a file that the server makes. A refusal is shown to the user.
 * @param {string} fileName @param {Record<string, string>} query
 */
export async function download(fileName, query) {
  try {
    const response = await fetch(`api/download?${new URLSearchParams(query)}`);
    if (!response.ok) await read(response);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
  } catch (error) {
    toast("bad", messageOf(error));
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Wraps `work` for a control that changes faster than the server answers. Calls that come while it
 * runs make it run once more afterwards.
 * @param {() => Promise<unknown>} work
 */
export function coalesced(work) {
  let isRunning = false, isDue = false;
  return async () => {
    isDue = true;
    if (isRunning) return;
    for (isRunning = true; isDue;) {
      isDue = false;
      await work().catch((error) => toast("bad", messageOf(error)));
    }
    isRunning = false;
  };
}

/** @type {Promise<unknown>} */
let lastPost = Promise.resolve();

/**
 * Posts are sent one at a time, so they arrive in order. A refusal is shown to the user.
 * @param {string} name @param {object} body @returns {Promise<boolean>} whether it was carried out
 */
export function post(name, body = {}) {
  const outcome = lastPost.then(() => send(name, body)).then(() => true, (error) => {
    toast("bad", error.message);
    return false;
  });
  lastPost = outcome;
  return outcome;
}

/** @param {string} command as in board_thread.h @param {object} details */
export const commandBoard = (command, details = {}) => post("board", { command, ...details });
