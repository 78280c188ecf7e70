// The list of cards while results arrive.
//
// Until the user touches it, points at it or scrolls, it follows the ranking. From then on it is
// held: every card on or above the screen stays as it is, newcomers go below those, and a button
// offers the true order.

const GLIDE_MS = 250;
// A tap that comes this soon after a move was aimed at what stood there before.
const REACTION_MS = 450;

export class PlaceList {
  #element;
  #reorderButton;
  #onChange;
  #newest = new Map();
  #order = [];
  #held = false;
  #movingTimer;

  constructor(element, reorderButton, onChange) {
    this.#element = element;
    this.#reorderButton = reorderButton;
    this.#onChange = onChange;
    const hold = () => (this.#held = true);
    for (const type of ["pointerdown", "pointermove", "focusin"]) element.addEventListener(type, hold);
    for (const type of ["wheel", "touchmove"]) addEventListener(type, hold, { passive: true });
    reorderButton.addEventListener("click", () => {
      this.#show(this.#ranked());
      scrollTo(0, 0);
      element.parentElement.scrollTo(0, 0);
    });
  }

  get cards() {
    return [...this.#element.children];
  }

  /** A new search has begun. If it only lengthens this one, the cards stay in use. */
  begin({ lengthening }) {
    this.#held = lengthening;
    this.#reorderButton.hidden = true;
    this.#newest = new Map(lengthening ? this.cards.map((card) => [card.dataset.id, card]) : []);
    this.#element.classList.toggle("outdated", !lengthening);
  }

  /** `changed` holds HTML by id, and `order` all the ids, best first. */
  update(changed, order) {
    for (const [id, html] of Object.entries(changed)) this.#newest.set(id, parse(html));
    this.#order = order;
    if (this.#element.classList.contains("outdated")) {
      this.#element.classList.remove("outdated");
      this.#held = false;
      this.#element.replaceChildren();
      this.#element.parentElement.scrollTo(0, 0);
    }
    const kept = this.#held || scrollY > 0 ? this.cards.filter(isReached) : [];
    const keptIds = new Set(kept.map((card) => card.dataset.id));
    this.#show([...kept, ...this.#ranked().filter((card) => !keptIds.has(card.dataset.id))]);
  }

  /** Runs `change`, which may alter what stands above the list, and keeps a held list in place. */
  steadily(change) {
    const top = () => this.#element.getBoundingClientRect().top;
    const before = top();
    change();
    if (this.#held && !this.#element.classList.contains("outdated")) scrollBy(0, top() - before);
  }

  #ranked() {
    return this.#order.map((id) => this.#newest.get(id));
  }

  #show(cards) {
    const old = this.cards;
    const ids = cards.map((card) => card.dataset.id);
    this.#reorderButton.hidden = ids.join() === this.#order.join();
    if (cards.length === old.length && cards.every((card, at) => card === old[at])) return;

    const tops = new Map(old.filter(isReached).map((card) => [card.dataset.id, card.offsetTop]));
    old.filter((card) => !cards.includes(card)).forEach((card) => card.remove());
    cards.forEach((card, at) => {
      const present = this.#element.children[at] ?? null;
      if (card !== present) this.#element.insertBefore(card, present);
    });
    if (!this.#held) this.#glide(cards, tops);
    this.#onChange();
  }

  #glide(cards, tops) {
    const shift = (card) => (tops.get(card.dataset.id) ?? card.offsetTop) - card.offsetTop;
    const moved = cards.filter(shift);
    if (!moved.length) return;
    this.#element.classList.add("moving");
    clearTimeout(this.#movingTimer);
    this.#movingTimer = setTimeout(() => this.#element.classList.remove("moving"), REACTION_MS);
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const card of moved) {
      card.animate({ translate: [`0 ${shift(card)}px`, "0 0"] }, { duration: GLIDE_MS, easing: "ease-out" });
    }
  }
}

function isReached(card) {
  const { top, left } = card.getBoundingClientRect();
  return top < innerHeight && left < innerWidth;
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}
