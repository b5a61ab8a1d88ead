/** Where a theatre stands: in a window of its own, or as a guest in someone else's page. */

import type { Frame } from "./protocol";
import type { Notice } from "./ui/notice";

export interface MountPoint {
  /**
   * The box that it fills, which takes the world's colours. With the class `bare` it has no controls,
   * and with `untouchable` nothing reaches the camera or the world's actions.
   */
  readonly container: HTMLElement;
  readonly notice: Notice;
  /** A guest leaves the page its scrolling, and hears keys only while it has the focus. */
  readonly isEmbedded: boolean;
  /** Whether its heading leads back to a gallery. */
  readonly inGallery: boolean;
  /** Hears each frame once the theatre has taken it in. */
  readonly onFrame: (frame: Frame) => void;
}

/** The whole of this window. */
export function windowMountPoint(notice: Notice, inGallery: boolean): MountPoint {
  document.body.classList.add("mount-point");
  const onFrame = ({ page }: Frame) => {
    if (page) document.title = page.title;
  };
  return { container: document.body, notice, isEmbedded: false, inGallery, onFrame };
}
