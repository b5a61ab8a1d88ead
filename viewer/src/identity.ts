/** The key by which a host knows this page's visitor again: the person's secret, a dot, and the tab. */

const PERSON = "liveling person";
const TAB = "liveling tab";

export function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A key that nothing stores. The owner needs no more, since a host knows them by their role. */
export function passingKey(): string {
  return `${randomKey()}.${randomKey().slice(16)}`;
}

/** A page that only `watches` gets no body. */
export function visitorKey(watches: boolean): string {
  let [person, tab] = [randomKey(), randomKey().slice(16)];
  try {
    person = localStorage.getItem(PERSON) ?? person;
    localStorage.setItem(PERSON, person);
    // It is stored only between one page and the next, so a duplicated tab gets a body of its own.
    tab = sessionStorage.getItem(TAB) ?? tab;
    sessionStorage.removeItem(TAB);
    addEventListener("pagehide", () => sessionStorage.setItem(TAB, tab));
  } catch {
    // A guest whose browser allows no storage is a new visitor on each reload.
  }
  return `${person}.${watches ? "watch" : tab}`;
}
