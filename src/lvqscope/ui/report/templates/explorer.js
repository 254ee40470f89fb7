// The search for single predictions.

const PAGE = 5;

function signed(name, amount) {
  const text = `${name}\u00a0${amount < 0 ? "−" : "+"}${Math.abs(amount).toFixed(3)}`;
  return element(amount < 0 ? "span.against" : "span.for", text);
}

// One digit a region, from 0 (most for the rival) through 4 (neither) to 8 (most for the answer).
function regionMap(digits, [rows, columns]) {
  const canvas = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  const pixels = [...digits].flatMap((digit) => [
    ...(digit < 4 ? [213, 94, 0] : [0, 114, 178]),
    Math.abs(digit - 4) * 63,
  ]);
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), columns), 0, 0);
  canvas.title = "The object's box, front to the right";
  return canvas;
}

function thumbnail({ pictures, columns, rows, shape }, index) {
  const place = index % (columns * rows);
  const picture = Object.assign(new Image(), { src: pictures[Math.floor(index / (columns * rows))], alt: "" });
  const frame = element("div.thumbnail", picture);
  frame.style.aspectRatio = shape[1] / shape[0];
  picture.style.width = `${100 * columns}%`;
  picture.style.left = `${-100 * (place % columns)}%`;
  picture.style.top = `${-100 * Math.floor(place / columns)}%`;
  return frame;
}

// 2 for an object's whole identifier and 1 for its end, so that a pasted "#1" comes before "#16".
function exactness(object, query) {
  const id = object.object_id.toLowerCase();
  const isWhole = id === query || `'${id}` === query; // as a CSV file writes what looks like a formula
  return isWhole ? 2 : Number(query.includes("#") && id.endsWith(query));
}

function explore(root, number) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const suspects = new Set(data.suspects);
  const objects = data.rows.map((row, index) => ({
    ...Object.fromEntries(data.columns.map((column, place) => [column, row[place]])),
    index,
    reasons: data.reasons[index],
    suspect: suspects.has(index),
  }));
  const [kind, search, count, body, more] = ["select", "input", "output", "tbody", "button"].map((tag) =>
    root.querySelector(tag),
  );
  remember(kind, `kind ${number}`);
  remember(search, `objects ${number}`);
  let shown = PAGE;

  function prototypeCell(prototype, distance) {
    const card = root.closest("section").querySelector(`.cards [data-prototype="${prototype}"]`);
    return element("td", copy(card), element("small", `distance ${distance}`));
  }

  function reasonsCell({ components = [], features = [], regions, examples = [] } = {}) {
    const lines = (amounts, names) => amounts.map(([place, amount]) => signed(names[place], amount));
    const example = ([id, label]) => {
      const [name, src] = data.examples[id] ?? [];
      const picture = src ? [Object.assign(new Image(), { src, alt: "" })] : [];
      return element("figure", ...picture, element("figcaption", element("b", label), name ? ` ${name}` : ""));
    };
    return element(
      "td.reasons",
      ...(regions ? [regionMap(regions, data.regionShape)] : []),
      element("div", ...lines(components, data.components).flatMap((line) => [line, " "])),
      ...lines(features, data.features).map((line) => element("div", line)),
      ...examples.map(example),
    );
  }

  function rowOf(object) {
    const picture = data.sprites ? [thumbnail(data.sprites, object.index)] : [];
    const facts = [`${Math.round(100 * object.confidence)}% sure`];
    if (object.label) facts.push(`labelled ${object.label}`);
    if (object.distance > object.rival_distance) facts.push(object.moments > 1 ? "decided by its other sightings" : "decided by the sample's context");
    if (object.far) facts.push("far from every prototype");
    return element(
      "tr",
      element("td", ...picture, element("div", element("small", `${object.object_id} in ${object.sample}`))),
      element("td", element("b", object.predicted), ...facts.map((fact) => element("div", fact))),
      prototypeCell(object.prototype, object.distance),
      prototypeCell(object.rival_prototype, object.rival_distance),
      reasonsCell(object.reasons),
    );
  }

  function draw() {
    const query = search.value.trim().toLowerCase();
    const words = query.split(/\s+/);
    const direction = kind.value === "unsure" ? 1 : -1;
    const isWanted = (object) => {
      const text = `${object.object_id} ${object.sample} ${object.predicted}`.toLowerCase();
      return object[kind.value] !== false && words.every((word) => text.includes(word));
    };
    const matches = objects
      .map((object) => [exactness(object, query), object])
      .filter(([rank, object]) => rank === 2 || isWanted(object))
      .sort(([rank, one], [otherRank, other]) => otherRank - rank || direction * (one.confidence - other.confidence))
      .map(([, object]) => object);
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
