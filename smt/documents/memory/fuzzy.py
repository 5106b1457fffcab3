"""Give a document's sentences the repaired translations of their fuzzy matches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from smt.documents.layout import Layout, parted
from smt.documents.memory.entries import Memory
from smt.documents.memory.index import Index
from smt.system.adapt.index import Learnt
from smt.system.adapt.recall import learnt_runs
from smt.system.settings import Settings
from smt.system.translation import Match, Span, Translation
from smt.system.translator import Translator

Plan = dict[Span, Translation | None]  # Each sentence, with what the memory has made of it.

_LONGEST_TERM = 4  # Words in a lesson that is looked for inside a sentence.
_PUNCTUATION = '.,:;!?()"”“'


class FuzzyQuery(NamedTuple):
    """A sentence, and the text that each of its placeholders stands for."""

    text: str
    literals: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, layout: Layout, text: str, span: Span) -> "FuzzyQuery":
        literals = sorted(layout.literals(span).items(), key=lambda each: -len(each[1]))
        return cls(text[slice(*span)], tuple(literals))

    def spelt(self) -> str:
        spellings = {ord(placeholder): text or " " for placeholder, text in self.literals}
        return self.text.translate(spellings) if spellings else self.text

    def fitted(self, match: Match) -> Match:
        """With the sentence's placeholders for what both sides of the entry spell out."""
        percent, source, target = match
        for placeholder, text in self.literals:
            if text and text in source and text in target:
                source, target = (side.replace(text, placeholder, 1) for side in (source, target))
        return Match(percent, source, target)


class FuzzyMatcher:
    def __init__(
        self, memory: Memory, model: Translator, settings: Settings, learnt: Learnt
    ) -> None:
        self._memory, self._model, self._settings, self._learnt = memory, model, settings, learnt

    def translations(self, queries: Sequence[FuzzyQuery]) -> dict[FuzzyQuery, list[Translation]]:
        """Of those that have a match."""
        return self._repaired(self._matches(queries))

    def fill(self, plans: list[tuple[Layout, Plan]]) -> None:
        """Fill in each text's plan. An entry may be a paragraph, so a text is also tried whole."""
        work = [(layout, parted(layout), plan) for layout, plan in plans]
        sentences = [
            {span: FuzzyQuery.of(layout, text, span) for span in plan if plan[span] is None}
            for layout, text, plan in work
        ]
        wholes = [_whole(*each) for each in work]
        matches = self._matches([query for own in sentences + wholes for query in own.values()])

        def matched(queries: dict[Span, FuzzyQuery]) -> int:
            found = (each for each in queries.values() if each in matches)
            return sum(len(each.text.split()) * matches[each][0].percent for each in found)

        chosen = [max(both, key=matched) for both in zip(sentences, wholes)]
        found = self._repaired(
            {q: matches[q] for own in chosen for q in own.values() if q in matches}
        )
        for (_, plan), queries, whole in zip(plans, chosen, wholes):
            if queries is whole:
                plan.clear()
            plan |= {span: found[query][0] for span, query in queries.items() if query in found}

    def _matches(self, queries: Sequence[FuzzyQuery]) -> dict[FuzzyQuery, list[Match]]:
        distinct = list(dict.fromkeys(queries))
        found = self._memory.similar([query.spelt() for query in distinct])
        matches = {query: own for query, own in zip(distinct, found) if own}
        return dict(self._unchallenged(matches)) if self._learnt and matches else matches

    def _unchallenged(
        self, matches: dict[FuzzyQuery, list[Match]]
    ) -> Iterator[tuple[FuzzyQuery, list[Match]]]:
        """Lessons outrank an entry, if one is as close, or if it words a learnt term otherwise."""
        texts, target_of = [query.spelt() for query in matches], self._learnt.target_of
        rivals = self._lessons.closest(texts, self._memory.fuzzy)
        for (query, own), text, rival in zip(matches.items(), texts, rivals):
            runs = learnt_runs(text, self._model.pupil.splitters[0].spans(text), target_of)
            if any(runs.values()) or (rival and rival.percent >= own[0].percent):
                continue
            terms = [(term, target) for term in _terms(text) if (target := target_of(term))]
            agreeing = [match for match in own if not any(_rewords(match, *t) for t in terms)]
            if agreeing[:1] == own[:1]:
                yield query, agreeing

    @cached_property
    def _lessons(self) -> Index:
        return Index([self._learnt.pair(number)[0] for number in range(len(self._learnt))])

    def _repaired(
        self, matches: dict[FuzzyQuery, list[Match]]
    ) -> dict[FuzzyQuery, list[Translation]]:
        fitted = [[*map(query.fitted, own)] for query, own in matches.items()]
        found = self._model.repair([query.text for query in matches], fitted, self._settings)
        return {
            query: [replace(each, match=own[0]) for each in translations]
            for (query, own), translations in zip(matches.items(), found)
        }


def _terms(text: str) -> Iterator[str]:
    words = text.split()
    for size in range(1, _LONGEST_TERM + 1):
        for run in zip(*(words[n:] for n in range(size))):
            yield (term := " ".join(run).strip(_PUNCTUATION))
            yield term.lower()


def _rewords(match: Match, term: str, translation: str) -> bool:
    return translation.casefold() not in match.target.casefold() and term in _terms(match.source)


def _whole(layout: Layout, text: str, plan: Plan) -> dict[Span, FuzzyQuery]:
    """The sentences as one, unless any has an exact match, or a break parts them."""
    if len(plan) < 2 or any(plan.values()):
        return {}
    span = min(plan)[0], max(plan)[1]
    is_parted = "\n" in text[slice(*span)] or "\t" in text[slice(*span)]
    return {} if is_parted else {span: FuzzyQuery.of(layout, text, span)}
