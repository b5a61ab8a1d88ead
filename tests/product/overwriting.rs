//! No output of any command takes the place of a file that is not an earlier one of its kind.

use crate::harness::Folder;
use std::fs;

const FLOOR: &str = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n\n";
const PLANT: &str = r#"{"time": 0, "visitor": "a", "action": "plant", "note": "Rain"}"#;
/// Each command, and the name of its own output.
const OUTPUTS: [(&str, &str); 10] = [
    ("run aquarium --for 1s --inputs in.jsonl --events", "events.jsonl"),
    ("run house --for 1s --trace", "trace.csv"),
    ("replay t.save --events", "events.jsonl"),
    ("replay t.save --write-inputs", "recorded.jsonl"),
    ("export snapshot aquarium --save t.save -o", "tank.liveling"),
    ("export list aquarium notes --save t.save -o", "notes.txt"),
    ("report house --for 1s -o", "report.html"),
    ("export creature crab -o", "crab.glb"),
    ("export fish -o", "fish.png"),
    ("path house/floor.obj --from 2,0,2 --to 7,0,7 --picture", "fish.png"),
];

fn house() -> Folder {
    let folder = Folder::new();
    folder
        .write("house/world.toml", "ground.level = 'floor.obj'\nkinds.hen.count = 1\n[navigation]");
    folder.write("house/floor.obj", FLOOR).write("in.jsonl", PLANT);
    folder.succeeds("run aquarium --for 1s --inputs in.jsonl --save t.save");
    folder
}

#[track_caller]
fn assert_kept(folder: &Folder, command: &str, file: &str) {
    let before = fs::read(folder.path(file)).ok();
    folder.refuses(&format!("{command} {file}"));
    assert!(fs::read(folder.path(file)).ok() == before, "{command} {file}");
}

#[test]
fn an_output_replaces_an_earlier_one_of_its_kind_and_nothing_else() {
    let folder = house();
    for (command, own) in OUTPUTS.iter().chain(&OUTPUTS) {
        folder.succeeds(&format!("{command} {own}"));
    }
    fs::copy(folder.path("t.save"), folder.path("copy")).unwrap();
    folder.write("index.html", "<!doctype html><title>Mine</title>").write("diary.txt", "Dear\n");
    folder.write("hero.glb", "glTF{\"asset\":{\"generator\":\"Blender\"}}");
    let theirs = "house/floor.obj house/../house/world.toml in.jsonl t.save t.save-journal copy \
                  t.save.2026-01-01.backup index.html diary.txt hero.glb";
    for (command, own) in OUTPUTS {
        let others = OUTPUTS.iter().map(|output| output.1).filter(|&other| other != own);
        theirs.split(' ').chain(others).for_each(|file| assert_kept(&folder, command, file));
    }
}

#[test]
fn a_worlds_picture_and_another_worlds_snapshot_are_kept_from_outputs_of_their_kind() {
    let folder = house();
    folder.write("pond/world.toml", "kinds.carp.body = { make = 'image', file = 'art/carp.png' }");
    folder.write("pond/art/.keep", "").succeeds("export fish -o pond/art/carp.png");
    assert_kept(&folder, "export fish --seed 2 -o", "pond/art/carp.png");

    folder.succeeds("export snapshot aquarium --save t.save -o tank.liveling");
    folder.succeeds("run house --for 1s --save h.save");
    assert_kept(&folder, "export snapshot house --save h.save -o", "tank.liveling");
    assert_kept(&folder, "run house --for 1s --save house/../new --events", "new");
}
