// The item to decide on, beside the trusted ones like it.

import { CHOICES, canUndo, decideSelected, decideTyped, download, enlarge, nextRound, once, undo } from "./actions.js";
import { advice } from "./bar.js";
import { EXAMPLES, labelText } from "./labels.js";
import { cardOf, decisionOf, lastRound, show, state, suspectOf, verdictOf } from "./state.js";
import { html } from "./vendor/lit-html.js";
import { chance } from "./words.js";

const LONG_CELL = 60;

const placeOf = ({ item, line }) => (line === null || state.view.has_images ? item.path : `${item.path} (line ${line})`);
const undoButton = () => html`<button id="undo" ?disabled=${!canUndo()} @click=${once(undo)}>Undo <kbd>U</kbd></button>`;

// A trusted item's label, as it stands after any correction.
function labelButton(row) {
  const label = decisionOf(row)?.label ?? cardOf(row).item.given;
  return html`<button class="link" title="Use this label" @click=${once(() => decideSelected(() => label))}>${labelText(label)}</button>`;
}

const labelCell = (row, at) => (at ? labelButton(row) : html`<strong class="given">${labelText(cardOf(row).item.given)}</strong>`);

const picturesView = (rows) => html`
  <div class="pictures">
    ${rows.map(
      (row, at) => html`
        <figure>
          ${cardOf(row).picture
            ? html`<button title="Enlarge" @click=${() => enlarge(row)}><img src=${cardOf(row).picture} alt=${cardOf(row).item.path}></button>`
            : html`<p class="faint">No picture</p>`}
          <figcaption>
            ${at ? "Like it:" : "Given:"} ${labelCell(row, at)}
            ${at ? html`<div class="faint">${cardOf(row).item.path}</div>` : html`<kbd title="Enlarge">L</kbd>`}
          </figcaption>
        </figure>
      `,
    )}
  </div>
`;

function cellsView(rows) {
  const { columns, corrections, has_images } = state.view;
  const isProse = rows.some((row) => cardOf(row).cells.some((cell) => cell.length > LONG_CELL));
  return html`
    <table class=${isProse ? "cells prose" : "cells"}>
      <tr>
        <td></td>
        ${rows.map((row, at) => html`<th scope="col">${at ? "Like it" : "This one"}${at && !has_images ? html`<div class="faint">${cardOf(row).item.path}</div>` : ""}</th>`)}
      </tr>
      <tr class="labels">
        <th scope="row">${corrections.label_names.length === 1 ? corrections.label_names[0] : "label"}</th>
        ${rows.map((row, at) => html`<td>${labelCell(row, at)}</td>`)}
      </tr>
      ${columns.map((name, at) => html`<tr><th scope="row">${name}</th>${rows.map((row) => html`<td>${cardOf(row).cells[at]}</td>`)}</tr>`)}
    </table>
  `;
}

// It only fills in the field, since a list also changes with each arrow key.
function pick({ target }) {
  const [name, input] = [target.value, document.getElementById("other")];
  if (state.view.corrections.kind === "classes") return (input.value = name);
  target.value = "";
  const tags = new Set(input.value ? input.value.split(",").map((tag) => tag.trim()) : [cardOf(state.selected).item.given || []].flat());
  if (!tags.delete(name)) tags.add(name);
  input.value = [...tags].join(", ");
}

function otherView() {
  const { classes, corrections } = state.view;
  const submit = (event) => {
    event.preventDefault();
    decideTyped(event.target.other.value);
  };
  const options = classes.map((name) => html`<option value=${name}>${name}</option>`);
  return html`
    <form class="row" @submit=${submit}>
      <label for="other">Other <kbd>C</kbd></label>
      <input id="other" class="grow" type="text" list="classes" autocomplete="off" placeholder=${EXAMPLES[corrections.kind] ?? (corrections.kind === "tags" ? "tag, tag" : "class")}>
      <datalist id="classes">${options}</datalist>
      ${classes.length
        ? html`<select id="pick" aria-label="Pick one" @change=${pick}>
            <option value="">${corrections.kind === "tags" ? "Add or remove…" : "Pick…"}</option>${options}
          </select>`
        : ""}
      <button id="set">Set</button>
    </form>
  `;
}

function itemView(row) {
  const [card, suspect, suggested] = [cardOf(row), suspectOf(row), CHOICES.accept(row)];
  const isTrusted = (other) => other !== null && cardOf(other) && decisionOf(other)?.label !== null;
  const rows = [row, ...(suspect?.similar ?? []).map((one) => one.row).filter(isTrusted)];
  const choose = (choice) => once(() => decideSelected(CHOICES[choice]));
  return html`
    <div class="row">
      <h2 class="grow">${placeOf(card)}</h2>
      ${suspect?.probability ? html`<span class=${suspect.is_flagged ? "alarm" : "faint"}>${chance(suspect.probability)} likely wrong</span>` : ""}
      <span class="verdict">${verdictOf(decisionOf(row))}</span>
    </div>
    <p id="reason">${suspect?.reason}</p>
    <div class="evidence" tabindex="0" aria-label="The item, and trusted ones like it">
      ${state.view.has_images ? picturesView(rows) : ""} ${state.view.columns.length ? cellsView(rows) : ""}
    </div>
    <div class="choices">
      <div class="row">
        ${suggested === undefined ? "" : html`<button id="accept" class=${suspect.is_flagged ? "primary" : ""} @click=${choose("accept")}>Accept ${labelText(suggested)} <kbd>A</kbd></button>`}
        <button id="keep" @click=${choose("keep")}>Keep <kbd>K</kbd></button>
        <button id="drop" @click=${choose("drop")}>Drop <kbd>D</kbd></button>
        ${undoButton()}
      </div>
      ${otherView()}
    </div>
  `;
}

function endView() {
  const { text, isDone } = advice();
  return html`
    <p id="advice">${text}</p>
    ${lastRound().warnings.map((warning) => html`<p class="notice">${warning}</p>`)}
    <div class="row">
      <button class=${isDone ? "" : "primary"} @click=${once(nextRound)}>Next round <kbd>N</kbd></button>
      <button class=${isDone ? "primary" : ""} @click=${once(() => download())}>Download corrected</button>
      ${undoButton()}
    </div>
  `;
}

export function focusView() {
  if (state.tab === "overview" || state.tab === "unmatched") return "";
  return html`<section id="focus" class="card">${state.selected === null ? endView() : itemView(state.selected)}</section>`;
}

export function enlargedView() {
  if (!state.enlarged) return "";
  const { item } = cardOf(state.enlarged.row);
  return html`
    <button id="enlarged" aria-label="Close" @click=${() => show({ enlarged: null })}>
      <img src=${state.enlarged.url} alt=""><span>${item.path}: ${labelText(item.given)}</span>
    </button>
  `;
}
