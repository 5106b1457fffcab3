"""TBX termbases (ISO 30042): version 2, and version 3 in both of its styles."""

from collections import defaultdict

from smt.formats.bitext.inline import content_of, text_of
from smt.formats.bitext.units import Concept, Units
from smt.formats.xml import XML_LANG, Element, local_name, stream_xml
from smt.runtime.files.output import PathLike

# Parts of the values that the standard and the common tools give to a term's status.
_BARRED = "deprecated", "superseded", "obsolete", "notrecommended", "forbidden", "rejected"
_PREFERRED = "preferred"


def read_tbx(path: PathLike, encoding: str | None = None) -> Units:
    entries = stream_xml(path, ["termEntry", "conceptEntry"], encoding)
    return Units(filter(None, map(_concept, entries)))


def _concept(entry: Element) -> Concept:
    statuses: dict[str, dict[str, str]] = defaultdict(dict)
    for section in entry.iter("{*}langSet", "{*}langSec"):
        language = section.get(XML_LANG) or section.get("lang")
        for term in section.iter("{*}term"):
            if language and (text := " ".join(text_of(content_of(term)).split())):
                statuses[language][text] = _status(term)
    terms = {language: list(each) for language, each in statuses.items()}
    return Concept(terms, {language: _approved(each) for language, each in statuses.items()})


def _approved(statuses: dict[str, str]) -> list[str]:
    """The preferred terms or, if there are none, all that are not barred."""
    allowed = [term for term, its in statuses.items() if not any(bar in its for bar in _BARRED)]
    return [term for term in allowed if _PREFERRED in statuses[term]] or allowed


def _status(term: Element) -> str:
    """What the notes beside a term say of its use. A note is named by its type, or by its tag."""
    said = []
    for note in next(term.iterancestors()).iter():
        name, value = (note.get("type") or local_name(note)).lower(), (note.text or "").lower()
        if name.endswith(("status", "authorization")):
            said.append(value.replace(" ", ""))
        elif value.strip() == "true":  # Such as <termNote type="forbidden">true</termNote>.
            said.append(name)
    return " ".join(said)
