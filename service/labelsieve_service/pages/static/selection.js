// Which item the keys and buttons act on. It is always the one in the focus panel.

import { decisionOf, show, shownRows, state } from "./state.js";

export const CARDS_A_PAGE = 48;

export function select(row, { reveal = true } = {}) {
  const page = row === null ? state.page : Math.floor(shownRows().indexOf(row) / CARDS_A_PAGE);
  document.getElementById("other")?.form.reset();
  show({ selected: row, seenStamp: decisionOf(row)?.stamp, page: Math.max(0, page), question: null, enlarged: null });
  const [cards, card] = [document.getElementById("cards"), document.querySelector("#cards [aria-current=true]")];
  if (card && cards.scrollHeight > cards.clientHeight) card.scrollIntoView({ block: "nearest" });
  document.querySelector("#focus .evidence")?.scrollTo(0, 0);
  if (reveal) revealFocus();
}

export function selectFirstOpen(options) {
  const rows = shownRows();
  state.page = 0;
  select((state.tab === "decisions" ? rows[0] : rows.find((row) => !decisionOf(row))) ?? null, options);
}

export function selectNextOpen() {
  const rows = shownRows();
  const at = rows.indexOf(state.selected) + 1;
  select([...rows.slice(at), ...rows.slice(0, at)].find((row) => !decisionOf(row)) ?? null);
}

export function move(steps) {
  const rows = shownRows();
  const at = state.selected === null ? 0 : rows.indexOf(state.selected) + steps;
  select(rows[Math.max(0, Math.min(rows.length - 1, at))] ?? null);
}

// Returns whether it had to scroll.
export function revealFocus() {
  const [panel, bar] = [document.getElementById("focus"), document.getElementById("bar")];
  if (!panel) return false;
  const { top, height } = panel.getBoundingClientRect();
  const ceiling = bar.getBoundingClientRect().bottom;
  if (top > ceiling - height / 2 && top < innerHeight - Math.min(height, innerHeight / 2)) return false;
  const before = scrollY;
  scrollBy(0, top - bar.offsetHeight - 8);
  return Math.abs(scrollY - before) > 1;
}
