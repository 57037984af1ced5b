// Reviews as this browser stores them. Tabs share them, so each change is one transaction.
//
// A work is { name, labels, revision, view_id, decisions }. Under its view_id lie the view and the upload.

import { del, get, keys, set, update } from "../vendor/idb-keyval.js";
import { newId } from "../words.js";

const VERSION = "1";

export const newWorkId = () => `work ${VERSION} ${newId()}`;
export const getWork = (id) => get(id);
export const getStored = (work) => get(`view ${VERSION} ${work.view_id}`);

// The latest first.
export async function allWorks() {
  const ids = (await keys()).filter((key) => key.startsWith(`work ${VERSION} `));
  return (await Promise.all(ids.map(async (id) => ({ id, ...(await get(id)) })))).sort((a, b) => b.savedAt - a.savedAt);
}

export async function correctionsOf(work) {
  return work && { ...(await getStored(work)).view.corrections, decisions: work.decisions };
}

// Returns false, and changes nothing, if the work is no longer as it was `before`.
export async function replaceView(id, before, view, upload) {
  const key = `view ${VERSION} ${view.id}`;
  // Where the file does not fit, the decisions still must.
  await set(key, { view, upload }).catch(() => set(key, { view, upload: { ...upload, blob: null } }));
  let isReplaced;
  await update(id, (now) => {
    if (!(isReplaced = now?.revision === before?.revision)) return now;
    const { name, labels } = upload;
    return { name, labels, revision: view.id, view_id: view.id, edition: view.edition, decisions: view.corrections.decisions, savedAt: Date.now() };
  });
  await del(isReplaced ? `view ${VERSION} ${before?.view_id}` : key);
  return isReplaced;
}

// Returns how many of the changes another tab had overtaken.
export async function changeDecisions(id, edition, changes) {
  let due = [];
  await update(id, (work) => {
    if (!work) throw new Error("This review was forgotten in another tab; choose the file again.");
    if (work.edition !== edition) return work;
    const byRow = new Map(work.decisions.map((one) => [one.row ?? one.stamp, one]));
    due = changes.filter(({ row, expected }) => expected === (byRow.get(row)?.stamp ?? null));
    for (const { row, decision } of due) decision ? byRow.set(row, decision) : byRow.delete(row);
    return { ...work, decisions: [...byRow.values()], revision: newId(), savedAt: Date.now() };
  });
  return changes.length - due.length;
}

export async function forget(work) {
  await del(work.id);
  await del(`view ${VERSION} ${work.view_id}`);
}
