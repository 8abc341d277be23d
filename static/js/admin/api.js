/** Requests to the JSON API, with the sign-in cookie. */

/** A file goes as it is, and any other body as JSON. An error has a message fit to show, and the API's `code`. */
export async function request(method, url, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(url, {
    method,
    headers: isJson ? { "Content-Type": "application/json" } : {},
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  const { code, message = `The server answered with status ${response.status}.` } = answer?.error ?? {};
  const signedOut = "You are signed out. Sign in again in another tab, then retry.";
  throw Object.assign(new Error(code === "unauthorized" ? signedOut : message), { code });
}
