// Small charts in SVG. Their colours are the style sheet's, so they follow the colour scheme.

import { html, svg } from "./vendor/lit-html.js";

const [WIDTH, LEFT, RIGHT, TOP, BELOW] = [420, 66, 396, 8, 36];

const plain = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 6, notation: Math.abs(value) >= 1e5 ? "compact" : "standard" });

function ticksOf({ range: [low, high], leastStep = 0 }) {
  const rough = Math.max((high - low) / 5, leastStep, Math.abs(high) * 1e-9) || 1;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step + 0);
}

// Each axis is { range, title, format, leastStep }. `marks` gets the functions from data to the drawing.
function chart(height, across, up, marks) {
  const bottom = height - BELOW;
  const scale = ([low, high], from, to) => (value) => from + (to - from) * Math.min(1, Math.max(0, (value - low) / (high - low || 1)));
  const [x, y] = [scale(across.range, LEFT, RIGHT), scale(up.range, bottom, TOP)];
  return html`
    <svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${up.title} by ${across.title}">
      ${ticksOf(up).map((tick) => svg`<path class="rule" d="M${LEFT} ${y(tick)}H${RIGHT}"/><text class="end" x=${LEFT - 6} y=${y(tick)}>${(up.format ?? plain)(tick)}</text>`)}
      ${ticksOf(across).map((tick) => svg`<text x=${x(tick)} y=${bottom + 12}>${(across.format ?? plain)(tick)}</text>`)}
      <text x=${(LEFT + RIGHT) / 2} y=${height - 8}>${across.title}</text>
      <text transform="rotate(-90)" x=${-(TOP + bottom) / 2} y="7">${up.title}</text>
      ${marks(x, y)}
    </svg>
  `;
}

// Each bar is a count and, optionally, the part of it to mark.
export function barChart(bars, across, { isLogarithmic = false } = {}) {
  const [low, high] = across.range;
  const heightOf = isLogarithmic ? Math.log10 : (items) => items;
  const range = [isLogarithmic ? -0.3 : 0, Math.max(1, ...bars.map(([items]) => heightOf(items)))];
  const up = { range, title: "items", leastStep: 1, format: isLogarithmic ? (power) => plain(10 ** power) : plain };
  return chart(200, across, up, (x, y) =>
    bars.flatMap((counts, at) => {
      const [left, right] = [at + 0.08, at + 0.92].map((edge) => x(low + ((high - low) * edge) / bars.length));
      return counts.map((items, part) => svg`<path class=${part ? "marked" : "usual"} d="M${left} ${y(range[0])}V${y(heightOf(items))}H${right}V${y(range[0])}z"/>`);
    }),
  );
}

export function scatterPlot(usual, marked, acrossTitle, upTitle, format) {
  const extent = (values) => [Math.min(...values), Math.max(...values)];
  const [low, high] = extent([...usual, ...marked].map(([across]) => across));
  const [lowest, highest] = extent([...usual, ...marked].map(([, up]) => up));
  // One absurd label would flatten the rest, so far ones are drawn at the edge.
  const range = [Math.max(lowest, 2 * low - high), Math.min(highest, 2 * high - low)];
  return chart(260, { range: [low, high], title: acrossTitle, format }, { range, title: upTitle, format }, (x, y) => {
    const dots = (points) => points.map(([across, up]) => `M${x(across).toFixed(1)} ${y(up).toFixed(1)}h0`).join("");
    return svg`<path class="dots usual" d=${dots(usual)}/><path class="dots marked" d=${dots(marked)}/>`;
  });
}
