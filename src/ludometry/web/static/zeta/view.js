import { Channel, Refusal } from "../shared/api.js";
import { partsOf } from "../shared/dom.js";
import { number, numberIn } from "../shared/format.js";
import { Painter } from "./painter.js";
import { Track } from "./track.js";

// `at` is the height at which it was paused.
export const blank = { start: "0", pace: "2", at: "" };
export const first = matchMedia("(prefers-reduced-motion: reduce)").matches ? { at: "40" } : {};

const TRAIL_AT_A_LINK = 40;
const LONGEST_FRAME = 0.1; // Seconds. After a longer gap, as in a hidden tab, it does not leap ahead.

const heightOf = (text) => numberIn(text.replace(/[, _]/g, "").replace("−", "-"), -Infinity, Infinity, NaN);
const paceOf = (state) => numberIn(state.pace, 0.01, 100, 2);

export function mount(root, store, leaving) {
  const parts = partsOf(root);
  const channel = new Channel(leaving, parts.messages);
  const painter = new Painter(parts.canvas);
  let track, t, before = null;

  function begin() {
    const [start, at] = [heightOf(store.state.start), heightOf(store.state.at)];
    t = at >= start ? at : start;
    track = new Track(Math.max(start, t - TRAIL_AT_A_LINK / (Math.abs(t) > 1e9 ? 8 : 1)));
    parts.start.value = store.state.start;
    painter.reset();
  }

  async function extend(own) {
    own.isWaiting = true;
    const refusal = await channel.run(async (post) => {
      if (Number.isNaN(own.end)) throw new Refusal({ error: "write the height as a number, such as 7000 or 1e9" });
      own.add(await post("zeta/stretch", own.next(paceOf(store.state))));
    });
    own.isWaiting = Boolean(refusal); // It stops there.
  }

  function frame(now) {
    if (leaving.aborted) return;
    const seconds = Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME);
    const pace = paceOf(store.state);
    before = now;
    if (!track.isWaiting && !(track.end > t + 3 * pace)) extend(track);
    if (!store.state.at && t <= track.end) t = Math.min(t + pace * seconds, track.end);
    if (track.reaches(t)) {
      track.forgetBefore(t);
      const { count, latest } = track.zerosUpTo(t);
      parts.height.textContent = number(t, 2);
      parts.count.textContent = number(count);
      parts.latest.textContent = number(latest, 4);
    }
    painter.paint(track, t, pace, seconds);
    requestAnimationFrame(frame);
  }

  parts.pause.onclick = () => store.set({ at: store.state.at || Number.isNaN(t) ? "" : t.toFixed(3) });
  parts.pace.oninput = () => store.set({ pace: String(Number((10 ** parts.pace.value).toPrecision(2))) });
  parts.go.onclick = () => {
    store.set({ start: parts.start.value.trim() || "0", at: "" });
    begin();
  };
  parts.start.onkeydown = (event) => event.key === "Enter" && parts.go.click();
  store.watch((state) => {
    parts.pause.textContent = state.at ? "Play" : "Pause";
    parts.pace.value = Math.log10(paceOf(state));
    parts.paceText.value = `${paceOf(state)} t/s`;
    parts.pace.ariaValueText = `${paceOf(state)} units of height a second`;
  });
  begin();
  requestAnimationFrame(frame);
}
