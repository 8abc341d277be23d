/** Links that expire: `signed_links` in templates/admin/access.html. */

import { perform } from "./actions.js";
import { request } from "./api.js";
import { onRender } from "./live.js";

const byId = (id) => document.getElementById(id);

function attach(form) {
  // "ready", "open" where a plain link would outlive a signed one, or "trashed".
  const state = () => form.dataset.state;
  let expiry = null; // Of the link that was made last.

  function render() {
    const isRunning = expiry > Date.now();
    byId("signed").hidden = !(isRunning && state() === "ready");
    byId("signed-outlived").hidden = !(expiry && state() === "open");
    byId("signed-expired").hidden = !(expiry && !isRunning && state() === "ready");
  }

  async function create() {
    const { api, embedCode } = form.dataset;
    const seconds = Number(byId("expiry").value);
    if (state() === "open") await request("PATCH", api, { visibility: "private" });
    const link = await request("POST", `${api}/links`, { expires_in: seconds });
    expiry = new Date(Date.now() + seconds * 1000); // By this browser's clock, which may not be the server's.
    byId("signed-url").value = link.watch_url ?? link.url;
    byId("signed-embed-code").value = embedCode.replace(/src="[^"]*"/, `src="${link.embed_url}"`);
    if (link.feed_url) byId("signed-feed").value = link.feed_url;
    byId("signed-until").textContent = expiry.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    form.dataset.state = "ready"; // As the answer has just shown.
    render();
    byId("signed-url").select();
    return "The signed link is ready.";
  }

  onRender(render);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    perform(form, create);
  });
}

document.querySelectorAll("#sign-link").forEach(attach);
