/** Searching, filtering and paging a list without leaving the page. Its address says what it shows. */

import { refresh } from "../live.js";

const TYPING_MS = 200;

const search = document.querySelector("[role=search] input");
let typing;

function showAddress() {
  clearTimeout(typing);
  document.querySelector("[data-holds] :focus")?.blur(); // Or, after Back, the old list would stay.
  search.value = new URLSearchParams(location.search).get("q") ?? "";
  return refresh();
}

function withSearch(href) {
  const address = new URL(href);
  if (search.value) address.searchParams.set("q", search.value);
  else address.searchParams.delete("q");
  return address;
}

/** Set these parameters, or drop the empty ones, and go to the first page. */
export function changeAddress(parameters) {
  const address = withSearch(location.href);
  for (const [name, value] of Object.entries({ ...parameters, page: null })) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.pushState(null, "", address);
  showAddress();
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // The tabs, the headings and the pager have the search that the server last saw, and more may have been typed since.
  history.pushState(null, "", link.closest("nav, thead") ? withSearch(link.href) : link.href);
  await showAddress();
  scrollTo(0, 0);
});
addEventListener("popstate", showAddress);

search.form.addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const address = withSearch(location.href);
    address.searchParams.delete("page");
    history.replaceState(null, "", address);
    refresh();
  }, TYPING_MS);
});
