// Lists the places that a post may be at, by what is typed, the phone's position or the photo's.
// What the author has chosen outlives every change of the list.

const TYPING_PAUSE_MS = 250;
const MAX_EXIF_BYTES = 512_000; // A JPEG has its metadata first, so the rest need not be sent.

export function placePicker(form, showProblem) {
  const { photo, near, lat, lon, csrfmiddlewaretoken: csrf } = form.elements;
  const locate = form.querySelector(".locate");
  const list = () => form.querySelector(".place-choices");
  const checked = () => list().querySelector(":checked");
  let ofPhoto = Promise.resolve({});
  let chosen; // The radio button that the author chose, and the text that it was chosen for.
  let latest;
  let timer;
  let hasFailed = false;

  async function ask(fields) {
    const body = new FormData();
    const all = { csrfmiddlewaretoken: csrf.value, post: form.dataset.post, ...fields };
    Object.entries(all).forEach(([name, value]) => body.append(name, value ?? ""));
    const headers = { Accept: "application/json" }; // Or an ended session would be redirected.
    try {
      const reply = await fetch(form.dataset.places, { method: "POST", body, headers });
      return choicesIn(new DOMParser().parseFromString(await reply.text(), "text/html"));
    } catch {
      return null;
    }
  }

  function remember(radio) {
    chosen = { radio, typed: near.value.trim() };
  }

  /** Shows a list, with the author's choice in place of the server's default. */
  function show(choices) {
    list().replaceWith(choices);
    for (const radio of choices.elements) radio.required = true;
    if (!chosen) return;
    const spot = choices.querySelector("[data-kind=spot]");
    if (spot) spot.checked = false;
    if (chosen.typed !== near.value.trim()) return;
    const { value, dataset } = chosen.radio;
    let radio = [...choices.elements].find((one) => one.value === value);
    if (dataset.kind === "town") radio ??= choices.querySelector("[data-kind=town]");
    if (!radio && dataset.kind === "spot") return; // It was the spot of another photo.
    if (!radio) {
      radio = chosen.radio;
      choices.querySelector("legend").after(radio.closest("label"));
      choices.hidden = false;
    }
    radio.checked = true;
    remember(radio);
  }

  /** Takes away all but the author's choice. */
  function clear() {
    clearTimeout(timer);
    timer = latest = null;
    const empty = list().cloneNode();
    empty.append(list().querySelector("legend"));
    empty.hidden = true;
    show(empty);
  }

  function refresh() {
    clear();
    const asking = (latest = ofPhoto.then(async (taken) => {
      const origin = lat.value ? { lat: lat.value, lon: lon.value } : taken;
      const choices = origin && (await ask({ near: near.value, lat: origin.lat, lon: origin.lon }));
      if (latest !== asking) return;
      hasFailed = !choices;
      if (choices) show(choices);
    }));
  }

  function readPhoto() {
    const [file] = photo?.validity.valid ? photo.files : [];
    const notes = file?.type === "image/jpeg" ? file.slice(0, MAX_EXIF_BYTES) : file;
    ofPhoto = notes ? ask({ photo: notes }).then((choices) => choices?.dataset) : Promise.resolve({});
    refresh();
  }

  function setPosition(coords) {
    lat.value = coords?.latitude ?? "";
    lon.value = coords?.longitude ?? "";
    near.placeholder = coords ? locate.dataset.found : "";
    locate.setAttribute("aria-pressed", Boolean(coords));
    refresh();
  }

  function togglePosition() {
    if (lat.value) return setPosition(null);
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => {
        near.value = "";
        setPosition(coords);
      },
      () => showProblem(locate.dataset.failed),
      { enableHighAccuracy: true, timeout: 15000, maximumAge: 30000 },
    );
  }

  if (checked()) remember(checked()); // The form has come back, as a draft or refused.
  form.addEventListener("click", ({ target }) => target.name === "place" && remember(target));
  locate.hidden = !(navigator.geolocation && isSecureContext);
  locate.addEventListener("click", togglePosition);
  photo?.addEventListener("change", readPhoto);
  near.addEventListener("input", () => {
    clear();
    timer = setTimeout(refresh, TYPING_PAUSE_MS);
  });
  if (photo?.files.length) readPhoto(); // It was chosen before this script came.
  if (lat.value) setPosition({ latitude: lat.value, longitude: lon.value });
  else if (near.value || form.dataset.post) refresh();

  return {
    /** Returns the value of the place that is shown as chosen, if any is. */
    value: () => checked()?.value,
    /** Resolves once the list fits what the form holds. A lookup that failed is tried again. */
    async settled() {
      if (timer) refresh();
      await latest;
      if (hasFailed) readPhoto();
      await latest;
    },
    /** Takes the choices from a page that refused the post, unless one is chosen already. */
    adopt(page) {
      const choices = choicesIn(page);
      if (choices && !choices.hidden && !checked()) show(choices);
    },
  };
}

function choicesIn(page) {
  return page.querySelector(".place-choices");
}
