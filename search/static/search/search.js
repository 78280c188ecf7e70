// The search page. It runs the form's searches in place, and shows results as they arrive.
// The server writes all of the HTML and all of the words.

import { enableActions } from "./actions.js";
import { placeIn, setPlace } from "./labels.js";
import { PlaceList } from "./list.js";
import { isAllowed, lastPosition, locate, noteOrigin } from "./location.js";
import { MapPanel } from "./map-panel.js";
import { noteSearch } from "./recent.js";
import {
  currentSearch, isSame, keepScrollInHistory, keepStateOverDetours, parametersOf, record,
} from "./state.js";
import { events, ServerError } from "./stream.js";
import { completePlace, completeWords } from "./suggestions.js";
import { tapEnded } from "./taps.js";

const REGIONS = ["understood", "filters", "offers", "whence", "order", "summary", "ending", "kept"];

const byId = (id) => document.getElementById(id);
const form = byId("search");
const fields = Object.fromEntries([...form.querySelectorAll("input:not([type=checkbox])")].map((each) => [each.name, each]));
const placeholder = fields.near.placeholder;
const map = new MapPanel(byId("places"), { onSearchArea: searchArea, position });
const list = new PlaceList(byId("places"), byId("reorder"), (change) => map.refresh(change));

let shown = parametersOf(new URLSearchParams(location.search));
let running;
let locating;
let waitTimer;

/** Begins a search that the user asked for. `onFirst` is called after the first update. */
async function search(parameters, { replace = false, onFirst } = {}) {
  const same = isSame(withoutPaging(parameters), withoutPaging(shown));
  const lengthening = same && parameters.offset === shown.offset && "limit" in parameters;
  record(parameters, form.action, { replace: replace || same });
  if (!lengthening) {
    scrollTo(0, 0);
    byId("chips").scrollTo(0, 0);
    map.begin(parameters);
  }
  await show(parameters, { lengthening, onFirst });
}

/** Searches the map's area, in place of any location in the words. */
function searchArea(area) {
  search({ ...withoutPaging(shown), q: wordsWithoutPlace(), ...area });
}

/** Puts the map's view in place of an earlier location, unless the user has just typed a new one. */
function inMapArea(parameters, { isWide }) {
  const area = map.area({ isWide });
  const { near, lat, lon, ...rest } = parameters;
  if (!area || (near && near !== shown.near)) return parameters;
  if (rest.q === shown.q) rest.q = wordsWithoutPlace();
  return { ...rest, ...area };
}

/** With the map open, a form without words ends the search, and a newly typed place moves the map. */
async function explore() {
  const near = placeIn(fields);
  const isNewPlace = near && near !== shown.near;
  document.activeElement.blur();
  if ("q" in shown) search({});
  if (!isNewPlace || (await map.goTo({ near }))) fill(shown);
}

function wordsWithoutPlace() {
  return byId("origin")?.dataset.withoutPlace ?? shown.q;
}

async function show(parameters, { lengthening = false, retry = false, onFirst } = {}) {
  running?.abort();
  const controller = (running = new AbortController());
  shown = parameters;
  locating = undefined;
  fill(parameters);
  list.begin({ lengthening });
  map.sync();
  if (!("q" in parameters)) {
    document.title = "Mopsi";
    clearResults();
    if (!parameters.open_now && !parameters.open_at) return; // The server names a time that is kept.
  }

  fillFromTemplate("status", "asking");
  let finished = false;
  try {
    const query = new URLSearchParams(parameters);
    if (retry) query.set("retry", "1");
    for await (const update of events(`${form.dataset.live}?${query}`, controller)) {
      await tapEnded();
      if (controller !== running) return;
      apply(update);
      finished = update.finished;
      onFirst?.();
      onFirst = undefined;
    }
    if (!finished) throw new ServerError("The stream ended early.");
  } catch (error) {
    if (controller === running && !finished) fail(error instanceof ServerError ? "broken" : "offline");
  }
}

/** Searches again with the cards in place. If the trouble lasts, its details open again to say so. */
async function tryAgain() {
  const retried = shown;
  await show(retried, { lengthening: true, retry: true });
  if (shown === retried) document.querySelector(".trouble")?.setAttribute("open", "");
}

