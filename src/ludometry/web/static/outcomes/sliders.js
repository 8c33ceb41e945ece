// The sliders. One that has not been moved is left to the library, and stands where the server says.

import { element } from "../shared/dom.js";

export const UNMODIFIED = { fatality: "", noticed: "", angle: "", peak: "", width: "", phase: "", modulus: "", boost: "" };

const NOTICED_CLASSES = ["fatal", "marked", "gifted"];

class Slider {
  constructor(parent, label, { min, max, step = 1, unit = "" }, move) {
    this.unit = unit;
    this.name = element("span", label);
    this.input = element("input", { type: "range", min, max, step });
    this.output = element("output", { "aria-hidden": "true" });
    this.input.oninput = () => {
      this.place(this.input.valueAsNumber);
      move(this.input.value);
    };
    parent.append(element("label.slider", this.name, this.input, this.output));
  }

  place(value, isEnabled = true) {
    this.input.disabled = !isEnabled;
    this.input.value = value ?? this.input.min;
    this.output.value = this.input.ariaValueText = value == null ? "–" : `${Number(value.toPrecision(3))}${this.unit}`;
  }
}

// Gives the function that puts them in place for an overview from the server.
export function mountSliders(parts, store) {
  let latest = null;
  const ratioOf = () => store.state.ratio.split(":");
  const setter = (key) => (value) => store.set({ [key]: value });

  // Any noticed share suits any ratio, whereas a fatality may not, so that share is what stays.
  const setRatio = (index) => (value) => {
    const ratio = NOTICED_CLASSES.map((_, each) => (each === index ? value : (ratioOf()[each] ?? 1))).join(":");
    const held = store.state.fatality && latest ? { fatality: "", noticed: latest.noticed.toPrecision(4) } : {};
    store.set({ ratio, ...held });
  };
  const ratio = NOTICED_CLASSES.map((key, index) => new Slider(parts.ratio, key, { min: 0, max: 100 }, setRatio(index)));
  store.watch(() => ratio.forEach((slider, index) => slider.place(Number(ratioOf()[index]) || 0)), (state) => state.ratio);

  const share = { min: 0.5, max: 100, step: 0.5, unit: "%" };
  const fatality = new Slider(parts.fatality, "fatality", share, (value) => store.set({ fatality: `${value}%`, noticed: "" }));
  const noticed = new Slider(parts.fatality, "noticed", share, (value) => store.set({ noticed: `${value}%`, fatality: "" }));
  const phase = new Slider(parts.modifiers, "phase", { min: -180, max: 180, unit: "°" }, setter("phase"));
  const modulus = new Slider(parts.modifiers, "modulus", { min: 10, max: 360, step: 5, unit: "°" }, setter("modulus"));
  const boost = new Slider(parts.modifiers, "boost", { min: -3, max: 3, step: 0.05 }, setter("boost"));
  const peak = new Slider(parts.normal, "peak", { min: 0, max: 360, unit: "°" }, setter("peak"));
  const width = new Slider(parts.normal, "width", { min: 1, max: 120, unit: "°" }, setter("width"));

  return (overview) => {
    const { names, modifier, angle_law: law } = (latest = overview).model;
    const isFree = !["normal", "uniform"].includes(law?.name);
    NOTICED_CLASSES.forEach((key, index) => (ratio[index].name.textContent = names[key]));
    fatality.input.max = 100 * overview.most_fatality;
    fatality.place(100 * overview.fatality, isFree && overview.most_fatality > 0);
    noticed.place(100 * overview.noticed, isFree);
    for (const [key, slider] of Object.entries({ phase, modulus, boost })) slider.place(modifier?.[key]);
    for (const [key, slider] of Object.entries({ peak, width })) slider.place(law?.[key], law?.name === "normal");
  };
}
