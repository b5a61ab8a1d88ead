/** Where a theatre stands: in a window of its own, or as a guest in someone else's page. */

import type { Frame } from "./protocol";
import type { Notice } from "./ui/notice";

export interface Venue {
  /**
   * The box that it fills, which takes the world's colours. With the class `bare` it has no controls,
   * and with `untouchable` nothing reaches the camera or the world's actions.
   */
  readonly house: HTMLElement;
  readonly notice: Notice;
  /** A guest leaves the page its scrolling, and hears keys only while it has the focus. */
  readonly isGuest: boolean;
  /** Whether its heading leads back to a gallery. */
  readonly inGallery: boolean;
  /** Hears each frame once the theatre has taken it in. */
  readonly hear: (frame: Frame) => void;
}

/** The whole of this window. */
export function wholeWindow(notice: Notice, inGallery: boolean): Venue {
  document.body.classList.add("house");
  const hear = ({ page }: Frame) => {
    if (page) document.title = page.title;
  };
  return { house: document.body, notice, isGuest: false, inGallery, hear };
}
