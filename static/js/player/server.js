/** Asking the server about a video. */

import { retryAfter } from "../headers.js";

const PATIENCE_MS = 10_000;
const REFUSALS = {
  link_expired: "This link has expired.",
  not_found: "This video is no longer available.",
  password_required: "This video has a new password. Reload the page to enter it.",
};

/**
 * Gives { playback }, or a { refusal } to show, or else { retryAfter }. A refusal is known by its code and not its
 * status, since some proxies answer 404 or 403 for a server that is away.
 */
export async function fetchPlayback(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return { playback: body };
  return { refusal: REFUSALS[body?.error?.code], retryAfter: retryAfter(response?.headers.get("Retry-After")) };
}
