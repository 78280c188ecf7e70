// Offers completions in the two fields. `around` gives the position, if one is known.

import { combobox } from "./combobox.js";
import { forgetSearches, recentSearches } from "./recent.js";

const MIN_TEXT_CHARS = 2;
const MAX_OPTIONS = 6;
const MAX_RECENT_WHILE_TYPING = 2;

const byId = (id) => document.getElementById(id);

/** Offers recent searches, and the server's kinds, places, addresses and towns. */
export function completeWords({ q, near }, { around, onChoose }) {
  async function optionsFor(text, signal) {
    const recent = recentSearches()
      .filter((search) => search.q.toLowerCase().startsWith(text.toLowerCase()))
      .slice(0, text ? MAX_RECENT_WHILE_TYPING : MAX_OPTIONS)
      .map((search) => option("recent-option", search.q, search.near, search));
    if (!text) return recent.length ? [...recent, fromTemplate("forget-option")] : [];
    if (text.length < MIN_TEXT_CHARS) return recent;
    const query = new URLSearchParams({ q: text, near: near.value, ...(await around()) });
    const response = await fetch(`${q.dataset.complete}?${query}`, { signal });
    const list = document.createElement("ul");
    list.innerHTML = response.ok ? await response.text() : "";
    const isNew = ({ dataset }) => !recent.some((one) => one.dataset.q === dataset.q && !one.dataset.near);
    return [...recent, ...[...list.children].filter(isNew)];
  }

  combobox(q, byId("completions"), {
    optionsFor,
    onChoose: ({ dataset }) => {
      if ("forget" in dataset) return forgetSearches();
      if (dataset.path) return location.assign(dataset.path);
      q.value = dataset.q;
      near.value = dataset.near ?? near.value;
      onChoose();
    },
  });
}

/** Offers places that were typed before, and the gazetteer's. */
export function completePlace({ near }, { around, onChoose }) {
  async function labelsFor(text, signal) {
    if (!text) return [...new Set(recentSearches().map((search) => search.near))].filter(Boolean);
    if (text.length < MIN_TEXT_CHARS) return [];
    const query = new URLSearchParams({ q: text, ...(await around()) });
    const response = await fetch(`${near.dataset.suggest}?${query}`, { signal });
    const { features = [] } = await response.json();
    return features.map((place) => place.properties.geocoding.label);
  }

  function placeOption(label) {
    // The coordinates that make a label unmistakable are no help to a reader.
    const [name, ...rest] = label.replace(/ \([-\d., ]+\)$/, "").split(", ");
    return option("place-option", name, rest.join(", "), { near: label });
  }

  combobox(near, byId("suggestions"), {
    optionsFor: async (text, signal) => (await labelsFor(text, signal)).slice(0, MAX_OPTIONS).map(placeOption),
    onChoose: ({ dataset }) => {
      near.value = dataset.near;
      onChoose();
    },
  });
}

function option(template, label, detail, data) {
  const item = fromTemplate(template);
  item.querySelector("b").textContent = label;
  item.querySelector("small").textContent = detail;
  Object.assign(item.dataset, data);
  return item;
}

function fromTemplate(id) {
  return byId(id).content.firstElementChild.cloneNode(true);
}
