// What the two ways of checking a sample share.

import { say } from "./actions.js";
import { refresh, status } from "./status.js";
import { updateResults } from "./update.js";
import { go } from "./views.js";

/** From the settings in the page's address. */
export const aimOf = ({ sample, within, strict }) => ({ sample, within: Number(within), strict: Boolean(strict) });

export async function endCheck() {
  await refresh();
  await (status.outdated ? updateResults("samples") : go("samples"));
  say("This sample needs no more labels.");
}
