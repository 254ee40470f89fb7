// A one-page sheet for each sample, put together from the report's own rows, so that the two cannot differ.
// "#sheets/part-1" shows all of a data set's, and "#sheets/part-1/NAME" one.

const SHEET_HEIGHT = 930; // pixels between the margins of Letter, which is shorter than A4
const MOST_CLASSES_IN_ONE_COLUMN = 20;
const sheets = document.getElementById("sheets");

const sheetAddress = (section, ...name) => ["#sheets", section.id, ...name.map(encodeURIComponent)].join("/");
const copies = (root, selector) => [...root.querySelectorAll(selector)].map(copy);

// Reports are read on old phones too, which lack Map.groupBy.
function bySample(nodes) {
  const groups = new Map();
  for (const node of nodes) groups.set(node.dataset.sample, [...(groups.get(node.dataset.sample) ?? []), node]);
  return groups;
}

// The row of shares, turned so that each class has a line, the largest first.
function sharesOf(row) {
  const table = row.closest("table");
  const [name, size, ...cells] = row.cells;
  cells.sort((one, other) => (cellValue(other) || 0) - (cellValue(one) || 0));
  const lines = cells.map((cell) => {
    const share = copy(cell);
    if (cell.style.length && !cell.querySelector(".interval")) share.append(element("div.interval"));
    const heading = element("th", table.rows[0].cells[cell.cellIndex].textContent);
    return element("tr", heading, share, element("td", element("small", cell.title)));
  });
  const columns = Math.min(Math.ceil(lines.length / MOST_CLASSES_IN_ONE_COLUMN), 3);
  const length = Math.ceil(lines.length / columns);
  const parts = Array.from({ length: columns }, (_, column) =>
    element("table.bars.tight", element("tbody", ...lines.slice(column * length, (column + 1) * length))),
  );
  return [
    element("h2", "Shares, with 95% intervals"),
    element("p", `Objects in the sum: ${size.textContent.trim()} `, ...copies(name, "small, .badge")),
    element(columns > 1 ? "div.abreast.narrow" : "div.abreast", ...parts),
    ...(size.textContent.includes("*") ? copies(row.closest("section"), ".few") : []),
  ];
}

// Without the sample's name, and without the reasons for which nothing was rejected.
function excerptOf(table, rows) {
  const columns = [...table.rows[0].cells].slice(1).filter(
    (heading) => !heading.matches(".optional") || rows.some((row) => cellValue(row.cells[heading.cellIndex])),
  );
  const headings = columns.map(({ textContent, className }) => Object.assign(element("th", textContent), { className }));
  const lines = rows.map((row) => element("tr", ...columns.map(({ cellIndex }) => copy(row.cells[cellIndex]))));
  return [
    element("h2", table.dataset.title),
    element("table.tight", element("thead", element("tr", ...headings)), element("tbody", ...lines)),
  ];
}

function sheetsOf(section, only) {
  const tables = [...section.querySelectorAll("table.samples")];
  const rows = tables.map((table) => bySample(table.querySelectorAll("tr[data-sample]")));
  const frames = bySample(section.querySelectorAll(".frames figure"));
  const shared = element(
    "footer",
    ...(section.querySelector(".summary ul") ? [element("h2", "How far to trust this data set's results")] : []),
    ...copies(section, ".summary ul, .warnings, .identity"),
    copy(document.querySelector(".stamp")),
  );
  const names = [...(rows[0]?.keys() ?? [])].filter((name) => name === (only ?? name));
  return names.map((name) => {
    const parts = tables.flatMap((table, place) => {
      const own = rows[place].get(name);
      return !own ? [] : table.matches(".shares") ? sharesOf(own[0]) : excerptOf(table, own);
    });
    const usual = frames.get(name)?.find((frame) => !frame.matches(".doubtful")) ?? frames.get(name)?.[0];
    const dataset = element("p", "A sample of ", ...[...section.querySelector("h1").childNodes].map(copy));
    const content = [element("h1", name), dataset, ...parts, ...(usual ? [copy(usual)] : []), copy(shared)];
    return element("article.sheet", element("div", ...content));
  });
}

// A sheet that would run over its page is printed smaller. Nothing is left out.
function fitToPages(articles) {
  const zooms = articles.map(({ firstChild: content }) =>
    Math.min(SHEET_HEIGHT / content.scrollHeight, content.clientWidth / content.scrollWidth, 1),
  );
  articles.forEach((article, place) => (article.firstChild.style.zoom = zooms[place]));
}

function showSheets() {
  const [kind, part, name] = location.hash.split("/");
  const section = kind === "#sheets" && document.getElementById(part);
  const articles = section ? sheetsOf(section, name && decodeURIComponent(name)) : [];
  sheets.querySelector(".pile").replaceChildren(...articles);
  sheets.hidden = !articles.length;
  document.querySelectorAll("nav, main").forEach((behind) => (behind.inert = !sheets.hidden));
  sheets.scrollTo(0, 0);
  fitToPages(articles);
}

for (const section of document.querySelectorAll("section")) {
  for (const row of section.querySelectorAll("tr[data-sample]")) {
    row.querySelector("a").href = sheetAddress(section, row.dataset.sample);
  }
  const all = Object.assign(element("a", "All sheets, to print"), { href: sheetAddress(section) });
  section.querySelector(".controls:has(+ .scroll > .samples)")?.append(all);
}
let cameFromReport = false;
addEventListener("hashchange", () => {
  cameFromReport = true;
  showSheets();
});
sheets.querySelector("[name=print]").addEventListener("click", () => print());
sheets.querySelector("[name=close]").addEventListener("click", () => {
  if (cameFromReport) history.back();
  else location.hash = location.hash.split("/")[1];
});
showSheets();
