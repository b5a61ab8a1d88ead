/** One world's save in the browser: its latest snapshot and its backups, in a database of their own. */

import type { Bytes } from "../engine/engine";

/** Rises with the layout below, so that an earlier release refuses what a later one wrote. */
const VERSION = 1;
const DAILY_BACKUPS = 5;

export class Store {
  /** How many writes the save had had when this last read or wrote it. */
  private revision = 0;

  private constructor(private readonly database: IDBDatabase) {
    database.onversionchange = () => database.close();
  }

  static async open(name: string): Promise<Store> {
    const opening = indexedDB.open(`liveling ${name}`, VERSION);
    opening.onupgradeneeded = () => ["save", "backups"].forEach((table) => opening.result.createObjectStore(table));
    try {
      return new Store(await result(opening));
    } catch (cause) {
      if (opening.error?.name !== "VersionError") throw cause;
      throw new Error("The save is from a newer version of liveling, and has been left as it is.", { cause });
    }
  }

  /** The snapshot, if there is one. */
  read(): Promise<Bytes | undefined> {
    return this.transact("readonly", async (save) => {
      this.revision = await revisionOf(save);
      return result(save.get("snapshot") as IDBRequest<Bytes | undefined>);
    });
  }

  /** Whether no other tab has written since this one read or wrote. */
  isCurrent(): Promise<boolean> {
    return this.transact("readonly", async (save) => (await revisionOf(save)) === this.revision);
  }

  /**
   * Returns once the snapshot is on disk. It never writes over what it has not read. The day's
   * first write leaves a backup, and `replaced` is kept for good.
   */
  async write(snapshot: Bytes, replaced?: Bytes): Promise<void> {
    await this.transact("readwrite", async (save, backups) => {
      if ((await revisionOf(save)) !== this.revision) {
        throw new Error("This world has been opened in another tab. Reload the page to go on here.");
      }
      if (replaced) backups.put(replaced, `before ${now()}`);
      const [today, days] = [now().slice(0, 10), await dailies(backups)];
      if (!days.some((day) => day >= today)) {
        backups.put(snapshot, today);
        days.slice(0, 1 - DAILY_BACKUPS).forEach((day) => backups.delete(day));
      }
      save.put(snapshot, "snapshot");
      save.put(this.revision + 1, "revision");
    });
    this.revision++;
  }

  backups(): Promise<string[]> {
    return this.transact("readonly", (_, backups) => names(backups));
  }

  backup(name: string): Promise<Bytes | undefined> {
    return this.transact("readonly", (_, backups) => result(backups.get(name) as IDBRequest<Bytes | undefined>));
  }

  /** Keeps a snapshot that was refused among the backups, and puts the last daily one, if any, in its place. */
  setAside(): Promise<void> {
    return this.transact("readwrite", async (save, backups) => {
      backups.add(await result(save.get("snapshot")), `refused ${now()}`);
      const day = (await dailies(backups)).at(-1);
      if (day === undefined) save.delete("snapshot");
      else save.put(await result(backups.get(day)), "snapshot");
      // If that one is refused too, the next try goes further back.
      if (day !== undefined) backups.delete(day);
      save.put((await revisionOf(save)) + 1, "revision");
    });
  }

  private async transact<T>(
    mode: IDBTransactionMode,
    work: (save: IDBObjectStore, backups: IDBObjectStore) => Promise<T>,
  ): Promise<T> {
    const transaction = this.database.transaction(["save", "backups"], mode, { durability: "strict" });
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(new Error(`The browser could not store the world (${transaction.error?.name}).`));
    });
    return (await Promise.all([work(transaction.objectStore("save"), transaction.objectStore("backups")), done]))[0];
  }
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error(`The browser could not open the save (${request.error?.name}).`));
  });
}

async function revisionOf(save: IDBObjectStore): Promise<number> {
  return (await result(save.get("revision") as IDBRequest<number | undefined>)) ?? 0;
}

async function names(backups: IDBObjectStore): Promise<string[]> {
  return (await result(backups.getAllKeys())) as string[];
}

/** Oldest first. */
async function dailies(backups: IDBObjectStore): Promise<string[]> {
  return (await names(backups)).filter((name) => /^\d/.test(name));
}

/** The local time, as in 2026-06-01 15.30.00.250, which is how Swedish writes a date. */
function now(): string {
  const date = new Date();
  return `${date.toLocaleString("sv").replaceAll(":", ".")}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}
