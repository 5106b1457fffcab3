// One sentence pair as a grid, on a page or as an SVG file. It needs no other script and no style
// sheet: it draws in the text's colour, and in those of theme.css where a page has them.

const CELL = 24;
const ALL = -1; // The view of every system at once. Any other view is a system's number.
const FONT = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 13 };
const [INK, PAPER] = ["currentColor", "var(--paper, #ffffff)"];
const [RIGHT, WRONG, POSTERIOR] = ["var(--right, #0072b2)", "var(--wrong, #d55e00)", "var(--posterior, #f0c83c)"];

// XML forbids most control characters.
const printable = (text) => text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) node.append(typeof child === "string" ? printable(child) : child);
  return node;
}

const placed = (x, y, ...children) => svg("g", { transform: `translate(${x} ${y})` }, ...children);

function picture([x, y, width, height], scale, ...children) {
  const frame = { viewBox: [x, y, width, height].join(" "), width: width * scale, height: height * scale };
  return svg("svg", { ...frame, ...FONT, fill: INK }, ...children);
}

// What a cell can hold, each drawn about the cell's centre.
const square = (side, attributes) =>
  svg("rect", { x: -side / 2, y: -side / 2, width: side, height: side, ...attributes });
const marks = {
  sure: () => square(CELL - 3, { fill: "none", stroke: INK, "stroke-width": 1.5 }),
  missing: () => square(CELL - 3, { class: "missing", fill: WRONG, "fill-opacity": 0.2, stroke: WRONG, "stroke-width": 2 }),
  possible: () => square(CELL - 3, { fill: "none", stroke: INK, "stroke-opacity": 0.65, "stroke-dasharray": "2 2" }),
  posterior: (percent) => square(CELL, { fill: POSTERIOR, opacity: (0.85 * percent) / 100 }),
  dot: (fill) => svg("circle", { r: 5.5, fill }),
  wrong: () => svg("path", { class: "wrong", d: "M-5-5 5 5M5-5-5 5", stroke: WRONG, "stroke-width": 2.6 }),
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

// A drawing is { source, target, cells, systems, view, hasGold }, with each side a list of words.
// A cell is { i, j, gold: "sure" or "possible", systems: their numbers, posteriors: percentages }.
function cellMarks(cell, { systems, view, hasGold }) {
  const linked = cell.systems.filter((number) => view === ALL || number === view);
  const drawn = [];
  if (cell.posteriors[view]) drawn.push(marks.posterior(cell.posteriors[view]));
  if (cell.gold) drawn.push(cell.gold === "sure" && !linked.length ? marks.missing() : marks[cell.gold]());
  if (!linked.length) return drawn;
  if (view !== ALL) return [...drawn, hasGold && !cell.gold ? marks.wrong() : marks.dot(RIGHT)];
  if (linked.length === systems.length) return [...drawn, marks.dot(INK)];
  return [...drawn, ...linked.map((number) => marks.system(systems[number], number, systems.length))];
}

// What the marks mean: a list of [meaning, ...marks].
function gridKey({ systems, view, hasGold }) {
  const possible = ["possible", marks.possible()];
  if (view === ALL) {
    const gold = hasGold ? [["sure in gold", marks.sure()], ["missing from all", marks.missing()], possible] : [];
    return [...gold, ["every system", marks.dot(INK)], ...systems.map((system) => [system.name, marks.system(system, 0, 1)])];
  }
  const graded = [["right", marks.sure(), marks.dot(RIGHT)], ["wrong", marks.wrong()], ["missing", marks.missing()], possible];
  const posterior = systems[view].posteriors ? [["posterior", marks.posterior(70)]] : [];
  return [...(hasGold ? graded : [["link", marks.dot(RIGHT)]]), ...posterior];
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `bold ${FONT["font-size"]}px ${FONT["font-family"]}`;
const widthOf = (text) => ruler.measureText(printable(text)).width;
const widest = (texts) => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);

function shortened(word, room) {
  if (widthOf(word) <= room) return word;
  const letters = [...word].slice(0, 40);
  while (letters.length > 1 && widthOf(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("")}…`;
}

// The two axes and the cells, about the first cell's corner, and how far they reach from it.
function layers(drawing, wordRoom = Infinity, isSought = () => false) {
  const { source, target, cells } = drawing;
  const [sourceLabels, targetLabels] = [source, target].map((words) => words.map((word) => shortened(word, wordRoom)));
  const label = (word, text, place) => svg("text", { ...place, "font-weight": isSought(word) ? "bold" : "normal" }, text);
  const rows = source.map((word, i) => label(word, sourceLabels[i], { x: -6, y: CELL * i + 16, "text-anchor": "end" }));
  const columns = target.map((word, j) => label(word, targetLabels[j], { transform: `translate(${CELL * j + 14} -5) rotate(-60)` }));
  const [width, height] = [CELL * target.length, CELL * source.length];
  const rules = [
    ...[...source, ""].map((_, i) => `M0 ${CELL * i}h${width}`),
    ...[...target, ""].map((_, j) => `M${CELL * j} 0v${height}`),
  ];
  const body = svg("g", {}, svg("path", { d: rules.join(""), stroke: INK, "stroke-opacity": 0.14 }));
  for (const cell of cells) {
    const mark = placed(CELL * (cell.j + 0.5), CELL * (cell.i + 0.5), ...cellMarks(cell, drawing));
    mark.dataset.cell = `${cell.i}-${cell.j}`;
    if (mark.firstChild) body.append(mark);
  }
  const right = targetLabels.reduce((most, text, j) => Math.max(most, CELL * j + 18 + widthOf(text) / 2), width + 2);
  return { rows, columns, body, left: widest(sourceLabels) + 10, top: 0.87 * widest(targetLabels) + 14, right, bottom: height + 2 };
}

// Draw in `frame`, an element that scrolls while both axes stay. Returns the means to point into it.
function drawGrid(frame, drawing, isSought) {
  const wordRoom = Math.min(180, 0.3 * frame.offsetWidth, 0.2 * innerHeight);
  const { rows, columns, body, left, top, right, bottom } = layers(drawing, wordRoom, isSought);
  const scale = Math.max(1, Math.min(1.25, (frame.offsetWidth - 20) / (left + right), (0.7 * innerHeight) / (top + bottom)));
  const band = (size) => svg("rect", { ...size, fill: "#56b4e9", "fill-opacity": 0.2, visibility: "hidden" });
  const rowBands = [0, 1].map(() => band({ x: -left, width: left + CELL * columns.length, height: CELL }));
  const columnBand = band({ width: CELL, height: bottom - 2 });
  const cursor = svg("rect", { width: CELL, height: CELL, fill: "none" });
  const cells = picture([0, 0, right, bottom], scale, rowBands[0], columnBand, cursor, body);
  const pinned = (name, style, ...content) => {
    const axis = picture(...content);
    axis.classList.add(name);
    axis.style.cssText = `position: sticky; background: ${PAPER}; ${style}`;
    return axis;
  };
  const sheet = document.createElement("div");
  sheet.style.cssText = `display: grid; grid-template-columns: auto auto; width: max-content; isolation: isolate; --width: ${scale * (left + right)}`;
  sheet.append(
    pinned("corner", "top: 0; left: 0; z-index: 2", [0, 0, left, top], scale),
    pinned("columns", "top: 0; z-index: 1", [0, -top, right, top], scale, ...columns),
    pinned("rows", "left: 0", [-left, 0, left, bottom], scale, rowBands[1], ...rows),
    cells,
  );
  frame.style.scrollPadding = `${top * scale}px 0 0 ${left * scale}px`;
  frame.replaceChildren(sheet);
  return {
    cellAt(event) {
      const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(cells.getScreenCTM().inverse());
      const [i, j] = [Math.floor(point.y / CELL), Math.floor(point.x / CELL)];
      return cells.contains(event.target) && i in rows && j in columns ? [i, j] : null;
    },
    reveal([i, j]) {
      cursor.setAttribute("transform", `translate(${CELL * j} ${CELL * i})`);
      cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
    pointAt(cell) {
      const [i, j] = cell ?? [0, 0];
      for (const each of [...rowBands, columnBand]) each.setAttribute("visibility", cell ? "visible" : "hidden");
      for (const each of rowBands) each.setAttribute("y", CELL * i);
      columnBand.setAttribute("x", CELL * j);
    },
  };
}

// The text of an SVG file that stands alone: a title, the key and the whole grid, on white.
function gridFile(title, drawing) {
  const { rows, columns, body, left, top, right, bottom } = layers(drawing);
  const key = gridKey(drawing).map(([meaning, ...drawn]) => ({ meaning, drawn, room: CELL + widthOf(meaning) + 16 }));
  const width = Math.max(420, left + right, widthOf(title), ...key.map((entry) => entry.room));
  let [x, y] = [0, 38];
  const entries = key.map(({ meaning, drawn, room }) => {
    if (x + room > width) [x, y] = [0, y + CELL + 4];
    x += room;
    return placed(x - room + CELL / 2, y, ...drawn, svg("text", { x: CELL / 2 + 5, y: 4.5 }, meaning));
  });
  const [margin, origin] = [12, y + CELL + top];
  const box = [-margin, -margin, Math.ceil(width) + 2 * margin, Math.ceil(origin + bottom) + 2 * margin];
  const file = picture(
    box,
    1,
    svg("title", {}, title),
    svg("rect", { x: -margin, y: -margin, width: box[2], height: box[3], fill: PAPER }),
    svg("text", { y: 13, "font-weight": "bold" }, title),
    ...entries,
    placed(left, origin, body, ...rows, ...columns),
  );
  file.setAttribute("color", "#1c1f23");
  // Drawing programs know no CSS variables.
  for (const node of file.querySelectorAll("*")) {
    for (const attribute of node.attributes) attribute.value = attribute.value.replace(/^var\(.*, (.*)\)$/, "$1");
  }
  return new XMLSerializer().serializeToString(file);
}
