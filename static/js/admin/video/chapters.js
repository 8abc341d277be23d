/** Starts a chapter's line at the player's position. The server puts the lines in order. */

import { clock } from "../../format.js";

export function attachChapters(form, player) {
  form.addEventListener("click", ({ target }) => {
    if (!target.closest("#add-chapter")) return;
    const box = form.elements.chapters;
    const lastSecond = Math.ceil(player.playback.duration) - 1; // None may start at the very end.
    const lines = box.value.replace(/(^|\n)[\d:]+\s*$/, "").trimEnd(); // A time that got no name makes way.
    box.value = `${lines}${lines && "\n"}${clock(Math.min(player.video.currentTime, lastSecond))} `;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    box.focus();
    box.scrollTop = box.scrollHeight;
  });
}
