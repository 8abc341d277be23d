/** A collection's page and its embed. */

import { player } from "../watch.js";
import { attachList } from "./list.js";
import { followVideoLinks } from "./moving.js";
import { offerNext } from "./up-next.js";

const playlist = document.getElementById("playlist");
const showCurrent = attachList(playlist);
followVideoLinks(player);
offerNext(player, playlist);

const toggle = document.querySelector("[aria-controls=playlist]");
toggle?.addEventListener("click", () => {
  toggle.ariaExpanded = toggle.ariaExpanded !== "true";
  showCurrent();
});
document.addEventListener("keydown", ({ key, target }) => {
  // In a search that holds text, Escape clears that.
  if (key !== "Escape" || toggle?.ariaExpanded !== "true" || target.matches("[type=search]:not(:placeholder-shown)")) return;
  toggle.ariaExpanded = false;
  toggle.focus();
});
