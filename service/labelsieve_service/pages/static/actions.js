// What a person can do. A decision is shown only once the host has stored it.

import * as host from "../host.js";
import { readLabel } from "./labels.js";
import { revealFocus, select, selectFirstOpen, selectNextOpen } from "./selection.js";
import { cardOf, decisionOf, show, shownRows, state, suspectOf, verdictOf } from "./state.js";
import { inTurn, sync } from "./sync.js";
import { counted, newId, save, withEnding } from "./words.js";

const MOST_CHANGES_KEPT_TO_UNDO = 10_000;

// From a row, its new label: null to drop it, and undefined where there is none to give.
export const CHOICES = {
  accept: (row) => (suspectOf(row)?.suggested === "" ? undefined : suspectOf(row)?.suggested),
  keep: (row) => cardOf(row).item.given,
  drop: () => null,
};

// Each tab undoes only what it did itself, and in this round. An earlier round's item would be left in no list.
const undoKey = () => `undo ${state.view.edition} ${state.view.corrections.rounds.length}`;
const undoSteps = () => JSON.parse(sessionStorage.getItem(undoKey()) ?? "[]");
export const canUndo = () => (sessionStorage.getItem(undoKey()) ?? "[]") !== "[]";

function keepUndoSteps(steps) {
  while (steps.length > 1 && steps.flat().length > MOST_CHANGES_KEPT_TO_UNDO) steps.shift();
  try {
    sessionStorage.setItem(undoKey(), JSON.stringify(steps));
  } catch {
    sessionStorage.removeItem(undoKey());
  }
}

// Returns whether all of them held.
async function send(changes) {
  const refused = await host.change(state.view.edition, changes);
  await sync();
  show({ error: refused ? `Another tab has changed ${counted(refused, "item")} meanwhile; that was left as it is now.` : "" });
  return !refused;
}

async function decide(rows, labelOf) {
  const round = state.view.corrections.rounds.length;
  const changes = rows
    .filter((row) => labelOf(row) !== undefined)
    .map((row) => ({
      row,
      expected: decisionOf(row)?.stamp ?? null,
      decision: { ...cardOf(row).item, label: labelOf(row), round, stamp: newId() },
    }));
  if (!changes.length) return false;
  const inverse = changes.map(({ row, decision }) => ({ row, expected: decision.stamp, decision: decisionOf(row) ?? null }));
  const hasHeld = await send(changes);
  const held = inverse.filter(({ row, expected }) => decisionOf(row)?.stamp === expected);
  if (held.length) keepUndoSteps([...undoSteps(), held]);
  show();
  return hasHeld;
}

const canDecide = () => state.view && !state.activity;

export function decideSelected(labelOf) {
  const seenView = state.view?.id;
  return inTurn(async () => {
    const row = state.selected;
    if (!canDecide() || row === null || state.view.id !== seenView) return;
    if (decisionOf(row)?.stamp !== state.seenStamp) {
      show({ error: `Another tab has just decided on this one. To overrule “${verdictOf(decisionOf(row)) || "Undecided"}”, choose again.` });
    } else if ((await decide([row], labelOf)) && state.tab !== "decisions") return selectNextOpen();
    state.seenStamp = decisionOf(row)?.stamp;
  });
}

export function decideTyped(text) {
  const { label, unknown, error } = readLabel(text, state.view);
  if (error) return show({ error });
  const apply = () => {
    document.activeElement.blur();
    decideSelected(() => label);
  };
  if (unknown) ask(`The data has no “${unknown}”. Add it?`, apply);
  else if (!label.length) ask("Remove all its tags?", apply);
  else apply();
}

export const bulkRows = () => shownRows().filter((row) => state.tab === "decisions" || !decisionOf(row));

export function decideAll(choice) {
  const rows = bulkRows().filter((row) => CHOICES[choice](row) !== undefined);
  if (!canDecide() || !rows.length) return;
  const right = Math.round(rows.reduce((sum, row) => sum + 1 - (suspectOf(row)?.probability ?? 1), 0));
  const verb = { accept: "Accept the suggestion for", keep: "Keep", drop: "Drop" }[choice];
  const caution = choice !== "keep" && right ? ` About ${counted(right, "label")} among them may be right.` : "";
  const stamps = new Map(rows.map((row) => [row, decisionOf(row)?.stamp]));
  ask(`${verb} ${counted(rows.length, "item")}?${caution}`, () =>
    inTurn(async () => {
      await decide(rows.filter((row) => decisionOf(row)?.stamp === stamps.get(row)), CHOICES[choice]);
      selectFirstOpen();
    }),
  );
}

export function ask(text, onYes) {
  show({ question: { text, onYes } });
  document.getElementById("yes").focus();
}

export const undo = () =>
  inTurn(async () => {
    const steps = canDecide() ? undoSteps() : [];
    const step = steps.pop()?.filter(({ row }) => cardOf(row));
    if (!step?.length) return;
    await send(step);
    keepUndoSteps(steps);
    if (shownRows().includes(step[0].row)) select(step[0].row);
    else selectFirstOpen();
  });

export const nextRound = () =>
  inTurn(async () => {
    if (!canDecide()) return;
    state.error = "";
    await host.startRound();
    await sync();
  });

export async function cancel() {
  await host.cancel().catch((error) => show({ error: error.message }));
  inTurn(sync);
}

export async function download(valuesAlone = false) {
  const { name, corrections, columns } = state.view;
  try {
    const response = await host.download(valuesAlone);
    const column = corrections.label_names.length === 1 ? `-${corrections.label_names[0]}` : "";
    save(await response.blob(), withEnding(name, `${column}-corrected`, response.headers.get("Labelsieve-Ending")));
  } catch (error) {
    if (error.name === "AbortError") return;
    show({ error: error.message });
    if (error.status === 400 && columns.length && !valuesAlone) ask("Download the values alone, as CSV?", () => download(true));
  }
  inTurn(sync);
}

export function saveDecisions() {
  const content = JSON.stringify({ ...state.view.corrections, decisions: state.decisions }, null, 1);
  save(new Blob([content]), `${state.view.name}.corrections.json`);
}

export async function enlarge(row) {
  if (row === null || !state.view.has_images) return;
  try {
    show({ enlarged: { row, url: await host.largePicture(row) } });
  } catch (error) {
    if (error.name !== "AbortError") show({ error: error.message });
  }
}

export function openTab(tab) {
  state.tab = tab;
  selectFirstOpen({ reveal: false });
}

export function setFilter(changes) {
  state.filter = { ...state.filter, ...changes };
  selectFirstOpen({ reveal: false });
}

// The second click of a double click would land on the next item.
export const once = (action) => (event) => event.detail < 2 && action();

// A key must not decide on an item that is off the screen.
export const ifSeen = (action) => () => revealFocus() || action();
