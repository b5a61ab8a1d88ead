/**
 * Warns that the browser has refused persistent storage and may evict the save. Offers to install the site or export
 * a copy.
 */

import { X } from "lucide";
import { errorMessage, type Host } from "../host";
import { installer } from "../install";
import type { Page } from "../protocol";
import { button, element, saveDated, setText } from "./dom";

const HEADLINE = "This browser may delete your save";
const CAUSE = "It can clear this site, backups and all, when it is short of room or you stay away.";
const BY_BUTTON = "Install the site, or export a copy.";
/** On iOS an app on the Home Screen has storage of its own. */
const BY_MENU = "Export a copy. Or install the site from the browser's menu (Add to Home Screen), and import the copy there if it starts afresh.";
const BY_EXPORT = "Export a copy now and then.";
/** Milliseconds for which the warning stays hidden after the user closes it. */
const SNOOZE = 7 * 86_400_000;

export class EvictionWarning {
  private readonly message = element("p");
  private readonly errorText = element("p", { class: "error-text", role: "alert" });
  private readonly install = button("Install", "Install", () => this.attempt(installer.install()));
  private readonly export = button("Export a copy", "Export a copy", () => this.attempt(this.save()));
  readonly element = element("section", { class: "panel eviction", role: "status", hidden: "" }, [
    element("header", {}, [element("h2", {}, [HEADLINE]), button("Close the warning", X, () => this.close())]),
    this.message,
    this.errorText,
    element("footer", {}, [this.install, this.export]),
  ]);
  private name?: string;
  private isClosed = false;
  private isAtRisk = false;

  constructor(private readonly host: Host) {
    this.export.className = "primary";
  }

  /** The warning's text if the save is at risk, even after the user has closed the warning. */
  get reminder(): string | null {
    return this.isAtRisk ? `${HEADLINE}. ${CAUSE}` : null;
  }

  open({ name }: Page): void {
    if (this.name !== undefined) return;
    this.name = name;
    // A browser may grant persistent storage once the site is installed.
    if (installer.isInstallable) installer.addEventListener("change", () => void this.requestPersistence());
    void this.requestPersistence();
  }

  private get storageKey(): string {
    return `liveling warned ${location.pathname} ${this.name}`;
  }

  private async requestPersistence(): Promise<void> {
    this.isAtRisk = (await this.host.persist?.()) === false;
    const advice = installer.canPrompt ? BY_BUTTON : installer.isInstallable ? BY_MENU : BY_EXPORT;
    setText(this.message, `${CAUSE} ${advice}`);
    this.install.hidden = !installer.canPrompt;
    this.element.hidden = !this.isAtRisk || this.isClosed || this.wasClosedLately();
  }

  private async save(): Promise<void> {
    saveDated(await this.host.fetch("snapshot"), this.name ?? "", "liveling");
    this.close();
  }

  private attempt(work: Promise<void>): void {
    work.catch((error: unknown) => setText(this.errorText, errorMessage(error)));
  }

  private wasClosedLately(): boolean {
    try {
      return Math.abs(Date.now() - Number(localStorage.getItem(this.storageKey))) < SNOOZE;
    } catch {
      return false;
    }
  }

  private close(): void {
    this.element.hidden = this.isClosed = true;
    try {
      localStorage.setItem(this.storageKey, String(Date.now()));
    } catch {
      // With no storage for this, the next visit is warned again.
    }
  }
}
