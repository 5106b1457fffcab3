"""Translate passages: split them, ask the memory or the model, and carry their markup over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from smt.documents.assembly import MisplacedLiteral, assemble, joined
from smt.documents.document import Passage
from smt.documents.layout import Layout, lay_out, nodes_of, parted
from smt.documents.memory.entries import Memory
from smt.documents.memory.fuzzy import FuzzyMatcher, FuzzyQuery, Plan
from smt.documents.memory.match import fitted
from smt.documents.nodes import Break, Literal
from smt.documents.prose import has_letters, is_translatable
from smt.documents.review.assessment import assess
from smt.runtime.remembered import Remembered
from smt.system.adapt.course import Course
from smt.system.adapt.index import Learnt
from smt.system.adapt.recall import learnt_runs
from smt.system.settings import Settings
from smt.system.translation import Draft, Span, Translation
from smt.system.translator import Translator
from smt.text.raw.boundaries import SentenceSplitter

PASSAGES_AT_ONCE = 20_000
_SENTENCES_REMEMBERED, _BYTES_REMEMBERED = 20_000, 50_000_000
_DRAFT_BYTES, _TRANSLATION_BYTES = 4, 80  # About so many for each character of the source.
_MOST_IN_ENTRY = 4  # Sentences, in a memory's entry that matches a part of a passage.

Work = list[tuple[Passage, Layout, Plan]]


@dataclass
class Tally:
    """Counts of what has been translated."""

    languages: tuple[str | None, str | None] = None, None
    sentences: int = 0
    from_memory: int = 0
    words: int = 0  # In the sentences that the model translated.
    unknown: int = 0
    segments: int = 0  # Lines, paragraphs, cells or messages.
    flagged: int = 0  # The segments that have a warning.
    repaired: int = 0  # The sentences that are from fuzzy matches.
    percents: int = 0  # The sum of those matches'.

    def add(self, text: str, sentences: Sequence[tuple[Span, Draft]]) -> None:
        """Count one segment."""
        flagged = False
        for (start, end), draft in sentences:
            if draft.remembered:
                self.from_memory += 1
                continue
            self.repaired += draft.percent > 0
            self.percents += draft.percent
            flagged = flagged or draft.flagged
            words = len(text[start:end].split())
            self.words += words
            # A word such as "a/b/c" can hold several unknown tokens.
            self.unknown += min(sum(map(has_letters, draft.unknown)), words)
        self.sentences += len(sentences)
        self.segments += bool(sentences)
        self.flagged += flagged

    def __str__(self) -> str:
        memory = f", {self.from_memory:,} by the memory" if self.from_memory else ""
        if self.repaired:
            mean = self.percents // self.repaired
            memory += f", {self.repaired:,} from fuzzy matches ({mean}% alike on average)"
        direction = " from {} into {}".format(*self.languages) if all(self.languages) else ""
        share = self.unknown / max(self.words, 1)
        unknown = f"; {share:.1%} of words were unknown ({self.unknown:,} of {self.words:,})"
        return (
            f"Translated {self.sentences:,} sentence{'s' * (self.sentences != 1)}{direction}"
            f"{memory}{unknown if self.words else ''}; "
            f"{self.flagged:,} of {self.segments:,} segment{'s' * (self.segments != 1)} flagged"
        )


class Engine:
    def __init__(
        self, model: Translator, settings: Settings, memory: Memory | None, editable: bool = False
    ) -> None:
        self.model, self.settings, self._editable = model, settings, editable
        self.tally = Tally((model.source_language, model.target_language))
        self._memory = memory
        self._splitter = SentenceSplitter(model.source_language)
        self._course = model.course if isinstance(model, Translator) else Course()
        self._start_afresh(self._course.now())

    def _start_afresh(self, learnt: Learnt) -> None:
        """Menus and footers are translated once, until the model learns or forgets."""
        self._drafts = Remembered(self._draft_anew, _SENTENCES_REMEMBERED)
        self._translations = Remembered(self._translate_anew, _SENTENCES_REMEMBERED)
        self._learnt, self._fuzzy, self._bytes = learnt, None, 0
        if self._memory and self._memory.fuzzy < 100 and isinstance(self.model, Translator):
            self._fuzzy = FuzzyMatcher(self._memory, self.model, self.settings, learnt)

    def _catch_up(self) -> None:
        if (learnt := self._course.now()) is not self._learnt or self._bytes > _BYTES_REMEMBERED:
            self._start_afresh(learnt)

    def translate(self, passages: Sequence[Passage], assessed: bool) -> None:
        """Give each passage its target and, if it is to be `assessed`, its assessment."""
        self._catch_up()
        for start in range(0, len(passages), PASSAGES_AT_ONCE):
            plain: Work = []
            rich: Work = []
            for passage in passages[start : start + PASSAGES_AT_ONCE]:
                if not self._recall_whole(passage):
                    layout = lay_out(passage.source)
                    work = rich if assessed or layout.leaves or layout.marks else plain
                    work.append((passage, layout, self._plan(layout, passage.context)))
            if self._fuzzy:
                self._fuzzy.fill([(layout, plan) for _, layout, plan in plain + rich])
            self._finish_plain(plain)
            failed = self._finish(rich, assessed)
            self._finish(failed, assessed)

    def explain(self, lines: Sequence[str]) -> list[list[Translation]]:
        """The best translations of each line, taken whole."""
        self._catch_up()
        memory, target_of = self._memory, self._learnt.target_of
        known = [
            memory.find(line, {}) if memory and not target_of(line) else None for line in lines
        ]
        new = [line for line, found in zip(lines, known) if found is None]
        repaired = self._fuzzy.translations([*map(FuzzyQuery, new)]) if self._fuzzy else {}
        new = [line for line in new if FuzzyQuery(line) not in repaired]
        answers = iter(self.model.explain(new, self.settings) if new else ())
        results = [
            [found] if found else repaired.get(FuzzyQuery(line)) or next(answers)
            for line, found in zip(lines, known)
        ]
        for line, translations in zip(lines, results):
            if line.strip():
                self.tally.add(line, [((0, len(line)), Draft.of(line, translations[0]))])
        return results

    def _recall_whole(self, passage: Passage) -> bool:
        if passage.within and passage.within.recalled:
            return True
        if not (source := passage.spelling):
            return False
        target = self._learnt.target_of(source) or (
            self._memory.verbatim(source, passage.context) if self._memory else None
        )
        if target is not None:
            passage.source = [Literal(source, source)]
            passage.recall(target)
            self.tally.segments += 1
            self.tally.sentences += 1
            self.tally.from_memory += 1
        return passage.recalled

    def _plan(self, layout: Layout, context: str) -> Plan:
        """The memory is asked for the whole, for sentences across breaks, and then for the rest."""
        text = layout.text
        sentences = self._sentences(text)
        if self._learnt and (corrected := self._corrected(layout, sentences, context)):
            return corrected
        if self._memory is None:
            return dict.fromkeys(sentences)
        if found := self._recall(layout, layout.whole(), context):
            return {layout.whole(): found}
        plan: Plan = {}
        if self._memory.has_codes and "\n" in text:
            rest = list(text)
            for start, end in self._sentences(text.replace("\n", " ")):
                if "\n" in text[start:end] and (
                    found := self._recall(layout, (start, end), context)
                ):
                    plan[start, end] = found
                    rest[start:end] = "\n" * (end - start)
            text = "".join(rest)
        plan |= self._in_runs(layout, self._sentences(text), context)
        return {span: plan[span] for span in sorted(plan)}

    def _in_runs(self, layout: Layout, spans: list[Span], context: str) -> Plan:
        """Each sentence's match. One that has none may be in an entry with its neighbours."""
        plan: Plan = {span: self._recall(layout, span, context) for span in spans}
        for size in range(2, min(len(spans), _MOST_IN_ENTRY) + 1):
            for run in zip(*(spans[n:] for n in range(size))):
                whole = run[0][0], run[-1][1]
                is_open = all(span in plan for span in run) and not all(map(plan.get, run))
                is_unbroken = "\n" not in layout.text[slice(*whole)]
                if is_open and is_unbroken and (found := self._recall(layout, whole, context)):
                    for span in run:
                        del plan[span]
                    plan[whole] = found
        return plan

    def _corrected(self, layout: Layout, sentences: list[Span], context: str) -> Plan:
        """Lessons outrank the memory. The model recalls them itself, unless literals hide them."""
        # No lesson reaches across a break, which would be lost.
        breaks = {"\n": "\0"} if layout.leaves else {}
        spellings = str.maketrans(layout.literals(layout.whole()) | breaks)

        def target_of(text: str) -> str | None:
            return self._learnt.target_of(text.translate(spellings) if spellings else text)

        runs = learnt_runs(layout.text, sentences, target_of)
        plan: Plan = {}
        for span, target in runs.items() if any(runs.values()) else ():
            if target is None:
                plan[span] = self._recall(layout, span, context)
            elif literals := layout.literals(span):
                plan[span] = fitted(((), target), layout.text[slice(*span)], literals, [])
            else:
                plan[span] = None
        return plan

    def _around_literals(self, layout: Layout, context: str) -> Plan:
        """Where a literal was lost or reordered, the text between the literals is translated."""
        text = "".join(
            "\n" if isinstance(layout.leaves.get(position), Literal) else character
            for position, character in enumerate(layout.text)
        )
        return {span: self._recall(layout, span, context) for span in self._sentences(text)}

    def _sentences(self, text: str) -> list[Span]:
        return [span for span in self._splitter.spans(text) if is_translatable(text[slice(*span)])]

    def _recall(self, layout: Layout, span: Span, context: str) -> Translation | None:
        if self._memory is None:
            return None
        leaves = enumerate(map(layout.leaves.get, range(*span))) if layout.leaves else ()
        spellings = {
            place: leaf.text if isinstance(leaf, Literal) else ""
            for place, leaf in leaves
            if isinstance(leaf, Literal | Break)
        }
        return self._memory.find(layout.text[slice(*span)], spellings, context)

    def _finish_plain(self, work: Work) -> None:
        """Text with no markup and no assessment has no use for links or confidence."""
        texts = [layout.text for _, layout, _ in work]
        recent = self._drafts(_unmatched(texts, work))
        for (passage, _, plan), text in zip(work, texts):
            done = []
            for span, found in plan.items():
                sentence = text[slice(*span)]
                done.append((span, Draft.of(sentence, found) if found else recent[sentence]))
            passage.target = [joined(text, done)]
            self.tally.add(text, done)

    def _finish(self, work: Work, assessed: bool) -> Work:
        """Translate and assemble; return new plans for the passages whose literals went astray."""
        texts = [parted(layout) for _, layout, _ in work]
        recent = self._translations(_unmatched(texts, work))
        failed = []
        for (passage, layout, plan), text in zip(work, texts):
            done = [(span, found or recent[text[slice(*span)]]) for span, found in plan.items()]
            try:
                target, pieces = assemble(layout, done)
            except MisplacedLiteral:
                failed.append((passage, layout, self._around_literals(layout, passage.context)))
                continue
            passage.target = nodes_of(target)
            if assessed:
                passage.assessment = assess(
                    layout, target, done, pieces, passage.context, self._editable
                )
            self.tally.add(text, [(at, Draft.of(text[slice(*at)], each)) for at, each in done])
        return failed

    def _draft_anew(self, sentences: list[str]) -> list[Draft]:
        self._bytes += _DRAFT_BYTES * sum(map(len, sentences))
        return self.model.drafts(sentences, self.settings)

    def _translate_anew(self, sentences: list[str]) -> list[Translation]:
        self._bytes += _TRANSLATION_BYTES * sum(map(len, sentences))
        return [best for best, *_ in self.model.explain(sentences, self.settings)]


def _unmatched(texts: list[str], work: Work) -> Iterator[str]:
    """The sentences that the memory has left to the model."""
    for text, (_, _, plan) in zip(texts, work):
        yield from (text[start:end] for (start, end), found in plan.items() if found is None)
