// Helpers for drawing. Users' text only ever enters the page as text nodes.

export const part = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function coloured(made, colour) {
  made.style.setProperty("--colour", colour);
  return made;
}

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A share with its interval, on a scale from 0 to 1. */
export function intervalBar(share, low, high) {
  const range = element("span");
  const estimate = element("span", { className: "estimate" });
  Object.assign(range.style, { left: percent(low, 1), right: percent(1 - high, 1) });
  estimate.style.left = percent(share, 1);
  return element("div", { className: "interval" }, range, estimate);
}
