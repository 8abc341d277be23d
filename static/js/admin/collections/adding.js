/** The dialog that adds videos from the library. Ticks outlast a search, and the videos join in the order of ticking. */

import { element, stamp } from "../../dom.js";
import { clock } from "../../format.js";
import { report } from "../actions.js";
import { request } from "../api.js";
import { counted, figure } from "../feedback.js";
import { inBulk } from "./bulk.js";
import { api, currentIds } from "./members.js";

const TYPING_MS = 200;

const dialog = document.getElementById("adding");
const part = (selector) => dialog.querySelector(selector);
const [field, list, more, add] = ["[type=search]", "ul", "[name=more]", "[name=add]"].map(part);
const ticked = new Set();
let [latest, typing, shownPage] = [];

function say(message, isFailure = false) {
  Object.assign(part("[role=status]"), { textContent: message, className: `grow ${isFailure ? "bad toned" : ""}` });
}

async function search(page = 1) {
  clearTimeout(typing);
  const query = new URLSearchParams({ q: field.value.trim(), page });
  const own = (latest = Promise.all([request("GET", `/api/videos?${query}`), currentIds()]));
  try {
    const [{ videos, total, pages }, ids] = await own;
    if (own !== latest) return;
    const members = new Set(ids);
    for (const id of ticked) if (members.has(id)) ticked.delete(id);
    if (page === 1) list.replaceChildren();
    // An upload may have pushed one from the last page onto this.
    const offered = videos.filter(({ id }) => !list.querySelector(`[value="${id}"]`)).map((video) => offer(video, members.has(video.id)));
    list.append(...offered);
    if (document.activeElement === more) offered.map((row) => row.querySelector(":enabled")).find(Boolean)?.focus();
    [shownPage, more.hidden] = [page, page >= pages];
    say(total ? `${figure(list.children.length)} of ${counted(total, "video")}` : field.value.trim() ? "No videos match." : "The library is empty.");
    drawTicks();
  } catch (failure) {
    if (own === latest) say(`${failure.message} Press Enter to search again.`, true);
  }
}

function offer({ id, title, visibility, duration, poster_url: poster }, isMember) {
  const row = stamp("offered-video");
  Object.assign(row.querySelector("input"), { value: id, disabled: isMember });
  row.querySelector("strong").textContent = title.trim() || "Untitled";
  row.querySelector("small").textContent = isMember ? "Already in it" : [duration && clock(duration), visibility].filter(Boolean).join(" · ");
  if (poster) row.querySelector(".thumbnail").replaceChildren(element("img", { loading: "lazy", alt: "", src: `${poster}?width=160` }));
  return row;
}

function drawTicks() {
  for (const box of list.querySelectorAll("input")) box.checked = box.disabled || ticked.has(box.value);
  Object.assign(add, { textContent: ticked.size ? `Add ${counted(ticked.size, "video")}` : "Add", disabled: !ticked.size });
  const free = [...list.querySelectorAll(":enabled")];
  Object.assign(part("[name=all]"), { hidden: !free.length, textContent: free.every((box) => box.checked) ? "Select none" : "Select all shown" });
}

async function addTicked() {
  if (add.ariaBusy) return;
  add.ariaBusy = "true";
  try {
    const done = await inBulk([...ticked], { action: "add_to_collection", collection: api.split("/").pop() });
    ticked.clear();
    field.value = "";
    dialog.close();
    report(async () => `${counted(done.length, "video")} added at the end.`);
  } catch (failure) {
    say(failure.message, true);
  }
  add.ariaBusy = null;
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-add]")) return;
  list.replaceChildren();
  more.hidden = true;
  drawTicks();
  say("Loading…");
  dialog.showModal();
  search();
});
field.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_MS);
});
field.addEventListener("keydown", ({ key }) => key === "Enter" && search());
more.addEventListener("click", () => search(shownPage + 1));
add.addEventListener("click", addTicked);
list.addEventListener("change", ({ target }) => {
  ticked[target.checked ? "add" : "delete"](target.value);
  drawTicks();
});
// The button is far away for a keyboard.
list.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !ticked.size) return;
  event.preventDefault();
  addTicked();
});
part("[name=all]").addEventListener("click", () => {
  const unticked = list.querySelectorAll(":enabled:not(:checked)");
  if (!unticked.length) ticked.clear();
  for (const { value } of unticked) ticked.add(value);
  drawTicks();
});
