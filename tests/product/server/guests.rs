//! Owners and guests: who is remembered, and what a guest may read and do.

use super::{Server, Viewer};
use crate::harness::Folder;
use serde_json::{Value, json};

const OWNER: usize = 0;
const GUEST: usize = 1;
const OWNERS: &str = "Only the world's owner can do that.";

/// It tells what was written in every way that a world can.
const DIARY: &str = r#"
use = ["creatures"]
ground.radius = "5 m"
kept = ["pages"]
memories.read.tell = "Read {about.words} in {about}, of mood {about.mood}."
bonds.fields.liking = { range = [-1, 1] }

[kinds.page]
like = "creature"
fields = { name.type = "text", words.type = "text", mood = 0 }

[cast.cat]
kind = "creature"
bonds = 2
memories = 2
fields.heard.type = "text"

[actions.write]
takes = { title = "text", words = "text", mood = "whole" }
tell = "You write {words} under {title}, in mood {mood}."
steps = [{ wait = "1 s" }, { spawn = "page", with = { name = "title", words = "words", mood = "mood" } }]

[on.reads]
who = "cat"
when = "any(pages)"
steps = [
    { let = "leaf", be = "nearest(pages)" },
    { set = "heard", to = "leaf.words" },
    { remember = "read", about = "leaf" },
    { emit = "purr", tell = "The cat purrs at {heard} in {leaf}, {leaf.mood}." },
]

[actions.ask]
when = "not any(pages)"
refusal = "It says {nearest(pages).words}."

[actions.say]
takes.words = "text"
tell = "You say {words}."

[actions.burn]
takes.leaf = "page"
tell = "You light a match."
steps = [{ let = "last", be = "leaf.words" }, { set = "cat.heard", to = "''" }, { emit = "ash", tell = "{leaf} burns." }, { remove = "leaf" }, { wait = "1 s" }, { emit = "smoke", tell = "{last} is gone." }]

[page]
download = true
on_card = ["burn"]
counters = { words = "nearest(pages).words", mood = "sum(pages, of: it.mood)" }
card = { words = "words", mood = "mood", heard = "heard" }
lists.pages = { who = "pages", by = "mood", columns = { words = "words" } }
lists.all = { who = ["pages", "cat"], by = "radius", columns = { who = "self", heard = "cat.heard" } }
"#;
const SECRETS: [&str; 3] = ["Sunday", "marmalade", "8675309"];

const YARD: &str = r#"
memories.fed.tell = "Was fed by {about}."
bonds.fields.liking = { range = [-1, 1] }
cast.cat = { kind = "creature", bonds = 4, memories = 4 }
use = ["creatures"]
actions.feed.tell = "{self} puts down a dish."

[on.eats]
who = "cat"
event = "feed"
within = "1000 m"
steps = [{ remember = "fed", about = "actor" }, { add = 0.25, to = "bond(actor).liking" }]
"#;

fn share(folder: &Folder, name: &str, text: &str, flags: &str) -> Server {
    let path = folder.write(name, text).path(name);
    Server::play(&format!("{} --paused --host 127.0.0.1 {flags}", path.display()))
}

/// Connects as a page does, with a secret made of one letter.
fn tab(server: &Server, link: usize, letter: &str, tab: &str) -> Viewer {
    let key = format!("{}.{tab}", letter.repeat(32));
    let path = format!("{}{}?visitor={key}", server.paths[link], server.socket);
    let mut viewer = server.open(&path, &format!("http://{}", server.host)).unwrap();
    viewer.until(|_| true);
    viewer
}

fn fetch(server: &Server, link: usize, download: &str) -> (u16, String) {
    let home = server.socket.trim_end_matches("socket");
    server.get(&format!("{}{home}{download}", server.paths[link]), &server.host)
}

impl Viewer {
    fn act(&mut self, name: &str, arguments: Value) -> Value {
        self.answer(json!({ "act": { "serial": 1, "name": name, "arguments": arguments } }))
    }

    /// A frame that was made after all that has been sent so far.
    fn latest(&mut self, control: Value) -> Value {
        self.send(json!({ "view": control }));
        self.act("nothing", json!({}));
        self.frames.iter().rfind(|frame| frame["panels"].is_object()).unwrap().clone()
    }

    fn id_of(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        let frame = self.latest(json!({ "plan": true }));
        let mut marks = frame["panels"]["plan"]["marks"].as_array().unwrap().iter();
        marks.find(|mark| test(&mark["name"])).unwrap()["id"].clone()
    }

