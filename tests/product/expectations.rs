//! `liveling test`, and that the shipped worlds meet their own short expectations.

use crate::harness::Folder;
use serde_json::{Value, json};

/// Cleo is starving after 25 s, and the others never are. Each lays an egg every 10 s.
const HENS: &str = r#"
    dials.famine = true
    kinds.hen = { fields = { greed = "0 /s", hunger = { type = "fraction", rate = "if(famine, greed, 0 /s)" }, luck = "roll(0, 1)" }, mind.ladder = ["lay"] }
    cast = { ada.kind = "hen", bea.kind = "hen", cleo = { kind = "hen", fields.greed = "0.04 /s" } }
    activities = { lay.steps = [{ wait = "8 s" }, { do = "rest" }], rest.steps = [{ wait = "2 s" }] }
    actions.feed = { takes.whom = "hen", steps = [{ wait = "3 s" }, { set = "whom.hunger", to = 0 }] }
    actions.cull = { takes.whom = "hen", steps = [{ remove = "whom" }] }
    actions.sell = { when = "count(hens) > 5", refusal = "Too few.", steps = [] }
"#;

fn coop(expectation: &str) -> Folder {
    let folder = Folder::new();
    folder.write("hens/world.toml", format!("{HENS}\n[expect.well]\n{expectation}"));
    folder
}

/// The exit code, and the results.
fn tested(folder: &Folder, flags: &str) -> (i32, Value) {
    let output = folder.command(&format!("test hens --json {flags}")).output().unwrap();
    let results = serde_json::from_slice(&output.stdout);
    let results = results.unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    (output.status.code().unwrap(), results)
}

/// The first failure of a run of one minute, or null.
fn failure(expectation: &str) -> Value {
    let (code, results) = tested(&coop(&format!("for = '1 min'\n{expectation}")), "");
    let first = results["expectations"][0]["failures"][0].clone();
    assert_eq!((code, &results["passed"]), (i32::from(!first.is_null()), &json!(first.is_null())));
    first
}

#[test]
fn a_failure_gives_its_seed_its_moment_who_broke_it_and_commands_that_open_it() {
    let folder = coop(
        "for = '2 min'\nseeds = [7, 9]\nalways = 'time >= 0 s and not any(hens, where: it.hunger >= 1)'
        inputs = [{ time = '10 s', action = 'feed', whom = 'cleo' }]",
    );
    let (code, results) = tested(&folder, "");
    let failures = results["expectations"][0]["failures"].as_array().unwrap();
    assert_eq!(
        (code, failures.iter().map(|it| &it["seed"]).collect()),
        (1, vec![&json!(7), &json!(9)])
    );
    let first = &failures[0];
    assert!((first["time"].as_f64().unwrap() - 38.0).abs() < 0.1, "{first}");
    assert_eq!(first["message"], "`not any(hens, where: it.hunger >= 1)` did not hold");
    assert_eq!(first["who"], json!([{ "id": 2, "name": "cleo" }]));

    let [why, play] =
        [0, 1].map(|at| first["commands"][at].as_str().unwrap().replace("liveling ", ""));
    let answer = folder.json(&format!("{why} --json"));
    assert_eq!(answer["name"], "cleo");
    assert!(
        (answer["now"]["time"].as_f64().unwrap() - first["time"].as_f64().unwrap()).abs() < 0.001
    );
    assert!(
        play.starts_with("play hens --expect well --seed 7 --at 38")
            && play.ends_with("--follow 2")
    );
    let text = String::from_utf8(folder.command("test hens").output().unwrap().stdout).unwrap();
    assert!(
        text.contains("Seed 7, at 0:00:38") && text.contains(&why) && text.contains("cleo (id 2)")
    );
    assert_eq!(tested(&folder, "--threads 1").1, results);
}

