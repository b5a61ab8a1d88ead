/** The key by which a host knows this page's visitor again: the person's secret, a dot, and the tab. */

const SECRET_KEY = "liveling person";
const TAB_KEY = "liveling tab";

export function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A key that nothing stores. The owner needs no more, since a host knows them by their role. */
export function ephemeralKey(): string {
  return `${randomKey()}.${randomKey().slice(16)}`;
}

/** A page that only `isSpectator` gets no body. */
export function visitorKey(isSpectator: boolean): string {
  let [secret, tab] = [randomKey(), randomKey().slice(16)];
  try {
    secret = localStorage.getItem(SECRET_KEY) ?? secret;
    localStorage.setItem(SECRET_KEY, secret);
    // It is stored only between one page and the next, so a duplicated tab gets a body of its own.
    tab = sessionStorage.getItem(TAB_KEY) ?? tab;
    sessionStorage.removeItem(TAB_KEY);
    addEventListener("pagehide", () => sessionStorage.setItem(TAB_KEY, tab));
  } catch {
    // A guest whose browser allows no storage is a new visitor on each reload.
  }
  return `${secret}.${isSpectator ? "watch" : tab}`;
}
