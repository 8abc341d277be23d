/** Shows why the server refused a field's value beside that field, until the value is changed. */

import { element } from "../dom.js";
import { onRender } from "./live.js";

const notes = new Map(); // By field.
let made = 0;

export function showRefusal(field, message) {
  clearRefusal(field);
  notes.set(field, element("small", { id: `refusal-${++made}`, className: "bad toned refusal" }, message));
  render();
}

export function clearRefusal(field) {
  const note = notes.get(field);
  if (!note) return;
  notes.delete(field);
  note.remove();
  field.ariaInvalid = null;
  describe(field, descriptions(field).filter((id) => id !== note.id));
}

const descriptions = (field) => field.getAttribute("aria-describedby")?.match(/\S+/g) ?? [];
const describe = (field, ids) => field.setAttribute("aria-describedby", [...new Set(ids)].join(" "));

function render() {
  for (const [field, note] of notes) {
    (field.closest(".field > *") ?? field).after(note);
    field.ariaInvalid = "true";
    describe(field, [note.id, ...descriptions(field)]);
  }
}

onRender(render);
document.addEventListener("input", ({ target }) => clearRefusal(target));
