/** Asking the server, and telling trouble that will pass from a refusal. */

export const SILENCE_MS = 30_000; // A connection that dies without a word is given up after this long.
const REFUSALS = [400, 403, 404, 410, 412, 413, 415, 422, 507];

/** Its message is fit to show. With no status, there was no answer. */
export class Failure extends Error {
  constructor(status, body, retryAfter) {
    super(explain(status, body));
    this.status = status;
    this.isRefusal = REFUSALS.includes(status);
    this.retryAfter = Number(retryAfter);
  }

  /** Wait until the next try is due, or until the signal. */
  backOff(earlierFailures, signal) {
    const seconds = this.retryAfter || Math.min(10, 0.5 * 2 ** earlierFailures);
    return new Promise((resolve) => {
      setTimeout(resolve, seconds * 1000);
      signal?.addEventListener("abort", resolve);
    });
  }
}

/** Call the JSON API. A file goes as it is, and may take its time. */
export async function ask(method, url, body) {
  const options = body instanceof Blob
    ? { body }
    : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" }, signal: AbortSignal.timeout(SILENCE_MS) };
  let response, text;
  try {
    response = await fetch(url, { method, ...options });
    text = await response.text();
    if (response.ok) return text && JSON.parse(text);
  } catch {
    throw new Failure();
  }
  throw new Failure(response.status, text, response.headers.get("Retry-After"));
}

/** For `catch`, where it is no fault that the thing is gone. */
export function unlessGone(failure) {
  if (failure.status !== 404) throw failure;
}

function explain(status, body) {
  if (!status) return "The connection is lost. This goes on when it is back.";
  if (status === 401) return "You are signed out. Sign in again in another tab, and it goes on.";
  try {
    return JSON.parse(body).error.message;
  } catch {
    return `The server answered with status ${status}.`;
  }
}
