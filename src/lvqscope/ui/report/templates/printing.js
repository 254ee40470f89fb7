// A printer cuts off what is wider than the paper. So a wide table is printed in blocks of columns,
// each with the rows' names.

const PAPER_WIDTH = 680; // pixels between the margins of A4, which is narrower than Letter

function columnBlocks(table) {
  table.classList.add("measured");
  const widths = [...table.rows[0].cells].map((cell) => cell.getBoundingClientRect().width);
  table.classList.remove("measured");
  const names = Number(table.dataset.nameColumns ?? 1);
  const first = [...widths.keys()].slice(0, names);
  const blocks = [[...first]];
  for (let column = names; column < widths.length; column++) {
    const used = blocks.at(-1).reduce((sum, other) => sum + widths[other], 0);
    if (used + widths[column] > PAPER_WIDTH && blocks.at(-1).length > names) blocks.push([...first]);
    blocks.at(-1).push(column);
  }
  return blocks;
}

function blockOf(table, columns) {
  const block = table.cloneNode(false);
  for (const part of table.children) {
    const rows = [...part.rows].map((row) => element("tr", ...columns.map((column) => copy(row.cells[column]))));
    block.append(element(part.localName, ...rows));
  }
  return block;
}

addEventListener("beforeprint", () => {
  for (const table of document.querySelectorAll("main .scroll:not(.split, .explorer *) > table")) {
    const blocks = columnBlocks(table);
    if (blocks.length === 1) continue;
    table.parentNode.classList.add("split");
    table.parentNode.after(element("div.blocks", ...blocks.map((columns) => blockOf(table, columns))));
  }
});

addEventListener("afterprint", () => {
  document.querySelectorAll(".blocks").forEach((blocks) => blocks.remove());
  document.querySelectorAll(".split").forEach((wrapper) => wrapper.classList.remove("split"));
});
