// How good the model is, and what to do next.

import { intervalBar, number, part, percent } from "./dom.js";
import { gallery } from "./server.js";
import { onStatus } from "./status.js";

const FEWEST_LABELS = 3; // of each of two classes, before a run trains a model

/** The model gives such a class's objects to the others. */
export function unlearned(classes) {
  const names = classes.filter(({ labels }) => !labels).map(({ name }) => name);
  return names.length && !gallery.has_model
    ? ` Nothing is labelled ${names.join(" or ")} yet, so any such objects count under other classes.`
    : "";
}

export function nextStep({ classes, gain, outdated, ready_to_check, teaching }) {
  if (outdated && ready_to_check && gallery.has_results)
    return "Once you have checked your samples, update the results (U).";
  if (gallery.has_model) {
    return outdated
      ? "Update the results (U) to count in what you have said."
      : "The results are under Samples (S).";
  }
  if (!classes.length)
    return `Name your classes (N).${teaching ? " Under Frames (F), see whether the objects were found." : ""}`;
  if (classes.filter(({ labels }) => labels >= FEWEST_LABELS).length < 2)
    return "Label a few objects of each class (L).";
  if (!outdated)
    return `The results are under Samples (S), where you can check them. “lvqscope run” writes the report.${unlearned(classes)}`;
  if (!gain) return "Go on labelling (L). Update the results (U) whenever you like.";
  const gained = `The last ${gain.labels} added about ${(100 * gain.share).toFixed(1)} points of accuracy.`;
  return gain.enough
    ? `More labels have stopped helping. ${gained} Test the model (T), and update the results (U).`
    : `More labels still help. ${gained}`;
}

onStatus((status) => {
  const { labelled, suspects, accuracy, outdated } = status;
  part("suspects").textContent = suspects || "";
  part("update").classList.toggle("main", outdated);
  part("count").textContent = `${number(labelled)} of ${number(gallery.size)} objects labelled`;
  // The interval leads, because a share of a dozen objects would be taken for more than it is.
  part("accuracy").textContent = accuracy
    ? `${percent(accuracy.low)} to ${percent(accuracy.high)} correct`
    : "";
  part("interval").replaceChildren(accuracy ? intervalBar(accuracy.share, accuracy.low, accuracy.high) : "");
  part("accuracy-note").textContent = accuracy
    ? `The model got ${percent(accuracy.share)} of ${accuracy.tested} random objects right. “Test” narrows this 95% interval.`
    : "Accuracy appears here once the model has been tried on a few labels from “Test”.";
  part("advice").textContent = nextStep(status);
});
