/** The password form. It is never submitted as a form, since a sandboxed frame may not do that. */

const PATIENCE_MS = 10_000;
const AWAY = "The server cannot be reached. Try again.";

const form = document.querySelector(".lock");
const [field, button, refusal] = ["[type=password]", "button", "#refusal"].map((selector) => form.querySelector(selector));

button.addEventListener("click", unlock);
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  unlock();
});
form.addEventListener("submit", (event) => {
  event.preventDefault(); // As a password manager may.
  unlock();
});

async function unlock() {
  if (button.ariaDisabled || !field.reportValidity()) return;
  button.ariaDisabled = "true";
  refusal.textContent = "";
  const request = { method: "POST", body: new URLSearchParams({ password: field.value }), signal: AbortSignal.timeout(PATIENCE_MS) };
  const answer = await fetch(form.action, request).then((response) => response.json()).catch(() => null);
  if (answer?.token) return enter(answer.token);
  refusal.textContent = answer?.error?.message ?? AWAY;
  button.ariaDisabled = null;
  field.select();
}

/** A frame may be denied cookies, and has no address bar from which its token could be passed on. */
function enter(token) {
  const url = new URL(location);
  url.hash = ""; // With one, the same address would not be loaded again.
  if ("embed" in form.dataset || !navigator.cookieEnabled) url.searchParams.set("token", token);
  else url.searchParams.delete("token");
  if ("embed" in form.dataset) url.searchParams.set("autoplay", 1); // The button said "Watch".
  location.replace(url);
}
