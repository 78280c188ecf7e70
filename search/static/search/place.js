// The page of one place.

import { enableActions, toast } from "./actions.js";

const button = document.querySelector("[data-map]");

button.addEventListener("click", async () => {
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
});
enableActions();
