// Axes on a canvas. Drawing a hundred thousand marks there is far quicker than making an element for each.

export function colour(name) {
  const probe = document.createElement("span");
  probe.style.color = `var(--${name})`;
  document.body.append(probe);
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

export function roundTicks([low, high], most = 6, leastStep = 0) {
  const rough = Math.max((high - low) / most, leastStep) || 1;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((multiple) => multiple * unit >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

const plain = (value) => Number(value.toPrecision(6)).toLocaleString("en-US", { maximumSignificantDigits: 6, notation: Math.abs(value) >= 1e5 ? "compact" : "standard" });

// Each axis is { range, title, ticks, format }. Returns the context, and functions from data to pixels.
export function drawAxes(canvas, across, up) {
  const { width, height } = canvas.getBoundingClientRect();
  const context = canvas.getContext("2d");
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);

  const [left, right, top, bottom] = [62, width - 16, 8, height - 36];
  const scale = ([low, high], from, to) => (value) =>
    from + (to - from) * Math.min(1, Math.max(0, (value - low) / (high - low || 1)));
  const [x, y] = [scale(across.range, left, right), scale(up.range, bottom, top)];

  const [line, faint] = [colour("line"), colour("faint")];
  Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "right", textBaseline: "middle" });
  for (const tick of up.ticks ?? roundTicks(up.range, 5)) {
    context.fillStyle = line;
    context.fillRect(left, y(tick), right - left, 1);
    context.fillStyle = faint;
    context.fillText((up.format ?? plain)(tick), left - 6, y(tick));
  }
  context.textAlign = "center";
  for (const tick of across.ticks ?? roundTicks(across.range)) {
    context.fillText((across.format ?? plain)(tick), x(tick), bottom + 11);
  }
  context.fillText(across.title, (left + right) / 2, height - 8);
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText(up.title, -(top + bottom) / 2, 8);
  context.restore();
  return { context, x, y };
}
