/** The pieces that the inspector's tabs share: links to beings, signed numbers and lists of memories. */

import type { Mention, Recalled } from "../../protocol";
import { formatTime, element } from "../dom";

/** Returns the attributes that make a click on an element select this being. */
export function selectsBeing(id: number | null | undefined): Record<string, number> {
  return typeof id === "number" ? { "data-being": id } : {};
}

export function mention({ id, name }: Mention): HTMLElement {
  if (id === null) return element("span", {}, [name]);
  return element("button", { type: "button", class: "mention", ...selectsBeing(id) }, [name]);
}

export function signed(value: number): string {
  const digits = Math.abs(value).toFixed(2);
  return Number(digits) === 0 ? digits : `${value < 0 ? "−" : "+"}${digits}`;
}

export function remark(text: string): HTMLElement {
  return element("p", { class: "remark" }, [text]);
}

function memory({ text, time, times, strength, tellers }: Recalled): HTMLElement {
  const when = times > 1 ? `${times} times, last at ${formatTime(time)}` : formatTime(time);
  const chain = tellers
    .toReversed()
    .flatMap((teller, link) => [link ? ", who heard it from " : "heard from ", mention(teller)]);
  const facts = `${when} · strength ${strength.toFixed(2)} · `;
  return element("li", {}, [text, element("small", {}, [facts, ...(chain.length ? chain : ["first hand"])])]);
}

export function memories(recalled: readonly Recalled[]): HTMLElement[] {
  return recalled.length ? [element("ul", { class: "memories" }, recalled.map(memory))] : [];
}
