// How each game is presented. Its rules, size and colours come from the server.

import { numberIn } from "../shared/format.js";

const WORDS = { keys: ["qwertyuiop", "asdfghjkl", "zxcvbnm"], prompt: "Type a word" };
const EQUATIONS = { keys: ["1234567890"], prompt: "Type an equation" };

// `keys` are rows of the keypad. Any other symbols get a row of their own.
export const GAMES = {
  wordle: { title: "Wordle", ...WORDS },
  dordle: { title: "Dordle", ...WORDS, hasOneMode: true },
  quordle: { title: "Quordle", ...WORDS, hasOneMode: true },
  nerdle: { title: "Nerdle", ...EQUATIONS },
  "nerdle-micro": { title: "Nerdle micro", ...EQUATIONS },
  "nerdle-mini": { title: "Nerdle mini", ...EQUATIONS },
  "nerdle-midi": { title: "Nerdle midi", ...EQUATIONS },
  "nerdle-maxi": { title: "Nerdle maxi", ...EQUATIONS },
  primel: { title: "Primel", keys: ["1234567890"], prompt: "Type a prime" },
  kotobade: { title: "Kotobade Asobou", keys: null, prompt: "Type four kana", language: "ja" },
  mastermind: { title: "Mastermind", keys: [], prompt: "Type a code", pegs: ["black", "white"] },
  "bulls-and-cows": { title: "Bulls and Cows", keys: [], prompt: "Type four digits", pegs: ["bulls", "cows"] },
  mahjong: { title: "Mahjong Handle", keys: [], prompt: "Pick tiles, or type 234m55z" },
};

export function setupOf({ game, rule, pegs, colours, ordered, plain, round, seat, win }) {
  const setup = { game };
  if (["hard", "ultra_hard"].includes(rule) && !GAMES[game]?.hasOneMode) setup[rule] = true;
  if (game.startsWith("nerdle")) setup.commutative = !ordered;
  if (game === "kotobade") setup.hints = !plain;
  if (game === "mahjong") Object.assign(setup, { round, seat, ron: win === "ron" });
  if (game === "mastermind") {
    const whole = (text) => Math.round(numberIn(text, 0, 1000, 0));
    Object.assign(setup, { pegs: whole(pegs), colours: whole(colours) });
  }
  return setup;
}
