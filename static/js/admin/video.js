/** A video's page: its player, poster, captions and signed links. */

import { Player } from "../player/player.js";
import { perform } from "./actions.js";
import { request } from "./api.js";
import { captureFrame } from "./frame.js";

const api = location.pathname.replace("/admin/", "/api/");
const player = new Player(document.querySelector(".player"));
const byId = (id) => document.getElementById(id);

// A finished video's player asks for nothing by itself, but here its poster, captions and stream do change.
document.addEventListener("refreshed", () => player.playback.is_finished && player.refresh());

function setPoster(control, image) {
  perform(control, async () => {
    await request("PUT", `${api}/poster`, await image());
    return "The poster is changed.";
  });
}

byId("poster").addEventListener("click", ({ target }) => {
  if (target.closest("#use-frame")) setPoster(byId("poster"), () => captureFrame(player));
});
byId("poster").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) setPoster(byId("poster"), () => file);
});

function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    perform(form, () => work(form));
  });
}

// Files such as talk.pt-BR.srt name their language.
byId("add-captions").elements.file.addEventListener("change", ({ target }) => {
  target.form.elements.language.value ||= target.files[0]?.name.match(/\.([a-z]{2}(?:-\w{2,4})?)\.\w+$/)?.[1] ?? "";
});
onSubmit(byId("add-captions"), async (form) => {
  const { file, language, label } = Object.fromEntries(new FormData(form));
  const query = label.trim() && `?${new URLSearchParams({ label })}`;
  const added = await request("PUT", `${api}/captions/${encodeURIComponent(language.trim())}${query}`, file);
  player.video.querySelector(`track[srclang="${added.language}"]`)?.remove(); // It holds the earlier file.
  return `${added.label}: ${added.cues} ${added.cues === 1 ? "cue" : "cues"} added.`;
});

onSubmit(byId("sign-link"), async () => {
  const link = await request("POST", `${api}/links`, { expires_in: Number(byId("expiry").value) });
  byId("signed-url").value = link.watch_url;
  byId("signed-embed-code").value = byId("embed-code").value.replace(/src="[^"]*"/, `src="${link.embed_url}"`);
  byId("signed").hidden = false;
  byId("signed-url").select();
  return `The link works until ${new Date(link.expires_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}.`;
});
