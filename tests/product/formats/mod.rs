//! A file of each released format opens, and what was waiting in it goes on. They are never written again.

use crate::observer::{Observer, times};
use liveling::{Loader, World};

const HATCHERY: &str = include_str!("hatchery.toml");
/// Each was taken 4 s into the 10 s that the eggs take.
const SNAPSHOTS: [&[u8]; 2] =
    [include_bytes!("hatchery-format-1.liveling"), include_bytes!("hatchery-format-2.liveling")];

fn restored(text: &str, snapshot: &[u8]) -> World {
    let rules = Loader::new().load_files("hatchery", [("world.toml", text.as_bytes())]).unwrap();
    World::restore(rules, snapshot).unwrap()
}

#[test]
fn the_eggs_in_a_snapshot_hatch_on_time() {
    for snapshot in SNAPSHOTS {
        let mut world = restored(HATCHERY, snapshot);
        assert_eq!(world.migration().unwrap_or_default(), [""; 0]);
        assert_eq!(times(&world.run(20.0), "hatch"), [10.0; 3]);
    }
}

#[test]
fn under_other_files_they_hatch_or_are_listed() {
    let edited = format!("title = 'Edited'\n{HATCHERY}");
    let lost = restored(&edited, SNAPSHOTS[0]).migration().unwrap().join("");
    assert!(lost.starts_with("3 runs of steps"), "{lost}");
    assert_eq!(times(&restored(&edited, SNAPSHOTS[1]).run(20.0), "hatch"), [10.0; 3]);
}

#[cfg(feature = "save")]
#[test]
fn the_eggs_in_a_save_hatch_whether_or_not_it_was_edited() {
    for title in ["", "title = 'Edited'\n"] {
        let folder = crate::harness::Folder::new();
        folder.write("hatchery.toml", format!("{title}{HATCHERY}"));
        folder.write("old.save", include_bytes!("hatchery-format-1.save"));
        let summary = folder.json("run hatchery.toml --for 7s --save old.save --json");
        assert_eq!(summary["events"]["hatch"], 3);
    }
}

/// It was saved with the maid halfway up the ramp.
#[cfg(feature = "save")]
#[test]
fn everyone_in_a_save_with_a_level_is_on_their_floor() {
    let folder = crate::harness::Folder::new();
    folder
        .write("loft.toml", include_str!("loft.toml"))
        .write("loft.obj", include_str!("loft.obj"));
    folder.write("old.save", include_bytes!("loft-format-1.save"));
    let summary = folder.json("run loft.toml --for 10s --save old.save --trace trace.csv --json");
    let trace = std::fs::read_to_string(folder.path("trace.csv")).unwrap();
    let heights: Vec<_> = trace.lines().skip(1).map(|row| row.split(',').nth(5).unwrap()).collect();
    assert!(heights[..2] == ["3", "0"] && heights[2].starts_with("1.5"), "{heights:?}");
    assert!(heights.ends_with(&["3", "0", "3"]) && summary["events"]["there"] == 1, "{heights:?}");
}
