"""Names keep their letters, unless the target language is known to have its own form."""

import functools
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, compress, groupby, pairwise
from typing import NamedTuple

import numpy as np

from smt.runtime.files.cache import cached
from smt.runtime.files.store import Bundle
from smt.system.protect.capitals import Capitals
from smt.system.protect.knowledge import ESTABLISHED, Knowledge, Phrase, Remembered
from smt.system.protect.span import LONGEST_SPAN, Protected
from smt.text.languages.labels import code_of
from smt.text.languages.language import Language
from smt.text.languages.word_list import word_list
from smt.text.tokens import Tokens

_UNFAMILIAR = "this was taken for a name, and copied"
_VOWELS = "aeiouy"  # Many names end in one of these and an s.
_LIKENESS = 0.6  # Of a name's form in another language, as "Pompeii" is of "Pompeji".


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
        self._verdicts = Remembered(self._judged)

    def spans(self, tokens: Tokens, capitals: Capitals) -> Iterator[Protected]:
        """In tokens. What training saw translated, or is an ordinary word, is left to the table."""
        places = np.flatnonzero(capitals.names)
        words = dict(zip(places.tolist(), tokens.corpus.spellings(places)))
        people = set(np.flatnonzero(capitals.people).tolist())
        ordinary = set(np.flatnonzero(capitals.ordinary).tolist())
        source = self._knowledge.source
        titles = source.titles - set(map(str.lower, source.name_parts))
        after_titles = (n + 1 for n, word in words.items() if word.lower().rstrip(".") in titles)
        runs = _runs(places.tolist(), {*tokens.corpus.sentences.offsets.tolist(), *after_titles})
        phrases = [tuple(words[n] for n in run) for run in runs]
        pairs = chain.from_iterable(map(pairwise, phrases))
        verdicts = self._verdicts([*zip(words.values()), *phrases, *pairs])
        for run, phrase in zip(runs, phrases):
            whole = verdicts[phrase]
            is_term = len(run) > 1 and ordinary.issuperset(run)  # "White Paper"
            if (is_term or people.isdisjoint(run)) and (whole.translated or whole.place):
                if not whole.translated:
                    yield self._span(tokens, run, self._places)
                continue
            own = {n: verdicts[words[n],] for n in run}
            parts = {n for n in run if words[n] in source.name_parts} - people
            kept = _kept({n: own[n] for n in run if n not in parts}, words, people, ordinary)
            kept |= {n: bool(kept.get(n - 1) or kept.get(n + 1)) for n in parts}
            for n in run:
                if own[n].place and not (kept[n] or own[n].translated):
                    yield self._span(tokens, [n], self._places)
            for part in (list(part) for is_kept, part in groupby(run, kept.get) if is_kept):
                # "Structural Funds" is a term, and not a name.
                in_table = any(verdicts[p].changed for p in pairwise(words[n] for n in part))
                in_table |= len(part) == 1 and not own[part[0]].garbled
                if not (in_table and ordinary.issuperset(part) and people.isdisjoint(part)):
                    is_sure = all(n in people or own[n].familiar for n in part)
                    span = self._span(tokens, part, {}, "" if is_sure else _UNFAMILIAR)
                    if span.renderings == (words[part[0]],) and part[0] not in people:
                        span = span._replace(renderings=span.renderings + own[part[0]].variants)
                    yield span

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
        knowledge, listed = self._knowledge, self._knowledge.in_target_list
        if sense[0].istitle():
            return bool((listed(sense) | listed([*map(str.lower, sense)])).all())
        if sense[0].isupper() or knowledge.shows_evidence:
            return True
        return bool(knowledge.in_source_list([*map(str.lower, name)]).all())

    def _span(
        self, tokens: Tokens, run: list[int], places: dict[str, str], doubt: str = ""
    ) -> Protected:
        """The name or its form among the `places`, in the genitive if it is so in the source."""
        source, target = self._knowledge.source, self._knowledge.target
        start, stop = run[0], run[-1] + 1
        name = " ".join(tokens.between(start, stop).split())
        forms = [places.get(name, name)]
        following, stem = tokens.word(stop), _stem(name, source)
        if not (source.name_genitive and target.name_genitive):
            return Protected(start, stop, "name", tuple(forms), doubt)
        is_clitic = following == source.name_genitive and following in source.enclitics
        if is_clitic and _may_be_owned(tokens.word(stop + 1), source):
            stop, forms = stop + 1, [_genitive(forms[0], target)]
        elif stem and name not in places and (places or ":" in name):
            forms = [_genitive(places.get(stem, stem), target), places.get(stem, stem)]
        elif stem and not places and self._is_owner(name, stem, following):
            forms = [_genitive(stem, target)]
        return Protected(start, stop, "name", tuple(forms), doubt)

    def _is_owner(self, name: str, stem: str, following: str) -> bool:
        """Whether a last s is the genitive's, as in "Allens bok" and not in "Williams vann"."""
        if not _may_be_owned(following, self._knowledge.source) or self._is_verb(following):
            return False
        *before, last = name.split()
        is_plural = before and self._knowledge.in_target_list([last.lower()])[0]
        if is_plural or self._is_base_form(name):  # "Chicago Bulls tränare"
            return False
        return stem[-1] not in _VOWELS or self._is_base_form(stem)

    def _is_verb(self, word: str) -> bool:
        """Whether it is an inflected form of a word that has a participle."""
        listed = word_list(self._knowledge.reader.languages[0])
        lemma, endings = listed.lemma(word), self._knowledge.source.participle_endings
        return bool(lemma and lemma != word and any(lemma + end in listed for end in endings))

    def _is_base_form(self, name: str) -> bool:
        word, codes = name.split()[-1], self._knowledge.reader.languages
        is_lemma = any(word_list(code).lemma(word) == word for code in codes)
        return is_lemma or word in self._knowledge.target_words

    @functools.cached_property
    def _places(self) -> dict[str, str]:
        codes = [code_of(code) or "" for code in self._knowledge.reader.languages]
        return cached(_place_names, *codes, libraries=["babel"]).settings


def _kept(
    run: dict[int, _Verdict], words: dict[int, str], people: set[int], ordinary: set[int]
) -> dict[int, bool]:
    """Which words of a run keep their letters."""
    kept: dict[int, bool] = {}
    for n, (_, translated, _, place, familiar, _) in run.items():
        if place:  # In "King George Island", the last word is no country.
            kept[n] = kept.get(n - 1, False) and words[n - 1].istitle()
        else:  # Beside other names, a word of the target language is not translated again.
            kept[n] = not translated or (len(run) > 1 and familiar and n not in ordinary)
        kept[n] |= n in people
    return kept


def _runs(places: Sequence[int], breaks: set[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for place in places:
        joins = runs and runs[-1][-1] == place - 1 and place not in breaks
        if joins and len(runs[-1]) < LONGEST_SPAN - 1:
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _are_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio() >= _LIKENESS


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
