// The two plots of the review page.

import { colour, drawAxes, roundTicks } from "./chart.js";
import { percent } from "./dom.js";

const BINS = 20;

function countAxis(highest) {
  const range = [0, Math.max(1, highest)];
  return { range, title: "images", ticks: roundTicks(range, 3, 1) };
}

export function drawLikelihoods(canvas, histograms) {
  const counts = Array.from({ length: BINS }, (_, bin) => histograms.reduce((sum, histogram) => sum + histogram[bin], 0));
  const across = { range: [0, 1], title: "likelihood of the suggested class", format: (tick) => percent(tick) };
  const { context, x, y } = drawAxes(canvas, across, countAxis(Math.max(...counts)));
  context.fillStyle = colour("calm");
  counts.forEach((images, bin) => context.fillRect(x(bin / BINS), y(images), x(1 / BINS) - x(0) - 2, y(0) - y(images)));
}

export function drawFinds(canvas, rounds) {
  const last = Math.max(5, rounds.length);
  const across = { range: [0.5, last + 0.5], title: "round", ticks: roundTicks([1, last], 10, 1) };
  const { context, x, y } = drawAxes(canvas, across, countAxis(Math.max(...rounds.map(({ decided }) => decided))));
  rounds.forEach(({ decided, found }, at) => {
    for (const [images, name] of [[decided, "calm"], [found, "alarm"]]) {
      context.fillStyle = colour(name);
      context.fillRect(x(at + 0.7), y(images), x(1.3) - x(0.7), y(0) - y(images));
    }
  });
}
