//! The village's picture: two visitors meet on the walkway, and one of them waves.

use crate::shell::root;
use anyhow::{Context, Result};
use liveling_compiler::Source;
use liveling_engine::{Argument, Input, Options, STEPS_PER_SECOND, World, compile, observed};
use liveling_looks::{Looks, RECIPES};
use liveling_view::{Control, MeshCache, Orbit, View};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

pub const NAME: &str = "village";
const CAMERA: Orbit =
    Orbit { target: [-2.4, 1.75, 346.0], yaw: -0.06, pitch: 0.045, distance: 12.5 };
/// In radians.
const FIELD_OF_VIEW: f32 = 0.68;
/// The step at which the picture is taken, and how many before it are filmed.
const MOMENT: u32 = 34 * STEPS_PER_SECOND + 10;
const EXPOSURE: u32 = 50;

/// What the visitors do, by how many steps are left.
fn script(left: u32) -> Vec<Input> {
    let vector = |x, z| Argument::Vector(vec![x, z]);
    let join = |who, x, z| Input::new(who, "join").with("at", vector(x, z));
    let walk = |who, x, z| Input::new(who, "move").with("direction", vector(x, z));
    match left {
        EXPOSURE => vec![join("Ann", -3.7, 350.4), join("Bo", -7.9, 352.0)],
        45 => vec![walk("Ann", -0.15, 1.0), walk("Bo", 1.0, -0.25)],
        30 => vec![Input::new("Ann", "hail")],
        _ => Vec::new(),
    }
}

/// Writes the frames into `folder`, and gives the jobs that `develop.js` draws them by.
pub fn record(folder: &Path) -> Result<[Value; 2]> {
    let source = Source::shipped(NAME, liveling_worlds::FILES).context("no such world")?;
    let mut world = World::spawn(compile(&source, RECIPES)?, Options::default())?;
    let (mut view, mut mesh_cache, mut reel) =
        (View::new(observed(&world)), MeshCache::new(&Looks), Vec::new());
    for left in (0..=MOMENT).rev() {
        script(left).iter().try_for_each(|input| world.send(input).map(drop))?;
        world.step();
        view.follow(observed(&world), 1.0 / STEPS_PER_SECOND as f32);
        if left < EXPOSURE {
            view.control(observed(&world), Control::Take { orbit: CAMERA, pans: true, serial: 0 });
            let file = format!("village-{left}.frame");
            fs::write(
                folder.join(&file),
                view.frame(observed(&world), &mut mesh_cache).to_bytes(),
            )?;
            reel.push(json!({ "file": file, "fieldOfView": FIELD_OF_VIEW, "orbits": Vec::from_iter((left == 0).then_some(CAMERA)) }));
        }
    }
    let jobs =
        [("docs/pictures/village.jpg", [1600, 840]), ("worlds/village/picture.jpg", [960, 540])];
    Ok(jobs.map(|(file, cell)| json!({ "file": root().join(file), "columns": 1, "cell": cell, "reel": reel })))
}
