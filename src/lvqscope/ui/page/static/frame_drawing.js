// Draws a frame: its pictures, its objects' outlines, and a scale bar.

import * as classes from "./classes.js";
import { gallery } from "./server.js";

const REJECTED = "#d5dade";
const RIM = "#0009";
const SHADOW = "#000a";
// On screen, in pixels.
const LONGEST_BAR = 140;
const TEXT_HEIGHT = 11;
const TICK = 4;
const SMALLEST_OUTLINED = 9; // in radius. An outline would hide a smaller object, so that gets a ring around it.
const RING_GAP = 4;

const MOST_CAPTIONS = 400;

export const classOf = ({ label, guess }) => label || guess;
export const isCounted = (object) => !object.reason && classOf(object) !== gallery.not_an_object;

const shapes = new WeakMap();

/** Its outline's `path`, its `top`, and how far it reaches from the centre at most and towards the `front`. */
function shapeOf(object) {
  if (!shapes.has(object)) {
    const { x, y, angle, outline } = object;
    const ahead = [Math.cos((angle * Math.PI) / 180), -Math.sin((angle * Math.PI) / 180)];
    const shape = { path: new Path2D(), ahead, top: y, radius: 0, front: 0 };
    for (let at = 0; at < outline.length; at += 2) {
      const [right, down] = [outline[at] - x, outline[at + 1] - y];
      shape.path.lineTo(x + right, y + down);
      shape.top = Math.min(shape.top, y + down);
      shape.radius = Math.max(shape.radius, Math.hypot(right, down));
      shape.front = Math.max(shape.front, right * ahead[0] + down * ahead[1]);
    }
    shape.path.closePath();
    shapes.set(object, shape);
  }
  return shapes.get(object);
}

function touches(object, { left, top, right, bottom }) {
  const [{ x, y }, { radius }] = [object, shapeOf(object)];
  return radius > 0 && x + radius > left && x - radius < right && y + radius > top && y - radius < bottom;
}

const probe = document.createElement("canvas").getContext("2d");

/** An accepted object if possible, as on the server. */
export function objectAt(objects, { x, y }) {
  const near = objects.filter((object) => touches(object, { left: x, top: y, right: x, bottom: y }));
  const under = near.filter((object) => probe.isPointInPath(shapeOf(object).path, x, y));
  return under.find(({ reason }) => !reason) ?? under[0];
}

const isRinged = (object, zoom) => shapeOf(object).radius * zoom < SMALLEST_OUTLINED;
const ringRadius = (object, zoom) => shapeOf(object).radius + RING_GAP / zoom;

/** A place within a ring, but beside its object, means that object's centre. */
export function snapped(objects, place, zoom) {
  if (objectAt(objects, place)) return place;
  const distance = ({ x, y }) => Math.hypot(x - place.x, y - place.y);
  const [nearest] = objects
    .filter((one) => one.outline.length && isRinged(one, zoom) && distance(one) < ringRadius(one, zoom))
    .sort((one, other) => distance(one) - distance(other));
  return nearest ? { x: nearest.x, y: nearest.y } : place;
}

/** `layers` are pictures, each with the `region` that it shows. `clicks` are still being saved. */
export function drawFrame(viewport, { layers, objects, clicks, sought, withReasons, pixelSize }) {
  const { canvas, zoom, region } = viewport;
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  const inView = objects.filter((object) => touches(object, region));

  pen.save();
  pen.translate(viewport.left, viewport.top);
  pen.scale(zoom, zoom);
  for (const { image, region: shown } of layers) {
    pen.drawImage(image, shown.left, shown.top, shown.right - shown.left, shown.bottom - shown.top);
  }
  pen.translate(0.5, 0.5);
  for (const object of inView) drawOutline(pen, object, zoom);
  pen.restore();

  Object.assign(pen, { font: `600 ${TEXT_HEIGHT}px system-ui, sans-serif`, lineJoin: "round" });
  if (inView.length <= MOST_CAPTIONS) drawCaptions(pen, viewport, inView, withReasons);
  for (const { x, y, label } of clicks)
    drawRing(pen, viewport.toCanvas(x, y), 5, classes.colourOf(label ?? ""));
  if (sought) drawRing(pen, viewport.toCanvas(sought.x, sought.y), 1.5 * shapeOf(sought).radius * zoom + 6);
  if (viewport.box)
    drawBox(
      pen,
      viewport.box.map(({ x, y }) => viewport.toCanvas(x, y)),
    );
  drawScaleBar(pen, viewport, pixelSize);
}

