/** Asking the server about a video. */

import { retryAfter } from "../headers.js";

export const AWAY = "The server cannot be reached. Still trying…";

const PATIENCE_MS = 10_000;
const REFUSALS = {
  link_expired: "This link has expired.",
  not_found: "This video is no longer available.",
  password_required: "This video needs a password. Reload the page to enter it.",
};

/**
 * Gives { playback }, or a { refusal } to show with its { code }, or else { retryAfter }. A refusal is known by its code and not its
 * status, since some proxies answer 404 or 403 for a server that is away.
 */
export async function fetchPlayback(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return { playback: body };
  const code = body?.error?.code;
  return { refusal: REFUSALS[code], code, retryAfter: retryAfter(response?.headers.get("Retry-After")) };
}
