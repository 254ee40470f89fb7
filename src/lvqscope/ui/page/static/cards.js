// The views that ask about one object at a time: Label, Test, Review and the check of a sample.

import { act, isBusy, say, store, warn } from "./actions.js";
import { aimOf, endCheck } from "./check.js";
import * as classes from "./classes.js";
import { counted, element, part } from "./dom.js";
import { ask, CONFLICT, picture } from "./server.js";
import { status, watchCards } from "./status.js";
import { register, reveal } from "./views.js";

const UNSEEN_MS = 400; // an answer this soon after the page has changed by itself was meant for the last object

const REASONS = {
  varied: () => "What is this? It stands for many objects that have no label yet.",
  uncertain: () => "What is this? The model is unsure.",
  random: () => "What is this? It was drawn at random to test the model, so no guess is shown.",
  check: () =>
    `What is this? It was drawn to check ${settings.sample}, so no guess is shown. ${counted(card.left, "object")} to go in this round.`,
  review: () => `Labelled “${classes.shown(card.label)}”, but the model disagrees. What is it?`,
};

const NOTHING_LEFT = {
  label: "No object is left to label. Update the results (U), and see them under Samples (S).",
  test: "All objects that were set aside for testing are done. Update the results (U), and see them under Samples (S).",
  review: "No label looks wrong. Go on labelling (L), or update the results (U).",
  check: "",
};

let mode;
let settings;
let card = null; // on screen
let ahead = []; // promises of the cards to come, whose pictures load while the user looks at this one
let arrived = []; // those of them that are here
let swappedAt = -Infinity;

async function fetchCard() {
  const wanted = mode === "check" ? aimOf(settings) : mode;
  const next = await ask("next", { mode: wanted, showing: card?.row ?? null });
  if (!next) return null;
  const [closeUp, surroundings] = ["close-up", "surroundings"].map((kind) =>
    picture(`${kind}/${next.row}.jpg`),
  );
  const examples = next.prototypes.map(({ rows }) => rows.map((row) => picture(`thumbnail/${row}.jpg`)));
  await Promise.allSettled([closeUp, surroundings, ...examples.flat()].map((image) => image.decode()));
  arrived = [...arrived.slice(-1), Object.assign(next, { closeUp, surroundings, examples })];
  return next;
}

function show(next) {
  card = next;
  draw();
  if (card && !ahead.length) ahead.push(fetchCard().catch(() => null));
}

async function advance() {
  const next = await ahead.shift();
  show(next && !next.taken ? next : await fetchCard());
  if (!card && mode === "check") await endCheck(mode, settings);
}

const label = (name) =>
  act(async () => {
    if (!card || performance.now() - swappedAt < UNSEEN_MS) return;
    const asked = { card, mode, settings };
    const answer = { row: card.row, label: name, chosen: card.chosen, seen: card.label };
    try {
      await store("answer", answer, name ? `✓ Saved as “${classes.shown(name)}”` : "Skipped", () =>
        returnTo(asked),
      );
    } catch (error) {
      if (error.status !== CONFLICT || status.update.running) throw error;
      warn(error.message);
    }
    card.answered = true;
    await advance();
  });

function returnTo(asked) {
  ahead = card && asked.mode === mode ? [card, ...ahead] : [];
  ({ mode, settings } = asked);
  reveal(mode, settings);
  show(Object.assign(asked.card, { answered: false, taken: false }));
}

function draw() {
  part("skip-text").textContent = mode === "review" ? "Keep" : "Skip";
  part("card").hidden = !card;
  part("empty").hidden = Boolean(card);
  part("empty").textContent = NOTHING_LEFT[mode];
  if (!card) return;

  Object.assign(part("card").dataset, { row: card.row, chosen: card.chosen });
  part("reason").textContent = REASONS[card.chosen]();
  part("close-up").replaceChildren(card.closeUp);
  part("surroundings").replaceChildren(card.surroundings);
  part("place").textContent = card.place;
  const isBlind = ["random", "check"].includes(card.chosen);
  const title = isBlind ? "Typical examples, in no order of likeness" : "Nearest prototypes, nearest first";
  part("prototypes-title").textContent = card.prototypes.length ? title : "";
  part("prototypes").replaceChildren(
    ...card.prototypes.map(({ label: name }, index) =>
      element(
        "button",
        { className: "prototype choice", value: name },
        classes.keyCap(name),
        ` ${classes.shown(name)}`,
        element("div", {}, ...card.examples[index]),
      ),
    ),
  );
}

const held = () => [card, ...arrived].filter((one) => one && !one.answered);

function onStatus({ taken, suspects }) {
  if (isBusy()) return;
  for (const one of held()) one.taken = taken.includes(one.row);
  if (!(card ? card.taken : mode === "review" && suspects)) return;
  act(async () => {
    if (card) say("That object was labelled elsewhere.");
    await advance();
    swappedAt = performance.now();
  });
}

async function enter(name, wanted) {
  [mode, settings, card, ahead, arrived] = [name, wanted, null, [], []];
  part("card").hidden = part("empty").hidden = true;
  await advance();
}

const skip = () => label(mode === "review" ? card?.label : "");

part("skip").onclick = skip;
watchCards(held);
for (const name of Object.keys(NOTHING_LEFT)) {
  register(name, {
    section: "cards",
    enter: (wanted) => enter(name, wanted),
    classesChanged: () => enter(name, settings),
    choose: label,
    keys: new Map([[" ", skip]]),
    onStatus,
  });
}
