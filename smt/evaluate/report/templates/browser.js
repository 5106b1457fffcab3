// The sentence browser. Corpus text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { systems } = data;
const LISTED_AT_ONCE = 100;
const views = systems.length > 1 ? [ALL, ...systems.keys()] : [0];
// `pairs` are those found, in order; `place` is the chosen one's place among them.
const state = { view: views[0], pairs: [], place: 0, sought: () => false, cell: null, recalling: false };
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

// The pairs that have every term, and the pair that a number names. A term in quotes matches
// whole words, and any other also parts of words.
function search() {
  const query = folded(byId("search").value).trim();
  const number = /^#?\d+$/.test(query) ? Number(query.replace("#", "")) : null;
  const named = data.numbers.indexOf(number);
  const terms = [...query.matchAll(/"(.+?)"(?= |$)|[^ ]+/g)].map(([term, quoted]) => (quoted ? ` ${quoted} ` : term));
  state.sought = (word) => terms.some((term) => ` ${folded(word)} `.includes(term));
  data.folded ??= data.source.map((source, pair) => folded(` ${source} ${data.target[pair]} `));
  const searched = data.hasText || !query ? [...data.numbers.keys()] : [];
  const key = orders[byId("order").value];
  const others = searched.filter((pair) => pair !== named && terms.every((term) => data.folded[pair].includes(term)));
  const pairs = [...(named < 0 ? [] : [named]), ...others.sort((a, b) => key(a) - key(b))];
  const held = data.numbers.length < data.total ? ` among the ${data.numbers.length.toLocaleString("en")} held` : "";
  let outcome = plural(pairs.length, "pair") + (query && held);
  if (number !== null && named < 0) {
    const mayExist = held && data.first <= number && number <= data.last;
    outcome += mayExist ? `. Pair ${number} is not held; smt show --pair ${number} draws it.` : `. There is no pair ${number}.`;
  } else if (!pairs.length && !data.hasText) {
    outcome += ". This report has no words; give smt compare --text.";
  }
  return [pairs, outcome];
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
  [state.pairs, byId("found").textContent] = search();
  byId("pairs").replaceChildren();
  choose(Math.max(0, state.pairs.indexOf(keptPair)));
}

// The address holds the state, so that Back, a reload and a shared link all show the same.
function remember() {
  const address = new URL(location);
  const pair = data.numbers[state.pairs[state.place]];
  const fields = { q: byId("search").value, order: byId("order").value, system: systems[state.view]?.name, pair };
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || value === "") address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  address.hash = "sentences";
  try {
    history.replaceState(null, "", address);
  } catch {} // A page embedded in another may have no address to change.
}

function recall() {
  const fields = new URLSearchParams(location.search);
  byId("search").value = fields.get("q") ?? "";
  byId("order").selectedIndex = Math.max(0, [...byId("order").options].findIndex(({ value }) => value === fields.get("order")));
  state.view = views.find((view) => systems[view]?.name === fields.get("system")) ?? views[0];
  state.recalling = true;
  refresh(data.numbers.indexOf(Number(fields.get("pair") ?? NaN)));
  state.recalling = false;
}

function choose(place) {
  const list = byId("pairs");
  state.place = clamp(place, state.pairs.length);
  if (!state.recalling) remember();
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
  const drawing = { source, target, cells: [...cells.values()], systems, view: state.view, hasGold: Boolean(data.gold) };
  const entry = ([meaning, ...drawn]) => html("span", { className: "system" }, icon(CELL, ...drawn), meaning);
  byId("key").replaceChildren(...gridKey(drawing).map(entry));
  shown = { pair, source, target, cells, drawing, ...drawGrid(byId("grid"), drawing, state.sought) };
  views.forEach((view, place) => {
    const button = byId("views").children[place];
    button.ariaPressed = view === state.view;
    button.lastChild.textContent = systems[view]?.aer?.[pair].toFixed(1) ?? "";
  });
  showOverflow(byId("grid"));
  pointAt(state.cell);
}

// Phones hide their scroll bars, so the style sheet fades an edge that has more beyond it.
function showOverflow(frame) {
  frame.classList.toggle("wide", frame.scrollWidth > frame.clientWidth + 1);
  frame.classList.toggle("more-right", frame.scrollWidth > frame.clientWidth + frame.scrollLeft + 1);
  frame.classList.toggle("more-below", frame.scrollHeight > frame.clientHeight + frame.scrollTop + 1);
}

function pointAt(place) {
  state.cell = place;
  shown.pointAt(place);
  if (!place) return byId("cell").replaceChildren();
  const [i, j] = place;
  const cell = shown.cells.get(`${i}-${j}`) ?? { systems: [], posteriors: [] };
  const linked = cell.systems.map((number) => systems[number].name).join(", ") || "no system";
  const missing = systems.filter((_, number) => cell.gold === "sure" && !cell.systems.includes(number));
  const posteriors = cell.posteriors.flatMap((percent, number) => `${systems[number].name} ${(percent / 100).toFixed(2)}`);
  byId("cell").replaceChildren(
    html("b", {}, html("bdi", {}, shown.source[i]), " – ", html("bdi", {}, shown.target[j])),
    ` (${i}-${j}). `,
    data.gold ? `Gold: ${cell.gold ?? "no link"}. ` : "",
    `Linked by ${linked}. `,
    missing.length ? `Missing from ${missing.map((system) => system.name).join(", ")}. ` : "",
    posteriors.length ? `Posterior: ${posteriors.join(", ")}.` : "",
  );
}

function save() {
  const [number, system] = [data.numbers[shown.pair], systems[state.view]];
  const name = system?.name ?? "all systems";
  const title = `Pair ${number}: ${name}${system?.aer ? `, AER ${system.aer[shown.pair].toFixed(1)}` : ""}`;
  const file = new Blob([gridFile(title, shown.drawing)], { type: "image/svg+xml" });
  html("a", { href: URL.createObjectURL(file), download: `pair-${number}-${name}.svg` }).click();
}

function startSearch() {
  byId("search").focus({ preventScroll: true });
  byId("search").select();
  byId("sentences").scrollIntoView();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stepView = (step) => setView(views.at((views.indexOf(state.view) + step) % views.length));
  const stepPair = (step) => choose(state.place + step);
  function stepCell(down, right) {
    const [i, j] = state.cell ?? [-down, -right];
    if (state.pairs.length && shown.source.length && shown.target.length) {
      pointAt([clamp(i + down, shown.source.length), clamp(j + right, shown.target.length)]);
      shown.reveal(state.cell);
    }
  }
  const letters = { j: [stepPair, 1], k: [stepPair, -1], l: [stepView, 1], h: [stepView, -1], "/": [startSearch] };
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
    byId("search").value = `"${button.textContent}"`;
    refresh();
    byId("pairs").focus({ preventScroll: true });
    byId("sentences").scrollIntoView();
  };
}
for (const frame of document.querySelectorAll(".scroll")) {
  frame.onscroll = () => showOverflow(frame);
  new ResizeObserver(frame.onscroll).observe(frame);
}
byId("search").oninput = byId("order").onchange = () => refresh();
byId("pairs").onscroll = ({ target: list }) => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) listUpTo(list.children.length + LISTED_AT_ONCE);
};
byId("grid").onpointermove = byId("grid").onpointerdown = (event) => pointAt(shown.cellAt(event));
byId("save").onclick = save;
document.onkeydown = onKey;
onresize = () => state.pairs.length && showPair();
onpopstate = recall;
recall();
