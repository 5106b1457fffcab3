"""Names keep their letters, unless the target language is known to have its own form."""

import functools
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress, groupby, pairwise

import numpy as np

from smt.runtime.arrays import Bools
from smt.runtime.cache import cached
from smt.runtime.store import Bundle
from smt.system.protect.capitals import Capitals
from smt.system.protect.knowledge import ESTABLISHED, Knowledge, Phrase, Senses
from smt.system.protect.span import LONGEST_SPAN, Protected
from smt.text.labels import code_of
from smt.text.languages.language import Language
from smt.text.languages.word_list import word_list
from smt.text.tokens import Tokens

_VOWELS = "aeiouy"  # Many names end in one of these and an s.
_LIKENESS = 0.6  # Of a name's form in another language, as "Pompeii" is of "Pompeji".


class Names:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge

    def spans(self, tokens: Tokens, capitals: Capitals, protected: Bools) -> Iterator[Protected]:
        """In tokens. What training saw translated, or is an ordinary word, is left to the table."""
        places = np.flatnonzero(capitals.names)
        words = dict(zip(places.tolist(), tokens.corpus.spellings(places)))
        people, ordinary = ({*np.flatnonzero(each).tolist()} for each in capitals[2:4])
        runs = _runs(places.tolist(), set(tokens.corpus.sentences.offsets.tolist()))
        phrases = [tuple(words[n] for n in run) for run in runs]
        pairs = [pair for phrase in phrases for pair in pairwise(phrase)]
        senses = self._knowledge.senses([*zip(words.values()), *phrases, *pairs])
        distinct = list(dict.fromkeys(words.values()))
        in_target = self._knowledge.in_target
        familiar = set(
            compress(distinct, in_target(distinct) | in_target([*map(str.lower, distinct)]))
        )
        translated = self._translated(senses, familiar)
        for run, phrase in zip(runs, phrases):
            if people.isdisjoint(run) and (phrase in translated or self._is_place(phrase)):
                if phrase not in translated:
                    yield self._span(tokens, run, protected, "place")
                continue
            kept: dict[int, bool] = {}
            for n, word in zip(run, phrase):
                # In "King George Island", the last word is no country.
                is_place = self._is_place((word,))
                follows = is_place and kept.get(n - 1, False) and words[n - 1].istitle()
                # Beside other names, a word of the target language is not translated again.
                is_foreign = (
                    len(run) > 1 and word in familiar and n not in ordinary and not is_place
                )
                is_known = is_place or (word,) in translated
                kept[n] = n in people or follows or is_foreign or not is_known
                if is_place and not kept[n] and (word,) not in translated:
                    yield self._span(tokens, [n], protected, "place")
            for part in (list(part) for is_kept, part in groupby(run, kept.get) if is_kept):
                is_listed = len(part) == 1 or not translated.isdisjoint(
                    pairwise(map(words.get, part))
                )
                if not (is_listed and ordinary.issuperset(part) and people.isdisjoint(part)):
                    seen = all(n in people or words[n] in familiar for n in part)
                    yield self._span(tokens, part, protected, "name" if seen else "unfamiliar")

    def _translated(self, senses: dict[Phrase, Senses], familiar: set[str]) -> set[Phrase]:
        """Those that the table gives another form, for which there is evidence enough."""
        found = set()
        for name, (best_first, mass) in senses.items():
            if not best_first or {*map(str.lower, name)} <= {*map(str.lower, best_first[0])}:
                continue
            own, other = (" ".join(words) for words in (name, best_first[0]))
            is_real = word_list(self._knowledge.reader.languages[1]).known(best_first[0]).all()
            is_sure = mass >= ESTABLISHED and (is_real or not other[0].isupper())
            needs_one = not familiar.issuperset(name) and not self._is_place(name)
            if is_sure or (needs_one and _likeness(own, other) >= _LIKENESS):
                found.add(name)
        return found

    def _span(self, tokens: Tokens, run: list[int], protected: Bools, kind: str) -> Protected:
        source, target = self._knowledge.source, self._knowledge.target
        start, stop = run[0], run[-1] + 1
        name = " ".join(tokens.between(start, stop).split())
        places = self._places if kind == "place" else {}
        forms = [places.get(name, name)]
        following = tokens.word(stop)
        if target.name_genitive and following == source.name_genitive != "":
            if _may_be_owned(tokens.word(stop + 1), source) and not protected[stop]:
                stop, forms = stop + 1, [_genitive(forms[0], target)]
        elif target.name_genitive and (stem := _stem(name, source)) and name not in places:
            owner = places.get(stem, stem)
            if kind == "place" or ":" in name:
                forms = [_genitive(owner, target), owner]
            elif _may_be_owned(following, source) and not self._is_base_form(name.split()[-1]):
                likely = stem[-1] not in _VOWELS and not following.endswith(source.verb_endings)
                if likely or self._is_base_form(stem.split()[-1]):
                    forms = [_genitive(owner, target)]
        doubt = "this was taken for a name, and copied" if kind == "unfamiliar" else ""
        return Protected(start, stop, "name", tuple(forms), doubt)

    def _is_place(self, words: Phrase) -> bool:
        name = " ".join(words)
        return name in self._places or _stem(name, self._knowledge.source) in self._places

    def _is_base_form(self, word: str) -> bool:
        """As "Williams" is, and "Allens" is not."""
        if word in self._knowledge.target_words:
            return True
        return any(word_list(code).lemma(word) == word for code in self._knowledge.reader.languages)

    @functools.cached_property
    def _places(self) -> dict[str, str]:
        codes = [code_of(code) or "" for code in self._knowledge.reader.languages]
        return cached(_place_names, *codes, libraries=["babel"]).settings


def _runs(places: Sequence[int], line_starts: set[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for place in places:
        joins = runs and runs[-1][-1] == place - 1 and place not in line_starts
        if joins and len(runs[-1]) < LONGEST_SPAN - 1:
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()).ratio()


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
