// What the page knows, and what follows from it.

import { labelText } from "./labels.js";

export const NO_FILTER = { text: "", given: "", suggested: "", least: 0, isFlagged: false };

export const state = {
  // From the host: the cards and rounds, the decisions, and any work under way.
  view: null,
  decisions: [],
  revision: null,
  activity: null,
  error: "",
  isOffline: false,
  // This tab's own.
  tab: "suspects",
  filter: NO_FILTER,
  selected: null,
  // Of the selected item's decision, when it was selected.
  seenStamp: undefined,
  page: 0,
  question: null,
  enlarged: null,
  plotted: "",
};

let draw, suspectByRow, searchTexts;
let decisionByRow = new Map();

export const onShow = (how) => (draw = how);

export function show(changes = {}) {
  Object.assign(state, changes);
  draw();
}

export function setView(view) {
  const mentioned = (view?.corrections.rounds ?? []).flatMap((round) => [...round.unjudged, ...round.suspects]);
  [state.view, suspectByRow, searchTexts] = [view, new Map(mentioned.map((one) => [one.row, one])), new Map()];
}

export function setDecisions(decisions) {
  [state.decisions, decisionByRow] = [decisions, new Map(decisions.map((one) => [one.row ?? one.stamp, one]))];
}

export const cardOf = (row) => state.view.cards[row];
export const decisionOf = (row) => decisionByRow.get(row);
export const suspectOf = (row) => suspectByRow.get(row);
export const lastRound = () => state.view.corrections.rounds.at(-1);
export const unmatched = () => state.decisions.filter((one) => one.row === null);

export function rowsOf(tab) {
  const items = { suspects: lastRound()?.suspects, decisions: state.decisions, unjudged: lastRound()?.unjudged }[tab];
  return (items ?? []).map((one) => one.row).filter((row) => row !== null && cardOf(row));
}

function searchText(row) {
  if (!searchTexts.has(row)) {
    const [{ item, cells }, suspect] = [cardOf(row), suspectOf(row)];
    searchTexts.set(row, [item.path, item.given, suspect?.suggested, suspect?.reason, ...cells].join("\n").toLowerCase());
  }
  return searchTexts.get(row);
}

export function shownRows() {
  const { text, given, suggested, least, isFlagged } = state.filter;
  const has = (label, name) => !name || [label].flat().includes(name);
  return rowsOf(state.tab).filter((row) => {
    const suspect = suspectOf(row);
    const isLikely = (suspect?.probability ?? 0) >= least && (!isFlagged || suspect?.is_flagged);
    const hasClasses = has(cardOf(row).item.given, given) && has(suspect?.suggested, suggested);
    return isLikely && hasClasses && (!text || searchText(row).includes(text.toLowerCase()));
  });
}

export const isChange = ({ label, given }) => JSON.stringify(label) !== JSON.stringify(given);

export function verdictOf(decision) {
  if (!decision) return "";
  if (decision.label === null) return "Dropped";
  return isChange(decision) ? `Now ${labelText(decision.label)}` : "Kept";
}
