"""The kinds of thing that may be known of a language. All of them have a safe default."""

from dataclasses import dataclass, field

from smt.text.languages.grammar import Grammar
from smt.text.languages.wording import Wording


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Language:
    # Words that keep their full stop. Dotted ones, such as "t.ex.", are found by shape.
    abbreviations: frozenset[str] = frozenset()
    # Endings that are words of their own, and beginnings that are.
    enclitics: tuple[str, ...] = ()
    proclitics: tuple[str, ...] = ()
    articles: tuple[str, ...] = ()  # Forms that depend on the next word's first sound.
    quotes: tuple[str, str] = ('"', '"')
    wording: Wording = field(default_factory=Wording)

    # Where a compound is one word: how its first part may end inside it, and how alone.
    joints: tuple[tuple[str, str], ...] = ()

    few_forms: bool = False  # A word has so few that the phrase table needs no others.

    function_words: frozenset[str] = frozenset()
    minor_words: frozenset[str] = frozenset()  # Those that Title Case leaves in small letters.

    negators: frozenset[str] = frozenset()
    weak_negators: frozenset[str] = frozenset()  # Words that may stand for a negator, or not.
    negating_words: tuple[str, ...] = ()  # Negators that start a hyphenated word.
    adversatives: frozenset[str] = frozenset()  # They may become a negator, but stand for none.
    plain_negator: str = ""
    # By kind, the same in every language: the forms of a negative word, with * for its base.
    negative_affixes: dict[str, str] = field(default_factory=dict)
    weak_negative_prefixes: tuple[str, ...] = ()  # Those that often mean something else.
    # Negators that after a negation may mean "but", and the next words that settle which.
    contrasts: frozenset[str] = frozenset()
    after_contrast: frozenset[str] = frozenset()
    after_privative: frozenset[str] = frozenset()
    copulas: frozenset[str] = frozenset()

    # Names that are also words: those that are more often the name, and those that are not.
    names: frozenset[str] = frozenset()
    rarer_names: frozenset[str] = frozenset()
    name_parts: frozenset[str] = frozenset()  # Words that belong to any name beside them.
    titles: frozenset[str] = frozenset()  # Words that come before a person's name.
    verbs_of_people: frozenset[str] = frozenset()
    participle_endings: tuple[str, ...] = ()  # What a verb's lemma takes, and no other word's.
    name_genitive: str = ""

    grammar: Grammar = field(default_factory=Grammar)
