// The Leaflet map. Nothing here is fetched before the user opens it.

import { addBasemap } from "./basemap.js";

const MAX_ZOOM = 19;
const MAX_FITTED_ZOOM = 17;
const CLUSTER_RADIUS_PX = 38;
const PIN_PX = 32;
const MARGIN_PX = 56;
// Far places must not push the best ones together into one cluster.
const MAX_FITTED_PLACES = 10;

const asset = (path) => new URL(path, import.meta.url).href;

/**
 * `onPick` gets the id of a tapped pin. `onUserMove` follows a pan or zoom by the user, and
 * `onMoved` any move that has come to rest, other than by `fit` or by setting `view`.
 */
export async function createMap(element, handlers = {}) {
  const styles = ["vendor/leaflet/leaflet.css", "vendor/markercluster/markercluster.css", "map.css"];
  await Promise.all([
    ...styles.map((path) => load("link", { rel: "stylesheet", href: asset(path) })),
    ...["vendor/leaflet/leaflet.js", "vendor/markercluster/markercluster.js"].map((path) =>
      load("script", { src: asset(path), async: false }),
    ),
  ]);
  return new PlaceMap(element, handlers);
}

class PlaceMap {
  #map;
  #words;
  #onPick;
  #clusters;
  #basemap;
  #origin;
  #markers = new Map();
  #selected;
  #steering = false;

  constructor(element, { onPick, onUserMove, onMoved }) {
    const words = (this.#words = element.dataset);
    const miles = Boolean(document.querySelector("[data-miles]"));
    this.#onPick = onPick;
    this.#map = L.map(element, { zoomControl: false, maxZoom: MAX_ZOOM, worldCopyJump: true });
    this.#map.attributionControl.setPrefix('<a href="https://leafletjs.com">Leaflet</a>');
    L.control
      .zoom({ position: "topright", zoomInTitle: words.zoomIn, zoomOutTitle: words.zoomOut })
      .addTo(this.#map);
    L.control.scale({ position: "bottomleft", metric: !miles, imperial: miles }).addTo(this.#map);
    this.#basemap = addBasemap(this.#map, element);
    this.#origin = L.marker([0, 0], {
      icon: L.divIcon({ className: "origin", iconSize: [18, 18] }),
      title: words.origin,
      keyboard: false,
      zIndexOffset: 1000,
    });
    this.#clusters = L.markerClusterGroup({
      maxClusterRadius: CLUSTER_RADIUS_PX,
      showCoverageOnHover: false,
      spiderfyDistanceMultiplier: 1.6,
      iconCreateFunction: clusterIcon,
    }).addTo(this.#map);
    this.#clusters.on("animationend spiderfied unspiderfied", () => this.#decorate());
    this.#map.on("moveend", () => this.#decorate());
    this.#map.on("dragend zoomend", () => this.#steering || onUserMove?.());
    this.#map.on("keydown", ({ originalEvent }) => originalEvent.key.startsWith("Arrow") && onUserMove?.());
    this.#map.on("moveend", () => this.#steering || onMoved?.());
  }

  get bbox() {
    const view = this.#map.getBounds();
    const [south, north] = [Math.max(view.getSouth(), -90), Math.min(view.getNorth(), 90)];
    return [view.getWest(), south, view.getEast(), north].map((edge) => edge.toFixed(5)).join();
  }

