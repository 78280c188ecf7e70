// Keeps the table of loads current, and shows the new list of data sets when one ends.
"use strict";

const loads = document.getElementById("loads");
const unfinished = () => loads.querySelectorAll("[data-unfinished]").length;

async function refresh() {
  const before = unfinished();
  if (!before) return;
  try {
    const response = await fetch(loads.dataset.url);
    if (response.redirected) return location.reload();
    // Redrawing would take the Cancel button from under a finger or the keyboard.
    if (response.ok && !loads.querySelector("button:active, button:focus-visible")) {
      loads.innerHTML = await response.text();
    }
  } catch {
    // The server is restarting, and will take the load up again.
  }
  const isTyping = document.activeElement.matches("input");
  if (unfinished() < before && !isTyping) location.reload();
  else setTimeout(refresh, 1000);
}

setTimeout(refresh, 500);
