// Draws places on a Leaflet map, as pins with their names.

import { nameBox, placeNames, showAll, thinOut } from "./pin-layout.js";

const RADIUS_PX = { selected: 19, found: 15, browsed: 12 };
const MARK_RADIUS_PX = 10;
const MAX_NAME_WIDTH_PX = 116;
const NAME_PADDING_PX = 3; // As in map.css.
// Pins this far outside the view are drawn too, so that a short pan finds them ready.
const VIEW_PADDING = 0.15;
// From this zoom on, there is no closer view in which a place that was left out could appear.
const MIN_ZOOM_TO_SHOW_ALL = 19;
const ICONS = new URL("icons.svg", import.meta.url).href;

export class Pins {
  #map;
  #onPick;
  #ruler = document.createElement("canvas").getContext("2d");
  #lineHeight;
  #markers = new Map();

  /** `onPick` gets a place's id, and whether it was picked with the keyboard. */
  constructor(map, onPick) {
    this.#map = map;
    this.#onPick = onPick;
    const probe = L.DomUtil.create("span", "pin-name", map.getContainer());
    const { fontWeight, fontSize, fontFamily, lineHeight } = getComputedStyle(probe);
    this.#ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    this.#lineHeight = parseFloat(lineHeight);
    probe.remove();
  }

  /**
   * `places` come best first. All are shown, unless they are `browsed`. Names keep clear of the
   * positions in `marks`, and of the elements in `overlays`. Returns the names that are shown.
   */
  draw(places, { selected, browsed, marks, overlays }) {
    const area = this.#map.getBounds().pad(VIEW_PADDING);
    const pins = [];
    for (const place of places) {
      const isSelected = place.id === selected;
      if (browsed && !area.contains(L.latLng(place.lat, place.lon))) continue;
      const radius = RADIUS_PX[isSelected ? "selected" : browsed ? "browsed" : "found"];
      const home = this.#pixel(place);
      const pin = { ...home, home, radius, place, isSelected, name: this.#wrap(place.name) };
      if (isSelected) pins.unshift(pin);
      else pins.push(pin);
    }
    const circles = marks.map((mark) => ({ ...this.#pixel(mark), radius: MARK_RADIUS_PX }));
    const isThinned = browsed && this.#map.getZoom() < MIN_ZOOM_TO_SHOW_ALL;
    const shown = isThinned ? thinOut(pins, circles) : showAll(pins);
    const container = this.#map.getContainer();
    const boxes = overlays.map((element) => this.#boxOf(element));
    placeNames(shown, { marks: circles, overlays: boxes, view: this.#boxOf(container) });

    const old = this.#markers;
    this.#markers = new Map();
    for (const pin of shown) {
      const marker = old.get(pin.place.id) ?? this.#addMarker(pin.place);
      old.delete(pin.place.id);
      this.#markers.set(pin.place.id, marker);
      this.#dress(marker, pin);
    }
    for (const marker of old.values()) marker.remove();
    return shown.filter((pin) => pin.side).map((pin) => pin.place.name);
  }

  #pixel({ lat, lon }) {
    const { x, y } = this.#map.latLngToContainerPoint([lat, lon]);
    return { x, y };
  }

  #boxOf(element) {
    const { x, y } = this.#map.getContainer().getBoundingClientRect();
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return { left: left - x, top: top - y, right: right - x, bottom: bottom - y };
  }

  /** Breaks a name into one or two lines, and measures them. The style sheet cuts off the rest. */
  #wrap(name) {
    const widthOf = (text) => Math.ceil(this.#ruler.measureText(text).width) + 1;
    const [first, ...rest] = name.split(" ");
    const lines = [first];
    while (rest.length && widthOf(`${lines[0]} ${rest[0]}`) <= MAX_NAME_WIDTH_PX) lines[0] += ` ${rest.shift()}`;
    if (rest.length) lines.push(rest.join(" "));
    const width = Math.min(Math.max(...lines.map(widthOf)), MAX_NAME_WIDTH_PX) + 2 * NAME_PADDING_PX;
    return { text: lines.join("\n"), width, height: lines.length * this.#lineHeight + NAME_PADDING_PX };
  }

  #addMarker({ id, lat, lon }) {
    const html = `<span class="pin-head"><svg class="icon" aria-hidden="true"><use/></svg></span><span class="pin-name"></span>`;
    const icon = L.divIcon({ html, className: "pin", iconSize: [0, 0] });
    const isInteractive = Boolean(this.#onPick);
    const marker = L.marker([lat, lon], { icon, interactive: isInteractive, keyboard: isInteractive });
    marker.on("click", () => this.#onPick(id, false));
    marker.on("keypress", ({ originalEvent }) => {
      if (!["Enter", " "].includes(originalEvent.key)) return;
      originalEvent.preventDefault();
      this.#onPick(id, true);
    });
    return marker.addTo(this.#map);
  }

  #dress(marker, pin) {
    const { place, radius, side } = pin;
    const element = marker.setLatLng([place.lat, place.lon]).getElement();
    const isApproximate = "approximate" in place;
    element.title = place.name;
    if (isApproximate) element.title += ` (${this.#map.getContainer().dataset.approximate})`;
    element.classList.toggle("approximate", isApproximate);
    element.classList.toggle("selected", pin.isSelected);
    element.classList.toggle("dot", Boolean(pin.isDot));
    const corner = { left: pin.x - radius, top: pin.y - radius };
    Object.assign(element.style, {
      width: `${2 * radius}px`,
      height: `${2 * radius}px`,
      margin: `${corner.top - pin.home.y}px 0 0 ${corner.left - pin.home.x}px`,
      fontSize: `${radius * 0.9}px`,
    });

    const [head, name] = element.children;
    if (!head.matches(`.kind-${place.kind}`)) {
      head.className = `pin-head kind-${place.kind}`;
      head.querySelector("use").setAttribute("href", `${ICONS}#${place.kind}`);
    }
    name.className = `pin-name kind-${place.kind} ${side ?? ""}`;
    name.textContent = pin.name.text;
    name.hidden = !side;
    if (!side) return;
    const box = nameBox(pin, side);
    Object.assign(name.style, {
      left: `${box.left - corner.left}px`,
      top: `${box.top - corner.top}px`,
      width: `${pin.name.width}px`,
    });
  }
}
