/** The form that adds captions to a video. */

import { element } from "../dom.js";
import { clearingLater, perform } from "./actions.js";
import { request } from "./api.js";
import { attachFirstCues } from "./encoding.js";
import { confirmed, counted, toast } from "./feedback.js";
import { findLanguage, languages } from "./languages.js";

export function attachCaptions(form, api) {
  const { file, language, label } = form.elements;
  const showFirstCues = attachFirstCues(document.getElementById("first-cues"), api);
  let guess = "";

  function offerLanguages() {
    const option = ({ tag, name, ownName }) => element("option", { value: name, label: `${ownName} · ${tag}` });
    language.list.replaceChildren(...languages().map(option));
  }

  /** A guess goes with its file, and never takes the place of what was typed. */
  function guessLanguage() {
    if (language.value && language.value !== guess) return;
    language.value = guess = languageOfFile(file.files[0]?.name ?? "");
  }

  async function add() {
    const clear = clearingLater(form);
    const tag = findLanguage(language.value)?.tag ?? language.value.trim();
    const [chosen] = file.files;
    const added = await putCaptions(`${api}/captions/${encodeURIComponent(tag)}`, chosen, label.value);
    if (!added) return;
    showFirstCues(added, new Blob([await chosen.arrayBuffer()])); // A file that changes on disk can no longer be sent.
    clear();
    guessLanguage(); // Of a file that was chosen meanwhile.
    return `${added.label}: ${counted(added.cues, "cue")} added.`;
  }

  /** Captions that are dropped by themselves are for this video, unless the upload dialog is open to take them. */
  function takeDrop(event) {
    const dropped = [...event.dataTransfer.files];
    const isCaptions = ({ name }) => file.accept.split(",").some((ending) => name.toLowerCase().endsWith(ending));
    if (!dropped.length || !dropped.every(isCaptions) || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    const first = new DataTransfer();
    first.items.add(dropped[0]);
    file.files = first.files;
    guessLanguage();
    language.focus();
    if (dropped.length > 1) toast(`Captions are added one file at a time. The form has ${dropped[0].name}.`, true);
  }

  document.addEventListener("drop", takeDrop, { capture: true });
  language.addEventListener("focus", offerLanguages, { once: true });
  file.addEventListener("change", guessLanguage);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    perform(form, add);
  });
}

/** Files such as talk.pt-BR.srt and talk.German.srt name their language. */
function languageOfFile(name) {
  const part = name.match(/\.([^.]+)\.\w+$/)?.[1] ?? "";
  return findLanguage(part)?.name ?? (/^[a-z]{2}-\w{2,4}$/.test(part) ? part : "");
}

/** The server says whether the language is taken, since another tab may just have added it. */
async function putCaptions(address, file, label) {
  const put = (replace) => request("PUT", `${address}?${new URLSearchParams({ label, replace })}`, file);
  try {
    return await put(false);
  } catch (error) {
    if (error.code !== "conflict") throw error;
    const consequence = `${error.message} ${file.name} would take their place.`;
    return (await confirmed("Replace these captions?", consequence, "Replace")) && put(true);
  }
}
