//! `liveling report`, as a user runs it.

use crate::harness::Folder;

#[test]
fn its_figures_agree_with_run_and_do_not_depend_on_threads() {
    let folder = Folder::new();
    let report = folder.json("report meadow --for 2min --seed 3 --threads 1 --json");
    assert_eq!(report, folder.json("report meadow --for 2min --seed 3 --threads 2 --json"));
    let shares = &folder.json("run meadow --for 2min --seed 3 --json")["activities"];
    let calm = shares["idle"].as_f64().unwrap() + shares["wander"].as_f64().unwrap();
    assert!((report["calm"]["figure"].as_f64().unwrap() - calm).abs() < 1e-9);
    assert_eq!(report["calm"]["target"]["between"], serde_json::json!([0.4, 0.8]));
    assert_eq!(report["temperament"]["traits"][0]["name"], "energy");
}

#[test]
fn the_page_needs_nothing_else_with_or_without_minds_and_memory() {
    let folder = Folder::new();
    for world in ["meadow", "heath", "flock"] {
        let said = folder.succeeds(&format!("report {world} --for 2s -o page.html"));
        let page = folder.read("page.html");
        assert!(said.contains("Is it calm?") && page.contains("Is it calm?"));
        for absent in ["NaN", "inf", "http:", "https:", "<script", "src=", "url("] {
            assert!(!page.contains(absent), "{world}'s page has {absent}");
        }
    }
}

#[test]
fn a_worlds_text_stays_text() {
    let folder = Folder::new();
    folder.write(
        "odd.toml",
        r#"title = "</title><x1> & Co"
        kinds.hen = { count = 3, names = ["<x2>"], fields.pep = "index", mind.ladder = ["sit"] }
        activities.sit = { when = "time < 1 s", steps = { wait = "1 s" } }
        report.shows.pep = { mean = "pep", label = "\"><x3 \u001b[2J" }"#,
    );
    let said = folder.succeeds("report odd.toml --for 90s -o odd.html");
    let page = folder.read("odd.html");
    assert!(!page.contains("<x") && !page.contains('\u{1b}') && !said.contains('\u{1b}'));
    for kept in ["&lt;x1&gt; &amp; Co", "&lt;x2&gt; is stuck", "&quot;&gt;&lt;x3"] {
        assert!(page.contains(kept), "{kept}");
    }
}

#[test]
fn a_page_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("mine.toml", "title = \"Mine\"");
    assert!(folder.refuses("report meadow --for 900h -o mine.toml").contains("must end in .html"));
    assert_eq!(folder.read("mine.toml"), "title = \"Mine\"");
    assert!(folder.refuses("report meadow --for 900h -o no/a.html").contains("no folder no"));
    assert!(folder.refuses("report meadow --for 0s").contains("at least 1s"));
}
