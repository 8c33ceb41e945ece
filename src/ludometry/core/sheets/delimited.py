"""CSV and its kin, whatever the delimiter."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ludometry.core.errors import InputError
from ludometry.core.sheets.cells import Cell, Sheet, filled_rows

_DELIMITERS = "\t;,|"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 200


def read_delimited(text: str, file_name: str) -> Sheet:
    """The rows of a text, split at the delimiter that Excel's `sep=` line states or that fits best."""
    if declared := _DECLARATION.match(text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = find_delimiter(text)
    return Sheet(filled_rows(_rows(text, delimiter, file_name)), delimiter=delimiter)


def find_delimiter(text: str) -> str:
    """The delimiter that splits the most rows into equally many cells."""

    def fit(delimiter: str) -> int:
        widths = Counter(len(cells) for cells in first_rows(text, delimiter) if len(cells) > 1)
        return max(widths.values(), default=0)

    return max(_DELIMITERS, key=fit)


def first_rows(text: str, delimiter: str) -> list[list[str]]:
    """A sample of the rows, read leniently."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        lines = io.StringIO(text[:_SAMPLE_CHARACTERS])
        rows += islice(
            filter(None, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)), _SAMPLE_ROWS
        )
    return rows


def _rows(text: str, delimiter: str, file_name: str) -> Iterator[tuple[int, list[Cell]]]:
    if delimiter in '"\n':
        raise InputError(f"{file_name}: {delimiter!r} cannot be a delimiter")
    # A quote that is never closed would swallow the rest of the file, and this last line with it.
    end_mark = "\x01"
    reader = csv.reader(io.StringIO(f"{text}\n{end_mark}"), delimiter=delimiter, skipinitialspace=True)
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            if cells == [end_mark]:
                return
            if cells and not cells[-1].endswith(end_mark):
                yield number, [" ".join(cell.split()) for cell in cells]
    except csv.Error:
        raise InputError(
            f"{file_name}, row {number + 1}: a cell is too long; is a quote not closed?"
        ) from None
    raise InputError(f"{file_name}, row {number}: a quote is opened and never closed")
