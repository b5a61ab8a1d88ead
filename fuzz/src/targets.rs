//! What is fuzzed. A refusal is fine; a panic, a hang or a NaN is a fault.

use liveling_compiler::Source;
use liveling_engine::{Input, Moment, Options, Rules, World, compile};
use liveling_host::room::{Outbox, Role};
use liveling_host::{Clock, Room, Session};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// A parser, with sound inputs to start from.
pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Gives nothing if the bytes were refused.
    pub feed: fn(&[u8]) -> Option<()>,
}

pub const TARGETS: &[Target] = &[
    Target { name: "formula", seeds: formulas, feed: formula },
    Target { name: "world", seeds: worlds, feed: world },
    Target { name: "input", seeds: || lines(include_str!("../seeds/inputs.jsonl")), feed: inputs },
    Target {
        name: "request",
        seeds: || lines(include_str!("../seeds/requests.jsonl")),
        feed: requests,
    },
    Target { name: "snapshot", seeds: snapshots, feed: snapshot },
    Target { name: "file", seeds: files, feed: file },
];

const YARD_TEXT: &str = include_str!("../../crates/liveling-engine/tests/engine/yard.toml");
static YARD: LazyLock<Arc<Rules>> = LazyLock::new(|| load(YARD_TEXT).expect("the yard is sound"));
/// A larger world is not run, since an author may make one as slow as they like.
const MOST_RUN: usize = 200;

fn load(text: &str) -> Option<Arc<Rules>> {
    load_with(text, b"")
}

/// Any other file that the world names has these bytes.
fn load_with(text: &str, file: &[u8]) -> Option<Arc<Rules>> {
    // The library is copied for each source, so a world that cannot use it goes without.
    let builds_on = text.contains("use") || text.contains("extends");
    let library = if builds_on { liveling_worlds::FILES } else { &[] };
    let source = Source::new("fuzz", vec![("world.toml".into(), text.into())], library);
    let source = source.with_assets(|_| Ok(file.into()));
    compile(&source, liveling_looks::RECIPES).map_err(|mistakes| mistakes.to_string()).ok()
}

fn run(world: &mut World, steps: u32) -> Option<()> {
    for _ in 0..steps {
        (world.all().count() <= MOST_RUN).then(|| world.step())?;
        world.events().for_each(|event| drop(event.text()));
        for one in world.all() {
            let parts = [one.position(), one.velocity(), one.heading()];
            assert!(parts.as_flattened().iter().all(|part| part.is_finite()), "{parts:?}");
        }
    }
    world.all().take(4).for_each(|one| drop(world.explain(one.id())));
    Some(())
}

/// A snapshot of it opens, and has the same future.
fn resumes(mut world: World) -> Option<()> {
    let mut copy = World::restore(world.rules().clone(), &world.snapshot()).expect("it opens");
    run(&mut world, 2).and(run(&mut copy, 2))?;
    assert_eq!(world.hash(), copy.hash());
    Some(())
}

/// Each line alone, and all of them together.
fn lines(text: &str) -> Vec<Vec<u8>> {
    text.lines().chain([text]).map(Vec::from).collect()
}

fn formulas() -> Vec<Vec<u8>> {
    lines(include_str!("../seeds/formulas.txt"))
}

fn formula(bytes: &[u8]) -> Option<()> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains("'''"))?;
    let rules = load(&include_str!("../seeds/formula.toml").replace("FORMULA", text))?;
    let mut world = World::spawn(rules, Options::default()).ok()?;
    run(&mut world, 2)?;
    for hen in world.beings() {
        assert!(hen.number("answer").is_none_or(f64::is_finite));
        drop(hen.describe("answer"));
    }
    Some(())
}

fn worlds() -> Vec<Vec<u8>> {
    let small = [
        YARD_TEXT,
        include_str!("../../crates/liveling-engine/tests/engine/worlds/hail.toml"),
        include_str!("../../crates/liveling-engine/tests/engine/worlds/hug.toml"),
        include_str!("../../crates/liveling-engine/tests/engine/worlds/shoal.toml"),
        include_str!("../../crates/liveling-engine/tests/engine/worlds/signal.toml"),
    ];
    let shipped = liveling_worlds::FILES.iter().filter(|file| !file.0.starts_with("packages/fish"));
    shipped.map(|file| file.1).chain(small).map(Vec::from).collect()
}

