// The device's position. The browser is made to ask for it only after a tap.

import { tab } from "./storage.js";

const DECIMALS = 4; // About ten metres.
const OPTIONS = { maximumAge: 60_000, timeout: 10_000 };

/** Its message is "denied", "unavailable" or "insecure". */
export class LocationError extends Error {}

/** Returns whether `locate` will answer without a question to the user. */
export async function isAllowed() {
  const permission = await navigator.permissions?.query({ name: "geolocation" });
  return permission?.state === "granted";
}

/** Returns the position that the device last gave in this tab. */
export function lastPosition() {
  return tab.get("position");
}

/** Keeps the place that the list measures from, or none, so that a place's page can do the same. */
export function noteOrigin({ lat, lon, label } = {}) {
  const here = lastPosition();
  const isHere = here && Number(here.lat) === Number(lat) && Number(here.lon) === Number(lon);
  tab.set("origin", label && !isHere ? { lat, lon, label } : null);
}

export function lastOrigin() {
  return tab.get("origin");
}

export function locate() {
  return new Promise((resolve, reject) => {
    const fail = (reason) => reject(new LocationError(reason));
    if (!isSecureContext) return fail("insecure");
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => {
        const position = { lat: coords.latitude.toFixed(DECIMALS), lon: coords.longitude.toFixed(DECIMALS) };
        tab.set("position", position);
        resolve(position);
      },
      (error) => fail(error.code === error.PERMISSION_DENIED ? "denied" : "unavailable"),
      OPTIONS,
    );
  });
}
