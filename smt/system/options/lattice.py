"""Gather the options for some sentences: the table's, the protected spans', and guesses."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from smt.decode.decoder import Decoder, Problem
from smt.decode.features.wording import WordingFeature
from smt.phrases.table import Options
from smt.runtime.arrays import Array, Bools, offsets_of
from smt.system.adapt.rewards import with_wording
from smt.system.oov.affixes import keeping_affixes
from smt.system.oov.model import OovModel
from smt.system.options.do_support import DoSupport
from smt.system.options.dropped import dropped_words
from smt.system.options.entries import (
    COPIED,
    DROPPED,
    RANK,
    Option,
    OptionColumns,
    OutputWords,
    SpanOptions,
)
from smt.system.options.forms import WordForms
from smt.system.options.renderer import tokenized
from smt.system.options.unknown import UnknownWords, rare_words
from smt.system.protect.admission import (
    CONTENT_WORD,
    DAY_HALF,
    FUNCTION_WORD,
    VALUE_WORD,
    Facts,
    admitted,
)
from smt.system.protect.knowledge import FORBIDDEN, NEVER
from smt.system.source import Protector, Source
from smt.text.languages.tagger import FIRST_TAG
from smt.text.sentences import Sentences

if TYPE_CHECKING:
    from smt.system.adapt.advice import Advice
    from smt.system.fuzzy.repair import Repair


@dataclass(frozen=True)
class TranslationOptions:
    protector: Protector
    decoder: Decoder
    oov: OovModel | None
    forms: WordForms | None

    def problem(
        self,
        source: Source,
        output: OutputWords,
        advice: "Advice | None" = None,
        repair: "Repair | None" = None,
    ) -> Problem:
        decoder, knowledge, size = self.decoder, self.protector.knowledge, len(source.text.words)
        extras, found = self._for_spans(source), decoder.match(source.text)
        ordering = decoder.ordering(source.text, source.corpus, source.walls)
        sites = None if repair else self._do_support.sites(source, ordering.places)
        listed, rare = _served(found, size), np.zeros(size, np.bool_)
        # Tokens for an imported system get just what Moses would give them.
        if advice or source.protected or not (source.pretokenized and knowledge.reader.from_moses):
            facts = self._facts(source, extras, output)
            keep, rare = keeping_affixes(found, source.corpus, knowledge)
            rare |= rare_words(found, source.corpus, knowledge.forward)
            found = found.keeping(keep & admitted(found, knowledge.forward, facts))
            found = self._do_support.applied(found, sites)

        settled, learnt, wording = source.span_of >= 0, None, WordingFeature()
        if advice:
            # One lesson's wrong link is no evidence that a phrase calls for a negator.
            negations = np.where(source.negations == NEVER, FORBIDDEN, source.negations)
            strict = facts._replace(negations=negations)
            learnt, wording = advice.options(
                found, decoder, lambda each: admitted(each, knowledge.forward, strict)
            )
            settled |= _served(learnt, size)
        doubtful, unserved = rare & ~settled & bool(self.oov), ~(settled | _served(found, size))
        if advice and self.oov:
            joints = [joint[:2] for joint in self.oov.compounds.joints]
            extras += advice.compounds(unserved, joints, decoder.static_names)
        if repair:
            learnt, wording = repair.added(source, output, found, learnt, wording)
        if learnt:
            decoder = with_wording(decoder, wording)

        columns = OptionColumns(decoder.static_names, output)
        unknown = UnknownWords(source, knowledge, self.oov, columns, found, ~listed | doubtful)
        made = [columns.options(extras), *unknown.options(unserved | doubtful)]
        if self.forms and self.forms.weights:
            free = (source.span_of < 0) & (source.negations <= NEVER)
            made.append(self.forms.options(source.text, found, free, self._inflecting, columns))
        extra = self._do_support.applied(Options.join(made), sites)
        problem = decoder.problem(source.text, source.corpus, found, extra, ordering, learnt)
        if DROPPED in columns.names:
            dropped = dropped_words(found, self._content_words(source), self._word_kinds)
            problem.lattice.options.features[: len(dropped), columns.names.index(DROPPED)] = dropped
        return problem

    @cached_property
    def _do_support(self) -> DoSupport:
        return DoSupport(self.protector.knowledge)

    def _content_words(self, source: Source) -> Bools:
        """By token. There are none unless both languages' function words are known."""
        knowledge, letters = self.protector.knowledge, source.corpus.letters
        listed = knowledge.source.function_words
        content = letters.last(str.isalpha) & ~letters.among(listed)
        return content & bool(listed and knowledge.target.function_words)

    def _for_spans(self, source: Source) -> list[SpanOptions]:
        """A rendering costs as much as a copy, so the table's own wording is preferred."""
        language, found = self.protector.knowledge.reader.languages[1], []
        for start, end, kind, renderings, _ in source.protected:
            ranked = enumerate(tokenized(renderings, kind, language, source.pretokenized))
            options = [Option(w, {COPIED: kind != "term", RANK: min(n, 2)}) for n, w in ranked]
            found.append(SpanOptions(start, end - start, options))
        return found

    def _facts(self, source: Source, spans: list[SpanOptions], output: OutputWords) -> Facts:
        """Glossary terms bypass the phrase table."""
        allowed = [
            [option.words for option in own.options if span.kind != "term"]
            for own, span in zip(spans, source.protected)
        ]
        phrases = list(chain(*allowed))
        words = output.ids([*chain(*phrases)])
        return Facts(
            source.negations,
            self.protector.knowledge.negators,
            self._word_kinds,
            source.span_of,
            offsets_of(np.array([*map(len, allowed)], np.int64)),
            Sentences(words, offsets_of(np.array([*map(len, phrases)], np.int64))),
        )

    @cached_property
    def _inflecting(self) -> Bools:
        """By target word: whether it may take another form, or be part of a compound."""
        assert self.forms
        knowledge, kinds = self.protector.knowledge, self._word_kinds[:-1]
        plain = kinds == (CONTENT_WORD if knowledge.target.function_words else FUNCTION_WORD)
        plain[np.flatnonzero(knowledge.negators)] = False
        inflecting: Bools = plain & (self.forms.tags >= FIRST_TAG)
        return inflecting

    @cached_property
    def _word_kinds(self) -> Array:
        """Where a language's function words are not known, any word may be one."""
        knowledge = self.protector.knowledge
        language, words = knowledge.target, knowledge.target_words
        kinds = np.full(len(words) + 1, FUNCTION_WORD, np.int8)  # The last is for new words.
        if language.function_words:
            kinds[:] = CONTENT_WORD
            listed = language.function_words | set(map(str.title, language.titles))
            kinds[words.ids([*listed, *language.enclitics, *",.:;!?-–()\"'"])] = FUNCTION_WORD
        kinds[words.ids(self.protector.rules.value_words)] = VALUE_WORD
        kinds[words.ids(language.wording.day_halves.keys() - language.function_words)] = DAY_HALF
        kinds[-1] = CONTENT_WORD if language.function_words else FUNCTION_WORD
        return kinds


def _served(options: Options, tokens: int) -> Bools:
    """Which tokens have an option of their own."""
    served = np.zeros(tokens, np.bool_)
    served[options.matches.starts[options.matches.lengths == 1]] = True
    return served
