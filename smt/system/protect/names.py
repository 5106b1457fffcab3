"""Names keep their letters, unless the target language is known to have its own form."""

import functools
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import chain, compress, groupby, pairwise
from typing import NamedTuple

import numpy as np

from smt.runtime.files.cache import cached
from smt.runtime.files.store import Bundle
from smt.runtime.remembered import Remembered
from smt.system.protect.capitals import Capitals
from smt.system.protect.knowledge import ESTABLISHED, PHRASES_REMEMBERED, Knowledge, Phrase
from smt.system.protect.span import LONGEST_SPAN, Protected
from smt.text.languages.labels import code_of
from smt.text.languages.language import Language
from smt.text.languages.word_list import word_list
from smt.text.raw.tokens import Tokens
from smt.text.raw.truecase import SENTENCE_ENDS

_UNFAMILIAR = "this was taken for a name, and copied"
_OWNER_OR_NAME = "its last letter was taken for a genitive, but may be part of the name"
_VOWELS = "aeiouy"  # Many names end in one of these and an s.
_LIKENESS = 0.6  # Of a name's form in another language, as "Pompeii" is of "Pompeji".
_SHORTEST_RESPELT = 5  # A shorter name is like many others: "Siri" is not "Ziri".


class _Word(NamedTuple):
    text: str
    place: int  # Among all the tokens.
    personal: bool  # It is part of a person's name.
    ordinary: bool  # In small letters, it is a word of the source language.
    foreign: bool  # In small letters, it is a word of the target language.
    first: bool  # In its sentence.


class _Verdict(NamedTuple):
    """What is known of a capitalised word, or of a run of them."""

    changed: bool  # The table gives it another form.
    translated: bool  # And there is evidence enough for that.
    garbled: bool  # Or there is not, and the form is a name.
    place: bool  # CLDR lists it.
    familiar: bool  # The target language has it too.
    variants: Phrase = ()  # Well attested spellings that begin with its letters, as "Balkans" does.


