// The text or document, its pages of segments, and all talk with the server.
"use strict";

const PAGE = 50; // The most segments that the server sends whole.
let file = null; // The open document; without one, the typed text is translated.
let isStored = true;
let confidences = new Map(); // Of every segment, by its number.
let order = [];
let rows = new Map(); // Those on the screen.
let epoch = 0; // An answer is stale if another document or language has been chosen since.

const languages = () => state.pair.split("|");
const shownNumbers = () => order.slice(state.page * PAGE, (state.page + 1) * PAGE);
const say = (text) => ($("status").textContent = text);

async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Start smt serve again; your text and edits are kept in this browser.");
  });
  if (response.status === 403) $("access").hidden = false;
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: `status ${response.status}` }));
  throw new Error(`The server refused: ${error}`);
}

function post(path, values) {
  const [source, target] = languages();
  const all = { source, target, api_key: $("secret").value, ...values };
  if (!all.file) return request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(all) });
  const body = new FormData();
  for (const [name, value] of Object.entries(all)) body.append(name, value);
  return request(path, { method: "POST", body });
}

const ask = async (path, values) => (await post(path, values)).json();

// A document's edit belongs to a place in it. One of typed text follows its line about.
function editKeys() {
  const { pair, columns } = state;
  const lines = state.text.split("\n");
  return file ? (number) => `file|${pair}|${columns}|${number}` : (number) => `text|${pair}|${lines[number]?.trim()}`;
}

function work() {
  const key = editKeys();
  const numbers = file ? [...confidences.keys()] : [...state.text.split("\n").keys()];
  const edited = numbers.filter((number) => state.edits[key(number)]);
  const corrections = JSON.stringify(Object.fromEntries(edited.map((number) => [number, state.edits[key(number)].text])));
  return file ? { file, corrections, encoding: state.encoding, columns: state.columns } : { q: state.text, corrections };
}

// One request runs at a time, and the next takes in all that was asked for meanwhile.
let wanted = null;
let isLoading = false;
async function refresh(isWhole = false) {
  wanted = { isWhole: isWhole || wanted?.isWhole };
  if (isLoading) return;
  isLoading = true;
  while (wanted) {
    const { isWhole } = wanted;
    wanted = null;
    await load(isWhole || !order.length).catch(complain);
  }
  isLoading = false;
}

async function load(isWhole) {
  const [asked, key] = [epoch, editKeys()];
  if (isWhole && file) say("Translating…");
  const answer = await ask("page/segments", { ...work(), only: isWhole ? "" : shownNumbers().join(" ") });
  if (asked === epoch && !isStored) {
    file = new File([await file.arrayBuffer()], file.name); // A copy outlives changes on the disk.
    await storeFile(file);
    isStored = true;
    save({ opened: Date.now() });
  }
  if (asked !== epoch) return;
  $("trouble").hidden = true;
  $("notes").replaceChildren(...answer.notes.map((note) => element("li", {}, `Not translated: ${note}`)));
  confidences = new Map(isWhole ? answer.confidences : [...confidences, ...answer.confidences]);
  if (isWhole) {
    sort();
    say(file && !order.length ? "The document has nothing to translate." : "");
  }
  const segments = new Map(answer.segments.map((each) => [each.number, { ...each, key: key(each.number) }]));
  // Only now is it known which segments are shown, and which have edits.
  if (isWhole && order.length && (file || !shownNumbers().every((number) => segments.has(number)))) return refresh();
  draw(shownNumbers().flatMap((number) => segments.get(number) ?? []));
}

function sort() {
  order = [...confidences.keys()].sort((a, b) => (state.worst && confidences.get(a) - confidences.get(b)) || a - b);
  state.page = Math.max(0, Math.min(state.page, Math.ceil(order.length / PAGE) - 1));
}

// Rows are kept and left in place, so that nobody loses the focus or the caret.
function draw(segments) {
  rows = new Map(segments.map((segment) => {
    const row = rows.get(segment.number) ?? new Row();
    row.update(segment);
    return [segment.number, row];
  }));
  const [nodes, old] = [[...rows.values()].map((row) => row.node), $("segments").children];
  if (nodes.length !== old.length || nodes.some((node, n) => node !== old[n])) $("segments").replaceChildren(...nodes);
  const pages = Math.ceil(order.length / PAGE);
  $("tools").hidden = !pages;
  $("pages").hidden = pages < 2;
  $("place").textContent = `Page ${state.page + 1} of ${count(pages)}`;
  $("previous").disabled = state.page === 0;
  $("next").disabled = state.page + 1 >= pages;
  showProgress();
}

function showProgress() {
  const key = editKeys();
  const confirmed = order.filter((number) => state.edits[key(number)]?.confirmed).length;
  $("progress").textContent = `${count(confirmed)} of ${count(order.length)} confirmed`;
}

