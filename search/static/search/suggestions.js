// Completes the place field from the gazetteer, as an ARIA combobox.

const TYPING_PAUSE_MS = 120;
const SHORTEST_TEXT = 2;
const MOST_SHOWN = 6;

/** `around` gives the position, if any, whose neighbours come first. */
export function suggestPlaces(input, listbox, { around, onChoose }) {
  let timer;
  let request;
  let active = -1;

  function show(labels) {
    listbox.replaceChildren(...labels.map(option));
    listbox.hidden = !labels.length;
    input.setAttribute("aria-expanded", !listbox.hidden);
    activate(-1);
  }

  function close() {
    clearTimeout(timer);
    request?.abort();
    show([]);
  }

  function activate(index) {
    active = index;
    [...listbox.children].forEach((item, at) => item.setAttribute("aria-selected", at === index));
    input.setAttribute("aria-activedescendant", listbox.children[index]?.id ?? "");
  }

  function choose(item) {
    input.value = item.textContent;
    close();
    onChoose();
  }

  async function ask() {
    request?.abort();
    request = new AbortController();
    const { lat, lon } = around() ?? {};
    const position = lat && { lat, lon };
    const query = new URLSearchParams({ q: input.value, ...position });
    try {
      const response = await fetch(`${input.dataset.suggest}?${query}`, { signal: request.signal });
      const { features = [] } = await response.json();
      show(features.slice(0, MOST_SHOWN).map((place) => place.properties.geocoding.label));
    } catch {
      // Superseded or offline: the field works as plain text.
    }
  }

  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", listbox.id);
  close();

  input.addEventListener("input", () => {
    clearTimeout(timer);
    if (input.value.trim().length < SHORTEST_TEXT) close();
    else timer = setTimeout(ask, TYPING_PAUSE_MS);
  });
  input.addEventListener("keydown", (event) => {
    const count = listbox.children.length;
    if (!count) return;
    if (event.key === "ArrowDown") activate((active + 1) % count);
    else if (event.key === "ArrowUp") activate((Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && active >= 0) choose(listbox.children[active]);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  // Or the field would lose focus, and close the list, before the click.
  listbox.addEventListener("mousedown", (event) => event.preventDefault());
  listbox.addEventListener("click", ({ target }) => target.closest("li") && choose(target.closest("li")));
}

function option(label, index) {
  const item = document.createElement("li");
  const name = document.createElement("b");
  item.id = `suggestion-${index}`;
  item.setAttribute("role", "option");
  name.textContent = label.split(",")[0];
  item.append(name, label.slice(name.textContent.length));
  return item;
}
