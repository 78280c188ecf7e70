// A tap is lost if its control is replaced between the finger going down and coming up.

const MAX_TAP_MS = 1000; // A long press may open a menu, and then never ends.

let tap;

/** Settles once no control within the page's changing parts is being pressed. */
export function tapEnded() {
  return tap;
}

addEventListener("pointerdown", ({ target }) => {
  if (!target.closest(":is(#chips, .scope, #summary, #ending) :is(a, button, label, summary)")) return;
  tap = new Promise((resolve) => {
    setTimeout(resolve, MAX_TAP_MS);
    for (const type of ["click", "pointercancel"]) addEventListener(type, () => setTimeout(resolve), { once: true });
  });
});
