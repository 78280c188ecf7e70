// Opens and closes the map beside the list, and ties its pins to the cards.

import { toast } from "./actions.js";

const OPEN_HASH = "#map";
const SWIPE_PAUSE_MS = 120;
const sideBySide = matchMedia("(width >= 60rem)"); // As in search.css.

export class MapPanel {
  #list;
  #shelf;
  #map;
  #loading;
  #areaButton = document.getElementById("search-area");
  #selected;
  #following = true;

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
      list.addEventListener(type, ({ target }) => {
        if (sideBySide.matches) this.#select(target.closest(".place"));
      });
    }
    let pause;
    this.#shelf.addEventListener("scroll", () => {
      clearTimeout(pause);
      pause = setTimeout(() => this.#followSwipe(), SWIPE_PAUSE_MS);
    });
  }

  /** Whether it hides the form and the list. */
  get fillsScreen() {
    return !sideBySide.matches && location.hash === OPEN_HASH;
  }

  /** A wide screen remembers the choice. On a phone the map is a view, which Back leaves. */
  setOpen(open) {
    const plain = location.pathname + location.search;
    if (sideBySide.matches) localStorage.setItem("map", open ? "open" : "closed");
    if (open && !sideBySide.matches) {
      history.pushState({ ...history.state, overList: true }, "", OPEN_HASH);
    } else if (!open && history.state?.overList) {
      return history.back();
    } else if (!open) {
      history.replaceState(history.state, "", plain);
    }
    this.sync();
  }

  async sync() {
    const remembered = sideBySide.matches && localStorage.getItem("map") === "open";
    const open = document.body.matches(".searched") && (remembered || location.hash === OPEN_HASH);
    const wasOpen = document.body.matches(".map-open");
    document.body.classList.toggle("map-open", open);
    if (open === wasOpen) return;
    if (!open) return this.#card(this.#selected)?.scrollIntoView({ block: "nearest" });
    try {
      this.#map = await (this.#loading ??= this.#load());
    } catch {
      this.#loading = undefined;
      toast("noMap");
      return this.setOpen(false);
    }
    this.refresh();
    this.#card(this.#selected)?.scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** A new search has begun. One in the map's area leaves the view where the user put it. */
  begin({ inArea }) {
    this.#following = !(inArea && this.#map);
    this.#selected = undefined;
    this.#areaButton.hidden = true;
  }

  refresh() {
    if (!this.#map || !document.body.matches(".map-open")) return;
    const cards = [...this.#list.children];
    this.#map.show(
      cards.map((card) => card.dataset),
      document.getElementById("origin")?.dataset,
    );
    if (this.#following) this.#map.fit(this.#coveredHeight());
    this.#select(this.#card(this.#selected) ?? (this.fillsScreen ? cards[0] : null));
  }

  async #load() {
    const { createMap } = await import("./map.js");
    return createMap(document.getElementById("map"), {
      onPick: (id) => {
        const card = this.#card(id);
        this.#following = false;
        this.#select(card);
        card.scrollIntoView({ block: "nearest", inline: "center" });
      },
      onUserMove: () => {
        this.#following = false;
        this.#areaButton.hidden = false;
      },
    });
  }

  #card(id) {
    return [...this.#list.children].find((card) => card.dataset.id === id);
  }

  #select(card) {
    if (!card) return;
    this.#list.querySelector(".selected")?.classList.remove("selected");
    card.classList.add("selected");
    this.#selected = card.dataset.id;
    this.#map?.select(this.#selected);
  }

  #followSwipe() {
    const card = [...this.#list.children].find(
      (each) => each.getBoundingClientRect().right > innerWidth / 2,
    );
    if (!card || !this.fillsScreen || card.dataset.id === this.#selected) return;
    this.#following = false;
    this.#select(card);
    this.#map?.reveal(this.#selected, this.#coveredHeight());
  }

  #coveredHeight() {
    return this.fillsScreen ? innerHeight - this.#shelf.getBoundingClientRect().top : 0;
  }
}
