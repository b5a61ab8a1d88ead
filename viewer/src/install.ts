/** The browser's offer to install a site as an app. Only Chromium's family makes one to the page. */

interface Offer extends Event {
  prompt(): Promise<unknown>;
}

/** It tells of each change with a `change` event. */
class Installer extends EventTarget {
  /** Whether this page is a site that is not running as an app already. */
  isInstallable = false;
  private offer: Offer | null = null;

  get hasOffer(): boolean {
    return this.offer !== null;
  }

  /** The offer is made once, and early, so a site calls this before it loads anything else. */
  watch(): void {
    this.isInstallable = isSecureContext && !matchMedia("(display-mode: standalone)").matches;
    addEventListener("beforeinstallprompt", (offer) => this.change(offer as Offer));
    addEventListener("appinstalled", () => {
      this.isInstallable = false;
      this.change(null);
    });
  }

  async install(): Promise<void> {
    // An offer can be taken up only once.
    await this.offer?.prompt().finally(() => this.change(null));
  }

  private change(offer: Offer | null): void {
    this.offer = offer;
    this.dispatchEvent(new Event("change"));
  }
}

export const installer = new Installer();
