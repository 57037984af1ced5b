// Calls to the service. Each brings the whole upload, since the service keeps nothing.

import { show } from "../state.js";
import { inTurn, sync } from "../sync.js";
import { request, resultOf } from "./http.js";

// The key lives here alone, and goes when the page is closed.
export const calls = { key: null, onKey: null, activity: null };
let controller;

export const cancel = async () => controller?.abort();

function formOf({ blob, folder, labels, options }, fields) {
  const form = new FormData();
  form.append("file", blob);
  const all = { ...options, folder: folder && JSON.stringify(folder), labels: labels?.length && JSON.stringify(labels), ...fields };
  for (const [name, values] of Object.entries(all)) {
    // As a blob, so that line ends stay as they are.
    for (const value of [values].flat()) if (value) form.append(name, new Blob([value]));
  }
  return form;
}

function askForKey(signal) {
  return new Promise((resolve, reject) => {
    signal.onabort = () => reject(signal.reason);
    calls.onKey = resolve;
    show({ error: calls.key ? "The service does not know that key." : "" });
    document.getElementById("key").select();
  }).finally(() => (calls.onKey = null));
}

// A later call cancels an earlier one. With `isJson` it gives the result, and otherwise the response.
export async function call(step, upload, fields, { isJson = true } = {}) {
  controller?.abort();
  const own = (controller = new AbortController());
  const tell = (activity) => {
    if (controller === own) calls.activity = activity;
    inTurn(sync);
  };
  try {
    for (;;) {
      tell({ stage: "Sending", share: 0 });
      const headers = { ...(calls.key && { Authorization: `Bearer ${calls.key}` }), ...(isJson && { Accept: "text/event-stream" }) };
      try {
        const response = await request(`review/${step}`, { method: "POST", body: formOf(upload, fields), headers, signal: own.signal });
        return isJson ? await resultOf(response, tell) : response;
      } catch (error) {
        if (error.status !== 401) throw error;
        tell(null);
        calls.key = await askForKey(own.signal);
        show({ error: "" });
      }
    }
  } finally {
    tell(null);
  }
}
