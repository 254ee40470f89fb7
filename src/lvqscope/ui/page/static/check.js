// What the two ways of checking a sample share.

import { say } from "./actions.js";
import { gallery } from "./server.js";
import { refresh, status } from "./status.js";
import { updateResults } from "./update.js";
import { go } from "./views.js";

/** From the settings in the page's address. */
export const aimOf = ({ sample, within }) => ({ sample, within: Number(within) });

/** The sample, and how far a check of all has come. */
export const subjectOf = ({ sample, all }) =>
  all ? `${sample} (sample ${gallery.samples.indexOf(sample) + 1} of ${gallery.samples.length})` : sample;

/** With `all`, the same view goes on to the next sample. */
export async function endCheck(view, settings) {
  const next = settings.all && gallery.samples[gallery.samples.indexOf(settings.sample) + 1];
  if (next) return go(view, { ...settings, sample: next });
  await refresh();
  // Otherwise one update can serve many checks.
  const isLast = settings.all || gallery.samples.length === 1;
  await (status.outdated && isLast ? updateResults("samples") : go("samples"));
  say(`✓ ${settings.all ? "The samples need" : `${settings.sample} needs`} no more labels`);
}
