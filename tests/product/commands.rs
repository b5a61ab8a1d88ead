//! `run` and `check`.

use crate::harness::Folder;
use serde_json::{Value, json};

const FARM: &str = r#"
dials.flock = { value = 2, range = [1, 9], whole = true }
kinds.visitor.top_speed = "5 m/s"
kinds.stone = { thing = true, count = 1 }
kinds.hen = { count = "flock", fields.hunger.rate = "0.5 /s", mind.ladder = ["peck"] }
cast.ada = { kind = "hen", at = [1, 0, -2], fields.x = 7 }
activities.peck = { tell = "{self} pecks.", steps = { wait = "2 s" } }
actions.rename = { takes.to = "text", steps = { set = "name", to = "to" } }
kinds.visitor.fields.name.type = "text"
"#;

const INPUTS: &str = r#"{"time": 0, "visitor": "a", "action": "join", "at": [-5, 0, 3]}
{"time": 1, "visitor": "a", "action": "move", "direction": [1, 0, 0], "pace": 1}
{"time": 2, "visitor": "a", "action": "rename", "to": "=Zoë, \"the\" 2nd"}
{"time": 3.5, "visitor": "a", "action": "leave"}
"#;

fn farm() -> Folder {
    let folder = Folder::new();
    folder.write("farm.toml", FARM).write("inputs.jsonl", INPUTS);
    folder
}

#[test]
fn the_summary_has_its_fields_and_a_hash_that_follows_seed_scale_and_dials_but_not_threads() {
    let folder = farm();
    let run = |flags: &str| folder.json(&format!("run farm.toml --for 3s --json {flags}"));
    let mut summary = run("--seed 5");
    assert!(summary["ns_per_being_step"].take().as_f64().unwrap() > 0.0);
    let hash = summary["hash"].take();
    let expected = json!({
        "world": "farm", "seed": 5, "steps": 90, "beings": 3, "hash": null,
        "ns_per_being_step": null, "activities": {"peck": 1.0}, "events": {"peck": 6},
        "warnings": [],
    });
    assert_eq!((summary, hash.as_str().unwrap().len()), (expected, 16));
    assert_eq!(run("--seed 5 --threads 3")["hash"], hash);
    assert_ne!(run("--seed 6")["hash"], hash);
    assert_eq!(run("--scale 4 --set flock=5")["beings"], 24);
}

#[test]
fn events_are_json_lines_with_time_name_ids_and_text() {
    let folder = farm();
    folder.succeeds("run farm.toml --for 3s --events events.jsonl");
    let lines = folder.read("events.jsonl");
    let events: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(events.len(), 6);
    assert_eq!(
        events[5],
        json!({"time": 2.033, "event": "peck", "who": [3], "text": "ada pecks."})
    );
}

