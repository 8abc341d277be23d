/** The videos table: searching and paging without leaving the page, and changing many videos at once. */

import { perform } from "./actions.js";
import { request } from "./api.js";
import { confirmed } from "./feedback.js";
import { refresh } from "./live.js";

const search = document.querySelector("[role=search] input");
const bar = document.getElementById("selection");
const boxes = () => [...document.querySelectorAll("[name=video]")];
const selected = () => boxes().filter(({ checked }) => checked).map(({ value }) => value);
const counted = (number) => `${number} video${number === 1 ? "" : "s"}`;

function showAddress() {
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

let typing;
search.form.addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const address = new URL(location);
    address.searchParams.set("q", search.value);
    address.searchParams.delete("page");
    history.replaceState(null, "", address);
    refresh();
  }, 200);
});

function showSelection() {
  const count = selected().length;
  const all = document.getElementById("select-all");
  if (all) Object.assign(all, { checked: count === boxes().length, indeterminate: count && count < boxes().length });
  bar.hidden = !count;
  bar.querySelector("output").value = `${count} selected`;
}

document.addEventListener("refreshed", showSelection);
document.getElementById("results").addEventListener("change", ({ target }) => {
  if (target.id === "select-all") boxes().forEach((box) => (box.checked = target.checked));
  showSelection();
});

function applyToAll(ids, change, outcome) {
  perform(bar, async () => {
    const { done } = await request("POST", "/api/bulk", { ...change, ids });
    boxes().forEach((box) => (box.checked = false));
    return `${counted(done.length)} ${outcome}.`;
  });
}

bar.querySelector("[name=retry]").addEventListener("click", () => applyToAll(selected(), { action: "retry" }, "queued"));
bar.querySelector("select").addEventListener("change", ({ target }) => {
  applyToAll(selected(), { action: "set_visibility", visibility: target.value }, `made ${target.value}`);
  target.value = "";
});
bar.querySelector("[name=delete]").addEventListener("click", async () => {
  const ids = selected();
  const consequence = "Originals, renditions and captions are removed for good, and links stop working.";
  if (await confirmed(`Delete ${counted(ids.length)}?`, consequence, "Delete")) {
    applyToAll(ids, { action: "delete" }, "deleted");
  }
});
