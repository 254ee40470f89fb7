// Draws the page. Users' text only ever enters it as text nodes.

import * as classes from "./classes.js";
import { picture, gallery } from "./server.js";

export const part = (id) => document.getElementById(id);

const REASONS = {
  varied: () => "What is this? It stands for many objects that have no label yet.",
  uncertain: () => "What is this? The model is unsure.",
  random: () => "What is this? It was drawn at random to test the model, so no guess is shown.",
  check: () => "What is this? It was drawn to check its sample, so no guess is shown.",
  review: (card) => `Labelled “${classes.shown(card.label)}”, but the model disagrees. What is it?`,
};

const NOTHING_LEFT = {
  label: "No object is left to label.",
  test: "All objects that were set aside for testing are done.",
  review: "No label looks wrong.",
};

const percent = (share) => `${Math.round(100 * share)}%`;
const number = (value) => value.toLocaleString("en");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const keyCap = (name) => element("kbd", {}, classes.keyOf(name).toUpperCase());

/** Adds its pictures to a card from the server, ready to be drawn at once. */
export async function withPictures(card) {
  const closeUp = picture("close-up", card.row);
  const surroundings = picture("surroundings", card.row);
  const examples = card.prototypes.map(({ rows }) => rows.map((row) => picture("thumbnail", row)));
  await Promise.allSettled([closeUp, surroundings, ...examples.flat()].map((image) => image.decode()));
  return { ...card, closeUp, surroundings, examples };
}

export function drawCard(card, mode) {
  for (const button of document.querySelectorAll(".mode")) button.ariaPressed = button.value === mode;
  part("skip-text").textContent = mode === "review" ? "Keep" : "Skip";
  part("card").hidden = !card;
  part("empty").hidden = Boolean(card);
  part("empty").textContent = NOTHING_LEFT[mode];
  if (!card) return;

  Object.assign(part("card").dataset, { row: card.row, chosen: card.chosen });
  part("reason").textContent = REASONS[card.chosen](card);
  part("close-up").replaceChildren(card.closeUp);
  part("surroundings").replaceChildren(card.surroundings);
  part("place").textContent = card.place;
  const title = ["random", "check"].includes(card.chosen)
    ? "Typical examples, in no order of likeness"
    : "Nearest prototypes, nearest first";
  part("prototypes-title").textContent = card.prototypes.length ? title : "";
  part("prototypes").replaceChildren(
    ...card.prototypes.map(({ label }, index) =>
      element(
        "button",
        { className: "prototype choice", value: label },
        keyCap(label),
        ` ${classes.shown(label)}`,
        element("div", {}, ...card.examples[index]),
      ),
    ),
  );
}

let drawnClasses;

export function drawClasses(counts) {
  const names = classes.names();
  // Replacing a button between press and release would swallow the click.
  const content = JSON.stringify([names, [...counts]]);
  if (content === drawnClasses) return;
  drawnClasses = content;

  const line = (name) => {
    const choose = element(
      "button",
      { className: "choose choice", value: name, title: name },
      keyCap(name),
      element("span", { className: "name" }, name),
      element("span", { className: "members" }, number(counts.get(name) ?? 0)),
    );
    const remove = element("button", { className: "remove", value: name, title: "Remove this class" }, "×");
    return element("div", { className: "class" }, choose, counts.has(name) ? "" : remove);
  };
  part("classes").className = names.length > 8 ? "many" : "";
  part("classes").replaceChildren(...names.map(line));
  part("class-names").replaceChildren(...names.map((value) => element("option", { value })));
}

export function drawProgress({ labelled, suspects, accuracy, gain }) {
  part("suspects").textContent = suspects || "";
  part("count").textContent = `${number(labelled)} of ${number(gallery.size)} objects labelled`;

  part("interval").hidden = !accuracy;
  // The interval leads, because a share of a dozen objects would be taken for more than it is.
  part("accuracy").textContent = accuracy ? `${percent(accuracy.low)} to ${percent(accuracy.high)} correct` : "";
  part("accuracy-note").textContent = accuracy
    ? `The model got ${percent(accuracy.share)} of ${accuracy.tested} random objects right. “Test” narrows this 95% interval.`
    : "Accuracy appears once a few of the objects drawn at random have labels.";
  if (accuracy) {
    Object.assign(part("range").style, { left: percent(accuracy.low), right: percent(1 - accuracy.high) });
    part("estimate").style.left = percent(accuracy.share);
  }

  part("advice").className = gain?.enough ? "enough" : "";
  part("advice").textContent = gain
    ? `${gain.enough ? "More labels have stopped helping." : "More labels still help."} ` +
      `The last ${gain.labels} made the model about ${(100 * gain.share).toFixed(1)} points more accurate on the unlabelled objects.`
    : "";
}

export function drawError(message) {
  part("error").hidden = !message;
  part("error").textContent = message;
}
