// What the review page and the server's page both draw a segment with.
"use strict";
const ORIGINS = { memory: "memory", machine: "machine", both: "memory and machine", aligned: "aligned" };
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;

const $ = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

// Most of the letters decide, since the first word may be a name in another script.
function direction(text) {
  const many = (pattern) => text.match(pattern)?.length ?? 0;
  return 2 * many(RIGHT_TO_LEFT) > many(/\p{L}/gu) ? "rtl" : "ltr";
}

function entry([percent, ...sides]) {
  const [source, target] = sides.map((text) => element("bdi", {}, text));
  return element("p", { className: "match" }, element("b", {}, `${percent}% match`), ": ", source, " → ", target);
}

function gauge(confidence) {
  const meter = element("meter", { value: confidence, low: 0.4, high: 0.6, optimum: 1, ariaHidden: true });
  return element("span", {}, `confidence ${confidence.toFixed(2)}`, meter);
}
