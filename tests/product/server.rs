//! `liveling play` as a browser meets it: its guards, its limits, and a world left unchanged.

mod guests;
mod visitors;

use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    time::Duration,
};
use tungstenite::{Message, WebSocket, client::IntoClientRequest};

const LIVELING: &str = env!("CARGO_BIN_EXE_liveling");
const FAIR: &str = "viewer/tests/fair";

struct Server {
    child: Child,
    /// Address and port.
    host: String,
    /// The owner's path, then the guests' if there is one.
    paths: Vec<String>,
    socket: String,
    /// In place of the user's data folder.
    _data: tempfile::TempDir,
}

impl Server {
    fn play(args: &str) -> Self {
        let (mut command, data) = (Command::new(LIVELING), tempfile::tempdir().unwrap());
        command.env("LIVELING_DATA", data.path());
        command.args(["play", "--port", "0", "--no-open"]).args(args.split_whitespace());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let (mut host, mut paths) = (String::new(), Vec::new());
        for line in lines.take(if args.contains("--host") { 2 } else { 1 }) {
            let link = line.unwrap().split_once("http://").unwrap().1.to_owned();
            let parts = link.split_at(link.find('/').unwrap());
            host = parts.0.to_owned();
            paths.push(parts.1.to_owned());
        }
        let world = ["fair", "green", "aquarium", "diary", "yard", "village"]
            .into_iter()
            .find(|name| args.contains(name))
            .unwrap_or("meadow");
        Self { child, host, paths, socket: format!("worlds/{world}/socket"), _data: data }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream
    }

