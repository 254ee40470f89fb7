// What keys and clicks do. The page moves on only after the server has put the answer on disk.

import * as classes from "./classes.js";
import { ask, gallery } from "./server.js";
import { drawCard, drawClasses, drawError, drawProgress, part, withPictures } from "./view.js";

const POLL_MS = 1500;

let mode = "label";
let card = null; // on screen
let ahead = []; // promises of the cards to come, whose pictures load while the user looks at this one
let counts = new Map();
let busy = false;
const history = [];

async function fetchCard() {
  const next = await ask("next", { mode, showing: card?.row ?? null });
  return next && withPictures(next);
}

function show(next) {
  card = next;
  drawCard(card, mode);
  if (card && !ahead.length) ahead.push(fetchCard().catch(() => null));
}

async function advance() {
  show((await ahead.shift()) ?? (await fetchCard()));
}

function showStatus(status) {
  counts = new Map(status.counts);
  classes.add([...counts.keys()]);
  drawClasses(counts);
  drawProgress(status);
}

/** One action at a time: a key pressed during another was meant for an object not yet seen. */
async function act(action) {
  if (busy) return;
  busy = true;
  try {
    await action();
    drawError("");
  } catch (error) {
    drawError(error.message);
  } finally {
    busy = false;
  }
}

async function store(what, question, confirmation) {
  part("saved").textContent = "";
  const reply = await ask(what, question).catch((error) => {
    throw new Error(`Not saved. ${error.message}`);
  });
  part("saved").textContent = confirmation;
  showStatus(reply.status);
  return reply;
}

const label = (name) =>
  act(async () => {
    if (!card) return advance();
    const confirmation = name ? `✓ Saved as “${classes.shown(name)}”` : "Skipped";
    const { previous } = await store("answer", { row: card.row, label: name, chosen: card.chosen }, confirmation);
    history.push({ card, mode, previous });
    part("undo").disabled = false;
    await advance();
  });

const skip = () => label(mode === "review" ? card?.label : "");

const undo = () =>
  act(async () => {
    const last = history.at(-1);
    if (!last) return;
    await store("undo", { row: last.card.row, previous: last.previous }, "Undone");
    history.pop();
    part("undo").disabled = !history.length;
    ahead = card && last.mode === mode ? [card, ...ahead] : [];
    mode = last.mode;
    show(last.card);
  });

const setMode = (wanted) =>
  act(async () => {
    if (card && wanted === mode) return;
    [mode, card, ahead] = [wanted, null, []];
    await advance();
  });

const COMMANDS = new Map([
  [" ", skip],
  ["z", undo],
  ["backspace", undo],
  ["l", () => setMode("label")],
  ["t", () => setMode("test")],
  ["r", () => setMode("review")],
  ["n", () => part("class-name").focus()],
]);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") part("class-name").blur();
  if (event.target === part("class-name") || event.ctrlKey || event.metaKey || event.altKey) return;
  // The top row counts as digits on every layout, also where digits need Shift.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
  const name = classes.classOf(key);
  const command = name ? () => label(name) : COMMANDS.get(key);
  if (!command) return;
  event.preventDefault();
  if (!event.repeat) command();
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  button?.blur(); // or Enter would press it again
  if (button?.matches(".choice")) label(button.value);
  if (button?.matches(".mode")) setMode(button.value);
  if (button?.matches(".remove")) {
    classes.remove(button.value);
    drawClasses(counts);
    drawCard(card, mode);
  }
});

part("class-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const input = part("class-name");
  const text = input.value.trim().replace(/\s+/g, " ");
  const known = classes.find(text);
  input.value = "";
  input.blur();
  if (known) label(known);
  else if (text) classes.add([text]);
  drawClasses(counts);
});

part("reject").onclick = () => label(gallery.not_an_object);
part("skip").onclick = skip;
part("undo").onclick = undo;

part("dataset").textContent = gallery.name;
document.title = `${gallery.name} · lvqscope`;
classes.add([], gallery.classes);
await act(async () => {
  showStatus(await ask("status"));
  await advance();
});
if (!classes.names().length) part("class-name").focus();
// The model is refitted in the background, and other tabs add labels. Only actions report errors.
setInterval(() => ask("status").then(showStatus, () => {}), POLL_MS);
