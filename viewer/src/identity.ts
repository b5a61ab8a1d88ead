/** The secret by which a host knows this page's visitor again, after a lost connection or a reload. */

const ITEM = "liveling visitor";

export function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function visitorKey(): string {
  let key = randomKey();
  try {
    // It is stored only between one page and the next, so a duplicated tab is someone else.
    key = sessionStorage.getItem(ITEM) ?? key;
    sessionStorage.removeItem(ITEM);
    addEventListener("pagehide", () => sessionStorage.setItem(ITEM, key));
  } catch {
    // A browser that allows no storage gets a new visitor on each reload.
  }
  return key;
}
