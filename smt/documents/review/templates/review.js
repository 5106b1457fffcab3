"use strict";
const PAGE = 200; // Only one page is drawn, so a long document opens as quickly as a short one.

const review = JSON.parse($("review").textContent);
const segments = review.segments.map(([file, source, target, origin, confidence, warnings, matches], n) => ({
  number: n + 1, file: review.files[file], source, target, origin, confidence, matches,
  warnings: warnings.map(([kind, source, target, message]) => ({ kind, source, target, message })),
}));
let chosen = [];

// The text is cut wherever a warning starts or ends, since warnings may overlap.
function side(segment, name, language) {
  const characters = Array.from(segment[name]); // Spans count code points.
  const spans = segment.warnings.flatMap((each, n) => (each[name] ? [[...each[name], n + 1]] : []));
  const cuts = new Set([...spans.flatMap(([start, end]) => [start, end]), characters.length]);
  const made = element("p", { className: name, lang: language ?? "", dir: direction(segment[name]) });
  let done = 0;
  for (const cut of [...cuts].sort((a, b) => a - b)) {
    const text = characters.slice(done, cut).join("");
    const doubted = spans.some(([start, end]) => start < cut && done < end);
    made.append(doubted ? element("mark", {}, text) : text);
    const numbers = spans.filter(([, end]) => end === cut).map(([, , number]) => number);
    if (numbers.length) made.appendChild(element("sup")).dataset.numbers = numbers;
    done = cut;
  }
  return made;
}

// A reason that several words share is given once.
function reasons(warnings) {
  const groups = new Map();
  warnings.forEach(({ kind, message }, n) => {
    const key = `${kind}: ${message}`;
    if (!groups.has(key)) groups.set(key, { kind, message, numbers: [] });
    groups.get(key).numbers.push(n + 1);
  });
  return Array.from(groups.values(), ({ kind, message, numbers }) =>
    element("li", {}, element("b", {}, `${numbers.join(", ")} ${kind}`), `: ${message}`));
}

function row(segment) {
  const { number, file, origin, confidence, warnings } = segment;
  const about = element("p", { className: "about" },
    element("b", {}, `#${number}`),
    gauge(confidence),
    element("span", {}, ORIGINS[origin]),
    element("bdi", {}, file));
  const made = element("li", { className: warnings.length ? "segment flagged" : "segment" },
    about, side(segment, "source", review.languages[0]), side(segment, "target", review.languages[1]));
  made.append(...segment.matches.map(entry));
  if (warnings.length) made.append(element("ul", { className: "reasons" }, ...reasons(warnings)));
  return made;
}

function searchable(segment) {
  const why = segment.warnings.map(({ kind, message }) => `${kind}: ${message}`);
  return (segment.words ??= [segment.source, segment.target, segment.file, ...why].join("\n").toLowerCase());
}

function choose() {
  const wanted = $("search").value.trim().normalize().toLowerCase();
  const onlyFlagged = $("flagged").checked;
  chosen = segments.filter((each) =>
    (!onlyFlagged || each.warnings.length) && (!wanted || searchable(each).includes(wanted)));
  if ($("worst").checked) {
    chosen.sort((a, b) => a.confidence - b.confidence || b.warnings.length - a.warnings.length);
  }
  const pages = Math.ceil(chosen.length / PAGE);
  $("page").replaceChildren(...Array.from({ length: pages }, (_, n) => new Option(`${n + 1} of ${pages}`)));
  $("pages").hidden = pages < 2;
  draw(0);
}

function draw(page) {
  const first = page * PAGE;
  const shown = chosen.slice(first, first + PAGE);
  $("segments").replaceChildren(...shown.map(row));
  $("shown").textContent = shown.length
    ? `Showing ${count(first + 1)}–${count(first + shown.length)} of ${count(chosen.length)}`
    : "No segments to show";
  $("page").selectedIndex = page;
  $("previous").disabled = page === 0;
  $("next").disabled = first + PAGE >= chosen.length;
}

function turn(pages) {
  draw($("page").selectedIndex + pages);
  $("shown").focus();
  $("shown").scrollIntoView();
}

const flagged = segments.filter((each) => each.warnings.length).length;
$("summary").textContent = `${count(flagged)} of ${count(segments.length)} segment${segments.length === 1 ? "" : "s"} flagged.`;
$("controls").oninput = choose;
$("controls").onsubmit = (event) => event.preventDefault();
$("previous").onclick = () => turn(-1);
$("next").onclick = () => turn(1);
$("page").onchange = () => {
  draw($("page").selectedIndex);
  $("shown").scrollIntoView();
};
// By now the browser has put back the controls of an earlier visit.
addEventListener("pageshow", (event) => event.persisted || setTimeout(choose));
choose();
