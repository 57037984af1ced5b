// The round at a glance: warnings, plots, and how the file was read.

import * as host from "../host.js";
import { barChart, scatterPlot } from "./charts.js";
import { numberIn } from "./labels.js";
import { isChange, lastRound, show, state } from "./state.js";
import { html } from "./vendor/lit-html.js";
import { percent } from "./words.js";

const MOST_SUSPECTS_PLOTTED = 1000;

function scatterView() {
  const [{ points, suspects }, { kind }] = [lastRound(), state.view.corrections];
  const stride = Math.ceil(suspects.length / MOST_SUSPECTS_PLOTTED);
  const marked = suspects.filter((_, at) => at % stride === 0).map((one) => [one.suggested, one.given].map((text) => numberIn(text, kind)));
  const format = {
    dates: (seconds) => new Date(1000 * seconds).toISOString().slice(2, 10),
    durations: (seconds) => `${+(seconds / 3600).toPrecision(3)} h`,
  }[kind];
  return html`
    <h2>Given against suggested</h2>
    <p class="faint">Suspects are orange. Those at the top or bottom edge may lie beyond it.</p>
    ${scatterPlot(points, marked.filter((point) => point.every(Number.isFinite)), "suggested label", "given label", format)}
  `;
}

function histogramView() {
  const { histogram } = lastRound();
  const [names, chosen] = [Object.keys(histogram), state.plotted ? [histogram[state.plotted]] : Object.values(histogram)];
  if (!names.length) return "";
  const bars = chosen[0].map((_, bin) => [chosen.reduce((sum, counts) => sum + counts[bin], 0)]);
  const across = { range: [0, 1], format: percent };
  if (names[0] === "") return html`<h2>How many labels have each chance</h2>${barChart(bars, { ...across, title: "chance of being wrong" }, { isLogarithmic: true })}`;
  return html`
    <div class="row">
      <h2 class="grow">Where the model disagrees</h2>
      <select aria-label="Given class" @change=${({ target }) => show({ plotted: target.value })}>
        <option value="">All given classes</option>
        ${names.map((name) => html`<option value=${name} .selected=${name === state.plotted}>${name}</option>`)}
      </select>
    </div>
    ${barChart(bars, { ...across, title: "likelihood of the suggested class" })}
  `;
}

function findsView() {
  const bars = Array.from({ length: Math.max(5, state.view.corrections.rounds.length) }, () => [0, 0]);
  for (const decision of state.decisions.filter(({ round }) => bars[round - 1])) {
    bars[decision.round - 1][0]++;
    bars[decision.round - 1][1] += isChange(decision);
  }
  return html`
    <h2>Wrong labels found in each round</h2>
    <p class="faint">Orange were wrong, and blue were right as given.</p>
    ${barChart(bars, { range: [0.5, bars.length + 0.5], title: "round", leastStep: 1 })}
  `;
}

export const overviewView = () => html`
  <div id="overview" tabindex="0">
    ${lastRound().warnings.map((warning) => html`<p class="notice">${host.inItsWords(warning)}</p>`)}
    ${lastRound().notes.map((note) => html`<p class="faint">${host.inItsWords(note)}</p>`)}
    <div class="plots">
      ${[lastRound().points.length && scatterView(), histogramView(), findsView()].filter(Boolean).map((plot) => html`<div>${plot}</div>`)}
    </div>
  </div>
`;
