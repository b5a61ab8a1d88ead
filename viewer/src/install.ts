/** Captures the browser's prompt to install a site as an app (PWA). Only Chromium-based browsers give one to the page. */

interface BeforeInstallPromptEvent extends Event {
  prompt(): Promise<unknown>;
}

/** Fires `change` when the prompt arrives or is used, and when the app is installed. */
class Installer extends EventTarget {
  /** Whether this page is a site that is not running as an app already. */
  isInstallable = false;
  private promptEvent: BeforeInstallPromptEvent | null = null;

  get canPrompt(): boolean {
    return this.promptEvent !== null;
  }

  /** `beforeinstallprompt` fires once, and early, so a site calls this before it loads anything else. */
  watch(): void {
    this.isInstallable = isSecureContext && !matchMedia("(display-mode: standalone)").matches;
    addEventListener("beforeinstallprompt", (promptEvent) => this.setPromptEvent(promptEvent as BeforeInstallPromptEvent));
    addEventListener("appinstalled", () => {
      this.isInstallable = false;
      this.setPromptEvent(null);
    });
  }

  async install(): Promise<void> {
    // A prompt can be shown only once.
    await this.promptEvent?.prompt().finally(() => this.setPromptEvent(null));
  }

  private setPromptEvent(promptEvent: BeforeInstallPromptEvent | null): void {
    this.promptEvent = promptEvent;
    this.dispatchEvent(new Event("change"));
  }
}

export const installer = new Installer();
