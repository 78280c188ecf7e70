// The page of one place: its small map, and its distance. The position never enters its address.

import { enableActions, toast } from "./actions.js";
import { isAllowed, lastOrigin, lastPosition, locate } from "./location.js";
import { device } from "./storage.js";

// A farther origin would shrink the streets around the place to nothing.
const MAX_ORIGIN_ON_MAP_M = 1000;
const isWide = matchMedia("(width >= 60rem)").matches; // As in places.css.
const place = document.querySelector("article").dataset;
const distance = document.getElementById("distance");
const invitation = document.querySelector(".invitation button");
let map;
let nearOrigin;

async function openMap() {
  document.body.classList.add("map-open");
  const onTap = () => isWide || document.getElementById("explore").click();
  try {
    const { createMap } = await import("./map.js");
    map = await createMap(document.getElementById("map"), { isFixed: !isWide, onTap });
  } catch {
    document.body.classList.remove("map-open");
    return toast("noMap");
  }
  drawMap();
}

function drawMap() {
  map?.show({ places: [place], origin: nearOrigin, device: lastPosition() });
  map?.fit(place);
}

/** An `origin` without a label is the user's position. */
async function measureFrom(origin) {
  const response = await fetch(`${distance.dataset.url}?${new URLSearchParams(origin)}`).catch(() => null);
  if (!response?.ok) return;
  distance.innerHTML = await response.text();
  nearOrigin = distance.firstElementChild.dataset.metres <= MAX_ORIGIN_ON_MAP_M ? origin : undefined;
  drawMap();
}

/** Measures from where the list did, or else from the user if that needs no question. */
async function showDistance() {
  if (lastOrigin()) return measureFrom(lastOrigin());
  const known = lastPosition();
  if (known) await measureFrom(known);
  const here = (await isAllowed()) ? await locate().catch(() => null) : null;
  if (here && (here.lat !== known?.lat || here.lon !== known?.lon)) await measureFrom(here);
  distance.querySelector("button")?.removeAttribute("hidden");
}

/** A picture that cannot be had comes as one clear pixel, which is not worth a banner. */
async function dropEmptyBanner() {
  const image = document.querySelector(".picture.wide img");
  if (!image) return;
  await image.decode().catch(() => {});
  if (image.naturalWidth <= 1) image.parentElement.remove();
}

distance.querySelector("button").addEventListener("click", () => locate().then(measureFrom, () => toast("noPosition")));
invitation?.addEventListener("click", openMap);
// Another party's tiles wait for a tap. As beside the list, a wide screen remembers one.
if (!invitation || (isWide && device.get("map"))) openMap();
showDistance();
dropEmptyBanner();
enableActions();
