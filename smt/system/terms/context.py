"""Choose among the readings of a form by the words before it."""

from collections.abc import Sequence

from smt.text.languages.morphology import Form, Morphology

REACH = 4  # Words from a determiner or a cue to its term.


def readings_after(before: Sequence[str], forms: list[Form], language: Morphology) -> list[Form]:
    """The `forms` that suit the words `before`, in small letters, and have the most particles."""
    lead = _lead(before, {form.determiner for form in forms}, language)
    fitting = [f for f in forms if tuple(before[len(before) - len(f.particles) :]) == f.particles]
    longest = max((len(form.particles) for form in fitting), default=0)
    readings = [f for f in fitting if len(f.particles) == longest and not f.determiner]
    determined = [form for form in fitting if form.determiner == lead[0] and not longest]
    if determined:
        readings = determined + readings * _may_end_phrase(lead, language)
    cued = next(filter(None, (_announced_by(word, language) for word in lead[::-1])), set())
    if "imperative" not in _announced_by(lead[-1], language):
        readings = [form for form in readings if "imperative" not in form.features]
    settled = {form.part_of_speech for form in readings if form.features & cued}
    return [f for f in readings if f.features & cued or f.part_of_speech not in settled]


def _lead(before: Sequence[str], determiners: set[str], language: Morphology) -> list[str]:
    """The words from the nearest function word on. A mark, or the line's start, is ^."""
    lead: list[str] = []
    for word in reversed(["^", *before][-REACH:]):
        lead.insert(0, word if word[-1].isalnum() else "^")
        is_small = word in language.function_words or word in determiners or not word[0].isalnum()
        if is_small and word not in language.grammar.modifiers.split():
            break
    return lead


def _may_end_phrase(lead: list[str], language: Morphology) -> bool:
    """Whether the determiner may belong elsewhere, as in "the firm sent invoices"."""
    determiner, *between = lead
    if determiner in language.grammar.pronouns.split():
        return not between or any(language.can_be(word, "verb") for word in between)
    return any(language.can_be(word, "verb") for word in between[1:])


def _announced_by(word: str, language: Morphology) -> set[str]:
    word = "#" if word.isdecimal() and word != "1" else word
    return {feature for feature, cues in language.grammar.cues.items() if word in cues.split()}
