/** Installs the element's styles in its shadow root, and its font in the document. */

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

/** A shadow tree cannot declare a font, so this adds it to the document, under a name that will not clash. */
export function registerFont(): void {
  if (face) return;
  const bytes = Uint8Array.from(atob(font.split(",")[1]), (letter) => letter.charCodeAt(0));
  face = new FontFace("liveling Nunito", bytes, { weight: "200 1000" });
  document.fonts.add(face);
}
