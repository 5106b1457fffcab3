"""How far an XLIFF segment has come, as the standard, Trados, memoQ or Phrase says it."""

from enum import Enum, auto

from smt.formats.xml import Element, local_name

SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
MEMOQ = "{MQXliff}"
PHRASE = "{http://www.memsource.com/mxlf/2.0}"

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


def is_from_a_tool(record: Element) -> bool:
    return record.tag == f"{SDL}seg" or any(
        record.get(key) for key in (f"{MEMOQ}status", f"{PHRASE}confirmed")
    )


def state_of(record: Element, target: Element | None) -> State:
    """A tool's own word comes first, since it leaves the standard's as it found it."""
    if record.tag == f"{SDL}seg":
        is_confirmed = record.get("conf", "").startswith(("Translated", "Approved"))
        return State.DONE if is_confirmed else State.DRAFT
    if status := record.get(f"{MEMOQ}status"):
        return State.DONE if status.endswith(("Confirmed", "Proofread")) else State.DRAFT
    if level := record.get(f"{PHRASE}confirmed"):
        return State.DRAFT if level in ("0", "false") else State.DONE
    state = record.get("state") or ("" if target is None else target.get("state", ""))
    if state in ("new", "needs-translation", "initial"):
        return State.DRAFT if record.get("approved") == "yes" else State.NEW
    if state.removeprefix("x-").startswith(("needs-", "rejected", "unreviewed", "draft", "fuzzy")):
        return State.DRAFT
    if record.get("subState") == _MACHINE_MADE and state not in ("reviewed", "final"):
        return State.DRAFT
    if state or record.get("approved") == "yes":
        return State.DONE
    return State.DRAFT if record.get("approved") == "no" else State.UNSTATED


def mark_for_review(element: Element, record: Element, target: Element) -> None:
    """Say that a machine made the target of a `trans-unit` or `segment`."""
    if local_name(element) == "segment":
        element.attrib.update({"state": "translated", "subState": _MACHINE_MADE})
        return
    target.attrib.update({"state": "needs-review-translation", "state-qualifier": "mt-suggestion"})
    element.attrib.pop("approved", "")
    if record.tag == f"{SDL}seg":
        record.attrib.update({"conf": "Draft", "origin": "mt", "origin-system": "smt"})
        for match in ("percent", "text-match", "struct-match"):
            record.attrib.pop(match, "")
    elif record.get(f"{MEMOQ}status"):
        record.set(f"{MEMOQ}status", "MachineTranslated")
    elif record.get(f"{PHRASE}confirmed"):
        record.attrib.update({f"{PHRASE}confirmed": "0", f"{PHRASE}trans-origin": "mt"})