class Names:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._source_list, self._target_list = map(word_list, knowledge.reader.languages)
        self._verdicts = Remembered(self._judged, PHRASES_REMEMBERED)

    def spans(self, tokens: Tokens, capitals: Capitals) -> Iterator[Protected]:
        """In tokens. What training saw translated, or is an ordinary word, is left to the table."""
        places, source = np.flatnonzero(capitals.names), self._knowledge.source
        flags = capitals.people, capitals.ordinary, capitals.foreign, capitals.first
        columns = places, *(each[places] for each in flags)
        words = [*map(_Word, tokens.corpus.spellings(places), *(c.tolist() for c in columns))]
        titles = source.titles - set(map(str.lower, source.name_parts))
        after_titles = (word.place + 1 for word in words if word.text.lower().rstrip(".") in titles)
        runs = _runs(words, {*tokens.corpus.sentences.offsets.tolist(), *after_titles})
        longer = [run for run in runs if len(run) > 1]
        pairs = [(a, b) for run in longer for a, b in pairwise(run) if a.ordinary and b.ordinary]
        verdicts = self._verdicts([*zip(w.text for w in words), *map(_phrase, [*longer, *pairs])])
        for run in runs:
            yield from self._in_run(tokens, run, verdicts)

    def _in_run(
        self, tokens: Tokens, run: list[_Word], verdicts: dict[Phrase, _Verdict]
    ) -> Iterator[Protected]:
        whole = verdicts[_phrase(run)]
        is_term = len(run) > 1 and all(word.ordinary for word in run)  # "White Paper"
        if is_term or not any(word.personal for word in run):
            if whole.translated:
                return
            if whole.place:
                yield self._span(tokens, run, self._places)
                return
        kept = _kept(run, verdicts, self._knowledge.source)
        for is_kept, (*words,) in groupby(run, lambda word: kept[word.place]):
            own = [verdicts[word.text,] for word in words]
            if not is_kept:
                places = (w for w, each in zip(words, own) if each.place and not each.translated)
                yield from (self._span(tokens, [word], self._places) for word in places)
            elif not _is_term(words, verdicts):
                is_sure = all(word.personal or each.familiar for word, each in zip(words, own))
                if len(words) == 1 and words[0].first:  # "Berg har" is only likely to be a person.
                    is_sure &= words[0].text not in self._knowledge.source.rarer_names
                span = self._span(tokens, words, {}, "" if is_sure else _UNFAMILIAR)
                is_bare = span.renderings == (words[0].text,) and not words[0].personal
                yield span._replace(renderings=span.renderings + own[0].variants * is_bare)

    def _judged(self, names: list[Phrase]) -> Iterator[_Verdict]:
        knowledge = self._knowledge
        senses = knowledge.senses(names)
        words = list({*chain(*names)})
        is_target = knowledge.in_target(words) | knowledge.in_target([*map(str.lower, words)])
        in_target = set(compress(words, is_target))
        for name in names:
            spelt, (best_first, mass) = " ".join(name), senses[name]
            stem = _stem(spelt, knowledge.source)
            place = spelt in self._places or stem in self._places
            familiar = in_target.issuperset(name)
            attested = dict.fromkeys(chain(*best_first) if mass >= ESTABLISHED else ())
            variants = tuple(word for word in attested if word.lower().startswith(spelt.lower()))
            if not best_first or {*map(str.lower, name)} <= {*map(str.lower, best_first[0])}:
                yield _Verdict(False, False, False, place, familiar, variants)
                continue
            other = " ".join(best_first[0])
            translated = mass >= ESTABLISHED and self._is_credible(name, best_first[0])
            if not (translated or familiar or place or stem in best_first[0]):
                translated = _are_alike(spelt, other)
            garbled = not translated and other[0].isupper()
            yield _Verdict(True, translated, garbled, place, familiar, variants)

    def _is_credible(self, name: Phrase, sense: Phrase) -> bool:
        """Whether it is an acronym, a listed name or a term, and not some other place's name."""
        if sense[0].istitle():
            return all(w in self._target_list or w.lower() in self._target_list for w in sense)
        if sense[0].isupper() or self._knowledge.shows_evidence:
            return True
        return all(word.lower() in self._source_list for word in name)

    def _span(
        self, tokens: Tokens, run: list[_Word], places: dict[str, str], doubt: str = ""
    ) -> Protected:
        """The name or its form among the `places`, in the genitive if it is so in the source."""
        source, target = self._knowledge.source, self._knowledge.target
        start, stop = run[0].place, run[-1].place + 1
        name = " ".join(tokens.between(start, stop).split())
        forms = [places.get(name, name)]
        following, stem = tokens.following(stop - 1), _stem(name, source)
        if not (source.name_genitive and target.name_genitive):
            return Protected(start, stop, "name", tuple(forms), doubt)
        is_clitic = following == source.name_genitive and following in source.enclitics
        # Before a stop, "Anna's" cannot be "Anna is".
        after = tokens.following(stop) if is_clitic else ""
        if is_clitic and (_may_be_owned(after, source) or after in ("", *SENTENCE_ENDS, ",")):
            stop, forms = stop + 1, [_genitive(forms[0], target)]
        elif stem and name not in places and (places or ":" in name):
            forms = [_genitive(places.get(stem, stem), target), places.get(stem, stem)]
        elif stem and not places and self._is_owner(name, stem, following):
            forms = [_genitive(stem, target)]
            if name.lower() in self._target_list:  # "Wests" is West's, and "Waters" is a name.
                doubt = _OWNER_OR_NAME
        return Protected(start, stop, "name", tuple(forms), doubt)

    def _is_owner(self, name: str, stem: str, following: str) -> bool:
        """Whether a last s is the genitive's, as in "Allens bok" and not in "Williams vann"."""
        if not _may_be_owned(following, self._knowledge.source) or self._is_verb(following):
            return False
        *before, last = name.split()
        is_plural = before and last.lower() in self._target_list
        if is_plural or self._is_base_form(name):  # "Chicago Bulls tränare"
            return False
        return stem[-1] not in _VOWELS or self._is_base_form(stem)

    def _is_verb(self, word: str) -> bool:
        """Whether it is an inflected form of a word that has a participle."""
        listed, endings = self._source_list, self._knowledge.source.participle_endings
        lemma = listed.lemma(word)
        return bool(lemma and lemma != word and any(lemma + end in listed for end in endings))

    def _is_base_form(self, name: str) -> bool:
        word = name.split()[-1]
        is_lemma = word in (self._source_list.lemma(word), self._target_list.lemma(word))
        return is_lemma or word in self._knowledge.target_words

    @functools.cached_property
    def _places(self) -> dict[str, str]:
        codes = [code_of(code) or "" for code in self._knowledge.reader.languages]
        return cached(_place_names, *codes, libraries=["babel"]).settings


