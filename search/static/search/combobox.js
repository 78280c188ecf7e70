// Makes a text field an ARIA combobox, whose options follow what is typed.

const TYPING_PAUSE_MS = 120;

/** `optionsFor` gets the text and an abort signal, and gives list items. `onChoose` gets one. */
export function combobox(input, listbox, { optionsFor, onChoose }) {
  let timer;
  let request;
  let active = -1;

  function show(options) {
    options.forEach((option, at) => {
      option.id = `${listbox.id}-${at}`;
      option.setAttribute("role", "option");
    });
    listbox.replaceChildren(...options);
    listbox.hidden = !options.length;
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

  function choose(option) {
    close();
    onChoose(option);
  }

  async function ask() {
    request?.abort();
    const { signal } = (request = new AbortController());
    // Offline, the field works as plain text.
    const options = await optionsFor(input.value.trim(), signal).catch(() => []);
    if (!signal.aborted) show(options);
  }

  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", listbox.id);
  close();

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(ask, TYPING_PAUSE_MS);
  });
  // Focus alone opens nothing: the page sets it too, and the options would cover its message.
  input.addEventListener("click", () => input.value || ask());
  input.addEventListener("keydown", (event) => {
    const count = listbox.children.length;
    if (!count) return void (event.key === "ArrowDown" && ask());
    if (event.key === "ArrowDown") activate((active + 1) % count);
    else if (event.key === "ArrowUp") activate((Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && active >= 0) choose(listbox.children[active]);
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  // Otherwise the field would lose focus, and close the list, before the click.
  listbox.addEventListener("mousedown", (event) => event.preventDefault());
  listbox.addEventListener("click", ({ target }) => target.closest("li") && choose(target.closest("li")));
}
