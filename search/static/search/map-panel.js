// Opens and closes the map of the search page. It ties a search's pins to its cards, and leaves
// the map to the explorer while there is no search.

import { toast } from "./actions.js";
import { placeIn } from "./labels.js";
import { isAllowed, lastPosition } from "./location.js";
import { currentSearch, remember } from "./state.js";
import { device } from "./storage.js";

const OPEN_HASH = "#map";
const SWIPE_PAUSE_MS = 120;
// A search that may reach beyond the view looks in a square of at least this size.
const WIDE_AREA_M = 20_000;
// On a phone, the cards of a search will cover this much, even if there are none yet.
const MIN_SHELF_PX = 170;
const sideBySide = matchMedia("(width >= 60rem)"); // As in map-screen.css.
const byId = (id) => document.getElementById(id);
const isShown = (element) => element.offsetWidth > 0;

export class MapPanel {
  #list;
  #shelf;
  #position;
  #map;
  #explorer;
  #loading;
  #going;
  #areaButton = byId("search-area");
  /**
   * What the user has done, which the history entry keeps: the `chosen` place's id, the `view`
   * unless it still follows the results, and whether it was `moved` since the search.
   */
  #state = {};
  #isViewPending = false;
  /** The last card from before a tap on "More results". */
  #beforeMore;
  /** The last area that was asked for with `isWide`. */
  #wideBbox;

