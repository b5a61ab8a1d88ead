/** The file system that the wasm engine sees (`Disk` in `liveling-host`), and an in-memory implementation of it. */

import { errorMessage } from "../host";

/** Every method but `kind` throws on failure, with the `code` ENOENT if there is no such file. */
export interface Disk {
  kind(path: string): "file" | "folder" | "other" | null;
  /** The absolute path, with every link followed. */
  real(path: string): string;
  list(path: string): string[];
  read(path: string, most: number): Uint8Array;
  /** Creates the parent folder, and writes atomically. */
  write(path: string, bytes: Uint8Array): void;
  remove(path: string): void;
}

export interface DiskRequest {
  readonly does: keyof Disk;
  readonly path: string;
  readonly most: number;
}

/** Performs a file operation for the engine. Returns the reply's JSON, and the bytes if it was a read. */
export function handleDiskRequest(disk: Disk, { does, path, most }: DiskRequest, bytes: Uint8Array): [string, Uint8Array?] {
  try {
    if (does === "read") return ['{"Ok":null}', disk.read(path, most)];
    return [JSON.stringify({ Ok: (does === "write" ? disk.write(path, bytes) : disk[does](path)) ?? null })];
  } catch (error) {
    return [JSON.stringify({ Err: [isMissing(error), errorMessage(error)] })];
  }
}

/** A read-only file system in memory. */
export class MemoryDisk implements Disk {
  /** Keyed by path, with no leading slash. An `Error` says why that file could not be fetched. */
  readonly files = new Map<string, Uint8Array | Error>();
  /** The paths that the engine tried to read and that are not in `files`. */
  readonly missed = new Set<string>();

  kind(path: string): "file" | "folder" | null {
    return this.files.get(normalisePath(path)) instanceof Uint8Array ? "file" : this.list(path).length ? "folder" : null;
  }

  real(path: string): string {
    if (!this.kind(path)) this.read(path, 0);
    return `/${normalisePath(path)}`;
  }

  list(path: string): string[] {
    const start = normalisePath(path) && `${normalisePath(path)}/`;
    const children = [...this.files.keys()].filter((file) => file.startsWith(start));
    return [...new Set(children.map((file) => file.slice(start.length).split("/")[0]))];
  }

  read(path: string, most: number): Uint8Array {
    const file = this.files.get(normalisePath(path));
    if (file instanceof Uint8Array) return file.subarray(0, most);
    if (!file) this.missed.add(normalisePath(path));
    throw file ?? noSuchFile();
  }

  write(): never {
    throw new Error("these files cannot be changed");
  }

  remove(): never {
    this.write();
  }
}

export function noSuchFile(): Error {
  return Object.assign(new Error("there is no such file"), { code: "ENOENT" });
}

export function isMissing(error: unknown): boolean {
  return (error as { code?: string }).code === "ENOENT";
}

/** Removes empty and `.` segments. */
export function normalisePath(path: string): string {
  return path.split("/").filter((part) => part && part !== ".").join("/");
}
