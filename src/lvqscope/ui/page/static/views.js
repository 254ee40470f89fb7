// Which view is showing. The address names it, so that a reload comes back to it.
//
// A view has the id of its `section` and `enter(settings)`. It may have `parts` of the section that only it shows,
// `keys`, a map of its own commands, `choose(name)` for when a class is chosen, `classesChanged()` and
// `onStatus(status)`.

import { part } from "./dom.js";

const views = new Map();

export let current;

export const register = (name, view) => views.set(name, view);
export const exists = (name) => views.has(name);

/** Shows a view as it stands. */
export function reveal(name, settings = {}) {
  current = views.get(name);
  for (const { section } of views.values()) part(section).hidden = section !== current.section;
  for (const id of [...views.values()].flatMap(({ parts = [] }) => parts))
    part(id).hidden = !current.parts?.includes(id);
  for (const one of document.querySelectorAll("[data-for]")) one.hidden = one.dataset.for !== current.section;
  for (const button of document.querySelectorAll("[data-view]"))
    button.ariaPressed = button.dataset.view === name;
  remember(name, settings);
}

export function remember(name, settings = {}) {
  const query = new URLSearchParams(settings).toString();
  history.replaceState(null, "", `#${name}${query && "?"}${query}`);
}

export async function go(name, settings = {}) {
  reveal(name, settings);
  await current.enter(settings);
}

export function goToAddress(otherwise) {
  const [name, query] = location.hash.slice(1).split("?");
  return exists(name) ? go(name, Object.fromEntries(new URLSearchParams(query))) : go(otherwise);
}
