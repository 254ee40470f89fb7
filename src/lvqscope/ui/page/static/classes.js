// The classes and their keys. The browser remembers their order, so that a key keeps its meaning
// from one day to the next, and in every tab.

import { gallery } from "./server.js";

const KEYS = [..."1234567890abcdefghijkmopqsuvwy"]; // l, n, r, t, x and z are commands
const STORED = `classes of ${gallery.name}`;

export const names = () => JSON.parse(localStorage.getItem(STORED)) ?? [];
export const keyOf = (name) => (name === gallery.not_an_object ? "x" : (KEYS[names().indexOf(name)] ?? ""));
export const classOf = (key) => (key === "x" ? gallery.not_an_object : names()[KEYS.indexOf(key)]);
export const shown = (name) => (name === gallery.not_an_object ? "Not an object" : name);

const folded = (name) => name.toLowerCase().replaceAll("_", " ");
export const find = (text) => [...names(), gallery.not_an_object].find((name) => folded(name) === folded(text));

/** A known class keeps its place and takes the new spelling. `first` get the first keys. */
export function add(more, first = []) {
  const all = new Map([...first, ...names(), ...more].map((name) => [folded(name), name]));
  all.delete(folded(gallery.not_an_object));
  localStorage.setItem(STORED, JSON.stringify([...all.values()]));
}

export function remove(name) {
  localStorage.setItem(STORED, JSON.stringify(names().filter((other) => other !== name)));
}
