// Shows the view that the address names. A view is a folder with its markup and a module that mounts it.

import { copyButton, loadMarkup } from "./shared/dom.js";
import { Store, readLink } from "./shared/link.js";

const tabs = new Map([...document.querySelectorAll("nav a")].map((tab) => [tab.dataset.view, tab]));
const main = document.querySelector("main");
let shown = null;

async function show() {
  const link = readLink(location.hash);
  const isKnown = link.isReadable && tabs.has(link.view);
  const name = isKnown ? link.view : "odds";
  shown?.leaving.abort();
  const leaving = new AbortController();
  shown = { leaving };

  const [view, markup] = await Promise.all([import(`./${name}/view.js`), loadMarkup(`${name}/view.html`)]);
  if (leaving.signal.aborted) return;
  document.querySelector("#notice").textContent =
    isKnown || !location.hash ? "" : "This link is damaged or from a newer Ludometry, so here is the first page.";
  document.title = `${tabs.get(name).textContent} · Ludometry`;
  for (const [each, tab] of tabs) tab.ariaCurrent = each === name ? "page" : null;

  const store = new Store(name, view, isKnown ? link.query : "", leaving.signal);
  // Each tab leads back to where its view was left.
  store.watch(() => (tabs.get(name).href = store.link()));
  shown.store = store;
  main.replaceChildren(markup);
  view.mount(main.firstElementChild, store, leaving.signal);
}

function offerThemes(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    button.textContent = theme === "dark" ? "Light" : "Dark";
    button.ariaLabel = `${button.textContent} theme`;
  };
  button.onclick = () => {
    localStorage.setItem("theme", button.textContent.toLowerCase());
    apply();
  };
  system.onchange = apply;
  apply();
}

offerThemes(document.querySelector("#theme"));
copyButton(document.querySelector("#copy-link"), () => new URL(shown.store.link(), location.href).href);
addEventListener("hashchange", show);
show();
