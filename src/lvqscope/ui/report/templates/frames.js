// A click on a frame enlarges it, with the reason written beside each rejected object.

const ZOOM_STEP = 1.5;
const MOST_ZOOM = 12;
const REASON_SIZE = 13; // pixels on the screen
const enlarged = document.getElementById("enlarged");
let shownFrame;
let zoom = 1;

function writeReasons(svg) {
  for (const outline of svg.querySelectorAll(".rejected path")) {
    const { x, y, width, height } = outline.getBBox();
    const frame = svg.viewBox.baseVal;
    const [isRight, isLow] = [x > frame.width / 2, y > frame.height / 2]; // the text points inwards
    const text = document.createElementNS(svg.namespaceURI, "text");
    text.textContent = outline.parentNode.querySelector("title").textContent;
    text.setAttribute("x", isRight ? x + width : x);
    text.setAttribute("y", isLow ? y : y + height);
    text.setAttribute("dy", isLow ? "-.4em" : "1.1em");
    text.setAttribute("text-anchor", isRight ? "end" : "start");
    outline.after(text);
  }
}

// The middle of the view stays where it is.
function zoomTo(wanted) {
  const [pane, svg] = [enlarged.querySelector(".pane"), enlarged.querySelector("svg")];
  const { width, height } = svg.viewBox.baseVal;
  const across = (pane.scrollLeft + pane.clientWidth / 2) / pane.scrollWidth;
  const down = (pane.scrollTop + pane.clientHeight / 2) / pane.scrollHeight;
  zoom = Math.min(Math.max(wanted, 1), MOST_ZOOM);
  const scale = zoom * Math.min(pane.offsetWidth / width, pane.offsetHeight / height);
  svg.parentNode.style.width = `${Math.floor(scale * width)}px`;
  svg.style.fontSize = `${REASON_SIZE / scale}px`;
  pane.scrollTo(across * pane.scrollWidth - pane.clientWidth / 2, down * pane.scrollHeight - pane.clientHeight / 2);
}

function enlarge(frame) {
  if (!frame) return;
  shownFrame = frame;
  const [button, caption] = copy(frame).children;
  const view = element("div.view", ...button.children);
  view.style.cssText = button.style.cssText;
  enlarged.querySelector("figure").replaceChildren(element("div.pane", view), caption);
  if (!enlarged.open) enlarged.showModal();
  writeReasons(view.querySelector("svg"));
  zoomTo(1);
}

const frameActions = {
  previous: () => enlarge(shownFrame.previousElementSibling),
  next: () => enlarge(shownFrame.nextElementSibling),
  smaller: () => zoomTo(zoom / ZOOM_STEP),
  larger: () => zoomTo(zoom * ZOOM_STEP),
  close: () => enlarged.close(),
};
const FRAME_KEYS = { ArrowLeft: "previous", ArrowRight: "next", "-": "smaller", "+": "larger", "=": "larger" };

enlarged.addEventListener("click", (event) => frameActions[event.target.name]?.());
enlarged.addEventListener("keydown", (event) => frameActions[FRAME_KEYS[event.key]]?.());
document.addEventListener("click", (event) => enlarge(event.target.closest("button.view")?.parentNode));
