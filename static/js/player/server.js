/** Asking the server about a video. */

const PATIENCE_MS = 10_000;
const MAX_RETRY_AFTER_SECONDS = 60;
const REFUSALS = { link_expired: "This link has expired.", not_found: "This video is no longer available." };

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

/** The header's seconds, or 0. */
export function retryAfter(header) {
  return Math.min(Number(header) || 0, MAX_RETRY_AFTER_SECONDS);
}
