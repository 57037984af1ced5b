// The table page: from a file to a result, and from the result to a download.

import { byId, count, element, percent, request } from "./dom.js";
import { showSuspects } from "./table-list.js";
import { drawHistogram, drawScatter } from "./table-plots.js";

const AUTOMATIC_CUT = 0.4;
// Below this the score, by which a download picks its rows, no longer follows the probability.
const LOWEST_CUT = 0.2;
// The key lives in this variable alone, and goes when the page is closed.
let file, judged, key, refused;
let latest = 0;

const reading = () => [["file", file], ["no_header", byId("no-header").checked], ["sheet", byId("sheet").value]];

function post(path, fields) {
  const body = new FormData();
  for (const [name, value] of fields) body.append(name, value);
  return request(`v1/${path}`, { method: "POST", body, headers: key ? { Authorization: `Bearer ${key}` } : {} });
}

// `work` gets a function that says whether a later action has overtaken it.
async function attempt(status, work) {
  const turn = ++latest;
  byId("error").textContent = "";
  byId("status").textContent = status;
  byId("run").disabled = true;
  try {
    await work(() => turn !== latest);
  } catch (error) {
    if (turn !== latest) return;
    if (error.status === 401) askForKey(() => attempt(status, work));
    else byId("error").textContent = error.message;
  }
  if (turn !== latest) return;
  byId("status").textContent = "";
  byId("run").disabled = false;
}

function askForKey(again) {
  refused = again;
  byId("error").textContent = key ? "The service does not know that key." : "";
  byId("options").hidden = !byId("label").length;
  byId("sign-in").hidden = false;
  byId("key").select();
}

async function listColumns(isStale) {
  byId("file-name").textContent = file.name;
  byId("result").hidden = true;
  byId("options").hidden = false;
  byId("label").replaceChildren();
  byId("more").open = true;
  const table = await (await post("table-columns", reading())).json();
  if (isStale()) return;
  const option = ({ name }) => element("option", { value: name }, name);
  // The last column of numbers is the likeliest label, so it comes after the dates.
  const numeric = ["is_time", "is_numeric"].flatMap((kind) => table.columns.filter((column) => column[kind]));
  if (!numeric.length) throw new Error("No column holds numbers. For class labels, run: labelsieve detect TABLE --label COLUMN");
  byId("more").open = false;
  byId("file-name").textContent = `${file.name}: ${count(table.rows)} rows, ${count(table.columns.length)} columns`;
  byId("label").replaceChildren(...numeric.map(option));
  byId("label").selectedIndex = numeric.length - 1;
  byId("ignore").replaceChildren(...table.columns.map(option));
}

async function judge(isStale) {
  const ignored = [...byId("ignore").selectedOptions].map((option) => ["ignore", option.value]);
  const fields = [...reading(), ["label", byId("label").value], ["missing", byId("missing").value], ...ignored];
  byId("result").hidden = true;
  const result = await (await post("filter-regression", fields)).json();
  if (isStale()) return;
  const rows = [...result.score.keys()].filter((row) => result.score[row] !== null);
  judged = { result, fields, name: file.name, ranked: rows.sort((a, b) => result.score[b] - result.score[a] || a - b) };
  describe(result);
  byId("cut").value = AUTOMATIC_CUT;
  byId("result").hidden = false;
  showCut();
}

function describe({ columns, skipped, warnings, assumed }) {
  const sentence = (title, use) => {
    const names = columns.filter((column) => column.use === use).map(({ name, note }) => (note ? `${name} (${note})` : name));
    return names.length ? `${title}: ${names.slice(0, 20).join(", ")}${names.length > 20 ? ` and ${names.length - 20} more` : ""}. ` : "";
  };
  const gaps = skipped.length ? `Rows without a label, which are kept: ${count(skipped.length)}.` : "";
  byId("used").textContent = sentence("Used as numbers", "number") + sentence("As categories", "category") + sentence("Ignored", "ignored") + gaps;
  byId("warnings").replaceChildren(...[...warnings, ...assumed].map(({ message }) => element("p", { className: "notice" }, message)));
}

function showCut() {
  if (byId("result").hidden) return;
  const { result, ranked } = judged;
  const cut = (byId("cut").value = Math.max(LOWEST_CUT, byId("cut").valueAsNumber));
  const flagged = (judged.flagged = ranked.filter((row) => result.probability[row] > cut));
  const right = flagged.reduce((sum, row) => sum + 1 - result.probability[row], 0);
  const caution = right >= 0.5 ? ` About ${count(Math.round(right))} of them may be right.` : "";
  const rows = result.score.length;
  byId("headline").textContent = `${count(flagged.length)} of ${count(rows)} rows flagged (${percent(flagged.length / rows, 1)}).${caution}`;
  byId("cut-value").value = percent(cut);
  byId("reset").hidden = cut === AUTOMATIC_CUT;
  drawScatter(byId("scatter"), result, ranked, flagged.length);
  drawHistogram(byId("histogram"), result, ranked, cut);
  showSuspects(result, flagged);
}

async function download(kind) {
  const { fields, flagged, name } = judged;
  const blob = await (await post("filter-regression", [...fields, ["top_k", flagged.length], ["download", kind]])).blob();
  const [, stem, ending] = name.match(/^(.*?)((?:\.\w+)?(?:\.gz)?)$/s);
  const link = element("a", { href: URL.createObjectURL(blob), download: `${stem}-${kind}${kind === "kept" ? ending : ".csv"}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function choose(chosen) {
  file = chosen;
  byId("options").reset();
}

function open(chosen) {
  if (!chosen) return;
  choose(chosen);
  attempt("Reading…", listColumns);
}

byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  open(target.files[0]);
  target.value = "";
};
byId("sample").onclick = () =>
  attempt("Judging…", async (isStale) => {
    choose(new File([await (await request("sample.csv")).blob()], "diabetes-with-8-planted-errors.csv"));
    await listColumns(isStale);
    await judge(isStale);
  });
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") open(event.dataTransfer.files[0]);
  });
}
byId("no-header").onchange = byId("sheet").onchange = () => attempt("Reading…", listColumns);
byId("options").onsubmit = (event) => {
  event.preventDefault();
  attempt("Judging…", judge);
};
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  key = byId("key").value.trim();
  byId("sign-in").hidden = true;
  refused();
};
byId("cut").oninput = window.onresize = showCut;
byId("reset").onclick = () => {
  byId("cut").value = AUTOMATIC_CUT;
  showCut();
};
for (const button of document.querySelectorAll("[data-download]")) {
  button.onclick = () => attempt("Preparing the file…", () => download(button.dataset.download));
}
