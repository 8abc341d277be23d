/** The site's accent colour, logo and icon, on the settings page. */

import "./forms.js";
import { perform } from "./actions.js";
import { request } from "./api.js";
import { onRender } from "./live.js";
import { clearRefusal, showRefusal } from "./refusals.js";

const accent = document.getElementById("accent");
const picker = document.getElementById("accent-picker");
const DEFAULT_ACCENT = getComputedStyle(document.documentElement).getPropertyValue("--brand");

/** The picker takes only #rrggbb, and stays as it is while a colour is half typed. */
function followText() {
  const digits = (accent.value.trim() || DEFAULT_ACCENT).match(/^#?([\da-f]{3}|[\da-f]{6})$/i)?.[1];
  const colour = digits && `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
  if (colour && picker.value !== colour) picker.value = colour;
}

onRender(followText);
accent.addEventListener("input", followText);
picker.addEventListener("input", () => {
  accent.value = picker.value;
  accent.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("change", ({ target: field }) => {
  const { put, done } = field.dataset;
  const file = put && field.files[0];
  if (!file) return;
  field.value = "";
  perform(field.closest(".field"), async () => {
    try {
      await request("PUT", put, file);
      return done;
    } catch (failure) {
      if (failure.isRefusal) showRefusal(field, failure.message);
      throw failure;
    }
  });
});

// An image that is removed takes the complaint about its successor with it.
document.addEventListener("answered", ({ target }) => clearRefusal(target.closest(".field")?.querySelector("[data-put]")));
