// The Frames view: go through the frames, correct their objects, and say when one is complete.

import { act, enqueue, say, store } from "./actions.js";
import * as classes from "./classes.js";
import { counted, element, number as written, part } from "./dom.js";
import * as canvas from "./frame_canvas.js";
import { classOf, isCounted } from "./frame_drawing.js";
import { chooseClass, drawTools, toggleTool, toolFor } from "./frame_tools.js";
import { ask, gallery } from "./server.js";
import { status } from "./status.js";
import { register, remember, reveal } from "./views.js";

const ZOOM_STEP = 1.5;
const DONE = { put: "✓ Saved", split: "✓ Split off", remove: "✓ Removed", flip: "✓ Flipped" };

let list = [];
let frame = null;
let nearby = new Map(); // promises of the frames that a key leads to, by their number
let suggestion;
const passed = new Set(); // suggested already

const neighbour = (step) =>
  list.at((list.findIndex(({ number }) => number === frame.number) + step) % list.length).number;
const fetchFrame = (number) => Promise.all([ask(`frames/${number}`), canvas.loadPicture(number)]);

/** What can wait must not take the processor from what the user is waiting for. */
const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

async function open(number, row) {
  const early = await nearby.get(number);
  const [next, image] = early ?? (await fetchFrame(number));
  frame = next;
  canvas.show(frame, image, row);
  drawSummary();
  remember("frames", { frame: number });
  await painted();
  if (early) renew(await ask(`frames/${number}`), false); // the model has learned since
  suggestion = ask("frames/suggested", { passed: [...passed, number] }).catch(() => null);
  suggestion.then(lookAhead);
}

function lookAhead(suggested) {
  const wanted = [suggested, neighbour(1), neighbour(-1)].filter(
    (number) => number !== null && number !== frame.number,
  );
  nearby = new Map(
    wanted.map((number) => [number, nearby.get(number) ?? fetchFrame(number).catch(() => null)]),
  );
}

/** Completing a frame confirms its colours, so one that the user has looked at must not change by itself. */
function renew(next, keepGuesses = true) {
  if (next.number !== frame.number) return;
  const seen = new Map(frame.objects.map(({ row, guess }) => [row, guess]));
  for (const object of keepGuesses ? next.objects : []) object.guess = seen.get(object.row) || object.guess;
  if (JSON.stringify(next) === JSON.stringify(frame)) return;
  frame = next;
  canvas.replace(frame);
  drawSummary();
}

function returnTo(number) {
  return async () => {
    reveal("frames", { frame: number });
    nearby.delete(number);
    await (number === frame.number ? renew(await ask(`frames/${number}`)) : open(number));
  };
}

function click(place, event) {
  const { number } = frame;
  const use = toolFor(event);
  const request = { ...(use.tool === "split" ? place : canvas.meant(place)), ...use };
  canvas.clicks.add(request);
  canvas.redraw();
  enqueue(async () =>
    renew(await store(`frames/${number}/click`, request, DONE[request.tool], returnTo(number))),
  ).then(() => {
    canvas.clicks.delete(request);
    canvas.redraw();
  });
}

/** It waits for any clicks that are being saved, but a second press is not meant for the next frame. */
function complete(labelledOnly) {
  const { number } = frame;
  enqueue(async () => {
    if (number !== frame.number) return;
    const shown = frame.objects.map((object) =>
      labelledOnly ? object.label || gallery.not_an_object : classOf(object),
    );
    const question = { version: frame.version, shown };
    await store(`frames/${number}/complete`, question, `✓ ${frame.name} is complete`, returnTo(number)).catch(
      async (error) => {
        await returnTo(number)();
        throw error;
      },
    );
    frame.complete = true;
    drawSummary();
    await suggest();
  });
}

async function suggest() {
  const number = await suggestion;
  passed.add(frame.number);
  if (number !== null) return open(number);
  passed.clear();
  await open(frame.number);
  say("No other frame is left to suggest. Update the results (U).");
}

