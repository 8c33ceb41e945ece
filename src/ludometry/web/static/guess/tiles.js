// Tiles. Feedback shows as a sign and in words, as well as in colour.

import { element } from "../shared/dom.js";

// In the order in which a tap goes through them.
const MARKS = {
  b: { sign: "", words: "absent" },
  y: { sign: "○", words: "elsewhere" },
  g: { sign: "✓", words: "right" },
  o: { sign: "≈", words: "close" },
  c: { sign: "↕", words: "same consonant" },
  v: { sign: "↔", words: "same vowel" },
};
const SUITS = { m: ["萬", "characters"], p: ["筒", "circles"], s: ["索", "bamboo"] };
const HONOURS = ["east", "south", "west", "north", "white", "green", "red"];

export const marksOf = (game) => Object.keys(MARKS).filter((mark) => mark in game.colours);

// The symbols of a word, which may be only half typed.
export function tilesOf(game, word) {
  if (game.name !== "mahjong") return [...word.normalize("NFC").toLowerCase().replace(/\s/g, "")];
  const groups = [...word.toLowerCase().matchAll(/(\d+)([mpsz])/g)];
  return groups.flatMap(([, ranks, suit]) => [...ranks].map((rank) => rank + suit));
}

export function spokenSymbol(game, symbol) {
  if (game.name !== "mahjong") return symbol;
  const [rank, suit] = symbol;
  return suit === "z" ? `${HONOURS[rank - 1]} ${rank > 4 ? "dragon" : "wind"}` : `${rank} of ${SUITS[suit][1]}`;
}

function faceOf(game, symbol) {
  if (game.name !== "mahjong" || !game.symbols.includes(symbol)) return symbol;
  const [rank, suit] = symbol;
  const [above, below] =
    suit === "z" ? [game.labels[symbol], rank > 4 ? "" : HONOURS[rank - 1][0]] : [rank, SUITS[suit][0]];
  return element("span.face", { "data-tile": symbol, lang: "ja" }, element("b", above), element("small", below));
}

// A tile is a button if it is given `onclick`.
export function tile(game, symbol, mark, attributes = {}) {
  const known = Object.hasOwn(game.colours, mark) && MARKS[mark];
  const label = symbol && [spokenSymbol(game, symbol), known?.words].filter(Boolean).join(", ");
  return element(
    attributes.onclick ? "button.tile" : "span.tile",
    { lang: game.language, "aria-label": label || null, role: label && !attributes.onclick ? "img" : null },
    known && { "data-mark": mark, "data-sign": known.sign, "--paint": game.colours[mark] },
    game.name === "mastermind" && symbol && { "data-peg": game.symbols.indexOf(symbol) % 8 },
    attributes,
    symbol && faceOf(game, symbol),
  );
}

// A word among text. Mahjong's are drawn, as their notation is hard to read.
export function wordOf(game, word) {
  if (game.name !== "mahjong") return element("span.word", { lang: game.language }, word);
  return element("span.hand", { role: "img", "aria-label": word }, tilesOf(game, word).map((each) => faceOf(game, each)));
}

export function legendOf(game) {
  return marksOf(game).map((mark) =>
    element("span", element("i", { "--paint": game.colours[mark] }, MARKS[mark].sign), MARKS[mark].words),
  );
}
