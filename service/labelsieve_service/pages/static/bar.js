// The bar that stays on screen: how far the review is, work under way, questions and errors.

import * as host from "../host.js";
import { cancel, download, nextRound, once, openTab } from "./actions.js";
import { decisionOf, isChange, lastRound, rowsOf, show, state, unmatched } from "./state.js";
import { html } from "./vendor/lit-html.js";
import { count, counted, percent } from "./words.js";

const openIn = (tab) => rowsOf(tab).filter((row) => !decisionOf(row)).length;

// `isDone` only where nothing is left that another round could show.
export function advice() {
  const [round, number] = [lastRound(), state.view.corrections.rounds.length];
  const found = state.decisions.filter((one) => one.row !== null && isChange(one));
  const unjudged = round.unjudged_count - round.unjudged.length + openIn("unjudged");
  if (openIn("suspects")) return { text: `${counted(openIn("suspects"), "suspect")} of this round still to decide.` };
  if (!state.view.is_checked) return { text: "The data may have changed since this round, so it needs another." };
  if (found.some((one) => one.round === number)) return { text: "This round found wrong labels, so another may find more. It learns from your corrections." };
  if (round.why_not_judged) return { text: `This is no all-clear: the labels could not be judged, because ${round.why_not_judged}.`, isDone: true };
  if (round.more) return { text: `This round found nothing wrong. The next has ${counted(round.more, "less likely suspect")}.` };
  if (unjudged) return { text: `This round found nothing wrong, but ${counted(unjudged, "item")} could not be judged.`, isDone: true };
  return { text: `You can stop: this round found nothing wrong. Wrong labels found in all: ${count(found.length)}.`, isDone: true };
}

function summaryView() {
  const { name, rows, corrections } = state.view;
  const [suspects, lost] = [rowsOf("suspects").length, unmatched().length];
  const subject = corrections.label_names.length ? `${corrections.label_names.join(", ")} in ${name}` : name;
  const headline = `Round ${corrections.rounds.length}: ${count(suspects - openIn("suspects"))} of ${counted(suspects, "suspect")} decided`;
  return html`
    <div class="row">
      <div class="grow">
        <p id="headline" role="status">${corrections.rounds.length ? headline : "Not judged yet"}</p>
        <p id="subject" class="faint">${subject}: ${counted(rows, "label")}, as ${corrections.kind}</p>
      </div>
      <button id="next-round" ?disabled=${state.activity} @click=${once(nextRound)}>Next round <kbd>N</kbd></button>
      <button id="download" ?disabled=${state.activity} @click=${once(() => download())}>Download corrected</button>
    </div>
    ${lost
      ? html`<p id="lost" class="notice">
          ${counted(lost, "decision")} can no longer be matched, and will not be applied.
          <button class="link" @click=${() => openTab("unmatched")}>Show</button>
        </p>`
      : ""}
  `;
}

const activityView = ({ stage, share }) => html`
  <div id="activity" class="row" role="status">
    <span>${stage}${share ? `: ${percent(share)}` : "…"}</span>
    ${share ? html`<progress class="grow" .value=${share}></progress>` : html`<progress class="grow"></progress>`}
    <button id="cancel" @click=${cancel}>Cancel</button>
  </div>
`;

function questionView({ text, onYes }) {
  const answer = (action) => () => {
    show({ question: null, error: "" });
    action?.();
  };
  return html`
    <div id="question" class="row notice" role="alertdialog" aria-label=${text}>
      <p class="grow">${text}</p>
      <button id="yes" class="primary" @click=${answer(onYes)}>Yes <kbd>Enter</kbd></button>
      <button @click=${answer()}>No <kbd>Esc</kbd></button>
    </div>
  `;
}

export function barView() {
  const error = state.isOffline ? host.offline : host.inItsWords(state.error);
  return html`
    <section id="bar" class="card" ?hidden=${!(state.view || state.activity || state.question || error)}>
      ${state.view ? summaryView() : ""} ${state.activity ? activityView(state.activity) : ""}
      <p id="error" role="alert">${error}</p>
      ${state.question ? questionView(state.question) : ""}
    </section>
  `;
}
