// The page of one place.

import { enableActions, toast } from "./actions.js";
import { device } from "./storage.js";

const button = document.querySelector("[data-map]");

async function openMap() {
  document.body.classList.add("map-open");
  try {
    const { createMap } = await import("./map.js");
    const map = await createMap(document.getElementById("map"));
    map.show([document.querySelector("article").dataset]);
    map.fit();
  } catch {
    document.body.classList.remove("map-open");
    toast("noMap");
  }
}

button.addEventListener("click", openMap);
// As beside the list: a wide screen remembers that the user wants the map.
if (matchMedia("(width >= 60rem)").matches && device.get("map")) openMap();
enableActions();
