//! A tank on the command line: `--clock`, its save, and the files that it is exported to.

use super::{ODD, notes, of_kind};
use crate::harness::Folder;
use liveling::{Options, World};
use serde_json::{Value, json};
use std::fs;

/// A folder whose data folder has a tank with one note.
fn kept_tank(note: &str) -> Folder {
    let folder = Folder::new();
    let input = json!({"time": 0, "visitor": "a", "action": "plant", "note": note});
    folder.write("in.jsonl", input.to_string()).write("data/.keep", "");
    let clock = "--clock 2026-03-01T23:30:00-05:00";
    folder.succeeds(&format!(
        "run aquarium --for 1s --inputs in.jsonl --save data/aquarium.save {clock}"
    ));
    folder
}

fn exported_notes(folder: &Folder, flags: &str) -> Value {
    folder.succeeds(&format!("export list aquarium notes -o notes.json {flags}"));
    serde_json::from_str(&folder.read("notes.json")).unwrap()
}

#[test]
fn run_takes_its_date_from_the_flag_and_then_from_the_save_and_it_replays() {
    let folder = kept_tank("Rain");
    let run = "run aquarium --for 1s --save data/aquarium.save --json --events e.jsonl";
    // The other two beings are the coral and the visitor.
    assert_eq!(folder.json(run)["activities"]["sleeping"], 0.8);
    let later = folder.json(&format!("{run} --clock 2026-03-09T12:00:00-04:00"));
    assert_eq!(later["activities"]["sleeping"], 0.0);
    assert!(folder.read("e.jsonl").contains("You were away for 7 days. The fish are well."));
    assert_eq!(folder.json("replay data/aquarium.save --json")["reached"], true);
    for (date, why) in [
        ("2026-06-01T12:00:00", "its offset"),
        ("2026-02-30T12:00:00Z", "that exist"),
        ("noon", "as in"),
    ] {
        assert!(folder.refuses(&format!("{run} --clock {date}")).contains(why), "{date}");
    }
}

#[test]
fn notes_are_exported_exactly_with_their_local_dates() {
    let note = format!("{ODD}\n=1+1");
    let folder = kept_tank(&note);
    let wanted = json!([{"planted": "2026-03-01T23:30:00-05:00", "note": note}]);
    assert_eq!(exported_notes(&folder, ""), wanted);
    folder.succeeds("export list aquarium notes -o notes.txt");
    assert_eq!(folder.read("notes.txt"), format!("1 March 2026\n{note}\n\n"));
    assert!(folder.refuses("export list aquarium note -o n.txt").contains("did you mean `notes`"));
    assert!(folder.refuses("export list aquarium notes -o data/aquarium.save").contains("needed"));
}

#[test]
fn a_tank_moves_by_its_snapshot_and_a_bad_file_changes_nothing() {
    let (old, new) = (kept_tank("Old"), kept_tank("New"));
    old.succeeds("export snapshot aquarium -o tank.liveling");
    let bytes = fs::read(old.path("tank.liveling")).unwrap();
    let rules = liveling::shipped("aquarium").unwrap();
    assert_eq!(notes(&World::restore(rules, &bytes).unwrap()), ["Old"]);

    let before = fs::read(new.path("data/aquarium.save")).unwrap();
    new.write("cut", &bytes[..bytes.len() / 2]).write("empty", "").write("tank.liveling", &bytes);
    for (file, why) in
        [("cut", "damaged or cut short"), ("empty", "not a snapshot"), ("absent", "cannot import")]
    {
        assert!(new.refuses(&format!("import aquarium {file}")).contains(why));
    }
    assert!(fs::read(new.path("data/aquarium.save")).unwrap() == before);

    new.succeeds("import aquarium tank.liveling");
    assert_eq!(exported_notes(&new, "").as_array().unwrap().len(), 2);
    assert_eq!(new.json("replay data/aquarium.save --json")["reached"], true);
    let names = fs::read_dir(new.path("data")).unwrap().map(|entry| entry.unwrap().path());
    let backup =
        names.into_iter().find(|path| path.to_string_lossy().contains(".before-")).unwrap();
    fs::rename(backup, new.path("backup")).unwrap();
    assert_eq!(exported_notes(&new, "--save backup")[0]["note"], "New");
}

#[cfg(all(unix, feature = "server"))]
#[test]
fn play_keeps_the_tank_in_the_data_folder_by_the_real_clock_and_time_zone() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    // Gives what it says on the way, once it has been stopped.
    let play = |folder: &Folder, arguments: &str| {
        let mut command = folder.command(&format!("play {arguments} --port 0 --no-open"));
        command.env("TZ", "IST-5:30").stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next();
        Command::new("kill").arg(child.id().to_string()).status().unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
    };
    for world in ["aquarium", ""] {
        let folder = kept_tank("Rain");
        let said = play(&folder, world);
        assert!(said.contains("You were away for"), "{said}");
        assert_eq!(exported_notes(&folder, "")[0]["planted"], "2026-03-02T10:00:00+05:30");
    }
    let folder = Folder::new();
    play(&folder, "aquarium --no-save");
    assert!(!folder.path("data").exists());
    play(&folder, "aquarium");
    assert_eq!(exported_notes(&folder, ""), json!([]));
}

/// Both files are of the first format, and are never written again.
#[test]
fn a_tank_from_the_first_release_opens_whole() {
    let folder = Folder::new();
    folder.write("old.save", include_bytes!("format-1.save"));
    folder.succeeds("run aquarium --for 0s --save old.save");
    folder.succeeds("export snapshot aquarium --save old.save -o now.liveling");
    let empty = World::spawn(liveling::shipped("aquarium").unwrap(), Options::default()).unwrap();
    for bytes in
        [&fs::read(folder.path("now.liveling")).unwrap()[..], include_bytes!("format-1.liveling")]
    {
        let world = liveling_engine::import(&empty, bytes).unwrap();
        assert_eq!(world.migration().unwrap_or_default(), [""; 0]);
        assert_eq!(notes(&world), ["Rain on the roof.\n雨の音 ☔", "Soup"]);
        assert_eq!(world.moment().to_string(), "2026-06-08T14:00:01+02:00");
        let fry = of_kind(&world, "fish").find(|fish| fish.name() == "Ünal 🐟").unwrap();
        assert_eq!((fry.number("seed"), of_kind(&world, "fish").count()), (Some(37.0), 9));
        let ties =
            of_kind(&world, "fish").map(|fish| world.explain(fish.id()).unwrap().bonds.len());
        assert_eq!(ties.sum::<usize>(), 8);
    }
    assert!(
        !fs::read_dir(folder.path("")).unwrap().any(|file| file
            .unwrap()
            .path()
            .to_string_lossy()
            .contains(".before-"))
    );
}
