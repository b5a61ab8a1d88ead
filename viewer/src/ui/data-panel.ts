/** The panel that shows and exports a world's lists, and that exports, imports and restores its snapshots. */

import { Save, X } from "lucide";
import { errorMessage, type Host, type Resource } from "../host";
import type { Item, Listing, Page } from "../protocol";
import { button, element, activeElement, icon, saveDated, saveFile, setText } from "./dom";

/** Milliseconds between two readings of an open list. */
const REFRESH_INTERVAL = 1500;

export class DataPanel {
  readonly element = element("section", { class: "panel data-panel", hidden: "" });
  private readonly errorText = element("p", { class: "error-text", role: "alert" });
  private readonly file = button("Export or import", "File", () => this.toggle(this.file, () => this.showFile()));
  private opener?: HTMLElement;
  private page?: Page;
  /** The list that is open. */
  private list?: { fetchedAt: number; fetch: () => void; timer?: number };

  /** `closeOthers` closes this panel and any other in its place. `warning` returns the eviction warning, if it applies. */
  constructor(
    private readonly host: Host,
    private readonly closeOthers: () => void,
    private readonly warning: () => string | null,
  ) {}

  /** Returns the buttons that open the panel. */
  open(page: Page): HTMLElement[] {
    this.page = page;
    this.file.replaceChildren(page.wordless ? icon(Save) : "File");
    const buttons = page.lists.map(([name, label]) => {
      const created = button(label, label, () => this.toggle(created, () => this.showList(name, label)));
      return created;
    });
    return page.portable ? [...buttons, this.file] : buttons;
  }

  /** Call this when the world may have changed. An open list is then read again, now or soon. */
  refresh(): void {
    const { list } = this;
    if (!list || list.timer !== undefined) return;
    const read = () => {
      [list.timer, list.fetchedAt] = [undefined, performance.now()];
      if (this.list === list) list.fetch();
    };
    list.timer = setTimeout(read, Math.max(list.fetchedAt + REFRESH_INTERVAL - performance.now(), 0));
  }

  setOwner(owner: boolean): void {
    this.file.hidden = !owner;
  }

  /** Returns whether it was open. */
  close(): boolean {
    const wasOpen = !this.element.hidden;
    if (this.element.contains(activeElement(this.element))) this.opener?.focus();
    [this.element.hidden, this.list] = [true, undefined];
    this.opener?.removeAttribute("aria-expanded");
    return wasOpen;
  }

  private toggle(opener: HTMLElement, show: () => void): void {
    const wasOpen = !this.element.hidden && this.opener === opener;
    this.closeOthers();
    if (wasOpen) return;
    this.opener = opener;
    opener.ariaExpanded = "true";
    show();
  }

  private fill(title: string, parts: Node[], buttons: Node[]): void {
    const closeButton = button(`Close ${title}`, X, () => this.close());
    const header = element("header", {}, [element("h2", {}, [title]), closeButton]);
    setText(this.errorText, "");
    this.element.replaceChildren(header, ...parts, this.errorText, element("footer", {}, buttons));
    [this.element.ariaLabel, this.element.hidden] = [title, false];
    closeButton.focus();
  }

  private showList(name: string, label: string): void {
    const items = element("ol");
    const exportButton = (text: string, form: "txt" | "json") =>
      button(text, text, () => this.download({ list: name, form }, name, form));
    this.fill(label, [items], [exportButton("Export as text", "txt"), exportButton("Export as JSON", "json")]);
    let shown = "";
    const show = async (json: Blob) => {
      const text = await json.text();
      if (text === shown) return;
      const [{ items: members }, focused] = [JSON.parse(text) as Listing, items.querySelector<HTMLElement>(":focus")?.dataset.id];
      items.replaceChildren(...members.map((item) => this.row(item)));
      if (!members.length) items.append(element("li", { class: "empty" }, ["None yet."]));
      if (!shown) items.scrollTop = items.scrollHeight;
      if (focused) items.querySelector<HTMLElement>(`[data-id="${focused}"]`)?.focus();
      shown = text;
    };
    this.list = { fetchedAt: -Infinity, fetch: () => this.fetch({ list: name, form: "items" }, show) };
    this.refresh();
  }

  private row({ id, texts }: Item): HTMLElement {
    const created = element("button", { type: "button", "data-id": id }, texts.map((text) => element("span", { dir: "auto" }, [text])));
    created.addEventListener("click", () => {
      this.host.send({ view: { select: id } });
      this.close();
    });
    return element("li", {}, [created]);
  }

  private showFile(): void {
    const picker = element("input", { type: "file", hidden: "" });
    picker.addEventListener("change", () => [...(picker.files ?? [])].forEach((file) => this.confirmImport(file)));
    const about = element("p", {}, ["One file holds everything here. Keep it as a copy, or open it somewhere else."]);
    const save = button("Export", "Export", () => this.download("snapshot", this.page?.name ?? "", "liveling"));
    const warning = this.warning();
    this.fill("File", [...(warning ? [element("p", {}, [warning])] : []), about, picker], [button("Import", "Import", () => picker.click()), save]);
    this.host.backups?.().then(
      (names) => names.length && about.after(this.backups(names)),
      (error: unknown) => setText(this.errorText, errorMessage(error)),
    );
  }

  private backups(names: readonly string[]): HTMLElement {
    const link = (backup: string) => {
      const save = (file: Blob) => saveFile(file, `${this.page?.name ?? ""} ${backup}.liveling`);
      const confirmImport = (file: Blob) => this.confirmImport(new File([file], backup));
      const restore = backup.startsWith("refused") ? [] : [button(`Restore the backup ${backup}`, "Restore", () => this.fetch({ backup }, confirmImport))];
      return element("li", {}, [element("span", {}, [backup]), ...restore, button(`Export the backup ${backup}`, "Export", () => this.fetch({ backup }, save))]);
    };
    return element("details", {}, [element("summary", {}, ["Backups"]), element("ul", { class: "backups" }, names.toReversed().map(link))]);
  }

  private confirmImport(file: File): void {
    const question = element("p", {}, [`Put “${file.name}” in the place of what is here now?`]);
    const replace = button("Replace", "Replace", () =>
      this.fetch({ import: file }, async (report) =>
        this.fill("File", [element("p", { role: "status" }, [await report.text()])], []),
      ),
    );
    replace.className = "primary";
    this.fill("Import", [question], [button("Cancel", "Cancel", () => this.showFile()), replace]);
  }

  private download(resource: Resource, name: string, extension: string): void {
    this.fetch(resource, (file) => saveDated(file, name, extension));
  }

  private fetch(resource: Resource, use: (content: Blob) => Promise<void> | void): void {
    const showError = (error: unknown) => setText(this.errorText, errorMessage(error));
    this.host.fetch(resource).then(use).catch(showError);
  }
}
