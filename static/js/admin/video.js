/** A video's page: its player, details, file, poster, chapters, captions and signed links. */

import "./forms.js";
import "./share.js";
import { Player } from "../player/player.js";
import { perform } from "./actions.js";
import { request } from "./api.js";
import { attachCaptions } from "./captions.js";
import { captureFrame } from "./frame.js";
import { onRender } from "./live.js";
import { attachReplacing } from "./replace.js";
import { attachChapters } from "./video/chapters.js";

const api = location.pathname.replace("/admin/", "/api/");
const player = new Player(document.querySelector(".player"));
const byId = (id) => document.getElementById(id);

// A player seldom asks once its video is finished, and never once it is refused. Here it keeps up with the page.
onRender(() => player.refresh());

attachCaptions(byId("add-captions"), api);
attachChapters(byId("chapters"), player);
attachReplacing(byId("replace"));

function setPoster(image) {
  perform(byId("poster"), async () => {
    await request("PUT", `${api}/poster`, await image());
    return "The poster is changed.";
  });
}

byId("poster").addEventListener("click", ({ target }) => {
  if (target.closest("#use-frame")) setPoster(() => captureFrame(player));
});
byId("poster").addEventListener("change", ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (file) setPoster(() => file);
});
