// The search page. It runs the form's searches in place, and shows results as they arrive.
// The server writes all of the HTML and all of the words.

import { enableActions } from "./actions.js";
import { PlaceList } from "./list.js";
import { isAllowed, locate } from "./location.js";
import { MapPanel } from "./map-panel.js";
import { currentSearch, isSame, keepScrollInHistory, parametersOf, record } from "./state.js";
import { events, ServerError } from "./stream.js";
import { suggestPlaces } from "./suggestions.js";

const byId = (id) => document.getElementById(id);
const form = byId("search");
const fields = Object.fromEntries([...form.querySelectorAll("input")].map((each) => [each.name, each]));
const placeholder = fields.near.placeholder;
const map = new MapPanel(byId("places"), (bbox) => search({ ...withoutPaging(shown), bbox }));
const list = new PlaceList(byId("places"), byId("reorder"), () => map.refresh());

let shown = parametersOf(new URLSearchParams(location.search));
let running;
let locating;

/** Begins a search that the user asked for. */
async function search(parameters, { replace = false } = {}) {
  const same = isSame(withoutPaging(parameters), withoutPaging(shown));
  const lengthening = same && parameters.offset === shown.offset && "limit" in parameters;
  record(parameters, form.action, { replace: replace || same });
  if (!lengthening) scrollTo(0, 0);
  await show(parameters, { lengthening });
}

async function show(parameters, { lengthening = false, scroll = 0 } = {}) {
  running?.abort();
  const controller = (running = new AbortController());
  shown = parameters;
  locating = undefined;
  fill(parameters);
  list.begin({ lengthening });
  if (!lengthening) map.begin({ inArea: "bbox" in parameters });
  map.sync();
  if (!("q" in parameters)) return void (document.title = "Mopsi");

  fillFromTemplate("status", "asking");
  let finished = false;
  try {
    const url = `${form.dataset.live}?${new URLSearchParams(parameters)}`;
    for await (const update of events(url, controller)) {
      if (controller !== running) return;
      apply(update);
      if (scroll) scrollTo(0, scroll);
      scroll = 0;
      finished = update.finished;
    }
    if (!finished) throw new ServerError("The stream ended early.");
  } catch (error) {
    if (controller === running && !finished) fail(error instanceof ServerError ? "broken" : "offline");
  }
}

function apply({ title, regions, cards, order }) {
  const focused = document.activeElement;
  document.title = new DOMParser().parseFromString(title, "text/html").body.textContent;
  list.steadily(() => {
    for (const [id, html] of Object.entries(regions)) byId(id).innerHTML = html;
  });
  list.update(cards, order);
  if (regions.summary) map.refresh();
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
  fields[document.querySelector("[data-field]")?.dataset.field]?.focus();
}

function fail(outcome) {
  if (byId("places").matches(".outdated")) {
    byId("summary").replaceChildren();
    list.update({}, []);
  }
  byId("status").replaceChildren();
  fillFromTemplate("ending", outcome);
}

function fillFromTemplate(id, template) {
  byId(id).replaceChildren(byId(template).content.cloneNode(true));
}

function fill(parameters) {
  for (const [name, field] of Object.entries(fields)) field.value = parameters[name] ?? "";
  fields.near.classList.toggle("located", "lat" in parameters);
  fields.near.placeholder = "lat" in parameters ? fields.near.dataset.located : placeholder;
  byId("locating").hidden = true;
  document.body.classList.toggle("searched", "q" in parameters);
  for (const link of document.querySelectorAll("[data-returns]")) {
    link.search = new URLSearchParams({ next: location.pathname + location.search });
  }
}

function withoutPaging({ limit, offset, ...rest }) {
  return rest;
}

function typed() {
  const parameters = parametersOf(new FormData(form));
  if (parameters.near !== shown.near) delete parameters.bbox;
  return parameters;
}

/** The device's position. Without one, it says why and leads to the place field. */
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
    fields.near.focus();
    return null;
  }
  sessionStorage.setItem("position", JSON.stringify(found));
  return found;
}

async function searchNearMe({ replace } = {}) {
  const here = await position();
  if (!here) return;
  const { near, bbox, ...rest } = typed();
  if (rest.q) return search({ ...rest, ...here }, { replace });
  fill(here);
  fields.q.focus();
}

/** The position that the device last gave in this tab. */
function lastPosition() {
  return JSON.parse(sessionStorage.getItem("position"));
}

async function submit() {
  const parameters = typed();
  const last = lastPosition();
  // A position from a link stays as it is. The device's is renewed, since people walk.
  const fromLink = parameters.lat && !isSame({ lat: parameters.lat, lon: parameters.lon }, last ?? {});
  const wantsDevice = !parameters.near && !parameters.bbox && !fromLink;
  if (wantsDevice && (await isAllowed())) return searchNearMe();
  // The words may name a town, so the server is asked before the user is.
  await search(parameters);
  if (byId("where") && shown === parameters) await searchNearMe({ replace: true });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.submitter?.name === "q") fields.q.value = event.submitter.value;
  document.activeElement.blur(); // Puts a phone's keyboard away.
  submit();
});
byId("summary").addEventListener("change", () => search({ q: shown.q, ...typed() }));
byId("locate").addEventListener("click", () => searchNearMe());
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-edit]")) return;
  if (map.fillsScreen) {
    history.replaceState({ ...history.state, overList: false }, "");
    map.setOpen(false);
  }
  scrollTo(0, 0);
  fields.q.focus();
  fields.q.select();
});
document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-search], [data-retry], [data-locate]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.matches("[data-locate]")) searchNearMe({ replace: true });
  else if (control.matches("[data-retry]")) show(shown);
  else search(parametersOf(new URLSearchParams(control.search)));
});
addEventListener("online", () => byId("ending").querySelector("[data-retry]")?.click());
addEventListener("popstate", restore);
keepScrollInHistory();
suggestPlaces(fields.near, byId("suggestions"), {
  around: () => byId("origin")?.dataset ?? lastPosition(),
  onChoose: () => (fields.q.value ? form.requestSubmit() : fields.q.focus()),
});
enableActions();

/** Shows the search of this history entry, unless it is on the page already. */
function restore() {
  const wanted = currentSearch();
  if (isSame(wanted, shown)) return false;
  show(wanted, { scroll: history.state?.scroll });
  return true;
}

if (!restore()) {
  fill(shown);
  map.sync();
  if (byId("where") && lastPosition()) search({ ...shown, ...lastPosition() }, { replace: true });
  else if (byId("where") && (await isAllowed())) searchNearMe({ replace: true });
}
