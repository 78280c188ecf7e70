// The list of cards while results arrive.
//
// For a moment it follows the ranking. Once there has been time to start reading, or it is touched,
// it is held: the cards on or above the screen keep their order, newcomers go below those, and a
// button offers the true order. A held card still gains whatever is learnt of its place,
// but keeps its height: what does not fit is shown when the card is opened.

const HOLD_ORDER_AFTER_MS = 400;

export class PlaceList {
  #element;
  #reorderButton;
  #onChange;
  #cards = new Map();
  #order = [];
  #held = false;
  #glance;
  #touched;
  #pressed;
  #waiting = new Map();

  /** `onChange` is told whether the list is a new one, or has been put in a new order. */
  constructor(element, reorderButton, onChange) {
    this.#element = element;
    this.#reorderButton = reorderButton;
    this.#onChange = onChange;
    for (const type of ["pointerdown", "pointermove", "focusin"]) {
      element.addEventListener(type, ({ target }) => {
        this.#held = true;
        this.#touched = target.closest(".place");
        if (type === "pointerdown") this.#pressed = this.#touched;
      });
    }
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => this.#release());
    reorderButton.addEventListener("click", () => {
      for (const card of this.#shown) card.classList.remove("held", "cramped");
      this.#arrange(this.#ranked());
      scrollTo(0, 0);
      onChange({ reordered: true });
    });
  }

  get #shown() {
    return [...this.#element.children];
  }

  get #ids() {
    return this.#shown.map((card) => card.dataset.id).join();
  }

  get #isOutdated() {
    return this.#element.classList.contains("outdated");
  }

  /** A new search has begun. If it only lengthens this one, the cards stay in use. */
  begin({ lengthening }) {
    clearTimeout(this.#glance);
    this.#glance = undefined;
    this.#held = lengthening;
    this.#reorderButton.hidden = true;
    this.#waiting.clear();
    this.#cards = new Map(lengthening ? this.#shown.map((card) => [card.dataset.id, card]) : []);
    this.#element.classList.toggle("outdated", !lengthening);
  }

  /** `changed` holds HTML by id, and `order` all the ids, best first. */
  update(changed, order) {
    const isNew = this.#isOutdated || !this.#shown.length;
    if (isNew) {
      this.#element.classList.remove("outdated");
      this.#element.replaceChildren();
      this.#held = false;
    }
    this.#order = order;
    const before = this.#ids;
    const kept = new Set(this.#held || scrollY > 0 ? this.#shown.filter(isReached) : []);
    this.steadily(() => {
      for (const [id, html] of Object.entries(changed)) this.#take(id, parse(html));
      this.#arrange([...new Set([...kept, ...this.#ranked()])]);
    });
    if (order.length) this.#glance ??= setTimeout(() => (this.#held ||= !document.hidden), HOLD_ORDER_AFTER_MS);
    if (isNew || Object.keys(changed).length || before !== this.#ids) this.#onChange({ isNew: isNew || !kept.size });
  }

  /** Runs `change`, which may alter heights, and keeps the card that is being read in place. */
  steadily(change) {
    const inUse = this.#touched?.isConnected && isOnScreen(this.#touched) ? this.#touched : null;
    const anchor = this.#isOutdated ? null : (inUse ?? (scrollY > 0 && this.#shown.find(isOnScreen)));
    const before = anchor && anchor.getBoundingClientRect().top;
    change();
    const shift = anchor && anchor.getBoundingClientRect().top - before;
    if (shift) scrollBy(0, shift);
  }

  #ranked() {
    return this.#order.map((id) => this.#cards.get(id));
  }

  #take(id, fresh) {
    const card = this.#cards.get(id);
    if (!card) this.#cards.set(id, fresh);
    // A tap is lost if what it began on is gone when it ends.
    else if (card === this.#pressed) this.#waiting.set(id, fresh);
    else if (this.#held && isOnScreen(card)) keepingHeight(card, () => renew(card, fresh));
    else renew(card, fresh);
  }

  #release() {
    this.#pressed = undefined;
    setTimeout(() => {
      const waiting = [...this.#waiting];
      this.#waiting.clear();
      this.steadily(() => waiting.forEach(([id, fresh]) => this.#take(id, fresh)));
    });
  }

  #arrange(cards) {
    this.#shown.filter((card) => !cards.includes(card)).forEach((card) => card.remove());
    cards.forEach((card, at) => {
      const present = this.#element.children[at] ?? null;
      if (card !== present) this.#element.insertBefore(card, present);
    });
    this.#reorderButton.hidden = this.#ids === this.#order.join();
  }
}

/** Gives a card new contents, and keeps what the user has done to it. */
function renew(card, fresh) {
  const controls = () => [...card.querySelectorAll("a, button, summary")];
  const { activeElement } = document;
  const focused = card.contains(activeElement) && activeElement.textContent;
  const saveButton = card.querySelector("button.save");
  if (saveButton) fresh.querySelector("button.save")?.replaceWith(saveButton);
  fresh.querySelector("details").open = card.querySelector("details").open;
  delete card.dataset.approximate;
  Object.assign(card.dataset, fresh.dataset);
  card.replaceChildren(...fresh.children);
  if (focused) (controls().find((one) => one.textContent === focused) ?? controls()[0]).focus({ preventScroll: true });
}

/** Runs `change` on a card that may be being read, and holds the card to the height that it had. */
function keepingHeight(card, change) {
  if (card.querySelector("details").open) return change();
  const { height } = card.getBoundingClientRect();
  card.classList.remove("held", "cramped");
  change();
  card.classList.toggle("cramped", card.getBoundingClientRect().height > height);
  card.classList.add("held");
  card.style.setProperty("--held-height", `${height}px`);
}

function isReached(card) {
  const { top, left } = card.getBoundingClientRect();
  return top < innerHeight && left < innerWidth;
}

function isOnScreen(card) {
  return isReached(card) && card.getBoundingClientRect().bottom > 0;
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}
