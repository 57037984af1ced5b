// Requests to the server that the page came from.

export const offline = "labelsieve does not answer. Is it still running? The page goes on when it is back.";

const failure = ({ detail, status }) => Object.assign(new Error(detail), { status });

export async function request(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(offline);
  });
  if (response.ok) return response;
  throw failure({ detail: response.statusText, ...(await response.json().catch(() => ({}))), status: response.status });
}

// Reads a stream of server-sent events to its result.
export async function resultOf(response, onProgress) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    rest += piece.value;
    if (!piece.value.includes("\n")) continue;
    const events = rest.split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const [name, data] = [event.slice("event: ".length, event.indexOf("\n")), JSON.parse(event.slice(event.indexOf("\n") + "\ndata: ".length))];
      if (name === "result") return data;
      if (name === "problem") throw failure(data);
      onProgress(data);
    }
  }
  throw new Error(offline);
}
