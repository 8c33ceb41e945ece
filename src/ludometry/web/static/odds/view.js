import { Channel } from "../shared/api.js";
import { download, element, fill, loadMarkup, partsOf } from "../shared/dom.js";
import { linkTo } from "../shared/link.js";
import { accountOf, answerOf, spoken } from "./answer.js";
import { roomIn } from "./chart.js";
import { acceptDeckFiles } from "./deck-file.js";
import { Editor, excerptOf } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { pictureOf } from "./picture.js";
import { mountSliders, readSliders } from "./sliders.js";

export const blank = { deck: "", tags: "", question: "", slider: [], show: "exactly", check: false, explain: false };
export const first = EXAMPLES[0][2];

const MILLISECONDS_OF_TYPING = 60;
const SEED = 1; // So that a link brings back the same simulation.

const linesOf = (text) => text.split("\n").filter((line) => line.trim());

function requestOf({ deck, tags, question, slider }) {
  const set = Object.fromEntries(readSliders(slider).map(({ name, value }) => [name, value]));
  return { question: linesOf(question), deck, tag: deck.trim() ? linesOf(tags) : [], set, seed: SEED };
}

export function mount(root, store, leaving) {
  const parts = partsOf(root);
  store.bind(root);
  mountSliders(parts, store, leaving, requestOf);
  mountAnswer(parts, store, leaving);
  mountDownloads(parts, store, leaving);
  acceptDeckFiles(parts, store, leaving);

  parts.explanation.open = store.state.explain;
  parts.explanation.ontoggle = () => store.set({ explain: parts.explanation.open });
  store.watch(
    (isUseful) => (parts.tagsField.hidden = !isUseful),
    ({ deck, tags }) => Boolean(tags) || /\bname=/.test(deck),
  );
  const example = ([title, about, state]) =>
    element("li", element("a", { href: linkTo("odds", state) }, element("b", title), element("span.hint", about)));
  fill(parts.examples, EXAMPLES.map(example));
  parts.examples.onclick = () => scrollTo(0, 0);
  loadMarkup("odds/reference.html").then((markup) => fill(parts.reference, markup));
}

function mountAnswer(parts, store, leaving) {
  const channel = new Channel(leaving, parts.messages, parts.answer);
  const editors = [new Editor(parts.deck, store), new Editor(parts.question, store)];
  let overview = null;

  function draw() {
    const hasTails = overview?.panels.some((panel) => panel.at_least.length);
    parts.tails.hidden = !hasTails;
    parts.toolbar.hidden = parts.explanation.hidden = !overview;
    parts.method.textContent = overview?.method === "exact" ? "Exact" : "Simulated";
    if (overview) fill(parts.answer, answerOf(overview, store.state.show, roomIn(parts.answer.parentElement)));
    else fill(parts.answer, element("p.hint", "The answer appears here as you type."));
  }

  async function ask(request) {
    const refusal = await channel.run(async (post) => {
      overview = request.question.length ? await post("odds/overview", request) : null;
      editors.forEach((editor) => editor.mark(null));
      draw();
      fill(parts.accounts, overview?.accounts.map(accountOf));
      parts.spoken.textContent = overview ? spoken(overview) : "";
    }, MILLISECONDS_OF_TYPING);
    if (!refusal) return;
    const isMarked = editors.map((editor) => editor.mark(refusal)).includes(true);
    if (!isMarked && refusal.position !== null) parts.messages.append(excerptOf(refusal));
  }

  store.watch(ask, (state) => ({ ...requestOf(state), check: state.check, explain: state.explain }));
  store.watch(draw, (state) => state.show);
  let width = innerWidth;
  addEventListener("resize", () => width !== (width = innerWidth) && draw(), { signal: leaving });
}

function mountDownloads(parts, store, leaving) {
  const channel = new Channel(leaving, parts.downloadMessages);
  for (const button of parts.downloads.children) {
    const { format } = button.dataset;
    button.onclick = () =>
      channel.run(async (post) => {
        const request = requestOf(store.state);
        const file =
          format === "csv"
            ? await post("odds/table", request)
            : await pictureOf(await post("odds/overview", request), store.state, format);
        download(`odds.${format}`, file);
      });
  }
}