#[test]
fn each_kind_of_claim_holds_when_it_is_true_and_fails_when_it_is_not() {
    let feeding = "inputs = [{ time = 5, every = '20 s', action = 'feed', whom = 'best(hens, by: it.hunger)' }]";
    for (claim, right, wrong) in [
        ("always = 'cleo.hunger < X'\nset.famine = false", "0.01", "0"),
        ("sometime = 'cleo.hunger > X'", "0.99", "1"),
        ("at_end = 'cleo.hunger == X'", "1", "0"),
        ("from = '30 s'\nalways = 'cleo.hunger >= X'", "1", "1.1"),
        ("count.eggs = 'lay'\nat_end = 'eggs == X'", "18", "17"),
        ("who = 'hens'\ncount.eggs = 'lay'\nat_end = 'eggs == X'", "6", "18"),
        ("each = '20 s'\ncount.all = ['lay', 'rest']\nat_end = 'all == X'", "12", "36"),
        ("share.resting = 'rest'\nat_end = 'abs(resting - X) < 1%'", "20%", "22%"),
        ("mean.empty = 'cleo.hunger == 1'\nat_end = 'abs(empty - X) < 1%'", "35 / 60", "1"),
        ("clock = '2026-12-24T23:59:30+09:00'\nat_end = 'time_of_day < X'", "31 s", "29 s"),
        (&format!("{feeding}\nalways = 'cleo.hunger < X'"), "0.81", "0.79"),
        (
            &format!("{feeding}\nafter = 'feed'\nwithin = 'X'\nsometime = 'other.hunger < 0.1'"),
            "4 s",
            "2 s",
        ),
    ] {
        assert_eq!(failure(&claim.replace('X', right)), Value::Null, "{claim}");
        assert_ne!(failure(&claim.replace('X', wrong)), Value::Null, "{claim}");
    }
    let short =
        failure("who = 'hens'\ncount.eggs = 'lay'\nat_end = 'self != bea or 2 * eggs > 20'");
    assert_eq!(short["who"][0]["name"], "bea");
    assert!(short["values"].as_array().unwrap().contains(&json!("`eggs` was 6")), "{short}");
}

#[test]
fn what_was_never_put_to_the_test_fails() {
    let message = |expectation| failure(expectation)["message"].as_str().unwrap().to_owned();
    assert!(message("after = 'feed'\nwithin = '5 s'\nalways = 'true'").contains("never happened"));
    assert!(message("who = 'visitors'\nalways = 'true'").contains("nobody"));
    assert!(message("inputs = [{ action = 'sell' }]\nalways = 'true'").contains("Too few."));
    let culled = "inputs = [{ time = 1, action = 'cull', whom = 'ada' }]\nwho = 'hens'\nsometime = 'time > 5 s'";
    assert!(message(culled).contains("left the world"));
}

#[test]
fn a_share_of_the_seeds_may_be_enough_and_flags_choose_others() {
    let lucky = |passing| {
        coop(&format!("for = '1 s'\nseeds = 40\npassing = '{passing}'\nalways = 'ada.luck > 0.2'"))
    };
    assert_eq!([tested(&lucky("60%"), "").0, tested(&lucky("99%"), "").0], [0, 1]);
    let (_, results) = tested(&lucky("60%"), "--seed 100 --seeds 2");
    assert_eq!(results["expectations"][0]["seeds"], json!([100, 101]));
    assert!(lucky("60%").refuses("test hens wel").contains("no expectation `wel`"));
    assert!(lucky("60%").refuses("test hens --up-to 0.5s").contains("nothing was tested"));
}

#[test]
fn a_file_of_inputs_is_read_as_people_save_it_and_goes_with_a_copy() {
    let folder = coop("for = '20 s'\ninputs = 'Player.jsonl'\nat_end = 'cleo.hunger < 0.2'");
    assert!(folder.refuses("check hens").contains("Player.jsonl"));
    let line = r#"{"time": 15, "visitor": "a", "action": "feed", "whom": 2}"#;
    folder.write("hens/player.jsonl", format!("\u{feff}\r\n{line}\r\n"));
    folder.succeeds("new copy --from hens");
    folder.succeeds("test copy");
    folder.write("hens/player.jsonl", line.replace("feed", "fed"));
    assert!(folder.refuses("test hens").contains("Player.jsonl:1: this world has no action `fed`"));
}

