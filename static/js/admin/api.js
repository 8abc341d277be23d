/** Requests to the JSON API, with the sign-in cookie, and telling trouble that will pass from a refusal. */

import { retryAfter } from "../headers.js";

export const SILENCE_MS = 30_000; // A connection that dies without a word is given up after this long.
const SLOWEST_BYTES_PER_MS = 10;
const REFUSALS = [400, 403, 404, 410, 412, 413, 415, 422, 507];

/** It has a message fit to show, and the API's `code`. With no status, there was no answer. */
export class Failure extends Error {
  constructor(status, body, retryAfterHeader) {
    const { code, message } = explain(status, body);
    super(message);
    this.code = code;
    this.status = status;
    this.isRefusal = REFUSALS.includes(status);
    this.retryAfter = retryAfter(retryAfterHeader);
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

/** A file goes as it is, with more time the larger it is, and any other body as JSON. It throws a Failure. */
export async function request(method, url, body) {
  const isFile = body instanceof Blob;
  const content = isFile ? { body } : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const signal = AbortSignal.timeout(SILENCE_MS + (isFile ? Math.ceil(body.size / SLOWEST_BYTES_PER_MS) : 0));
  let response, text;
  try {
    response = await fetch(url, { method, signal, ...content });
    text = await response.text();
    if (response.ok) return text ? JSON.parse(text) : null;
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
  if (!status) return { message: "The server cannot be reached." };
  if (status === 401) return { message: "You are signed out. Sign in again in another tab." };
  try {
    const { code, message } = JSON.parse(body).error;
    if (message) return { code, message };
  } catch {} // A proxy's own page.
  return { message: `The server answered with status ${status}.` };
}
