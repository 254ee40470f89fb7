// What the user does, one thing at a time, and its undoing. The page moves on only once an answer is on disk.

import { part } from "./dom.js";
import { ask, CONFLICT } from "./server.js";
import { refresh } from "./status.js";

const history = [];
let queue = Promise.resolve();
let waiting = 0;

export const isBusy = () => waiting > 0;

export function say(message) {
  part("saved").textContent = message;
}

export function warn(message) {
  part("error").hidden = !message;
  part("error").textContent = message;
}

/** For an action that means the same whenever it runs, such as a click on a place in a frame. */
export function enqueue(action) {
  waiting += 1;
  queue = queue
    .then(() => warn(""))
    .then(action)
    .catch((error) => warn(error.message))
    .finally(() => (waiting -= 1));
  return queue;
}

/** For any other: a key that is pressed during another action was meant for something not yet seen. */
export const act = (action) => (isBusy() ? queue : enqueue(action));

/** For a step that is not on disk, `afterUndo` is all there is to undoing it. */
export function offerUndo(afterUndo, token) {
  history.push({ token, afterUndo });
  part("undo").disabled = false;
}

/** `afterUndo` shows again what the change was about. */
export async function store(what, question, confirmation, afterUndo = () => {}) {
  say("");
  const reply = await ask(what, question).catch((error) => {
    throw Object.assign(error, { message: `Not saved. ${error.message}` });
  });
  offerUndo(afterUndo, reply.token);
  say(confirmation);
  refresh().catch(() => {});
  return reply;
}

export const undo = () =>
  enqueue(async () => {
    const last = history.pop();
    if (!last) return;
    try {
      if (last.token) await ask("undo", { token: last.token });
    } catch (error) {
      if (error.status !== CONFLICT) history.push(last);
      throw new Error(`Not undone. ${error.message}`);
    } finally {
      part("undo").disabled = !history.length;
    }
    say("Undone");
    await refresh();
    await last.afterUndo();
  });