function apply({ title, regions, cards, order }) {
  const focused = document.activeElement;
  const wasOnChip = byId("chips").contains(focused);
  document.title = new DOMParser().parseFromString(title, "text/html").body.textContent;
  list.steadily(() => {
    for (const [id, html] of Object.entries(regions)) byId(id).innerHTML = html;
  });
  list.update(cards, order);
  noteOrigin(byId("origin")?.dataset);
  map.sync();
  if (regions.whence) map.refresh();
  const heir = byId(focused.id) ?? (wasOnChip ? byId("understood").firstElementChild : null);
  if (!focused.isConnected) heir?.focus({ preventScroll: true });
  fields[document.querySelector("[data-field]")?.dataset.field]?.focus();
  expireWaitAdvice();
}

function expireWaitAdvice() {
  clearTimeout(waitTimer);
  const advice = document.querySelector("[data-wait]");
  if (advice) waitTimer = setTimeout(() => advice.remove(), advice.dataset.wait * 1000);
}

function clearResults() {
  for (const id of REGIONS) byId(id).replaceChildren();
  list.update({}, []);
  noteOrigin();
}

function fail(outcome) {
  if (byId("places").matches(".outdated")) clearResults();
  byId("status").replaceChildren();
  fillFromTemplate("ending", outcome);
}

function fillFromTemplate(id, template) {
  byId(id).replaceChildren(byId(template).content.cloneNode(true));
}

function fill(parameters) {
  for (const [name, field] of Object.entries(fields)) field.value = parameters[name] ?? "";
  setPlace(fields, parameters.near ?? "");
  fields.near.classList.toggle("located", "lat" in parameters);
  fields.near.placeholder = "lat" in parameters ? fields.near.dataset.located : placeholder;
  byId("locating").hidden = true;
  document.body.classList.toggle("searched", "q" in parameters);
  form.classList.remove("editing");
}

function withoutPaging({ limit, offset, ...rest }) {
  return rest;
}

function withoutArea({ bbox, ...rest }) {
  return rest;
}

/** Returns the form's search. A new place replaces the map's area and any place in the words. */
function typed({ newPlace = placeIn(fields) !== (shown.near ?? "") } = {}) {
  const parameters = parametersOf(new FormData(form));
  if (newPlace) delete parameters.bbox;
  if (!shown.q || parameters.q !== shown.q) return parameters;
  if (newPlace) parameters.q = wordsWithoutPlace();
  // Facts were chosen for these words alone: a pharmacy needs no terrace.
  if (shown.with) parameters.with = shown.with;
  if (shown.without) parameters.without = shown.without;
  return parameters;
}

/** Returns the device's position. Without one, it says why and leads to the place field. */
async function position() {
  const notice = byId("locating");
  const say = (what) => {
    notice.hidden = false;
    notice.textContent = notice.dataset[what];
    notice.classList.toggle("warning", what !== "waiting");
  };
  const attempt = (locating = locate());
  say("waiting");
  const found = await attempt.catch((error) => error);
  if (attempt !== locating) return null; // The user has searched somewhere else meanwhile.
  if (found instanceof Error) {
    say(found.message);
    form.classList.add("editing");
    fields.near.focus();
    return null;
  }
  notice.hidden = true;
  return found;
}

async function searchNearMe({ near, bbox, ...rest }, options) {
  const here = await position();
  if (!here) return;
  if (rest.q) return search({ ...rest, ...here }, options);
  fill(here);
  if (map.isExploring) map.goTo(here);
  else fields.q.focus();
}

/** Runs a search from the form, asking the device for its position if no place is given. */
async function searchSomewhere(parameters, wider = parameters) {
  const { lat, lon, near, bbox } = parameters;
  const onFirst = () => {
    if (byId("where")) return searchNearMe(parameters, { replace: true, onFirst });
    if (!byId("origin")) return;
    noteSearch(shown);
    // A place in the words takes the place of the map's area.
    if (bbox && "withoutPlace" in byId("origin").dataset) search(withoutArea(parameters), { replace: true });
    else if (wider.bbox !== bbox && !byId("places").children.length) search(wider, { replace: true });
  };
  // A position from a link stays as it is. The device's is renewed, since people walk.
  const fromLink = lat && !isSame({ lat, lon }, lastPosition() ?? {});
  if (!near && !bbox && !fromLink && (await isAllowed())) return searchNearMe(parameters, { onFirst });
  // The words may name a town, so the server is asked before the user is.
  search(parameters, { onFirst });
}

