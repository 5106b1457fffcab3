"""A workbook's sheets and tables, and the texts that its formulas and rules depend on."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from smt.documents.formats.ooxml.cells import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    Cell,
    area_of,
    text_cells,
    text_of,
    unescape,
)
from smt.documents.formats.ooxml.formulas import Input, inputs_of
from smt.documents.formats.ooxml.package import Package, quoted
from smt.documents.nodes import Unreadable
from smt.documents.prose import has_letters
from smt.formats.xml import Element, local_name
from smt.runtime.errors import SmtError

_COLUMN_NAME = re.compile(r"\[@?((?:'.|[^\[\]'])+)\]")  # In `Priser[[#This Row],[Vara]]`.
_MAY_EXAMINE = re.compile(r'[(<=>"\[]')
_MAX_NAME_DEPTH = 30


class Sheet(NamedTuple):
    name: str
    root: Element
    cells: list[Cell]
    tables: list[Element]
    pivots: list[Element]


class Workbook:
    def __init__(self, package: Package) -> None:
        if not (found := package.parts_of("workbook")):
            name = package.reading.name
            raise SmtError(f"{name} is not an Excel workbook: it has no xl/workbook.xml")
        part, self.root = next(iter(found.items()))
        strings = (
            each for root in package.parts_of("sst").values() for each in root.iterchildren("{*}*")
        )
        shared = {str(number): (each, text_of(each)) for number, each in enumerate(strings)}
        files = {key: file for key, _, file in package.related(part) if file in package.parts}
        self.sheets: list[Sheet] = []
        for listed in self.root.iterfind("{*}sheets/{*}sheet"):
            key = next((str(value) for key, value in listed.items() if key[-3:] == "}id"), "")
            if (file := files.pop(key, None)) is None:
                continue
            root = package.parts[file]
            inner = [package.parts[f] for _, _, f in package.related(file) if f in package.parts]
            tables = [each for each in inner if local_name(each) == "table"]
            pivots = [each for each in inner if local_name(each) == "pivotTableDefinition"]
            cells = list(text_cells(root, shared))
            self.sheets.append(Sheet(listed.get("name", ""), root, cells, tables, pivots))
        self.texts = {cell.text for sheet in self.sheets for cell in sheet.cells}


def needed_texts(package: Package, workbook: Workbook) -> set[str]:
    """The texts that must stay, whatever their case, which Excel does not compare.

    Such a text stays in every cell, which also covers cells that reach a test through others.
    """
    needs = _Needs(package, workbook)
    for sheet in workbook.sheets:
        needs.add_formulas(sheet)
        needs.add_filters(sheet)
    needs.add_outside_users()
    texts = {each for each in needs.examined if isinstance(each, str)}
    areas = defaultdict(set)
    for area in needs.examined:
        if isinstance(area, Area):
            areas[area.sheet].add(area)
    for sheet in workbook.sheets:
        texts |= {cell.text for cell in _cells_in(areas[sheet.name.lower()], sheet.cells)}
    small = set(map(str.lower, texts))
    return {text for text in workbook.texts if text.lower() in small}


def _cells_in(areas: set[Area], cells: list[Cell]) -> Iterator[Cell]:
    """Each cell is taken out once found, so that overlapping areas cost no more."""
    columns = defaultdict(list)
    for cell in sorted(cells, key=_row) if areas else ():
        columns[cell.column].append(cell)
    numbers = sorted(columns)
    for area in sorted(areas, key=lambda area: -area.top):
        for number in numbers[bisect_left(numbers, area.left) : bisect_right(numbers, area.right)]:
            column = columns[number]
            first = bisect_left(column, area.top, key=_row)
            last = bisect_right(column, area.bottom, key=_row)
            yield from column[first:last]
            del column[first:last]


def _row(cell: Cell) -> int:
    return cell.row


class _Needs:
    def __init__(self, package: Package, workbook: Workbook) -> None:
        self.examined: set[Input] = set()
        self._package = package
        self._sheets = [sheet.name.lower() for sheet in workbook.sheets]
        self._tables = {
            table.get("displayName", "").lower(): (sheet.name.lower(), table)
            for sheet in workbook.sheets
            for table in sheet.tables
        }
        self._names: defaultdict[str, list[str]] = defaultdict(list)  # Sheets may share a name.
        for name in workbook.root.iter("{*}definedName"):
            self._names[name.get("name", "").lower()].append(name.text or "")
        self._meanings: dict[str, list[Input]] = {}
        self._depth = 0

    def add_formulas(self, sheet: Sheet) -> None:
        name = sheet.name.lower()
        for formula in sheet.root.iterfind("{*}sheetData/{*}row/{*}c/{*}f"):
            if _MAY_EXAMINE.search(text := formula.text or ""):
                results = self._read(text, name, formula.get("ref", ""))
                if any(isinstance(each, str) and has_letters(each) for each in results):
                    cell = formula.getparent()
                    place = f"{sheet.name}!{'' if cell is None else cell.get('r', '')}"
                    self._package.skip("formulas that write words, left as they are", place)
        for rule in sheet.root.iter("{*}dataValidation", "{*}conditionalFormatting"):
            cells = rule.get("sqref") or rule.findtext("{*}sqref") or ""
            for formula in rule.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"):
                for each in self._read(formula.text or "", name, cells):
                    is_list = isinstance(each, str) and rule.get("type") == "list"
                    self.examined.update(
                        map(str.strip, str(each).split(",")) if is_list else [each]
                    )
        for table in sheet.tables:
            for formula in table.iter("{*}calculatedColumnFormula", "{*}totalsRowFormula"):
                self._read(formula.text or "", name)

    def add_filters(self, sheet: Sheet) -> None:
        for holder in [sheet.root, *sheet.tables]:
            for filters in holder.iter("{*}autoFilter"):
                if area := area_of(sheet.name.lower(), filters.get("ref", "")):
                    for test in filters.iterchildren("{*}filterColumn"):
                        if len(test) and (offset := test.get("colId", "")[:5]).isdecimal():
                            column = area.left + int(offset)
                            self.examined.add(
                                area._replace(left=column, right=column, top=area.top + 1)
                            )
        for pivot in sheet.pivots:
            for location in pivot.iterchildren("{*}location"):
                self.examined.update(self._resolve(sheet.name.lower(), location.get("ref", "")))

    def add_outside_users(self) -> None:
        """Pivot tables know their fields and items by name, as queries and slicers do columns."""
        for cache in self._package.parts_of("pivotCacheDefinition").values():
            self.examined.update(each.get("name", "") for each in cache.iter("{*}cacheField"))
            self.examined.update(each.get("v", "") for each in cache.iter("{*}s"))
        if self._package.parts_of("connections", "slicerCacheDefinition"):
            for _, table in self._tables.values():
                self.examined.update(column_names(table))
        for name in self._names:
            self._meaning(name)

    def _read(self, formula: str, sheet: str, cells: str = "") -> list[Input]:
        """Note what a formula for these `cells` examines, and return what it passes on."""
        areas = [area for each in cells.split() if (area := area_of(sheet, each))]
        wider = areas and max(each.right for each in areas) - min(each.left for each in areas)
        taller = areas and max(each.bottom for each in areas) - min(each.top for each in areas)
        resolve = partial(self._resolve, sheet, wider=wider or 0, taller=taller or 0)
        if (inputs := inputs_of(formula, resolve)) is None:
            kind = "formulas that cannot be read, so that the cells of their sheets stay"
            self._package.skip(kind, quoted(formula))
            self.examined.add(Area(sheet, 1, 1, LAST_COLUMN, LAST_ROW))
            return []
        self.examined.update(inputs.examined)
        return inputs.passed

    def _resolve(self, sheet: str, reference: str, wider: int = 0, taller: int = 0) -> list[Input]:
        prefix, _, local = reference.lower().rpartition("!")
        if reference.endswith("]") or local in self._tables:
            return list(self._in_table(reference.lower()))
        if local in self._names:
            return self._meaning(local)
        # `Jan:Mar!A1` spans sheets. A sheet of another workbook is none of these.
        ends = prefix.strip("'").replace("''", "'").split(":") if prefix else [sheet]
        places = [self._sheets.index(end) for end in ends if end in self._sheets]
        sheets = self._sheets[min(places) : max(places) + 1] if places else []
        return [area for each in sheets if (area := area_of(each, local, wider, taller))]

    def _meaning(self, name: str) -> list[Input]:
        if name not in self._meanings:
            if self._depth > _MAX_NAME_DEPTH:
                raise Unreadable(f"its names are defined by each other over {_MAX_NAME_DEPTH} deep")
            self._meanings[name] = []  # A name may refer to itself.
            self._depth += 1
            found = {each for text in self._names[name] for each in self._read(text, "")}
            self._meanings[name] = list(found)
            self._depth -= 1
        return self._meanings[name]

    def _in_table(self, reference: str) -> Iterator[Area]:
        """A column that a formula names must keep its name. Its table may go unnamed."""
        named = [re.sub("'(.)", r"\1", each) for each in _COLUMN_NAME.findall(reference)]
        self.examined.update(named)
        wanted = reference.partition("[")[0]
        for name, (sheet, table) in self._tables.items():
            if wanted not in ("", name) or not (area := area_of(sheet, table.get("ref", ""))):
                continue
            if "#headers" in named:
                area = area._replace(bottom=area.top)
            elif "#all" not in named and table.get("headerRowCount") != "0":
                area = area._replace(top=area.top + 1)
            headings = enumerate(column_names(table), area.left)
            if columns := [number for number, heading in headings if heading.lower() in named]:
                yield area._replace(left=columns[0], right=columns[-1])
            elif wanted:
                yield area


def column_names(table: Element) -> list[str]:
    return [unescape(column.get("name", "")) for column in table.iter("{*}tableColumn")]
