// The controls for choosing a file or a folder.

import { ask } from "../actions.js";
import { show, state } from "../state.js";
import { html } from "../vendor/lit-html.js";
import { counted } from "../words.js";
import { calls } from "./calls.js";
import { changeUpload, chooseFile, chooseFolder, chooser, run, trySample } from "./chooser.js";
import { attempt, resume } from "./service.js";
import { allWorks, forget } from "./works.js";

// By the name of the command's option. Those that `changesColumns` are needed to list the columns at all.
const OPTIONS = {
  kind: { title: "The labels are", values: ["numbers", "classes"], none: "found out" },
  missing: { title: "Missing-value codes", type: "words", hint: "-999; n.a." },
  tags: { title: "Between tags", type: "text" },
  item: { title: "Item", type: "column" },
  source: { title: "Source", type: "column" },
  groups: { title: "Groups", type: "column" },
  images: { title: "Images", type: "column" },
  model: { title: "Model", type: "text", isForFolders: true },
  encoding: { title: "Encoding", type: "text", hint: "cp1252", changesColumns: true },
  header: { title: "Has a header", type: "flag", changesColumns: true },
  no_header: { title: "No header", type: "flag", changesColumns: true },
  exact_names: { title: "Exact names", type: "flag", isForFolders: true },
  ignore: { title: "Ignore", type: "columns" },
  text: { title: "Free text", type: "columns" },
};
const TITLES = { sheet: "Sheet", label: "Label column", corrections: "Decisions from a file" };

// The service's messages name the command's options.
export const inItsWords = (message) =>
  message.replace(/FilterRegression( or `labelsieve filter`)?|`labelsieve (filter|detect)`(?= for classes|\.$)/g, "--kind").replace(/(?<![\w-])--([a-z][a-z-]*)/g, (flag, name) => {
    const title = OPTIONS[name.replace("-", "_")]?.title ?? TITLES[name];
    return title ? `“${title}”` : flag;
  });

const chosenIn = (select) => [...select.selectedOptions].map((option) => option.value);
const optionsView = (values, chosen) => values.map((value) => html`<option value=${value} .selected=${[chosen].flat().includes(value)}>${value}</option>`);

function optionView([name, { title, type, values, none = "none", hint = "", changesColumns }]) {
  const { options, table } = chooser.upload;
  const [value, names] = [options[name], table?.names ?? []];
  const set = (read) => ({ target }) => changeUpload({ options: { ...chooser.upload.options, [name]: read(target) } }, { changesColumns });
  const words = ({ value }) => value.split(/;|,\s|,(?=\D)/).map((word) => word.trim()).filter(Boolean);
  if (type === "flag") return html`<label><input id=${name} type="checkbox" .checked=${Boolean(value)} @change=${set(({ checked }) => checked)}> ${title}</label>`;
  const control = {
    text: () => html`<input id=${name} type="text" placeholder=${hint} .value=${value ?? ""} @change=${set(({ value }) => value)}>`,
    words: () => html`<input id=${name} type="text" placeholder=${hint} .value=${value?.join("; ") ?? ""} @change=${set(words)}>`,
    columns: () => html`<select id=${name} multiple size="3" @change=${set(chosenIn)}>${optionsView(names, value)}</select>`,
  }[type];
  const choice = () => html`<select id=${name} @change=${set(({ value }) => value)}><option value="" .selected=${!value}>${none}</option>${optionsView(values ?? names, value)}</select>`;
  return html`<label class="field">${title} ${(control ?? choice)()}</label>`;
}

