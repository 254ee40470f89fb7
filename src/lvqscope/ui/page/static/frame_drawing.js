// Draws a frame: its pictures, its objects' outlines, and a scale bar.

import * as classes from "./classes.js";
import { gallery } from "./server.js";

const REJECTED = "#d5dade";
const RIM = "#0006";
const SHADOW = "#000a";
const LONGEST_BAR = 140; // on screen
const MOST_CAPTIONS = 400;

export const classOf = ({ label, guess }) => label || guess;
export const isCounted = (object) => !object.reason && classOf(object) !== gallery.not_an_object;

const paths = new WeakMap();

function pathOf(object) {
  if (!paths.has(object)) {
    const path = new Path2D();
    for (let at = 0; at < object.outline.length; at += 2) path.lineTo(object.outline[at], object.outline[at + 1]);
    path.closePath();
    paths.set(object, path);
  }
  return paths.get(object);
}

const radiusOf = ({ x, y, outline }) => Math.hypot(outline[0] - x, outline[1] - y);
const probe = document.createElement("canvas").getContext("2d");

/** An accepted object if possible, as on the server. */
export function objectAt(objects, { x, y }) {
  const under = objects.filter((object) => probe.isPointInPath(pathOf(object), x, y));
  return under.find(({ reason }) => !reason) ?? under[0];
}

/** `layers` are pictures, each with the `region` that it shows. `clicks` are still being saved. */
export function drawFrame(viewport, { frame, layers, clicks, sought, withReasons }) {
  const { canvas, zoom, region } = viewport;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const inView = frame.objects.filter(
    ({ x, y, outline }) => outline.length && x > region.left - 200 && x < region.right + 200 && y > region.top - 200 && y < region.bottom + 200,
  );

  pen.save();
  pen.translate(viewport.left, viewport.top);
  pen.scale(zoom, zoom);
  for (const { image, region: { left, top, right, bottom } } of layers) pen.drawImage(image, left, top, right - left, bottom - top);
  pen.translate(0.5, 0.5);
  for (const object of inView) drawOutline(pen, object, zoom);
  pen.restore();

  pen.font = "600 11px system-ui, sans-serif";
  pen.lineJoin = "round";
  if (inView.length <= MOST_CAPTIONS) {
    for (const object of inView) drawCaption(pen, viewport, object, withReasons);
  }
  for (const { x, y } of clicks) drawRing(pen, viewport.toCanvas(x, y), 5);
  if (sought) drawRing(pen, viewport.toCanvas(sought.x, sought.y), 2 * radiusOf(sought) * zoom + 6);
  drawScaleBar(pen, viewport, frame.pixel_size);
}

function drawOutline(pen, object, zoom) {
  const path = new Path2D(pathOf(object));
  const counts = isCounted(object);
  if (counts) {
    // A tick at the front.
    const [reach, turn] = [reachTowards(object), (object.angle * Math.PI) / 180];
    const at = (distance) => [object.x + distance * Math.cos(turn), object.y - distance * Math.sin(turn)];
    path.moveTo(...at(reach));
    path.lineTo(...at(reach + 4 / zoom));
  }
  pen.setLineDash(counts ? [] : [3 / zoom, 3 / zoom]);
  const width = counts ? (object.label ? 2.5 : 1.25) : 1;
  const colour = counts ? classes.colourOf(classOf(object)) : REJECTED;
  // With a dark rim, it shows on a bright field too.
  for (const [strokeStyle, pixels] of [[RIM, width + 1.5], [colour, width]]) {
    Object.assign(pen, { strokeStyle, lineWidth: pixels / zoom }).stroke(path);
  }
}

function reachTowards({ x, y, angle, outline }) {
  const [right, up] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  let reach = 0;
  for (let at = 0; at < outline.length; at += 2) reach = Math.max(reach, (outline[at] - x) * right - (outline[at + 1] - y) * up);
  return reach;
}

/** Colours alone would not do for many classes, or for every eye. */
function drawCaption(pen, viewport, object, withReasons) {
  const [x, y] = viewport.toCanvas(object.x, Math.min(...object.outline.filter((_, at) => at % 2)));
  pen.textAlign = "center";
  if (!object.reason) write(pen, classes.keyOf(classOf(object)).toUpperCase(), x, y - 3, classes.colourOf(classOf(object)));
  else if (withReasons) write(pen, object.reason, x, y - 3, REJECTED);
}

function drawRing(pen, [x, y], radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 2 });
  pen.stroke();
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
  pen.textAlign = "left";
  write(pen, `${Number(length.toPrecision(1))} ${pixelSize ? "µm" : "px"}`, x, y - 5, "#fff");
}

function write(pen, text, x, y, colour) {
  Object.assign(pen, { strokeStyle: SHADOW, lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
