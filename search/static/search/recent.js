// The latest searches' words and typed places. They stay in this browser, and hold no position.

const KEY = "recent";
const MOST_KEPT = 20;

/** The latest first. */
export function recentSearches() {
  return JSON.parse(localStorage.getItem(KEY)) ?? [];
}

export function noteSearch({ q, near = "" }) {
  const key = (search) => `${search.q}\n${search.near}`.toLowerCase();
  const search = { q: q.trim(), near };
  const others = recentSearches().filter((other) => key(other) !== key(search));
  localStorage.setItem(KEY, JSON.stringify([search, ...others].slice(0, MOST_KEPT)));
}

export function forgetSearches() {
  localStorage.removeItem(KEY);
}
