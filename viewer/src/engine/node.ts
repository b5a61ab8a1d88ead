/** A `Disk` on Node's file system. It imports no Node module, so that a browser bundler has nothing to resolve. */

import type { Disk } from "./disk";

interface NodeFs {
  statSync(path: string): { isFile(): boolean; isDirectory(): boolean; size: number };
  lstatSync(path: string): { isSymbolicLink(): boolean };
  realpathSync(path: string): string;
  readdirSync(path: string): string[];
  readFileSync(path: URL): Uint8Array<ArrayBuffer>;
  openSync(path: string): number;
  readSync(file: number, into: Uint8Array): number;
  closeSync(file: number): void;
  mkdirSync(path: string, options: { recursive: true }): void;
  writeFileSync(path: string, bytes: Uint8Array, options: { flag: string }): void;
  renameSync(from: string, to: string): void;
  rmSync(path: string, options?: { force: true }): void;
}

interface NodeModules {
  fs: NodeFs;
  path: { dirname(path: string): string; sep: string };
  url: { fileURLToPath(url: URL): string };
  util: {
    parseArgs(config: { args: string[]; options: object; allowPositionals: true }): { values: object; positionals: string[] };
  };
}

/** The part of Node's `process` that is used here. */
export interface NodeProcess {
  getBuiltinModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name];
  readonly pid: number;
  readonly argv: string[];
  exitCode?: number;
}

const { process } = globalThis as { process?: Partial<NodeProcess> };
/** Undefined in a browser. */
export const node = process?.getBuiltinModule ? (process as NodeProcess) : undefined;

/** The engine accepts only `/` as a path separator. */
export function toPosixPath(node: NodeProcess, path: string | URL): string {
  const native = path instanceof URL ? node.getBuiltinModule("url").fileURLToPath(path) : path;
  return native.replaceAll(node.getBuiltinModule("path").sep, "/");
}

export function nodeDisk(node: NodeProcess): Disk {
  const [fs, paths] = [node.getBuiltinModule("fs"), node.getBuiltinModule("path")];
  // The engine takes a Windows path with a drive letter for a relative one, and may put `./` in front of it.
  const native = (path: string) => (paths.sep === "/" ? path : path.replace(/^(\.\/)+(?=[a-z]:)/i, ""));
  const isLink = (path: string) => {
    try {
      return fs.lstatSync(path).isSymbolicLink();
    } catch {
      return false;
    }
  };
  return {
    kind(path) {
      try {
        const found = fs.statSync(native(path));
        return found.isFile() ? "file" : found.isDirectory() ? "folder" : "other";
      } catch {
        return isLink(native(path)) ? "other" : null;
      }
    },
    real: (path) => toPosixPath(node, fs.realpathSync(native(path))),
    list: (path) => fs.readdirSync(native(path)),
    read(path, limit) {
      const bytes = new Uint8Array(Math.min(limit, fs.statSync(native(path)).size));
      const file = fs.openSync(native(path));
      try {
        let length = 0;
        for (let more = 1; more && length < bytes.length; length += more) more = fs.readSync(file, bytes.subarray(length));
        return bytes.subarray(0, length);
      } finally {
        fs.closeSync(file);
      }
    },
    write(path, bytes) {
      const temporary = `${native(path)}.${node.pid}.part`;
      fs.mkdirSync(paths.dirname(temporary), { recursive: true });
      try {
        fs.writeFileSync(temporary, bytes, { flag: "wx" });
        fs.renameSync(temporary, native(path));
      } finally {
        fs.rmSync(temporary, { force: true });
      }
    },
    remove: (path) => fs.rmSync(native(path)),
  };
}
