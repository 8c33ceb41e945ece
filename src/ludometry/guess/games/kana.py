"""The kana, and what makes two of them alike."""

import unicodedata

from ludometry.core.text import tidy

_VOWELS = "aiueo"
_ROWS = (
    "あいうえお",
    "かきくけこ",
    "さしすせそ",
    "たちつてと",
    "なにぬねの",
    "はひふへほ",
    "まみむめも",
    "や・ゆ・よ",
    "らりるれろ",
    "わゐ・ゑを",
)
_SMALL = dict(zip("ぁぃぅぇぉっゃゅょゎゕゖ", "あいうえおつやゆよわかけ", strict=True))
_HIRAGANA = "".join(map(chr, range(ord("ぁ"), ord("ゖ") + 1)))
_FOLDED = {ord(kana) + ord("ァ") - ord("ぁ"): kana for kana in _HIRAGANA} | dict.fromkeys(
    map(ord, "〜~"), "ー"
)

KANA = _HIRAGANA + "ー"
PLAIN = {kana: _SMALL.get(kana) or unicodedata.normalize("NFD", kana)[0] for kana in KANA}
"""Each kana without its voicing mark, and in full size."""
VOWEL = {kana: _VOWELS[row.index(PLAIN[kana])] for kana in KANA for row in _ROWS if PLAIN[kana] in row}
ROW = {kana: row for kana in KANA for row in _ROWS if PLAIN[kana] in row and kana != "ゔ"}
"""ん and ー have neither vowel nor row, and ゔ has no row."""


def hiragana(text: str) -> str:
    """Katakana of either width becomes hiragana, and a voicing mark joins its kana, however it was typed."""
    apart = "".join(unicodedata.normalize("NFKD", tidy(text)).split())
    return unicodedata.normalize("NFC", apart.translate(_FOLDED))
