//! The gallery's pictures that need no composing: a world as its own camera shows it.

use crate::shell::{root, target};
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
    ("garden", 326),
    ("people", 3),
    ("pupil", 21),
];
/// The most frames before the picture: enough to build every body, and to lay the longest trail.
const EXPOSURE: u32 = 110;
const STEPS_A_FRAME: u32 = 3;

/// The name of the contact sheet of five minutes of the garden.
pub const WATCH: &str = "watch";

/// Writes the frames into `folder`, and gives the job that `develop.js` draws them by.
pub fn record((name, second): (&str, u32), folder: &Path) -> Result<Value> {
    let frames = EXPOSURE.min(second * STEPS_PER_SECOND / STEPS_A_FRAME);
    let start = second * STEPS_PER_SECOND - frames * STEPS_A_FRAME;
    let reel = film(name, start, [frames, STEPS_A_FRAME], |index| index == frames, folder)?;
    let file = root().join("worlds").join(name).join("picture.jpg");
    Ok(json!({ "file": file, "columns": 1, "cell": [1120, 630], "reel": reel }))
}

/// Likewise for 100 pictures, 3 s apart, of what the garden's director shows.
pub fn watch(folder: &Path) -> Result<Value> {
    let reel = film("garden", 1, [100, 3 * STEPS_PER_SECOND], |_| true, folder)?;
    let file = target().join("pictures").join(WATCH).with_extension("jpg");
    Ok(json!({ "file": file, "columns": 5, "cell": [400, 240], "reel": reel }))
}

/// Takes so many frames, so many steps apart, from a `start`. Those that are `shown` get drawn.
fn film(
    name: &str,
    start: u32,
    [frames, steps]: [u32; 2],
    shown: impl Fn(u32) -> bool,
    folder: &Path,
) -> Result<Vec<Value>> {
    let rules = super::loading::load(&format!("extends = '{name}'"))?;
    let mut world = World::spawn(rules, Options::default())?;
    (0..start).for_each(|_| world.step());
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    let mut reel = Vec::new();
    for index in 1..=frames {
        for _ in 0..steps {
            world.step();
            view.follow(observed(&world), 1.0 / STEPS_PER_SECOND as f32);
            view.animate(observed(&world), &mut mesh_cache);
        }
        let (frame, file) = (
            view.frame(observed(&world), &mut mesh_cache),
            format!("{name}-{start}-{index}.frame"),
        );
        fs::write(folder.join(&file), frame.to_bytes())?;
        let orbits = Vec::from_iter(shown(index).then_some(frame.camera.orbit));
        reel.push(
            json!({ "file": file, "orbits": orbits, "fieldOfView": frame.camera.field_of_view }),
        );
    }
    Ok(reel)
}
