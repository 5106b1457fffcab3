// One sentence pair as an SVG grid. Colours are attributes, so that a saved copy stands alone.

const CELL = 24;
const FONT = "Helvetica, Arial, sans-serif";
const [RIGHT, WRONG, INK] = ["#0072b2", "#d55e00", "#1c1f23"];

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// What a cell can hold, each drawn about the cell's centre.
const square = (side, attributes) =>
  svg("rect", { x: -side / 2, y: -side / 2, width: side, height: side, ...attributes });
const marks = {
  sure: () => square(CELL - 3, { fill: "none", stroke: INK, "stroke-width": 1.5 }),
  possible: () => square(CELL - 3, { fill: "none", stroke: "#6b727b", "stroke-dasharray": "2 2" }),
  posterior: (percent) => square(CELL, { fill: "#f0c83c", opacity: (0.85 * percent) / 100 }),
  dot: (fill) => svg("circle", { r: 5.5, fill }),
  cross: () => svg("path", { d: "M-5-5 5 5M5-5-5 5", stroke: WRONG, "stroke-width": 2.6 }),
  // Each system keeps its own place in the cell.
  system(system, place, count) {
    const columns = Math.ceil(Math.sqrt(count));
    const rows = Math.ceil(count / columns);
    const step = (CELL - 4) / columns;
    const x = ((place % columns) - (columns - 1) / 2) * step;
    const y = (Math.floor(place / columns) - (rows - 1) / 2) * Math.min(9, step * (columns / rows));
    const transform = `translate(${x} ${y}) scale(${Math.min(6, 0.46 * step)})`;
    return svg("path", { d: system.outline, fill: system.colour, transform });
  },
};

// The marks of one cell: of every system, or of the one numbered `view`.
function cellMarks(cell, systems, view, hasGold) {
  const drawn = [];
  if (cell.posteriors[view]) drawn.push(marks.posterior(cell.posteriors[view]));
  if (cell.gold) drawn.push(marks[cell.gold]());
  if (view >= 0) {
    if (cell.systems.includes(view)) drawn.push(hasGold && !cell.gold ? marks.cross() : marks.dot(RIGHT));
  } else if (cell.systems.length === systems.length) {
    drawn.push(marks.dot(INK));
  } else {
    drawn.push(...cell.systems.map((number) => marks.system(systems[number], number, systems.length)));
  }
  return drawn;
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `bold 13px ${FONT}`;
const widest = (words) => words.reduce((most, word) => Math.max(most, ruler.measureText(word).width), 0);
const shortened = (word) => ([...word].length > 28 ? [...word].slice(0, 27).join("") + "…" : word);

// `cells` are objects with i, j and marks. Returns the picture, and the means to point into it.
function drawGrid(source, target, cells, room, isSought) {
  const [width, height] = [CELL * target.length, CELL * source.length];
  const slant = widest(target.map(shortened));
  const [left, top] = [widest(source.map(shortened)) + 10, 0.87 * slant + 14];
  const size = [left + width + widest(target.slice(-4).map(shortened)) / 2 + 4, top + height + 2];
  const scale = Math.max(0.6, Math.min(1.25, room[0] / size[0], Math.max(1, room[1] / size[1])));
  const label = (word, attributes) =>
    svg("text", { ...attributes, "font-weight": isSought(word) ? "bold" : "normal" }, shortened(word));
  const rules = [
    ...[...source, ""].map((_, i) => `M0 ${CELL * i}h${width}`),
    ...[...target, ""].map((_, j) => `M${CELL * j} 0v${height}`),
  ];
  const pointer = svg("path", { fill: "#56b4e9", opacity: 0.18, d: "" });
  const cursor = svg("rect", { width: CELL, height: CELL, fill: "none" });
  const body = svg("g", {}, pointer, cursor, svg("path", { d: rules.join(""), stroke: "#e3e6ea" }));
  source.forEach((word, i) => body.append(label(word, { x: -6, y: CELL * i + 16, "text-anchor": "end" })));
  target.forEach((word, j) => body.append(label(word, { transform: `translate(${CELL * j + 14} -5) rotate(-60)` })));
  for (const { i, j, drawn } of cells) {
    const transform = `translate(${CELL * (j + 0.5)} ${CELL * (i + 0.5)})`;
    if (drawn.length) body.append(svg("g", { transform, "data-cell": `${i}-${j}` }, ...drawn));
  }
  const frame = { viewBox: [-left, -top, ...size].join(" "), width: size[0] * scale, height: size[1] * scale };
  const picture = svg("svg", { ...frame, "font-family": FONT, "font-size": 13, fill: INK }, body);
  return {
    picture,
    cellAt(event) {
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
      const [i, j] = [Math.floor(point.y / CELL), Math.floor(point.x / CELL)];
      return i in source && j in target ? [i, j] : null;
    },
    reveal([i, j]) {
      cursor.setAttribute("transform", `translate(${CELL * j} ${CELL * i})`);
      cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
    pointAt(cell) {
      const row = (i) => `M${-left} ${CELL * i}h${left + width}v${CELL}H${-left}z`;
      const column = (j) => `M${CELL * j} 0h${CELL}v${height}h${-CELL}z`;
      pointer.setAttribute("d", cell ? row(cell[0]) + column(cell[1]) : "");
    },
  };
}
