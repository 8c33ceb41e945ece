// A slider for each parameter, and a chart of the answer along the one that moved last.

import { Channel } from "../shared/api.js";
import { element, fill } from "../shared/dom.js";
import { numberIn } from "../shared/format.js";
import { chart, roomIn } from "./chart.js";

const USUAL = { value: 5, least: 1, most: 20 };
const LARGEST = 1e9;
const MOST_STEPS = 100;
const MILLISECONDS_OF_TYPING = 250;

// In the state, each is NAME:VALUE:LEAST:MOST.
export function readSliders(texts) {
  return texts.map((text) => {
    const [name, ...numbers] = text.split(":");
    const [value, least, most] = Object.values(USUAL).map((usual, index) =>
      Math.round(numberIn(numbers[index] ?? "", -LARGEST, LARGEST, usual)),
    );
    return { name, value, least, most };
  });
}

const written = ({ name, value, least, most }) => [name, value, least, most].join(":");

function control({ name, value, least, most }, change) {
  const bound = (label, start) => element("input", { type: "number", value: start, "aria-label": `${label} ${name}` });
  const [from, to] = [bound("Least", least), bound("Most", most)];
  const range = element("input", { type: "range", min: least, max: most, value, "aria-label": name });
  const shown = element("output", { "aria-hidden": "true" }, `${name} = ${value}`);
  range.oninput = from.onchange = to.onchange = () => {
    [range.min, range.max] = [from.valueAsNumber || 0, to.valueAsNumber || 0].map(Math.round).sort((a, b) => a - b);
    shown.value = `${name} = ${range.value}`;
    change({ name, value: range.value, least: range.min, most: range.max });
  };
  return element("div.parameter", shown, from, range, to);
}

export function mountSliders(parts, store, leaving, requestOf) {
  const naming = new Channel(leaving, element("div"));
  const remembered = new Map(); // A name that is being retyped gets its range back.

  // The one that moved last comes first in the state.
  const change = (slider) => {
    const others = readSliders(store.state.slider).filter(({ name }) => name !== slider.name);
    store.set({ slider: [slider, ...others].map(written) });
  };
  const keepOnly = (names) => {
    const sliders = readSliders(store.state.slider);
    sliders.forEach((slider) => remembered.set(slider.name, slider));
    const ordered = new Set([...sliders.map(({ name }) => name).filter((name) => names.includes(name)), ...names]);
    store.set({ slider: [...ordered].map((name) => written(remembered.get(name) ?? { name, ...USUAL })) });
  };
  store.watch(
    ({ question, deck }) =>
      naming.run(async (post) => {
        keepOnly((question + deck).includes("{") ? await post("odds/parameters", { question, deck }) : []);
      }),
    ({ question, deck }) => ({ question, deck }),
  );

  const inOrder = (state) => readSliders(state.slider).sort((a, b) => a.name.localeCompare(b.name));
  store.watch(
    () => fill(parts.sliders, inOrder(store.state).map((slider) => control(slider, change))),
    (state) => inOrder(state).map(({ name }) => name),
  );
  mountTrend(parts, store, leaving, requestOf);
}

function mountTrend(parts, store, leaving, requestOf) {
  const channel = new Channel(leaving, parts.trendMessages, parts.trend);
  let trend = null;

  function draw() {
    const [slider] = readSliders(store.state.slider);
    if (!trend || !slider) return;
    const title = `The ${trend.measure} as ${trend.parameter} changes`;
    const drawing = {
      title,
      labels: trend.values,
      lines: trend.lines,
      isChance: trend.is_chance,
      asCurves: true,
      marked: trend.values.indexOf(String(slider.value)),
    };
    fill(parts.trend, element("h2", title), chart(drawing, roomIn(parts.trendCard), 220));
  }

  function sweepOf(state) {
    const [slider] = readSliders(state.slider);
    const request = requestOf(state);
    if (!slider || slider.least >= slider.most || !request.question.length) return null;
    const step = Math.ceil((slider.most - slider.least) / MOST_STEPS);
    return { ...request, exact: true, set: { ...request.set, [slider.name]: `${slider.least}..${slider.most}:${step}` } };
  }

  store.watch((request) => {
    parts.trendCard.hidden = !request;
    if (!request) return channel.cancel();
    channel.run(async (post) => {
      trend = await post("odds/trend", request);
      draw();
    }, MILLISECONDS_OF_TYPING);
  }, sweepOf);
  store.watch(draw, (state) => state.slider);
  addEventListener("resize", draw, { signal: leaving });
}
