// The list of classes, the box that names them, and the dialog that renames them.

import { enqueue, store } from "./actions.js";
import * as classes from "./classes.js";
import { element, number, part } from "./dom.js";
import { gallery } from "./server.js";
import { onStatus, refresh, status } from "./status.js";
import { current } from "./views.js";

const MANY_CLASSES = 8;
const box = part("class-name");

let drawn;
let marked;

/** Shows which class a click in a frame gives. */
export function markClass(name) {
  marked = name;
  for (const button of document.querySelectorAll(".choose, #reject"))
    button.ariaPressed = button.value === name;
}

function drawClasses() {
  // Replacing a button between press and release would swallow the click.
  const content = JSON.stringify(status.classes.map(({ name, key }) => [name, key]));
  if (content !== drawn) {
    drawn = content;
    part("classes").className = status.classes.length > MANY_CLASSES ? "many" : "";
    part("classes").replaceChildren(...classes.names().map(line));
    part("class-names").replaceChildren(...classes.names().map((value) => element("option", { value })));
    markClass(marked);
  }
  part("classes")
    .querySelectorAll(".note")
    .forEach((count, index) => (count.textContent = number(status.classes[index].labels)));
}

function line(name) {
  const parts = [
    classes.keyCap(name),
    element("span", { className: "name" }, name),
    element("span", { className: "note" }),
  ];
  const edit = { className: "edit", title: "Rename, merge or remove", onclick: () => offerRenaming(name) };
  return element(
    "div",
    { className: "class" },
    element("button", { className: "choose choice", value: name }, ...parts),
    element("button", edit, "✎"),
  );
}

const change = (old, name, confirmation) =>
  enqueue(async () => {
    await store("classes", { old, new: name }, confirmation, () => current.classesChanged?.());
    await refresh();
    if (old !== null) await current.classesChanged?.();
  });

function offerRenaming(name) {
  part("rename-title").textContent = `Rename “${name}”`;
  part("new-name").value = name;
  part("rename-form").onsubmit = ({ submitter }) => {
    const wanted = part("new-name").value.trim();
    if (submitter.value === "remove") change(name, null, `Removed “${name}”`);
    if (submitter.value === "rename" && wanted !== name) change(name, wanted, `“${name}” is now “${wanted}”`);
  };
  part("renaming").showModal();
  part("new-name").select();
}

const typed = () => box.value.trim().replace(/\s+/g, " ");
const completion = (text) =>
  classes.names().find((name) => classes.folded(name).startsWith(classes.folded(text)));

function hint() {
  const text = typed();
  if (document.activeElement !== box) return "";
  if (!text) return "Press Enter after each name, and Esc when you are done.";
  if (classes.find(text)) return `Enter chooses “${classes.shown(classes.find(text))}”.`;
  if (completion(text)) return `Enter completes this to “${completion(text)}”. Shift+Enter adds “${text}”.`;
  return `Enter adds the class “${text}”.`;
}

const drawHint = () => (part("name-hint").textContent = hint());

// The box keeps the focus, or the letters of a second name would be taken for answers.
function submit(asTyped) {
  const text = typed();
  const known = classes.find(text);
  box.value = "";
  if (!text) box.blur();
  else if (known) current.choose?.(known);
  else if (completion(text) && !asTyped) box.value = completion(text);
  else change(null, text, `Added “${text}”`);
  drawHint();
}

part("class-form").onsubmit = (event) => event.preventDefault();
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.repeat && !event.isComposing) submit(event.shiftKey);
});
box.oninput = box.onfocus = drawHint;
// Later, since the buttons below the hint would move away from under a click.
box.onblur = () => setTimeout(drawHint, 300);
Object.assign(part("reject"), { value: gallery.not_an_object, className: "choice" });
onStatus(drawClasses);
