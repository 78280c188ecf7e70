// The ground of a Leaflet map: whatever lies below the pins.

const MAX_ZOOM = 19;
// Up to here the built-in world is fine enough to show where there is nothing better.
const MAX_WORLD_ZOOM = 10;
const MAX_PIXEL_RATIO = 2;
const FIRST_WAIT_MS = 2000;
const MAX_WAIT_MS = 60_000;
// The area that sample-town.svg draws. Tile servers have only ocean there.
const SAMPLE_TOWN = [[-35.008, -20.01], [-34.99, -19.986]];

const asset = (path) => new URL(path, import.meta.url).href;
const darkness = matchMedia("(prefers-color-scheme: dark)");

/**
 * Adds the operator's tiles that `element` names in `data-tiles`, or else Mopsi's own.
 * On the result, `showSampleTown(true)` puts the picture of the sample town in their place, and
 * `ready` gives the description of Mopsi's tiles, or nothing if it could not be fetched.
 * `leaveOut(names)` takes the names that pins show off the ground.
 */
export function addBasemap(map, element) {
  const { tiles, unbuilt, contributors = "OpenStreetMap contributors" } = element.dataset;
  const sampleTown = L.imageOverlay(asset("sample-town.svg"), SAMPLE_TOWN, { className: "raster" });
  const ground = L.layerGroup().addTo(map);
  map.attributionControl.addAttribution(`© <a href="https://www.openstreetmap.org/copyright">${contributors}</a>`);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: asset("basemap.css") }));

  const pinned = new PinnedNames();
  let ready;
  if (tiles) {
    // OpenStreetMap's servers refuse requests without a referrer. This one holds no query.
    ground.addLayer(L.tileLayer(tiles, { maxZoom: MAX_ZOOM, referrerPolicy: "origin", className: "raster" }));
  } else {
    const attempt = () => addOwnTiles(map, ground, pinned, unbuilt).catch(() => void map.once("moveend", attempt));
    ready = attempt();
  }

  return {
    ready,
    leaveOut(names) {
      if (!pinned.replace(names)) return;
      ground.eachLayer((layer) => {
        layer.clearLayout?.();
        layer.rerenderTiles?.();
      });
    },
    showSampleTown(shown) {
      element.classList.toggle("sample-town", shown);
      map.removeLayer(shown ? ground : sampleTown);
      map.addLayer(shown ? sampleTown : ground);
    },
  };
}

/** The names that pins show. Painting the ground again is slow, so it notes which of them matter. */
class PinnedNames {
  #shown = new Set();
  #asked = new Set();

  has(name) {
    this.#asked.add(name);
    return this.#shown.has(name);
  }

  /** Returns whether the ground has a label that must now come or go. */
  replace(names) {
    const old = this.#shown;
    this.#shown = new Set(names);
    return [...old, ...names].some((name) => this.#asked.has(name) && old.has(name) !== this.#shown.has(name));
  }
}

/** Adds Mopsi's own tiles. Until all loaded maps are built, it shows the `note` and looks out for them. */
async function addOwnTiles(map, ground, pinned, note) {
  let [description, { styleRules }] = await Promise.all([
    describeTiles(),
    import("./basemap-style.js"),
    loadScript(asset("vendor/protomaps/protomaps-leaflet.js")),
  ]);
  const draw = () => drawOwnTiles(ground, description, styleRules, pinned);
  darkness.addEventListener("change", draw);
  draw();

  const awaitBuilds = async () => {
    map.attributionControl.addAttribution(note);
    for (let wait = FIRST_WAIT_MS; !description.complete; wait = Math.min(1.5 * wait, MAX_WAIT_MS)) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      const old = description;
      description = await describeTiles().catch(() => old);
      if (description.tiles[0] !== old.tiles[0]) draw();
    }
    map.attributionControl.removeAttribution(note);
  };
  if (!description.complete) awaitBuilds();
  return description;
}

async function describeTiles() {
  const reply = await fetch(asset("../../tiles/tiles.json"));
  if (!reply.ok) throw new Error(reply.statusText);
  return reply.json();
}

/** Draws, from the bottom, the coarse world, raster tiles if Mopsi offers them, and the loaded maps. */
function drawOwnTiles(ground, description, styleRules, pinned) {
  // Behind a proxy, the server may not know the scheme by which it was reached.
  const url = description.tiles[0].replace(/^\w+:\/\/[^/]+/, new URL(import.meta.url).origin);
  const vectors = (options) =>
    protomapsL.leafletLayer({
      url,
      attribution: "",
      lang: document.documentElement.lang,
      devicePixelRatio: Math.min(Math.ceil(devicePixelRatio), MAX_PIXEL_RATIO),
      ...styleRules(darkness.matches, Boolean(description.raster_tiles), (name) => pinned.has(name)),
      ...options,
    });
  const firstLoadedZoom = description.world_maxzoom + 2; // A vector tile is two of Leaflet's wide.

  const loaded = vectors({ maxDataZoom: description.maxzoom, maxZoom: MAX_ZOOM, zIndex: 3 });
  const world = { maxDataZoom: description.world_maxzoom, minZoom: firstLoadedZoom, maxZoom: MAX_WORLD_ZOOM };
  ground.clearLayers().addLayer(loaded).addLayer(vectors({ ...world, labelRules: [], zIndex: 1 }));
  if (!description.raster_tiles) return;
  const options = { minZoom: firstLoadedZoom, maxZoom: MAX_ZOOM, zIndex: 2, className: "raster softened" };
  ground.addLayer(gapFiller(description.raster_tiles, loaded.views.get(""), options));
}

/** Returns a layer of raster tiles that asks only for those that the vectors leave partly bare. */
function gapFiller(url, vectors, options) {
  const GapFiller = L.GridLayer.extend({
    createTile(coords, done) {
      const tile = Object.assign(document.createElement("img"), { alt: "", onload: () => done(null, tile), onerror: done });
      vectors.getDisplayTile(coords).then(({ data }) => {
        const isCovered = data.get("earth")?.some(({ props }) => props.kind === "whole");
        if (isCovered) done(true); // Leaflet shows no tile that has failed.
        else if (tile.isConnected) tile.src = L.Util.template(url, coords);
      }, done);
      return tile;
    },
  });
  // The tiles that a fling or a pinch passes over are not worth the tile server's work.
  return new GapFiller({ ...options, updateWhenIdle: true, updateWhenZooming: false });
}

function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}
