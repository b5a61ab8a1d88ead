/**
 * One world's save in the browser: its latest snapshot and its backups, in a database of their own.
 *
 * The table `save` has `snapshot` and `revision`, and may have `applied`, `order` and `tried`. In `backups`, a name is
 * a day, or `before` or `refused` and a time.
 */

import type { Applied, Bytes } from "../engine/engine";

/** Rises with any change to that layout that an earlier release would misread, so that it refuses the save. */
const VERSION = 1;
const DAILY_BACKUPS = 5;

/** A world, and the keys of the latest inputs in it. */
export interface SavedWorld {
  readonly snapshot: Bytes;
  readonly applied: Applied[];
}

export class SaveStore {
  /** How many writes the save had had when this last read or wrote it. */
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

  /** Nothing if it has never been written. */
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
   * Returns once the snapshot is on disk. It never writes over what it has not read. The day's
   * first write leaves a backup, and `replaced` is kept for good.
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

  /** Oldest first. */
  backups(): Promise<string[]> {
    return this.transact("readonly", backupNames);
  }

  backup(name: string): Promise<Bytes | undefined> {
    return this.transact("readonly", (_, backups) => get<Bytes>(backups, name));
  }

  /** The name of the one that `setAside` would go back to. */
  lastBackup(): Promise<string | undefined> {
    return this.transact("readonly", lastUntried);
  }

  /** Keeps a snapshot that was refused among the backups, and puts the newest of the others, if any, in its place. */
  setAside(): Promise<void> {
    return this.transact("readwrite", async (save, backups) => {
      const [last, tried] = [await lastUntried(save, backups), await triedOf(save)];
      // A backup that was refused in its turn is among them already.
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

/** The backups that have been put in the snapshot's place since the world last ran. */
async function triedOf(save: IDBObjectStore): Promise<string[]> {
  return (await get<string[]>(save, "tried")) ?? [];
}

/** The backups' names in the order that they were made, which a wrong clock does not upset. Any that `order` lacks go by their dates. */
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

/** The local time, as in 2026-06-01 15.30.00.250, which is how Swedish writes a date. */
function timestamp(): string {
  const date = new Date();
  return `${date.toLocaleString("sv").replaceAll(":", ".")}.${String(date.getMilliseconds()).padStart(3, "0")}`;
}
