/** The npm package's command line. It parses the flags and prints, and the wasm engine does the work. */

import { Engine } from "../engine/engine";
import { node, nodeDisk, toPosixPath, type NodeProcess } from "../engine/node";
import { errorMessage } from "../host";
import { engineModule, engineUrl } from "./wasm";

/** The package's build fills it in. */
declare const VERSION: string;

/** The exit code for input that was refused. */
const EXIT_REFUSED = 2;

const HELP = `An engine for characters that seem alive

Usage: liveling new FOLDER [--from WORLD]
         Start a world of your own
       liveling check WORLD [--json]
         Find every mistake in a world's files, or describe a glTF model
       liveling schema [FOLDER]
         Print the JSON Schema of world files, or renew the one in a world's folder
       liveling export site WORLD -o DIR [--seed N] [--set DIAL=VALUE]...
         Write a web site that runs the world with no server

WORLD is a shipped world's name, a folder or a file. The other commands, such as play and run,
are in the liveling that cargo builds.`;

/** Reads a command's flags, and the one path that it takes. */
function parse<Flags>(process: NodeProcess, args: string[], options: object, what: string): [string, Partial<Flags>] {
  const { values, positionals } = process.getBuiltinModule("util").parseArgs({ args, options, allowPositionals: true });
  if (positionals.length !== 1) throw new Error(`expected one ${what}, not ${positionals.length}\n\n${HELP}`);
  return [toPosixPath(process, positionals[0]), values];
}

function parseDial(text: string): [string, string] {
  const [name, ...value] = text.split("=");
  if (!value.length) throw new Error(`--set ${text}: expected DIAL=VALUE`);
  return [name.trim(), value.join("=")];
}

/** Replaces control characters, so that text from a world's files cannot inject terminal escapes. */
function escapeControls(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, "\ufffd");
}

async function run(process: NodeProcess, [command, ...args]: string[]): Promise<void> {
  const hasFlag = (...flags: string[]) => [command, ...args].some((arg) => flags.includes(arg));
  if (command === "help" || hasFlag("-h", "--help")) return console.log(HELP);
  if (hasFlag("-V", "--version")) return console.log(`liveling ${VERSION}`);
  const engine = await Engine.start(await engineModule(), nodeDisk(process));
  const text = { type: "string" };
  if (command === "new") {
    const [folder, { from }] = parse<{ from: string }>(process, args, { from: text }, "FOLDER");
    console.log(escapeControls(engine.call("new", { folder, from: from && toPosixPath(process, from) })[0]));
  } else if (command === "check") {
    const [path, { json = false }] = parse<{ json: boolean }>(process, args, { json: { type: "boolean" } }, "WORLD");
    const [{ printed, failure }] = engine.call("check", { path, json });
    if (printed) console.log(escapeControls(printed));
    if (failure !== null) throw new Error(failure);
  } else if (command === "schema") {
    const [folder] = args.length ? parse(process, args, {}, "FOLDER") : [];
    console.log(escapeControls(engine.call("schema", { folder })[0]));
  } else if (command === "export" && args[0] === "site") {
    const options = { output: { ...text, short: "o" }, seed: text, set: { ...text, multiple: true } };
    type Flags = { output: string; seed: string; set: string[] };
    const [world, { output, seed, set = [] }] = parse<Flags>(process, args.slice(1), options, "WORLD");
    if (!output) throw new Error("say where to write the site, with -o DIR");
    const binary = toPosixPath(process, engineUrl());
    const parts = { viewer: binary.replace(/[^/]*$/, "site"), engine: binary };
    const spawn = { seed, dials: set.map(parseDial) };
    console.log(escapeControls(engine.call("site", { world, output: toPosixPath(process, output), spawn, ...parts })[0]));
  } else {
    const asked = [command, ...args.slice(0, command === "export" ? 1 : 0)].join(" ");
    throw new Error(asked ? `this package has no command \`${asked}\`\n\n${HELP}` : HELP);
  }
}

if (!node) throw new Error("liveling needs Node.js 20.19 or later");
try {
  await run(node, node.argv.slice(2));
} catch (error) {
  console.error(escapeControls(errorMessage(error)));
  node.exitCode = EXIT_REFUSED;
}
