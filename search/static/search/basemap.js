// The ground of a Leaflet map: whatever lies below the pins.

const MAX_ZOOM = 19;
// The area that sample-town.svg draws. Tile servers have only ocean there.
const SAMPLE_TOWN = [[-35.008, -20.01], [-34.99, -19.986]];

/**
 * Adds the ground that the data attributes of `element` call for, and its credit.
 * `showSampleTown(true)` on the result puts the picture of the sample town in its place.
 */
export function addBasemap(map, element) {
  const { tiles, contributors } = element.dataset;
  const sampleTown = L.imageOverlay(new URL("sample-town.svg", import.meta.url).href, SAMPLE_TOWN);
  const ground = L.layerGroup().addTo(map);
  // OpenStreetMap's servers refuse requests without a referrer. This one holds no query.
  if (tiles) ground.addLayer(L.tileLayer(tiles, { maxZoom: MAX_ZOOM, referrerPolicy: "origin" }));
  map.attributionControl.addAttribution(`© <a href="https://www.openstreetmap.org/copyright">${contributors}</a>`);

  return {
    showSampleTown(shown) {
      element.classList.toggle("sample-town", shown);
      map.removeLayer(shown ? ground : sampleTown);
      map.addLayer(shown ? sampleTown : ground);
    },
  };
}
