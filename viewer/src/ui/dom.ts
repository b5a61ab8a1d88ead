/** Builds elements. Strings always become text, never markup. */

import { createElement, type IconNode } from "lucide";

type Attributes = Record<string, string | number>;
type Children = readonly (Node | string)[];

export function set(target: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
}

function fill<E extends Element>(made: E, attributes: Attributes, children: Children): E {
  set(made, attributes);
  made.append(...children);
  return made;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: Children = [],
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function shape<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  children: Children = [],
): SVGElementTagNameMap[Tag] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(drawing: IconNode): SVGElement {
  return createElement(drawing, { "aria-hidden": "true", class: "icon" });
}

/** A button that shows `face` and is called `label`. */
export function button(label: string, face: IconNode | string, press: (click: MouseEvent) => void): HTMLButtonElement {
  const content = typeof face === "string" ? face : icon(face);
  const made = element("button", { type: "button", title: label, "aria-label": label }, [content]);
  made.addEventListener("click", press);
  return made;
}

export function swatch(colour: string | null): HTMLElement {
  const made = element("i", { class: "swatch" });
  if (colour) made.style.background = colour;
  return made;
}

/** What has the focus in the document or the shadow tree that `near` is in. */
export function focused(near: Node): Element | null {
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
export function saveDated(content: Blob, name: string, ending: string): void {
  // Swedish writes a local date as 2026-06-01.
  saveFile(content, `${name} ${new Date().toLocaleDateString("sv")}.${ending}`);
}

/** Leaves equal text alone, which spares the layout and screen readers. */
export function write(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Makes the children of `parent` look like `wanted`. Those that stay keep their focus and any press. */
export function patch(parent: Element, wanted: readonly Node[]): void {
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index] as ChildNode | undefined;
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old instanceof Element && node instanceof Element) patchElement(old, node);
    else write(old, node.textContent ?? "");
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
export function words(name: string): string {
  return name.replaceAll("_", " ");
}

/** As minutes and seconds, with hours once there are any. */
export function clockTime(seconds: number): string {
  const two = (count: number) => String(Math.floor(count) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:${two(seconds / 60)}` : Math.floor(seconds / 60)}:${two(seconds)}`;
}
