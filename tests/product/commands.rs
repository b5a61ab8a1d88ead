//! `run` and `check`.

use crate::harness::Folder;

#[test]
fn a_mistake_is_refused_with_its_file_and_line() {
    let folder = Folder::new();
    folder.write("farm/world.toml", "[kinds.hen]\ncuont = 3\n");
    assert!(folder.refuses("check farm").contains("world.toml:2:1: "));
}

#[test]
fn every_event_that_is_counted_is_written() {
    let folder = Folder::new();
    let summary = folder.json("run meadow --for 20s --events events.jsonl --json");
    let counts = summary["events"].as_object().unwrap().values().filter_map(|n| n.as_u64());
    assert_eq!(counts.sum::<u64>(), folder.read("events.jsonl").lines().count() as u64);
}
