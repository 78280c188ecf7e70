// The map without a search: it shows the most notable places of the view, and the card of a tapped one.
//
// Places are asked for by squares of a fixed grid. That spreads them over the view, and keeps
// them still while the map is panned.

import { lastPosition } from "./location.js";

const SQUARE_PX = 512;
const MIN_ZOOM = 11;
const MAX_KEPT_SQUARES = 200;

export class Explorer {
  #map;
  #urls = document.getElementById("map").dataset;
  #preview = document.getElementById("preview");
  #hint = document.getElementById("map-hint");
  /** Promises of places, by bbox parameter. */
  #squares = new Map();
  #places = [];
  #chosen;
  /** The promise of what the view holds. It is undefined while the map shows a search instead. */
  #latest;

  constructor(map) {
    this.#map = map;
    addEventListener("online", () => this.#latest && this.update());
  }

  /** Whether the view is close enough to stand for a place to look in. */
  get isZoomedIn() {
    return this.#map.view?.zoom >= MIN_ZOOM;
  }

  /** Returns the view of a `place` by its id, of the words `near`, of a position, or else of the loaded map. */
  async viewOf(where) {
    const response = await get(this.#urls.view, where);
    return response.json();
  }

  /** Shows what the view holds. */
  async update() {
    const squares = this.isZoomedIn ? this.#squaresInView() : [];
    const asking = (this.#latest = Promise.allSettled(squares.map((bbox) => this.#placesIn(bbox))));
    this.#draw();
    const outcomes = await asking;
    if (asking !== this.#latest) return;
    this.#places = bestFirst(outcomes.map(({ value }) => value ?? []));
    this.#draw();
    if (!this.isZoomedIn) this.#say("far");
    else if (outcomes.some(({ status }) => status === "rejected")) this.#say("failed");
    else this.#say(this.#places.length ? undefined : "empty");
  }

  /** Forgets what it has loaded, since a search may bring new places. */
  stop() {
    this.#squares.clear();
    this.#latest = undefined;
    this.#places = [];
    this.#say();
    this.choose();
  }

  /** Shows the card of the place with this id, or none. Returns the card once it is there. */
  async choose(id) {
    this.#chosen = id;
    if (!id) this.#preview.replaceChildren();
    this.#map.select(id);
    if (!id) return;
    const html = await get(this.#urls.card, { place: id, ...lastPosition() })
      .then((response) => response.text())
      .catch(() => "");
    if (id !== this.#chosen) return;
    this.#preview.innerHTML = html;
    this.#say(html ? undefined : "failed");
    this.#draw();
    return this.#preview.firstElementChild;
  }

  #draw() {
    // The chosen place keeps its pin where the view has more notable ones.
    const chosen = this.#preview.firstElementChild?.dataset;
    const places = this.#places.filter(({ id }) => id !== chosen?.id);
    if (chosen) places.unshift(chosen);
    this.#map.show({ places, device: lastPosition(), browsed: true });
  }

  #say(what) {
    this.#hint.textContent = this.#hint.dataset[what] ?? "";
  }

  #squaresInView() {
    const { zoom } = this.#map.view;
    const { min, max } = this.#map.pixelBounds;
    const corner = (x, y) => L.CRS.EPSG3857.pointToLatLng(L.point(x, y).multiplyBy(SQUARE_PX), zoom);
    const squares = [];
    for (let y = Math.floor(min.y / SQUARE_PX); y * SQUARE_PX < max.y; y++) {
      for (let x = Math.floor(min.x / SQUARE_PX); x * SQUARE_PX < max.x; x++) {
        squares.push(L.latLngBounds(corner(x, y), corner(x + 1, y + 1)).toBBoxString());
      }
    }
    return squares;
  }

  #placesIn(bbox) {
    if (this.#squares.size > MAX_KEPT_SQUARES) this.#squares.clear();
    if (!this.#squares.has(bbox)) {
      const asking = get(this.#urls.places, { bbox }).then(async (response) => (await response.json()).places);
      asking.catch(() => this.#squares.delete(bbox));
      this.#squares.set(bbox, asking);
    }
    return this.#squares.get(bbox);
  }
}

/** Merges the squares' lists: the first of each, then the second of each, and so on. */
function bestFirst(lists) {
  const ranked = lists.flatMap((places) => places.map((place, rank) => ({ place, rank })));
  ranked.sort((one, other) => one.rank - other.rank);
  return [...new Map(ranked.map(({ place }) => [place.id, place])).values()];
}

async function get(url, parameters) {
  const response = await fetch(`${url}?${new URLSearchParams(parameters)}`);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}
