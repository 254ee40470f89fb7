// What the server knows and this tab may not: the model is refitted in the background, and other tabs add labels.

import { ask, gallery, GALLERY_GONE } from "./server.js";

const POLL_MS = 1000;

export let status;

const listeners = [];
let heldCards = () => [];
let latest = 0;

export const onStatus = (listener) => listeners.push(listener);

/** The status then lists, as `taken`, those of these cards that have been labelled elsewhere. */
export function watchCards(held) {
  heldCards = held;
}

export async function refresh() {
  const turn = ++latest;
  const reply = await ask("status", { held: heldCards().map(({ row, label }) => ({ row, label })) });
  if (turn !== latest && status) return;
  status = reply;
  for (const listener of listeners) listener(status);
}

/** Only actions report errors. */
export async function keepRefreshing() {
  const gone = await refresh().catch((error) => error.status === GALLERY_GONE);
  if (gone || status.sitting !== gallery.sitting) location.reload();
  else setTimeout(keepRefreshing, POLL_MS);
}
