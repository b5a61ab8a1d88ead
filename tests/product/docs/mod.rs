//! The manual: its examples run, and its links lead somewhere.

mod page;
mod runner;

use crate::observer::{Happening, Observer};
use liveling::{Options, World};
use page::Page;
use runner::{DocRunner, needs_samples};
use std::path::Path;

const TUTORIAL: &str = "docs/tutorial.md";

fn assert_run(pages: impl Iterator<Item = Page>) {
    let failures: Vec<_> = pages.filter_map(|page| DocRunner::follow(&page).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn every_example_runs_that_needs_no_file_from_elsewhere() {
    let mut pages = Page::all();
    pages.iter_mut().for_each(|page| page.blocks.retain(|block| !needs_samples(block)));
    assert_run(pages.into_iter().filter(|page| page.name != TUTORIAL));
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn the_examples_on_other_peoples_files_run() {
    assert_run(Page::all().into_iter().filter(|page| page.blocks.iter().any(needs_samples)));
}

#[test]
fn an_example_that_is_wrong_or_cannot_be_run_fails() {
    for (text, cause) in [
        ("```toml\nkinds.hen.cuont = 1\n```", "page.md:1: "),
        ("```sh\nliveling run meadow --fro 1s\n```", "--fro"),
        ("```sh refused\nliveling check flock\n```", "should have been refused"),
        ("```sh\nliveling check flock\n```\n```text output\n2 mistakes\n```", "2 mistakes"),
        ("```json file=in.jsonl\n{}\n```", "no command reads"),
        ("```sh\nmake all\n```", "no way to run"),
        ("```python\nprint(1)\n```", "no way to run"),
    ] {
        let failure = DocRunner::follow(&Page::of("page.md", text)).err().unwrap_or_default();
        assert!(failure.contains(cause), "{text}\n{failure}");
    }
}

#[test]
fn the_tutorial_ends_in_a_grudge() {
    let runner = DocRunner::follow(&Page::read(TUTORIAL)).unwrap_or_else(|why| panic!("{why}"));
    let rules = liveling::load(runner.folder.path("glade")).unwrap();
    // How often, in the two minutes after the first theft, Fig shuns Bramble with no fresh cause,
    // and how often they greet.
    let sequel = |seed, memory| {
        let options = Options::default().with_seed(seed).with_memory(memory);
        let mut world = World::spawn(rules.clone(), options).unwrap();
        let pair = ["Fig", "Bramble"].map(|name| world.named(name).id());
        let mut happenings = world.run(360.0);
        happenings.retain(|event| pair.iter().all(|id| event.who.contains(id)));
        let thefts = crate::observer::times(&happenings, "theft");
        let is_sequel = |event: &&Happening| {
            (thefts[0]..thefts[0] + 120.0).contains(&event.time)
                && thefts.iter().all(|theft| (theft - event.time).abs() > 1.0)
        };
        assert!(thefts[0] < 240.0, "seed {seed}: {thefts:?}");
        let sequel: Vec<_> = happenings.iter().filter(is_sequel).collect();
        ["shun", "greet"].map(|name| sequel.iter().filter(|event| event.name == name).count())
    };
    let total = |memory| {
        let each = (1..=5).map(|seed| sequel(seed, memory));
        each.fold([0, 0], |sum, one| [sum[0] + one[0], sum[1] + one[1]])
    };
    let ([shuns, greetings], [idle_shuns, warm_greetings]) = (total(true), total(false));
    assert!(shuns >= 8 && greetings == 0, "{shuns} shuns and {greetings} greetings");
    assert!(idle_shuns == 0 && warm_greetings > 0, "{idle_shuns} and {warm_greetings}");
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let (pages, mut broken) = (Page::all(), Vec::new());
    for page in &pages {
        for link in page.links().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = page::root().join(&page.name);
            let path = if file.is_empty() { own } else { own.with_file_name(file) };
            let has_anchor = |path: &Path| {
                Page::read(&path.to_string_lossy()).anchors().any(|known| known == anchor)
            };
            if !path.exists() || !(anchor.is_empty() || has_anchor(&path)) {
                broken.push(format!("{}: {link}", page.name));
            }
        }
    }
    let readme = Page::read("README.md");
    let unlisted = pages.iter().filter(|page| {
        page.name != readme.name && !readme.links().any(|link| link.starts_with(&page.name))
    });
    broken.extend(unlisted.map(|page| format!("README.md lacks {}", page.name)));
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
