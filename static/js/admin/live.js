/**
 * Keeps a page as the server has it: fetches the page again, and updates each element marked data-live. So all
 * wording and markup stay on the server. While an element has data-busy, it asks more often.
 *
 * What the admin has typed or ticked is not the server's yet. Scripts hold that by field name or video ID, and put
 * it over the server's markup in `onRender`. They never read it back from the page, where a browser may have restored
 * it by position. An element with data-holds keeps its region as it is for as long as the focus is inside.
 */

import { rememberFocus } from "./focus.js";
import { morph } from "./morph.js";

const BUSY_MS = 1000;
const IDLE_MS = 5000;
const PATIENCE_MS = 10_000;
// By the API's codes, since a proxy has a 401 and a 404 of its own. Anything else means that the server is away.
const TROUBLES = { unauthorized: "signed-out", not_found: "deleted" };

const renderers = [];
let timer;
let latest;

/** Call `render` whenever the server's markup is shown: now, and after each update. */
export function onRender(render) {
  renderers.push(render);
  render();
}

/** Resolves once the page shows an answer to a request no older than this call, or says why it cannot. */
export async function refresh() {
  clearTimeout(timer);
  const own = fetchPage().then((answer) => (own === latest ? show(answer) : latest));
  return (latest = own);
}

async function fetchPage() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) return { trouble: TROUBLES[(await response.json()).error.code] ?? "away" };
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.querySelector("[data-live]")) return { trouble: "away" }; // Such as a hotel network's own page.
    return { page, movedTo: response.redirected && response.url };
  } catch {
    return { trouble: "away" };
  }
}

function show({ page, movedTo, trouble }) {
  try {
    for (const each of document.querySelectorAll("[data-trouble]")) each.hidden = each.dataset.trouble !== trouble;
    if (!page) return;
    if (movedTo) history.replaceState(null, "", movedTo);
    document.title = page.title;
    const restoreFocus = rememberFocus();
    const holder = document.activeElement?.closest("[data-holds]");
    for (const region of document.querySelectorAll("[data-live]")) {
      if (region.contains(holder ?? null)) continue;
      morph(region, page.getElementById(region.id) ?? region); // After an upgrade, the page may have lost one.
    }
    for (const render of renderers) render();
    restoreFocus();
  } finally {
    schedule();
  }
}

function schedule() {
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, document.querySelector("[data-busy]") ? BUSY_MS : IDLE_MS);
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
// Back may show a copy that the browser kept, whatever the page's headers say.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") refresh();
});
schedule();
