/**
 * Makes the key by which a host recognises a returning visitor (player): a secret for the user, a dot, and an id for
 * the tab.
 */

const SECRET_KEY = "liveling person";
const TAB_KEY = "liveling tab";

export function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A key that is never stored. That is enough for the owner, whom a host recognises by their role. */
export function ephemeralKey(): string {
  return `${randomKey()}.${randomKey().slice(16)}`;
}

/** A spectator gets no body. */
export function visitorKey(isSpectator: boolean): string {
  let [secret, tab] = [randomKey(), randomKey().slice(16)];
  try {
    secret = localStorage.getItem(SECRET_KEY) ?? secret;
    localStorage.setItem(SECRET_KEY, secret);
    // The tab's id is in storage only between one page load and the next, so a duplicated tab gets its own id and
    // body.
    tab = sessionStorage.getItem(TAB_KEY) ?? tab;
    sessionStorage.removeItem(TAB_KEY);
    addEventListener("pagehide", () => sessionStorage.setItem(TAB_KEY, tab));
  } catch {
    // A guest whose browser allows no storage is a new visitor on each reload.
  }
  return `${secret}.${isSpectator ? "watch" : tab}`;
}
