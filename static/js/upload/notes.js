/** What the upload dialog has to say above its list. */

import { element } from "../dom.js";

export function say(sentences) {
  const notes = document.getElementById("upload-notes");
  notes.hidden = !sentences.length;
  notes.querySelector("div").replaceChildren(...sentences.map((sentence) => element("p", {}, sentence)));
}
