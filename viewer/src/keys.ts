/** Says which shortcut a key press is, on any keyboard layout and wherever the focus is. */

/** What the keys that are not letters or digits give on a US keyboard, without Shift and with it. */
const US_SIGNS: Partial<Record<string, string>> = { BracketLeft: "[{", BracketRight: "]}", Period: ".>", Slash: "/?", Minus: "-_", Equal: "=+" };
/** The inputs that are not typed in. */
const UNTYPED = ["range", "checkbox", "radio", "color", "button", "submit", "file"];

/** What a key gives on a US keyboard, in lower case. */
export function keyByPlace({ code, shiftKey }: KeyboardEvent): string {
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? US_SIGNS[code]?.[Number(shiftKey)] ?? "";
}

/** What was typed, and then, where that is no Latin letter or sign, what a US keyboard has in its place. */
export function shortcutsOf(event: KeyboardEvent): string[] {
  const typed = event.key.toLowerCase();
  return /^[ -~]$/.test(typed) ? [typed] : [typed, keyByPlace(event)];
}

/** Whether it is a shortcut of the browser's. Some layouts need Option or AltGr for a sign such as `[`. */
export function isChord({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return metaKey || (altKey ? !/^[[\]?+]$/.test(key) : ctrlKey);
}

/** Tracks whether the focus came by the keyboard. A control that was only clicked keeps none of the shortcuts. */
export class FocusOwner {
  private byKeyboard = true;

  constructor(root: HTMLElement, keyboard: GlobalEventHandlers, signal: AbortSignal) {
    root.addEventListener("pointerdown", () => (this.byKeyboard = false), { capture: true });
    keyboard.addEventListener("keydown", ({ key }) => (this.byKeyboard ||= key === "Tab"), { signal, capture: true });
  }

  /** Whether the focused control has a use for this key. */
  keeps({ key, target }: KeyboardEvent): boolean {
    if (!(target instanceof Element)) return false;
    if (target instanceof HTMLInputElement && !UNTYPED.includes(target.type)) return true;
    if (key === " ") return this.byKeyboard && target.closest("input:not([type=range]), select, button, a, summary") !== null;
    if (key.length === 1) return this.byKeyboard && target instanceof HTMLSelectElement;
    // Up and down scroll a panel that has the focus.
    return target.matches("select, [type=range], [type=radio]") || (/^Arrow(Up|Down)$/.test(key) && target.closest(".inspector") !== null);
  }
}