    fn inspect(&mut self, id: &Value) -> Value {
        self.send(json!({ "view": { "plan": true } }));
        self.send(json!({ "view": { "select": id } }));
        self.latest(json!({ "inspect": true }))
    }

    fn all(&self) -> String {
        json!(self.frames).to_string()
    }
}

/// All that one link is told while the owner writes a page and burns it.
fn life_of_a_page(keys: &str, link: usize) -> (String, Value, u16) {
    let folder = Folder::new();
    let server = share(&folder, "diary.toml", &format!("{keys}\n{DIARY}"), "");
    let (mut owner, mut reader) = (server.enter(OWNER), tab(&server, link, "a", "1"));
    let [title, words, mood] = SECRETS;
    let page = json!({ "title": title, "words": words, "mood": mood.parse::<u32>().unwrap() });
    assert_eq!(owner.act("write", page), Value::Null);
    assert_eq!(reader.act("say", json!({ "words": "good morning" })), Value::Null);
    owner.step_to(3);
    let (page, cat) = (owner.id_of(|name| name == title), owner.id_of(|name| name == "cat"));
    reader.inspect(&page);
    reader.inspect(&cat);
    assert!(reader.act("ask", json!({})).as_str().unwrap().starts_with("It says"));
    let lists = ["pages/items", "pages/txt", "pages/json", "all/items", "all/txt", "all/json"];
    let lists = lists.map(|list| fetch(&server, link, &format!("lists/{list}")).1).concat();
    let mut body = server.connect();
    let home = format!("{}worlds/diary", server.paths[link]);
    let request = format!("GET {home}/bodies/{page} HTTP/1.1\r\nHost: {}\r\n\r\n", server.host);
    std::io::Write::write_all(&mut body, request.as_bytes()).unwrap();
    let mut status = [0; 12];
    std::io::Read::read_exact(&mut body, &mut status).unwrap();

    let burning = reader.act("burn", json!({ "leaf": page }));
    if burning.is_string() {
        owner.act("burn", json!({ "leaf": page }));
    }
    owner.step_to(6);
    reader.inspect(&cat);
    (reader.all() + &lists, burning, String::from_utf8_lossy(&status[9..]).parse().unwrap())
}

#[test]
fn what_is_kept_reaches_a_guest_by_no_way() {
    let (told, burning, download) = life_of_a_page("", GUEST);
    for secret in SECRETS {
        let at = told.to_ascii_lowercase().find(&secret.to_ascii_lowercase());
        assert!(at.is_none(), "{:?}", at.and_then(|at| told.get(at - 80..at + 20)));
    }
    for sentence in [
        "You write … under …, in mood ….",
        "The cat purrs at … in …, ….",
        "Read … in …, of mood ….",
        "It says ….",
        "… is gone.",
        "You say good morning.",
    ] {
        assert!(told.contains(sentence), "{sentence}");
    }
    assert_eq!((burning, download), (json!(OWNERS), 404));
}

#[test]
fn the_owner_reads_what_is_kept_and_so_does_a_guest_if_it_is_public() {
    for (keys, link) in [("", OWNER), ("public = ['pages']", GUEST)] {
        let (told, burning, download) = life_of_a_page(keys, link);
        for sentence in [
            "You write marmalade under Sunday, in mood 8675309.",
            "The cat purrs at marmalade in Sunday, 8675309.",
            "Read marmalade in Sunday, of mood 8675309.",
            "It says marmalade.",
            "Sunday burns.",
            "Marmalade is gone.",
        ] {
            assert!(told.contains(sentence), "{keys}: {sentence}");
        }
        assert_eq!((burning, download), (Value::Null, 200));
    }
}

#[test]
fn a_guest_at_the_aquarium_feeds_the_fish_but_reads_no_note_and_releases_none() {
    let server = Server::play("aquarium --no-save --paused --host 127.0.0.1");
    let (mut owner, mut guest) = (server.enter(OWNER), tab(&server, GUEST, "a", "1"));
    owner.act("plant", json!({ "note": "marmalade" }));
    owner.act("add", json!({ "name": "Bubbles" }));
    let (coral, fish) = (guest.id_of(|it| it == "A coral"), guest.id_of(|it| it == "Bubbles"));
    assert_eq!(guest.inspect(&coral)["panels"]["card"]["rows"], json!([]));
    assert_eq!(guest.inspect(&fish)["panels"]["card"]["actions"], json!(["name"]));
    assert_eq!(guest.act("release", json!({ "whom": fish })), OWNERS);
    assert_eq!(guest.act("feed", json!({})), Value::Null);
    assert_eq!(guest.frames[0]["page"]["lists"].as_array().unwrap().len(), 1);
    assert!(!guest.all().contains("marmalade") && !guest.all().contains("\"release\""));
    for download in ["lists/notes/items", "lists/NOTES/json", "snapshot"] {
        assert_eq!(fetch(&server, GUEST, download).0, 403, "{download}");
    }
    assert!(fetch(&server, GUEST, "lists/fish/txt").1.contains("Bubbles"));
    assert!(fetch(&server, OWNER, "lists/notes/txt").1.contains("marmalade"));
    assert_eq!(owner.act("release", json!({ "whom": fish })), Value::Null);
    owner.step_to(1);
    guest.until(|frame| frame["time"] == 1.0);
}

