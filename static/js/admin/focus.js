/** Keeps a keyboard's place on the page when an update takes away the control that had the focus. */

/**
 * Call it before the update, and its result afterwards. The focus goes to the nearest element around the control that
 * is left. Never to another button, which a second Enter would press.
 */
export function rememberFocus() {
  const outwards = [];
  for (let each = document.activeElement; each?.closest("[data-live]"); each = each.parentElement) outwards.push(each);

  return () => {
    if (![document.body, outwards[0]].includes(document.activeElement)) return; // A script has placed it.
    const nearest = outwards.find((each) => each.getClientRects().length);
    if (!nearest || nearest === document.activeElement) return;
    if (nearest.tabIndex < 0) nearest.tabIndex = -1; // It reads as that even where it cannot take the focus.
    nearest.focus({ preventScroll: true });
  };
}
