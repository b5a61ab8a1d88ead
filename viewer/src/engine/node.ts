/** Node's files, reached with no import, so that a bundler for the browser finds nothing to resolve. */

import type { Disk } from "./disk";

interface Files {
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

interface Modules {
  fs: Files;
  path: { dirname(path: string): string; sep: string };
  url: { fileURLToPath(url: URL): string };
  util: {
    parseArgs(config: { args: string[]; options: object; allowPositionals: true }): { values: object; positionals: string[] };
  };
}

/** As much of Node's `process` as is used here. */
export interface Process {
  getBuiltinModule<Name extends keyof Modules>(name: Name): Modules[Name];
  readonly pid: number;
  readonly argv: string[];
  exitCode?: number;
}

const { process } = globalThis as { process?: Partial<Process> };
/** Nothing in a browser. */
export const node = process?.getBuiltinModule ? (process as Process) : undefined;

/** The engine knows only `/` between the parts of a path. */
export function slashed(node: Process, path: string | URL): string {
  const own = path instanceof URL ? node.getBuiltinModule("url").fileURLToPath(path) : path;
  return own.replaceAll(node.getBuiltinModule("path").sep, "/");
}

export function realDisk(node: Process): Disk {
  const [fs, paths] = [node.getBuiltinModule("fs"), node.getBuiltinModule("path")];
  // To the engine a path with a drive letter is relative, so it may put `./` in front.
  const own = (path: string) => (paths.sep === "/" ? path : path.replace(/^(\.\/)+(?=[a-z]:)/i, ""));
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
        const found = fs.statSync(own(path));
        return found.isFile() ? "file" : found.isDirectory() ? "folder" : "other";
      } catch {
        return isLink(own(path)) ? "other" : null;
      }
    },
    real: (path) => slashed(node, fs.realpathSync(own(path))),
    list: (path) => fs.readdirSync(own(path)),
    read(path, most) {
      const bytes = new Uint8Array(Math.min(most, fs.statSync(own(path)).size));
      const file = fs.openSync(own(path));
      try {
        let length = 0;
        for (let more = 1; more && length < bytes.length; length += more) more = fs.readSync(file, bytes.subarray(length));
        return bytes.subarray(0, length);
      } finally {
        fs.closeSync(file);
      }
    },
    write(path, bytes) {
      const draft = `${own(path)}.${node.pid}.part`;
      fs.mkdirSync(paths.dirname(draft), { recursive: true });
      try {
        fs.writeFileSync(draft, bytes, { flag: "wx" });
        fs.renameSync(draft, own(path));
      } finally {
        fs.rmSync(draft, { force: true });
      }
    },
    remove: (path) => fs.rmSync(own(path)),
  };
}
