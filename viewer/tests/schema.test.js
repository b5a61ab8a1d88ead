// The JSON Schema of worlds, in a validator that editors use too.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parse } from "smol-toml";

const ROOT = join(import.meta.dirname, "../..");
const schema = JSON.parse(execFileSync(process.env.LIVELING, ["schema"]));
const validate = new Ajv({ strictTypes: false, strictRequired: false }).compile(schema);

/** The first complaint about a world's file, if there is any. Editors give a date as text. */
function complaint(text) {
  return validate(JSON.parse(JSON.stringify(parse(text)))) ? null : JSON.stringify(validate.errors[0]);
}

function files(folder, ending) {
  const names = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith(ending));
  return names.filter((name) => !name.endsWith("Cargo.toml")).map((name) => join(folder, name));
}

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("every world in the project fits the schema", () => {
  const folders = ["worlds", "examples", "crates/liveling-host/src/starter", "crates/liveling-engine/tests"];
  const paths = folders.flatMap((folder) => files(folder, ".toml"));
  assert.ok(paths.includes(join("worlds", "meadow", "world.toml")));
  for (const path of paths) assert.equal(complaint(read(path)), null, path);
});

test("every example in the manual fits the schema", () => {
  const pages = ["README.md", ...files("docs", ".md")];
  const examples = pages.flatMap((page) => [...read(page).matchAll(/^```toml.*\n([^]*?)^```/gm)]);
  assert.ok(examples.length > 30);
  for (const [, text] of examples) assert.equal(complaint(text), null, text);
});

test("a wrong key or word does not fit, and is named", () => {
  const step = (text) => `activities.a.steps = [{ repeat = [{ together = [[${text}]] }] }]`;
  for (const [right, wrong, text] of [
    ["kinds", "kindz", "kinds.hen.count = 1"],
    ["count", "cuont", "kinds.hen.count = 1"],
    ["kind ", "count ", "cast.ada.kind = 'hen'"],
    ["rate", "raet", "kinds.hen.fields.comb.height = { value = 1, rate = 0 }"],
    ["damping", "dampign", "kinds.hen.fields.lean.spring.damping = 1"],
    ["pace", "paec", step("{ go = 'centre', pace = 1 }")],
    ["pace", "times", step("{ go = 'centre', pace = 1 }")],
    ["within", "ahead", "kinds.hen.steering = [{ align = 'hens', within = '1 m' }]"],
    ["fur", "furr", "kinds.hen.body.fur = '#fff'"],
    ["fur", "petals", "kinds.hen.body = { make = 'creature', fur = '#fff' }"],
    ["nose", "noes", "kinds.hen.body.face.nose = 1"],
    ["drape", "drap", "catalogues.garments.smock.drape = 0"],
    ["bend", "bned", "clips.nod.keys = [{ head.bend = 3 }]"],
  ]) {
    assert.equal(complaint(text), null, text);
    assert.ok(complaint(text.replace(right, wrong))?.includes(wrong.trim()), `${wrong} in ${text}`);
  }
  for (const text of ["use = ['creature']", "extends = 'medow'", "kinds.a.body.make = 'hen'", "kinds.a.thing = 'yes'"]) {
    assert.ok(complaint(text), text);
  }
});
