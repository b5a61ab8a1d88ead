/** A world's lists, to read and to export, and the whole world as a file. */

import { Save, X } from "lucide";
import type { Send } from "../connection";
import type { Item, Listing, Page } from "../protocol";
import { button, element, icon, saveFile, write } from "./dom";

export class Shelf {
  readonly element = element("section", { class: "panel shelf", hidden: "" });
  private readonly complaint = element("p", { class: "complaint", role: "alert" });
  private readonly file = button("Export or import", "File", () => this.toggle(this.file, () => this.showFile()));
  private opener?: HTMLElement;
  private page?: Page;

  /** `makeRoom` closes whatever else is open in its place, and this too. */
  constructor(
    private readonly send: Send,
    private readonly makeRoom: () => void,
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
    if (this.element.contains(document.activeElement)) this.opener?.focus();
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
    const [items, path] = [element("ol"), `lists/${encodeURIComponent(name)}`];
    const saver = (words: string, ending: string) =>
      button(words, words, () => this.download(`${path}/${ending}`, name, ending));
    this.fill(label, [items], [saver("Export as text", "txt"), saver("Export as JSON", "json")]);
    this.ask(`${path}/items`, {}, async (response) => {
      const listing = (await response.json()) as Listing;
      items.replaceChildren(...listing.items.map((item) => this.row(item)));
      if (!listing.items.length) items.append(element("li", { class: "empty" }, ["None yet."]));
      items.scrollTop = items.scrollHeight;
    });
  }

  private row({ id, texts }: Item): HTMLElement {
    const made = element("button", { type: "button" }, texts.map((text) => element("span", { dir: "auto" }, [text])));
    made.addEventListener("click", () => {
      this.send({ view: { select: id } });
      this.close();
    });
    return element("li", {}, [made]);
  }

  private showFile(): void {
    const picker = element("input", { type: "file", hidden: "" });
    picker.addEventListener("change", () => [...(picker.files ?? [])].forEach((file) => this.offer(file)));
    const about = element("p", {}, ["One file holds everything here. Keep it as a copy, or open it somewhere else."]);
    const save = button("Export", "Export", () => this.download("snapshot", this.page?.name ?? "", "liveling"));
    this.fill("File", [about, picker], [button("Import", "Import", () => picker.click()), save]);
  }

  private offer(file: File): void {
    const question = element("p", {}, [`Put “${file.name}” in the place of what is here now?`]);
    const replace = button("Replace", "Replace", () =>
      this.ask("snapshot", { method: "PUT", body: file }, async (response) =>
        this.fill("File", [element("p", { role: "status" }, [await response.text()])], []),
      ),
    );
    replace.className = "primary";
    this.fill("Import", [question], [button("Cancel", "Cancel", () => this.showFile()), replace]);
  }

  private download(path: string, name: string, ending: string): void {
    this.ask(path, {}, async (response) => {
      // Swedish writes a local date as 2026-06-01.
      saveFile(await response.blob(), `${name} ${new Date().toLocaleDateString("sv")}.${ending}`);
    });
  }

  private ask(path: string, options: RequestInit, use: (response: Response) => Promise<void>): void {
    fetch(`worlds/${encodeURIComponent(this.page?.name ?? "")}/${path}`, options)
      .then(async (response) => (response.ok ? use(response) : write(this.complaint, await response.text())))
      .catch(() => write(this.complaint, "The host did not answer."));
  }
}
