//! Getting a world back: after its save has gone, from a backup, and after its folder has moved.

use crate::harness::Folder;
use crate::saves::files;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

const PETS: &str = "saved = true\nkinds.pet.count = 1";
const BACKUP: &str = "t.save.2020-01-01.backup";

/// Plays a world for as long as `visit` takes, which is given its address. Gives what it said.
fn play(folder: &Folder, arguments: &str, visit: impl FnOnce(&str)) -> String {
    let mut command = folder.command(&format!("play {arguments} --paused --port 0 --no-open"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let link = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    visit(link["http://".len()..].trim_end_matches('/'));
    child.kill().unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

/// With no save, and a backup of one that is a minute old.
fn bereft() -> Folder {
    let folder = Folder::new();
    folder.write("pets/world.toml", PETS).succeeds(&format!("run pets --for 1min --save {BACKUP}"));
    folder
}

fn steps(folder: &Folder, save: &str) -> serde_json::Value {
    folder.json(&format!("replay {save} --json"))["to"].take()
}

#[test]
fn a_missing_save_is_not_started_anew_beside_its_backups_and_one_can_be_imported() {
    let folder = bereft();
    let before = fs::read(folder.path(BACKUP)).unwrap();
    for command in ["run pets --for 1s", "play pets --port 0 --no-open"] {
        assert!(folder.refuses(&format!("{command} --save t.save")).contains(BACKUP));
        assert_eq!(files(&folder), ["pets", BACKUP]);
    }
    folder.write("cut", &before[..before.len() / 2]);
    assert!(folder.refuses("import pets cut --save t.save").contains("cut is damaged"));
    folder.succeeds(&format!("import pets {BACKUP} --save t.save"));
    assert_eq!(steps(&folder, "t.save"), 1800);
    assert!(fs::read(folder.path(BACKUP)).unwrap() == before);
}

#[test]
fn backups_from_a_clock_that_was_ahead_push_no_others_out() {
    let folder = bereft();
    fs::copy(folder.path(BACKUP), folder.path("t.save")).unwrap();
    (1..=5).for_each(|day| _ = folder.write(&format!("t.save.2999-01-0{day}.backup"), "later"));
    play(&folder, "pets --save t.save", |_| {});
    assert_eq!(files(&folder).iter().filter(|name| name.ends_with(".backup")).count(), 7);
}

#[test]
fn the_page_imports_a_backup() {
    let folder = bereft();
    let backup = fs::read(folder.path(BACKUP)).unwrap();
    let mut answers = [String::new(), String::new()];
    play(&folder, "pets --save new.save", |host| {
        for (bytes, answer) in [&backup[..5000], &backup].into_iter().zip(&mut answers) {
            let mut stream = std::net::TcpStream::connect(host).unwrap();
            let head = format!(
                "PUT /worlds/pets/snapshot HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n\
                 Connection: close\r\nContent-Length: {}\r\n\r\n",
                bytes.len()
            );
            stream.write_all(&[head.as_bytes(), bytes].concat()).unwrap();
            stream.read_to_string(answer).unwrap();
        }
    });
    assert!(answers[0].contains("Nothing was imported: the file is damaged"), "{answers:?}");
    assert!(answers[1].contains("Imported."), "{answers:?}");
    assert_eq!(steps(&folder, "new.save"), 1800);
}

#[test]
fn a_world_that_was_moved_or_renamed_gives_the_command_that_brings_its_save_over() {
    for (place, text) in [("else/pets", format!("# Edited\n{PETS}")), ("animals", PETS.into())] {
        let folder = bereft();
        folder.succeeds(&format!("import pets {BACKUP}"));
        folder.write("other/world.toml", "saved = true\nkinds.cat.count = 1");
        assert!(!play(&folder, "other", |_| {}).contains("import"));

        fs::remove_dir_all(folder.path("pets")).unwrap();
        let said = play(folder.write(&format!("{place}/world.toml"), text), place, |_| {});
        let commands: Vec<_> =
            said.lines().filter_map(|it| it.strip_prefix("  liveling ")).collect();
        assert_eq!(commands.len(), 1, "{said}");
        folder.succeeds(&commands[0].replace('"', ""));
        let said = play(&folder, place, |_| {});
        assert!(said.contains("at 0:01:00") && !said.contains("import"), "{said}");
    }
}
