// The search in the tab's history. Where the user is stays out of the address, which people share.

const PRIVATE = ["lat", "lon", "bbox"];
const SCROLL_PAUSE_MS = 300; // Safari refuses to rewrite the history more often.

/** The parameters of the search that this history entry stands for. */
export function currentSearch() {
  return history.state?.search ?? parametersOf(new URLSearchParams(location.search));
}

/** From a form's data or a query string, without the empty ones. */
export function parametersOf(entries) {
  return Object.fromEntries([...entries].filter(([, value]) => value !== ""));
}

export function isSame(one, other) {
  const text = (search) => JSON.stringify(Object.entries(search).sort());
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

/** The browser cannot restore it by itself, since the list is fetched after the page loads. */
export function keepScrollInHistory() {
  let pause;
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(rememberScroll, SCROLL_PAUSE_MS);
  });
  document.addEventListener("click", ({ target }) => target.closest("a") && rememberScroll(), true);
}

function rememberScroll() {
  history.replaceState({ ...history.state, scroll: scrollY }, "");
}
