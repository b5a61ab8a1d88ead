/** A world's lists, to read and to export, and the whole world as a file. */

import { Save, X } from "lucide";
import { why, type Host, type Ware } from "../host";
import type { Item, Listing, Page } from "../protocol";
import { button, element, focused, icon, saveDated, saveFile, write } from "./dom";

export class Shelf {
  readonly element = element("section", { class: "panel shelf", hidden: "" });
  private readonly complaint = element("p", { class: "complaint", role: "alert" });
  private readonly file = button("Export or import", "File", () => this.toggle(this.file, () => this.showFile()));
  private opener?: HTMLElement;
  private page?: Page;

  /** `makeRoom` closes whatever else is open in its place, and this too. `warning` is any to give about the save. */
  constructor(
    private readonly host: Host,
    private readonly makeRoom: () => void,
    private readonly warning: () => string | null,
  ) {}

  /** Gives its buttons. */
  open(page: Page): HTMLElement[] {
    this.page = page;
    this.file.replaceChildren(page.wordless ? icon(Save) : "File");
    const buttons = page.lists.map(([name, label]) => {
      const made = button(label, label, () => this.toggle(made, () => this.showList(name, label)));
      return made;
    });
    return page.portable ? [...buttons, this.file] : buttons;
  }

  allow(owner: boolean): void {
    this.file.hidden = !owner;
  }

  /** Says whether it was open. */
  close(): boolean {
    const wasOpen = !this.element.hidden;
    if (this.element.contains(focused(this.element))) this.opener?.focus();
    this.element.hidden = true;
    this.opener?.removeAttribute("aria-expanded");
    return wasOpen;
  }

  private toggle(opener: HTMLElement, show: () => void): void {
    const wasOpen = !this.element.hidden && this.opener === opener;
    this.makeRoom();
    if (wasOpen) return;
    this.opener = opener;
    opener.ariaExpanded = "true";
    show();
  }

  private fill(title: string, parts: Node[], buttons: Node[]): void {
    const shut = button(`Close ${title}`, X, () => this.close());
    const header = element("header", {}, [element("h2", {}, [title]), shut]);
    write(this.complaint, "");
    this.element.replaceChildren(header, ...parts, this.complaint, element("footer", {}, buttons));
    [this.element.ariaLabel, this.element.hidden] = [title, false];
    shut.focus();
  }

  private showList(name: string, label: string): void {
    const items = element("ol");
    const saver = (words: string, form: "txt" | "json") =>
      button(words, words, () => this.download({ list: name, form }, name, form));
    this.fill(label, [items], [saver("Export as text", "txt"), saver("Export as JSON", "json")]);
    this.ask({ list: name, form: "items" }, async (json) => {
      const listing = JSON.parse(await json.text()) as Listing;
      items.replaceChildren(...listing.items.map((item) => this.row(item)));
      if (!listing.items.length) items.append(element("li", { class: "empty" }, ["None yet."]));
      items.scrollTop = items.scrollHeight;
    });
  }

  private row({ id, texts }: Item): HTMLElement {
    const made = element("button", { type: "button" }, texts.map((text) => element("span", { dir: "auto" }, [text])));
    made.addEventListener("click", () => {
      this.host.send({ view: { select: id } });
      this.close();
    });
    return element("li", {}, [made]);
  }

  private showFile(): void {
    const picker = element("input", { type: "file", hidden: "" });
    picker.addEventListener("change", () => [...(picker.files ?? [])].forEach((file) => this.offer(file)));
    const about = element("p", {}, ["One file holds everything here. Keep it as a copy, or open it somewhere else."]);
    const save = button("Export", "Export", () => this.download("snapshot", this.page?.name ?? "", "liveling"));
    const warning = this.warning();
    this.fill("File", [...(warning ? [element("p", {}, [warning])] : []), about, picker], [button("Import", "Import", () => picker.click()), save]);
    this.host.backups?.().then(
      (names) => names.length && about.after(this.backups(names)),
      (error: unknown) => write(this.complaint, why(error)),
    );
  }

  private backups(names: readonly string[]): HTMLElement {
    const link = (backup: string) => {
      const save = (file: Blob) => saveFile(file, `${this.page?.name ?? ""} ${backup}.liveling`);
      const offer = (file: Blob) => this.offer(new File([file], backup));
      const restore = backup.startsWith("refused") ? [] : [button(`Restore the backup ${backup}`, "Restore", () => this.ask({ backup }, offer))];
      return element("li", {}, [element("span", {}, [backup]), ...restore, button(`Export the backup ${backup}`, "Export", () => this.ask({ backup }, save))]);
    };
    return element("details", {}, [element("summary", {}, ["Backups"]), element("ul", { class: "backups" }, names.toReversed().map(link))]);
  }

  private offer(file: File): void {
    const question = element("p", {}, [`Put “${file.name}” in the place of what is here now?`]);
    const replace = button("Replace", "Replace", () =>
      this.ask({ import: file }, async (words) =>
        this.fill("File", [element("p", { role: "status" }, [await words.text()])], []),
      ),
    );
    replace.className = "primary";
    this.fill("Import", [question], [button("Cancel", "Cancel", () => this.showFile()), replace]);
  }

  private download(ware: Ware, name: string, ending: string): void {
    this.ask(ware, (file) => saveDated(file, name, ending));
  }

  private ask(ware: Ware, use: (content: Blob) => Promise<void> | void): void {
    const complain = (error: unknown) => write(this.complaint, why(error));
    this.host.fetch(ware).then(use).catch(complain);
  }
}
