// Keeps the canvas showing one frame: at any zoom, in any focus plane, and with what lies under the pointer.

import * as classes from "./classes.js";
import { part } from "./dom.js";
import { drawFrame, objectAt, snapped } from "./frame_drawing.js";
import { address } from "./server.js";
import { Viewport } from "./viewport.js";

const RESTING_MS = 120;
const SOUGHT_ZOOM = 3;
const ALL_PLANES = -1;

export const clicks = new Set();

let frame;
let overview;
let detail = null; // the part in view at full resolution, if the overview is reduced
let sought = null;
let resting;
let isDue = false;
let onClick;

const plane = () => Number(part("plane").value);

export const meant = (place) => snapped(frame.objects, place, viewport.zoom);

export const viewport = new Viewport(part("canvas"), {
  onMove() {
    redraw();
    clearTimeout(resting);
    resting = setTimeout(() => sharpen().catch(() => {}), RESTING_MS);
  },
  onPoint: (place) => (part("hover").textContent = frame ? describe(objectAt(frame.objects, meant(place))) : ""),
  onClick(place, event) {
    const isInside =
      frame && place.x >= 0 && place.y >= 0 && place.x <= frame.width - 1 && place.y <= frame.height - 1;
    if (isInside) onClick(place, event);
  },
});

export function listen(handler) {
  onClick = handler;
}

export function loadPicture(number, query = {}) {
  // Decoded once and off the main thread, where a canvas would decode an image as it draws it.
  return fetch(address(`frames/${number}.jpg?${new URLSearchParams(query)}`))
    .then((response) => response.blob())
    .then(createImageBitmap)
    .catch(() => {
      throw new Error("This frame's picture cannot be read. Has its file been moved?");
    });
}

/** `row` is an object to zoom in on. */
export function show(next, image, row) {
  [frame, overview, detail] = [next, image, null];
  sought = frame.objects.find((object) => object.row === row);
  part("focus").hidden = frame.planes < 2;
  Object.assign(part("plane"), { max: frame.planes - 1, value: ALL_PLANES });
  part("plane-name").value = "all";
  part("hover").textContent = "";
  viewport.fit(frame);
  if (sought) viewport.centreOn(sought, Math.max(SOUGHT_ZOOM * viewport.zoom, 1));
}

/** For the same frame with other objects. */
export function replace(next) {
  frame = next;
  part("hover").textContent = "";
  redraw();
}

export function redraw() {
  if (isDue || !frame) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    if (!viewport.zoom) return; // another view is showing
    const whole = { image: overview, region: { left: 0, top: 0, right: frame.width, bottom: frame.height } };
    const layers = detail ? [whole, detail] : [whole];
    const objects = part("outlines").checked ? frame.objects : [];
    const withReasons = part("reasons").checked;
    drawFrame(viewport, { layers, objects, clicks, sought, withReasons, pixelSize: frame.pixel_size });
    Object.assign(part("canvas").dataset, { frame: frame.number, version: frame.version });
  });
}

export function stepFocus(step) {
  part("plane").value = plane() + step;
  refocus();
}

const inPlane = (wanted) => (wanted === ALL_PLANES ? {} : { plane: wanted });

async function refocus() {
  const [{ number, planes }, wanted] = [frame, plane()];
  part("plane-name").value = wanted === ALL_PLANES ? "all" : `${wanted + 1} of ${planes}`;
  const image = await loadPicture(number, inPlane(wanted));
  if (number !== frame.number || wanted !== plane()) return;
  [overview, detail] = [image, null];
  viewport.onMove();
  if (wanted + 1 < planes) loadPicture(number, inPlane(wanted + 1)); // into the browser's cache
}

async function sharpen() {
  if (!frame || overview.width >= Math.min(frame.width, frame.width * viewport.zoom * devicePixelRatio))
    return;
  const [base, { region }] = [overview, viewport];
  const image = await loadPicture(frame.number, { ...region, ...inPlane(plane()) });
  if (base !== overview) return;
  detail = { image, region };
  redraw();
}

function describe(object) {
  if (!object) return "";
  if (object.reason) return `Not counted: ${object.reason}`;
  if (object.label) return `Labelled: ${classes.shown(object.label)}`;
  return object.guess ? `Probably: ${classes.shown(object.guess)}` : "Counted, without a class";
}

part("plane").oninput = refocus;
part("outlines").onchange = part("reasons").onchange = redraw;
