"""An aligner's parts as bundles of plain arrays. See docs/alignment.md.

Kernels check no bounds, so all that is read is checked here. A fault is a ValueError.
"""

import math
from typing import Any

import numpy as np

from smt.align.dictionary import LinkCounts
from smt.align.models.hmm import JUMPS
from smt.align.models.inference import Parameters
from smt.align.models.jumps import SECOND_ORDER_STATES, Jumps
from smt.align.models.positions import OFFSETS
from smt.align.models.recipes import Recipe
from smt.align.models.spelling import SIGNATURE_WORDS
from smt.align.models.words import Traits, Words
from smt.align.tables.counts import DIRECTIONS, SIDES
from smt.align.tables.pairs import FormTable, PairTable
from smt.runtime.arrays import Float32s
from smt.runtime.files.store import Bundle
from smt.runtime.jit.intrinsics import WINDOW
from smt.text.sentences import checked_offsets
from smt.text.vocabulary import Vocabulary

Languages = tuple[Words, Words]


def _check(holds: object, name: str) -> None:
    if not holds:
        raise ValueError(f"{name} is not valid")


def _weights(bundle: Bundle, name: str, *shape: int | None) -> Float32s:
    return bundle.array(name, np.float32, *shape, within=range(1 << 90))


def positive(number: Any) -> float:
    _check(0 < number < math.inf, "a mean length")
    return float(number)


def codes_from(codes: Any) -> tuple[str | None, str | None] | None:
    if codes is None:
        return None
    source, target = codes
    _check(all(isinstance(code, str | None) for code in codes), "a language")
    return source, target


def recipe_from(bundle: Bundle) -> Recipe:
    settings = bundle.settings.items()
    fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in settings}
    recipe = Recipe(**fields)
    numbers = recipe.last_words, recipe.spelling, recipe.crowding, recipe.threshold
    _check(all(0 <= number < 1e9 for number in numbers), "the recipe")
    _check(recipe.null is None or 0 <= recipe.null < 1, "NULL's probability")
    _check(recipe.forms and all(isinstance(form, int) for form in recipe.forms), "a form")
    return recipe


def language_bundle(language: Words) -> Bundle:
    return Bundle(
        {"mean_length": language.mean_length},
        language.traits._asdict(),
        {"words": language.vocabulary.to_bundle()},
    )


def language_from(bundle: Bundle, recipe: Recipe) -> Words:
    vocabulary = Vocabulary.from_bundle(bundle.parts["words"])
    size = len(vocabulary) + 1
    traits = Traits(
        bundle.array("ids", np.int32, size),
        bundle.array("keys", np.int32, len(recipe.forms), size, within=range(size)),
        bundle.array("signatures", np.float32, size, SIGNATURE_WORDS),
        bundle.array("classes", np.int32, size, within=range(1 << 31)),
        _weights(bundle, "frequencies", size),
        _weights(bundle, "leanings", size, 2),
        _weights(bundle, "capacities", size),
    )
    _check(np.array_equal(traits.ids, np.arange(size)), "ids")
    _check(all(np.bincount(row).all() and row.argmax() == size - 1 for row in traits.keys), "keys")
    _check(traits.frequencies.min() > 0, "frequencies")
    return Words(vocabulary, traits, recipe, positive(bundle.settings["mean_length"]))


def parameters_bundle(parameters: Parameters) -> Bundle:
    parts = {}
    for form, (table, source_rest, target_rest) in enumerate(parameters.levels):
        arrays = {**table._asdict(), "source_rest": source_rest, "target_rest": target_rest}
        parts[f"level{form}"] = Bundle(arrays=arrays)
    for name, null, positions in zip(DIRECTIONS, parameters.null_lifts, parameters.positions):
        parts[name] = Bundle(arrays={"null_lifts": null, "positions": positions})
    for name, jumps in zip(DIRECTIONS, parameters.jumps):
        parts[name].arrays.update(jumps._asdict())
    return Bundle(parts=parts)


def parameters_from(bundle: Bundle, languages: Languages) -> Parameters:
    traits = [language.traits for language in languages]
    sizes = zip(*((side.keys[:, -1] + 1).tolist() for side in traits))
    classes = max(int(side.classes.max()) for side in traits) + 1
    ways = [bundle.parts[name] for name in DIRECTIONS]
    has_jumps = any(name in way.arrays for way in ways for name in Jumps._fields)
    return Parameters(
        [_level_from(bundle.parts[f"level{form}"], *each) for form, each in enumerate(sizes)],
        [_weights(way, "null_lifts", len(side.ids)) for way, side in zip(ways, traits[::-1])],
        [_weights(way, "positions", len(OFFSETS)) for way in ways],
        [_jumps_from(way, classes) for way in ways if has_jumps],
    )


def _level_from(bundle: Bundle, source_forms: int, target_forms: int) -> FormTable:
    targets = bundle.array("targets", np.int32, within=range(-1, target_forms))
    entries = len(targets) - WINDOW
    buckets = checked_offsets(bundle, entries, name="buckets")
    rows = checked_offsets(bundle, len(buckets) - 1, empty_runs=False, name="rows")
    _check(len(rows) == source_forms + 1, "rows")
    return FormTable(
        PairTable(rows, buckets, targets, _weights(bundle, "values", entries + 1, 2)),
        _weights(bundle, "source_rest", source_forms),
        _weights(bundle, "target_rest", target_forms),
    )


def _jumps_from(bundle: Bundle, classes: int) -> Jumps:
    by_state = _weights(bundle, "by_state", None, JUMPS)
    by_class = _weights(bundle, "by_class", 3, None, JUMPS)
    _check(len(by_state) in (1, SECOND_ORDER_STATES) and by_class.shape[1] >= classes, "a jump")
    return Jumps(by_state, by_class)


def counts_from(bundle: Bundle, languages: Languages) -> LinkCounts:
    size = len(bundle.arrays["source"])
    source, target = (
        bundle.array(side, np.int32, size, within=range(len(language.vocabulary)))
        for side, language in zip(SIDES, languages)
    )
    return LinkCounts(source, target, *(_weights(bundle, name, size) for name in DIRECTIONS))
