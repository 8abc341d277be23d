/** A collection's page and its embed. Each of its videos is a page of its own, so Back and reload just work. */

import { player } from "../watch.js";
import { attachList } from "./list.js";
import { offerNext } from "./up-next.js";

const playlist = document.getElementById("playlist");
const showCurrent = attachList(playlist);
offerNext(player, playlist);

const toggle = document.querySelector("[aria-controls=playlist]");
toggle?.addEventListener("click", () => {
  toggle.ariaExpanded = toggle.ariaExpanded !== "true";
  showCurrent();
});
