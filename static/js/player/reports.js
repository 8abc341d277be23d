/** Telling the server what was watched. */

export function reportViewing(player, videoId) {}
