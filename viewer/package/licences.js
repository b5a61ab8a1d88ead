// Collects the licences of liveling and of every crate in the wasm engine, from Cargo.lock and the crates' own files.
// Run as a script, it writes them where the viewer's build finds them, since that build has no cargo. With the
// arguments `godot FILE`, it writes those of the add-on's library there.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");
const WASM = { folder: ".", name: "liveling-wasm", target: "wasm32-unknown-unknown", what: "Its engine as WebAssembly, engine.wasm,", also: [] };
/** godot-rust is under the MPL, which asks only that its own source can be had: the list gives its address. */
const GODOT = { folder: "bindings", name: "liveling-godot", target: "host-tuple", what: "The add-on's library", also: ["MPL-2.0"] };
const FILE = join(ROOT, "viewer/src/licences/engine.txt");
/** These licences only require their notices to ship with the code. Read any other licence before adding it. */
const PERMISSIVE = ["0BSD", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "ISC", "MIT", "Unicode-3.0", "Unlicense", "Zlib"];

const read = (file) => readFileSync(file, "utf8").replace(/\r/g, "").replace(/[ \t]+$/gm, "").replace(/^\n+/, "").trimEnd();

function cargo(folder, words) {
  return execFileSync(process.env.CARGO ?? "cargo", [...words.split(" "), "--locked", "--quiet"], { cwd: join(ROOT, folder), encoding: "utf8", maxBuffer: 1 << 28 });
}

/**
 * The third-party crates linked into the engine. `cargo tree` accounts for the enabled features, and `cargo metadata`
 * does not.
 */
function crates({ folder, name, target }) {
  const tree = cargo(folder, `tree --package ${name} --target ${target} --edges normal,no-proc-macro --prefix none --color never`);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ").trim()));
  const { packages } = JSON.parse(cargo(folder, `metadata --format-version 1 --filter-platform ${target}`));
  return packages.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
}

function isPermissive(expression) {
  const offers = (part) => part.split(/ OR |\//).some((licence) => PERMISSIVE.includes(licence.trim()));
  return expression?.replace(/[()]/g, "").split(" AND ").every(offers);
}

/** For a crate with no licence file: the MIT licence in its source's header comment, or else that licence's own terms. */
function mitLicence(name, folder, license, mit) {
  const [comment] = read(join(folder, "src/lib.rs")).match(/^\/\/ MIT License\n(\/\/.*\n)+?\/\/.*SOFTWARE\.$/m) ?? [];
  if (comment) return comment.replace(/^\/\/ ?/gm, "");
  if (license !== "MIT") throw new Error(`${name} comes with no text of its licence`);
  return mit.replace(/^Copyright.*/m, `Copyright the authors of ${name}`);
}

function generate(build = WASM) {
  /** Each distinct licence text, ignoring whitespace, with the crates that use it. */
  const texts = new Map();
  const add = (owner, text) => {
    const words = text.replace(/\s+/g, " ");
    if (!texts.has(words)) texts.set(words, { text, owners: new Set() });
    texts.get(words).owners.add(owner);
  };
  const [mit, apache] = ["LICENSE-MIT", "LICENSE-APACHE"].map((file) => read(join(ROOT, file)));
  for (const text of [mit, apache]) add("liveling", text);
  const lines = crates(build).map(({ name, version, license, authors, repository, manifest_path }) => {
    if (!isPermissive(license) && !build.also.includes(license)) throw new Error(`${name} has the licence ${license}, which ${import.meta.filename} does not know`);
    const folder = dirname(manifest_path);
    const files = readdirSync(folder, { withFileTypes: true }).filter((file) => file.isFile() && /^(licen[cs]e|unlicense|copying|copyright|notice)/i.test(file.name));
    for (const file of files.map(({ name }) => name).sort()) add(name, read(join(folder, file)));
    // The Apache licence names no holder, so one copy of it serves for anyone.
    if (!files.length && build.also.includes(license)) add(name, "The Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/");
    else if (!files.length) add(name, /Apache-2\.0/.test(license) && !/ AND /.test(license) ? apache : mitLicence(name, folder, license, mit));
    const by = authors.map((author) => author.replace(/\s*<.*>/, "")).join(", ");
    return `- ${name} ${version} (${license})${by && `, by ${by}`}${repository ? `: ${repository}` : ""}`;
  });
  add("Rust's standard library", apache);
  return [
    "# liveling\n\nliveling is under the MIT licence or the Apache License 2.0, as you choose. Both follow below.",
    "Its gait is shaped on the data of Fukuchi, Fukuchi and Duarte 2018, PeerJ 6:e4640 (CC BY 4.0).",
    `${build.what} also holds these:\n\n- Rust's standard library (MIT OR Apache-2.0), by The Rust Project Contributors: https://github.com/rust-lang/rust\n${lines.join("\n")}`,
    ...[...texts.values()].map(({ text, owners }) => `## ${[...owners].join(", ")}\n\n${text}`),
  ].join("\n\n") + "\n";
}

/** Throws unless the committed licence file matches Cargo.lock. */
export function checkLicences() {
  if (`${read(FILE)}\n` !== generate()) throw new Error(`${FILE} is out of date: run \`cargo xtask licences\``);
}

if (process.argv[1] === import.meta.filename) writeFileSync(process.argv[3] ?? FILE, generate(process.argv[2] === "godot" ? GODOT : WASM));
