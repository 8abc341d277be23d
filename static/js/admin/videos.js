/** The videos table: searching and paging without leaving the page. */

import "./bulk.js";
import { refresh } from "./live.js";

const TYPING_MS = 200;

const search = document.querySelector("[role=search] input");
let typing;

function showAddress() {
  clearTimeout(typing);
  search.value = new URLSearchParams(location.search).get("q") ?? "";
  return refresh();
}

function withSearch(href) {
  const address = new URL(href);
  if (search.value) address.searchParams.set("q", search.value);
  else address.searchParams.delete("q");
  return address;
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // The tabs and the pager have the search that the server last saw, and more may have been typed since.
  history.pushState(null, "", link.closest("nav") ? withSearch(link.href) : link.href);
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
