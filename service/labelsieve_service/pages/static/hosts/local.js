// The host under `labelsieve review`, which reads the data from disk and keeps the decisions in a file.

import { cardOf, show } from "../state.js";
import { request } from "./http.js";

export { offline } from "./http.js";
export const promise = "Each decision is saved at once. Your data is never moved or changed.";
export const chooserView = () => "";
export const inItsWords = (message) => message;

const json = async (path, options) => (await request(path, options)).json();
const post = (path, body) => json(path, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });

// The data may have changed since the command read it. That can take a while, so the page does not wait.
export async function start() {
  post("rereading").catch((error) => show({ error: error.message }));
}

export const poll = (revision) => json(revision === null ? "state" : `state?revision=${revision}`);
export const view = () => json("view");
export const change = async (edition, changes) => (await post("changes", { edition, changes })).refused;
export const startRound = () => post("rounds");
export const cancel = () => request("rounds", { method: "DELETE" });
export const download = (valuesAlone) => request(`download?values_alone=${valuesAlone}`);
export const largePicture = async (row) => `${cardOf(row).picture}?is_large=true`;