async function confirmRow(row) {
  const { text, segment: { number, source } } = row;
  row.setEdit({ text });
  // A translation that has lost a placeholder must not be learnt.
  const { segments } = await ask("page/segments", { ...work(), only: `${number}` });
  if (segments[0]?.fault) return refresh();
  const [q, s] = [source, text].map((side) => side.replace(/[\s\ufffc]+/g, " "));
  const { lesson } = await ask("suggest", { q, s });
  say(lesson ? `Learnt as lesson ${lesson}.` : "It was learnt already.");
  if (row.text === text) {
    const [hadFocus, wasEditing] = [row.node.contains(document.activeElement), !row.editor.hidden];
    row.editor.hidden = true;
    row.setEdit({ text, confirmed: true });
    const all = [...rows.values()];
    const next = all.slice(all.indexOf(row) + 1).find((each) => !each.edit?.confirmed);
    if (hadFocus && next) next.showEditor(wasEditing);
    else if (hadFocus) ($("next").disabled ? row.target : $("next")).focus();
  }
  await refresh();
}

function startOver(changes = {}) {
  Object.assign(state, changes);
  [epoch, confidences, order] = [epoch + 1, new Map(), []];
  draw([]);
  $("notes").replaceChildren();
  $("text").hidden = Boolean(file);
  $("text").lang = languages()[0];
  $("copy").hidden = Boolean(file) || !navigator.clipboard;
  $("document").hidden = !file;
  $("name").textContent = file?.name ?? "";
  $("table").hidden = !/\.(csv|tsv|tab|xl[st]x)$/i.test(file?.name);
  for (const name of ["pair", "text", "encoding", "columns"]) $(name).value = state[name];
  $("worst").checked = state.worst;
  return refresh(true);
}

// With null, the document is only closed.
async function openFile(chosen) {
  const own = Object.keys(state.edits).filter((key) => key.startsWith("file|"));
  const isUnlearnt = own.some((key) => !state.edits[key].confirmed);
  if (isUnlearnt && !confirm("The open document has edits that are not confirmed. Discard them?")) return;
  await storeFile(null);
  for (const key of own) delete state.edits[key];
  [file, isStored] = [chosen, !chosen];
  save({ page: 0, encoding: "", columns: "", opened: null });
  await startOver();
}

async function turnTo(page) {
  save({ page });
  await refresh();
  $("progress").focus();
}

async function download() {
  const blob = await (await post("page/download", work())).blob();
  const name = (file?.name ?? "translation.txt").replace(/(\.[^.]*)?$/, `-${languages()[1]}$1`);
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function start() {
  const known = await (await request("languages")).json();
  const nameOf = (code) => known.find((each) => each.code === code).name;
  const pairs = known.flatMap(({ code, name, targets }) => targets.map((to) => new Option(`${name} → ${nameOf(to)}`, `${code}|${to}`)));
  file = (await storedFile()) ?? null;
  $("pair").replaceChildren(...pairs);
  await startOver(pairs.some((each) => each.value === state.pair) ? {} : { pair: pairs[0].value });
}

function complain(error) {
  say("");
  $("trouble").hidden = false;
  $("fault").textContent = error.message;
}

addEventListener("unhandledrejection", (event) => complain(event.reason));
addEventListener("error", complain); // Such as a full store, which must not lose an edit unseen.
$("retry").onclick = $("secret").onchange = () => ($("pair").length ? refresh(true) : start());
$("text").oninput = () => {
  // With the text go the edits that the model has learnt. The others may be wanted back.
  for (const [key, edit] of $("text").value ? [] : Object.entries(state.edits)) if (edit.confirmed) delete state.edits[key];
  save({ text: $("text").value });
  if ($("pair").length) refresh(true);
};
for (const name of ["pair", "encoding", "columns"]) {
  $(name).onchange = () => {
    save({ [name]: $(name).value });
    startOver();
  };
}
$("worst").onchange = () => {
  save({ worst: $("worst").checked, page: 0 });
  sort();
  refresh();
};
$("previous").onclick = () => turnTo(state.page - 1);
$("next").onclick = () => turnTo(state.page + 1);
$("download").onclick = download;
$("copy").onclick = async () => {
  await navigator.clipboard.writeText((await (await post("page/download", work())).text()).slice(0, -1));
  say("Copied.");
};
$("open").onclick = () => $("file").click();
$("close").onclick = () => openFile(null);
$("file").onchange = () => {
  if ($("file").files.length) openFile($("file").files[0]);
  $("file").value = "";
};
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    const { types, files } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    if (name === "drop" && files.length > 1) complain(new Error("Drop one document at a time."));
    else if (name === "drop") openFile(files[0]);
  });
}
$("text").value = state.text;
start();