/** Returns a link's search. A chip's link has only a town, and names what to add from this search. */
function linked(link) {
  const parameters = parametersOf(new URLSearchParams(link.search));
  for (const name of link.dataset.search.split(" ")) {
    if (name === "town") delete parameters.near;
    else if (name in shown) parameters[name] = shown[name];
  }
  return parameters;
}

/** Follows a link to a search. Removing a chip may leave it without words or without a place. */
function follow(parameters) {
  const onFirst = () => byId("where") && searchNearMe(parameters, { replace: true });
  search(parameters, { onFirst });
  if (!parameters.q && !map.isExploring) fields.q.focus();
}

/** Returns the position for completions. It never prompts the user for permission. */
async function around() {
  if (map.chosenCentre) return map.chosenCentre;
  const origin = "q" in shown && byId("origin")?.dataset;
  // A place in the words goes when they are typed over.
  const isGoing = origin && "withoutPlace" in origin && shown.lat;
  const { lat, lon } = (!isGoing && origin) || shown;
  if (lat) return { lat, lon };
  return lastPosition() ?? ((await isAllowed()) ? locate().catch(() => null) : null);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter?.name === "q") fields.q.value = event.submitter.value;
  document.activeElement.blur(); // Puts a phone's keyboard away.
  // Typed words may name a place that is out of view. A one-tap search tries the view first.
  const wide = inMapArea(typed(), { isWide: true });
  if (event.submitter?.name === "q") searchSomewhere(inMapArea(typed(), { isWide: false }), wide);
  else searchSomewhere(wide);
});
fields.q.addEventListener("invalid", (event) => {
  if (!document.body.matches(".map-open")) return;
  event.preventDefault();
  explore();
});
// Not on focus: the page would move between a tap's beginning and its end.
for (const type of ["click", "input"]) {
  form.addEventListener(type, ({ target }) => target.matches("[type=search]") && form.classList.add("editing"));
}
document.addEventListener("click", ({ target }) => {
  const trouble = document.querySelector(".trouble");
  if (trouble && !trouble.contains(target)) trouble.open = false;
  // A tap beside the form puts it away, unless it holds something new or asks for a place.
  const isBeside = target.isConnected && !target.closest("#search, [data-edit]");
  const isUnchanged = fields.q.value === shown.q && placeIn(fields) === (shown.near ?? "");
  if (isBeside && isUnchanged && byId("locating").hidden) form.classList.remove("editing");
  if (target.closest("#map")) {
    form.classList.remove("editing");
    byId("locating").hidden = true;
  }
});
byId("results").addEventListener("change", ({ target }) => {
  if (target.form !== form) return;
  if (target.id === "open-now") byId("day").value = "";
  if (target.id === "day" && byId("open-now")) byId("open-now").checked = false;
  if (byId("hour") && ["", "always"].includes(byId("day").value)) byId("hour").value = "";
  fill(shown);
  search(typed());
});
byId("locate").addEventListener("click", () => {
  searchNearMe(typed({ newPlace: true }), { onFirst: () => noteSearch(shown) });
});
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-edit]");
  if (!button) return;
  scrollTo(0, 0);
  form.classList.add("editing");
  const field = fields[button.dataset.edit || "q"];
  field.focus();
  field.select();
});
document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-search], [data-retry], [data-locate]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.matches("[data-locate]")) searchNearMe(typed(), { replace: true });
  else if (control.matches("[data-retry]")) tryAgain();
  else follow(linked(control));
});
addEventListener("online", () => byId("ending").querySelector("[data-retry]")?.click());
addEventListener("popstate", restore);
keepScrollInHistory();
keepStateOverDetours();
for (const complete of [completeWords, completePlace]) {
  const onChoose = () => (fields.q.value || map.isExploring ? form.requestSubmit() : fields.q.focus());
  complete(fields, { around, onChoose });
}
enableActions();

/** Shows the search of this history entry, unless it is on the page already. */
function restore() {
  const wanted = currentSearch();
  if (isSame(wanted, shown)) return false;
  const { scroll = 0 } = history.state ?? {};
  map.resume();
  show(wanted, { onFirst: () => scroll && scrollTo(0, scroll) });
  return true;
}

if (!restore()) {
  fill(shown);
  expireWaitAdvice();
  noteOrigin(byId("origin")?.dataset);
  map.resume();
  map.sync();
  if (byId("where") && lastPosition()) search({ ...shown, ...lastPosition() }, { replace: true });
  else if (byId("where") && (await isAllowed())) searchNearMe(shown, { replace: true });
}
