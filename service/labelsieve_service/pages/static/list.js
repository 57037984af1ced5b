// The lists: this round's suspects, all decisions, what could not be judged, and what no longer matches.

import { bulkRows, decideAll, openTab, saveDecisions, setFilter } from "./actions.js";
import { labelText } from "./labels.js";
import { overviewView } from "./overview.js";
import { CARDS_A_PAGE, select } from "./selection.js";
import { cardOf, decisionOf, lastRound, rowsOf, show, shownRows, state, suspectOf, unmatched, verdictOf } from "./state.js";
import { html } from "./vendor/lit-html.js";
import { chance, count, counted } from "./words.js";

const CHANCES = [0.2, 0.5, 0.8, 0.9, 0.95, 0.99];

export const tabs = () =>
  [
    { name: "suspects", title: `Suspects ${count(rowsOf("suspects").length)}` },
    { name: "decisions", title: `Decisions ${count(rowsOf("decisions").length)}` },
    lastRound().unjudged_count && { name: "unjudged", title: `Not judged ${count(lastRound().unjudged_count)}` },
    unmatched().length && { name: "unmatched", title: `Unmatched ${count(unmatched().length)}` },
    { name: "overview", title: "Overview" },
  ].filter(Boolean);

function filterView() {
  const { filter, view } = state;
  const set = (name, read) => ({ target }) => setFilter({ [name]: read(target) });
  const choice = (name, all, values, text = String) => html`
    <select id=${`filter-${name}`} aria-label=${all} @change=${set(name, ({ value }) => (name === "least" ? +value : value))}>
      <option value="" .selected=${!filter[name]}>${all}</option>
      ${values.map((value) => html`<option value=${value} .selected=${filter[name] === value}>${text(value)}</option>`)}
    </select>
  `;
  const leave = (event) => {
    event.preventDefault();
    document.activeElement.blur();
  };
  return html`
    <form class="row filter" @submit=${leave}>
      <input id="search" class="grow" type="search" placeholder="Filter (F)" aria-label="Filter" .value=${filter.text} @input=${set("text", ({ value }) => value)}>
      ${view.classes.length ? [choice("given", "Any given", view.classes), choice("suggested", "Any suggested", view.classes)] : ""}
      ${choice("least", "Any chance", CHANCES, (least) => `At least ${chance(least)}`)}
      <label title="Those that are safe to act on with nobody looking">
        <input id="filter-flagged" type="checkbox" .checked=${filter.isFlagged} @change=${set("isFlagged", ({ checked }) => checked)}> Flagged only
      </label>
    </form>
  `;
}

function bulkView() {
  const rows = bulkRows().length;
  const button = (choice, title) => html`<button id=${`${choice}-all`} ?disabled=${!rows} title=${`Shift+${title[0]}`} @click=${() => decideAll(choice)}>${title}</button>`;
  return html`
    <div class="row bulk">
      <span class="grow faint">All ${count(rows)} ${state.tab === "decisions" ? "shown" : "undecided"} here:</span>
      ${state.tab === "unjudged" ? "" : button("accept", "Accept")} ${button("keep", "Keep")} ${button("drop", "Drop")}
    </div>
  `;
}

function cardView(row) {
  const [{ item, picture, cells }, suspect, decision] = [cardOf(row), suspectOf(row), decisionOf(row)];
  const prose = cells.reduce((longest, cell) => (cell.length > longest.length ? cell : longest), "");
  return html`
    <button class=${decision ? "item decided" : "item"} aria-current=${row === state.selected} tabindex="-1" @click=${() => select(row)}>
      ${picture ? html`<img src=${picture} alt="" loading="lazy">` : ""}
      <span class="labels">
        <span class="given">${labelText(item.given)}</span>
        ${suspect && suspect.suggested !== "" ? html`→ <span class="suggested">${labelText(suspect.suggested)}</span>` : ""}
      </span>
      <span class="verdict">${verdictOf(decision)}</span>
      <span class="faint place">${item.path}${suspect?.probability ? ` · ${chance(suspect.probability)}` : ""}</span>
      ${state.tab === "unjudged" ? html`<span class="faint why">${suspect.reason}</span>` : ""}
      ${!picture && prose.includes(" ") && prose.length > 24 ? html`<span class="faint excerpt">${prose.slice(0, 200)}</span>` : ""}
    </button>
  `;
}

// Only one page of a list is ever in the document.
function paged(items, itemsView) {
  const start = CARDS_A_PAGE * Math.min(state.page, Math.max(0, Math.ceil(items.length / CARDS_A_PAGE) - 1));
  const shown = items.slice(start, start + CARDS_A_PAGE);
  const turn = (pages) => () => {
    show({ page: start / CARDS_A_PAGE + pages });
    document.getElementById("cards").scrollTo(0, 0);
  };
  return html`
    ${itemsView(shown)}
    <div class="row" ?hidden=${items.length <= CARDS_A_PAGE}>
      <span id="shown" class="grow faint">${count(start + 1)} to ${count(start + shown.length)} of ${count(items.length)}</span>
      <button id="previous" ?disabled=${!start} @click=${turn(-1)}>Previous</button>
      <button id="next" ?disabled=${start + shown.length >= items.length} @click=${turn(1)}>Next</button>
    </div>
  `;
}

const cardsView = (rows) => html`
  <div id="cards" class=${state.view.has_images ? "grid" : "lines"}>${rows.length ? rows.map(cardView) : html`<p class="faint">None.</p>`}</div>
`;

const unmatchedView = (decisions) => html`
  <p class="faint">These are kept, and apply again if their items come back.</p>
  <div id="cards" class="lines">
    ${decisions.map(
      (one) => html`
        <div class="item">
          <span class="labels">${labelText(one.given)}</span><span class="verdict">${verdictOf(one)}</span>
          <span class="faint place">${one.path}</span><span class="faint why">${state.view.unmatched[one.stamp]}</span>
        </div>
      `,
    )}
  </div>
`;

function tabView() {
  if (state.tab === "overview") return overviewView();
  if (state.tab === "unmatched") return paged(unmatched(), unmatchedView);
  const { more, unjudged, unjudged_count, warnings } = lastRound();
  const left = { suspects: more, unjudged: unjudged_count - unjudged.length }[state.tab];
  return html`
    ${state.tab === "suspects" && warnings.length
      ? html`<p class="notice faint"><button class="link" @click=${() => openTab("overview")}>${counted(warnings.length, "warning")}</button> ${warnings[0]}</p>`
      : ""}
    ${filterView()} ${bulkView()} ${paged(shownRows(), cardsView)}
    ${left ? html`<p class="faint">${count(left)} more wait for later rounds.</p>` : ""}
    ${state.tab === "decisions" ? html`<p><button id="save-decisions" class="link" @click=${saveDecisions}>Save the decisions as a corrections file</button></p>` : ""}
  `;
}

export const listView = () => html`
  <section id="list" class="card">
    <nav class="row">
      ${tabs().map(({ name, title }) => html`<button id=${`tab-${name}`} aria-pressed=${name === state.tab} @click=${() => openTab(name)}>${title}</button>`)}
      <kbd title="The next list">T</kbd>
    </nav>
    ${tabView()}
  </section>
`;
