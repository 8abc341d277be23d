/** The library: which videos it shows, in what order, and as a table or a grid. */

import "./bulk.js";
import "./moves.js";
import "./rename.js";
import { pickCollection } from "../collection-picker.js";
import { onRender, refresh } from "../live.js";
import { changeAddress } from "./address.js";
import { results } from "./selection.js";

const YEAR = 365 * 86400;

const sort = document.getElementById("sort");

document.getElementById("collection-filter").addEventListener("click", async () => {
  const chosen = await pickCollection({ heading: "Show a collection", none: "All videos", canCreate: false });
  if (chosen !== undefined) changeAddress({ collection: chosen?.id });
});

sort.addEventListener("change", () => {
  const choice = new URLSearchParams(sort.value);
  changeAddress({ sort: choice.get("sort"), order: choice.get("order") });
});
onRender(() => {
  if (sort.value !== results.dataset.listing) sort.value = results.dataset.listing;
});

// A cookie, so that the server draws the chosen view from the first.
document.getElementById("views").addEventListener("click", ({ target }) => {
  const view = target.closest("button")?.value;
  if (!view) return;
  document.cookie = `onereel_view=${view}; Path=/admin; Max-Age=${YEAR}; SameSite=Lax`;
  refresh();
});
