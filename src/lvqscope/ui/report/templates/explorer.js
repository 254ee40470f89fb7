// The search for single predictions. Text from the data only ever goes in as text nodes.
const PAGE = 5;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function explore(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const suspects = new Set(data.suspects);
  const objects = data.rows.map((row, index) => ({
    ...Object.fromEntries(data.columns.map((column, place) => [column, row[place]])),
    picture: data.pictures[index],
    suspect: suspects.has(index),
  }));
  const [kind, search, count, body, more] = ["select", "input", "output", "tbody", "button"].map((tag) =>
    root.querySelector(tag),
  );
  let shown = PAGE;

  function prototypeCell(number, distance) {
    const card = root.closest("section").querySelector(`.cards [data-prototype="${number}"]`);
    return element("td", card.cloneNode(true), element("small", `distance ${distance}`));
  }

  function rowOf(object) {
    const picture = object.picture ? [Object.assign(new Image(), { src: object.picture, alt: "" })] : [];
    const facts = [`${Math.round(100 * object.confidence)}% sure`];
    if (object.label) facts.push(`labelled ${object.label}`);
    if (object.distance > object.rival_distance) facts.push("decided by the sample's context");
    if (object.far) facts.push("far from every prototype");
    return element(
      "tr",
      element("td", ...picture, element("div", element("small", `${object.object_id} in ${object.sample}`))),
      element("td", element("b", object.predicted), ...facts.map((fact) => element("div", fact))),
      prototypeCell(object.prototype, object.distance),
      prototypeCell(object.rival_prototype, object.rival_distance),
    );
  }

  function draw() {
    const words = search.value.toLowerCase().split(/\s+/);
    const direction = kind.value === "unsure" ? 1 : -1;
    const matches = objects
      .filter((object) => object[kind.value] !== false)
      .filter((object) => {
        const text = `${object.object_id} ${object.sample} ${object.predicted}`.toLowerCase();
        return words.every((word) => text.includes(word));
      })
      .sort((one, other) => direction * (one.confidence - other.confidence));
    // An object's whole identifier finds that object first, though "12" is also part of "120".
    matches.sort((one, other) => (other.object_id === search.value) - (one.object_id === search.value));
    body.replaceChildren(...matches.slice(0, shown).map(rowOf));
    count.value = `${matches.length.toLocaleString("en")} found`;
    more.hidden = matches.length <= shown;
  }

  root.addEventListener("input", () => {
    shown = PAGE;
    draw();
  });
  more.addEventListener("click", () => {
    shown += 4 * PAGE;
    draw();
  });
  draw();
}

document.querySelectorAll(".explorer").forEach(explore);
