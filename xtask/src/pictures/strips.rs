//! Strips of frames of people who walk, run and play clips.

use super::reel::{Moment, Recorder, Shot};
use crate::shell::root;
use anyhow::Result;
use glam::Vec3;
use liveling_engine::Being;
use liveling_view::Orbit;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

pub const NAMES: [&str; 2] = ["gait", "clips"];
const COLUMNS: u64 = 10;

/// One row. Everyone in it waits for two seconds, and then takes the same steps.
struct Strip {
    /// A kind, its z and the z that it faces. The camera follows the first.
    cast: &'static [(&'static str, f32, f32)],
    steps: &'static str,
    /// Whatever else the world needs.
    more: &'static str,
    /// The world's step of the first picture, and those from each to the next.
    first: u64,
    every: u64,
    camera: fn(Being) -> Orbit,
}

const TALL: &[(&str, f32, f32)] = &[("tall_man", 0.0, 100.0)];
const SHORT: &[(&str, f32, f32)] = &[("young_woman", 0.0, 100.0)];
const STOUT: &[(&str, f32, f32)] = &[("stout_woman", 0.0, 100.0)];
const WALK: &str = "{ go = [0, 25], pace = 0.33 }";
const HAIL: &str = "{ together = [{ go = [0, 25], pace = 0.3 }, { play = 'wave', on = 'hail' }, { animate = 'wave', ease = 'smooth', keys = [['0 s', 0], ['0.33 s', 1], ['2.5 s', 1], ['3 s', 0]] }] }";

#[rustfmt::skip]
const GAIT: &[Strip] = &[
    Strip { cast: TALL, steps: WALK, more: "", first: 130, every: 3, camera: |it| from(it, -1.45, 0.0) },
    Strip { cast: STOUT, steps: WALK, more: "", first: 130, every: 3, camera: |it| from(it, -0.4, 0.0) },
    Strip { cast: SHORT, steps: "{ go = [0, 25], pace = 0.8 }", more: "", first: 130, every: 2, camera: |it| from(it, -1.3, 0.0) },
    Strip { cast: TALL, steps: "{ go = [0, 2], pace = 0.33 }, { wait = '1.2 s' }, { face = [-50, -20] }", more: "", first: 104, every: 9, camera: |it| from(it, -1.1, 0.0) },
];

#[rustfmt::skip]
const CLIPS: &[Strip] = &[
    Strip { cast: TALL, steps: HAIL, more: "", first: 63, every: 9, camera: |it| from(it, -0.35, 0.0) },
    Strip { cast: SHORT, steps: "{ play = 'sit', for = '2.6 s' }", more: "cast.seat = { kind = 'bench', at = [0, -0.42], facing = [0, 100] }", first: 68, every: 12, camera: |it| from(it, -1.0, -0.2) },
    Strip { cast: TALL, steps: "{ play = 'kneel', for = '1.7 s' }, { take = 'fruit' }", more: "cast.fruit = { kind = 'apple', at = [0.25, 0.2] }", first: 67, every: 12, camera: |it| from(it, -1.2, -0.25) },
    Strip { cast: &[("young_woman", 0.0, 100.0), ("tall_man", 0.9, -100.0)], steps: "{ play = 'handshake' }", more: "", first: 62, every: 8, camera: |it| from(it, -1.3, 0.45) },
    Strip { cast: &[("young_woman", 0.0, 100.0), ("tall_man", 0.4, -100.0)], steps: "{ play = 'hug', for = '2.4 s' }", more: "", first: 66, every: 10, camera: |it| from(it, -2.1, 0.2) },
];

/// From `yaw` radians round from the south, looking at a point so far south of the being.
fn from(being: Being, yaw: f32, south: f32) -> Orbit {
    let target = (Vec3::from(being.position()) + Vec3::new(0.0, 0.96, south)).into();
    Orbit { target, yaw, pitch: 0.12, distance: 4.1 }
}

impl Strip {
    fn world(&self) -> String {
        let Self { cast, steps, more, .. } = self;
        let member = |(index, (kind, at, facing)): (usize, &(&str, f32, f32))| {
            let other = cast.len() - 1 - index;
            format!(
                "cast.p{index} = {{ kind = '{kind}', at = [0, {at}], facing = [0, {facing}], mind.ladder = ['act{index}'] }}
                activities.act{index} = {{ target = 'p{other}', steps = [{{ wait = '2 s' }}, {steps}, {{ wait = '1 h' }}] }}\n"
            )
        };
        cast.iter().enumerate().map(member).collect::<String>() + more
    }
}

/// The job that draws the sheet of one of the [`NAMES`].
pub fn record(name: &'static str, frames: &Path) -> Result<Value> {
    let studio = fs::read_to_string(root().join("xtask/src/pictures/studio.toml"))?;
    let mut recorder = Recorder::new("meadow", name, frames.into())?;
    let mut reel = Vec::new();
    for strip in if name == NAMES[0] { GAIT } else { CLIPS } {
        recorder.stage(vec![
            ("world.toml".into(), studio.clone()),
            ("strip.toml".into(), strip.world()),
        ])?;
        let moment = recorder.find(|_, being| being.name() == "p0")?;
        let shot = |column| Shot { after: 1 + column * strip.every, camera: strip.camera };
        let shots: Vec<_> = (0..COLUMNS).map(shot).collect();
        reel.extend(recorder.record(Moment { step: strip.first, ..moment }, &shots)?);
    }
    let file = root().join("docs/pictures").join(name).with_extension("jpg");
    Ok(json!({ "file": file, "columns": COLUMNS, "cell": [180, 260], "reel": reel }))
}
