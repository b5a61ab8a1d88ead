//! What each sheet shows.

use super::reel::{Moment, Recorder, Shot};
use anyhow::Result;
use glam::Vec3;
use liveling_engine::{Being, World};
use liveling_view::Orbit;
use serde_json::Value;

pub struct Sheet {
    /// A sheet that is named after its world is also that world's picture in the gallery.
    pub name: &'static str,
    pub world: &'static str,
    /// Whether the docs show it.
    pub in_docs: bool,
    pub columns: u32,
    /// The width and height of each picture, in pixels.
    pub cell: [u32; 2],
    pub record: fn(&mut Recorder) -> Result<Vec<Value>>,
}

#[rustfmt::skip]
pub const SHEETS: &[Sheet] = &[
    Sheet { name: "species", world: "meadow", in_docs: true, columns: 5, cell: [300, 280], record: species },
    Sheet { name: "walk", world: "meadow", in_docs: false, columns: 8, cell: [220, 220], record: walk },
    Sheet { name: "gestures", world: "meadow", in_docs: false, columns: 8, cell: [240, 190], record: gestures },
    Sheet { name: "meadow", world: "meadow", in_docs: true, columns: 1, cell: [1760, 920], record: meadow },
    Sheet { name: "heath", world: "heath", in_docs: true, columns: 1, cell: [1600, 840], record: heath },
    Sheet { name: "tutorial", world: "meadow", in_docs: true, columns: 1, cell: [1280, 560], record: super::tutorial::record },
];

const SPECIES: [&str; 4] = ["crab", "pip", "wisp", "mumble"];

fn place(being: Being) -> Vec3 {
    Vec3::from(being.position()).with_y(0.0)
}

fn speed(being: Being) -> f32 {
    Vec3::from(being.velocity()).length()
}

/// From `round` radians to the left of straight in front. Both lengths grow with the being's size.
fn facing(being: Being, round: f32, distance: f32, height: f32) -> Orbit {
    let [east, _, south] = being.heading();
    let size = being.number("size").unwrap_or(1.0) as f32;
    let target = (place(being) + Vec3::Y * height * size).into();
    Orbit { target, yaw: east.atan2(south) + round, pitch: 0.3, distance: distance * size }
}

/// How many other beings and things are within a distance.
fn company(world: &World, being: Being, within: f32) -> usize {
    let reach = |other: Being| within + if other.kind() == "pond" { 3.0 } else { 0.0 };
    world.all().filter(|&other| place(other).distance(place(being)) < reach(other)).count() - 1
}

fn is_rare(being: Being) -> bool {
    being.describe("fur").as_deref() == Some("#fff6e2")
}

fn begins(world: &World, being: Being, event: &str) -> bool {
    world.events().any(|it| it.name() == event && it.who().first() == Some(&being.id()))
}

fn strip(first: u64, every: u64, camera: fn(Being) -> Orbit) -> Vec<Shot> {
    (0..8).map(|index| Shot { after: first + index * every, camera }).collect()
}

/// Each species from the front, the side and behind, close up, and in its rare coat.
fn species(recorder: &mut Recorder) -> Result<Vec<Value>> {
    let cameras: [fn(Being) -> Orbit; 4] = [
        |being| facing(being, 0.0, 2.5, 0.42),
        |being| facing(being, 1.5, 2.5, 0.42),
        |being| facing(being, 2.6, 2.5, 0.42),
        |being| facing(being, 0.4, 1.95, 0.45),
    ];
    let shots = cameras.map(|camera| Shot { after: 1, camera });
    let aside = [Shot { after: 1, camera: |being| facing(being, -0.5, 2.5, 0.42) }];
    let mut reel = Vec::new();
    for kind in SPECIES {
        for (rare, shots) in [(false, &shots[..]), (true, &aside)] {
            let moment = recorder.find(|world, being| {
                being.kind() == kind
                    && begins(world, being, "idle")
                    && is_rare(being) == rare
                    && company(world, being, 2.5) == 0
            })?;
            reel.extend(recorder.record(moment, shots)?);
        }
    }
    Ok(reel)
}

/// Each species at a walk, and then a run.
fn walk(recorder: &mut Recorder) -> Result<Vec<Value>> {
    let mut reel = Vec::new();
    let walks = SPECIES.map(|kind| (kind, 0.7, 2));
    for (kind, least, every) in walks.into_iter().chain([("pip", 3.0, 1), ("mumble", 2.0, 1)]) {
        let moment = recorder.find(|world, being| {
            being.kind() == kind
                && (least..least + 0.3).contains(&speed(being))
                && company(world, being, 2.0) == 0
        })?;
        reel.extend(
            recorder.record(moment, &strip(4, every, |being| facing(being, 1.15, 2.6, 0.42)))?,
        );
    }
    Ok(reel)
}

