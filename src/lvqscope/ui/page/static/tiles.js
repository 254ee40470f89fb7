// A sheet of small pictures, of which any can be selected.
//
// The view that shows it has `reload()`, and may have `onSelection()` and `onOpen(tile)`.

import { enqueue } from "./actions.js";
import * as classes from "./classes.js";
import { coloured, element, part } from "./dom.js";
import { address, picture } from "./server.js";
import { current } from "./views.js";

const SIDE = 92;
const SIDE_WITH_SURROUNDINGS = 140;
const PREVIEW_MS = 150;
const GAP = 4;
const box = part("tiles");

export const selected = new Set();

let tiles = [];
let anchor = 0;
let painting; // whether dragging selects or deselects
let pointing;

const side = () => (part("nearby").checked ? SIDE_WITH_SURROUNDINGS : SIDE);

/** As many as can be seen at once, since nothing unseen may be confirmed. */
export function capacity() {
  const fitting = (length) => Math.max(Math.floor((length + GAP) / (side() + GAP)), 1);
  return fitting(box.clientWidth) * fitting(box.clientHeight);
}

export const isInView = (tile) =>
  tile.button.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom + 1;

export async function show(given, whenEmpty) {
  const images = given.map((tile) => element("img", { src: tile.picture, alt: "" }));
  await Promise.allSettled(images.map((image) => image.decode()));
  // These are cut from the frames, which takes a while.
  if (part("nearby").checked)
    given.forEach(({ row }, index) => (images[index].src = address(`nearby/${row}.jpg`)));
  box.style.setProperty("--tile", `${side()}px`);
  tiles = given;
  tiles.forEach((tile, index) => {
    tile.button = element("button", { className: "tile" }, images[index], element("kbd"));
    tile.button.dataset.row = tile.row;
    tile.button.addEventListener(
      "pointerdown",
      (event) => event.button === 0 && press(index, event.shiftKey),
    );
    tile.button.onpointerenter = (event) => pass(tile, event.buttons === 1);
    // A click without a pointer comes from the keyboard.
    tile.button.addEventListener("click", (event) => event.detail || press(index, event.shiftKey));
    tile.button.ondblclick = () => current.onOpen?.(tile);
  });
  box.replaceChildren(
    ...(tiles.length ? tiles.map(({ button }) => button) : [element("p", { className: "empty" }, whenEmpty)]),
  );
  select([]);
}

export function select(wanted) {
  selected.clear();
  for (const tile of wanted) selected.add(tile);
  redraw();
}

export const SELECTION_KEYS = [
  ["ctrl+a", () => select(tiles.filter((tile) => !tile.label && isInView(tile)))],
  ["escape", () => select([])],
];

function press(index, isRange) {
  painting = isRange || !selected.has(tiles[index]);
  const [from, to] = [isRange ? anchor : index, index].sort((a, b) => a - b);
  anchor = index;
  paint(tiles.slice(from, to + 1));
}

function pass(tile, isPressed) {
  clearTimeout(pointing);
  pointing = setTimeout(() => {
    part("preview").hidden = false;
    part("preview").replaceChildren(picture(`surroundings/${tile.row}.jpg`));
  }, PREVIEW_MS);
  if (isPressed && painting !== undefined) paint([tile]);
}

function paint(some) {
  for (const tile of some) selected[painting ? "add" : "delete"](tile);
  redraw();
}

function redraw() {
  for (const tile of tiles) {
    const name = tile.label || tile.guess;
    const cap = classes.keyCap(name);
    cap.append(tile.label && " ✓");
    cap.hidden = !name;
    tile.button.lastChild.replaceWith(cap);
    tile.button.title = tile.label
      ? `Labelled ${classes.shown(name)}`
      : name && `Probably ${classes.shown(name)}`;
    tile.button.ariaPressed = selected.has(tile);
    coloured(tile.button, classes.colourOf(name));
  }
  current.onSelection?.();
}

part("nearby").onchange = () => enqueue(() => current.reload());
box.style.setProperty("--gap", `${GAP}px`);
document.addEventListener("pointerup", () => (painting = undefined));
