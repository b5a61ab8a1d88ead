/** The styles and the typeface of the element's shadow tree. */

import font from "@fontsource-variable/nunito/files/nunito-latin-wght-normal.woff2?inline";
import styles from "../style/embedded.css?inline";

let sheet: CSSStyleSheet | undefined;
let face: FontFace | undefined;

export function adoptStyles(root: ShadowRoot): ShadowRoot {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    // Even in a shadow tree a `rem` follows the page's root, which may have any size.
    sheet.replaceSync(styles.replace(/(\d*\.?\d+)rem\b/g, (_, count: string) => `${16 * Number(count)}px`));
  }
  root.adoptedStyleSheets = [sheet];
  return root;
}

/** A shadow tree cannot hold a typeface, so the document gets it, under a name that is no one else's. */
export function registerFont(): void {
  if (face) return;
  const bytes = Uint8Array.from(atob(font.split(",")[1]), (letter) => letter.charCodeAt(0));
  face = new FontFace("liveling Nunito", bytes, { weight: "200 1000" });
  document.fonts.add(face);
}
