// Starts the page, and passes keys and clicks on to the view that is showing.

import "./cards.js";
import "./check_sheets.js";
import "./frames.js";
import "./grid.js";
import "./progress.js";
import "./samples.js";

import { enqueue, undo } from "./actions.js";
import { markClass } from "./class_panel.js";
import * as classes from "./classes.js";
import { part } from "./dom.js";
import { gallery } from "./server.js";
import { keepRefreshing, onStatus, refresh, status } from "./status.js";
import { updateResults } from "./update.js";
import { current, exists, go, goToAddress } from "./views.js";

const switchTo = (name) =>
  enqueue(() => {
    markClass(null);
    return go(name);
  });
const update = () => enqueue(() => status.update.running || updateResults("samples"));

const COMMANDS = new Map([
  ["z", undo],
  ["ctrl+z", undo],
  ["backspace", undo],
  ["n", () => part("class-name").focus()],
  ["u", update],
]);
for (const button of document.querySelectorAll("[data-view]")) {
  const name = button.dataset.view;
  button.hidden = !exists(name);
  button.onclick = () => switchTo(name);
  if (exists(name)) COMMANDS.set(name[0], button.onclick);
}

function keyOf(event) {
  if (event.ctrlKey || event.metaKey) return `ctrl+${event.key.toLowerCase()}`;
  // The top row counts as digits on every layout, also where digits need Shift.
  return event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (!current || document.querySelector("dialog[open]") || event.altKey) return;
  if (target.matches("input:not([type=checkbox]), select"))
    return void (event.key === "Escape" && target.blur());
  // These work whatever has been reached with the Tab key.
  if (target.matches("button, a, input") && [" ", "Enter"].includes(event.key)) return;
  const key = keyOf(event);
  const name = classes.classOf(key);
  const command = name ? () => current.choose?.(name) : (current.keys?.get(key) ?? COMMANDS.get(key));
  if (!command) return;
  event.preventDefault();
  if (!event.repeat) command(event);
});

// The second click of a double click would be about the next object, sheet or frame, which nobody has seen.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (event.detail) button?.blur(); // or Space would press it again
    if (event.detail > 1 && event.target.closest(".choice, .main, #skip, #complete-labelled, canvas"))
      event.stopPropagation();
    else if (button?.matches(".choice")) current.choose?.(button.value);
  },
  { capture: true },
);

// The keys are commands again once a list, a box or a slider has been used.
document.addEventListener(
  "change",
  ({ target }) => target.matches("select, [type=checkbox], [type=range]") && target.blur(),
);

part("undo").onclick = undo;
part("update").onclick = update;
part("dataset").textContent = gallery.name;
document.title = `${gallery.name} · lvqscope`;
addEventListener("hashchange", () => enqueue(() => goToAddress("label")));

await refresh();
if (!classes.names().length) part("class-name").focus();
onStatus((latest) => current?.onStatus?.(latest));
const { problem } = status.update;
const isNew = gallery.has_frames && !status.labelled;
await enqueue(async () => {
  await goToAddress(gallery.has_model ? "samples" : isNew ? "frames" : "label");
  if (problem) throw new Error(`The results could not be updated. ${problem}`);
});
keepRefreshing();
