// A sheet of small pictures, of which any can be selected.

import * as classes from "./classes.js";
import { coloured, element, part } from "./dom.js";

const SIDE = 92;
const GAP = 4;
const box = part("tiles");

export const selected = new Set();

let tiles = [];
let anchor = 0;
let painting; // whether dragging selects or deselects
let handlers;

/** `onChange()` follows each change of the selection. `onPoint` and `onOpen` get a tile. */
export function listen(given) {
  handlers = given;
}

/** As many as can be seen at once, since nothing unseen may be confirmed. */
export function capacity() {
  const fitting = (length) => Math.max(Math.floor((length + GAP) / (SIDE + GAP)), 1);
  return fitting(box.clientWidth) * fitting(box.clientHeight);
}

export const isInView = (tile) => tile.button.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom + 1;

export async function show(given, whenEmpty) {
  const images = given.map(({ picture }) => element("img", { src: picture, alt: "" }));
  await Promise.allSettled(images.map((image) => image.decode()));
  tiles = given;
  tiles.forEach((tile, index) => {
    tile.button = element("button", { className: "tile" }, images[index], element("kbd"));
    tile.button.dataset.row = tile.row;
    tile.button.onpointerdown = (event) => event.button === 0 && press(index, event.shiftKey);
    tile.button.onpointerenter = (event) => pass(tile, event.buttons === 1);
    // A click without a pointer comes from the keyboard.
    tile.button.onclick = (event) => event.detail || press(index, event.shiftKey);
    tile.button.ondblclick = () => handlers.onOpen(tile);
  });
  box.replaceChildren(...(tiles.length ? tiles.map(({ button }) => button) : [element("p", { className: "empty" }, whenEmpty)]));
  select([]);
}

export function select(wanted) {
  selected.clear();
  for (const tile of wanted) selected.add(tile);
  redraw();
}

function press(index, isRange) {
  painting = isRange || !selected.has(tiles[index]);
  const [from, to] = [isRange ? anchor : index, index].sort((a, b) => a - b);
  anchor = index;
  paint(tiles.slice(from, to + 1));
}

function pass(tile, isPressed) {
  handlers.onPoint(tile);
  if (isPressed && painting !== undefined) paint([tile]);
}

function paint(some) {
  for (const tile of some) selected[painting ? "add" : "delete"](tile);
  redraw();
}

export function redraw() {
  for (const tile of tiles) {
    const name = tile.label || tile.guess;
    const cap = classes.keyCap(name);
    cap.append(tile.label && " ✓");
    cap.hidden = !name;
    tile.button.lastChild.replaceWith(cap);
    tile.button.title = tile.label ? `Labelled ${classes.shown(name)}` : name && `Probably ${classes.shown(name)}`;
    tile.button.ariaPressed = selected.has(tile);
    coloured(tile.button, classes.colourOf(name));
  }
  handlers.onChange();
}

box.style.setProperty("--tile", `${SIDE}px`);
box.style.setProperty("--gap", `${GAP}px`);
document.addEventListener("pointerup", () => (painting = undefined));
