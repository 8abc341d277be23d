/** Starts a chapter's line at the player's position. The server puts the lines in order. */

import { clock } from "../../format.js";

export function attachChapters(form, player) {
  form.addEventListener("click", ({ target }) => {
    if (!target.closest("#add-chapter")) return;
    const box = form.elements.chapters;
    const lastSecond = Math.ceil(player.playback.duration) - 1; // None may start at the very end.
    const time = clock(Math.min(player.video.currentTime, lastSecond));
    const lines = box.value.split("\n").filter((line) => !["", time].includes(line.trim()));
    box.value = [...lines, `${time} `].join("\n");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
    box.scrollTop = box.scrollHeight;
  });
}
