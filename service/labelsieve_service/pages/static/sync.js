// Keeping up with the host, where other tabs decide too.

import * as host from "../host.js";
import { selectFirstOpen } from "./selection.js";
import { NO_FILTER, cardOf, setDecisions, setView, show, state } from "./state.js";

const MS_WHILE_WORKING = 250;
const MS_WHILE_IDLE = 1000;

let queue = Promise.resolve();
let hostError = null;

// Keys can come faster than answers, so each action waits for the one before it.
export function inTurn(action) {
  return (queue = queue.then(action).catch((error) => show({ error: error.message })));
}

export async function sync() {
  const before = JSON.stringify([state.activity, state.revision, state.view?.id, state.error, state.isOffline]);
  const latest = await host.poll(state.revision);
  const isNewView = latest.view_id !== (state.view?.id ?? null);
  const old = state.view;
  if (isNewView) setView(latest.view_id && (await host.view()));
  if (latest.decisions) setDecisions(latest.decisions);
  if (latest.error !== hostError) state.error = (hostError = latest.error) ?? "";
  Object.assign(state, { revision: latest.revision, activity: latest.activity, isOffline: false });
  if (isNewView && state.view) {
    const isSameRound = old?.edition === state.view.edition && old.corrections.rounds.length === state.view.corrections.rounds.length;
    if (!isSameRound || !cardOf(state.selected)) {
      Object.assign(state, { tab: "suspects", filter: NO_FILTER, question: null, enlarged: null, plotted: "" });
      selectFirstOpen();
    }
  }
  if (before !== JSON.stringify([state.activity, state.revision, state.view?.id, state.error, state.isOffline])) show();
}

export async function keepInStep() {
  for (;;) {
    await inTurn(() => sync().catch(() => show({ isOffline: true })));
    await new Promise((resolve) => setTimeout(resolve, state.activity ? MS_WHILE_WORKING : MS_WHILE_IDLE));
  }
}
