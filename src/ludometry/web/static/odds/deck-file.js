// A dropped file becomes the text of the deck box, where it can be changed and goes into the link.

import { Channel, Refusal } from "../shared/api.js";
import { element } from "../shared/dom.js";
import { counted } from "../shared/format.js";

const MOST_BYTES = 2_900_000; // In base64, this fills a request.

function inBase64(file) {
  if (file.size > MOST_BYTES) {
    throw new Refusal({ error: "this file is too large for the page; the command line can read it" });
  }
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Refusal({ error: `cannot read ${file.name}` }));
    reader.readAsDataURL(file);
  });
}

function summaryOf({ name, cards, columns }) {
  const names = Object.keys(columns);
  const usable = names.length ? ` A question can use ${names.join(", ")}, and each card’s name in quotes.` : "";
  return element("p.note", `Read ${counted(cards, "card")} from ${name}.${usable}`);
}

export function acceptDeckFiles(parts, store, leaving) {
  const channel = new Channel(leaving, parts.fileMessages);
  let file = null;

  async function read() {
    let deck = null;
    parts.fileOptions.hidden = !/\.(csv|tsv|xlsx|ods)$/i.test(file.name);
    await channel.run(async (post) => {
      const [count_column, sheet] = [parts.countColumn, parts.sheet].map((box) => box.value.trim() || null);
      deck = await post("odds/deck", { content: await inBase64(file), name: file.name, count_column, sheet });
      store.set({ deck: deck.literal });
    });
    if (deck) parts.fileMessages.prepend(summaryOf(deck));
  }

  function take(files) {
    if (!files.length) return;
    file = files[0];
    parts.countColumn.value = parts.sheet.value = parts.file.value = "";
    read();
  }

  const onDrag = (name, act) => {
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      parts.deck.classList.toggle("dropping", name === "dragover");
      act?.(event);
    };
    addEventListener(name, listener, { signal: leaving });
  };
  onDrag("dragover");
  onDrag("dragleave");
  onDrag("drop", (event) => take(event.dataTransfer.files));
  parts.chooseFile.onclick = () => parts.file.click();
  parts.file.onchange = () => take(parts.file.files);
  parts.countColumn.onchange = parts.sheet.onchange = read;
}
