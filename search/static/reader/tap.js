// Tap to read. The server has given each paragraph the number of its text, in data-text.

const whole = document.getElementById("whole");
const dialog = document.getElementById("selection");
const shown = document.getElementById("selected-text");
const paragraphs = [...whole.querySelectorAll("[data-text]")];
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

let current = paragraphs[0];
let selected = [];

function select(paragraph, isInLowerHalf) {
  if (selected.includes(paragraph)) return grow();
  moveTo(paragraph, { preventScroll: true });
  display([paragraph]);
  // The sheet keeps clear of the finger, so that a second tap reaches the paragraph.
  dialog.classList.toggle("above", isInLowerHalf);
  if (!dialog.open) enterSheet();
  dialog.show();
  paragraph.focus({ preventScroll: true });
}

function grow() {
  display(paragraphs.filter((other) => other.dataset.text === current.dataset.text));
  dialog.close();
  dialog.showModal();
  shown.focus();
  // A long text opens where it was tapped.
  const tapped = shown.querySelectorAll("[data-text]")[selected.indexOf(current)];
  tapped.scrollIntoView({ block: tapped.offsetHeight > shown.clientHeight ? "start" : "center" });
}

function display(chosen) {
  mark(chosen);
  const copy = whole.cloneNode(true);
  for (const other of copy.querySelectorAll("[data-text]:not(.selected), hr")) other.remove();
  for (const part of copy.querySelectorAll("blockquote, dl, figure, li, ol, table, tr, ul")) {
    if (!part.matches(".selected") && !part.querySelector(".selected")) part.remove();
  }
  for (const element of copy.querySelectorAll("[id], [tabindex]")) {
    element.removeAttribute("id");
    element.removeAttribute("tabindex");
  }
  shown.replaceChildren(...copy.childNodes);
  shown.scrollTop = 0;
}

function mark(chosen) {
  for (const paragraph of selected) paragraph.classList.remove("selected");
  selected = chosen;
  for (const paragraph of selected) paragraph.classList.add("selected");
}

// The open sheet is a step in the history, so that Back closes it and leaves the page where it is.
function enterSheet() {
  history.scrollRestoration = "manual";
  history.pushState({ isSheet: true }, "");
}

function leaveSheet() {
  if (history.state?.isSheet) history.back();
  else history.scrollRestoration = "auto";
}

// Only one paragraph at a time is a tab stop.
function moveTo(paragraph, focusOptions) {
  current.removeAttribute("tabindex");
  current = paragraph;
  current.tabIndex = 0;
  current.focus(focusOptions);
}

whole.addEventListener("click", (event) => {
  const paragraph = event.target.closest("[data-text]");
  const link = event.target.closest("a");
  if (!paragraph || !getSelection().isCollapsed) return;
  // A finger can hardly miss the links of a link-rich paragraph: they work once it is open.
  const isMenuItem = link?.textContent.trim() === paragraph.textContent.trim();
  const isByKeyboard = event.detail === 0;
  if (link && (isMenuItem || isByKeyboard || event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  select(paragraph, event.clientY > innerHeight / 2);
});

whole.addEventListener("keydown", (event) => {
  if (event.target !== current) return;
  const next = event.key in STEPS && paragraphs[paragraphs.indexOf(current) + STEPS[event.key]];
  if (next) moveTo(next);
  else if (event.key === "Enter") select(current, current.getBoundingClientRect().top > innerHeight / 2);
  else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => event.key === "Escape" && dialog.close());
document.getElementById("grow").addEventListener("click", grow);
document.getElementById("close").addEventListener("click", () => dialog.close());
shown.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/'], a[href^='#'], a[href^='http']");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  history.replaceState(null, "");
  dialog.close();
  location.replace(link.href); // It takes the sheet's place in the history.
});
addEventListener("popstate", () => (dialog.open ? dialog.close() : leaveSheet()));
dialog.addEventListener("close", () => {
  if (dialog.open) return; // It has been opened again, for the whole text.
  mark([]);
  current.focus({ preventScroll: true });
  leaveSheet();
});

leaveSheet(); // After a reload, the sheet is gone but its step is not.

if (current) {
  current.tabIndex = 0;
  document.getElementById("tap-hint").hidden = false;
}
