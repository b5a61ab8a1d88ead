/** The button that saves the body of whoever is selected, or else on camera, as a glTF file. */

import type { Page } from "../protocol";
import { button, saveFile } from "./dom";
import type { Notice } from "./notice";

export class Download {
  private readonly button = button("Download glTF", "Download glTF", () => void this.fetch());
  private world = "";
  private whom: { id: number; name: string } | null = null;

  constructor(private readonly notice: Notice) {}

  /** Gives its button, if the page has one. */
  open(page: Page): HTMLElement[] {
    this.world = page.name;
    return page.download ? [this.button] : [];
  }

  /** While the camera is the viewer's and films nobody, the last one aimed at stands. */
  aim(id: number | null, name: string | undefined): void {
    if (id === null || name === undefined) return;
    this.whom = { id, name };
    this.button.title = `Download ${name}, rigged and with clips`;
  }

  private async fetch(): Promise<void> {
    if (!this.whom) return this.notice.show("passing", "First choose someone, with a click or with N.");
    const { id, name } = this.whom;
    this.button.disabled = true;
    try {
      const response = await fetch(`worlds/${encodeURIComponent(this.world)}/bodies/${id}`);
      if (response.ok) saveFile(await response.blob(), `${name}.glb`);
      else this.notice.show("passing", await response.text());
    } catch {
      this.notice.show("passing", "The host did not answer.");
    } finally {
      this.button.disabled = false;
    }
  }
}
