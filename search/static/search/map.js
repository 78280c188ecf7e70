// The Leaflet map. Nothing here is fetched before a map is shown.

import { addBasemap } from "./basemap.js";
import { Pins } from "./pins.js";

const MIN_ZOOM = 2;
const MAX_ZOOM = 19;
const MAX_FITTED_ZOOM = 17;
const MAX_APPROXIMATE_ZOOM = 13;
const MARGIN_PX = 36;
// Far places must not push the best ones together.
const MAX_FITTED_PLACES = 10;
const SAME_SPOT_M = 15;
// These may lie over the map, where they would hide a pin's name.
const OVERLAYS = ".leaflet-control, #map-panel > :is(button, a, ul), .box:first-child, .needs, #chips, .shelf, .dock > *";
const FIXED = {
  dragging: false, touchZoom: false, doubleClickZoom: false, scrollWheelZoom: false, boxZoom: false, keyboard: false,
};

const isAnimated = !matchMedia("(prefers-reduced-motion: reduce)").matches;
const asset = (path) => new URL(path, import.meta.url).href;
const latLng = ({ lat, lon }) => L.latLng(lat, lon);

/**
 * `onPick` follows a tap on a pin, and `onTap` one beside the pins. `onUserMove` follows a pan or zoom
 * by the user, and `onMoved` any move that has come to rest, other than by `fit` or by setting `view`.
 * `covered` returns how many pixels at the `top` and `bottom` lie behind other things.
 * A map that `isFixed` cannot be moved, and lets the page scroll.
 */
export async function createMap(element, options) {
  await Promise.all([
    load("link", { rel: "stylesheet", href: asset("vendor/leaflet/leaflet.css") }),
    load("link", { rel: "stylesheet", href: asset("map.css") }),
    load("script", { src: asset("vendor/leaflet/leaflet.js") }),
  ]);
  return new PlaceMap(element, options);
}

class PlaceMap {
  #map;
  #basemap;
  #pins;
  #scale;
  #covered;
  #originMark;
  #deviceMark;
  #shown = { places: [] };
  #selected;
  #region = {};
  #hasView = false;
  #steering = false;

