/** The inspector's Why tab: each candidate activity's score, and what ruled out the rest. */

import type { Candidate, Inspection } from "../../protocol";
import { formatTime, element, humanise } from "../dom";
import { memories, mention, remark, signed } from "./parts";

function label({ activity, target }: Candidate): HTMLElement {
  const name = element("b", {}, [humanise(activity)]);
  return element("span", {}, target ? [name, " → ", mention(target)] : [name]);
}

/** `maxValue` is the value that fills a bar. */
function term([name, value]: [string, number], maxValue: number): HTMLElement {
  const bar = element("i", { class: value < 0 ? "against" : "" });
  bar.style.setProperty("--share", (Math.abs(value) / maxValue).toFixed(3));
  return element("div", {}, [element("dt", {}, [humanise(name)]), element("dd", {}, [bar, signed(value)])]);
}

function row(candidate: Candidate, scored: boolean, maxValue: number): HTMLElement {
  const { chosen, score, veto, terms } = candidate;
  const verdict =
    score === null
      ? element("small", {}, [veto ?? ""])
      : element("b", { class: "score" }, [scored ? signed(score).replace("+", "") : "fires"]);
  const bars = terms.map((each) => term(each, maxValue));
  return element("li", { class: chosen ? "chosen" : veto === null ? "" : "out" }, [
    element("div", {}, [label(candidate), verdict]),
    ...(bars.length ? [element("dl", { class: "terms" }, bars)] : []),
    ...(candidate.plan.length ? [element("ol", { class: "links" }, candidate.plan.map((link) => element("li", {}, [link])))] : []),
    ...memories(candidate.memories),
  ]);
}

function introduction({ choice, began, now }: Inspection): string {
  if (choice) {
    const { time, to_beat: bar, doing } = choice;
    const threshold = bar !== null && doing ? `, needing ${bar.toFixed(2)} to break off from ${humanise(doing)}` : "";
    return `What it weighed at ${formatTime(time)}${threshold}:`;
  }
  if (!now.chooser) return "It has no mind, so it chooses nothing.";
  if (began) return "It did not choose this: a scene or a rule set it off. Left to itself, it would weigh:";
  return "Its next choice will be kept here. As things stand, it would weigh:";
}

function list(candidates: Candidate[], scored: boolean): HTMLElement {
  const maxValue = Math.max(1, ...candidates.flatMap(({ terms }) => terms.map(([, value]) => Math.abs(value))));
  return element("ol", { class: "candidates" }, candidates.map((candidate) => row(candidate, scored, maxValue)));
}

function folded(summary: string, candidates: Candidate[]): HTMLElement {
  return element("details", {}, [element("summary", {}, [summary]), list(candidates, true)]);
}

export function choiceTab(inspection: Inspection): Node[] {
  const { candidates, chooser, filters } = inspection.choice ?? inspection.now;
  const scored = chooser !== "ladder";
  // A `ladder` (priority selector) is evaluated in order, so its vetoed candidates stay in their places.
  const out = candidates.filter(({ score }) => scored && score === null);
  const left = filters.at(-1)?.kept ?? candidates.filter((candidate) => !out.includes(candidate));
  return [
    ...[inspection.now.schedule, inspection.now.said].flatMap((sentence) => (sentence === null ? [] : remark(sentence))),
    remark(introduction(inspection)),
    list(left, scored),
    ...filters.slice(0, -1).map(({ name, kept }) => folded(`${kept.length} left after ${humanise(name)}`, kept)).reverse(),
    ...(out.length ? [folded(`${out.length} ruled out`, out)] : []),
  ];
}
