/**
 * Keeps a page current with one request: it fetches the page again and updates each element marked data-live.
 * So all wording and markup stay on the server.
 */

const BUSY_MS = 1000;
const IDLE_MS = 5000;

let timer;
let latest = 0;

export async function refresh() {
  clearTimeout(timer);
  const turn = ++latest;
  const fresh = await fetchPage();
  if (turn !== latest) return; // A later request knows better.
  document.getElementById("offline").hidden = Boolean(fresh);
  for (const region of fresh?.querySelectorAll("[data-live]") ?? []) {
    morph(document.getElementById(region.id), region);
  }
  if (fresh) document.dispatchEvent(new Event("refreshed"));
  schedule();
}

async function fetchPage() {
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(10_000) });
    return response.ok && new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return null;
  }
}

function schedule() {
  clearTimeout(timer);
  if (!document.hidden) timer = setTimeout(refresh, document.querySelector("[data-busy]") ? BUSY_MS : IDLE_MS);
}

/** Change only what differs, so that focus, ticked boxes and selected text survive. */
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  const key = (node) => `${node.nodeName} ${node.id ?? ""}`;
  const spare = Map.groupBy(old.childNodes, key);
  const children = [...fresh.childNodes].map((child) => {
    const match = spare.get(key(child))?.shift();
    if (match) morph(match, child);
    return match ?? child;
  });
  for (const leftover of [...spare.values()].flat()) leftover.remove();
  children.forEach((child, index) => {
    if (old.childNodes[index] !== child) old.insertBefore(child, old.childNodes[index] ?? null);
  });
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
schedule();
