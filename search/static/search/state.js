// Keeps the search in the tab's history. The position stays out of the URL, which people share.

import { meantLabel } from "./labels.js";
import { tab } from "./storage.js";

const PRIVATE = ["lat", "lon", "bbox"];
const NOT_OF_THE_SEARCH = ["picked", "retry"];
const NUMBERS = ["lat", "lon", "radius"];
const SCROLL_PAUSE_MS = 300; // Safari refuses to rewrite the history more often.

/** Returns the parameters of the search that this history entry stands for. */
export function currentSearch() {
  return history.state?.search ?? parametersOf(new URLSearchParams(location.search));
}

/** Returns the non-empty parameters of a form's data or a query string. */
export function parametersOf(entries) {
  const parameters = {};
  for (const [name, value] of entries) {
    if (value === "" || NOT_OF_THE_SEARCH.includes(name)) continue;
    // The day and the hour have a control each.
    const day = name === "open_at" && parameters.open_at;
    parameters[name] = day ? `${day} ${value}` : value;
  }
  if (parameters.near) parameters.near = meantLabel(parameters.near, entries.get("picked") ?? "");
  return parameters;
}

export function isSame(one, other) {
  // The server writes a number in its own way: "1000.0" for "1000".
  const plain = ([name, value]) => [name, NUMBERS.includes(name) ? Number(value) : value];
  const text = (search) => JSON.stringify(Object.entries(search).map(plain).sort());
  return text(one) === text(other);
}

export function record(search, path, { replace }) {
  const shown = Object.entries(search).filter(([name]) => !PRIVATE.includes(name));
  const url = `${path}?${new URLSearchParams(shown)}${location.hash}`;
  if (replace) {
    history.replaceState({ ...history.state, search }, "", url);
  } else {
    rememberScroll();
    history.pushState({ search }, "", url);
  }
}

/** Adds to what this history entry knows, so that Back and a reload can show it again. */
export function remember(changes) {
  history.replaceState({ ...history.state, ...changes }, "");
}

/** Changing the language, or signing in, ends at the same address but in a new history entry. */
export function keepStateOverDetours() {
  const address = () => location.pathname + location.search;
  const left = tab.get("detour");
  tab.remove("detour");
  if (left?.address === address() && !history.state) {
    history.replaceState({ ...left.state, overList: false }, "", address() + left.hash);
  }
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("[data-returns]");
    if (!link) return;
    link.search = new URLSearchParams({ next: address() });
    const state = { search: currentSearch(), ...history.state };
    tab.set("detour", { address: address(), hash: location.hash, state });
  });
}

/** Saves the scroll position. The browser cannot restore it, as the list is fetched later. */
export function keepScrollInHistory() {
  let pause;
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(rememberScroll, SCROLL_PAUSE_MS);
  });
  document.addEventListener("click", ({ target }) => target.closest("a") && rememberScroll(), true);
}

function rememberScroll() {
  remember({ scroll: scrollY });
}
