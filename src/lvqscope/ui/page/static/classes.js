// The classes with their keys and colours, as the server last told them.

import { coloured, element } from "./dom.js";
import { gallery } from "./server.js";
import { status } from "./status.js";

// After Okabe and Ito, so that they stay apart under colour blindness, and light enough for a dark field.
const PALETTE = ["#f0e442", "#ff7ac6", "#56b4e9", "#ff8c1a", "#00c894", "#b39dff"];
const GOLDEN_ANGLE = 137.5;
const NO_CLASS = "#00e5ff";
const DEBRIS = "#9aa5ad";

export const folded = (name) => name.toLowerCase().replaceAll("_", " ");

const entry = (name) => status.classes.find((one) => folded(one.name) === folded(name));

export const names = () => status.classes.map(({ name }) => name);
export const find = (text) =>
  [...names(), gallery.not_an_object].find((name) => folded(name) === folded(text));
export const shown = (name) => (name === gallery.not_an_object ? "Not an object" : name);
export const keyOf = (name) => (name === gallery.not_an_object ? "x" : (entry(name)?.key ?? ""));

export function classOf(key) {
  return key === "x" ? gallery.not_an_object : status.classes.find((one) => one.key === key)?.name;
}

export function colourOf(name) {
  const index = entry(name)?.colour;
  if (index === undefined) return name ? DEBRIS : NO_CLASS;
  return PALETTE[index] ?? `hsl(${index * GOLDEN_ANGLE} 85% 68%)`;
}

export const keyCap = (name) =>
  coloured(element("kbd", { className: "coloured" }, keyOf(name).toUpperCase()), colourOf(name));