/** The outline, or the ring that stands for it at this zoom, with its `top` and its reach to the `front`. */
function markOf(object, zoom) {
  const shape = shapeOf(object);
  if (!isRinged(object, zoom)) return { ...shape, path: new Path2D(shape.path) };
  const [path, radius] = [new Path2D(), ringRadius(object, zoom)];
  path.arc(object.x, object.y, radius, 0, 2 * Math.PI);
  return { ...shape, path, top: object.y - radius, front: radius };
}

function drawOutline(pen, object, zoom) {
  const [{ ahead, front, path }, counts] = [markOf(object, zoom), isCounted(object)];
  if (counts) {
    const towardsFront = (distance) => [object.x + distance * ahead[0], object.y + distance * ahead[1]];
    path.moveTo(...towardsFront(front));
    path.lineTo(...towardsFront(front + TICK / zoom));
  }
  pen.setLineDash(counts ? [] : [3 / zoom, 3 / zoom]);
  const width = counts ? (object.label ? 3 : 1.5) : 1;
  // With a dark rim, it shows on a bright field too.
  Object.assign(pen, { strokeStyle: RIM, lineWidth: (width + 1.5) / zoom }).stroke(path);
  const strokeStyle = counts ? classes.colourOf(classOf(object)) : REJECTED;
  Object.assign(pen, { strokeStyle, lineWidth: width / zoom }).stroke(path);
}

/** Colours alone would not do for many classes, or for every eye. A caption without room waits for a zoom. */
function drawCaptions(pen, viewport, objects, withReasons) {
  const taken = [];
  for (const object of objects.toSorted((one, other) => one.reason.length - other.reason.length)) {
    const text = object.reason || classes.keyOf(classOf(object)).toUpperCase();
    if (!text || (object.reason && !withReasons)) continue;
    const [centre, top] = viewport.toCanvas(object.x, markOf(object, viewport.zoom).top);
    const { width } = pen.measureText(text);
    const x = Math.min(Math.max(centre - width / 2, 0), viewport.canvas.clientWidth - width);
    const y = Math.max(top - 3, TEXT_HEIGHT);
    if (taken.some((box) => Math.abs(box.y - y) < TEXT_HEIGHT && x < box.x + box.width && box.x < x + width))
      continue;
    taken.push({ x, y, width });
    write(pen, text, x, y, object.reason ? REJECTED : classes.colourOf(classOf(object)));
  }
}

function drawRing(pen, [x, y], radius, colour = "#fff") {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
  pen.stroke();
}

function drawBox(pen, [[left, top], [right, bottom]]) {
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 }).strokeRect(left, top, right - left, bottom - top);
}

function drawScaleBar(pen, { canvas, zoom }, pixelSize) {
  const perUnit = zoom / (pixelSize ?? 1);
  const power = 10 ** Math.floor(Math.log10(LONGEST_BAR / perUnit));
  const length = [5, 2, 1].map((step) => step * power).find((units) => units * perUnit <= LONGEST_BAR);
  const [x, y] = [14, canvas.clientHeight - 14];
  pen.fillStyle = SHADOW;
  pen.fillRect(x - 1, y - 1, length * perUnit + 2, 6);
  pen.fillStyle = "#fff";
  pen.fillRect(x, y, length * perUnit, 4);
  write(pen, `${Number(length.toPrecision(1))} ${pixelSize ? "µm" : "px"}`, x, y - 5, "#fff");
}

function write(pen, text, x, y, colour) {
  Object.assign(pen, { strokeStyle: SHADOW, lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