  get view() {
    const { lat, lng } = this.#map.getCenter();
    return { centre: [lat, lng], zoom: this.#map.getZoom() };
  }

  set view({ centre, zoom }) {
    this.#steer(() => this.#map.setView(centre, zoom, { animate: false }));
  }

  /** `places`, best first, and `origin` are the data attributes of cards and of the heading. */
  show(places, origin) {
    this.#steer(() => this.#map.invalidateSize());
    const inSampleTown = [origin, ...places].some((each) => each && "sampleTown" in each);
    this.#basemap.showSampleTown(inSampleTown);
    if (origin) this.#origin.setLatLng([origin.lat, origin.lon]);
    this.#toggle(this.#origin, origin);

    const old = this.#markers;
    const look = (place) => JSON.stringify(place);
    const reusable = (place) => look(old.get(place.id)?.options.place) === look(place);
    this.#markers = new Map(
      places.map((place) => [place.id, reusable(place) ? old.get(place.id) : this.#marker(place)]),
    );
    const markers = [...this.#markers.values()];
    this.#clusters.removeLayers([...old.values()].filter((marker) => !markers.includes(marker)));
    this.#clusters.addLayers(markers);
    this.#decorate();
  }

  /** `covered` is how many pixels at the bottom lie behind cards. */
  fit(covered = 0) {
    const best = [...this.#markers.values()].slice(0, MAX_FITTED_PLACES);
    const points = [...best, ...(this.#map.hasLayer(this.#origin) ? [this.#origin] : [])];
    const options = { ...margins(covered), maxZoom: MAX_FITTED_ZOOM, animate: false };
    this.#steer(() => {
      if (points.length) this.#map.fitBounds(points.map((marker) => marker.getLatLng()), options);
      else this.#map.fitWorld({ animate: false });
    });
    this.#decorate();
  }

  select(id) {
    this.#selected = id;
    this.#decorate();
  }

  reveal(id, covered) {
    this.#map.panInside(this.#markers.get(id).getLatLng(), margins(covered));
  }

  #steer(move) {
    this.#steering = true;
    move();
    this.#steering = false;
  }

  #toggle(layer, shown) {
    if (shown) layer.addTo(this.#map);
    else layer.remove();
  }

  #marker(place) {
    const approximate = "approximate" in place;
    const html = document.createElement("div");
    html.className = "pin-body";
    html.innerHTML = `<span class="pin-head"><svg class="icon"><use/></svg></span><span class="pin-name"></span>`;
    html.querySelector("use").setAttribute("href", asset(`icons.svg#${place.kind}`));
    html.lastChild.textContent = place.name;
    const className = `pin kind-${place.kind} ${approximate ? "approximate" : ""}`;
    const marker = L.marker([place.lat, place.lon], {
      icon: L.divIcon({ html, className, iconSize: [PIN_PX, PIN_PX] }),
      title: approximate ? `${place.name} (${this.#words.approximate})` : place.name,
      place: { ...place },
    });
    const pick = () => this.#onPick?.(place.id);
    marker.on("keypress", ({ originalEvent }) => originalEvent.key === "Enter" && pick());
    return marker.on("click", pick);
  }

  /** Marks the selected pin or its cluster, and names as many pins as fit, the best first. */
  #decorate() {
    const container = this.#map.getContainer();
    const selected = this.#markers.get(this.#selected);
    container.querySelector(".selected")?.classList.remove("selected");
    const shown = selected && this.#clusters.getVisibleParent(selected)?.getElement();
    shown?.classList.add("selected");
    if (shown) shown.querySelector(".pin-name").textContent = selected.options.place.name;

    const taken = [...container.querySelectorAll(".pin-head, .cluster, .origin")].map(boxOf);
    const isFree = (name) => !taken.some((other) => overlap(boxOf(name), other));
    for (const pin of new Set([shown, ...[...this.#markers.values()].map((marker) => marker.getElement())])) {
      const name = pin?.querySelector(".pin-name");
      if (!name) continue;
      name.classList.remove("above");
      name.classList.toggle("above", !isFree(name));
      if (!name.classList.toggle("crowded", pin !== shown && !isFree(name))) taken.push(boxOf(name));
    }
  }
}

function clusterIcon(cluster) {
  const approximate = cluster.getAllChildMarkers().every(({ options }) => "approximate" in options.place);
  return L.divIcon({
    html: `<span class="cluster ${approximate ? "approximate" : ""}">${cluster.getChildCount()}</span><span class="pin-name"></span>`,
    className: "pin",
    iconSize: [PIN_PX + 4, PIN_PX + 4],
  });
}

function margins(covered) {
  const upright = Math.min(MARGIN_PX, innerHeight / 14); // A phone on its side has little height.
  return {
    paddingTopLeft: [MARGIN_PX, upright * 1.5],
    paddingBottomRight: [MARGIN_PX, upright + covered],
  };
}

function boxOf(element) {
  return element.getBoundingClientRect();
}

function overlap(one, other) {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

function load(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
  });
}
