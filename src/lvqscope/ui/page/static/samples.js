// The Samples view: each share with its interval, and the way to check it.

import { act } from "./actions.js";
import * as classes from "./classes.js";
import { coloured, counted, element, intervalBar, number, part, percent } from "./dom.js";
import { nextStep, unlearned } from "./progress.js";
import { address, ask, gallery } from "./server.js";
import { refresh, status } from "./status.js";
import { updateResults } from "./update.js";
import { go, register } from "./views.js";

const BASES = {
  labels: "Counted from your labels.",
  check: "Checked against a random part of it.",
  model: "Estimated by the model.",
  guess: "The model does not fit this sample, so this is only a guess. Check it.",
};

const check = (which) =>
  act(async () => {
    if (!part("check-aim").reportValidity()) return;
    const aim = { ...which, within: part("within").value };
    const view = part("in-sheets").checked ? "check-sheets" : "check";
    await refresh();
    await (status.ready_to_check ? go(view, aim) : updateResults(view, aim));
  });

function drawShare({ name, fraction, low, high, count }) {
  const figure = [
    element("b", {}, percent(fraction, 1)),
    ` (${(100 * low).toFixed(1)}–${(100 * high).toFixed(1)})`,
  ];
  return element(
    "div",
    { className: "share" },
    element(
      "span",
      {},
      name === gallery.unknown_class ? "Like no class" : name,
      element("span", { className: "note" }, ` ${number(Math.round(count))}`),
    ),
    element("span", {}, ...figure),
    coloured(intervalBar(fraction, low, high), classes.colourOf(name)),
  );
}

const mayBeChecked = ({ objects, basis, shares }) => objects && shares.length > 1 && basis !== "labels";

function drawSample({ name, objects, labelled, basis, shares }) {
  const button = (text, onclick) => element("button", { onclick }, text);
  const heading = element(
    "div",
    { className: "toolbar" },
    element("h3", {}, name),
    element(
      "p",
      { className: "note" },
      `${counted(objects, "object")}, ${number(labelled)} labelled. ${BASES[basis] ?? ""}`,
    ),
    gallery.has_frames ? button("Frames", () => act(() => go("frames", { sample: name }))) : "",
    objects ? button("Grid", () => act(() => go("grid", { sample: name }))) : "",
    mayBeChecked({ objects, basis, shares }) ? button("Check this sample", () => check({ sample: name })) : "",
  );
  const worthShowing = shares.filter((share) => share.name !== gallery.unknown_class || share.fraction > 0);
  const panel = element("section", { className: "sample panel" }, heading, ...worthShowing.map(drawShare));
  panel.dataset.name = name;
  return panel;
}

function filter() {
  const wanted = classes.folded(part("sample-search").value);
  for (const panel of part("sample-list").children)
    panel.hidden = !classes.folded(panel.dataset.name).includes(wanted);
}

function onStatus({ classes: named, outdated, teaching }) {
  let note = "In brackets is the 95% interval for the share among all objects in the sample's frames.";
  if (teaching?.worthwhile) note += " It allows for objects that detection misses, which no check can show.";
  note += unlearned(named);
  if (outdated) note = "These results lack your latest labels, corrections or checks. Update them (U).";
  if (!gallery.has_results) note = `There are no current results. ${nextStep(status)}`;
  part("samples-note").textContent = note;
}

async function enter() {
  onStatus(status);
  const samples = await ask("samples");
  part("check-all").hidden = samples.filter(mayBeChecked).length < 2;
  part("sample-list").replaceChildren(...samples.map(drawSample));
  filter();
}

part("check-aim").hidden = !gallery.has_results;
part("check-aim").onsubmit = (event) => event.preventDefault();
part("check-all").onclick = () => check({ sample: gallery.samples[0], all: 1 });
part("sample-search").oninput = filter;
part("workbook").href = address("results.xlsx");
register("samples", { section: "samples", enter, onStatus });
