// Draws figures from the server as bars, rows or curves, at the width at which they will be shown.
//
// A drawing has `labels`, and `lines` that each have a `name`, and `values` and `texts` for those labels.

import { shape } from "../shared/dom.js";

const LETTER_WIDTH = 7.5;
const LINE_HEIGHT = 20;
const NARROWEST = 280;
const MOST_ROWS = 16;
const MOST_DOTS = 45;

const widthOf = (texts) => Math.max(...texts.map((text) => text.length)) * LETTER_WIDTH;
const label = (x, y, anchor, text) => shape("text", { x, y, "text-anchor": anchor }, text);

function cut(text, width) {
  const letters = Math.floor(width / LETTER_WIDTH);
  return text.length > letters ? `${[...text].slice(0, letters - 1).join("")}…` : text;
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least * 0.999);
}

function ticksFor(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const step = roundStep((high - low || 1) / 5);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step - 1e-9) - first, 1);
  return Array.from({ length: count + 1 }, (_, index) => (first + index) * step);
}

function tip({ labels, lines }, index) {
  const named = (line) => (lines.length > 1 ? `${line.name}: ` : "") + line.texts[index];
  return shape("title", [labels[index], ...lines.map(named)].join("\n"));
}

function upright(drawing, width, height) {
  const { labels, lines, isChance, asCurves, marked = -1 } = drawing;
  const ticks = ticksFor(lines.flatMap((line) => line.values));
  const tickTexts = ticks.map((tick) => `${Number((tick * (isChance ? 100 : 1)).toPrecision(6))}${isChance ? "%" : ""}`);
  const [left, top, bottom] = [widthOf(tickTexts) + 14, LINE_HEIGHT, height - LINE_HEIGHT - 4];
  const slot = (width - left - 4) / labels.length;
  const x = (index) => left + slot * (index + 0.5);
  const y = (value) => bottom - ((bottom - top) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);

  const every = Math.max(1, roundStep((widthOf(labels) + 10) / slot));
  const offset = Math.max(0, labels.findIndex((text) => Number(text) % every === 0)) % every;
  const isInside = (index) => x(index) + widthOf([labels[index]]) / 2 <= width;
  const barWidth = Math.min(slot * 0.8, 72);
  const hasRoomForTexts = !asCurves && widthOf(lines[0].texts) < slot;
  const bars = ({ values, texts }) =>
    values.map((value, index) => [
      shape("rect.mark", { x: x(index) - barWidth / 2, y: y(value), width: barWidth, height: y(0) - y(value), rx: Math.min(3, slot / 6) }),
      hasRoomForTexts && label(x(index), y(value) - 6, "middle", texts[index]),
    ]);
  const curve = ({ values, texts }) => [
    shape("polyline.curve", { points: values.map((value, index) => `${x(index)},${y(value)}`).join(" ") }),
    values.map((value, index) => (values.length <= MOST_DOTS || index === marked) &&
      shape("circle.mark", { cx: x(index), cy: y(value), r: index === marked ? 6 : 2.75 })),
    marked >= 0 && label(Math.min(x(marked), width - 28), y(values[marked]) - 11, "middle", texts[marked]),
  ];
  const body = [
    ticks.map((tick, index) => [
      shape("line.grid", { x1: left, x2: width, y1: y(tick), y2: y(tick) }),
      label(left - 8, y(tick) + 4, "end", tickTexts[index]),
    ]),
    labels.map((text, index) => index % every === offset && isInside(index) && label(x(index), height - 4, "middle", text)),
    lines.map((line, index) => shape(`g.line-${index % 6}`, asCurves ? curve(line) : bars(line))),
    labels.map((_, index) =>
      shape("rect.hover", { x: x(index) - slot / 2, y: top, width: slot, height: bottom - top }, tip(drawing, index))),
  ];
  return { body, height };
}

// Outcomes that are words read best beside their bars. Of many, the likeliest are drawn.
function rows({ labels, lines }, width) {
  const peakAt = (index) => Math.max(...lines.map((line) => line.values[index]));
  const shown = [...labels.keys()].sort((a, b) => peakAt(b) - peakAt(a)).slice(0, MOST_ROWS).sort((a, b) => a - b);
  const left = Math.min(widthOf(labels), width * 0.4) + 12;
  const scale = (width - left - widthOf(lines.flatMap((line) => line.texts)) - 14) / Math.max(...shown.map(peakAt));
  const rowHeight = lines.length * LINE_HEIGHT + 8;
  const bar = (line, place, index, y) =>
    shape(
      `g.line-${place % 6}`,
      shape("rect.mark", { x: left, y, width: line.values[index] * scale, height: LINE_HEIGHT - 2, rx: 3 }),
      label(left + line.values[index] * scale + 6, y + 14, "start", line.texts[index]),
    );
  const body = shown.map((index, row) => [
    label(left - 8, (row + 0.5) * rowHeight, "end", cut(labels[index], left - 8)),
    lines.map((line, place) => bar(line, place, index, row * rowHeight + place * LINE_HEIGHT)),
  ]);
  const isCut = shown.length < labels.length;
  const height = shown.length * rowHeight + isCut * LINE_HEIGHT;
  return { body: [body, isCut && label(left, height - 4, "start", `The ${MOST_ROWS} likeliest`)], height };
}

function legend({ lines, asCurves }, width) {
  let [x, y] = [0, 8];
  const body = lines.map(({ name }, index) => {
    const text = cut(name, width - 40);
    const room = widthOf([text]) + 56;
    if (x && x + room > width) [x, y] = [0, y + LINE_HEIGHT];
    const start = (x += room) - room;
    const key = asCurves
      ? shape("polyline.curve", { points: `${start},${y} ${start + 28},${y}` })
      : shape("rect.mark", { x: start, y: y - 6, width: 28, height: 12, rx: 3 });
    return shape(`g.line-${index % 6}`, key, label(start + 34, y + 4, "start", text));
  });
  return { body, height: y + LINE_HEIGHT };
}

// The width that a chart has in a card, whose parts may be empty and so have none yet.
export function roomIn(card) {
  return Math.max(card.clientWidth - 2 * parseFloat(getComputedStyle(card).paddingLeft), NARROWEST);
}

export function chart(drawing, width, height = Math.min(300, width * 0.7)) {
  const key = drawing.lines.length > 1 ? legend(drawing, width) : { height: 0 };
  const plot = (drawing.asRows ? rows : upright)(drawing, width, height);
  return shape(
    "svg.chart",
    { role: "img", "aria-label": drawing.title, viewBox: `0 0 ${width} ${key.height + plot.height}` },
    key.body,
    shape("g", { transform: `translate(0 ${key.height})` }, plot.body),
  );
}
