// A double tap sends a form once. The pause ends by itself, since a download leaves the page open.

const PAUSE_MS = 4000;
const sentAt = new WeakMap();

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (event.timeStamp - sentAt.get(form) < PAUSE_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});
addEventListener("input", ({ target }) => sentAt.delete(target.form));
