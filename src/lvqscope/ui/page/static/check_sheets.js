// The check of a sample, a sheet of objects at a time and without the model's guesses.
//
// A sheet is saved only as a whole. Its easy objects alone, or those of one class, would be no random draw.

import { act, offerUndo, say, store } from "./actions.js";
import { aimOf, endCheck, subjectOf } from "./check.js";
import { counted, part } from "./dom.js";
import { ask } from "./server.js";
import * as tiles from "./tiles.js";
import { register, reveal } from "./views.js";

let settings;
let sheet;

async function load() {
  // First, since it takes room from the tiles.
  describe(sheet?.total ?? 0);
  const next = await ask("check", { aim: aimOf(settings), count: tiles.capacity() });
  await (next.tiles.length ? show(next) : endCheck("check-sheets", settings));
}

async function show(next) {
  sheet = next;
  describe(sheet.total);
  await tiles.show(sheet.tiles);
}

function describe(left) {
  part("check-task").textContent =
    `Checking ${subjectOf(settings)}: ${counted(left, "object")} in this round. Give every one on this sheet its class.`;
}

const choose = (name) =>
  act(async () => {
    if (!tiles.selected.size) return say("Select some objects first.");
    const before = { settings, sheet, labels: sheet.tiles.map(({ label }) => label) };
    const takeBack = () => {
      before.sheet.tiles.forEach((tile, index) => (tile.label = before.labels[index]));
      reveal("check-sheets", (settings = before.settings));
      return show(before.sheet);
    };
    for (const tile of tiles.selected) tile.label = name;
    tiles.select([]);
    if (sheet.tiles.some(({ label }) => !label)) {
      offerUndo(takeBack);
      return say("The sheet is saved once all have a class.");
    }
    const answers = sheet.tiles.map(({ row, label }) => ({ row, label, chosen: "check" }));
    await store("answers", { answers }, `✓ Saved ${counted(answers.length, "object")}`, takeBack);
    await load();
  });

register("check-sheets", {
  section: "grid",
  parts: ["check-task"],
  enter(wanted) {
    settings = wanted;
    return load();
  },
  reload: load,
  classesChanged: load,
  choose,
  keys: new Map(tiles.SELECTION_KEYS),
});
