// Runs the pipeline, and holds the page still meanwhile. When it has ended, the page is loaded afresh.

import { warn } from "./actions.js";
import { part } from "./dom.js";
import { ask } from "./server.js";
import { onStatus, refresh } from "./status.js";
import { remember } from "./views.js";

const dialog = part("updating");

let told = "";

/** The page then opens on this view. */
export async function updateResults(view, settings) {
  await ask("update", {});
  told = "";
  remember(view, settings);
  await refresh();
}

dialog.oncancel = (event) => event.preventDefault();

onStatus(({ update }) => {
  if (update.running && !dialog.open) dialog.showModal();
  if (!update.running) dialog.close();
  part("update-bar").value = update.share_done;
  part("update-step").textContent = update.step || "Planning";
  if (update.problem !== told) warn(update.problem && `The results could not be updated. ${update.problem}`);
  told = update.problem;
});
