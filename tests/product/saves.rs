//! `run --save` and `replay`, and all that can be wrong with the file.

use crate::harness::Folder;
use rusqlite::Connection;
use serde_json::Value;
use std::fs;

const YARD: &str = include_str!("../../crates/liveling-engine/tests/engine/yard.toml");
/// Two minutes of the yard from seed 7, with `INPUTS`, as format 1 first wrote them.
const FORMAT_1: &str = "tests/product/yard-format-1.save";
const INPUTS: &str = r#"{"time":1.0,"visitor":"Zoë","action":"join","at":[2.718281828459045,0.0,3.0]}
{"time":2.033,"visitor":"Zoë","action":"treat","hen":4.0,"words":"'); DROP TABLE world; 🐔"}
{"time":60.0,"action":"dial","name":"bustle","value":0.9}
{"time":70.0,"visitor":"Zoë","action":"move","direction":[1.0,0.0,0.0],"pace":1.0}
"#;
const GO_ON: &str = "run yard.toml --for 1s --save y.save";

fn yard() -> Folder {
    let folder = Folder::new();
    folder.write("yard.toml", YARD).write("in.jsonl", INPUTS);
    folder
}

fn saved_yard() -> Folder {
    let folder = yard();
    folder.succeeds("run yard.toml --for 2min --seed 7 --inputs in.jsonl --save y.save");
    folder
}

fn bytes(folder: &Folder) -> Vec<u8> {
    fs::read(folder.path("y.save")).unwrap()
}

fn sql(folder: &Folder) -> Connection {
    Connection::open(folder.path("y.save")).unwrap()
}

fn count(folder: &Folder, table: &str) -> u64 {
    sql(folder).query_one(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0)).unwrap()
}

pub fn files(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// What a command that must succeed says on standard error.
#[track_caller]
fn notes(folder: &Folder, arguments: &str) -> String {
    let output = folder.command(arguments).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    notes
}

#[track_caller]
fn assert_refused_and_untouched(folder: &Folder, arguments: &str, cause: &str) {
    let before = (bytes(folder), files(folder));
    let message = folder.refuses(arguments);
    assert!(message.contains(cause), "{message}");
    assert!((bytes(folder), files(folder)) == before, "{arguments} wrote something");
}

#[test]
fn a_hosts_inputs_are_saved_and_replayed() {
    let world = "events.cluck = {}\n[kinds.hen]\nfields.size = '1 m'\nfields.rival = { type = 'hen', optional = true }";
    let inputs = r#"{"time":0,"action":"host.add","kind":"hen","with":{"size":"2 m"}}
{"time":0,"action":"host.set","being":0,"field":"rival","value":null}
{"time":0.5,"action":"host.report","being":0,"at":[1,2,3]}
{"time":1.5,"action":"host.emit","being":0,"event":"cluck"}"#;
    let folder = Folder::new();
    folder.write("coop.toml", world).write("in.jsonl", inputs);
    let whole = folder.json("run coop.toml --for 2s --inputs in.jsonl --json");
    assert_eq!((&whole["beings"], &whole["events"]["cluck"]), (&1.into(), &1.into()));
    for _ in 0..2 {
        folder.succeeds("run coop.toml --for 1s --inputs in.jsonl --save y.save");
    }
    let replay = folder.json("replay y.save --json");
    assert_eq!((&replay["inputs"], &replay["hash"]), (&4.into(), &whole["hash"]));
}

#[test]
fn two_runs_of_five_minutes_end_on_the_hash_of_one_of_ten() {
    let folder = Folder::new();
    let whole = folder.json("run meadow --for 10min --seed 3 --json");
    folder.succeeds("run meadow --for 5min --seed 3 --save m.save");
    let second = folder.json("run meadow --for 5min --save m.save --json");
    assert_eq!(
        ["hash", "seed", "steps"].map(|key| &second[key]),
        ["hash", "seed", "steps"].map(|key| &whole[key])
    );
    assert_eq!(files(&folder), ["m.save"]);
}

#[test]
fn inputs_events_and_traces_carry_on_across_a_save() {
    let folder = yard();
    let run = |time: &str, more: &str| {
        let flags = "--seed 7 --set lamp=true --inputs in.jsonl --events e.jsonl --trace t.csv --every 7s --json";
        let hash =
            folder.json(&format!("run yard.toml --for {time} {flags} {more}"))["hash"].clone();
        (hash, folder.read("e.jsonl"), folder.read("t.csv"))
    };
    let whole = run("2min", "");
    // The cut falls on the very step of an input.
    let (first, second) = (run("1min", "--save y.save"), run("1min", "--save y.save"));
    assert_eq!(second.0, whole.0);
    assert_eq!(first.1 + &second.1, whole.1);
    assert_eq!(first.2 + second.2.split_once('\n').unwrap().1, whole.2);
}

#[test]
fn a_save_replays_by_itself_and_gives_back_its_inputs() {
    let (folder, elsewhere) = (saved_yard(), Folder::new());
    folder.write("yard.toml", format!("# A comment does not break the history.\n{YARD}"));
    let hash = folder.json("run yard.toml --for 1min --save y.save --json")["hash"].clone();
    elsewhere.write("y.save", bytes(&folder));
    let verdict = elsewhere.json("replay y.save --json --write-inputs out.jsonl --events e.jsonl");
    assert_eq!((&verdict["reached"], &verdict["hash"]), (&true.into(), &hash));
    assert_eq!(["from", "to", "inputs"].map(|key| &verdict[key]), [0, 5400, 4]);
    assert_eq!(elsewhere.read("out.jsonl"), INPUTS);
    assert!(bytes(&elsewhere) == bytes(&folder));

    folder.succeeds(&format!(
        "run yard.toml --for 3min --inputs in.jsonl --events e.jsonl {}",
        verdict["flags"].as_str().unwrap()
    ));
    assert_eq!(elsewhere.read("e.jsonl"), folder.read("e.jsonl"));
}

#[test]
fn why_explains_a_moment_of_a_saved_history() {
    let folder = saved_yard();
    let direct = folder.succeeds("why yard.toml 4 --at 90s --seed 7 --inputs in.jsonl");
    assert_eq!(folder.succeeds("why yard.toml 4 --at 90s --save y.save"), direct);
    folder.write("yard.toml", format!("about = 'Edited.'\n{YARD}")).succeeds(GO_ON);
    assert_refused_and_untouched(
        &folder,
        "why yard.toml 4 --at 90s --save y.save",
        "starts at 0:02:00",
    );
}

#[test]
fn a_replay_that_ends_elsewhere_says_so() {
    let folder = saved_yard();
    sql(&folder).execute("DELETE FROM inputs WHERE serial = 4", []).unwrap();
    let output = folder.command("replay y.save").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("NOT on the stored hash"));
}