#[test]
fn mistakes_in_an_expectation_stop_at_the_door() {
    for (expectation, said) in [
        ("always = 'true'", "needs `for`"),
        ("for = '1 min'", "needs `always`"),
        ("for = '1 min'\nalways = 'hunger < 1'", "there is no `self`"),
        ("for = '1 min'\ncount.eggs = 'lai'\nat_end = 'eggs > 1'", "did you mean `lay`"),
        ("for = '1 min'\neach = '2 min'\nalways = 'true'", "make `for` longer"),
        ("for = '1 min'\nwithin = '2 s'\nalways = 'true'", "needs `after`"),
        ("for = '1 min'\nset.famin = false\nalways = 'true'", "did you mean `famine`"),
        ("for = '1 min'\ninputs = [{ action = 'fed' }]\nalways = 'true'", "did you mean `feed`"),
        ("for = '1 min'\nreport = true\nalways = 'true'", "`always` is not a key here"),
        ("for = '1 min'\npassing = 0\nalways = 'true'", "could never fail"),
    ] {
        let message = coop(expectation).refuses("check hens");
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn expectations_change_no_history_and_are_not_inherited() {
    let folder = coop("for = '1 min'\nalways = 'count(hens, to: ada, within: 3 m) < 9'");
    folder.write("plain/world.toml", HENS).write("mine.toml", "extends = 'pupil'");
    let hash = |world| folder.json(&format!("run {world} --for 30s --json"))["hash"].clone();
    assert_eq!(hash("hens"), hash("plain"));
    assert!(folder.refuses("test mine.toml").contains("expects nothing yet"));
}

#[test]
fn a_missed_target_of_the_report_fails_unless_it_does_not_fit() {
    let others = "temperament = false, identity = false, dithering = false, calm = false, bonds = false, growth = false";
    let with = |target| {
        failure(&format!(
            "report = true\n[report]\ntargets = {{ {others}, monoculture = {target} }}"
        ))
    };
    assert!(with("true")["values"][0].as_str().unwrap().starts_with("Is there a monoculture? 80"));
    assert_eq!([with("0.9"), with("false")], [Value::Null, Value::Null]);
}

#[test]
fn a_report_takes_inputs_and_a_run_says_which_came_to_nothing() {
    let folder = Folder::new();
    let line = |time| format!("{{\"time\": {time}, \"visitor\": \"a\", \"action\": \"hail\"}}\n");
    folder.write("hails.jsonl", line(1) + &line(2) + &line(6));
    let events = |flags| {
        folder.json(&format!("report village --for 10s --json {flags}"))["events"].to_string()
    };
    assert!(events("--inputs hails.jsonl").contains("join") && !events("").contains("join"));
    let said = folder.command("run village --for 10s --inputs hails.jsonl").output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&said.stderr),
        "hails.jsonl:2: `hail` was sent while its `when` did not hold\n"
    );
}

#[test]
fn a_new_world_passes_its_own_test() {
    let folder = Folder::new();
    folder.succeeds("new glade");
    assert!(folder.succeeds("test glade").ends_with("2 passed, 0 failed, 0 skipped\n"));
}

/// The slow stage `worlds` runs them all, on all their seeds.
#[test]
fn the_shipped_worlds_meet_their_short_expectations() {
    for name in liveling_worlds::names() {
        let up_to = match name {
            "crowd" => "1min",
            "meadow" | "village" => "1h",
            _ => "20min",
        };
        let output = Folder::new()
            .command(&format!("test {name} --up-to {up_to} --seeds 1"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}

#[test]
fn no_sentence_of_a_shipped_world_starts_small_or_shows_a_key() {
    use crate::observer::Observer;
    use liveling_sim::story::is_told;
    for name in ["garden", "village", "companion", "pupil", "heath"] {
        let mut world = crate::harness::shipped(name, 3, 1);
        world.send(&liveling::Input::new("anonymous:", "join")).unwrap();
        for _ in 0..1800 {
            world.run(1.0 / 30.0);
            for text in world.events().filter(|&event| is_told(event)).map(|event| event.text()) {
                let names_a_key =
                    ["ash", "dara", "avatar"].iter().any(|key| text.contains(&format!(" {key}.")));
                assert!(
                    text.starts_with(char::is_uppercase)
                        && !text.contains(['_', ':'])
                        && !names_a_key,
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn different_sentences_and_repeats_of_them_are_counted() {
    let folder = Folder::new();
    let world = r#"
        kinds.hen = { count = 2, fields.clucks = 0 }
        on.clucks = { who = "hens", every = "10 s", steps = [{ add = 1, to = "clucks" }, { emit = "cluck", tell = "Cluck {min(clucks, 3)}." }] }
        [expect.well]
        for = "2 min"
        count.all = "cluck"
        different.kinds_of_cluck = "cluck"
        repeats.again = "cluck"
        at_end = "all > 20 and kinds_of_cluck == 3 and again == all - 6""#;
    assert_eq!(tested(folder.write("hens/world.toml", world), "").0, 0);
    assert_eq!(
        tested(folder.write("hens/world.toml", world.replace("clucks, 3", "clucks, 4")), "").0,
        1
    );
}
