"""Put a reviewer's text in place of a passage's translation, with the passage's own markup."""

import re
from collections.abc import Iterable

from smt.documents.assembly import MisplacedLiteral, assemble
from smt.documents.document import Passage
from smt.documents.layout import lay_out, nodes_of
from smt.documents.memory.match import fitted
from smt.documents.nodes import Literal
from smt.documents.prose import PLACEHOLDER
from smt.documents.review.assessment import assess, spelling_of
from smt.runtime.errors import SmtError
from smt.system.adapt.recall import TRANSLATIONS
from smt.system.settings import Settings
from smt.system.translator import Translator


def correct(passage: Passage, correction: str, model: Translator) -> None:
    """`correction` is spelt as the passage's editable assessment is. Nothing is learnt."""
    if not (correction := correction.strip()):
        raise SmtError("the translation is empty")
    if passage.recalled:
        _correct_spelling(passage, correction)
        return
    layout = lay_out(passage.source)
    start, end = layout.whole()
    source = layout.text[start:end]
    if correction.count("\n") != (breaks := source.count("\n")):
        raise SmtError(f"the translation must have as many lines as its source, {breaks + 1}")
    literals = {
        layout.text[place]: spelling_of(leaf, editable=True)
        for place, leaf in layout.leaves.items()
        if isinstance(leaf, Literal)
    }
    if not (found := fitted(((), correction), source, literals, [])):
        raise _lost(literals.values())
    # It is linked as a lesson is, so that bold type and links find their words.
    pair, learnt = (source, found.text), model.course.now()
    ((linked,),) = TRANSLATIONS.recalled([pair], learnt, model.pupil, Settings())
    try:
        target, pieces = assemble(layout, done := [((start, end), linked)])
    except MisplacedLiteral:
        raise _lost(literals.values()) from None
    passage.target = nodes_of(target)
    passage.assessment = assess(layout, target, done, pieces, passage.context, editable=True)


def _correct_spelling(passage: Passage, correction: str) -> None:
    """A message that was recalled whole is shown with its markup, so its correction has that."""
    placeholders = re.findall(PLACEHOLDER, passage.spelling)
    if any(each not in correction for each in placeholders):
        raise _lost(placeholders)
    passage.recall(correction)


def _lost(literals: Iterable[str]) -> SmtError:
    return SmtError(f"the translation must keep these, in order: {' '.join(literals)}")
