"""Which of Moses's features and settings mean the same here."""

import os
import re
from pathlib import Path

from smt.decode.buffers import MAX_DISTORTION_LIMIT
from smt.decode.decoder import PHRASES, WORDS
from smt.decode.features.distortion import DISTORTION
from smt.formats.models.moses import Ini, IniFeature, read_ini
from smt.runtime.errors import SmtError
from smt.system.options.entries import COPIED

TABLE, REORDERING, LM = "PhraseDictionaryMemory", "LexicalReordering", "KENLM"
UNKNOWN_WORDS = "UnknownWordPenalty"
# Our feature for each of Moses's simple ones, and what one unit of ours is worth in theirs.
PENALTIES = {
    "WordPenalty": (WORDS, -1),
    "PhrasePenalty": (PHRASES, 1),
    "Distortion": (DISTORTION, 1),
    UNKNOWN_WORDS: (COPIED, -100),
}

_MSD = "msd-bidirectional-fe"
_ALLOWED = {
    "input-factor": {"0"},
    "output-factor": {"0"},
    "factor": {"0"},
    "type": {f"{model}{_MSD}{end}" for model in ("", "wbe-", "phrase-") for end in ("", "-allff")},
}
_FREE_SETTINGS = {"path", "num-features", "table-limit", "order", "lazyken", "load", "tuneable"}
_SECTIONS = {
    "input-factors": ["0"],
    "mapping": ["T 0", "0 T 0"],
    "inputtype": ["0"],
    "search-algorithm": ["0", "1"],
}
# The first two are applied. The rest steer how hard Moses searches, or how it runs.
_FREE_SECTIONS = {
    *("distortion-limit", "max-phrase-length"),
    *("threads", "stack", "s", "beam-threshold", "verbose", "v"),
    *("cube-pruning-pop-limit", "cube-pruning-diversity"),
}


class MosesSystem:
    """A `moses.ini`. Anything that would score differently here is refused by name."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path, ini = path, read_ini(path, encoding)
        self.features = _supported(ini, path)  # By kind.
        limit = " ".join(ini.sections.get("distortion-limit", []))
        if limit not in map(str, range(MAX_DISTORTION_LIMIT + 1)):
            raise SmtError(f"{path}: give a [distortion-limit] from 0 to {MAX_DISTORTION_LIMIT}")
        self.distortion_limit = int(limit)
        length = " ".join(ini.sections.get("max-phrase-length", ["20"]))
        self.max_phrase_length = _number(length, "[max-phrase-length]", path)
        most = self.features[TABLE].settings.get("table-limit", "20")
        self.table_limit = _number(most, "table-limit", path)

    def file_of(self, kind: str) -> Path:
        """Paths are relative to the ini's folder and, as in Moses, may leave out `.gz`."""
        feature = self.features[kind]
        if not feature.settings.get("path"):
            raise SmtError(f"{self._path}: {feature.name} has no path")
        path = self._path.parent / feature.settings["path"]
        return next(filter(os.path.exists, [path, Path(f"{path}.gz")]), path)


def _supported(ini: Ini, path: Path) -> dict[str, IniFeature]:
    for section, lines in ini.sections.items():
        plain = " ".join(" ".join(lines).split())
        if section not in _FREE_SECTIONS and plain not in _SECTIONS.get(section, ()):
            raise SmtError(f"{path}: cannot import [{section}] {plain}".strip())
    features: dict[str, IniFeature] = {}
    for feature in ini.features:
        if feature.kind in features:
            raise SmtError(f"{path}: cannot import a second {feature.kind}, {feature.name}")
        if feature.kind == UNKNOWN_WORDS and not feature.weights:
            feature.weights = [1.0]
        _check(feature, path)
        features[feature.kind] = feature
    for kind in (TABLE, LM):
        if kind not in features:
            raise SmtError(f"{path} has no {kind} feature")
    return features


def _check(feature: IniFeature, path: Path) -> None:
    scores = _number(feature.settings.get("num-features", "4"), "num-features", path)
    widths = dict.fromkeys([LM, *PENALTIES], 1) | {REORDERING: 6, TABLE: scores}
    if feature.kind not in widths:
        raise SmtError(f"{path}: cannot import the feature {feature.kind}")
    for key, value in feature.settings.items():
        if key not in _FREE_SETTINGS and value not in _ALLOWED.get(key, ()):
            raise SmtError(f"{path}: cannot import {feature.kind} with {key}={value}")
    found, wanted = len(feature.weights), widths[feature.kind]
    if not 0 < found == wanted:
        raise SmtError(f"{path}: {feature.name} has {found} weights, not {wanted or 'at least 1'}")


def _number(text: str, name: str, path: Path) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise SmtError(f"{path}: {name} must be a whole number, not {text!r}")
    return int(text)
