/** Describes where an `App` is mounted: in the whole window, or embedded in another page. */

import type { Frame } from "./protocol";
import type { Notice } from "./ui/notice";

export interface MountPoint {
  /**
   * The element that the app fills, which gets the world's colours. The class `no-controls` hides the controls, and
   * `no-input` stops input from reaching the camera and the world's actions.
   */
  readonly container: HTMLElement;
  readonly notice: Notice;
  /** An embedded app leaves scrolling to the page, and handles keys only while it has the focus. */
  readonly isEmbedded: boolean;
  /** Whether the heading links back to the gallery. */
  readonly inGallery: boolean;
  /** Gives, once, the id of a being to open on. */
  readonly takeFollowed?: () => number | undefined;
  /** Called with each frame, after the app has handled it. */
  readonly onFrame: (frame: Frame) => void;
}

/** A mount point that fills the window and sets the document's title. */
export function windowMountPoint(notice: Notice, inGallery: boolean): MountPoint {
  document.body.classList.add("mount-point");
  const onFrame = ({ page }: Frame) => {
    if (page) document.title = page.title;
  };
  const followed = new URLSearchParams(location.search).getAll("follow").filter((id) => /^\d{1,15}$/.test(id));
  return { container: document.body, notice, isEmbedded: false, inGallery, onFrame, takeFollowed: () => followed.splice(0).map(Number).at(0) };
}
