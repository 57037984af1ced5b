// The two plots of the table page. `ranked` has the judged rows, most suspect first.

import { colour, drawAxes } from "./chart.js";
import { count, percent } from "./dom.js";
import { timeFormat } from "./times.js";

const MOST_KEPT_POINTS = 10_000;
const MOST_FLAGGED_POINTS = 3000;
const MOST_INTERVALS = 300;
const BINS = 50;
const YEAR_IN_SECONDS = 31_556_952;

function thinned(rows, most) {
  const stride = Math.ceil(rows.length / most);
  return rows.filter((_, at) => at % stride === 0);
}

function extent(rows, ...fields) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of fields) for (const row of rows) [low, high] = [Math.min(low, values[row]), Math.max(high, values[row])];
  return [low, high];
}

export function drawScatter(canvas, result, ranked, flaggedCount) {
  const { labels, suggested, lower, upper } = result;
  const all = thinned(ranked, MOST_KEPT_POINTS);
  const flagged = thinned(ranked.slice(0, flaggedCount), MOST_FLAGGED_POINTS);
  const [left, right] = extent([...all, ...flagged], suggested);
  const [lowest, highest] = extent([...all, ...flagged], labels, lower, upper);
  // One absurd label would flatten the rest, so far ones are drawn at the edge.
  const [usualLow, usualHigh] = extent(all, lower, upper);
  const reach = usualHigh - usualLow || 1;
  const margin = 0.04 * (right - left || 1);
  const range = [Math.max(lowest, usualLow - reach), Math.min(highest, usualHigh + reach)];
  // A date's tick has room for its month and day alone or, over years, for its year and month.
  const shown = result.time_kind !== "date" ? [0] : right - left > YEAR_IN_SECONDS ? [0, 7] : [5, 10];
  const format = result.time_kind ? (tick) => timeFormat(result)(tick).slice(...shown) : undefined;
  const { context, x, y } = drawAxes(canvas, { range: [left - margin, right + margin], title: "suggested label", format }, { range, title: "given label", format });

  context.strokeStyle = colour("faint");
  context.stroke(new Path2D(`M ${x(left)} ${y(left)} L ${x(right)} ${y(right)}`));
  context.fillStyle = colour("calm");
  context.globalAlpha = all.length > 2000 ? 0.2 : 0.55;
  for (const row of thinned(ranked.slice(flaggedCount), MOST_KEPT_POINTS)) context.fillRect(x(suggested[row]) - 1.5, y(labels[row]) - 1.5, 3, 3);

  context.fillStyle = colour("alarm");
  context.globalAlpha = flagged.length > 50 ? 0.15 : 0.5;
  for (const row of thinned(flagged, MOST_INTERVALS)) context.fillRect(x(suggested[row]) - 1, y(upper[row]), 2, Math.max(1, y(lower[row]) - y(upper[row])));
  context.globalAlpha = 0.9;
  const size = flagged.length > 500 ? 3 : 6;
  for (const row of flagged) {
    const [across, up] = [x(suggested[row]), y(labels[row])];
    const beyond = Math.sign(labels[row] - Math.min(range[1], Math.max(range[0], labels[row])));
    if (beyond) context.fill(new Path2D(`M ${across} ${up - 5 * beyond} l 5 ${9 * beyond} h -10 z`));
    else context.fillRect(across - size / 2, up - size / 2, size, size);
  }
}

export function drawHistogram(canvas, { probability }, ranked, cut) {
  const counts = new Array(BINS).fill(0);
  for (const row of ranked) counts[Math.min(BINS - 1, Math.floor(probability[row] * BINS))]++;
  // Logarithmic, or the few suspects would vanish beside the many sound rows.
  const top = Math.max(1, Math.ceil(Math.log10(Math.max(...counts))));
  const { context, x, y } = drawAxes(
    canvas,
    { range: [0, 1], title: "chance that the label is wrong", format: (tick) => percent(tick) },
    { range: [-0.3, top], title: "rows", ticks: [...Array(top + 1).keys()], format: (power) => count(10 ** power) },
  );
  const [calm, alarm] = [colour("calm"), colour("alarm")];
  counts.forEach((rows, bin) => {
    context.fillStyle = (bin + 0.5) / BINS > cut ? alarm : calm;
    if (rows) context.fillRect(x(bin / BINS), y(Math.log10(rows)), x(1 / BINS) - x(0) - 1, y(-0.3) - y(Math.log10(rows)));
  });
  context.fillStyle = alarm;
  context.fillRect(x(cut) - 1, y(top), 2, y(-0.3) - y(top));
}
