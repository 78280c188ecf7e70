// Lists the places that a post may be at, by what is typed, the phone's position or the photo's.

const TYPING_PAUSE_MS = 250;
const MAX_EXIF_BYTES = 512_000; // A JPEG has its metadata first, so the rest need not be sent.

export function placePicker(form, showProblem) {
  const { photo, near, lat, lon, csrfmiddlewaretoken: csrf } = form.elements;
  const locate = form.querySelector(".locate");
  const list = () => form.querySelector(".place-choices");
  let ofPhoto = Promise.resolve({});
  let latest;
  let timer;

  async function ask(fields) {
    const body = new FormData();
    const all = { csrfmiddlewaretoken: csrf.value, post: form.dataset.post, ...fields };
    Object.entries(all).forEach(([name, value]) => body.append(name, value ?? ""));
    const headers = { Accept: "application/json" }; // Or an ended session would be redirected.
    try {
      const reply = await fetch(form.dataset.places, { method: "POST", body, headers });
      return choicesIn(new DOMParser().parseFromString(await reply.text(), "text/html"));
    } catch {
      return null; // The server reads the typed place itself when the post is sent.
    }
  }

  function clear() {
    clearTimeout(timer);
    timer = latest = null;
    list().replaceChildren();
    list().hidden = true;
  }

  function refresh() {
    clear();
    const asking = (latest = ofPhoto.then(async (taken) => {
      const origin = lat.value ? { lat: lat.value, lon: lon.value } : taken;
      const choices = await ask({ near: near.value, lat: origin.lat, lon: origin.lon });
      if (choices && latest === asking) list().replaceWith(choices);
    }));
  }

  function readPhoto() {
    const [file] = photo.validity.valid ? photo.files : [];
    const notes = file?.type === "image/jpeg" ? file.slice(0, MAX_EXIF_BYTES) : file;
    ofPhoto = Promise.resolve(notes && ask({ photo: notes })).then((one) => ({ ...one?.dataset }));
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
    /** Resolves once the list fits what the form holds. */
    settled() {
      if (timer) refresh();
      return latest;
    },
    /** Takes the choices from a page that refused the post, if it has any. */
    adopt(page) {
      const choices = choicesIn(page);
      if (choices && !choices.hidden) list().replaceWith(choices);
    },
  };
}

function choicesIn(page) {
  return page.querySelector(".place-choices");
}
