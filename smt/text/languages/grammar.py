"""How a language inflects its words, as far as carrying a term from one to another needs."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

PartOfSpeech = Literal["noun", "verb", "adjective"]
GAP = "…"


class WordClass(NamedTuple):
    part_of_speech: PartOfSpeech
    paradigms: str
    """Between commas, the endings of the principal parts, the lemma's first. `-` is no ending."""
    forms: Mapping[str, str]
    """Templates between bars, in which {0} is the lemma and {1} the next principal part.

    All languages name a form by the same features. A noun is `determined` if its determiner stands
    apart, as in "the … invoice". An `imperative` counts only after a cue.
    """
    also_read: Mapping[str, str] = {}  # Templates that are understood, but never written.
    agreement: Mapping[str, int] = {}  # By a noun's feature, the principal part of its adjectives.


class Concord(NamedTuple):
    """What it takes to check that verbs agree with subjects, and nouns with determiners."""

    words: Mapping[str, str]  # By a name of `agreement.Role`, and any number.
    ending: str  # That of a plural noun, and of a singular verb.
    adverb_ending: str
    participle_ending: str  # That of a form which is never a clause's verb.
    before_verbs: str  # Words that show what the next one is.
    before_nouns: str


class Grammar(NamedTuple):
    classes: tuple[WordClass, ...] = ()
    cues: Mapping[str, str] = {}
    """For a feature, the words that announce it. ^ is a clause's start, and # a number but 1."""
    modifiers: str = ""  # The function words that may stand between a determiner and its noun.
    supports: Mapping[str, str] = {}
    """By tense, the one or two auxiliaries that a verb needs in a question, or to be negated."""
    pronouns: str = ""  # Determiners that can also stand alone.
    concord: Concord | None = None
