// Adds to the post form: the phone's position, a preview, and keeping the photo after a refusal.

const form = document.querySelector("#post-form");
const { photo, near, lat, lon } = form.elements;
const locate = form.querySelector(".locate");
const problems = form.querySelector(".problems");

function showProblems(messages) {
  problems.replaceChildren(...messages.map((textContent) =>
    Object.assign(document.createElement("p"), { className: "notice error", textContent })));
  problems.scrollIntoView({ block: "center" });
}

function setPosition(coords) {
  lat.value = coords?.latitude ?? "";
  lon.value = coords?.longitude ?? "";
  near.placeholder = coords ? locate.dataset.found : "";
  locate.setAttribute("aria-pressed", Boolean(coords));
  if (coords) near.value = "";
}

function togglePosition() {
  if (lat.value) return setPosition(null);
  navigator.geolocation.getCurrentPosition(
    ({ coords }) => setPosition(coords),
    () => showProblems([locate.dataset.failed]),
    { enableHighAccuracy: true, timeout: 15000, maximumAge: 30000 },
  );
}

function preview() {
  const [file] = photo.files;
  const picture = form.querySelector(".chosen");
  photo.setCustomValidity(file?.size > photo.dataset.mostBytes ? photo.dataset.tooLarge : "");
  picture.hidden = !file || !photo.reportValidity();
  URL.revokeObjectURL(picture.src);
  if (!picture.hidden) picture.src = URL.createObjectURL(file);
}

// A page that the server sends back cannot hold the chosen file, so only its messages are taken.
async function send(event) {
  event.preventDefault();
  const button = form.querySelector(".primary");
  button.disabled = true;
  try {
    const reply = await fetch(form.action, { method: "POST", body: new FormData(form) });
    if (reply.redirected) return location.replace(reply.url);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const messages = [...page.querySelectorAll(".errorlist li, p[role=alert]")];
    showProblems(messages.length ? messages.map((one) => one.textContent) : [form.dataset.unsent]);
  } catch {
    showProblems([form.dataset.unsent]);
  }
  button.disabled = false;
}

if (lat.value) setPosition({ latitude: lat.value, longitude: lon.value });
locate.hidden = !(navigator.geolocation && isSecureContext);
locate.addEventListener("click", togglePosition);
near.addEventListener("input", () => setPosition(null));
if (photo) {
  photo.addEventListener("change", preview);
  form.addEventListener("submit", send);
}
