// Reads a live search. EventSource would hide the status, and search again when the stream ends.

// The server repeats itself several times a second, so silence this long is a dead connection.
const MAX_SILENCE_MS = 20_000;

export class ServerError extends Error {}

/** Yields the data of each server-sent event. */
export async function* events(url, controller) {
  let watchdog;
  const feed = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => controller.abort(), MAX_SILENCE_MS);
  };
  try {
    feed();
    const response = await fetch(url, { signal: controller.signal });
    if (!response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
      throw new ServerError(response.statusText);
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk; !(chunk = await reader.read()).done; ) {
      feed();
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      for (const line of lines) {
        if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
      }
    }
  } finally {
    clearTimeout(watchdog);
  }
}