#[test]
fn a_save_holds_the_shipped_files_that_it_builds_on_and_no_others() {
    let folder = Folder::new();
    folder
        .write("mine/world.toml", "extends = 'meadow'")
        .succeeds("run mine --for 1s --save y.save");
    let query = "SELECT group_concat(path, ' ') FROM files";
    let paths: String = sql(&folder).query_one(query, [], |row| row.get(0)).unwrap();
    assert!(paths.starts_with("world.toml ") && !paths.contains("heath"), "{paths}");
    assert!(paths.contains("meadow/life.toml") && paths.contains("packages/creatures.toml"));
    assert_eq!(folder.json("replay y.save --json")["reached"], true);
}

#[test]
fn flags_that_contradict_a_save_are_refused_and_a_dial_is_turned() {
    let folder = saved_yard();
    folder.write("barn.toml", "kinds.hen.count = 5");
    assert_refused_and_untouched(&folder, &format!("{GO_ON} --seed 8"), "has seed 7, not 8");
    assert_refused_and_untouched(&folder, &format!("{GO_ON} --scale 2"), "has scale 1, not 2");
    assert_refused_and_untouched(
        &folder,
        &format!("{GO_ON} --set bustel=1"),
        "did you mean `bustle`",
    );
    assert_refused_and_untouched(
        &folder,
        "run barn.toml --for 1s --save y.save",
        "a save of `yard`, not of `barn`",
    );
    assert_refused_and_untouched(
        &folder,
        "run yard.toml --for 1s --trace y.save",
        "needed for something else",
    );
    assert_refused_and_untouched(
        &folder,
        "run yard.toml --for 1s --save new.save --scale 0",
        "scale",
    );

    folder.succeeds(&format!("{GO_ON} --seed 7 --scale 1 --set lamp=true"));
    folder.succeeds("replay y.save --write-inputs out.jsonl");
    assert!(
        folder.read("out.jsonl").ends_with(
            "{\"time\":120.0,\"action\":\"dial\",\"name\":\"lamp\",\"value\":\"true\"}\n"
        )
    );
    folder.write("renamed.toml", YARD).succeeds("run renamed.toml --for 1s --save y.save");
    assert_eq!(folder.json("run barn.toml --for 1s --save y.save --adopt --json")["beings"], 6);
}

