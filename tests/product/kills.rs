//! A save while its process is running, is stopped, or is killed.

use crate::harness::Folder;
use crate::saves::files;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread::{scope, sleep};
use std::time::Duration;
use tungstenite::{Message, WebSocket, client::IntoClientRequest};

const TILL: &str = r#"
    cast.clerk = { kind = "teller", at = [0, 0] }
    kinds.teller.fields.total = 0
    [actions.pay]
    takes = { sum = "whole" }
    steps = [{ add = "sum", to = "clerk.total" }]
"#;
const PLAY: &str = "play till.toml --save t.save --port 0 --no-open";

/// Ends its process when dropped, so that a failing test leaves none behind.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Running {
    fn start(mut command: Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn said(&mut self) -> String {
        std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }

    fn visit(&mut self) -> Visitor {
        let line = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next();
        let line = line.unwrap_or_else(|| panic!("it did not start: {}", self.said())).unwrap();
        let (origin, host) = (line.trim_end_matches('/'), line[7..].trim_end_matches('/'));
        let mut request = format!("ws://{host}/worlds/till/socket").into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        let stream = TcpStream::connect(host).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Visitor(tungstenite::client(request, stream).unwrap().0)
    }

    /// Presses Ctrl+C, and gives the exit code.
    fn interrupt(&mut self) -> Option<i32> {
        let pressed =
            Command::new("sh").args(["-c", &format!("kill -INT {}", self.0.id())]).status();
        assert!(pressed.unwrap().success());
        self.0.wait().unwrap().code()
    }
}

struct Visitor(WebSocket<TcpStream>);

impl Visitor {
    fn send(&mut self, request: Value) {
        self.0.send(Message::text(request.to_string())).ok();
    }

    /// Nothing once the server has gone.
    fn frame(&mut self) -> Option<Value> {
        loop {
            if let Message::Binary(bytes) = self.0.read().ok()? {
                self.send(json!({ "ready": 1 }));
                let length = u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize;
                return serde_json::from_slice(&bytes[4..4 + length]).unwrap();
            }
        }
    }

    fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Option<Value> {
        std::iter::from_fn(|| self.frame()).find(holds)
    }

    /// Pays the next sum. Gives it if that was confirmed, and nothing if the server went first.
    fn pay(&mut self, sum: &mut u64) -> Option<u64> {
        *sum += 1;
        self.send(json!({ "act": { "serial": sum, "name": "pay", "arguments": { "sum": sum } } }));
        let frame = self.until(|frame| frame["answers"][0]["serial"] == *sum)?;
        assert!(frame["answers"][0]["refusal"].is_null(), "{frame}");
        Some(*sum)
    }
}

fn till() -> Folder {
    let folder = Folder::new();
    folder.write("till.toml", TILL);
    folder
}

/// The clerk's total, a second after where the save stands.
fn total(folder: &Folder) -> u64 {
    folder.succeeds("run till.toml --for 2s --save t.save --trace t.csv");
    let trace = folder.read("t.csv");
    let clerk = trace.lines().rfind(|line| line.contains(",clerk,")).unwrap();
    clerk.rsplit(',').next().unwrap().parse().unwrap()
}

/// Holds that the save has these payments, both among its inputs and in its world.
fn assert_paid(folder: &Folder, confirmed: &[u64]) {
    let total = total(folder);
    assert_eq!(folder.json("replay t.save --json --write-inputs out.jsonl")["reached"], true);
    let sum = |line: &str| serde_json::from_str::<Value>(line).unwrap()["sum"].as_f64();
    let recorded: Vec<_> =
        folder.read("out.jsonl").lines().filter_map(sum).map(|sum| sum as u64).collect();
    assert!(confirmed.iter().all(|sum| recorded.contains(sum)), "{confirmed:?} in {recorded:?}");
    assert_eq!(total, recorded.iter().sum::<u64>());
}

/// Kills one save's server over and over. Each start must open what the last kill left.
fn kill_often(seed: u64, kills: u32) {
    let (folder, mut dice) = (till(), fastrand::Rng::with_seed(seed));
    let (mut confirmed, mut sum) = (Vec::new(), 0);
    for round in 0..kills {
        let mut server = Running::start(folder.command(PLAY));
        // Some die while they create the file, catch up or back up, and the rest while they serve.
        let mut visitor = (round % 4 != 0).then(|| server.visit());
        confirmed.extend(visitor.as_mut().map(|visitor| visitor.pay(&mut sum).unwrap()));
        let delay =
            Duration::from_micros(dice.u64(..if visitor.is_some() { 100_000 } else { 30_000 }));
        scope(|threads| {
            threads.spawn(|| {
                sleep(delay);
                assert!(server.0.try_wait().unwrap().is_none(), "{}", server.said());
                server.0.kill().unwrap();
            });
            confirmed.extend(std::iter::from_fn(|| visitor.as_mut()?.pay(&mut sum)));
        });
    }
    assert_paid(&folder, &confirmed);
}

