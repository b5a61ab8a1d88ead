/** Builds elements. Strings always become text, never markup. */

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

/** A button that shows `content` and is called `label`. */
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

/** What has the focus in the document or the shadow tree that `near` is in. */
export function activeElement(near: Node): Element | null {
  const root = near.getRootNode();
  return root instanceof ShadowRoot ? root.activeElement : document.activeElement;
}

/** Hands the person a file. */
export function saveFile(content: Blob, name: string): void {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The same, with today's date in its name. */
export function saveDated(content: Blob, name: string, extension: string): void {
  // Swedish writes a local date as 2026-06-01.
  saveFile(content, `${name} ${new Date().toLocaleDateString("sv")}.${extension}`);
}

/** Leaves equal text alone, which spares the layout and screen readers. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Makes the children of `parent` look like `wanted`. Those that stay keep their focus and any press. */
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
  // Whether a disclosure is open is up to the person.
  const stale = old.getAttributeNames().filter((name) => name !== "open" && !wanted.hasAttribute(name));
  for (const name of stale) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy allows a style only through the element's own object.
    if (name === "style" && old instanceof HTMLElement) old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  patch(old, [...wanted.childNodes]);
}

/** A name from a world file, as words. */
export function humanise(name: string): string {
  return name.replaceAll("_", " ");
}

/** As minutes and seconds, with hours once there are any. */
export function formatTime(seconds: number): string {
  const twoDigits = (count: number) => String(Math.floor(count) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:${twoDigits(seconds / 60)}` : Math.floor(seconds / 60)}:${twoDigits(seconds)}`;
}
