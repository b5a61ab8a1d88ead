//! The manual's examples.

use liveling::{Options, World};
use std::fs;
use std::path::{Path, PathBuf};

/// Each page with its text.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.into(), root.join("docs")].map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.into_iter().flatten().map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// An example is a whole world if it starts with `title`, `extends` or `use`.
#[test]
fn every_whole_world_in_the_manual_runs() {
    let mut count = 0;
    for (path, text) in pages() {
        let examples = text.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
        let whole =
            |text: &&str| ["title =", "extends =", "use ="].iter().any(|key| text.starts_with(key));
        for example in examples.filter(whole) {
            let rules = liveling::load_text(&path.to_string_lossy(), example).unwrap();
            let mut world = World::spawn(rules, Options::default()).unwrap();
            (0..30).for_each(|_| world.step());
            count += 1;
        }
    }
    assert!(count >= 7, "{count}");
}
