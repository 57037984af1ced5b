// The host under `labelsieve serve`. The file and the decisions are kept in the browser.

import { cardOf, show } from "../state.js";
import { inTurn, sync } from "../sync.js";
import { newId } from "../words.js";
import { call, calls } from "./calls.js";
import { checkUnchanged, chooser, restore } from "./chooser.js";
import * as works from "./works.js";

export { cancel } from "./calls.js";
export { chooserView, inItsWords } from "./chooser-view.js";
export const offline = "This browser's storage cannot be read, so no decision can be kept. Allow this site to store data.";
export const promise = "Your file goes only to this service, which keeps no copy. The file and your decisions stay in this browser.";

const MOST_REVIEWS_TO_TRY = 6;

let workId = null;
let isBusy = false;

export function setWork(id) {
  workId = id;
  if (id) for (const key of ["work", "last work"]) sessionStorage.setItem(key, id);
  else sessionStorage.removeItem("work");
  return inTurn(sync);
}

export async function resume(id) {
  const work = id && (await works.getWork(id));
  if (work) restore((await works.getStored(work)).upload);
  await setWork(work ? id : null);
}

export async function start() {
  chooser.works = await works.allWorks();
  await resume(sessionStorage.getItem("work"));
}

export async function poll(revision) {
  const work = workId && (await works.getWork(workId));
  const activity = calls.activity ?? (isBusy && !calls.onKey ? { stage: "Reading", share: 0 } : null);
  const decisions = work?.revision === revision ? null : (work?.decisions ?? []);
  return { revision: work?.revision ?? null, view_id: work?.view_id ?? null, decisions, activity, error: null };
}

export const view = async () => (await works.getStored(await works.getWork(workId))).view;
export const change = (edition, changes) => works.changeDecisions(workId, edition, changes);

// The work's own upload, which another tab may have replaced.
async function current() {
  await checkUnchanged();
  const work = await works.getWork(workId);
  const { upload } = await works.getStored(work);
  const blob = upload.blob ?? chooser.upload.blob;
  if (!blob) throw new Error("The file was too large for this browser to keep. Choose it again; your decisions are kept.");
  return { upload: { ...upload, blob }, corrections: JSON.stringify(await works.correctionsOf(work)) };
}

// Stores the service's answer. If another tab has decided meanwhile, that is joined in first.
async function advance(id, step, upload, startingFrom) {
  for (let rounds; ; step = "open") {
    const before = await works.getWork(id);
    const known = await works.correctionsOf(before);
    const corrections = known ? JSON.stringify({ ...known, ...rounds }) : startingFrom;
    const answer = { ...(await call(step, upload, { corrections })), id: newId(), name: upload.name };
    if (await works.replaceView(id, before, answer, upload)) return;
    rounds = { rounds: answer.corrections.rounds };
  }
}

export async function attempt(work) {
  isBusy = true;
  show({ error: "", question: null });
  try {
    await work();
  } catch (error) {
    if (error.name !== "AbortError") show({ error: error.message });
  }
  isBusy = false;
  inTurn(sync);
}

const sharePlaced = (items) => items.filter((one) => one.row !== null).length / Math.max(1, items.length);

// The stored review that an upload goes on from. A name alone does not show that it is the same data.
async function earlierReview(upload) {
  const isNamesake = (work) => work.name === upload.name;
  const all = (await works.allWorks()).filter((work) => String(work.labels) === String(upload.labels));
  const candidates = [...all.filter(isNamesake), ...all.filter((work) => !isNamesake(work) && work.decisions.length)];
  for (const work of candidates.slice(0, MOST_REVIEWS_TO_TRY)) {
    const corrections = JSON.stringify(await works.correctionsOf(work));
    const tried = await call("open", upload, { corrections }).catch((error) => (error.status === 400 ? null : Promise.reject(error)));
    if (!tried) continue;
    const { decisions, rounds } = tried.corrections;
    const isSameData = tried.edition === work.edition || sharePlaced([...decisions, ...(rounds.at(-1)?.suspects ?? [])]) > 0;
    if (isNamesake(work) ? isSameData || work.id === sessionStorage.getItem("last work") : sharePlaced(decisions) >= 0.5) {
      const hasSameOptions = JSON.stringify((await works.getStored(work)).upload.options) === JSON.stringify(upload.options);
      // Under a new name it goes on as a copy.
      return { id: isNamesake(work) && work.id, corrections, needsARound: tried.needs_a_round || !hasSameOptions };
    }
  }
  return null;
}

// `loaded` is the content of a corrections file, which starts a review of its own.
export async function find(upload, loaded) {
  await checkUnchanged();
  const start = loaded ? { corrections: loaded, needsARound: (await call("open", upload, { corrections: loaded })).needs_a_round } : await earlierReview(upload);
  const id = start?.id || works.newWorkId();
  await advance(id, !start || start.needsARound ? "round" : "open", upload, start?.corrections);
  await setWork(id);
}

export async function startRound() {
  attempt(async () => advance(workId, "round", (await current()).upload));
}

export async function download(valuesAlone) {
  const { upload, corrections } = await current();
  return call("download", upload, { corrections, values_alone: valuesAlone }, { isJson: false });
}

let shownPicture;

// Of a folder, only the one file is sent.
export async function largePicture(row) {
  let { upload } = await current();
  const at = upload.folder?.findIndex(([name]) => name === cardOf(row).item.path) ?? -1;
  if (at >= 0) {
    const start = upload.folder.slice(0, at).reduce((sum, [, size]) => sum + size, 0);
    [upload, row] = [{ ...upload, folder: [upload.folder[at]], blob: upload.blob.slice(start, start + upload.folder[at][1]) }, 0];
  }
  URL.revokeObjectURL(shownPicture);
  return (shownPicture = URL.createObjectURL(await (await call("picture", upload, { row }, { isJson: false })).blob()));
}
