/** The list beside the player. It is searched and paged in place, so that the video goes on. */

import { keepInAddress } from "./moving.js";
import { showSeenMarks } from "./seen.js";

const TYPING_MS = 200;
const PATIENCE_MS = 10_000;

/** Gives a function that scrolls the list to the playing video. */
export function attachList(playlist) {
  const [entries, trouble, search] = [".entries", ".list-trouble", "[type=search]"].map((each) => playlist.querySelector(each));
  let turn = 0;
  let typing;

  function showCurrent() {
    const current = entries.querySelector("[aria-current]");
    entries.scrollTop = current ? current.offsetTop - (entries.clientHeight - current.offsetHeight) / 2 : 0;
  }

  /** Gives whether the list is now the one asked for. */
  async function load(query) {
    const own = ++turn;
    const url = new URL(entries.dataset.url, location);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const html = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) }).then((response) => response.text()).catch(() => "");
    if (own !== turn) return false;
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(".entries");
    trouble.textContent = fresh ? "" : "The list could not be loaded. Try again.";
    if (!fresh) return false;
    entries.replaceChildren(...fresh.children);
    showSeenMarks();
    showCurrent();
    return true;
  }

  entries.addEventListener("click", async (event) => {
    const link = event.target.closest(".pager a[href]");
    if (!link) return;
    event.preventDefault();
    const page = new URL(link.href).searchParams.get("page") ?? 1;
    if (!(await load({ page, q: search?.value ?? "" }))) return;
    keepInAddress({ page });
    // The link that had the focus is gone, unless the viewer has meanwhile turned to something else.
    if (document.activeElement === document.body) (entries.querySelector("[aria-current]") ?? entries.querySelector("a"))?.focus();
  });

  function searchIn(delay) {
    const q = search.value.trim();
    turn += 1; // An answer that is on its way is out of date.
    clearTimeout(typing);
    typing = setTimeout(() => load({ q }), delay);
    keepInAddress({ q, page: null });
  }
  search?.addEventListener("input", () => searchIn(TYPING_MS));
  search?.addEventListener("keydown", ({ key }) => key === "Enter" && searchIn(0));
  // A hurried viewer types before this script has come.
  if (search && search.value !== search.defaultValue) searchIn(0);
  showCurrent();
  return showCurrent;
}
