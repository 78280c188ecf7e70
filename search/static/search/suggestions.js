// Offers completions in the two fields. `around` gives the position, if one is known.

import { combobox } from "./combobox.js";
import { placeIn, setPlace, shownLabel } from "./labels.js";
import { forgetSearches, recentSearches } from "./recent.js";

const MIN_TEXT_CHARS = 2;
const MAX_OPTIONS = 6;
const MAX_RECENT_WHILE_TYPING = 2;

const byId = (id) => document.getElementById(id);

/** Offers recent searches, and the server's kinds, places, addresses and towns. */
export function completeWords(fields, { around, onChoose }) {
  const { q } = fields;

  async function optionsFor(text, signal) {
    const recent = recentSearches()
      .filter((search) => search.q.toLowerCase().startsWith(text.toLowerCase()))
      .slice(0, text ? MAX_RECENT_WHILE_TYPING : MAX_OPTIONS)
      .map((search) => option("recent-option", search.q, shownLabel(search.near), search));
    if (!text) return recent.length ? [...recent, fromTemplate("forget-option")] : [];
    if (text.length < MIN_TEXT_CHARS) return recent;
    const found = await fetchOptions(q, { q: text, near: placeIn(fields), ...(await around()) }, signal);
    const isNew = ({ dataset }) =>
      !recent.some((one) => one.dataset.q === dataset.q && one.dataset.near === (dataset.near ?? ""));
    return [...recent, ...found.filter(isNew)];
  }

  combobox(q, byId("completions"), {
    optionsFor,
    onChoose: ({ dataset }) => {
      if ("forget" in dataset) return forgetSearches();
      if (dataset.path) return location.assign(dataset.path);
      q.value = dataset.q;
      if ("near" in dataset) setPlace(fields, dataset.near);
      onChoose();
    },
  });
}

/** Offers places that were typed before, and the server's towns, addresses and known places. */
export function completePlace(fields, { around, onChoose }) {
  async function optionsFor(text, signal) {
    if (!text) return recentPlaces();
    if (text.length < MIN_TEXT_CHARS) return [];
    return fetchOptions(fields.near, { q: text, ...(await around()) }, signal);
  }

  combobox(fields.near, byId("suggestions"), {
    optionsFor,
    onChoose: ({ dataset }) => {
      setPlace(fields, dataset.near);
      onChoose();
    },
  });
}

function recentPlaces() {
  const labels = new Set(recentSearches().map((search) => search.near).filter(Boolean));
  return [...labels].slice(0, MAX_OPTIONS).map((label) => {
    const [name, ...rest] = shownLabel(label).split(", ");
    return option("place-option", name, rest.join(", "), { near: label });
  });
}

async function fetchOptions(field, parameters, signal) {
  const response = await fetch(`${field.dataset.complete}?${new URLSearchParams(parameters)}`, { signal });
  const list = document.createElement("ul");
  list.innerHTML = response.ok ? await response.text() : "";
  return [...list.children];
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
