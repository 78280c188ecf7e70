// Opens and closes the map beside the list, and ties its pins to the cards.

import { toast } from "./actions.js";
import { remember } from "./state.js";
import { device } from "./storage.js";

const OPEN_HASH = "#map";
const SWIPE_PAUSE_MS = 120;
const sideBySide = matchMedia("(width >= 60rem)"); // As in search.css.

export class MapPanel {
  #list;
  #shelf;
  #map;
  #loading;
  #areaButton = document.getElementById("search-area");
  /**
   * What the user has done, which the history entry keeps: the `chosen` place's id, the `view`
   * unless it still follows the results, and whether it was `moved` since the search.
   */
  #state = {};
  #isViewPending = false;

  /** `list` is the element that holds the cards, and `onSearchArea` gets a bbox parameter. */
  constructor(list, onSearchArea) {
    this.#list = list;
    this.#shelf = list.parentElement;
    document.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-map]");
      if (button) this.setOpen(button.dataset.map === "open");
    });
    this.#areaButton.addEventListener("click", () => onSearchArea(this.#map.bbox));
    addEventListener("popstate", () => this.sync());
    sideBySide.addEventListener("change", () => this.sync());
    for (const type of ["mouseover", "focusin"]) {
      list.addEventListener(type, ({ target }) => sideBySide.matches && this.#select(target.closest(".place")));
    }
    list.addEventListener("click", ({ target }) => this.#isOpen && this.#choose(target.closest(".place")));
    let pause;
    this.#shelf.addEventListener("scroll", () => {
      clearTimeout(pause);
      pause = setTimeout(() => this.#followSwipe(), SWIPE_PAUSE_MS);
    });
  }

  /** Returns whether the map hides the form and the list. */
  get fillsScreen() {
    return !sideBySide.matches && this.#isOpen;
  }

  get #isOpen() {
    return document.body.matches(".map-open");
  }

  /** A wide screen remembers the choice. On a phone the map is a view, which Back leaves. */
  setOpen(open) {
    const plain = location.pathname + location.search;
    if (sideBySide.matches) device.set("map", open);
    if (open && !sideBySide.matches) {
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
    const remembered = sideBySide.matches && Boolean(device.get("map"));
    const canOpen = document.body.matches(".searched") && !document.querySelector("#where, [data-field]");
    const open = canOpen && (remembered || location.hash === OPEN_HASH);
    if (open === this.#isOpen) return;
    document.body.classList.toggle("map-open", open);
    if (!open) return this.#card(this.#state.chosen)?.scrollIntoView({ block: "nearest" });
    this.#isViewPending = true;
    if (this.fillsScreen) this.#bringIntoView(this.#current);
    try {
      this.#map = await (this.#loading ??= this.#load());
    } catch {
      this.#loading = undefined;
      toast("noMap");
      return this.setOpen(false);
    }
    this.refresh();
  }

  /** A new search has begun. One in the map's area leaves the view where the user put it. */
  begin({ inArea }) {
    this.#state = {};
    this.#note({ view: inArea && this.#isOpen ? this.#map?.view : undefined });
  }

  /** Takes up where the user left this history entry. */
  resume() {
    this.#state = history.state?.map ?? {};
    this.#isViewPending = true;
    this.#areaButton.hidden = !this.#state.moved;
  }

  /** The cards have changed. `isNew` says that the row of cards has lost its position. */
  refresh({ isNew = false, reordered = false } = {}) {
    if (reordered) this.#note({ chosen: undefined });
    if (this.fillsScreen && (isNew || reordered)) this.#bringIntoView(this.#current);
    if (!this.#map || !this.#isOpen) return;
    this.#map.show(
      [...this.#list.children].map((card) => card.dataset),
      document.getElementById("origin")?.dataset,
    );
    if (!this.#state.view) this.#map.fit(this.#coveredHeight());
    else if (this.#isViewPending) this.#map.view = this.#state.view;
    this.#isViewPending = false;
    this.#select(this.#current);
  }

  /** Returns the card of the place that the map shows. */
  get #current() {
    return this.#card(this.#state.chosen) ?? (this.fillsScreen ? this.#list.firstElementChild : null);
  }

  async #load() {
    const { createMap } = await import("./map.js");
    return createMap(document.getElementById("map"), {
      onPick: (id) => {
        this.#choose(this.#card(id));
        this.#bringIntoView(this.#card(id));
      },
      onUserMove: () => this.#note({ view: this.#map.view, moved: true }),
      onMoved: () => this.#isOpen && this.#state.view && this.#note({ view: this.#map.view }),
    });
  }

  #note(changes) {
    this.#state = { ...this.#state, ...changes };
    this.#areaButton.hidden = !this.#state.moved;
    remember({ map: this.#state });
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
    if (!this.fillsScreen || !this.#map || this.#list.matches(".outdated")) return;
    const card = [...this.#list.children].find((each) => each.getBoundingClientRect().right > innerWidth / 2);
    if (!card || card === this.#current) return;
    this.#choose(card);
    this.#map.reveal(card.dataset.id, this.#coveredHeight());
  }

  #coveredHeight() {
    return this.fillsScreen ? innerHeight - this.#shelf.getBoundingClientRect().top : 0;
  }
}
