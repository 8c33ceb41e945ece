"""The sizes of spreadsheets that are accepted."""

from ludometry.core.limits import Limit

UNPACKED_BYTES = Limit("bytes of cells and text that a workbook unpacks to", 30_000_000)
PARTS = Limit("parts in a workbook", 5_000)
SHEETS = Limit("sheets in a workbook", 250)
CELLS = Limit("cells in a spreadsheet, from A1 to its last row and column", 1_000_000)
COLUMNS = Limit("columns in a spreadsheet", 500)
