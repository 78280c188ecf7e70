// Saving and sharing a place without leaving the page. Both also work as a plain form and link.

const TOAST_MS = 3000;
let toastTimer;

/** Says one of the messages that #toast holds. */
export function toast(name) {
  const element = document.getElementById("toast");
  element.textContent = element.dataset[name];
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

export function enableActions() {
  document.getElementById("saving")?.addEventListener("submit", save);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-share]");
    // Over plain HTTP there is neither, and the link leads to the page whose address to copy.
    if (link && (navigator.share || navigator.clipboard)) {
      event.preventDefault();
      share(link);
    }
  });
}

async function save(event) {
  event.preventDefault();
  const button = event.submitter;
  const request = {
    method: "POST",
    body: new FormData(event.target),
    headers: { Accept: "application/json" },
  };
  const sent = fetch(button.formAction, request).catch(() => null);
  flip(button);
  const response = await sent;
  if (response?.status === 401) return location.assign((await response.json()).sign_in);
  if (response?.status === 403) return location.reload(); // The form is from an earlier session.
  if (!response?.ok || response.redirected) {
    flip(button);
    toast("unsaved");
  }
}

function flip(button) {
  [button.formAction, button.dataset.undo] = [button.dataset.undo, button.formAction];
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
}

async function share(link) {
  const title = link.closest("[data-name]").dataset.name;
  try {
    if (navigator.share) return await navigator.share({ title, url: link.href });
    await navigator.clipboard.writeText(link.href);
    toast("copied");
  } catch (error) {
    if (error.name !== "AbortError") location.assign(link.href);
  }
}
