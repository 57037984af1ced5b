// The keyboard.

import { CHOICES, decideAll, decideSelected, enlarge, ifSeen, nextRound, openTab, undo } from "./actions.js";
import { tabs } from "./list.js";
import { move } from "./selection.js";
import { show, state } from "./state.js";
import { inTurn } from "./sync.js";

const cardsInARow = () => getComputedStyle(document.getElementById("cards") ?? document.body).gridTemplateColumns.split(" ").length;

const KEYS = {
  a: ifSeen(() => decideSelected(CHOICES.accept)),
  k: ifSeen(() => decideSelected(CHOICES.keep)),
  d: ifSeen(() => decideSelected(CHOICES.drop)),
  c: () => document.getElementById("other")?.focus(),
  "shift a": () => decideAll("accept"),
  "shift k": () => decideAll("keep"),
  "shift d": () => decideAll("drop"),
  u: undo,
  n: nextRound,
  l: () => (state.enlarged ? show({ enlarged: null }) : enlarge(state.selected)),
  f: () => document.getElementById("search")?.focus(),
  t: () => openTab(tabs()[(tabs().findIndex(({ name }) => name === state.tab) + 1) % tabs().length].name),
  arrowleft: () => inTurn(() => move(-1)),
  arrowright: () => inTurn(() => move(1)),
  arrowup: () => inTurn(() => move(-cardsInARow())),
  arrowdown: () => inTurn(() => move(cardsInARow())),
};

export function onKey(event) {
  const key = `${event.shiftKey ? "shift " : ""}${event.key?.toLowerCase()}`;
  if (key === "escape") {
    event.target.blur();
    return show({ question: null, enlarged: null });
  }
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  const isReady = state.view?.corrections.rounds.length && !state.activity && !state.question;
  if (isTyping || !isReady || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  // A key that is held down must not decide a whole round unseen.
  if (!event.repeat || key.startsWith("arrow")) KEYS[key]();
}
