"""Bring a stored translator of an earlier format version up to date."""

from smt.decode.features.reordering import USUAL, Reordering
from smt.runtime.files.store import Bundle
from smt.system.options.entries import RANK_WEIGHT
from smt.system.trust.confidence import default_confidence


def migrate(translator: Bundle) -> None:
    parts = translator.parts
    parts["decoder"].arrays.pop("estimates", None)  # Before version 3, the entries' were stored.
    if "confidence" not in parts:
        parts["confidence"] = default_confidence().to_bundle()
    if "splitter" not in parts:  # Version 1.
        language_model = parts["decoder"].parts["language"].parts["0"]
        parts["splitter"] = language_model.parts["splitter"]
        language_model.parts["splitter"] = Bundle({"unit": "words", "language": None})
        parts["decoder"].settings["weights"] += RANK_WEIGHT.items()
        if "reranker" in parts:
            parts["reranker"].settings["weights"] += dict.fromkeys(RANK_WEIGHT, 0.0).items()
        if "guesser" in parts:
            Reordering(USUAL).store(parts["decoder"])
