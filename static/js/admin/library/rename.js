/** Renaming a video in its row. Enter or leaving the field saves, and Escape gives up. */

import { stamp } from "../../dom.js";
import { report } from "../actions.js";
import { request } from "../api.js";
import { onRender, refresh } from "../live.js";
import { results } from "./selection.js";

// By the row's ID. One whose title could not be saved stays open, with what was typed.
const editors = new Map();

class Editor {
  #form = stamp("rename");
  #field = this.#form.elements.title;
  #rowId;
  #isSaving = false;

  constructor(row) {
    this.#rowId = row.id;
    this.#field.defaultValue = row.querySelector("[name=rename]").value;
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#save();
    });
    this.#form.addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && this.#cancel());
    this.#form.addEventListener("reset", () => this.#cancel());
    this.#form.addEventListener("mousedown", (event) => event.target === this.#field || event.preventDefault());
    this.#form.addEventListener("focusout", ({ relatedTarget }) => {
      // Going to another window, perhaps to copy the title from there, leaves the focus where it is.
      if (!this.#form.contains(relatedTarget) && !this.#form.contains(document.activeElement)) this.#save();
    });
  }

  get isUnsaved() {
    return this.#form.isConnected && this.#title !== this.#field.defaultValue.trim();
  }

  get #title() {
    return this.#field.value.trim();
  }

  get #row() {
    return document.getElementById(this.#rowId);
  }

  show() {
    if (!this.#form.isConnected) this.#row?.querySelector(".name").append(this.#form);
  }

  focus() {
    this.#field.focus();
    this.#field.select();
  }

  #close() {
    if (editors.get(this.#rowId) !== this) return false;
    editors.delete(this.#rowId);
    if (this.#form.contains(document.activeElement)) this.#row.querySelector("[name=rename]").focus();
    this.#form.remove();
    return true;
  }

  #cancel() {
    if (this.#close()) refresh();
  }

  #save() {
    if (this.#isSaving || editors.get(this.#rowId) !== this) return;
    if (!this.isUnsaved) return this.#cancel();
    report(async () => {
      this.#isSaving = this.#field.readOnly = true;
      try {
        const { title } = await request("PATCH", `/api/videos/${this.#rowId.replace("video-", "")}`, { title: this.#title });
        this.#row?.querySelector(".name strong").replaceChildren(title);
        this.#close();
        return "Renamed.";
      } catch (failure) {
        this.#field.ariaInvalid = "true";
        throw failure;
      } finally {
        this.#isSaving = this.#field.readOnly = false;
      }
    });
  }
}

results.addEventListener("click", ({ target }) => {
  const row = target.closest("[name=rename]")?.closest("tr");
  if (!row) return;
  if (!editors.has(row.id)) editors.set(row.id, new Editor(row));
  editors.get(row.id).show();
  editors.get(row.id).focus();
});
onRender(() => editors.forEach((editor) => editor.show()));
addEventListener("beforeunload", (event) => [...editors.values()].some((editor) => editor.isUnsaved) && event.preventDefault());
