import { Channel } from "../shared/api.js";
import { element, fill, partsOf } from "../shared/dom.js";
import { assist } from "./assist.js";
import { GAMES, setupOf } from "./games.js";
import { play } from "./play.js";
import { review } from "./review.js";
import { legendOf } from "./tiles.js";

const NO_GAME_YET = { clue: [], struck: [], seed: "", guess: [], moves: "", answer: "" };
const OPTIONS = { rule: "", strategy: "", pegs: "4", colours: "6", ordered: false, plain: false, contrast: false };
const WINDS = ["east", "south", "west", "north"];

export const blank = { game: "wordle", mode: "assist", ...NO_GAME_YET, ...OPTIONS, round: "east", seat: "east", win: "tsumo" };
export const first = {};

// Options of other games stay out of the link.
export const omitted = ({ game }) => [
  ...(game === "mastermind" ? [] : ["pegs", "colours"]),
  ...(game === "mahjong" ? [] : ["round", "seat", "win"]),
];

const MODES = new Map(Object.entries({ assist, play, review }));

export function mount(root, store, leaving) {
  const parts = partsOf(root);
  const channel = new Channel(leaving, parts.setupMessages, parts.board);
  let sitting = new AbortController();
  leaving.addEventListener("abort", () => sitting.abort());

  fill(parts.game, Object.entries(GAMES).map(([value, { title }]) => element("option", { value }, title)));
  for (const select of root.querySelectorAll("[data-winds]")) fill(select, WINDS.map((wind) => element("option", wind)));
  parts.game.onchange = () => store.set({ game: parts.game.value, strategy: "", ...NO_GAME_YET });
  for (const name of ["pegs", "colours"]) root.querySelector(`[name=${name}]`).oninput = () => store.set(NO_GAME_YET);
  store.bind(root);

  function sitDown({ setup, mode, contrast }) {
    sitting.abort();
    const { signal } = (sitting = new AbortController());
    parts.game.value = root.dataset.game = setup.game;
    for (const node of root.querySelectorAll("[data-only]")) node.hidden = !setup.game.startsWith(node.dataset.only);
    parts.ruleField.hidden = Boolean(GAMES[setup.game]?.hasOneMode);
    parts.entry.hidden = parts.finished.hidden = true;
    parts.board.inert = true; // The old board stays in place, so that the page does not jump.
    for (const part of [parts.result, parts.spoken, parts.actions, parts.legend]) fill(part);

    channel.run(async (post) => {
      const board = await post("guess/board", setup);
      const colours = contrast ? board.high_contrast_colours : board.colours;
      const game = { ...GAMES[board.name], ...board, colours, setup };
      fill(parts.strategy, board.strategies.map((name, index) => element("option", { value: index ? name : "" }, name)));
      parts.strategy.value = store.state.strategy;
      fill(parts.legend, legendOf(game));
      parts.board.inert = false;
      (MODES.get(mode) ?? assist)(game, parts, store, signal);
    });
  }

  store.watch(sitDown, (state) => ({ setup: setupOf(state), mode: state.mode, contrast: state.contrast }));
}