    /// The status, and the whole response.
    fn get(&self, path: &str, host: &str) -> (u16, String) {
        let (mut stream, mut response) = (self.connect(), String::new());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn knock(&self, path: &str, origin: &str) -> Option<Viewer> {
        self.open(&format!("{path}{}", self.socket), origin)
    }

    fn open(&self, path: &str, origin: &str) -> Option<Viewer> {
        let address = format!("ws://{}{path}", self.host);
        let mut request = address.into_client_request().unwrap();
        request.headers_mut().insert("origin", origin.parse().unwrap());
        let (socket, _) = tungstenite::client(request, self.connect()).ok()?;
        Some(Viewer { socket, frames: Vec::new(), bytes: 0 })
    }

    /// Connects as the visitor of this key.
    fn visit(&self, key: &str) -> Option<Viewer> {
        self.open(
            &format!("{}{}?visitor={key}", self.paths[0], self.socket),
            &format!("http://{}", self.host),
        )
    }

    fn enter(&self, link: usize) -> Viewer {
        self.knock(&self.paths[link], &format!("http://{}", self.host)).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

struct Viewer {
    socket: WebSocket<TcpStream>,
    frames: Vec<Value>,
    /// Of all those frames.
    bytes: usize,
}

impl Viewer {
    fn send(&mut self, request: Value) {
        self.socket.send(Message::text(request.to_string())).unwrap();
    }

    /// The next frame, or the reason that the server closes with.
    fn next(&mut self) -> Result<Value, String> {
        loop {
            match self.socket.read().unwrap() {
                Message::Binary(bytes) => {
                    let length = u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize;
                    let frame: Value = serde_json::from_slice(&bytes[4..4 + length]).unwrap();
                    self.frames.push(frame.clone());
                    self.bytes += bytes.len();
                    return Ok(frame);
                }
                Message::Close(close) => return Err(close.unwrap().reason.to_string()),
                _ => {}
            }
        }
    }

    fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        loop {
            let frame = self.next().unwrap();
            self.send(json!({ "ready": 1 }));
            if holds(&frame) {
                return frame;
            }
        }
    }

    fn dismissal(&mut self) -> String {
        std::iter::repeat_with(|| self.next()).find_map(Result::err).unwrap()
    }

    fn answer(&mut self, request: Value) -> Value {
        self.send(request);
        self.until(|frame| frame["answers"][0].is_object())["answers"][0]["refusal"].clone()
    }

    /// Steps a paused world until it is `seconds` old, and gives its hash.
    fn step_to(&mut self, seconds: u32) -> Value {
        if self.frames.is_empty() {
            self.until(|_| true);
        }
        let steps = |frame: &Value| (frame["time"].as_f64().unwrap() * 30.0).round() as u32;
        self.send(json!({ "host": { "step": seconds * 30 - steps(self.frames.last().unwrap()) } }));
        self.until(|frame| steps(frame) == seconds * 30)["status"]["hash"].clone()
    }

    fn news(&self) -> Vec<&Value> {
        let events = self.frames.iter().flat_map(|frame| frame["events"].as_array().unwrap());
        events.filter(|event| event["quiet"] == false).map(|event| &event["text"]).collect()
    }
}

fn headless_hash(args: &str) -> Value {
    let output = Command::new(LIVELING).args(["run", "--json"]).args(args.split(' ')).output();
    serde_json::from_slice::<Value>(&output.unwrap().stdout).unwrap()["hash"].clone()
}

#[test]
fn watching_leaves_the_hash_alone() {
    let server = Server::play("meadow --seed 5 --paused");
    let (mut owner, mut other) = (server.enter(0), server.enter(0));
    other.send(json!({ "view": { "plan": true } }));
    for seconds in 1..=8 {
        other.send(json!({ "view": { "select_next": true } }));
        owner.step_to(seconds);
        other.until(|frame| frame["selected"].is_number());
    }
    drop(other);
    let hash = owner.step_to(120);
    assert!(hash.is_string());
    assert_eq!(hash, headless_hash("meadow --seed 5 --for 2min"));

    owner.send(json!({ "host": { "seed": "6" } }));
    owner.until(|frame| frame["status"]["seed"] == "6");
    assert_eq!(owner.step_to(10), headless_hash("meadow --seed 6 --for 10s"));
}

#[test]
fn a_viewer_that_stops_reading_holds_nobody_up_and_misses_no_event() {
    let server = Server::play("meadow --seed 5 --paused");
    let (mut owner, mut stalled) = (server.enter(0), server.enter(0));
    stalled.next().unwrap();
    owner.send(json!({ "host": { "pause": false } }));
    owner.until(|frame| frame["time"].as_f64() > Some(1.0));
    owner.send(json!({ "host": { "pause": true } }));
    owner.until(|frame| frame["status"]["paused"] == true);
    let hash = owner.step_to(300);

    stalled.send(json!({ "ready": 1 }));
    stalled.until(|frame| frame["status"]["hash"] == hash);
    assert!(stalled.frames.len() <= 6 && owner.news().len() > 50);
    assert_eq!(stalled.news(), owner.news());
}

#[test]
fn a_mesh_travels_once() {
    let server = Server::play("meadow --paused");
    let mut viewer = server.enter(0);
    for seconds in [20, 40, 60, 80] {
        viewer.step_to(seconds);
    }
    let meshes = viewer.frames.iter().flat_map(|frame| frame["meshes"].as_array().unwrap());
    let hashes: Vec<_> = meshes.map(|mesh| mesh[0].as_str().unwrap()).collect();
    assert!(hashes.len() > 10);
    assert_eq!(hashes.iter().collect::<std::collections::BTreeSet<_>>().len(), hashes.len());
}

#[test]
fn a_world_in_the_gallery_waits_for_its_first_viewer() {
    let server = Server::play("");
    std::thread::sleep(Duration::from_secs(1));
    assert!(server.get("/worlds", &server.host).1.contains(r#""gallery":true"#));
    assert!(server.enter(0).next().unwrap()["time"].as_f64() < Some(0.1));
}

#[test]
fn it_listens_on_loopback_and_answers_only_to_local_names() {
    let server = Server::play("meadow --paused");
    assert!(server.host.starts_with("127.0.0.1:"));
    let (status, response) = server.get("/", "localhost:8000");
    assert!(status == 200 && response.contains("default-src 'self'"), "{response}");
    for host in ["other.example", "localhost.other.example", "127.0.0.1.other.example:80", ""] {
        assert_eq!(server.get("/", host).0, 403, "{host}");
    }
    assert_eq!(server.get("/../Cargo.toml", &server.host).0, 404);
}

#[test]
fn a_page_from_another_origin_gets_no_socket() {
    let server = Server::play("meadow --paused");
    for origin in ["http://other.example", "http://127.0.0.1", "null", ""] {
        assert!(server.knock("/", origin).is_none(), "{origin}");
    }
    assert!(server.enter(0).next().is_ok());
}

#[test]
fn a_socket_opens_behind_a_proxy_that_drops_or_adds_the_port() {
    let shared = Server::play(&format!("{FAIR} --paused --host 127.0.0.1"));
    let private = Server::play(&format!("{FAIR} --paused"));
    for (server, host, origin, opens) in [
        (&shared, "attic.example", "https://attic.example", true),
        (&shared, "attic.example", "https://attic.example:8443", true),
        (&shared, "Attic.example:443", "https://attic.example", true),
        (&shared, "attic.example:80", "http://attic.example", true),
        (&shared, "[::1]", "https://[::1]:8443", true),
        (&shared, "attic.example:443", "https://attic.example:8443", false),
        (&shared, "attic.example:443", "http://attic.example", false),
        (&shared, "attic.example", "https://attic.example.other.example", false),
        (&private, "localhost:443", "https://localhost", true),
        (&private, "localhost", "http://localhost:3000", false),
    ] {
        let address = format!("ws://{}{}{}", server.host, server.paths[0], server.socket);
        let mut request = address.into_client_request().unwrap();
        request.headers_mut().insert("host", host.parse().unwrap());
        request.headers_mut().insert("origin", origin.parse().unwrap());
        assert_eq!(
            tungstenite::client(request, server.connect()).is_ok(),
            opens,
            "{host} {origin}"
        );
    }
}

#[test]
fn a_shared_world_needs_its_token_and_obeys_only_its_owner() {
    let server = Server::play(&format!("{FAIR} --paused --host 127.0.0.1"));
    for path in ["/", "/worlds", "//", "/00000000000000000000000000000000/", &server.paths[0][..9]]
    {
        assert_eq!(server.get(path, &server.host).0, 403, "{path}");
    }
    assert!(server.knock("/", &format!("http://{}", server.host)).is_none());
    assert!(server.knock(&server.paths[1], "http://other.example").is_none());
    assert_eq!(server.get(&server.paths[1], "attic.example").0, 200);

    let mut guest = server.enter(1);
    let dial = json!({ "dial": { "name": "breeze", "value": 1 } });
    for command in [json!({ "pause": false }), json!({ "step": 1 }), json!({ "seed": "1" }), dial] {
        let refusal = guest.answer(json!({ "host": command }));
        assert_eq!(refusal, "Only the world's owner can do that.");
    }
    let arguments = json!({ "name": "breeze", "value": 1 });
    let as_action = json!({ "act": { "serial": 1, "name": "dial", "arguments": arguments } });
    assert!(guest.answer(as_action).is_string());
    for (name, arguments) in [
        ("host.remove", json!({ "being": 0 })),
        ("clock", json!({ "date": "2030-01-01T00:00:00Z" })),
    ] {
        let act = json!({ "act": { "serial": 1, "name": name, "arguments": arguments } });
        assert!(guest.answer(act).as_str().unwrap().contains("only the host can send"));
    }
    let ring = json!({ "act": { "serial": 1, "name": "ring", "arguments": {} } });
    assert_eq!(guest.answer(ring), Value::Null);
    assert!(server.enter(0).step_to(1).is_string());
}

#[test]
fn a_bad_request_gets_its_reason_and_changes_nothing() {
    let server = Server::play(&format!("{FAIR} --seed 5 --paused"));
    let mut owner = server.enter(0);
    for (request, reason) in [
        (json!({ "host": { "speed": 1e30 } }), "from 0.1 to 16"),
        (json!({ "host": { "step": u32::MAX } }), "108000 steps"),
        (json!({ "host": { "seed": "-1" } }), "whole number"),
        (json!({ "host": { "dial": { "name": "breeze", "value": 99 } } }), "breeze"),
        (json!({ "act": { "serial": 1, "name": "juggle", "arguments": {} } }), "juggle"),
    ] {
        let refusal = owner.answer(request);
        assert!(refusal.as_str().unwrap().contains(reason), "{refusal}");
    }
    let orbit = json!({ "target": [1e38, -1e38, 0], "yaw": 1e38, "pitch": -9, "distance": -1 });
    owner.send(json!({ "view": { "take": { "orbit": orbit, "pans": true, "serial": 1 } } }));
    owner.send(json!({ "view": { "screen": { "aspect": 0, "calm": false } } }));
    owner.send(json!({ "view": { "select": u64::MAX } }));
    assert_eq!(owner.step_to(60), headless_hash(&format!("{FAIR} --seed 5 --for 1min")));
    assert!(owner.frames.iter().all(|frame| frame["camera"]["orbit"]["target"][0].is_number()));
}

#[test]
fn a_malformed_oversized_or_flooding_viewer_is_dropped_and_the_rest_go_on() {
    let server = Server::play("meadow --paused");
    let mut owner = server.enter(0);
    let ready = r#"{"ready":0}"#;
    for (message, times, reason) in [
        (Message::text("{"), 1, "not a request"),
        (Message::binary(vec![0]), 1, "not a request"),
        (Message::text(format!("{ready:16385}")), 1, "too large"),
        (Message::text(ready), 20_000, "too many"),
    ] {
        let mut rude = server.enter(0);
        (0..times).for_each(|_| rude.socket.write(message.clone()).unwrap());
        rude.socket.flush().unwrap();
        assert!(rude.dismissal().contains(reason), "{reason}");
    }
    owner.socket.send(Message::text(format!("{ready:16384}"))).unwrap();
    assert!(owner.step_to(1).is_string());
}

#[test]
fn the_sixty_fifth_visitor_waits_for_a_place() {
    let server = Server::play(&format!("{FAIR} --paused"));
    let mut seated: Vec<_> = (0..64).map(|_| server.enter(0)).collect();
    assert!(seated.iter_mut().all(|viewer| viewer.next().is_ok()));
    assert!(server.enter(0).dismissal().contains("as many visitors"));
    seated.pop();
    let seated_at_last = |_| {
        std::thread::sleep(Duration::from_millis(50));
        server.enter(0).next().is_ok()
    };
    assert!((0..1000).any(seated_at_last));
}

#[test]
fn a_port_that_is_taken_is_refused_by_number() {
    let server = Server::play("meadow --paused");
    let port = server.host.rsplit(':').next().unwrap();
    let args = ["play", "meadow", "--no-open", "--port", port];
    let output = Command::new(LIVELING).args(args).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains(port));
}

#[test]
fn a_newcomer_to_the_village_has_its_scenery_and_the_first_bodies_in_under_five_megabytes() {
    let server = Server::play("village --paused");
    let mut viewer = server.visit(&"k".repeat(32)).unwrap();
    let meshes = |frame: &Value| frame["meshes"].as_array().unwrap().len();
    assert!(!viewer.until(|_| true)["scenery"].is_null());
    while viewer.frames.iter().map(meshes).sum::<usize>() < 3 {
        viewer.until(|_| true);
    }
    assert!(viewer.bytes < 5_000_000, "{}", viewer.bytes);
}
