/**
 * A dialog that finds a collection by its words, or makes one. Every admin page has it, and it may open over another.
 *
 *   const collection = await pickCollection({ heading: "Add to a collection" });
 *
 * It resolves to `{ id, title, visibility, has_password, video_count }`, or to undefined if it is closed. A new
 * collection is unlisted, and exists by then. The options:
 *
 *   heading      the dialog's title
 *   none         the label of a first choice, such as "No collection", which resolves to null
 *   canCreate    false offers no new collection
 *   taken        IDs that are shown but cannot be chosen
 *   whyTaken     the words beside those
 */

import { setIcon, stamp } from "../dom.js";
import { request } from "./api.js";
import { counted, figure } from "./feedback.js";

const TYPING_MS = 120;

const dialog = document.getElementById("collection-picker");
const field = dialog.querySelector("input");
const list = dialog.querySelector("[role=listbox]");
const status = dialog.querySelector("[role=status]");
const typed = () => field.value.trim();
const isSame = (one, other) => !one.trim().localeCompare(other, undefined, { sensitivity: "base" });

let asked; // The options of the open dialog, and what has become of it.
let choices = new Map(); // By element, what gives its result.
let shownFor; // The words that the list answers.
let latest;
let typing;

export function pickCollection(options = {}) {
  if (dialog.open) return Promise.resolve();
  const own = (asked = { heading: "Choose a collection", canCreate: true, taken: [], whyTaken: "Already in it", ...options });
  dialog.querySelector("h2").textContent = own.heading;
  Object.assign(field, { value: "", placeholder: own.canCreate ? "Search, or name a new one" : "Search" });
  draw([]);
  say("Loading…");
  search();
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(own.result), { once: true }));
}

/** Resolves to whether the list now shows its answer. */
async function search() {
  clearTimeout(typing);
  const words = typed();
  const own = (latest = request("GET", `/admin/collection-picker?${new URLSearchParams({ q: words })}`));
  try {
    const { collections, total } = await own;
    if (own !== latest) return false;
    draw(choicesAmong(collections, words), words);
    say(summary(collections.length, total, words));
    return true;
  } catch (failure) {
    if (own !== latest) return false;
    draw([]);
    say(`${failure.message} Press Enter to try again.`, true);
    return false;
  }
}

function choicesAmong(collections, words) {
  const existing = collections.map((each) => {
    const choice = { label: each.title, symbol: "collection" };
    if (asked.taken.includes(each.id)) return { ...choice, note: asked.whyTaken };
    return { ...choice, note: `${counted(each.video_count, "video")} · ${each.visibility}`, give: () => each };
  });
  const isNew = asked.canCreate && words && !collections.some(({ title }) => isSame(title, words));
  const create = () => request("POST", "/api/collections", { title: words });
  return [
    asked.none && !words && { label: asked.none, symbol: "close", give: () => null },
    ...existing,
    isNew && { label: `New collection “${words}”`, symbol: "plus", note: "unlisted", give: create, className: "new" },
  ].filter(Boolean);
}

function summary(shown, total, words) {
  if (shown < total) return `${shown} of ${figure(total)} are shown. Type ${words ? "more " : ""}to find the others.`;
  if (total) return "";
  if (words) return "No collection matches.";
  return `There are no collections yet.${asked.canCreate ? " Type a title to make the first." : ""}`;
}

function say(message, isFailure = false) {
  Object.assign(status, { textContent: message, className: isFailure ? "bad toned" : "" });
}

function draw(offered, words) {
  [choices, shownFor] = [new Map(), words];
  const options = offered.map(({ label, symbol, note = "", give, className = "" }, index) => {
    const option = Object.assign(stamp("collection-option"), { id: `collection-option-${index}`, className });
    setIcon(option, symbol);
    Object.assign(option.querySelector("span"), { textContent: label, title: label });
    option.querySelector("small").textContent = note;
    if (give) choices.set(option, give);
    else option.ariaDisabled = "true";
    return option;
  });
  list.replaceChildren(...options);
  list.hidden = !options.length;
  field.ariaExpanded = String(!list.hidden);
  // Enter must not take a lesser match because the one that was typed is taken.
  highlight(words && !choices.has(options[0]) ? undefined : [...choices.keys()][0]);
}

const highlighted = () => list.querySelector("[aria-selected=true]");

function highlight(option) {
  for (const each of list.children) each.ariaSelected = String(each === option);
  field.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

async function choose(option) {
  const own = asked;
  if (!choices.has(option) || own.isChoosing) return;
  own.isChoosing = true;
  try {
    own.result = await choices.get(option)();
    if (own === asked) dialog.close();
  } catch (failure) {
    say(failure.message, true);
  } finally {
    own.isChoosing = false;
  }
}

/** Enter may come before the list has caught up. It then takes only what the words themselves name. */
async function enter() {
  const words = typed();
  if (shownFor === words) return choose(highlighted());
  if (!(await search()) || !dialog.open || !words) return;
  const option = highlighted();
  if (option && (option.matches(".new") || isSame(option.querySelector("span").textContent, words))) choose(option);
}

field.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_MS);
});
field.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step || event.key === "Enter")) return;
  event.preventDefault();
  if (!step) return event.repeat || enter();
  const options = [...choices.keys()];
  highlight(options.at((options.indexOf(highlighted()) + step) % options.length));
});
list.addEventListener("click", ({ target }) => choose(target.closest("[role=option]")));
list.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
