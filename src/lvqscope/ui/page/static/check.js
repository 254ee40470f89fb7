// What the two ways of checking a sample share.

import { say } from "./actions.js";
import { gallery } from "./server.js";
import { refresh, status } from "./status.js";
import { updateResults } from "./update.js";
import { go } from "./views.js";

/** From the settings in the page's address. */
export const aimOf = ({ sample, within }) => ({ sample, within: Number(within) });

export async function endCheck({ sample }) {
  await refresh();
  // With several samples, one update can serve many checks.
  await (status.outdated && gallery.samples.length === 1 ? updateResults("samples") : go("samples"));
  say(`✓ ${sample} needs no more labels`);
}