function uploadView() {
  const { folder, table, labels, options } = chooser.upload;
  const submit = (event) => {
    event.preventDefault();
    chooser.isOpen = false;
    document.activeElement.blur();
    run();
  };
  const setSheet = ({ target }) => changeUpload({ options: { sheet: target.value } }, { changesColumns: true });
  const setAnnotators = ({ target }) => changeUpload({ labels: [...new Set([labels[0], ...chosenIn(target)])] });
  const load = async ({ target }) => (chooser.loaded = await target.files[0]?.text());
  return html`
    <form @submit=${submit}>
      <div class="row">
        ${table?.sheets.length > 1 ? html`<label class="inline">Sheet <select id="sheet" @change=${setSheet}>${optionsView(table.sheets, options.sheet)}</select></label>` : ""}
        ${table?.names.length
          ? html`<label class="inline">Label column <select id="label" @change=${({ target }) => changeUpload({ labels: [target.value] })}>${optionsView(table.names, labels[0])}</select></label>`
          : ""}
        <button id="run" class=${state.view ? "" : "primary"} ?disabled=${state.activity || !(folder || labels.length)}>Find wrong labels</button>
        <button id="more" type="button" class="link" aria-expanded=${chooser.isOpen} @click=${() => ((chooser.isOpen = !chooser.isOpen), show())}>Options</button>
      </div>
      <div class="fields" ?hidden=${!chooser.isOpen}>
        ${Object.entries(OPTIONS).filter(([, option]) => !folder || option.isForFolders).map(optionView)}
        ${table ? html`<label class="field">Other annotators' labels <select id="annotators" multiple size="3" @change=${setAnnotators}>${optionsView(table.names, labels.slice(1))}</select></label>` : ""}
        <label class="field">${TITLES.corrections} <input id="corrections" type="file" accept=".json" @change=${load}></label>
      </div>
    </form>
  `;
}

function workView(work) {
  const title = `${work.labels.length ? `${work.labels.join(", ")} in ` : ""}${work.name}`;
  const remove = async () => {
    await forget(work);
    chooser.works = await allWorks();
    show();
  };
  return html`
    <div class="row work">
      <p class="grow">${title} <span class="faint">${counted(work.decisions.length, "decision")}</span></p>
      <button @click=${() => attempt(() => resume(work.id))}>Go on</button>
      <button @click=${() => ask(`Remove this browser's copy of ${title}, and its decisions?`, () => attempt(remove))}>Forget</button>
    </div>
  `;
}

const keyView = () => html`
  <form id="sign-in" class="row" @submit=${(event) => (event.preventDefault(), calls.onKey(event.target.key.value.trim()))}>
    <label class="inline">This service needs an API key <input id="key" type="password" pattern="[ -~]+" autocomplete="off" required></label>
    <button class="primary">Continue</button>
  </form>
`;

function described({ name, folder, table }) {
  if (folder) return `${name}: ${counted(folder.length, "file")}`;
  return table?.rows ? `${name}: ${counted(table.rows, "row")}, ${counted(table.names.length, "column")}` : name;
}

export function chooserView() {
  const taking = (choose) => ({ target }) => {
    choose([...target.files]);
    target.value = "";
  };
  const open = (id) => () => document.getElementById(id).click();
  return html`
    <section id="chooser" class="card">
      <div class="row">
        <p id="file-name" class="grow">${chooser.upload ? described(chooser.upload) : "Drop a table here: CSV, a workbook, Parquet, JSON Lines or ARFF. Images go in a folder for each class."}</p>
        <input id="file" type="file" hidden @change=${taking(([file]) => chooseFile(file))}>
        <input id="folder" type="file" webkitdirectory hidden @change=${taking(chooseFolder)}>
        <button @click=${open("file")}>Choose a file</button>
        <button @click=${open("folder")}>Choose a folder</button>
        ${chooser.upload
          ? html`<button id="close" @click=${() => (sessionStorage.removeItem("work"), location.reload())}>Close</button>`
          : html`<button id="sample" title="scikit-learn's diabetes table, with eight errors planted" @click=${trySample}>Try a sample</button>`}
      </div>
      ${calls.onKey ? keyView() : ""} ${chooser.upload ? uploadView() : chooser.works.map(workView)}
    </section>
  `;
}

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  if (event.dataTransfer.items[0]?.webkitGetAsEntry()?.isDirectory) show({ error: "For a folder, use “Choose a folder”." });
  else chooseFile(event.dataTransfer.files[0]);
});
