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

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", link.href);
  await showAddress();
  scrollTo(0, 0);
});
addEventListener("popstate", showAddress);

search.form.addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const address = new URL(location);
    address.searchParams.set("q", search.value);
    address.searchParams.delete("page");
    history.replaceState(null, "", address);
    refresh();
  }, TYPING_MS);
});
