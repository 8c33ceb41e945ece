import { Channel } from "../shared/api.js";
import { element, fill, partsOf, table } from "../shared/dom.js";
import { newSeed, number, numberIn, percent } from "../shared/format.js";
import { UNMODIFIED, mountSliders } from "./sliders.js";

const WORLD = { model: "polar", preset: "", ratio: "90:9:1", names: "", ...UNMODIFIED };
const POLAR_ONLY = ["preset", "angle", "peak", "width", "phase", "modulus", "boost"];
const MILLISECONDS_OF_SLIDING = 120;
const PHONE = matchMedia("(max-width: 40rem)");

export const blank = { ...WORLD, given: "", seed: "", die: "d100" };
export const first = {};

// The options that apply, since the library refuses those that contradict each other.
function worldOf(state) {
  const isPolar = state.model === "polar";
  const law = isPolar && (state.angle || (state.preset === "genetrix" ? "normal" : "stepped"));
  const unused = [
    ...(isPolar ? [] : POLAR_ONLY),
    ...(law === "normal" ? [] : ["peak", "width"]),
    ...(law === "normal" || law === "uniform" ? ["fatality", "noticed"] : []),
  ];
  const keys = Object.keys(WORLD).filter((key) => state[key].trim() && !unused.includes(key));
  return Object.fromEntries(keys.map((key) => [key, state[key]]));
}

function rollOf({ seed, given }) {
  return seed ? { count: 1, seed: Math.round(numberIn(seed, 0, Number.MAX_SAFE_INTEGER, 0)), given: given || null } : null;
}

function chartOf(state) {
  const chart = state.model === "polar" ? { ...rollOf(state), chart: "map" } : { chart: "regimes" };
  return { ...worldOf(state), ...chart, narrow: PHONE.matches };
}

function sharesOf({ shares, names, noticed_split }) {
  const share = ([key, value]) =>
    element(
      "div",
      { "data-class": key },
      element("dt", names[key], element("br"), key in noticed_split ? `${percent(noticed_split[key])} of noticed` : "never noticed"),
      element("dd", percent(value)),
    );
  const part = ([key, value]) => element("span", { "data-class": key, "--share": value });
  return [
    element("dl.figures.shares", Object.entries(shares).map(share)),
    element("div.split", { "aria-hidden": "true" }, Object.entries(shares).map(part)),
  ];
}

function characterOf({ class: key, name, ...traits }) {
  const trait = ([what, value]) => `${what}\u00a0${typeof value === "number" ? number(value, 2) : value}${what === "angle" ? "°" : ""}`;
  return [element("p.verdict", { "data-class": key }, name), element("p.hint", Object.entries(traits).map(trait).join(" · "))];
}

export function mount(root, store, leaving) {
  const parts = partsOf(root);
  const [model, map, rolling, dice] = [
    [parts.messages, parts.shares],
    [element("div"), parts.map],
    [parts.rollMessages, parts.character],
    [element("div"), parts.dice],
  ].map((nodes) => new Channel(leaving, ...nodes));
  parts.preset.oninput = () => store.set(UNMODIFIED);
  parts.roll.onclick = () => store.set({ seed: newSeed() });
  parts.print.onclick = () => print();
  store.bind(root);
  const placeSliders = mountSliders(parts, store);

  store.watch((world) => {
    for (const node of root.querySelectorAll("[data-polar]")) node.hidden = world.model !== "polar";
    model.run(async (post) => {
      const overview = await post("outcomes/overview", world);
      fill(parts.shares, sharesOf(overview.model));
      placeSliders(overview);
      for (const option of parts.given.options) option.text = overview.model.names[option.value] ?? option.text;
    });
  }, worldOf);

  store.watch(
    (request) =>
      map.run(async (post) => {
        const picture = await post("outcomes/plot", request);
        const alt = request.chart === "map" ? "Map of the classes by angle and severity" : "The regimes by noticed share";
        URL.revokeObjectURL(parts.map.firstChild?.src);
        const image = parts.map.firstChild ?? parts.map.appendChild(element("img"));
        Object.assign(image, { src: URL.createObjectURL(picture), alt });
      }, MILLISECONDS_OF_SLIDING),
    chartOf,
  );
  PHONE.addEventListener("change", () => store.set({}), { signal: leaving });

  store.watch(
    (request) =>
      request &&
      rolling.run(async (post) => fill(parts.character, characterOf((await post("outcomes/roll", request)).characters[0]))),
    (state) => rollOf(state) && { ...worldOf(state), ...rollOf(state) },
  );

  store.watch(
    (request) =>
      dice.run(async (post) => {
        const { tables, verdict } = await post("outcomes/printed-table", request);
        fill(parts.dice, tables.map((rows) => table(`Table for a ${rows[0][0]}`, rows)), element("p.hint", verdict));
      }, MILLISECONDS_OF_SLIDING),
    (state) => ({ ...worldOf(state), ...(state.die === "two" ? { two_rolls: true } : { die: state.die }) }),
  );
}
