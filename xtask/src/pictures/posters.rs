//! The gallery's pictures that need no composing: a world as its own camera shows it.

use crate::shell::root;
use anyhow::Result;
use liveling_engine::{Options, STEPS_PER_SECOND, World, observed};
use liveling_looks::Looks;
use liveling_view::{MeshCache, View};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

/// Each world, and the second at which its picture is taken.
pub const POSTERS: [(&str, u32); 8] = [
    ("aquarium", 14),
    ("companion", 22),
    ("crowd", 8),
    ("drift", 36),
    ("flock", 2),
    ("garden", 238),
    ("people", 3),
    ("pupil", 21),
];
/// The most frames before the picture: enough to build every body, and to lay the longest trail.
const EXPOSURE: u32 = 110;
const STEPS_A_FRAME: u32 = 3;

/// Writes the frames into `folder`, and gives the job that `develop.js` draws them by.
pub fn record((name, second): (&str, u32), folder: &Path) -> Result<Value> {
    let rules = super::loading::load(&format!("extends = '{name}'"))?;
    let mut world = World::spawn(rules, Options::default())?;
    let frames = EXPOSURE.min(second * STEPS_PER_SECOND / STEPS_A_FRAME);
    (0..second * STEPS_PER_SECOND - frames * STEPS_A_FRAME).for_each(|_| world.step());
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    let mut reel = Vec::new();
    for index in 1..=frames {
        for _ in 0..STEPS_A_FRAME {
            world.step();
            view.follow(observed(&world), 1.0 / STEPS_PER_SECOND as f32);
        }
        let (frame, file) =
            (view.frame(observed(&world), &mut mesh_cache), format!("{name}-{index}.frame"));
        fs::write(folder.join(&file), frame.to_bytes())?;
        let orbits = Vec::from_iter((index == frames).then_some(frame.camera.orbit));
        reel.push(
            json!({ "file": file, "orbits": orbits, "fieldOfView": frame.camera.field_of_view }),
        );
    }
    let file = root().join("worlds").join(name).join("picture.jpg");
    Ok(json!({ "file": file, "columns": 1, "cell": [1120, 630], "reel": reel }))
}
