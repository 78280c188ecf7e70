// Sends a post without leaving the page, so that nothing is lost to a refusal, a lost reply or an
// ended session: a page that the server sends back cannot hold the chosen photo.

import { placePicker } from "./place-picker.js";

const form = document.querySelector("#post-form");
const { photo, for_account: author, csrfmiddlewaretoken: csrf } = form.elements;
const problems = form.querySelector(".problems");
const dialog = document.querySelector("#signed-out");
// This key lets the server recognise a second attempt to send the same post.
const submission = crypto.getRandomValues(new Uint32Array(4)).join("-");

function showProblems(...messages) {
  problems.replaceChildren(...messages.map((textContent) =>
    Object.assign(document.createElement("p"), { className: "notice error", textContent })));
  problems.scrollIntoView({ block: "center" });
}

function preview() {
  const [file] = photo.files;
  const picture = form.querySelector(".chosen");
  photo.setCustomValidity(file?.size > photo.dataset.maxBytes ? photo.dataset.tooLarge : "");
  picture.hidden = !file || !photo.reportValidity();
  picture.onerror = () => (picture.hidden = true); // Few browsers can draw HEIC.
  URL.revokeObjectURL(picture.src);
  if (!picture.hidden) picture.src = URL.createObjectURL(file);
}

async function load(url, options) {
  const reply = await fetch(url, options);
  return { reply, page: new DOMParser().parseFromString(await reply.text(), "text/html") };
}

function isAuthors(page) {
  return page.querySelector("#post-form [name=for_account]")?.value === author.value;
}

/** Shows the sign-in form until the post's author has passed it, or it is closed. */
async function signIn(page) {
  const closed = new Promise((resolve) => (dialog.onclose = () => resolve(false)));
  while (!isAuthors(page)) {
    if (!page.querySelector("#sign-in")) { // Someone else is signed in.
      ({ page } = await load(`${dialog.dataset.signIn}?next=${dialog.dataset.newPost}`));
    }
    const fields = page.querySelector("#sign-in");
    if (!fields) throw new Error("The sign-in page did not come.");
    dialog.querySelector(".sign-in").replaceChildren(fields);
    if (!dialog.open) dialog.showModal();
    const sent = new Promise((resolve) => {
      fields.onsubmit = (event) => {
        event.preventDefault();
        resolve(true);
      };
    });
    if (!(await Promise.race([sent, closed]))) return null;
    ({ page } = await load(fields.action, { method: "POST", body: new FormData(fields) }));
  }
  return page;
}

/** Makes sure of the author's session and its CSRF token before the photo is sent. */
async function prepare() {
  const { page } = await load(dialog.dataset.newPost);
  const signedIn = await signIn(page).finally(() => dialog.close());
  if (signedIn) csrf.value = signedIn.querySelector("[name=csrfmiddlewaretoken]").value;
  return Boolean(signedIn);
}

/** Returns whether this is an edit that leaves the post where it is. */
function staysInPlace() {
  return form.dataset.post && !form.elements.near.value && !form.elements.lat.value;
}

async function send() {
  const seen = picker.value();
  if (!(await prepare())) return false;
  await picker.settled();
  if (!form.reportValidity()) return false;
  if (picker.value() !== seen && (seen || !staysInPlace())) {
    showProblems(form.dataset.unseen);
    return false;
  }
  const body = new FormData(form);
  body.append("only_picked", "1");
  body.append("submission", submission);
  const { reply, page } = await load(form.action, { method: "POST", body });
  if (page.querySelector("#sign-in")) return send();
  if (reply.redirected) {
    location.replace(reply.url);
    return true;
  }
  const messages = [...page.querySelectorAll(".errorlist li, p[role=alert]")];
  if (!messages.length) throw new Error(reply.statusText);
  picker.adopt(page);
  showProblems(...messages.map((one) => one.textContent));
  return false;
}

if (photo?.files.length) preview();
photo?.addEventListener("change", preview);
const picker = placePicker(form, showProblems);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector(".primary");
  button.disabled = true;
  problems.replaceChildren();
  button.disabled = await send().catch(() => showProblems(form.dataset.unanswered));
});