/// A bow, a claw display, a start, a drink, a dance and a theft.
fn gestures(recorder: &mut Recorder) -> Result<Vec<Value>> {
    let still = |activity| {
        move |_: &World, being: Being| being.activity() == Some(activity) && speed(being) < 0.05
    };
    let near: fn(Being) -> Orbit = |being| facing(being, 0.7, 3.2, 0.5);
    let pair = |being: Being| {
        let orbit = facing(being, 1.5, 3.6, 0.45);
        Orbit {
            target: (Vec3::from(orbit.target) + Vec3::from(being.heading()) * 0.55).into(),
            ..orbit
        }
    };
    let bowing =
        |world: &World, being: Being| being.kind() == "pip" && begins(world, being, "greet");
    let dancing =
        |_: &World, being: Being| being.activity() == Some("dance") && being.position()[1] > 0.0;
    let stealing =
        |_: &World, being: Being| being.activity() == Some("steal") && being.holding().is_some();
    let fetching =
        |_: &World, being: Being| being.activity() == Some("fetch") && being.holding().is_some();
    let takes: [(Moment, Vec<Shot>); 7] = [
        (recorder.find(bowing)?, strip(14, 5, pair)),
        (
            recorder.find(|world, being| speed(being) > 0.0 && still("guard")(world, being))?,
            strip(2, 4, near),
        ),
        (recorder.find(|world, being| begins(world, being, "startle"))?, strip(0, 3, near)),
        (
            recorder.find(|world, being| {
                being.kind() == "mumble"
                    && company(world, being, 0.8) > 0
                    && still("drink")(world, being)
            })?,
            strip(0, 9, |being| facing(being, 1.2, 3.2, 0.4)),
        ),
        (recorder.find(dancing)?, strip(40, 4, |being| facing(being, 0.3, 6.0, 0.5))),
        (recorder.find(stealing)?, strip(0, 5, near)),
        (recorder.find(fetching)?, strip(0, 5, near)),
    ];
    let reels = takes.iter().map(|(moment, shots)| recorder.record(*moment, shots));
    Ok(reels.collect::<Result<Vec<_>>>()?.concat())
}

fn wide(being: Being) -> Orbit {
    let orbit = facing(being, 0.35, 1.0, 0.0);
    let target = (place(being) - orbit.back().with_y(0.0) * 1.2 + Vec3::Y * 0.35).into();
    Orbit { target, pitch: 0.34, distance: 8.2, ..orbit }
}

/// High for a picture with every species facing the camera, none hiding another, before the pond.
fn composition(world: &World, subject: Being) -> f32 {
    let orbit = wide(subject);
    let back = orbit.back().with_y(0.0).normalize();
    let eye = Vec3::from(orbit.target) + back * orbit.distance;
    // How far away it is, and how far across the picture, from -1 to 1.
    let seen = |being: Being| {
        let depth = (eye - place(being)).dot(back);
        (depth, (place(being) - eye).cross(back).y / (depth * 0.5))
    };
    let behind = |kind: &str| {
        let things = world.all().filter(|thing| thing.kind() == kind).map(seen);
        things.filter(|&(depth, across)| (9.0..15.0).contains(&depth) && across.abs() < 0.7).count()
    };
    let mut points = 4.0 * behind("pond") as f32 + 2.0 * behind("den") as f32;
    let mut kinds = [0.0f32; SPECIES.len()];
    for being in world.beings() {
        let (depth, across) = seen(being);
        if !(3.5..11.5).contains(&depth) || across.abs() > 1.15 {
            continue;
        }
        let hides = |other: Being| {
            let there = seen(other);
            other.id() != being.id()
                && (there.0 - depth).abs() < 2.5
                && (there.1 - across).abs() < 0.2
        };
        let toward = Vec3::from(being.heading()).dot((eye - place(being)).normalize());
        if depth < 5.8 || across.abs() > 0.85 || world.beings().any(hides) {
            points -= 1.0;
        } else if let Some(kind) = SPECIES.iter().position(|&kind| kind == being.kind()) {
            points += toward;
            kinds[kind] = kinds[kind].max(toward);
        }
    }
    points + 2.0 * kinds.iter().sum::<f32>()
}

fn meadow(recorder: &mut Recorder) -> Result<Vec<Value>> {
    recorder.record(recorder.best(6, 10, composition)?, &[Shot { after: 0, camera: wide }])
}

/// Lower than [`wide`], to take in the skyline.
fn low(being: Being) -> Orbit {
    let orbit = wide(being);
    Orbit { target: (Vec3::from(orbit.target) + Vec3::Y * 0.25).into(), pitch: 0.22, ..orbit }
}

/// Composed like the meadow's, around a greeting, with feeling in the company and a hill behind.
fn heath(recorder: &mut Recorder) -> Result<Vec<Value>> {
    let moment = recorder.best(4, 15, |world, subject| {
        if subject.activity() != Some("greet") {
            return f32::MIN;
        }
        let back = low(subject).back().with_y(0.0);
        // Whatever lies round a point so far behind the subject.
        let around = |behind: f32, within: f32| {
            let middle = place(subject) - back * behind;
            world.all().filter(move |&other| place(other).distance(middle) < within)
        };
        let rise = |behind, within| {
            let grounded = around(behind, within).filter(|other| other.kind() != "butterfly");
            grounded.map(|other| other.position()[1] - subject.position()[1]).fold(0.0, f32::max)
        };
        let feeling = around(2.0, 3.5).filter(|other| {
            matches!(other.activity(), Some("nap" | "frolic" | "dance"))
                || other.number("mood").is_some_and(|mood| mood > 0.2)
        });
        composition(world, subject) + feeling.count().min(3) as f32 + 4.0 * rise(13.0, 6.0)
            - 8.0 * rise(-5.0, 5.0)
            - 3.0 * around(-4.0, 2.5).count() as f32
            - 1.5 * around(0.0, 2.0).count() as f32
    })?;
    recorder.record(moment, &[Shot { after: 0, camera: low }])
}
