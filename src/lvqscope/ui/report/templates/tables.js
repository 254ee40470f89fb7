// Tables with a row for each sample can be searched and sorted.

const FEWEST_ROWS_TO_SEARCH = 3;

function cellValue(cell) {
  return parseFloat(cell.style.getPropertyValue("--at") || cell.textContent.replaceAll(",", ""));
}

// Names sort naturally and numbers by size. An empty cell comes last either way.
function sortRows(table, rows, column, descending) {
  const sign = descending ? -1 : 1;
  const isNumeric = column > 0 && rows.some((row) => row.cells[column].matches(".number, [style]"));
  const keyed = rows.map((row) => {
    const cell = row.cells[column];
    return [isNumeric ? cellValue(cell) : column ? cell.textContent : row.dataset.sample, row];
  });
  keyed.sort(([one], [other]) =>
    isNumeric ? isNaN(one) - isNaN(other) || sign * (one - other) : sign * naturally(one, other),
  );
  table.tBodies[0].append(...keyed.map(([, row]) => row));
  [...table.rows[0].cells].forEach((heading, place) => {
    heading.ariaSort = place === column ? (descending ? "descending" : "ascending") : null;
  });
}

function makeSortable(table, rows, key) {
  [...table.rows[0].cells].forEach((heading, column) => {
    const button = element("button", ...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      choices[key] = [column, heading.ariaSort ? heading.ariaSort === "ascending" : column > 0];
      saveChoices();
      sortRows(table, rows, ...choices[key]);
    });
  });
  if (choices[key]?.[0] < table.rows[0].cells.length) sortRows(table, rows, ...choices[key]);
}

function makeSearchable(table, rows, key, controls) {
  const search = Object.assign(element("input"), { type: "search", placeholder: "Search samples" });
  const count = element("output");
  search.ariaLabel = search.placeholder;
  remember(search, key);
  const filter = () => {
    const wanted = search.value.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.dataset.sample.toLowerCase().includes(wanted);
    count.value = wanted ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
  };
  search.addEventListener("input", filter);
  filter();
  controls.append(search, count);
}

document.querySelectorAll("table.samples").forEach((table, number) => {
  const rows = [...table.querySelectorAll("tr[data-sample]")];
  const controls = element("div.controls");
  table.parentNode.before(controls);
  if (rows.length > 1) makeSortable(table, rows, `order ${number}`);
  if (rows.length >= FEWEST_ROWS_TO_SEARCH) makeSearchable(table, rows, `samples ${number}`, controls);
});
