// The chosen file or folder, and how to read it.

import { show } from "../state.js";
import { call, cancel } from "./calls.js";
import { request } from "./http.js";
import { attempt, find, setWork } from "./service.js";
import { allWorks } from "./works.js";

const LIKELY_LABEL = /^(labels?|target|class|category|y)$/i;
const ID = /^(.*[ _.-])?id$|^__index_level_0__$/i;

// `upload` is { name, blob, folder, labels, options, table }. `table` has the file's sheets, rows and columns' names.
export const chooser = { upload: null, works: [], loaded: null, isOpen: false };
let filesOnDisk = [];

export function restore(upload) {
  [chooser.upload, chooser.loaded, filesOnDisk] = [upload, null, []];
}

// A browser cannot read a file again once it has changed, and its copy here would be out of date.
export async function checkUnchanged() {
  await Promise.all(filesOnDisk.map((file) => file.slice(0, 1).arrayBuffer())).catch(() => {
    throw new Error(`${chooser.upload.name} has changed on disk. Choose it again; your decisions are kept.`);
  });
}

async function listColumns() {
  const { upload } = chooser;
  const { sheet, encoding, header, no_header } = upload.options;
  const table = await call("columns", { blob: upload.blob, options: { sheet, encoding, header, no_header } }).catch((error) => {
    Object.assign(chooser, { isOpen: true, upload: { ...upload, table: null, labels: [] } });
    throw error;
  });
  const { names } = table;
  const likely = names.find((name) => LIKELY_LABEL.test(name)) ?? names.findLast((name) => !ID.test(name)) ?? names.at(-1);
  const isKept = upload.labels.length && upload.labels.every((name) => names.includes(name));
  chooser.upload = { ...upload, table, labels: isKept ? upload.labels : [likely].filter(Boolean), options: { ...upload.options, sheet: table.sheet } };
  show({ error: table.error ?? "" });
}

// Whatever was found for other choices leaves the screen, and stays stored.
export async function changeUpload(changes, { changesColumns = false } = {}) {
  chooser.upload = { ...chooser.upload, ...changes };
  await cancel();
  await setWork(null);
  show({ error: "" });
  if (changesColumns) await attempt(listColumns);
}

// `files` is a list of [path, File]. In a folder, each path leads from it.
async function take(name, files, isFolder) {
  const earlier = chooser.upload?.name === name ? chooser.upload : (await allWorks()).find((work) => work.name === name);
  const parts = [];
  for (const [, file] of files) parts.push(await file.arrayBuffer());
  const folder = isFolder ? files.map(([path], at) => [path, parts[at].byteLength]) : null;
  restore({ name, blob: new Blob(parts), folder, labels: earlier?.labels ?? [], options: earlier?.options ?? {}, table: null });
  filesOnDisk = files.map(([, file]) => file);
  await setWork(null);
  if (!isFolder) await listColumns();
}

export const chooseFile = (file) => file && attempt(() => take(file.name, [[file.name, file]], false));

export function chooseFolder(files) {
  const inside = (file) => file.webkitRelativePath.slice(file.webkitRelativePath.indexOf("/") + 1);
  if (files.length) attempt(() => take(files[0].webkitRelativePath.split("/")[0], files.map((file) => [inside(file), file]), true));
}

export const run = () => attempt(() => find(chooser.upload, chooser.loaded).finally(() => (chooser.loaded = null)));

export const trySample = () =>
  attempt(async () => {
    const name = "diabetes-with-8-planted-errors.csv";
    await take(name, [[name, await (await request("sample.csv")).blob()]], false);
    await find(chooser.upload, null);
  });
