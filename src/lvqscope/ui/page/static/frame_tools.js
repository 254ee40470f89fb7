// What a click in a frame will do.

import { markClass } from "./class_panel.js";
import * as classes from "./classes.js";
import { part } from "./dom.js";
import { gallery } from "./server.js";

let tool = "put";
let name = "";

function hint() {
  if (tool === "split") return "Click the centre of each object in a clump.";
  if (tool === "flip") return "Click an object to swap its front and back.";
  if (tool === "remove") return "Click what is no object.";
  if (name) return `Click an object, found or not, to make it “${name}”.`;
  return "Click to add or restore an object. Choose a class to label it too.";
}

export function drawTools() {
  name = classes.find(name) ?? "";
  markClass(tool === "remove" ? gallery.not_an_object : tool !== "flip" && name);
  const pressed = tool === "put" && !name ? "add" : tool;
  for (const button of document.querySelectorAll("[data-tool]"))
    button.ariaPressed = button.dataset.tool === pressed;
  part("tool-hint").textContent = hint();
}

export function chooseClass(chosen) {
  if (chosen === gallery.not_an_object) tool = "remove";
  else [tool, name] = [tool === "split" ? tool : "put", chosen];
  drawTools();
}

export function toggleTool(chosen) {
  if (chosen === "add") [tool, name] = ["put", ""];
  else tool = tool === chosen ? "put" : chosen;
  drawTools();
}

/** The `tool` and the `label` for a click. */
export function toolFor(event) {
  if (event.type === "contextmenu") return { tool: "remove" };
  return { tool: event.shiftKey ? "split" : tool, label: name };
}

for (const button of document.querySelectorAll("[data-tool]"))
  button.onclick = () => toggleTool(button.dataset.tool);
