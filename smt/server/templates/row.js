// One segment: its words, its editor, and the panel of other translations or of reasons.
"use strict";

const cut = (text, start, end) => Array.from(text).slice(start, end).join(""); // Spans count code points.
const hull = (tokens) => [tokens[0].span[0], tokens.at(-1).span[1]];
const button = (label, onclick) => element("button", { onclick }, label);
const isolated = (text) => element("bdi", {}, text);

class Row {
  constructor() {
    const [lang, targetLang] = languages();
    this.source = element("p", { className: "source", lang });
    this.target = element("p", { className: "target", lang: targetLang, tabIndex: 0, role: "group", ariaLabel: "Translation" });
    this.editor = element("textarea", { hidden: true, dir: "auto", lang: targetLang, spellcheck: false, ariaLabel: "Edit the translation" });
    this.reasons = element("div", { className: "reasons" });
    this.about = element("p", { className: "about" });
    this.panel = element("div", { className: "panel", tabIndex: -1 });
    this.editing = button("Edit", () => this.showEditor(this.editor.hidden));
    this.reverting = button("Undo edit", () => this.replace(null));
    this.explaining = button("Why this translation", () => (this.isExplained ? this.showPanel() : this.explain()));
    const actions = element("p", { className: "actions" }, button("Confirm", () => confirmRow(this)), this.editing, this.explaining, this.reverting);
    this.node = element("li", { className: "segment" }, this.source, this.target, this.editor, this.reasons, this.about, actions, this.panel);

    this.target.setAttribute("aria-describedby", "keys");
    this.editor.oninput = () => this.setEdit({ text: this.editor.value });
    this.target.onblur = this.target.onpointerleave = () => this.point(this.chosen);
    this.target.onkeydown = (event) => this.moveBy(event);
    this.node.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) confirmRow(this);
      else if (event.key === "Escape") this.showEditor(false);
      else return;
      event.preventDefault();
    };
  }

  get edit() { return state.edits[this.segment.key]; }
  get text() { return this.edit?.text ?? this.segment.target; }

  setEdit(edit) {
    if (edit) state.edits[this.segment.key] = edit;
    else delete state.edits[this.segment.key];
    this.draw();
    showProgress();
    save();
  }

  // The panel stays, unless it is about words that are gone.
  update(segment) {
    const before = this.segment;
    this.segment = segment;
    if (segment.source !== before?.source || segment.target !== before.target) this.showPanel();
    if (segment.fault) this.editor.hidden = false;
    this.draw();
  }

  draw() {
    const { segment, edit, text } = this;
    const isFresh = text.trim() === segment.target; // Otherwise the links are those of another text.
    const warnings = isFresh ? segment.warnings : [];
    const drawing = JSON.stringify([text, segment]);
    if (drawing !== this.drawn) this.drawWords(isFresh ? segment : { ...segment, target: text, sentences: [] }, warnings);
    this.drawn = drawing;
    if (this.editor.value !== text) this.editor.value = text;
    this.target.hidden = !this.editor.hidden;
    this.editing.textContent = this.editor.hidden ? "Edit" : "Done";
    this.reverting.hidden = !edit || edit.confirmed;
    this.node.classList.toggle("confirmed", Boolean(edit?.confirmed));
    const standing = edit ? [element("b", {}, edit.confirmed ? "✓ confirmed" : "edited")] : [gauge(segment.confidence), ORIGINS[segment.origin]];
    this.about.replaceChildren(element("span", {}, `#${segment.number + 1}`), ...standing);
    const doubts = warnings.map(({ kind, message, source, target }) => {
      const words = target ? cut(segment.target, ...target) : source ? cut(segment.source, ...source) : "";
      return element("p", {}, element("b", {}, kind), " ", isolated(words), `: ${message}`);
    });
    const fault = segment.fault && edit ? [element("p", { role: "alert" }, element("b", {}, "Does not fit"), ` ${segment.fault}`)] : [];
    this.reasons.replaceChildren(...fault, ...doubts, ...segment.matches.map(entry));
  }

  drawWords(segment, warnings) {
    this.sentences = segment.sentences.map((sentence) => {
      const [source, target] = [sentence.source_spans, sentence.target_spans].map((spans) => spans.map((span) => ({ span, linked: [] })));
      for (const [i, j] of sentence.links) target[j].linked.push(source[i]);
      return { ...sentence, source, target };
    }).filter(({ source, target }) => source.length && target.length);
    for (const side of ["source", "target"]) {
      const characters = Array.from(segment[side]);
      this[side].dir = direction(segment[side]);
      this[side].replaceChildren();
      let done = 0;
      for (const token of this.sentences.flatMap((sentence) => sentence[side])) {
        const [start, end] = [Math.max(done, token.span[0]), Math.max(done, token.span[1])];
        const doubts = warnings.filter(({ [side]: span }) => span && span[0] < end && start < span[1]);
        token.text = characters.slice(start, end).join("");
        token.node = element(doubts.length ? "mark" : "span", { className: "token", title: doubts.map((each) => each.message).join("; ") }, token.text);
        this[side].append(characters.slice(done, start).join(""), token.node);
        done = end;
      }
      this[side].append(characters.slice(done).join(""));
    }
    this.words = this.sentences.flatMap((sentence) => sentence.target);
    this.pointed = this.chosen = null;
    for (const word of this.words) {
      word.node.onpointerenter = () => this.point(word);
      word.node.onclick = () => this.choose(word);
    }
  }

  point(word) {
    this.pointed = word;
    for (const node of this.node.querySelectorAll(".pointed")) node.classList.remove("pointed");
    for (const token of word ? [word, ...word.linked] : []) token.node.classList.add("pointed");
  }

  moveBy(event) {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key] * (this.target.dir === "rtl" ? -1 : 1);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) {
      const word = this.words[Math.max(0, this.words.indexOf(this.pointed) + step)] ?? this.pointed;
      this.point(word);
      if (word) $("spoken").textContent = `${word.text}: ${word.linked.map((each) => each.text).join(" ")}. ${word.node.title}`;
    } else if (event.key !== "Enter") return;
    else if (this.pointed) this.choose(this.pointed);
    else this.showEditor(true);
    event.preventDefault();
  }

  showEditor(isShown) {
    const wasShown = !this.editor.hidden;
    this.editor.hidden = !isShown;
    this.showPanel();
    this.draw();
    (isShown ? this.editor : this.target).focus();
    if (wasShown && !isShown) refresh();
  }

  showPanel(...content) {
    if (this.panel.contains(document.activeElement)) this.target.focus();
    const closing = element("button", { className: "closing", ariaLabel: "Close the panel", onclick: () => this.showPanel() }, "×");
    this.panel.replaceChildren(...(content.length ? [closing, ...content] : []));
    this.point(this.chosen = null);
    this.explaining.ariaExpanded = this.isExplained = false;
  }

  replace(text) {
    this.setEdit(text === null ? null : { text });
    this.showEditor(false);
    refresh();
  }

  async choose(word) {
    const { source, target } = this.sentences.find((sentence) => sentence.target.includes(word));
    const given = source.filter((token) => word.linked.includes(token));
    if (!given.length) return this.showPanel(element("p", {}, "“", isolated(word.text), "” has no source word. Edit the translation to change it."));
    // Its neighbours go with it, if they translate the same words.
    const belongs = (token) => token?.linked.some((each) => given.includes(each));
    let [first, last] = [target.indexOf(word), target.indexOf(word)];
    while (belongs(target[first - 1])) first--;
    while (belongs(target[last + 1])) last++;
    const [[origin, limit], [start, end], [from, to]] = [source, given, target.slice(first, last + 1)].map(hull);
    const { segment } = this;
    const options = await ask("page/options", { q: cut(segment.source, origin, limit), start: start - origin, end: end - origin });
    if (!this.words.includes(word)) return;
    const example = ({ file, line, source, target }) => element("p", {}, isolated(source), isolated(target), element("small", {}, `${file}, ${line}`));
    this.showPanel(
      element("h2", {}, "Translations of “", isolated(cut(segment.source, start, end)), "”"),
      ...options.map(({ text, examples }, n) => element("div", { className: "option" },
        button(text, () => this.replace(cut(segment.target, 0, from) + text + cut(segment.target, to))),
        examples.length
          ? element("details", { open: n === 0 }, element("summary", {}, element("span", {}, examples[0].target)), ...examples.map(example))
          : element("small", {}, "No training sentence to show"))));
    this.point(this.chosen = word);
    (this.panel.querySelector(".option button") ?? this.panel).focus();
  }

  async explain() {
    const { segment, sentences } = this;
    const answers = await Promise.all(sentences.map(({ source, target }) =>
      ask("page/scores", { q: cut(segment.source, ...hull(source)), s: cut(segment.target, ...hull(target)) })));
    this.showPanel(element("h2", {}, "Why this translation"));
    if (!sentences.length) this.panel.append(element("p", {}, "It is your own text, or comes whole from the memory or a lesson."));
    sentences.forEach((sentence, n) => {
      const frame = element("div", { className: "scroll grid", tabIndex: 0, role: "img", ariaLabel: "Alignment grid" });
      this.panel.append(element("div", { className: "halves" }, frame, scoresOf(sentence, answers[n])));
      const [source, target] = [sentence.source, sentence.target].map((tokens) => tokens.map((token) => token.text));
      const cells = sentence.links.map(([i, j]) => ({ i, j, systems: [0], posteriors: [] }));
      const grid = drawGrid(frame, { source, target, cells, systems: [{}], view: 0 });
      frame.onpointermove = frame.onpointerleave = (event) => grid.pointAt(grid.cellAt(event));
    });
    this.explaining.ariaExpanded = this.isExplained = true;
  }
}

function scoresOf({ features, score }, { weights, bayes }) {
  const made = element("div", {});
  if (bayes) made.append(element("p", { className: "bayes" }, `ln P(y) = ${bayes[0]}; ln P(x | y) = ${bayes[1]}; together ${bayes[2]}`));
  if ("memory" in features) {
    made.append("It is from the memory, a lesson or your edit, so it was not searched for.");
    return made;
  }
  const line = (kind, name, ...cells) => element("tr", {}, element("th", {}, element("div", {}, name)),
    ...cells.map((cell) => element(kind, {}, typeof cell === "string" ? cell : Number.isFinite(cell) ? cell.toFixed(2) : "")));
  const lines = Object.entries(features).filter(([name, value]) => value && weights[name] !== 0)
    .map(([name, value]) => line("td", name, value, weights[name], value * weights[name]));
  made.append(element("table", { className: "small" },
    element("thead", {}, line("th", "Feature", "Value", "Weight", "Product")),
    element("tbody", {}, ...lines), element("tfoot", {}, line("td", "Score", "", "", score))));
  return made;
}
