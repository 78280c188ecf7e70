// How Mopsi's vector tiles are drawn. The colours are quiet, so that pins stand out.
// Zooms are Leaflet's, which are one more than those of the tiles.

import { LineLabels } from "./basemap-labels.js";

const LIGHT = {
  earth: "#f3efe7", built: "#eeeae1", works: "#ebe6e0", park: "#d7e6c6", wood: "#cbdfbd", grass: "#e2ead2",
  pitch: "#cbe0c4", sand: "#f2e7c8", ice: "#f9fbfc", water: "#b9d8e1", square: "#faf8f3",
  building: "#e2dbcf", buildingEdge: "#d5ccbe", street: "#ffffff", pedestrian: "#fbf9f5", main: "#fdf3d5", motorway: "#f8dfae",
  casing: "#dcd4c6", mainCasing: "#e0cda4", path: "#c0b39e", rail: "#bdb6ae", border: "#ab9cb0",
  townText: "#3d362f", districtText: "#776c5f", streetText: "#5f574d", numberText: "#7d7365",
  waterText: "#39697a", parkText: "#4a6b3c", stationText: "#4d5f85", halo: "#f8f5f0",
};
const DARK = {
  earth: "#211f1d", built: "#252220", works: "#272423", park: "#222e23", wood: "#1f2b21", grass: "#232920",
  pitch: "#253427", sand: "#2f2b21", ice: "#2e3133", water: "#19333e", square: "#36322e",
  building: "#2f2c28", buildingEdge: "#3b3732", street: "#4b4641", pedestrian: "#403c37", main: "#5f5646", motorway: "#746347",
  casing: "#1c1a18", mainCasing: "#1c1a18", path: "#575047", rail: "#4f4b47", border: "#6d6273",
  townText: "#e4ddd2", districtText: "#a79d90", streetText: "#c2b9ac", numberText: "#968d81",
  waterText: "#7aabbb", parkText: "#8fb088", stationText: "#a3b3d6", halo: "#1c1a18",
};

// Each kind of road has its colour, and its width in pixels at some zooms. Later ones lie on top.
const ROADS = [
  ["service", "street", [[15, 0.8], [17, 3], [19, 9]]],
  ["pedestrian", "pedestrian", [[14, 1], [16, 3.5], [19, 18]]],
  ["street", "street", [[13, 0.8], [15, 2.6], [17, 8], [19, 24]]],
  ["link", "street", [[13, 0.8], [15, 2.4], [17, 6], [19, 18]]],
  ["runway", "street", [[11, 1.5], [14, 9], [19, 150]]],
  ["tertiary", "street", [[11, 0.7], [13, 1.8], [15, 4], [17, 10], [19, 28]]],
  ["secondary", "main", [[10, 0.7], [13, 2.2], [15, 4.5], [17, 11], [19, 30]]],
  ["primary", "main", [[8, 0.6], [11, 1.6], [13, 3], [15, 5.5], [17, 12], [19, 32]]],
  ["motorway", "motorway", [[8, 1], [11, 2], [13, 3.4], [15, 6], [17, 13], [19, 34]]],
];
const PINNED_KINDS = ["station", "park", "wood", "square", "water"];
const FAMILY = "system-ui, sans-serif";

/**
 * Returns the options `paintRules` and `labelRules` of a protomaps layer. Raster tiles have their own names.
 * `isPinned` is asked whether a pin already shows the name of a station, park or the like.
 */
export function styleRules(isDark, hasRaster, isPinned = () => false) {
  const colours = isDark ? DARK : LIGHT;
  return { paintRules: paintRules(colours), labelRules: labelRules(colours, hasRaster, isPinned) };
}

function paintRules(colours) {
  const area = (dataLayer, fill, filter, options) => ({
    dataLayer, filter, symbolizer: new protomapsL.PolygonSymbolizer({ fill, ...options }),
  });
  const landuse = ["built", "works", "grass", "park", "wood", "sand", "ice", "pitch"];
  return [
    area("earth", colours.earth),
    ...landuse.map((kind) => area("landuse", colours[kind], ofKind(kind))),
    line("waterways", colours.water, [[13, 0.6], [16, 1.5], [19, 5]], ofKind("stream")),
    line("waterways", colours.water, [[10, 0.8], [14, 2.5], [19, 16]], ofKind("river", "canal")),
    // The stroke hides the seams between the pieces of a large water.
    area("water", colours.water, undefined, { stroke: colours.water, width: 0.6 }),
    area("structures", colours.earth, (_, { geomType, props }) => geomType === 3 && props.kind === "pier"),
    line("structures", colours.earth, [[15, 1], [19, 10]], (_, { geomType }) => geomType === 2),
    area("structures", colours.square, ofKind("square")),
    ...ROADS.map(([kind, colour, widths]) => line("roads", colours[colour], widths, road(kind, "tunnel"), { opacity: 0.35, lineCap: "butt" })),
    { ...area("buildings", colours.building), maxzoom: 16 },
    { ...area("buildings", colours.building, undefined, { stroke: colours.buildingEdge, width: 0.7 }), minzoom: 17 },
    ...roads(colours, ""),
    ...rails(colours, ""),
    ...roads(colours, "bridge"),
    ...rails(colours, "bridge"),
    line("borders", colours.border, [[2, 0.5], [8, 1], [14, 1.8]], ofKind("country")),
    line("borders", colours.border, [[8, 0.7], [14, 1.2]], ofKind("region"), dashes(colours.border, 1, [5, 3])),
    line("borders", colours.border, [[0, 1]], ofKind("municipality", "district"), { ...dashes(colours.border, 0.8, [2, 4]), opacity: 0.55 }),
  ];
}

