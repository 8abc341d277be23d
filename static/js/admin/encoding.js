/** The first cues of captions that were just added, and reading their file again in another encoding. */

import { element } from "../dom.js";
import { perform } from "./actions.js";
import { request } from "./api.js";
import { onRender } from "./live.js";

/** Gives a function that shows the API's answer for a file. */
export function attachFirstCues(form, api) {
  const { encoding } = form.elements;
  let shown;

  function show(captions, file) {
    shown = { language: captions.language, file };
    const option = [...encoding.options].find(({ value }) => value === captions.encoding);
    encoding.value = captions.encoding;
    form.querySelector("output").value = `${captions.label}, read as ${option?.text ?? captions.encoding.toUpperCase()}:`;
    form.querySelector("ul").replaceChildren(...captions.first_cues.map((cue) => element("li", { dir: "auto" }, cue)));
    form.querySelector("details").hidden = !option; // ASCII and Unicode are no guess.
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { language, file } = shown;
    const address = `${api}/captions/${language}?encoding=${encoding.value}`;
    perform(form, async () => show(await request("PUT", address, file), file));
  });
  onRender(() => (form.hidden = !shown || !document.getElementById(`captions-${shown.language}`)));
  return show;
}
