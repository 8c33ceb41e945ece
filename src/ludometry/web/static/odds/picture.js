// The charts of an answer as a file that stands alone: titled, on white, and with their styles written in.

import { element, shape } from "../shared/dom.js";
import { drawingOf } from "./answer.js";
import { chart } from "./chart.js";

const [WIDTH, CHART_HEIGHT, MARGIN, LINE_HEIGHT] = [900, 420, 28, 24];
const LONGEST_HEADING = 100;
const PIXELS_A_POINT = 2;
const STYLES = ["fill", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-size", "font-weight"];

function sheetOf(overview, { question, deck, show, slider }) {
  let y = MARGIN;
  const heading = (selector, text) => {
    const short = text.length > LONGEST_HEADING ? `${[...text].slice(0, LONGEST_HEADING).join("")}…` : text;
    return text && shape(selector, { x: MARGIN, y: (y += LINE_HEIGHT) - 8 }, short);
  };
  const values = slider.map((text) => text.split(":", 2).join(" = "));
  const body = [
    heading("text.heading", question.trim().split(/\n+/).join(" · ")),
    heading("text", [deck.trim(), ...values, ...overview.remarks].filter(Boolean).join(" · ")),
    overview.panels.map((panel) => {
      const drawing = drawingOf(panel, show);
      const title = heading("text", drawing.title);
      const drawn = chart(drawing, WIDTH - 2 * MARGIN, CHART_HEIGHT);
      const placed = shape("g", { transform: `translate(${MARGIN} ${y + 8})` }, [...drawn.childNodes]);
      y += drawn.viewBox.baseVal.height + LINE_HEIGHT;
      return [title, placed];
    }),
  ];
  const size = { width: WIDTH, height: Math.ceil(y) };
  return shape("svg.chart.sheet", size, shape("rect.paper", size), body);
}

function standingAlone(sheet) {
  document.body.append(sheet);
  sheet.querySelectorAll(".hover").forEach((node) => node.remove());
  for (const node of sheet.querySelectorAll("rect, line, polyline, circle, text")) {
    const computed = getComputedStyle(node);
    for (const name of STYLES) node.setAttribute(name, computed.getPropertyValue(name));
  }
  sheet.remove();
  // XML has no way to write a control code.
  const text = new XMLSerializer().serializeToString(sheet).replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, "\ufffd");
  return new Blob([text], { type: "image/svg+xml" });
}

async function asPng(svg) {
  const image = element("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PIXELS_A_POINT, image.height * PIXELS_A_POINT);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

export async function pictureOf(overview, state, format) {
  const svg = standingAlone(sheetOf(overview, state));
  return format === "svg" ? svg : asPng(svg);
}
