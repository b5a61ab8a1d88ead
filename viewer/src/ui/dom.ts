/** Helpers that build and update DOM elements. Strings always become text, never markup. */

import { createElement, type IconNode } from "lucide";

type Attributes = Record<string, string | number>;
type Children = readonly (Node | string)[];

export function setAttributes(target: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
}

function fill<E extends Element>(created: E, attributes: Attributes, children: Children): E {
  setAttributes(created, attributes);
  created.append(...children);
  return created;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: Children = [],
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svgElement<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: Children = [],
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(drawing: IconNode): SVGElement {
  return createElement(drawing, { "aria-hidden": "true", class: "icon" });
}

/** A button that shows `content`, with `label` as its tooltip and accessible name. */
export function button(label: string, content: IconNode | string, onClick: (click: MouseEvent) => void): HTMLButtonElement {
  const child = typeof content === "string" ? content : icon(content);
  const created = element("button", { type: "button", title: label, "aria-label": label }, [child]);
  created.addEventListener("click", onClick);
  return created;
}

export function swatch(colour: string | null): HTMLElement {
  const created = element("i", { class: "swatch" });
  if (colour) created.style.background = colour;
  return created;
}

/** The focused element of the document or the shadow root that contains `near`. */
export function activeElement(near: Node): Element | null {
  const root = near.getRootNode();
  return root instanceof ShadowRoot ? root.activeElement : document.activeElement;
}

/** Has the browser download `content` as a file. */
export function saveFile(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Like `saveFile`, with today's date in the file's name. */
export function saveDated(content: Blob, name: string, extension: string): void {
  // The Swedish locale writes a local date as 2026-06-01.
  saveFile(content, `${name} ${new Date().toLocaleDateString("sv")}.${extension}`);
}

/** Skips the write if the text is unchanged, which avoids a reflow and a repeated screen reader announcement. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Updates the children of `parent` in place to match `wanted`, so that they keep their focus and any click in progress. */
export function patch(parent: Element, wanted: readonly Node[]): void {
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index] as ChildNode | undefined;
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) patchElement(old, node);
    else setText(old, node.textContent ?? "");
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

function patchElement(old: Element, wanted: Element): void {
  // Whether a `<details>` is open is up to the user.
  const stale = old.getAttributeNames().filter((name) => name !== "open" && !wanted.hasAttribute(name));
  for (const name of stale) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy forbids setting the `style` attribute, but allows the CSSOM.
    if (name === "style" && old instanceof HTMLElement) old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  patch(old, [...wanted.childNodes]);
}

/** Turns a snake_case name from a world file into words. */
export function humanise(name: string): string {
  return name.replaceAll("_", " ");
}

/** Formats as m:ss, or as h:mm:ss from one hour. */
export function formatTime(seconds: number): string {
  const twoDigits = (count: number) => String(Math.floor(count) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:${twoDigits(seconds / 60)}` : Math.floor(seconds / 60)}:${twoDigits(seconds)}`;
}
