"""Bytes to text, for files as people, Windows and spreadsheets save them."""

import codecs
import re

from ludometry.core.errors import InputError
from ludometry.core.progress import note
from ludometry.core.text import tidy

# UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_OTHER_SCRIPTS = ["cp1251", "koi8_r", "cp1253", "cp932", "euc_jp", "gb18030", "cp949"]
_CONTROL_CODES = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_FENCED = re.compile(r"(\s*)```\w* *(\n.*\n) *```\s*", re.DOTALL)
_SAMPLE_BYTES = 200_000


def decode(content: bytes, name: str) -> str:
    """The tidied text of a file's content. `name` is for messages."""
    encoding = next((encoding for mark, encoding in _MARKS if content.startswith(mark)), None)
    encoding = encoding or _unmarked_utf16(content)
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(f"{name} is damaged: byte {error.start:,} is not valid {encoding}") from None
        return _decode_legacy(content, name)
    return _checked(text, name)


def _checked(text: str, name: str) -> str:
    if _CONTROL_CODES.search(text):
        raise InputError(f"{name} is not a text file")
    text = tidy(text)
    fenced = _FENCED.fullmatch(text)  # As copied from a chat or a README. Lines keep their numbers.
    return fenced[1] + fenced[2] if fenced and "```" not in fenced[2] else text


def _unmarked_utf16(content: bytes) -> str | None:
    """UTF-16 without a mark shows in the zero half of each line end and ASCII letter."""
    sample = content[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if len(content) % 2 or max(even, odd) <= max(4 * min(even, odd), len(sample) // 50, 1):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decode_legacy(content: bytes, name: str) -> str:
    _checked(content[:_SAMPLE_BYTES].decode("latin-1"), name)
    encoding = _guess_legacy(content[:_SAMPLE_BYTES])
    try:
        text = _checked(content.decode(encoding), name)
    except UnicodeDecodeError:
        raise InputError(f"cannot tell the encoding of {name}; save it as UTF-8") from None
    note(f"{name} is not UTF-8, so it was read as {encoding}; if letters look wrong, save it as UTF-8")
    return text


def _guess_legacy(sample: bytes) -> str:
    """Western text has its accents one or two at a time, and other scripts have whole words of high bytes.

    That settles the common case, in which a statistical detector errs on short files.
    """
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if sum(length for length in runs if length > 2) * 2 <= sum(runs):
        # Windows keeps punctuation and rare letters in 80..9F, where old Macs keep their common accents.
        mac_accents = re.findall(rb"[a-z][\x87-\x90\x98\x9a\x9d-\x9f]", sample)
        windows_accents = re.findall(rb"[\xdf-\xff]", sample)
        return "mac-roman" if len(mac_accents) > len(windows_accents) else "windows-1252"

    from charset_normalizer import from_bytes

    whole_lines = sample.rpartition(b"\n")[0] or sample
    best = from_bytes(whole_lines, cp_isolation=_OTHER_SCRIPTS).best()
    return best.encoding if best else "utf-8"