def _phrase(words: Iterable[_Word]) -> Phrase:
    return tuple([word.text for word in words])


def _runs(words: list[_Word], breaks: set[int]) -> list[list[_Word]]:
    runs: list[list[_Word]] = []
    for word in words:
        joins = runs and runs[-1][-1].place == word.place - 1 and word.place not in breaks
        if joins and len(runs[-1]) < LONGEST_SPAN - 1:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _kept(
    run: list[_Word], verdicts: dict[Phrase, _Verdict], language: Language
) -> dict[int, bool]:
    """By place, whether each word keeps its letters."""
    kept: dict[int, bool] = {}
    core = [word for word in run if word.personal or word.text not in language.name_parts]
    for before, word, after in zip([*core[:1], *core], core, [*core[1:], *core[-1:]]):
        own = verdicts[word.text,]
        if own.place:  # In "King George Island", the last word is no country.
            keeps = kept.get(word.place - 1, False) and before.text.istitle()
            # Nor is the first in "Europa League".
            is_word = after.foreign and not (after.ordinary or after.personal)
            keeps |= is_word and not (verdicts[after.text,].place or _stem(word.text, language))
        else:  # Beside other names, a word of the target language is not translated again.
            keeps = not own.translated or (len(core) > 1 and own.familiar and not word.ordinary)
        kept[word.place] = keeps or word.personal
    beside = {w.place: bool(kept.get(w.place - 1) or kept.get(w.place + 1)) for w in run}
    return beside | kept


def _is_term(words: list[_Word], verdicts: dict[Phrase, _Verdict]) -> bool:
    """As "Structural Funds" is, rather than a name."""
    if not all(word.ordinary and not word.personal for word in words):
        return False
    if len(words) == 1:
        return not verdicts[_phrase(words)].garbled
    return any(verdicts[_phrase(pair)].changed for pair in pairwise(words))


def _are_alike(one: str, other: str) -> bool:
    likeness = SequenceMatcher(None, one.lower(), other.lower()).ratio()
    return len(one) >= _SHORTEST_RESPELT and likeness >= _LIKENESS


def _may_be_owned(word: str, language: Language) -> bool:
    return word[:1].isalnum() and not (
        word in language.function_words or word in language.verbs_of_people
    )


def _stem(name: str, language: Language) -> str | None:
    """The name without an ending that may be the genitive's."""
    stem = name.removesuffix(language.name_genitive).removesuffix(":")
    return stem if stem != name and len(stem) > 1 and not stem.endswith(("s", "'", "’")) else None


def _genitive(name: str, language: Language) -> str:
    if language.name_genitive in language.enclitics:
        return name + language.name_genitive
    if name.endswith(("s", "x", "z")):
        return name
    return name + ":" * name[-1].isupper() + language.name_genitive


def _place_names(source: str, target: str) -> Bundle:
    """CLDR's countries, regions and time-zone cities, wherever it has both languages."""
    from babel import Locale, localedata

    if not (source and target and localedata.exists(source) and localedata.exists(target)):
        return Bundle()
    own, other = Locale(source), Locale(target)
    names = {}
    for zone in {*own.time_zones, *other.time_zones}:
        usual = zone.rpartition("/")[2].replace("_", " ")
        here, there = (each.time_zones.get(zone, {}).get("city", usual) for each in (own, other))
        names[here] = there
    names |= {name: other.territories.get(code, name) for code, name in own.territories.items()}
    pairs = sorted(names.items())
    return Bundle({a: b.replace("&", "and") for a, b in pairs if not {*a, *b} & {*"(,"}})
