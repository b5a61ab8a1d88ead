/**
 * Stores one world's latest snapshot and its backups, in an IndexedDB database of their own.
 *
 * The table `save` has the keys `snapshot` and `revision`, and may have `applied`, `order` and `tried`. A key in
 * `backups` is a date, or `before` or `refused` followed by a timestamp.
 */

import type { Applied, Bytes } from "../engine/engine";

/** Raise this for any change to that layout that an earlier release would misread, so that it refuses the save. */
const VERSION = 1;
const DAILY_BACKUPS = 5;

/** A snapshot, and the idempotency keys of the latest inputs in it. */
export interface SavedWorld {
  readonly snapshot: Bytes;
  readonly applied: Applied[];
}

export class SaveStore {
  /** The save's write count when this store last read or wrote it. */
  private revision = 0;

  private constructor(private readonly database: IDBDatabase) {
    database.onversionchange = () => database.close();
  }

  static async open(name: string): Promise<SaveStore> {
    const request = indexedDB.open(`liveling ${name}`, VERSION);
    request.onupgradeneeded = () => ["save", "backups"].forEach((table) => request.result.createObjectStore(table));
    try {
      return new SaveStore(await promisify(request));
    } catch (cause) {
      if (request.error?.name !== "VersionError") throw cause;
      throw new Error("The save is from a newer version of liveling, and has been left as it is.", { cause });
    }
  }

  /** Undefined if nothing has been saved yet. */
  read(): Promise<SavedWorld | undefined> {
    return this.transact("readonly", async (save) => {
      this.revision = await revisionOf(save);
      const snapshot = await get<Bytes>(save, "snapshot");
      return snapshot && { snapshot, applied: (await get<Applied[]>(save, "applied")) ?? [] };
    });
  }

  /** Whether no other tab has written since this one read or wrote. */
  isCurrent(): Promise<boolean> {
    return this.transact("readonly", async (save) => (await revisionOf(save)) === this.revision);
  }

  /**
   * Resolves once the snapshot is on disk, and rejects if another tab has written since this one read. The day's
   * first write also makes a backup. `replaced` becomes a backup that never expires.
   */
  async write({ snapshot, applied }: SavedWorld, replaced?: Bytes): Promise<void> {
    await this.transact("readwrite", async (save, backups) => {
      if ((await revisionOf(save)) !== this.revision) {
        throw new Error("This world has been opened in another tab. Reload the page to go on here.");
      }
      const [order, today] = [await backupNames(save, backups), timestamp().slice(0, 10)];
      const backUp = (bytes: Bytes, name: string) => {
        backups.put(bytes, name);
        order.push(name);
      };
      if (replaced) backUp(replaced, `before ${timestamp()}`);
      if (!order.includes(today)) backUp(snapshot, today);
      const expired = order.filter((name) => /^\d/.test(name)).slice(0, -DAILY_BACKUPS);
      expired.forEach((day) => backups.delete(day));
      save.put(order.filter((name) => !expired.includes(name)), "order");
      save.put(snapshot, "snapshot");
      save.put(applied, "applied");
      save.delete("tried");
      save.put(this.revision + 1, "revision");
    });
    this.revision++;
  }

  /** The backups' names, oldest first. */
  backups(): Promise<string[]> {
    return this.transact("readonly", backupNames);
  }

  backup(name: string): Promise<Bytes | undefined> {
    return this.transact("readonly", (_, backups) => get<Bytes>(backups, name));
  }

  /** The name of the backup that `setAside` would restore. */
  lastBackup(): Promise<string | undefined> {
    return this.transact("readonly", lastUntried);
  }

  /** Moves a snapshot that cannot be opened to the backups, and restores the newest untried backup, if there is one. */
  setAside(): Promise<void> {
    return this.transact("readwrite", async (save, backups) => {
      const [last, tried] = [await lastUntried(save, backups), await triedOf(save)];
      // If the snapshot is itself a restored backup, it is among the backups already.
      if (!tried.length) backups.add(await get(save, "snapshot"), `refused ${timestamp()}`);
      if (last === undefined) save.delete("snapshot");
      else save.put(await get(backups, last), "snapshot");
      if (last !== undefined) save.put([...tried, last], "tried");
      save.delete("applied");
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

function promisify<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error(`The browser could not open the save (${request.error?.name}).`));
  });
}

function get<T>(table: IDBObjectStore, key: string): Promise<T | undefined> {
  return promisify(table.get(key) as IDBRequest<T | undefined>);
}

async function revisionOf(save: IDBObjectStore): Promise<number> {
  return (await get<number>(save, "revision")) ?? 0;
}

/** The backups that `setAside` has restored since the world last ran. */
async function triedOf(save: IDBObjectStore): Promise<string[]> {
  return (await get<string[]>(save, "tried")) ?? [];
}

/** The backups' names in order of creation, whatever the clock said. Any that `order` lacks follow, sorted by date. */
async function backupNames(save: IDBObjectStore, backups: IDBObjectStore): Promise<string[]> {
  const [names, order] = [(await promisify(backups.getAllKeys())) as string[], (await get<string[]>(save, "order")) ?? []];
  const date = (name: string) => name.replace(/^\D+/, "");
  const others = names.filter((name) => !order.includes(name)).sort((one, other) => indexedDB.cmp(date(one), date(other)));
  return [...new Set(order)].filter((name) => names.includes(name)).concat(others);
}

async function lastUntried(save: IDBObjectStore, backups: IDBObjectStore): Promise<string | undefined> {
  const tried = await triedOf(save);
  return (await backupNames(save, backups)).findLast((name) => !name.startsWith("refused") && !tried.includes(name));
}

/** The local time, as in 2026-06-01 15.30.00.250. The Swedish locale writes dates in that order. */
function timestamp(): string {
  const date = new Date();
  return `${date.toLocaleString("sv").replaceAll(":", ".")}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}
