"""How far an XLIFF segment has come, as the standard, Trados, memoQ or Phrase says it."""

import re
from enum import Enum, auto

from smt.formats.xml import Element, local_name

SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MEMOQ = "{MQXliff}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"

_SDL_SEGMENT = f"{SDL}seg"
_STATUS = {SDL: "conf", MEMOQ: f"{MEMOQ}status", PHRASE: f"{PHRASE}confirmed"}
_TOOLS: dict[str | bytes, str] = {_STATUS[tool]: tool for tool in (MEMOQ, PHRASE)}
# Trados's words, memoQ's, and Phrase's number of the step that confirmed it.
_CONFIRMED = re.compile("^(Translated|Approved)|Confirmed|Proofread|^([1-9]|true)")
_MACHINE_MARKS = {
    SDL: {"conf": "Draft", "origin": "mt", "origin-system": "smt"},
    MEMOQ: {f"{MEMOQ}status": "MachineTranslated"},
    PHRASE: {f"{PHRASE}confirmed": "0", f"{PHRASE}trans-origin": "mt"},
}
_MACHINE_MADE = "smt:needs-review"
_LOCKS = "locked", f"{MEMOQ}locked", f"{PHRASE}locked"


class State(Enum):
    NEW = auto()  # Whatever the target holds is no translation of this source.
    DRAFT = auto()
    DONE = auto()
    UNSTATED = auto()


def is_locked(record: Element) -> bool:
    """A `record` holds a segment's state: it is a `trans-unit`, a `segment` or an `sdl:seg`."""
    return any(record.get(lock) in ("true", "locked") for lock in _LOCKS)


def tool_of(record: Element) -> str | None:
    """The namespace of the CAT tool that keeps a state of its own here."""
    if record.tag == _SDL_SEGMENT:
        return SDL
    return next(filter(None, map(_TOOLS.get, record.keys())), None)


def state_of(record: Element, tool: str | None, target: Element | None) -> State:
    """A tool's own word comes first, since it leaves the standard's as it found it."""
    if tool:
        is_confirmed = _CONFIRMED.search(record.get(_STATUS[tool], ""))
        return State.DONE if is_confirmed else State.DRAFT
    state = record.get("state") or ("" if target is None else target.get("state", ""))
    approved = record.get("approved")
    if not state:
        return {"yes": State.DONE, "no": State.DRAFT}.get(approved or "", State.UNSTATED)
    if state in ("new", "needs-translation", "initial"):
        return State.DRAFT if approved == "yes" else State.NEW
    if state.removeprefix("x-").startswith(("needs-", "rejected", "unreviewed", "draft", "fuzzy")):
        return State.DRAFT
    is_ours = state == "translated" and record.get("subState") == _MACHINE_MADE
    return State.DRAFT if is_ours else State.DONE


def mark_for_review(element: Element, record: Element, target: Element) -> None:
    """Say that a machine made the target of a `trans-unit` or `segment`."""
    if local_name(element) == "segment":
        element.attrib.update({"state": "translated", "subState": _MACHINE_MADE})
        return
    target.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
    element.attrib.pop("approved", "")
    if tool := tool_of(record):
        record.attrib.update(list(_MACHINE_MARKS[tool].items()))
        for match in ("percent", "text-match", "struct-match"):  # Trados's, of an earlier target.
            record.attrib.pop(match, "")