fn world(bytes: &[u8]) -> Option<()> {
    let rules = load(&liveling_assets::decode(bytes).ok()?)?;
    let mut world = World::spawn(rules, Options::default()).ok()?;
    run(&mut world, 10)?;
    resumes(world)
}

/// Worlds that each name one file, with a sound one: members, a translation, and a level in two formats.
const FILES: [(&str, &[u8]); 4] = [
    (include_str!("../seeds/members.toml"), include_bytes!("../seeds/members.csv")),
    (include_str!("../seeds/translated.toml"), include_bytes!("../seeds/translated.po")),
    (
        "ground.level = 'a.obj'\nnavigation.cell.width = '1 m'",
        include_bytes!("../../tests/product/formats/loft.obj"),
    ),
    (
        "ground.level = 'a.glb'\nnavigation.cell.width = '1 m'",
        include_bytes!("../../examples/worlds/courtyard/level.glb"),
    ),
];

fn files() -> Vec<Vec<u8>> {
    (0..).zip(FILES).map(|(number, (_, file))| [&[number], file].concat()).collect()
}

/// The first byte says which world the rest is the file of.
fn file(bytes: &[u8]) -> Option<()> {
    let (&number, file) = bytes.split_first()?;
    let rules = load_with(FILES.get(usize::from(number))?.0, file)?;
    let mut world = World::spawn(rules, Options::default()).ok()?;
    for _ in 0..3 {
        run(&mut world, 1)?;
        let lines = world.beings().filter_map(|being| being.speech());
        lines.for_each(|line| drop(world.translate(line, "de")));
    }
    resumes(world)
}

fn inputs(bytes: &[u8]) -> Option<()> {
    let mut world = World::spawn(YARD.clone(), Options::default()).ok()?;
    for line in bytes.split(|&byte| byte == b'\n').take(24) {
        let Ok(input) = serde_json::from_slice::<Input>(line) else { continue };
        let recorded = serde_json::to_vec(&input).expect("an input can be recorded");
        serde_json::from_slice::<Input>(&recorded).expect("a recorded input reads back");
        if world.send(&input).is_ok() {
            run(&mut world, 2)?;
        }
    }
    (world.steps() > 0).then(|| resumes(world))?
}

struct Nowhere;

impl Outbox for Nowhere {
    fn send(&mut self, frame: liveling_view::Frame) {
        frame.to_bytes();
    }
}

/// Time passes quickly here, so that a tick takes few of the steps that it was asked for.
struct Hurried(std::cell::Cell<Duration>);

impl Clock for Hurried {
    fn elapsed(&self) -> Duration {
        self.0.replace(self.0.get() + Duration::from_millis(20))
    }

    fn date(&self) -> Moment {
        Moment::default()
    }
}

fn requests(bytes: &[u8]) -> Option<()> {
    let world = World::spawn(YARD.clone(), Options::default()).ok()?;
    let (session, clock) = (Session::new(world, None, |_| {}), Hurried(Default::default()));
    let mut room = Room::new(session, Options::default(), false, Box::new(clock));
    room.enter(1, Role::Owner, None, Box::new(Nowhere));
    for line in bytes.split(|&byte| byte == b'\n').take(24) {
        let Ok(request) = serde_json::from_slice(line) else { continue };
        room.answer(1, request);
        room.answer(1, liveling_view::Request::Ready(1));
        room.tick().expect("there is no save to fail");
    }
    Some(())
}

/// Each without its checksum. One has another fingerprint, so that its record is read.
fn snapshots() -> Vec<Vec<u8>> {
    let mut world = World::spawn(YARD.clone(), Options::default()).expect("the yard spawns");
    let mut seeds = Vec::new();
    for _ in 0..4 {
        run(&mut world, 400);
        let mut snapshot = world.snapshot();
        snapshot.truncate(snapshot.len() - 8);
        seeds.push(snapshot.clone());
        snapshot[16] ^= 1;
        seeds.push(snapshot);
    }
    seeds
}

fn snapshot(bytes: &[u8]) -> Option<()> {
    let sealed = [bytes, &xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes()].concat();
    let mut world = World::restore(YARD.clone(), &sealed).ok()?;
    run(&mut world, 20)?;
    resumes(world)
}