  /**
   * `list` is the element that holds the cards. `onSearchArea` gets parameters like those of `area`,
   * and `position` asks for the device's position.
   */
  constructor(list, { onSearchArea, position }) {
    this.#list = list;
    this.#shelf = list.parentElement;
    this.#position = position;
    document.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-map]");
      if (button) this.setOpen(button.dataset.map === "open");
    });
    this.#areaButton.addEventListener("click", () => onSearchArea(this.#areaInView()));
    byId("show-position").addEventListener("click", async () => {
      const here = await position();
      if (here) this.goTo(here);
    });
    addEventListener("popstate", () => this.sync());
    addEventListener("keydown", ({ key }) => key === "Escape" && this.isExploring && this.#open());
    sideBySide.addEventListener("change", () => this.sync());
    for (const type of ["mouseover", "focusin"]) {
      list.addEventListener(type, ({ target }) => sideBySide.matches && this.#select(target.closest(".place")));
    }
    this.#shelf.addEventListener("click", ({ target }) => {
      if (target.closest(".more")) this.#beforeMore = list.lastElementChild;
      else if (this.#isOpen) this.#choose(target.closest(".place"));
    });
    let pause;
    this.#shelf.addEventListener("scroll", () => {
      clearTimeout(pause);
      pause = setTimeout(() => this.#followSwipe(), SWIPE_PAUSE_MS);
    });
  }

  /** Returns whether the map is open with no search on it. */
  get isExploring() {
    return this.#isOpen && !this.#hasSearch;
  }

  get #isOpen() {
    return document.body.matches(".map-open");
  }

  get #hasSearch() {
    return document.body.matches(".searched");
  }

  get #fillsScreen() {
    return !sideBySide.matches && this.#isOpen;
  }

  /** The middle of the view, if the user has chosen where to look by the map. */
  get chosenCentre() {
    const isChosen = this.isExploring || (this.#isOpen && (this.#state.moved || currentSearch().bbox));
    if (!isChosen || !this.#explorer?.isZoomedIn) return undefined;
    const { lat, lng } = this.#map.bounds.getCenter().wrap();
    return { lat: lat.toFixed(4), lon: lng.toFixed(4) };
  }

  /** Returns the parameters that say where to search, if the user has chosen that by the map. */
  area({ isWide }) {
    if (!this.chosenCentre) return undefined;
    const area = this.#areaInView(isWide ? WIDE_AREA_M : 0);
    if (isWide) this.#wideBbox = area.bbox;
    return area;
  }

  /** A wide screen remembers the choice. Otherwise the map is a view, which Back leaves. */
  setOpen(open) {
    const plain = location.pathname + location.search;
    if (sideBySide.matches) device.set("map", open);
    if (open && !(sideBySide.matches && this.#hasSearch)) {
      history.pushState({ ...history.state, map: this.#state, overList: true }, "", OPEN_HASH);
    } else if (!open && history.state?.overList) {
      return history.back();
    } else if (!open) {
      history.replaceState(history.state, "", plain);
    }
    this.sync();
  }

  /** It stays shut while the page has a question or a complaint about what was typed. */
  async sync() {
    const remembered = this.#hasSearch && sideBySide.matches && Boolean(device.get("map"));
    const isAsking = this.#hasSearch && document.querySelector("#where, [data-field]");
    const open = !isAsking && (remembered || location.hash === OPEN_HASH);
    if (open === this.#isOpen) return;
    const wasOnButton = document.activeElement.matches("[data-map]");
    document.body.classList.toggle("map-open", open);
    // The button has just been hidden, so the focus goes to the one that undoes it.
    if (wasOnButton) [...document.querySelectorAll("[data-map]")].find(isShown)?.focus({ preventScroll: true });
    if (!open) return this.#card(this.#state.chosen)?.scrollIntoView({ block: "nearest" });
    this.#isViewPending = true;
    if (this.#fillsScreen) this.#bringIntoView(this.#current);
    try {
      await (this.#loading ??= this.#load());
    } catch {
      this.#loading = undefined;
      toast("noMap");
      return this.setOpen(false);
    }
    this.refresh();
  }

  /** A new search has begun. One in the view, or one without words, leaves the view as it is. */
  begin({ q, bbox }) {
    this.#leave();
    // A wide screen opens a remembered map only beside results.
    if (!q && this.#isOpen) history.replaceState(history.state, "", OPEN_HASH);
    const keepsView = this.#isOpen && (!q || (bbox && bbox !== this.#wideBbox));
    this.#state = {};
    this.#note({ view: keepsView ? this.#map?.view : undefined });
  }

  /** Takes up where the user left this history entry. */
  resume() {
    this.#leave();
    this.#state = history.state?.map ?? {};
    this.#isViewPending = true;
    this.#areaButton.hidden = !this.#state.moved;
  }

  /** Moves the map to whatever the explorer's `viewOf` takes. Returns whether that was found. */
  async goTo(where) {
    const going = (this.#going = this.#explorer?.viewOf(where).catch(() => undefined));
    const found = await going;
    if (going !== this.#going) return false;
    if (!found?.view) {
      toast(found ? "noPlace" : "noMap");
      return false;
    }
    this.#note({ view: found.view, moved: true });
    if (!this.#hasSearch) this.#note({ chosen: found.chosen });
    this.#isViewPending = true;
    this.refresh();
    return true;
  }

  /** The cards have changed. `isNew` says that the row of cards has lost its position. */
  refresh({ isNew = false, reordered = false } = {}) {
    if (reordered) this.#note({ chosen: undefined });
    if (this.#fillsScreen && (isNew || reordered)) this.#bringIntoView(this.#current);
    if (!this.#map || !this.#isOpen) return;
    if (this.#isViewPending && this.#state.view) this.#map.view = this.#state.view;
    this.#isViewPending = false;
    if (this.#hasSearch) this.#showResults();
    else this.#explore();
  }

  #showResults() {
    const places = [...this.#list.children].map((card) => card.dataset);
    const origin = byId("origin")?.dataset;
    this.#map.show({ places, origin, device: lastPosition() });
    if (!this.#state.view) this.#map.fit(origin);
    this.#select(this.#current);

    // The row would otherwise stay snapped to its end, beyond all the new cards.
    const firstNew = this.#beforeMore?.nextElementSibling;
    if (!firstNew) return;
    this.#beforeMore = undefined;
    if (!this.#fillsScreen) return;
    this.#bringIntoView(firstNew);
    this.#swipedTo(firstNew);
  }

  async #explore() {
    if (this.#state.view) {
      this.#explorer.update();
      return this.#open(this.#state.chosen);
    }
    if (this.#going) return;
    const starting = (this.#going = this.#start());
    const where = await starting;
    if (starting !== this.#going || (await this.goTo(where))) return;
    // What was named is unknown, or the server cannot be reached.
    if (this.isExploring && !this.#state.view && !(await this.goTo({}))) this.#going = undefined;
  }

  /** Returns where exploring begins. It never makes the browser ask for the position. */
  async #start() {
    const { place } = currentSearch();
    if (place) return { place };
    const near = placeIn(byId("search").elements);
    if (near) return { near };
    const here = (await isAllowed()) ? await this.#position() : null;
    return here ?? lastPosition() ?? {};
  }

  /** Shows the card of an explored place, or of none. */
  async #open(id, isByKeyboard) {
    this.#note({ chosen: id });
    const card = await this.#explorer?.choose(id);
    if (card && isByKeyboard) card.querySelector("a").focus();
    return card;
  }

  #leave() {
    this.#explorer?.stop();
    this.#going = this.#beforeMore = undefined;
  }

  /** Returns the card of the place that the map shows. */
  get #current() {
    return this.#card(this.#state.chosen) ?? (this.#fillsScreen ? this.#list.firstElementChild : null);
  }

  async #load() {
    const [{ createMap }, { Explorer }] = await Promise.all([import("./map.js"), import("./explorer.js")]);
    this.#map = await createMap(byId("map"), {
      onPick: (id, isByKeyboard) => this.#pick(id, isByKeyboard),
      onTap: () => this.isExploring && this.#open(),
      onUserMove: () => this.#note({ view: this.#map.view, moved: true }),
      onMoved: () => {
        if (!this.#isOpen || !this.#state.view) return;
        this.#note({ view: this.#map.view });
        if (this.isExploring) this.#explorer.update();
      },
      covered: () => this.#covered(),
    });
    this.#explorer = new Explorer(this.#map);
  }

  async #pick(id, isByKeyboard) {
    if (this.isExploring) {
      const card = await this.#open(id, isByKeyboard);
      return card && this.#map.reveal(card.dataset);
    }
    this.#choose(this.#card(id));
    this.#bringIntoView(this.#card(id));
  }

  #note(changes) {
    this.#state = { ...this.#state, ...changes };
    this.#areaButton.hidden = !this.#state.moved;
    remember({ map: this.#state });
  }

  /** Distances are measured from the user, if the user is in view. */
  #areaInView(minSize = 0) {
    const { bounds } = this.#map;
    const area = bounds.getCenter().toBounds(minSize).extend(bounds);
    const edges = [area.getWest(), Math.max(area.getSouth(), -90), area.getEast(), Math.min(area.getNorth(), 90)];
    const here = lastPosition();
    return { bbox: edges.map((edge) => edge.toFixed(5)).join(), ...(here && this.#map.shows(here) && here) };
  }

  #card(id) {
    return [...this.#list.children].find((card) => card.dataset.id === id);
  }

  #choose(card) {
    if (!card) return;
    this.#note({ chosen: card.dataset.id, view: this.#map?.view });
    this.#select(card);
  }

  #select(card) {
    if (!card) return;
    this.#list.querySelector(".selected")?.classList.remove("selected");
    card.classList.add("selected");
    this.#map?.select(card.dataset.id);
  }

  #bringIntoView(card) {
    card?.scrollIntoView({ block: "nearest", inline: "center" });
  }

  #followSwipe() {
    if (!this.#fillsScreen || !this.#map || this.#list.matches(".outdated")) return;
    const card = [...this.#list.children].find((each) => each.getBoundingClientRect().right > innerWidth / 2);
    if (card && card !== this.#current) this.#swipedTo(card);
  }

  #swipedTo(card) {
    this.#choose(card);
    this.#map.reveal(card.dataset);
  }

  #covered() {
    const heightFrom = (element) => element.offsetHeight && innerHeight - element.getBoundingClientRect().top;
    const preview = heightFrom(byId("preview"));
    if (!this.#fillsScreen) return { top: 0, bottom: preview };
    const top = this.#shelf.closest(".column").getBoundingClientRect().bottom;
    const least = Math.min(MIN_SHELF_PX, innerHeight / 4); // A phone on its side has little height.
    return { top, bottom: Math.max(least, heightFrom(this.#shelf), preview) };
  }
}
