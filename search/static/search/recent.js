// The latest searches' words and typed places. They stay in this browser, and hold no position.

import { device } from "./storage.js";

const KEY = "recent";
const MAX_SEARCHES = 20;

/** Returns the searches, the latest first. */
export function recentSearches() {
  return device.get(KEY) ?? [];
}

export function noteSearch({ q, near = "" }) {
  const key = (search) => `${search.q}\n${search.near}`.toLowerCase();
  const search = { q: q.trim(), near };
  const others = recentSearches().filter((other) => key(other) !== key(search));
  device.set(KEY, [search, ...others].slice(0, MAX_SEARCHES));
}

export function forgetSearches() {
  device.remove(KEY);
}