function drawSummary() {
  const counts = Map.groupBy(frame.objects.filter(isCounted), classOf);
  const names = [...counts.keys()].sort();
  const tally = names.map((name) => `${written(counts.get(name).length)} ${name || "without a class"}`);
  const state = frame.complete ? "Complete. " : frame.in_full ? "Marked in your own files. " : "";
  part("frame-summary").textContent = `${state}${tally.join(", ") || "No objects"}.`;
  part("frame-summary").title = part("frame-summary").textContent;
  part("reopen").hidden = !frame.complete;
  part("frame-list").value = frame.number;
  part("frame-list").selectedOptions[0].text = listed({
    name: frame.name,
    done: frame.complete || frame.in_full,
  });
}

const listed = ({ name, done }) => (done ? `✓ ${name}` : name);

function teachingNote({ frames, corrections, frames_needed, corrections_needed, worthwhile, possible }) {
  const work = `${counted(frames, "frame")} complete, with ${counted(corrections, "object")} added or removed.`;
  if (!possible)
    return `${work} This data set keeps its detector, so corrections count for their own frames.`;
  if (worthwhile)
    return `${work} Updating the results teaches the detector with them. About 100 objects are a good start.`;
  return `${work} From ${frames_needed} frames and ${corrections_needed} such objects on, they teach the detector.`;
}

let guessed;

function onStatus() {
  part("teaching").textContent = teachingNote(status.teaching);
  part("complete-labelled").hidden = !classes.names().length;
  const lacksGuesses = frame?.objects.some((object) => object.row >= 0 && !classOf(object));
  if (status.guessed !== guessed && lacksGuesses) {
    const asked = frame;
    ask(`frames/${frame.number}`).then(
      (next) => frame === asked && renew(next),
      () => {},
    );
  }
  guessed = status.guessed;
}

async function enter({ frame: wanted, sample, row }) {
  drawTools();
  onStatus(status);
  list = await ask("frames");
  const groups = [...Map.groupBy(list, (one) => one.sample)].map(([label, frames]) =>
    element("optgroup", { label }, ...frames.map((one) => new Option(listed(one), one.number))),
  );
  part("frame-list").replaceChildren(...groups);
  nearby.clear();
  if (row !== undefined) return open(await ask(`frames/of/${row}`), Number(row));
  const named = list.find((one) => String(one.number) === wanted || one.sample === sample) ?? frame;
  return open(named?.number ?? (await ask("frames/suggested", { passed: [] })) ?? list[0].number);
}

const step = (by) => enqueue(() => open(neighbour(by)));

part("previous-frame").onclick = () => step(-1);
part("next-frame").onclick = () => step(1);
part("suggest").onclick = () => act(suggest);
part("frame-list").onchange = ({ target: { value } }) => enqueue(() => open(Number(value)));
part("complete").onclick = () => complete(false);
part("complete-labelled").onclick = () => complete(true);
part("reopen").onclick = () =>
  act(async () =>
    renew(await store(`frames/${frame.number}/reopen`, {}, "Reopened", returnTo(frame.number))),
  );
canvas.listen(click);

if (gallery.has_frames) {
  register("frames", {
    section: "frames",
    enter,
    classesChanged: async () => {
      drawTools();
      nearby.clear();
      renew(await ask(`frames/${frame.number}`), false);
    },
    choose: chooseClass,
    onStatus,
    keys: new Map([
      ["arrowleft", () => step(-1)],
      ["arrowright", () => step(1)],
      ["arrowup", () => canvas.stepFocus(1)],
      ["arrowdown", () => canvas.stepFocus(-1)],
      ["+", () => canvas.viewport.zoomBy(ZOOM_STEP)],
      ["=", () => canvas.viewport.zoomBy(ZOOM_STEP)],
      ["-", () => canvas.viewport.zoomBy(1 / ZOOM_STEP)],
      [" ", () => act(suggest)],
      ["enter", (event) => complete(event.shiftKey)],
      ["p", () => toggleTool("split")],
      ["v", () => toggleTool("flip")],
    ]),
  });
}
