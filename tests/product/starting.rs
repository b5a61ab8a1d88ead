//! `new`, `schema` and `completions`.

use crate::harness::Folder;
use std::fs;

const DIRECTIVE: &str = "#:schema ./world.schema.json\n";

fn hash(folder: &Folder, world: &str) -> serde_json::Value {
    folder.json(&format!("run {world} --for 2s --json"))["hash"].take()
}

#[test]
fn a_new_world_has_its_schema_and_does_all_that_it_describes() {
    let folder = Folder::new();
    assert!(folder.succeeds("new deep/down/my_glade").contains("liveling play deep/down/my_glade"));
    let text = folder.read("deep/down/my_glade/world.toml");
    assert!(text.starts_with(DIRECTIVE) && text.contains("title = \"My glade\""), "{text}");
    assert_eq!(folder.read("deep/down/my_glade/world.schema.json"), folder.succeeds("schema"));

    let click = r#"{"time": 9, "visitor": "a", "action": "drop_berry", "at": [0, 0]}"#;
    folder.write("click.jsonl", click);
    let summary = folder.json("run deep/down/my_glade --for 2min --inputs click.jsonl --json");
    for activity in ["stroll", "pick", "fetch", "eat", "greet"] {
        assert!(summary["events"][activity].as_u64() > Some(0), "{activity}: {summary}");
    }
}

#[test]
#[cfg(unix)]
fn the_command_that_new_prints_works_whatever_the_folder_is_called() {
    let folder = Folder::new();
    for name in ["mon été", "e\u{301}te\u{301}", "Zoë's \"world\" \\ $1", "-x", "新世界"] {
        let output = folder.command("new --").arg(name).output().unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        let world =
            said.lines().find_map(|line| line.trim().strip_prefix("liveling play ")).unwrap();
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("\"$0\" check {world}"), env!("CARGO_BIN_EXE_liveling")]);
        let checked = shell.current_dir(folder.path("")).output().unwrap();
        assert!(checked.status.success(), "{name}: {checked:?}");
    }
}

#[test]
fn a_copy_of_a_world_has_the_same_history() {
    let folder = Folder::new();
    folder.succeeds("new mine --from meadow");
    assert!(folder.read("mine/life.toml").starts_with(DIRECTIVE));
    assert_eq!(hash(&folder, "mine"), hash(&folder, "meadow"));

    folder.write("art/floor.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n");
    let yard =
        "#:schema old.json\nground.level = 'art/floor.obj'\nnavigation = {}\nkinds.hen.count = 2";
    folder.write("yard.toml", yard).succeeds("new copy --from yard.toml");
    assert_eq!(folder.read("copy/world.toml").matches("#:schema").count(), 1);
    assert_eq!(hash(&folder, "copy"), hash(&folder, "yard.toml"));
}

#[test]
fn new_writes_over_nothing_and_joins_no_other_world() {
    let folder = Folder::new();
    let taken = ["a/World.toml", "b/Cargo.toml", "c/world.schema.json", "d"];
    for file in taken {
        let message = folder.write(file, "mine").refuses(&format!("new {}", &file[..1]));
        assert!(message.contains(&format!("{file} is there already")), "{message}");
        assert_eq!(folder.read(file), "mine");
    }
    assert_eq!(fs::read_dir(folder.path("c")).unwrap().count(), 1);
    assert!(folder.refuses("new e --from medow").contains("did you mean `meadow`?"));
    assert!(!folder.path("e").exists());
    folder.write("f/notes.txt", "mine").succeeds("new f");
}

#[test]
fn schema_renews_the_file_in_a_folder() {
    let folder = Folder::new();
    folder.write("old/world.schema.json", "{}").succeeds("schema old");
    assert_eq!(folder.read("old/world.schema.json"), folder.succeeds("schema"));
    assert!(folder.refuses("schema absent").contains("no folder is called `absent`"));
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_flags_and_shipped_worlds() {
    let folder = Folder::new();
    folder.write("script", folder.succeeds("completions bash"));
    let complete = |line: &str| {
        let script = format!(
            "source ./script; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _liveling liveling \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
             echo \"${{COMPREPLY[*]}}\""
        );
        let mut bash = std::process::Command::new("bash");
        let output = bash.args(["-c", &script]).current_dir(folder.path("")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    for (line, word) in [
        ("liveling che", "check\n"),
        ("liveling run --inp", "--inputs\n"),
        ("liveling run mea", "meadow\n"),
        ("liveling new x --from aq", "aquarium\n"),
        ("liveling export cre", "creature\n"),
    ] {
        assert_eq!(complete(line), word, "{line}");
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert!(folder.succeeds(&format!("completions {shell}")).contains("inputs"));
    }
}
