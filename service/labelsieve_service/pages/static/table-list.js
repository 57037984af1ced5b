// The sortable list of suspects, one page at a time.

import { byId, count, element, percent } from "./dom.js";
import { asDuration, timeFormat } from "./times.js";

const ROWS_A_PAGE = 50;

const SLIPS = {
  decimal: "decimal point",
  unit: "another unit",
  sign: "wrong sign",
  digits: "digits exchanged",
  exchange: "columns exchanged",
  default: "typed many times",
  shift: "shifted block",
};

const exact = (value, result) => timeFormat(result)?.(value) ?? value.toLocaleString("en-US", { maximumSignificantDigits: 15 });

// Enough digits to tell the ends of the row's interval apart.
function rounded(value, result, row) {
  if (result.time_kind) return exact(value, result);
  const { lower, upper } = result;
  const digits = Math.min(12, Math.max(0, 1 - Math.floor(Math.log10(upper[row] - lower[row] || 1))));
  return value.toLocaleString("en-US", { maximumFractionDigits: digits });
}

const COLUMNS = [
  { title: "Row", key: (_, row) => row, text: (_, row) => count(row + 1) },
  { title: "Given", key: (r, row) => r.labels[row], text: (r, row) => exact(r.labels[row], r) },
  { title: "Suggested", key: (r, row) => r.suggested[row], text: (r, row) => (r.slip[row] ? exact : rounded)(r.suggested[row], r, row) },
  { title: "Slip", key: (r, row) => Object.keys(SLIPS).indexOf(r.slip[row]), text: (r, row) => SLIPS[r.slip[row]] ?? "" },
  { title: "Rows like it have", key: (r, row) => r.lower[row], text: (r, row) => `${rounded(r.lower[row], r, row)} to ${rounded(r.upper[row], r, row)}` },
  { title: "Off by", key: (r, row) => r.noise[row], text: (r, row) => (r.time_kind ? asDuration : rounded)(r.noise[row], r, row) },
  { title: "Chance wrong", key: (r, row) => r.score[row], text: (r, row) => (r.probability[row] > 0.99 ? "over 99%" : percent(r.probability[row])) },
];

let result, rows, start;
let [sortedBy, direction] = [COLUMNS.at(-1), -1];

export function showSuspects(newResult, flagged) {
  [result, rows] = [newResult, [...flagged]];
  sort();
}

function sort() {
  rows.sort((a, b) => direction * (sortedBy.key(result, a) - sortedBy.key(result, b)));
  COLUMNS.forEach((column, at) => (byId("heads").children[at].ariaSort = column === sortedBy ? (direction > 0 ? "ascending" : "descending") : null));
  showPage(0);
}

function showPage(first) {
  start = first;
  const page = rows.slice(start, start + ROWS_A_PAGE);
  byId("suspects").replaceChildren(...page.map((row) => element("tr", {}, ...COLUMNS.map(({ text }) => element("td", {}, text(result, row))))));
  byId("shown").textContent = rows.length ? `${count(start + 1)} to ${count(start + page.length)} of ${count(rows.length)}` : "None at this cut";
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + page.length >= rows.length;
}

for (const column of COLUMNS) {
  const onclick = () => {
    [sortedBy, direction] = [column, column === sortedBy ? -direction : 1];
    sort();
  };
  byId("heads").append(element("th", {}, element("button", { onclick }, column.title)));
}
byId("previous").onclick = () => showPage(start - ROWS_A_PAGE);
byId("next").onclick = () => showPage(start + ROWS_A_PAGE);