#[test]
fn an_edit_is_carried_over_and_one_that_loses_something_leaves_a_backup() {
    let folder = saved_yard();
    let gained = YARD
        .replace("ticks = 0", "ticks = 0\nluck = 1")
        .replace("\"doze\", ", "\"preen\", ")
        + "[kinds.cat]\ncount = 2\n[activities.preen]\nchance = 0.5\nsteps = [{ wait = '1 s' }]";
    let summary =
        folder.write("yard.toml", gained).json("run yard.toml --for 1min --save y.save --json");
    assert!(summary["beings"] == 8 && summary["events"]["preen"].as_u64() > Some(0), "{summary}");
    assert_eq!(files(&folder), ["in.jsonl", "y.save", "yard.toml"]);

    let said = notes(folder.write("yard.toml", YARD), GO_ON);
    assert!(
        said.contains("Continuing y.save at 0:03:00")
            && said.contains("2 members of the kind `cat`"),
        "{said}"
    );
    let backup =
        files(&folder).into_iter().find(|name| name.starts_with("y.save.before-")).unwrap();
    assert!(said.contains(&backup));
    let (old, new) =
        (folder.json(&format!("replay {backup} --json")), folder.json("replay y.save --json"));
    assert_eq!((&old["hash"], &new["from"]), (&summary["hash"], &5400.into()));
    assert_eq!(notes(&folder, GO_ON), "Continuing y.save at 0:03:01.\n");
}

#[test]
fn what_is_not_a_whole_save_of_this_version_is_refused_and_left_untouched() {
    let folder = saved_yard();
    let whole = bytes(&folder);
    let refused = |cause: &str| {
        assert_refused_and_untouched(&folder, GO_ON, cause);
        assert_refused_and_untouched(&folder, "replay y.save", cause);
    };
    for length in [1, 50, 100, 4096, whole.len() / 2, whole.len() - 4096, whole.len() - 1] {
        folder.write("y.save", &whole[..length]);
        refused("y.save is damaged");
    }
    for (change, cause) in [
        ("PRAGMA user_version = 2", "from a newer version"),
        ("PRAGMA application_id = 0; PRAGMA journal_mode = WAL", "not a liveling save"),
        ("UPDATE files SET content = content || ' '", "damaged"),
        ("UPDATE snapshots SET step = step + 1", "damaged"),
        ("UPDATE snapshots SET bytes = substr(bytes, 1, 999)", "damaged"),
        ("DROP TABLE inputs", "damaged"),
    ] {
        sql(folder.write("y.save", &whole)).execute_batch(change).unwrap();
        refused(cause);
    }
    folder.write("y.save", "my shopping list");
    refused("not a liveling save");
    assert!(folder.refuses("run yard.toml --for 1s --save .").contains("not a liveling save"));
    assert!(
        folder.refuses("run yard.toml --for 1s --save no/such.save").contains("folder must exist")
    );
    assert!(folder.refuses("replay none.save").contains("cannot open none.save"));

    folder.write("y.save", "").write("y.save.2026-01-02.backup", &whole);
    refused("copy y.save.2026-01-02.backup over it");
}

#[test]
fn a_flipped_bit_is_refused_or_does_no_harm() {
    let folder = saved_yard();
    let (whole, hash) = (bytes(&folder), folder.json(&format!("{GO_ON} --json"))["hash"].clone());
    let (mut dice, mut refused) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..60 {
        let mut flipped = whole.clone();
        flipped[dice.usize(..whole.len())] ^= 1 << dice.u8(..8);
        let output =
            folder.write("y.save", &flipped).command(&format!("{GO_ON} --json")).output().unwrap();
        if output.status.code() == Some(2) {
            refused += 1;
            assert!(bytes(&folder) == flipped);
        } else {
            assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["hash"], hash);
        }
    }
    assert!(refused > 5);
}