#[test]
fn two_hundred_kills_lose_no_confirmed_input_and_leave_a_file_that_opens() {
    scope(|threads| (0..2).for_each(|seed| drop(threads.spawn(move || kill_often(seed, 100)))));
}

#[test]
fn inputs_since_the_last_snapshot_replay_under_the_rules_that_they_were_sent_to() {
    let folder = till();
    let mut server = Running::start(folder.command(PLAY));
    assert_eq!(server.visit().pay(&mut 6), Some(7));
    drop(server);
    folder.write("till.toml", TILL.replace("actions.pay", "actions.give"));
    assert_eq!(total(&folder), 7);
}

#[test]
fn an_input_that_is_sent_again_applies_once_even_after_a_kill() {
    let folder = till();
    let pay = |visitor: &mut Visitor, sum: u64, once: u64| {
        let act = json!({ "serial": 1, "name": "pay", "arguments": { "sum": sum }, "once": once });
        visitor.send(json!({ "act": act }));
        let frame = visitor.until(|frame| frame["answers"][0]["serial"] == 1).unwrap();
        assert!(frame["answers"][0]["refusal"].is_null(), "{frame}");
    };
    for _ in 0..3 {
        let mut server = Running::start(folder.command(PLAY));
        let mut visitor = server.visit();
        for (sum, once) in [(1, 7), (1, 7), (10, u64::MAX), (10, 8)] {
            pay(&mut visitor, sum, once);
        }
    }
    assert_eq!(total(&folder), 21);
}

#[test]
fn a_played_save_shuts_others_out_keeps_its_seed_and_is_stored_on_ctrl_c() {
    let folder = till();
    folder.succeeds("run till.toml --for 0s --seed 9 --save t.save");
    for day in 1..=7 {
        folder.write(&format!("t.save.2001-01-0{day}.backup"), "old");
    }
    folder.write("t.save.mine.backup", "mine");
    let mut server = Running::start(folder.command(&format!("{PLAY} --seed 9 --paused")));
    let mut owner = server.visit();
    owner.pay(&mut 0).unwrap();
    owner.send(json!({ "host": { "seed": "6" } }));
    let answer = owner.until(|frame| frame["answers"][0]["refusal"].is_string()).unwrap();
    assert!(answer["answers"][0]["refusal"].as_str().unwrap().contains("keeps its seed"));
    owner.send(json!({ "host": { "step": 90 } }));
    let still = |frame: &Value| frame["time"] == 3.0 && frame["status"]["hash"].is_string();
    let hash = owner.until(still).unwrap()["status"]["hash"].clone();

    for second in [PLAY, "run till.toml --for 1s --save t.save", "replay t.save"] {
        assert!(folder.refuses(second).contains("t.save is in use by another process"));
    }
    assert_eq!(server.interrupt(), Some(0));
    let summary = folder.json("run till.toml --for 0s --save t.save --json");
    assert_eq!((&summary["hash"], &summary["seed"]), (&hash, &9.into()));

    let backups: Vec<_> =
        files(&folder).into_iter().filter(|name| name.starts_with("t.save.")).collect();
    assert!(
        backups.len() == 6 && backups[0].contains("2001-01-04") && backups[5].contains("mine"),
        "{backups:?}"
    );
    assert_eq!(folder.json(&format!("replay {} --json", backups[4]))["reached"], true);
}

#[test]
fn a_run_that_is_interrupted_is_saved_where_it_got_to() {
    let folder = till();
    let mut run =
        Running::start(folder.command("run till.toml --for 9000h --save t.save --trace t.csv"));
    while folder.path("t.csv").metadata().map_or(0, |file| file.len()) == 0 {
        assert!(run.0.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(10));
    }
    assert_eq!(run.interrupt(), Some(130));
    assert!(run.said().contains("Stopped, and saved at"));
    let verdict = folder.json("replay t.save --json");
    assert!(verdict["reached"] == true && verdict["to"].as_u64() > Some(0));
}

#[test]
fn on_a_full_disk_no_input_is_confirmed_that_is_not_stored() {
    let folder = till();
    folder.succeeds("run till.toml --for 0s --save t.save");
    let mut shell = Command::new("sh");
    let blocks = folder.path("t.save").metadata().unwrap().len() / 512;
    let script = format!("ulimit -f {blocks}; exec \"$0\" {PLAY}");
    shell.current_dir(folder.path("")).env("POSIXLY_CORRECT", "1");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_liveling")]);
    let mut server = Running::start(shell);
    let (mut visitor, mut sum) = (server.visit(), 0);
    let confirmed: Vec<_> = std::iter::from_fn(|| visitor.pay(&mut sum)).take(2000).collect();
    assert!((1..2000).contains(&confirmed.len()));
    assert_eq!(server.0.wait().unwrap().code(), Some(2));
    assert!(server.said().contains("cannot write t.save: the disk is full"));
    assert_paid(&folder, &confirmed);
}