#[test]
fn a_world_opens_and_closes_actions_to_guests() {
    let text = "actions.a = { confirm = 'Sure?', guests = true }\nactions.b.guests = false";
    let folder = Folder::new();
    let server = share(&folder, "yard.toml", text, "");
    let (mut owner, mut guest) = (server.enter(OWNER), server.enter(GUEST));
    assert_eq!(
        [guest.act("a", json!({})), guest.act("b", json!({}))],
        [Value::Null, json!(OWNERS)]
    );
    assert_eq!(owner.act("b", json!({})), Value::Null);
}

/// Whom the cat remembers, and how much it likes them.
#[cfg(feature = "save")]
fn feeders(server: &Server) -> Vec<(String, f64)> {
    let mut owner = server.enter(OWNER);
    let cat = owner.id_of(|name| name == "cat");
    owner.inspect(&cat);
    let frame = owner.frames.iter().rfind(|frame| frame["inspection"].is_object()).unwrap();
    let bonds = frame["inspection"]["now"]["bonds"].as_array().unwrap().iter();
    let tie = |it: &Value| {
        (it["memories"][0]["text"].as_str().unwrap().into(), it["fields"][0][1].as_f64().unwrap())
    };
    let mut ties: Vec<(String, f64)> = bonds.map(tie).collect();
    ties.sort_by(|one, other| one.0.cmp(&other.0));
    ties
}

#[cfg(feature = "save")]
#[test]
fn the_owner_and_each_guest_are_remembered_through_a_reload_and_a_restart() {
    let (folder, mut seconds) = (Folder::new(), 0);
    let flags = format!("--save {}", folder.path("yard.save").display());
    let mut feed = |server: &Server, link, letter| {
        let mut page = tab(server, link, letter, &seconds.to_string());
        assert_eq!(page.act("feed", json!({})), Value::Null);
        seconds += 1;
        server.enter(OWNER).step_to(seconds);
        // An answer leaves only when all before it is on disk.
        server
            .enter(OWNER)
            .answer(json!({ "act": { "serial": 1, "name": "move", "arguments": {} } }));
    };
    let server = share(&folder, "yard.toml", YARD, &flags);
    for (link, letter) in [(OWNER, "a"), (GUEST, "a"), (GUEST, "b"), (OWNER, "c"), (GUEST, "a")] {
        feed(&server, link, letter);
    }
    drop(server);
    let server = share(&folder, "yard.toml", YARD, &flags);
    feed(&server, OWNER, "d");
    feed(&server, GUEST, "b");
    let fed = |number: u32, liking: f64| (format!("Was fed by Visitor {number}."), liking);
    assert_eq!(feeders(&server), [fed(1, 0.75), fed(2, 0.5), fed(3, 0.5)]);
    let saved = std::fs::read(folder.path("yard.save")).unwrap();
    assert!(!String::from_utf8_lossy(&saved).contains(&"b".repeat(32)));
}

#[test]
fn each_tab_has_a_body_and_a_later_page_gets_back_only_its_own() {
    let server = Server::play("tests/product/worlds/green.toml --paused --host 127.0.0.1");
    let body = |page: &Viewer| page.frames[0]["camera"]["subject"].as_u64().unwrap();
    let (first, second) = (tab(&server, GUEST, "a", "1"), tab(&server, GUEST, "a", "2"));
    let bodies = [body(&first), body(&second)];
    assert_ne!(bodies[0], bodies[1]);
    drop(first);
    let mut watcher = tab(&server, GUEST, "a", "watch");
    assert_ne!(watcher.frames[0]["camera"]["operator"], "visitor");
    for link in [OWNER, GUEST] {
        let letter = if link == OWNER { "a" } else { "b" };
        assert!(!bodies.contains(&body(&tab(&server, link, letter, "2"))));
    }
    watcher.act("nothing", json!({}));
    assert_eq!(body(&tab(&server, GUEST, "a", "3")), bodies[0]);
}
