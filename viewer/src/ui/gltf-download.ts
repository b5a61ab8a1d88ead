/** The button that saves the body of whoever is selected, or else on camera, as a glTF file. */

import { errorMessage, type Host } from "../host";
import type { Page } from "../protocol";
import { button, saveFile } from "./dom";
import type { Notice } from "./notice";

export class GltfDownload {
  private readonly button = button("Download glTF", "Download glTF", () => void this.fetch());
  private target: { id: number; name: string } | null = null;

  constructor(
    private readonly host: Host,
    private readonly notice: Notice,
  ) {}

  /** Returns the button, if the page has one. */
  open(page: Page): HTMLElement[] {
    return page.download ? [this.button] : [];
  }

  setTarget(id: number | null, name: string | undefined): void {
    this.target = id === null || name === undefined ? null : { id, name };
    this.button.title = `Download ${this.target?.name ?? "someone"}, rigged and with clips`;
  }

  private async fetch(): Promise<void> {
    if (!this.target) return this.notice.show("toast", "First choose someone, with a click or with N.");
    const { id, name } = this.target;
    this.button.disabled = true;
    try {
      saveFile(await this.host.fetch({ body: id }), `${name}.glb`);
    } catch (error) {
      this.notice.show("toast", errorMessage(error));
    } finally {
      this.button.disabled = false;
    }
  }
}
