/** The site that a viewer came from, or that frames the player. Only its host's name leaves the browser. */

import { session } from "../storage.js";

const KEY = "onereel-framed-by";

function otherHost(address) {
  try {
    const { host, hostname } = new URL(address);
    return host === location.host ? "" : hostname;
  } catch {
    return "";
  }
}

export function referringHost() {
  if (window.parent === window) return otherHost(document.referrer);
  // The outermost page is the one that the viewer knows of.
  const framing = [...(location.ancestorOrigins ?? [])].map(otherHost).findLast(Boolean) ?? otherHost(document.referrer);
  if (framing) session.write(KEY, framing);
  // Where a browser lists no ancestors, a collection's next video has only the one before it for a referrer.
  return framing || (document.referrer && session.read(KEY)) || "";
}