  constructor(element, { onPick, onTap, onUserMove, onMoved, covered, isFixed }) {
    const words = element.dataset;
    const options = { zoomControl: false, minZoom: MIN_ZOOM, maxZoom: MAX_ZOOM, worldCopyJump: true };
    const map = (this.#map = L.map(element, { ...options, zoomAnimation: isAnimated, ...(isFixed && FIXED) }));
    map.attributionControl.setPrefix(false);
    if (!isFixed) {
      L.control.zoom({ position: "topright", zoomInTitle: words.zoomIn, zoomOutTitle: words.zoomOut }).addTo(map);
    }
    this.#basemap = addBasemap(map, element);
    this.#pins = new Pins(map, onPick);
    this.#covered = covered ?? (() => ({ top: 0, bottom: 0 }));
    this.#originMark = mark("origin", words.origin);
    this.#deviceMark = mark("device", words.device);
    map.on("click", () => onTap?.());
    map.on("dragend zoomend", () => this.#steering || onUserMove?.());
    map.on("keydown", ({ originalEvent }) => originalEvent.key.startsWith("Arrow") && onUserMove?.());
    map.on("moveend", () => {
      this.#draw();
      if (!this.#steering) onMoved?.();
    });
  }

  /** The part of the map that nothing covers, as Leaflet's bounds. */
  get bounds() {
    const { left, top, right, bottom } = this.#uncovered();
    return L.latLngBounds([[left, top], [right, bottom]].map((pixel) => this.#map.containerPointToLatLng(pixel)));
  }

  /** The whole of the map, as Leaflet's bounds of pixels at this zoom. */
  get pixelBounds() {
    return this.#map.getPixelBounds();
  }

  /** It is undefined until the map has been given a view or fitted. */
  get view() {
    if (!this.#hasView) return undefined;
    const { lat, lng } = this.#map.getCenter();
    return { centre: [lat, lng], zoom: this.#map.getZoom(), ...this.#region };
  }

  set view({ centre, zoom, ...region }) {
    this.#enter(region);
    this.#steer(() => this.#map.setView(centre, zoom, { animate: false }));
  }

  /**
   * `places`, best first, and `origin` are the data attributes of cards and of the heading.
   * `device` is the user's position. Places that are `browsed` are thinned to those that have room.
   */
  show({ places, origin, device, browsed = false }) {
    if (origin && device && latLng(origin).distanceTo(latLng(device)) < SAME_SPOT_M) this.#place(this.#originMark);
    else this.#place(this.#originMark, origin?.label && origin);
    this.#place(this.#deviceMark, device);
    this.#shown = { places, origin, browsed };
    this.#steering = true;
    this.#map.invalidateSize({ animate: false });
    this.#steering = false;
    this.#draw();
  }

  /** Moves to the best places and the origin. `region` has the data attributes that `view` has. */
  fit(region = {}) {
    const { places, origin } = this.#shown;
    const points = [...places.slice(0, MAX_FITTED_PLACES), origin].filter(Boolean).map(latLng);
    const isVague = places.length && places.every((place) => "approximate" in place);
    const maxZoom = isVague ? MAX_APPROXIMATE_ZOOM : MAX_FITTED_ZOOM;
    this.#enter({ sampleTown: "sampleTown" in region, miles: "miles" in region });
    this.#steer(() => {
      if (points.length) this.#map.fitBounds(points, { ...this.#margins(), maxZoom, animate: false });
      else this.#map.fitWorld({ animate: false });
    });
  }

  select(id) {
    this.#selected = id;
    this.#draw();
  }

  shows(position) {
    return this.bounds.contains(latLng(position));
  }

  reveal(position) {
    this.#map.panInside(latLng(position), { ...this.#margins(), animate: isAnimated });
  }

  #steer(move) {
    this.#steering = this.#hasView = true;
    move();
    this.#steering = false;
  }

  /** Chooses the ground and the scale's unit. */
  #enter({ sampleTown, miles }) {
    this.#region = { sampleTown, miles };
    this.#basemap.showSampleTown(Boolean(sampleTown));
    this.#scale?.remove();
    this.#scale = L.control.scale({ metric: !miles, imperial: miles, maxWidth: 80 }).addTo(this.#map);
  }

  #place(marker, position) {
    if (position) marker.setLatLng(latLng(position)).addTo(this.#map);
    else marker.remove();
  }

  #draw() {
    if (!this.#hasView) return;
    const marks = [];
    for (const marker of [this.#originMark, this.#deviceMark]) {
      const { lat, lng } = marker.getLatLng();
      if (this.#map.hasLayer(marker)) marks.push({ lat, lon: lng });
    }
    const { places, browsed } = this.#shown;
    const overlays = [...document.querySelectorAll(OVERLAYS)].filter((element) => element.offsetHeight);
    const names = this.#pins.draw(places, { selected: this.#selected, browsed, marks, overlays });
    this.#basemap.leaveOut(names);
  }

  #uncovered() {
    const { top, bottom } = this.#covered();
    const { x: width, y: height } = this.#map.getSize();
    // A phone on its side has little height, so there pins may also lie behind the cards.
    return { left: 0, top, right: width, bottom: Math.max(height - bottom, top + 3 * MARGIN_PX) };
  }

  #margins() {
    const { top, bottom } = this.#uncovered();
    return {
      paddingTopLeft: [MARGIN_PX, top + MARGIN_PX],
      paddingBottomRight: [MARGIN_PX, this.#map.getSize().y - bottom + MARGIN_PX],
    };
  }
}

function mark(className, title) {
  const icon = L.divIcon({ className, iconSize: [18, 18] });
  return L.marker([0, 0], { icon, title, keyboard: false, interactive: false });
}

function load(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
  });
}
