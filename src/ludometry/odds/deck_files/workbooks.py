"""xlsx and ods files."""

import io
import re
from collections.abc import Sequence
from datetime import datetime, time
from decimal import Decimal
from functools import reduce
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ludometry.core.errors import InputError
from ludometry.core.progress import note
from ludometry.core.sheets.cells import UNCALCULATED, Cell, Sheet, filled_rows, rounded
from ludometry.core.sheets.limits import CELLS
from ludometry.core.text import counted, tidy
from ludometry.odds import limits
from ludometry.odds.deck_files.workbook_sizes import Inspected, Merged, inspect

_ADDRESS = re.compile(r"(?P<column>[A-Z]{1,3})(?P<row>[1-9]\d{0,6})")


def read_workbook(content: bytes, file_name: str) -> list[Sheet]:
    """The sheets that have something in them, hidden ones last."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            inspected = inspect(archive)
        sheets = _sheets(inspected)
    except InputError as error:
        raise InputError(f"{file_name}: {error}") from None
    except BaseException as error:
        # A damaged file fails in many ways, and a panic in calamine is not even an Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{file_name} is damaged, or is no xlsx or ods file; save it again, or as CSV"
        ) from None
    if errors := inspected.errors:
        note(f"{file_name}: {counted(len(errors), 'cell')} with an error read as empty, such as {errors[0]}")
    return sheets


def _packed(parts: dict[str, bytes]) -> io.BytesIO:
    """A new archive, so that calamine sees nothing but what was measured."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    buffer.seek(0)
    return buffer


def _sheets(inspected: Inspected) -> list[Sheet]:
    workbook, is_ods = (
        CalamineWorkbook.from_filelike(_packed(inspected.parts)),
        "content.xml" in inspected.parts,
    )
    limits.SHEETS.check(len(workbook.sheets_metadata))
    sheets, size = [], 0
    for about in sorted(
        workbook.sheets_metadata, key=lambda about: about.visible != SheetVisibleEnum.Visible
    ):
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name)
            grid = sheet.to_python(skip_empty_area=False)
            merged = inspected.merged_in_ods.get(about.name) if is_ods else sheet.merged_cell_ranges
            _fill_merged(grid, merged or [])
            _mark_uncalculated(grid, inspected.uncalculated)
            # Each part was measured once, but several sheets may name the same one.
            limits.UNPACKED_BYTES.check(size := size + sum(len(str(x)) + 1 for cells in grid for x in cells))
            if rows := filled_rows(enumerate((list(map(_cell, cells)) for cells in grid), start=1)):
                sheets.append(Sheet(rows, about.name))
    return sheets


def _fill_merged(grid: list[list[Any]], ranges: Sequence[Merged]) -> None:
    """A cell that is merged downwards holds for each of its rows. One merged across is a title."""
    CELLS.check(sum(max(0, min(bottom, len(grid)) - top) for (top, _), (bottom, _) in ranges))
    for (top, left), (bottom, _) in ranges:
        for cells in grid[top + 1 : bottom + 1]:
            if left < len(cells) and any(cell != "" for cell in cells):
                cells[left] = grid[top][left]


def _mark_uncalculated(grid: list[list[Any]], addresses: Sequence[str]) -> None:
    """Programs that write formulas do not work them out, and calamine reads such a cell as empty."""
    for address in filter(None, map(_ADDRESS.fullmatch, addresses)):
        row = int(address["row"]) - 1
        column = reduce(lambda before, letter: 26 * before + ord(letter) - 64, address["column"], 0) - 1
        if row < len(grid) and column < len(grid[row]) and grid[row][column] == "" and any(grid[row]):
            grid[row][column] = UNCALCULATED


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and (number := rounded(Decimal(value))) is not None:
        return number
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return " ".join(tidy(str(value)).split())