#[test]
fn a_trace_has_a_row_for_each_being_and_sample_and_keeps_names_as_text() {
    let folder = farm();
    folder.succeeds("run farm.toml --for 4s --inputs inputs.jsonl --trace trace.csv --every 1s");
    let trace = folder.read("trace.csv");
    assert_eq!(trace.lines().next(), Some("time,id,name,kind,x,y,z,activity,hunger,fields.x"));
    assert_eq!(trace.lines().count(), 1 + 5 * 3 + 4);
    for row in ["\n4,3,ada,hen,1,0,-2,peck,2,7\n", "\n1,4,a,visitor,-5,0,3,,,\n"] {
        assert!(trace.contains(row), "{trace}");
    }
    assert!(trace.contains("\n3,4,\"'=Zoë, \"\"the\"\" 2nd\",visitor,-1."), "{trace}");
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let savings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{}\r\n \r\n", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        utf16,
    ];
    let hashes = savings.map(|save| {
        let folder = Folder::new();
        folder.write("ma ferme é/World.TOML", save(FARM)).write("inputs.jsonl", save(INPUTS));
        let mut run = folder.command("run --for 3s --inputs inputs.jsonl --json");
        let output = run.arg("ma ferme é").output().unwrap();
        let summary = serde_json::from_slice::<Value>(&output.stdout);
        summary.unwrap_or_else(|_| panic!("{output:?}"))["hash"].take()
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
}

#[test]
fn a_bad_flag_or_file_is_refused_with_its_cause_and_harms_nothing() {
    let folder = farm();
    folder.write("typo.jsonl", INPUTS.replace("move", "mvoe")).write("cut.jsonl", &INPUTS[..90]);
    folder.write("latin.toml", b"\ntitle = 'caf\xe9'").write("empty/notes.txt", "");
    folder.write("array.jsonl", "[\n]").write("late.jsonl", INPUTS.replace("3.5", "\"n/a\""));
    folder.write("blank.toml", "# Nothing yet\n");
    for (arguments, cause) in [
        ("blank.toml --for 1s", "blank.toml:1:1: this world is empty"),
        ("farm.toml --for 1s --inputs array.jsonl", "array.jsonl:1: each line is one JSON object"),
        ("farm.toml --for 1s --inputs late.jsonl", "late.jsonl:4: `time` is a number of seconds"),
        ("medow --for 1s", "did you mean `meadow`?"),
        ("empty --for 1s", "it has no world.toml"),
        ("latin.toml --for 1s", "latin.toml:2: this is not UTF-8"),
        ("farm.toml --for 10m", "such as 90s, 10min or 2h"),
        ("farm.toml --for -1s", "such as 90s, 10min or 2h"),
        ("farm.toml --for 1s --threads 0", "--threads"),
        ("farm.toml --for 1s --scale 0", "from 1 to 100000"),
        ("meadow --for 1s --scale 100000", "the most is"),
        ("farm.toml --for 1s --set flok=3", "did you mean `flock`?"),
        ("farm.toml --for 1s --set flock=30", "from 1 to 9"),
        ("farm.toml --for 1s --trace t.csv --every 1ms", "at least one step"),
        ("farm.toml --for 1s --trace farm.toml", "needed for something else"),
        ("farm.toml --for 1s --inputs inputs.jsonl --events inputs.jsonl", "something else"),
        ("farm.toml --for 1s --events nowhere/e.jsonl", "cannot write nowhere/e.jsonl"),
        ("farm.toml --for 1s --inputs absent.jsonl", "cannot read absent.jsonl"),
        ("farm.toml --for 2s --inputs typo.jsonl", "typo.jsonl:2: this world has no action `mvoe`"),
        ("farm.toml --for 2s --inputs cut.jsonl", "cut.jsonl:2:"),
    ] {
        let message = folder.refuses(&format!("run {arguments}"));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!([folder.read("farm.toml"), folder.read("inputs.jsonl")], [FARM, INPUTS]);
}

#[test]
fn check_passes_every_shipped_world() {
    let folder = farm();
    assert_eq!(folder.succeeds("check farm.toml"), "farm has no mistakes: 3 beings and 1 thing\n");
    for name in liveling_worlds::names() {
        assert_eq!(folder.json(&format!("check {name} --json")), json!({"mistakes": []}));
    }
}

#[test]
fn check_reports_the_mistakes_of_all_files_at_once() {
    let folder = Folder::new();
    let deep = format!("{}1{}", "(".repeat(10_000), ")".repeat(10_000));
    folder.write("farm/world.toml", "[kinds.hen]\ncount = 1e12\nlike = 'hen'\nradius = '2.7 s'");
    folder.write("farm/life.toml", format!("[activities.peck]\nchance = '{deep}'\nsteps = 3"));
    let places = [("world", 2), ("world", 3), ("world", 4), ("life", 2), ("life", 3)];

    let message = folder.refuses("check farm");
    assert!(places.iter().all(|(file, line)| message.contains(&format!("{file}.toml:{line}:"))));
    assert!(message.ends_with("\n5 mistakes\n") && message.len() < 2000, "{message}");
    assert_eq!(folder.refuses("run farm --for 1s"), message);

    let output = folder.command("check farm --json").output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let lines: Vec<_> =
        report["mistakes"].as_array().unwrap().iter().map(|one| &one["line"]).collect();
    assert_eq!((output.status.code(), json!(lines)), (Some(2), json!(places.map(|place| place.1))));
}
