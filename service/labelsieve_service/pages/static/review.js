// The review page. It shows a decision only once the server has saved it.

import { byId, count, element, percent, request } from "./dom.js";
import { drawFinds, drawLikelihoods } from "./review-plots.js";

let state, shownRound;
let selected = 0;
// Keys can come faster than answers, so each action waits for the one before it.
let queue = Promise.resolve();

function enqueue(action) {
  queue = queue.then(action).catch((error) => (byId("error").textContent = error.message));
}

async function send(path, body) {
  const options = body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  state = await (await request(path, options)).json();
  byId("error").textContent = state.error ?? "";
  if (state.activity) setTimeout(() => enqueue(() => send("state")), 400);
  show();
}

function select(position) {
  selected = Math.max(0, Math.min(state.suspects.length - 1, position));
  [...byId("grid").children].forEach((card, at) => (card.ariaSelected = at === selected));
}

function moveTo(position) {
  select(position);
  byId("grid").children[selected]?.scrollIntoView({ block: "nearest" });
}

const firstOpenFrom = (start) => state.suspects.findIndex((suspect, at) => at >= start && !suspect.decision);

const decide = (labelOf) => async () => {
  const suspect = state.suspects[selected];
  if (!suspect) return;
  await send("decisions", { index: suspect.index, label: labelOf(suspect) });
  moveTo([firstOpenFrom(selected), firstOpenFrom(0), selected].find((at) => at >= 0));
};

async function undo() {
  const before = state.suspects;
  await send("undo", {});
  const undone = state.suspects.findIndex((suspect, at) => suspect.decision !== before[at]?.decision);
  if (undone >= 0) moveTo(undone);
}

function card(suspect, position) {
  const line = (className, text) => element("div", { className, title: text }, text);
  return element(
    "figure",
    { role: "option", onclick: () => enqueue(() => select(position)) },
    element("img", { src: `images/${suspect.index}`, alt: suspect.path, loading: "lazy" }),
    element(
      "figcaption",
      {},
      line("", `Given: ${suspect.given}`),
      line("", `Looks like: ${suspect.suggested} (${percent(suspect.likelihood)})`),
      line("faint", suspect.path),
      line("verdict", ""),
    ),
  );
}

function startRound() {
  const option = (name, value) => element("option", { value }, name);
  byId("grid").replaceChildren(...state.suspects.map(card));
  byId("classes").replaceChildren(...state.classes.map((name) => option("", name)));
  byId("histogram-class").replaceChildren(option("All given classes", ""), ...Object.keys(state.histogram).map((name) => option(name, name)));
  byId("warnings").replaceChildren(...state.warnings.map((message) => element("p", { className: "notice" }, message)));
  select(firstOpenFrom(0));
}

function show() {
  const { activity, suspects, rounds } = state;
  const round = activity ? null : rounds.length;
  if (round !== shownRound) startRound();
  shownRound = round;
  suspects.forEach(({ decision }, at) => {
    byId("grid").children[at].classList.toggle("decided", Boolean(decision));
    byId("grid").children[at].querySelector(".verdict").textContent = decision ?? "";
  });
  const open = suspects.filter((suspect) => !suspect.decision).length;
  byId("headline").textContent = activity ?? `Round ${rounds.length}: ${count(suspects.length - open)} of ${count(suspects.length)} suspects decided`;
  byId("advice").textContent = state.advice;
  byId("next-round").disabled = Boolean(activity);
  byId("next-round").classList.toggle("primary", !activity && !open && !state.is_done);
  byId("toolbar").hidden = !suspects.length;
  byId("plots").hidden = !rounds.length;
  drawPlots();
}

function drawPlots() {
  if (byId("plots").hidden) return;
  const name = byId("histogram-class").value;
  drawLikelihoods(byId("histogram"), name ? [state.histogram[name]] : Object.values(state.histogram));
  drawFinds(byId("finds"), state.rounds);
}

const cardsInARow = () => getComputedStyle(byId("grid")).gridTemplateColumns.split(" ").length;
const ACTIONS = {
  a: decide((suspect) => suspect.suggested),
  k: decide((suspect) => suspect.given),
  d: decide(() => null),
  u: undo,
  n: () => send("rounds", {}),
  arrowleft: () => moveTo(selected - 1),
  arrowright: () => moveTo(selected + 1),
  arrowup: () => moveTo(selected - cardsInARow()),
  arrowdown: () => moveTo(selected + cardsInARow()),
};

document.onkeydown = (event) => {
  const key = event.key.toLowerCase();
  if (key === "escape") return event.target.blur();
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key !== "c" && !Object.hasOwn(ACTIONS, key)) return;
  event.preventDefault();
  if (key === "c") byId("other-class").focus();
  // A key that is held down must not decide a whole round unseen.
  else if (!event.repeat || key.startsWith("arrow")) enqueue(ACTIONS[key]);
};
for (const [id, key] of Object.entries({ accept: "a", keep: "k", discard: "d", undo: "u", "next-round": "n" })) {
  byId(id).onclick = () => enqueue(ACTIONS[key]);
}
byId("other").onsubmit = (event) => {
  event.preventDefault();
  const name = byId("other-class").value;
  byId("other").reset();
  byId("other-class").blur();
  enqueue(decide(() => name));
};
byId("histogram-class").onchange = ({ target }) => {
  target.blur();
  drawPlots();
};
window.onresize = drawPlots;
enqueue(() => send("state"));
