// The Grid view: move the wrong objects of a sheet to their classes, and confirm the others at once.

import { act, enqueue, say, store } from "./actions.js";
import * as classes from "./classes.js";
import { counted, element, number, part } from "./dom.js";
import { ask, gallery } from "./server.js";
import { status } from "./status.js";
import * as tiles from "./tiles.js";
import { go, register, reveal } from "./views.js";

const NONE =
  "No object is left that fits this choice. Update the results (U), and see them under Samples (S).";

let sheet = { tiles: [], total: 0, start: 0 };
let like = null;
let guessed;

const chosen = (id) => (part(id).selectedIndex > 0 ? part(id).value : null);
const confirmable = () =>
  (tiles.selected.size ? [...tiles.selected] : sheet.tiles.filter(tiles.isInView)).filter(
    ({ label, guess }) => guess && !label,
  );

async function load(start) {
  const query = {
    name: chosen("grid-class"),
    sample: chosen("grid-sample"),
    order: like === null ? part("grid-order").value : "alike",
    labelled_too: part("grid-labelled").checked,
    count: tiles.capacity(),
    start: Math.max(start, 0),
    like,
  };
  guessed = status.guessed;
  const reply = await ask("grid", query);
  if (!reply.tiles.length && query.start) return load(0);
  await show({ ...reply, start: query.start });
}

async function show(next) {
  sheet = next;
  await tiles.show(sheet.tiles, NONE);
}

/** Objects that have been labelled meanwhile may have left the list. */
function nextStart() {
  const staying = part("grid-labelled").checked ? sheet.tiles : sheet.tiles.filter(({ label }) => !label);
  return sheet.start + staying.length;
}

async function give(some, labelOf, confirmation) {
  const [shown, before] = [sheet, some.map(({ label }) => label)];
  const answers = some.map((tile) => ({
    row: tile.row,
    label: labelOf(tile),
    chosen: "grid",
    seen: tile.label,
  }));
  await store("answers", { answers }, confirmation, () => {
    some.forEach((tile, index) => (tile.label = before[index]));
    reveal("grid");
    return show(shown);
  });
  some.forEach((tile, index) => (tile.label = answers[index].label));
}

const choose = (name) =>
  act(async () => {
    const some = [...tiles.selected];
    if (!some.length) return say("Select some objects first.");
    await give(some, () => name, `✓ Saved ${number(some.length)} as “${classes.shown(name)}”`);
    tiles.select([]);
  });

const confirm = () =>
  act(async () => {
    const [some, isWholeSheet] = [confirmable(), !tiles.selected.size];
    if (some.length) await give(some, ({ guess }) => guess, `✓ Confirmed ${counted(some.length, "object")}`);
    await (isWholeSheet ? load(nextStart()) : tiles.select([]));
  });

function drawSummary() {
  const [count, { start, total }] = [confirmable().length, sheet];
  const selection = tiles.selected.size ? ` ${number(tiles.selected.size)} selected.` : "";
  const some = selection ? `the ${number(count)} selected` : `${number(count)} as shown`;
  part("confirm-text").textContent = count || selection ? `Confirm ${some}` : "Next sheet";
  part("alike").disabled = tiles.selected.size !== 1;
  part("grid-summary").textContent = total
    ? `${number(start + 1)} to ${number(start + sheet.tiles.length)} of ${number(total)}${like === null ? "" : ", by likeness"}.${selection}`
    : "";
}

function offer(id, anything, names, wanted = chosen(id)) {
  const options = names.map((name) => new Option(classes.shown(name), name, false, name === wanted));
  part(id).replaceChildren(element("option", {}, anything), ...options);
}

function enter({ sample } = {}) {
  offer("grid-class", "Any class", [...classes.names(), gallery.not_an_object]);
  offer("grid-sample", "Any sample", gallery.samples, sample);
  like = null;
  return load(0);
}

/** A sheet that came before the model's first guesses is replaced, unless the user has begun on it. */
function onStatus() {
  const isBlank = !tiles.selected.size && sheet.tiles.every(({ label, guess }) => !label && !guess);
  if (isBlank && status.guessed > guessed) act(() => load(sheet.start));
}

const next = () => act(() => load(nextStart()));
const previous = () => act(() => load(sheet.start - tiles.capacity()));

part("grid-filter").onchange = () => {
  like = null;
  enqueue(() => load(0));
};
part("alike").onclick = () => {
  like = [...tiles.selected][0].row;
  enqueue(() => load(0));
};
part("confirm").onclick = confirm;
part("next-sheet").onclick = next;
part("previous-sheet").onclick = previous;
register("grid", {
  section: "grid",
  parts: ["grid-filter", "grid-actions"],
  enter,
  classesChanged: enter,
  choose,
  reload: () => load(sheet.start),
  onStatus,
  onSelection: drawSummary,
  onOpen: ({ row }) => gallery.has_frames && act(() => go("frames", { row })),
  keys: new Map([["enter", confirm], ["arrowright", next], ["arrowleft", previous], ...tiles.SELECTION_KEYS]),
});
