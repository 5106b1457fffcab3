"""Word's forms: the choices and hints of content controls and form fields, and their bound data."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from smt.documents.formats.ooxml.package import Package, beside, quoted
from smt.documents.prose import has_letters
from smt.formats.xml import Element, local_name

_OWN_VALUE = {"dataBinding", "dropDownList", "comboBox", "showingPlcHdr"}
# These controls store a code, a date or a picture, and not the text that they show.
_CODED = {"dropDownList", "date", "checkbox", "picture", "repeatingSection"}
# Each element whose `val` is shown, and the most characters that it may have.
_SHOWN = {"alias": 64, "listEntry": 255, "default": 255, "helpText": 255, "statusText": 140}
_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "docProps/core.xml",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "docProps/app.xml",
}
# Paths as Word writes them. XPath in general could take any time.
_PATH = re.compile(r"(?:/@?[\w.:-]+(?:\[\d+\])?)+")
_PREFIX = re.compile(r"""xmlns:([\w.-]+)=["']([^"']+)""")


def has_own_value(control: Element) -> bool:
    """Whether its text must match one stored elsewhere, and so is translated on its own."""
    return any(local_name(each) in _OWN_VALUE for each in control.iterfind("{*}sdtPr/*"))


def add_choices(package: Package, root: Element) -> None:
    """Translate what lists and fields show. A choice keeps its `value`, which programs read."""
    for item in root.iter(beside(root, "listItem")):
        shown, value = beside(root, "displayText"), item.get(beside(root, "value"), "")
        item.set(shown, item.get(shown, value))
        package.add_text(item, shown)
    for element in root.iter(*(beside(root, name) for name in _SHOWN)):
        if _is_prose(element):
            package.add_text(element, beside(root, "val"), _SHOWN[local_name(element)])


def _is_prose(setting: Element) -> bool:
    """A hint may instead name a building block, and a default may be a date or a box's tick."""
    val, kind = beside(setting, "val"), setting.getprevious()
    is_date = kind is not None and kind.get(val) == "date"
    is_block = setting.get(beside(setting, "type")) == "autoText"
    return not (is_date or is_block or setting.get(val) in ("true", "false", "on", "off"))


def add_bound_values(package: Package, roots: list[Element], done: list[Element]) -> None:
    """Word shows a bound control's stored value, whatever the control holds.

    The elements in `done` have their passages already.
    """
    bindings = [binding for root in roots for binding in root.iter("{*}dataBinding")]
    stores = _stores(package) if bindings else {}
    seen: set[tuple[Element, str | None]] = {(element, None) for element in done}
    for binding in bindings:
        control = binding.getparent()
        if control is None or not _CODED.isdisjoint(map(local_name, control)):
            continue
        choices = {each.get(beside(each, "value")) for each in control.iter("{*}listItem")}
        for element, key in _bound(package, binding, stores):
            value = (element.get(key) if key else element.text) or ""
            if (element, key) in seen or value in choices or not has_letters(value):
                continue
            seen.add((element, key))
            if value.lstrip().startswith("<?xml"):
                kind = "bound rich text, which Word will show untranslated"
                package.skip(kind, local_name(element))
            else:
                package.add_text(element, key)


def _stores(package: Package) -> dict[str, str]:
    """The files of data, by their ids."""
    stores = {key: name for key, name in _PROPERTY_STORES.items() if name in package.files}
    for name in package.files:
        if re.fullmatch(r"customXml/item\d*\.xml", name, re.IGNORECASE):
            roots = (package.root(file) for _, _, file in package.related(name))
            ids = (root.get(beside(root, "itemID"), name) for root in roots)
            stores[next(ids, name).upper()] = name
    return stores


def _bound(
    package: Package, binding: Element, stores: dict[str, str]
) -> Iterator[tuple[Element, str | None]]:
    """Where the value is: an element and any attribute. With an unknown id, any store will do."""
    given = {etree.QName(key).localname: str(value) for key, value in binding.items()}
    path, store = given.get("xpath", ""), stores.get(given.get("storeItemID", "").upper())
    prefixes = dict(_PREFIX.findall(given.get("prefixMappings", "")))
    if not _PATH.fullmatch(path):
        package.skip("bound values that stay, as their paths are not plain", quoted(path))
        return
    for name in [store] if store else stores.values():
        try:
            found: Any = package.root(name).xpath(path, namespaces=prefixes)
        except etree.XPathError:  # Then the control is bound to nothing in Word either.
            return
        for each in found[:1]:
            yield (each, None) if etree.iselement(each) else (each.getparent(), each.attrname)
