// Keeps the list of jobs current, and reloads the whole page when a job ends.
"use strict";

const jobs = document.getElementById("jobs");
const countActive = () => jobs.querySelectorAll("[data-active]").length;

async function refresh() {
  const before = countActive();
  if (!before) return;
  try {
    const response = await fetch(jobs.dataset.url);
    if (response.redirected) return location.reload();
    // Redrawing would take the Cancel button from under a finger or the keyboard.
    if (response.ok && !jobs.querySelector("button:active, button:focus-visible")) {
      jobs.innerHTML = await response.text();
    }
  } catch {
    // The server is restarting, and will resume the job.
  }
  const isTyping = document.activeElement.matches("input");
  if (countActive() < before && !isTyping) location.reload();
  else setTimeout(refresh, 1000);
}

setTimeout(refresh, 500);
