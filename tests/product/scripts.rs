//! `--inputs` that are wrong, and visitors' texts that mean harm.

use crate::harness::Folder;
use serde_json::{Value, json};

const SHOP: &str = r#"
    dials.price = { value = 2, range = [1, 9] }
    kinds.hen = { count = 1, fields.size = "1 m", fields.rival = { type = "hen", optional = true } }
    kinds.visitor.fields.name.type = "text"
    events.cluck = {}
    actions.pet = { takes.whom = "hen", tell = "Petted." }
    actions.rename = { takes.to = "text", tell = "Call me {to}.", steps = { set = "name", to = "to" } }
"#;
const RUN: &str = "run shop.toml --for 2s --inputs in.jsonl --save s.save";

fn shop(inputs: impl IntoIterator<Item = String>) -> Folder {
    let folder = Folder::new();
    folder.write("shop.toml", SHOP).write("in.jsonl", Vec::from_iter(inputs).join("\n"));
    folder
}

#[test]
fn every_line_that_could_never_be_accepted_is_listed_before_anything_is_run_or_written() {
    let lines = [
        (r#""visitor": "a", "action": "pett""#, "did you mean `pet`"),
        (r#""visitor": "a", "action": "pet""#, "it needs `whom`"),
        (r#""visitor": "a", "action": "pet", "whom": "Ada""#, "expected the id"),
        (r#""visitor": "a", "action": "rename", "too": "x""#, "no argument `too`"),
        (r#""visitor": "a", "action": "move", "pace": 3"#, "from 0 to 2"),
        (r#""visitor": "a", "action": "join", "at": "home""#, "expected a point"),
        (r#""action": "join""#, "`visitor` must be"),
        (r#""action": "dial", "name": "price", "value": 10"#, "from 1 to 9"),
        (r#""action": "clock", "date": "noon""#, "expected a date"),
        (r#""action": "host.ad", "kind": "hen""#, "did you mean `host.add`"),
        (r#""action": "host.add", "kind": "hen", "with": {"sise": 1}"#, "did you mean `size`"),
        (r#""action": "host.set", "being": 0, "field": "sise", "value": 1"#, "did you mean `size`"),
        (
            r#""action": "host.set", "being": 0, "field": "size", "value": "1 s""#,
            "expected a length",
        ),
        (r#""action": "host.emit", "being": 0, "event": "cluk""#, "did you mean `cluck`"),
        (r#""action": "host.put", "being": 0"#, "it needs `at`"),
        // These depend on who is there by then.
        (r#""visitor": "a", "action": "pet", "whom": 99"#, ""),
        (r#""action": "host.set", "being": 99, "field": "rival", "value": 98"#, ""),
    ];
    let folder = shop(lines.map(|(line, _)| format!("{{\"time\": 9999, {line}}}")));
    let message = folder.refuses(&format!("{RUN} --events e.jsonl"));
    assert_eq!(message.lines().count(), lines.len() - 2, "{message}");
    for ((said, (_, cause)), number) in message.lines().zip(lines).zip(1..) {
        assert!(
            said.starts_with(&format!("in.jsonl:{number}: ")) && said.contains(cause),
            "{said}"
        );
    }
    assert!(!folder.path("s.save").exists() && !folder.path("e.jsonl").exists());
    assert_eq!(folder.refuses("why shop.toml 0 --at 1s --inputs in.jsonl"), message);
    folder.succeeds("run shop.toml --for 1s --save s.save");
    assert!(folder.refuses(RUN).ends_with(&message));
}

#[test]
fn a_run_that_a_refusal_stops_is_saved_and_goes_on_with_each_input_sent_once() {
    let pet = |whom| json!({"time": 1, "visitor": "a", "action": "pet", "whom": whom}).to_string();
    let folder = shop([0, 99, 0].map(pet));
    let message = folder.refuses(RUN);
    assert!(message.contains("in.jsonl:2: ") && message.contains("saved at 0:00:01"), "{message}");
    assert_eq!(folder.json(&format!("{RUN} --json"))["steps"], 91);
    let replay = folder.json("replay s.save --json");
    assert_eq!((&replay["inputs"], &replay["reached"]), (&2.into(), &true.into()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_whose_trace_cannot_be_written_is_saved() {
    let folder = shop([]);
    assert!(folder.refuses(&format!("{RUN} --trace /dev/full")).contains("saved at 0:00:02"));
    assert_eq!(folder.json("replay s.save --json")["to"], 60);
}

#[test]
fn no_name_runs_in_a_spreadsheet_or_commands_a_terminal() {
    let names = [
        "a\n=1+1",
        "a\r@x",
        "a;=1+1",
        "a; \"+1",
        "a\t-1",
        "\n=1",
        "\u{1b}[2J\u{9b}2J\u{7}",
        "Ann; Bo-Bo",
    ];
    let rename = |(visitor, name): (usize, &&str)| {
        json!({"time": 0, "visitor": visitor.to_string(), "action": "rename", "to": name})
            .to_string()
    };
    let folder = shop(names.iter().enumerate().map(rename));
    folder.succeeds(&format!("{RUN} --trace t.csv --events e.jsonl"));
    folder.succeeds("replay s.save --write-inputs out.jsonl");
    let trace = folder.read("t.csv");
    for cell in trace.split([';', '\t', '\n', '\r']) {
        assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']), "{cell}");
    }
    assert!(trace.contains(",Ann; Bo-Bo,") && trace.contains(",' =1,"), "{trace}");

    let [events, inputs] = ["e.jsonl", "out.jsonl"].map(|file| folder.read(file));
    let sent = inputs.lines().map(|line| line.parse::<Value>().unwrap()["to"].take());
    assert_eq!(sent.collect::<Vec<_>>(), names);
    let why = "why shop.toml 7 --at 1s --inputs in.jsonl";
    assert_eq!(folder.json(&format!("{why} --json"))["name"], names[6]);
    let unknown = folder.refuses("why shop.toml nobody --at 1s --inputs in.jsonl");
    for text in [trace, events, inputs, folder.succeeds(why), unknown] {
        assert!(!text.contains(|it: char| it.is_control() && it != '\n'), "{text:?}");
    }
}
