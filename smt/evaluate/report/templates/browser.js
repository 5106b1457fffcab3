// The sentence browser. Corpus text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { systems } = data;
const ALL = -1;
const LISTED_AT_ONCE = 100;
const views = systems.length > 1 ? [ALL, ...systems.keys()] : [0];
// `pairs` are those found, in order; `place` is the chosen one's place among them.
const state = { view: views[0], pairs: [], place: 0, sought: () => false, cell: null };
let shown = null;

function html(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const wordsOf = (sentence) => (sentence ? sentence.split(" ") : []);
const folded = (text) => text.normalize("NFC").toLowerCase();
const clamp = (value, size) => Math.max(0, Math.min(size - 1, value));
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const icon = (box, ...children) =>
  svg("svg", { class: "marker", viewBox: [-box / 2, -box / 2, box, box].join(" ") }, ...children);

// A figure for the system in view, or the mean over all.
function figure(field, pair) {
  const chosen = state.view === ALL ? systems : [systems[state.view]];
  return chosen.reduce((sum, system) => sum + system[field][pair], 0) / chosen.length;
}

const orders = {
  aer: (pair) => -figure("aer", pair),
  errors: (pair) => -figure("errors", pair),
  disputed: (pair) => -data.disputed[pair],
  number: (pair) => pair,
};

function summary(pair) {
  const order = byId("order").value;
  if (!data.gold || order === "disputed") return `${plural(data.disputed[pair], "link")} in dispute`;
  const mean = state.view === ALL ? "mean " : "";
  if (order === "errors") return `${mean}errors ${Math.round(10 * figure("errors", pair)) / 10}`;
  return `${mean}AER ${figure("aer", pair).toFixed(1)}`;
}

// Whole words match first; only a term that is no word matches parts of words.
function search() {
  const query = folded(byId("search").value).trim();
  const everyPair = [...data.numbers.keys()];
  state.sought = () => false;
  if (/^#\d+$/.test(query)) return everyPair.filter((pair) => data.numbers[pair] === Number(query.slice(1)));
  if (!query) return everyPair;
  data.folded ??= everyPair.map((pair) => folded(` ${data.source[pair]} ${data.target[pair]} `));
  const terms = query.split(/ +/).map((term) => (data.folded.some((text) => text.includes(` ${term} `)) ? ` ${term} ` : term));
  state.sought = (word) => terms.some((term) => ` ${folded(word)} `.includes(term));
  return everyPair.filter((pair) => terms.every((term) => data.folded[pair].includes(term)));
}

function listUpTo(count) {
  const list = byId("pairs");
  for (let place = list.children.length; place < Math.min(count, state.pairs.length); place++) {
    const pair = state.pairs[place];
    const heading = html("div", {}, html("b", {}, `#${data.numbers[pair]}`), summary(pair));
    const sides = data.hasText ? [data.source, data.target] : [];
    const lines = sides.map((side) => html("div", { dir: "auto" }, side[pair]));
    list.append(html("li", { id: `pair-${place}`, role: "option", onclick: () => choose(place) }, heading, ...lines));
  }
}

function refresh(keptPair) {
  const key = orders[byId("order").value];
  state.pairs = search().sort((a, b) => key(a) - key(b));
  byId("found").textContent = plural(state.pairs.length, "pair");
  byId("pairs").replaceChildren();
  choose(Math.max(0, state.pairs.indexOf(keptPair)));
}

function choose(place) {
  const list = byId("pairs");
  state.place = clamp(place, state.pairs.length);
  const moved = state.pairs[state.place] !== shown?.pair;
  if (moved) state.cell = null;
  listUpTo(state.place + LISTED_AT_ONCE);
  list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  const item = list.children[state.place];
  document.querySelector(".viewer").style.visibility = item ? "" : "hidden";
  if (!item) return;
  item.ariaSelected = true;
  list.setAttribute("aria-activedescendant", item.id);
  const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(item.offsetTop, Math.max(list.scrollTop, lowest));
  showPair();
  if (moved) byId("grid").scrollTo(0, 0);
}

function setView(view) {
  state.view = view;
  refresh(state.pairs[state.place]);
}

// Everything known of each cell of a pair, by "i-j".
function cellsOf(pair) {
  const cells = new Map();
  function visit(flat, stride, note) {
    for (let at = 0; at < flat.length; at += stride) {
      const [i, j, value] = flat.slice(at, at + stride);
      if (!cells.has(`${i}-${j}`)) cells.set(`${i}-${j}`, { i, j, systems: [], posteriors: [] });
      note(cells.get(`${i}-${j}`), value);
    }
  }
  visit(data.gold?.[pair] ?? [], 3, (cell, sure) => (cell.gold = sure ? "sure" : "possible"));
  systems.forEach((system, number) => {
    visit(system.links[pair], 2, (cell) => cell.systems.push(number));
    visit(system.posteriors?.[pair] ?? [], 3, (cell, percent) => (cell.posteriors[number] = percent));
  });
  return cells;
}

function showPair() {
  const pair = state.pairs[state.place];
  const [source, target, cells] = [wordsOf(data.source[pair]), wordsOf(data.target[pair]), cellsOf(pair)];
  for (const [id, words] of Object.entries(data.hasText ? { source, target } : {})) {
    byId(id).replaceChildren(...words.flatMap((word) => [state.sought(word) ? html("mark", {}, word) : word, " "]));
  }
  const drawn = [...cells.values()].map((cell) => ({ ...cell, drawn: cellMarks(cell, systems, state.view, data.gold) }));
  const room = [byId("grid").clientWidth, innerHeight - 240];
  shown = { pair, source, target, cells, ...drawGrid(source, target, drawn, room, state.sought) };
  byId("grid").replaceChildren(shown.picture);
  views.forEach((view, place) => {
    const button = byId("views").children[place];
    button.ariaPressed = view === state.view;
    button.lastChild.textContent = systems[view]?.aer?.[pair].toFixed(1) ?? "";
  });
  showKey();
  pointAt(state.cell);
}

function showKey() {
  const entries = data.gold ? [["sure in gold", marks.sure()], ["possible", marks.possible()]] : [];
  if (state.view === ALL) {
    entries.push(["every system", marks.dot(INK)]);
    entries.push(["only some", ...systems.map((system, place) => marks.system(system, place, systems.length))]);
  } else {
    entries.push([data.gold ? "right" : "link", marks.dot(RIGHT)]);
    if (data.gold) entries.push(["wrong", marks.cross()]);
    if (systems[state.view].posteriors) entries.push(["posterior", marks.posterior(70)]);
  }
  const entry = ([name, ...drawn]) => html("span", { className: "system" }, icon(CELL, ...drawn), name);
  byId("key").replaceChildren(...entries.map(entry));
}

function pointAt(place) {
  state.cell = place;
  shown.pointAt(place);
  if (!place) return byId("cell").replaceChildren();
  const [i, j] = place;
  const cell = shown.cells.get(`${i}-${j}`) ?? { systems: [], posteriors: [] };
  const linked = cell.systems.map((number) => systems[number].name).join(", ") || "no system";
  const posteriors = cell.posteriors.flatMap((percent, number) => `${systems[number].name} ${(percent / 100).toFixed(2)}`);
  byId("cell").replaceChildren(
    html("b", {}, html("bdi", {}, shown.source[i]), " – ", html("bdi", {}, shown.target[j])),
    ` (${i}-${j}). `,
    data.gold ? `Gold: ${cell.gold ?? "no link"}. ` : "",
    `Linked by ${linked}. `,
    posteriors.length ? `Posterior: ${posteriors.join(", ")}.` : "",
  );
}

function save() {
  pointAt(null);
  const file = new Blob([new XMLSerializer().serializeToString(shown.picture)], { type: "image/svg+xml" });
  const download = `pair-${data.numbers[state.pairs[state.place]]}.svg`;
  html("a", { href: URL.createObjectURL(file), download }).click();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stepView = (step) => setView(views.at((views.indexOf(state.view) + step) % views.length));
  const stepPair = (step) => choose(state.place + step);
  function stepCell(down, right) {
    const [i, j] = state.cell ?? [-down, -right];
    if (shown.source.length && shown.target.length) {
      pointAt([clamp(i + down, shown.source.length), clamp(j + right, shown.target.length)]);
      shown.reveal(state.cell);
    }
  }
  const letters = { j: [stepPair, 1], k: [stepPair, -1], l: [stepView, 1], h: [stepView, -1], "/": [() => byId("search").select()] };
  const upDown = { ArrowDown: [stepPair, 1], ArrowUp: [stepPair, -1] };
  const keys = {
    search: { ...upDown, Enter: [() => byId("pairs").focus()] },
    order: {},
    pairs: { ...letters, ...upDown, ArrowRight: letters.l, ArrowLeft: letters.h, Home: [choose, 0], End: [choose, Infinity] },
    grid: { ...letters, ArrowDown: [stepCell, 1, 0], ArrowUp: [stepCell, -1, 0], ArrowRight: [stepCell, 0, 1], ArrowLeft: [stepCell, 0, -1] },
  };
  const [action, ...values] = (keys[event.target.id] ?? letters)[event.key] ?? [];
  if (!action) return;
  event.preventDefault();
  action(...values);
}

for (const view of views) {
  const system = systems[view];
  const label = system ? [icon(2.6, svg("path", { d: system.outline, fill: system.colour })), system.name] : ["All"];
  byId("views").append(html("button", { className: "system", onclick: () => setView(view) }, ...label, html("small", {})));
}
for (const button of document.querySelectorAll(".word")) {
  button.onclick = () => {
    byId("search").value = button.textContent;
    refresh();
    byId("pairs").focus({ preventScroll: true });
    byId("sentences").scrollIntoView();
  };
}
byId("search").oninput = byId("order").onchange = () => refresh();
byId("pairs").onscroll = ({ target: list }) => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) listUpTo(list.children.length + LISTED_AT_ONCE);
};
byId("grid").onpointermove = byId("grid").onpointerdown = (event) => pointAt(shown.cellAt(event));
byId("save").onclick = save;
document.onkeydown = onKey;
onresize = () => state.pairs.length && showPair();
refresh();
