"""Which of Moses's features and settings mean the same here."""

import logging
import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from smt.decode.buffers import MAX_DISTORTION_LIMIT
from smt.decode.decoder import PHRASES, WORDS
from smt.decode.features.distortion import DISTORTION
from smt.formats.models.moses import Ini, IniFeature, read_ini
from smt.runtime.errors import SmtError
from smt.system.options.entries import COPIED

log = logging.getLogger(__name__)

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
    "oov-feature": {"0", "false"},
    "type": {f"{model}{_MSD}{end}" for model in ("", "wbe-", "phrase-") for end in ("", "-allff")},
}
_FREE_SETTINGS = {
    *("path", "num-features", "table-limit", "order", "lazyken", "load", "cache-size"),
    *("tuneable", "tuneable-components", "filterable", "verbosity"),
}
_APPLIED = "distortion-limit", "max-phrase-length"
_OFF = ["0", "false", "no"]
_SECTIONS = {
    "input-factors": ["0"],
    "output-factors": ["0"],
    "mapping": ["T 0", "0 T 0"],
    "inputtype": ["0"],
    "search-algorithm": ["0", "1"],
    **dict.fromkeys(["drop-unknown", "phrase-drop-allowed", "early-distortion-cost"], _OFF),
    **dict.fromkeys(["lmodel-oov-feature", "always-create-direct-transopt"], _OFF),
}
# Sections that change no score, with the short names that mert-moses.pl copies from its flags.
_IGNORED = [
    # How hard Moses searches.
    *("stack", "s", "stack-diversity", "sd", "*-threshold", "b", "edt", "tot", "max-*trans-opt*"),
    *("cube-pruning-*", "cbp", "cbd", "cbls", "cbds", "disable-discarding", "dd", "*time-out"),
    # How it runs.
    *("threads", "th", "verbose", "v", "config", "description", "*-cache*", "min*-memory"),
    *("server*", "daemon", "serial", "session-*", "input-file", "i", "start-translation-id"),
    # What it prints.
    *("*n-best*", "distinct-nbest", "lattice-samples", "print-*", "report-*", "t", "tt", "show-*"),
    *("output-*", "*-search-graph", "*translation*-details", "T", "*alignment*", "mark-unknown"),
    "unknown-word-*",
]
# These change no score either, but Moses may choose another translation, or read other input.
_NOT_APPLIED = [
    *("*minimum-bayes-risk", "*mbr*", "consensus-decoding", "monotone-at-punctuation", "mp"),
    *("xml-input", "xi", "xml-brackets", "xb", "factor-delimiter", "fd", "ttable-limit"),
]


class MosesSystem:
    """A `moses.ini`. Anything that would score differently here is refused by name."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path, ini = path, read_ini(path, encoding)
        _check_sections(ini, path)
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
        """Paths start at the ini's folder or, as in Moses, the working one; `.gz` is optional."""
        feature = self.features[kind]
        if not feature.settings.get("path"):
            raise SmtError(f"{self._path}: {feature.name} has no path")
        given = feature.settings["path"]
        paths = (
            folder / f"{given}{gz}" for folder in (self._path.parent, Path()) for gz in ("", ".gz")
        )
        if not (found := next(filter(os.path.exists, paths), None)):
            raise SmtError(
                f"{self._path}: there is no {given}, from this file's folder or the working one"
            )
        return found


def _check_sections(ini: Ini, path: Path) -> None:
    for section, lines in ini.sections.items():
        plain = " ".join(" ".join(lines).split())
        is_free = section not in _SECTIONS and _is_among(section, [*_APPLIED, *_IGNORED])
        if _is_among(section, _NOT_APPLIED):
            log.warning(f"{path}: [{section}] is not applied")
        elif not (is_free or plain in _SECTIONS.get(section, ())):
            raise SmtError(f"{path}: cannot import [{section}] {plain}".strip())


def _is_among(section: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(section, pattern) for pattern in patterns)


def _supported(ini: Ini, path: Path) -> dict[str, IniFeature]:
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