function roads(colours, level) {
  const pathWidth = protomapsL.exp(1.4, [[14, 0.5], [17, 1], [19, 1.8]]);
  const casings = ROADS.map(([kind, colour, widths]) => {
    const isMain = colour === "main" || colour === "motorway";
    const wider = widths.map(([zoom, width]) => [zoom, width + Math.min(1.4, width * 0.7)]);
    return line("roads", isMain ? colours.mainCasing : colours.casing, wider, road(kind, level), { lineCap: "butt" });
  });
  return [
    line("roads", colours.path, [[0, 1]], road("path", level), { ...dashes(colours.path, pathWidth, [3, 2]), opacity: 0.8 }),
    line("roads", colours.path, [[0, 1]], road("track", level), dashes(colours.path, pathWidth, [6, 2])),
    line("roads", colours.path, [[0, 1]], road("steps", level), dashes(colours.path, (zoom) => 2.5 * pathWidth(zoom), [1, 1.5])),
    ...casings,
    ...ROADS.map(([kind, colour, widths]) => line("roads", colours[colour], widths, road(kind, level))),
  ];
}

function rails(colours, level) {
  const track = (...kinds) => (_, { props }) => kinds.includes(props.kind) && (props.level ?? "") === level;
  return [
    line("rails", colours.rail, [[15, 0.4], [19, 1.2]], track("siding", "tram"), { opacity: 0.7 }),
    line("rails", colours.rail, [[10, 0.6], [14, 0.6], [16, 1.1], [19, 2.4]], track("rail", "metro")),
  ];
}

/** The earlier rule wins where two labels would touch. */
function labelRules(colours, hasRaster, isPinned) {
  const hasPin = ({ kind, name }) => PINNED_KINDS.includes(kind) && isPinned(name);
  const place = (kinds, fill, font, zooms, options) => ({
    dataLayer: "places",
    filter: (zoom, { props }) => kinds.includes(props.kind) && zoom > props.min_zoom && !hasPin(props),
    sort: (one, other) => other.population - one.population || one.min_zoom - other.min_zoom,
    symbolizer: new protomapsL.Padding(7, text(fill, font, { stroke: colours.halo, width: 1.4, ...options })),
    ...zooms,
  });
  const along = (dataLayer, kinds, minzoom, fill, font) => ({
    dataLayer, minzoom, filter: ofKind(...kinds), symbolizer: new LineLabels({ font, fill, halo: colours.halo }),
  });
  const streetFont = (zoom) => `500 ${zoom >= 18 ? 12.5 : 11}px ${FAMILY}`;
  const slanted = () => `italic 11.5px ${FAMILY}`;
  const cityFont = (zoom) => (zoom < 8 ? `500 11.5px ${FAMILY}` : `600 ${zoom < 11 ? 13 : 16}px ${FAMILY}`);
  const capitals = { textTransform: "uppercase", maxLineChars: 12, lineHeight: 1.4 };
  return [
    place(["country"], colours.districtText, `600 11px ${FAMILY}`, { maxzoom: 7 }, capitals),
    place(["city"], colours.townText, cityFont, { maxzoom: 13 }),
    ...(hasRaster ? [] : [place(["far_city"], colours.townText, cityFont)]),
    place(["town"], colours.townText, `600 12.5px ${FAMILY}`, { maxzoom: 15 }),
    place(["village"], colours.townText, `500 11.5px ${FAMILY}`, { maxzoom: 16 }),
    place(["district"], colours.districtText, `500 10px ${FAMILY}`, { maxzoom: 16 }, capitals),
    { ...place(["station"], colours.stationText, `600 11px ${FAMILY}`), minzoom: 15 },
    along("roads", ["motorway", "primary", "secondary"], 14, colours.streetText, streetFont),
    place(["neighbourhood", "hamlet", "island"], colours.districtText, `500 11.5px ${FAMILY}`, { maxzoom: 16 }),
    place(["water"], colours.waterText, slanted, {}, { width: 0 }),
    along("waterways", ["river", "canal"], 14, colours.waterText, slanted),
    along("roads", ["tertiary"], 15, colours.streetText, streetFont),
    along("roads", ["street", "pedestrian"], 16, colours.streetText, streetFont),
    place(["park", "wood"], colours.parkText, slanted),
    { ...place(["square"], colours.streetText, streetFont), minzoom: 16 },
    along("roads", ["service", "track", "path", "steps"], 17, colours.streetText, () => `10.5px ${FAMILY}`),
    along("waterways", ["stream"], 16, colours.waterText, slanted),
    { dataLayer: "addresses", minzoom: 18, symbolizer: new protomapsL.Padding(4, text(colours.numberText, `10px ${FAMILY}`)) },
  ];
}

function text(fill, font, options) {
  return new protomapsL.CenteredTextSymbolizer({ fill, font, lineHeight: 1.25, ...options });
}

function line(dataLayer, color, widths, filter, options) {
  const width = protomapsL.exp(1.5, widths);
  return {
    dataLayer, filter,
    symbolizer: new protomapsL.LineSymbolizer({ color, width, lineCap: "round", lineJoin: "round", ...options }),
  };
}

function dashes(dashColor, dashWidth, dash) {
  return { dashColor, dashWidth, dash, lineCap: "butt" };
}

function ofKind(...kinds) {
  return (_, { props }) => kinds.includes(props.kind);
}

function road(kind, level) {
  return (_, { props }) => props.kind === kind && (props.level ?? "") === level;
}