#[cfg(unix)]
#[test]
fn a_full_disk_gets_a_message_and_leaves_the_save_as_it_was() {
    let folder = yard();
    folder.succeeds("run yard.toml --for 0s --save y.save");
    let whole = bytes(&folder);
    // A POSIX shell counts the limit in blocks of 512 bytes.
    for blocks in [0, 9, whole.len() / 1024, whole.len() / 512] {
        let script =
            format!("ulimit -f {blocks}; exec \"$0\" run yard.toml --for 1min --save y.save");
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(folder.path("")).env("POSIXLY_CORRECT", "1");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_liveling")]).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(2) && message.contains("the disk is full"),
            "{message}"
        );
        assert_eq!(folder.json("replay y.save --json")["to"], 0);
        assert!(bytes(&folder) == whole);
    }
    assert_eq!(folder.json(&format!("{GO_ON} --json"))["steps"], 30);
}

#[test]
fn the_chronicle_and_the_history_stay_within_their_bounds() {
    let folder = Folder::new();
    folder.write("w.toml", "[actions.ring]\ntell = 'Ding.'");
    for round in 0..4 {
        let ring = |at| {
            format!(
                "{{\"time\":{},\"visitor\":\"a\",\"action\":\"ring\"}}\n",
                round * 100 + at / 500
            )
        };
        folder.write("in.jsonl", (0..50_000).map(ring).collect::<String>());
        folder.succeeds("run w.toml --for 100s --inputs in.jsonl --save y.save");
    }
    assert_eq!((count(&folder, "chronicle"), count(&folder, "snapshots")), (10_000, 3));
    assert!((50_000..=130_000).contains(&count(&folder, "inputs")));
    let newest: f64 =
        sql(&folder).query_one("SELECT max(time) FROM chronicle", [], |row| row.get(0)).unwrap();
    let verdict = folder.json("replay y.save --json");
    assert!(newest == 399.0 && verdict["reached"] == true && verdict["from"] != 0, "{verdict}");
}

/// Every release must pass this with the file as it is.
#[test]
fn a_save_of_format_1_still_opens_with_all_that_it_held() {
    let (folder, save) = (yard(), fs::read(FORMAT_1).unwrap());
    let expected =
        fs::read_to_string(FORMAT_1.replace(".save", ".txt")).unwrap().replace("\r\n", "\n");
    let edited = format!("about = 'With this, only the record can be used.'\n{YARD}");
    for text in [YARD, &edited] {
        folder.write("y.save", &save).write("yard.toml", text);
        let said = notes(&folder, "run yard.toml --for 0s --save y.save");
        assert!(
            said.starts_with("Continuing y.save at 0:02:00") && !said.contains("lost"),
            "{said}"
        );

        let query = "SELECT bytes FROM snapshots ORDER BY serial DESC";
        let snapshot: Vec<u8> = sql(&folder).query_row(query, [], |row| row.get(0)).unwrap();
        let world =
            liveling::World::restore(liveling::load(folder.path("yard.toml")).unwrap(), &snapshot)
                .unwrap();
        let mut held = String::new();
        for hen in world.beings().filter(|being| being.kind() == "hen") {
            let fields = ["weight", "hunger", "nerve", "plumage", "perch", "home", "motto", "met"];
            let ([x, _, z], fields) =
                (hen.position(), fields.map(|field| hen.describe(field).unwrap()));
            held +=
                &format!("{} {} at {x:.2} {z:.2}: {}\n", hen.id(), hen.name(), fields.join("; "));
            for tie in world.explain(hen.id()).unwrap().bonds {
                let memories: Vec<_> =
                    tie.memories.iter().map(|m| (&m.text, m.tellers.len())).collect();
                held += &format!("  {} {:.2} {memories:?}\n", tie.toward.name, tie.fields[0].1);
            }
            hen.biography().iter().for_each(|story| held += &format!("  {}\n", story.text));
        }
        assert_eq!(held, expected);
        assert_eq!(folder.json("run yard.toml --for 1min --save y.save --json")["steps"], 5400);
    }
    folder
        .write("y.save", &save)
        .command("replay y.save --write-inputs out.jsonl")
        .output()
        .unwrap();
    assert_eq!(folder.read("out.jsonl"), INPUTS);
}
