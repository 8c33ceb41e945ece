"""Measures a workbook before it is opened.

calamine builds each sheet as a dense grid, and running out of memory there ends the whole process. A few
kilobytes can ask for that: by packing well, by two cells far apart, or by repeating a cell or a long text.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, NoReturn, TypeAlias
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from ludometry.core.sheets.limits import CELLS
from ludometry.odds import limits

_ADDRESS = re.compile(r"\$?([A-Za-z]{1,7})\$?(\d{1,12})")
_PARTS_WITH_CELLS = (".xml", ".rels", "mimetype")
_STRAY_CELLS = "delete stray cells far from the table, or save the sheet as CSV"


Merged: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last of some merged cells, by row and column from 0."""


class Inspected(NamedTuple):
    """The `parts` that are safe to open, and the addresses of `errors` and of formulas with no value.

    `merged_in_ods` goes by the name of a sheet. calamine tells which cells are merged only for xlsx.
    """

    parts: dict[str, bytes]
    errors: list[str]
    uncalculated: list[str]
    merged_in_ods: Mapping[str, list[Merged]]


def inspect(archive: ZipFile) -> Inspected:
    limits.PARTS.check(len(archive.infolist()))
    entries = [entry for entry in archive.infolist() if entry.filename.lower().endswith(_PARTS_WITH_CELLS)]
    limits.UNPACKED_BYTES.check(sum(entry.file_size for entry in entries), "save the sheet as CSV")
    parts, gauge = {}, _SizeCounter()
    for entry in entries:
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others unpack without a bound.
            raise ValueError("a workbook is not packed that way")
        with archive.open(entry) as part:
            parts[entry.filename] = content = part.read(entry.file_size)  # The stated size may be untrue.
        if b"<" in content:
            gauge.measure(content)
    copied = sum(gauge.text_lengths[index] * uses for index, uses in gauge.text_uses.items())
    limits.UNPACKED_BYTES.check(copied)
    return Inspected(parts, gauge.errors, gauge.uncalculated, gauge.merged)


def _refuse_entities(*declaration: object) -> NoReturn:
    raise ValueError("a workbook declares no entities")


def _place(address: str) -> tuple[int, int]:
    """The row and column of an address such as B7."""
    found = _ADDRESS.fullmatch(address)
    if not found:
        raise ValueError("not the address of a cell")
    column = 0
    for letter in found[1].upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(found[2]), column


class _SizeCounter:
    """Counts a workbook's cells and text before it is loaded.

    Follows both formats: `row`, `c` and `si` in xlsx; `table-row` and `table-cell` in ods.
    """

    def __init__(self) -> None:
        self.earlier_cells = self.characters = self.shared_texts = 0
        self.text_lengths: Counter[int] = Counter()
        self.text_uses: Counter[int] = Counter()
        self.errors: list[str] = []
        self.uncalculated: list[str] = []
        self.merged: dict[str, list[Merged]] = {}
        self.merged_here: list[Merged] = []
        self.height = self.width = self.row = self.column = 0
        self.rows_at_once = self.columns_at_once = 1
        self.cell: Mapping[str, str] = {}
        self.text: list[str] = []
        self.has_formula = False

    def measure(self, xml: bytes) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.EntityDeclHandler = _refuse_entities
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text.append
        parser.Parse(xml, True)
        self.next_sheet()

    def next_sheet(self) -> None:
        self.earlier_cells += self.height * self.width
        self.height = self.width = self.row = self.column = self.shared_texts = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                self.row, self.column = (
                    _place(attributes["r"]) if "r" in attributes else (self.row, self.column + 1)
                )
                self.start_cell(attributes)
            case "table-cell" | "covered-table-cell":
                self.columns_at_once = abs(int(attributes.get("table:number-columns-repeated", 1)))
                self.column += self.columns_at_once
                self.start_cell(attributes)
            case "row":
                self.row, self.column = abs(int(attributes.get("r", self.row + 1))), 0
            case "table-row":
                self.rows_at_once = abs(int(attributes.get("table:number-rows-repeated", 1)))
                self.row, self.column = self.row + self.rows_at_once, 0
            case "table":
                self.merged_here = self.merged.setdefault(attributes.get("table:name", ""), [])
            case "f":
                self.has_formula = True
            case "v" | "si":
                self.text.clear()
            case "s" if "text:c" in attributes:
                self.count_characters(abs(int(attributes["text:c"])))
            case "sst":
                CELLS.check(int(attributes.get("uniqueCount", 0)))

    def start_cell(self, attributes: Mapping[str, str]) -> None:
        self.cell, self.has_formula = attributes, False
        self.text.clear()

    def end(self, tag: str) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                kind = self.cell.get("t")
                if kind == "e":
                    self.errors.append(self.cell.get("r", f"in row {self.row}"))
                elif self.has_formula and not self.text and kind != "str":
                    self.uncalculated.append(self.cell.get("r", ""))
                if self.text or self.has_formula or kind not in (None, "n"):
                    self.reach()
            case "v" if self.cell.get("t") == "s" and self.text:
                self.text_uses[int("".join(self.text))] += 1
            case "si":
                self.text_lengths[self.shared_texts] += sum(map(len, self.text))
                self.shared_texts += 1
            case "table-cell" | "covered-table-cell":
                values = [value for key, value in self.cell.items() if "value" in key or "formula" in key]
                if values or "".join(self.text).strip():
                    self.reach()
                    self.count_characters(sum(map(len, self.text + values)))
                    self.note_merging()
            case "table":
                self.next_sheet()

    def note_merging(self) -> None:
        if (height := int(self.cell.get("table:number-rows-spanned", 1))) > 1:
            top, columns = self.row - 1, range(self.column - self.columns_at_once, self.column)
            self.merged_here += [((top, column), (top + height - 1, column)) for column in columns]

    def reach(self) -> None:
        """Stretch the sheet to the current cell. Empty cells cost nothing, however often they repeat."""
        if self.row > self.height or self.column > self.width:
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            CELLS.check(self.earlier_cells + self.height * self.width, _STRAY_CELLS)

    def count_characters(self, count: int) -> None:
        self.characters += count * self.rows_at_once * self.columns_at_once
        limits.UNPACKED_BYTES.check(self.characters)
