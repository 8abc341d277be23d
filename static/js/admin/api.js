/** Requests to the JSON API, with the sign-in cookie. */

/** A file goes as it is, and any other body as JSON. Throws an error whose message is fit to show. */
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
  if (response.status === 401) throw new Error("You are signed out. Sign in again in another tab, then retry.");
  throw new Error(answer?.error?.message ?? `The server answered with status ${response.status}.`);
}
