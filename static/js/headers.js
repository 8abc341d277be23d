/** Reading the server's response headers. */

const MAX_RETRY_AFTER_SECONDS = 60;

/** The seconds of a `Retry-After`, or 0. */
export function retryAfter(header) {
  return Math.min(Number(header) || 0, MAX_RETRY_AFTER_SECONDS);
}
