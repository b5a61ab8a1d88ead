//! The town's pictures: the square by day and by night, and both floors of the inn.

use super::reel::Recorder;
use crate::shell::root;
use anyhow::{Context, Result, ensure};
use glam::Vec3;
use liveling_engine::{Being, STEPS_PER_SECOND, observed};
use liveling_looks::Looks;
use liveling_view::{Control, MeshCache, Operator, Orbit, View};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

pub const NAME: &str = "town";
/// In radians.
const FIELD_OF_VIEW: f32 = 0.75;
/// The steps that are filmed before each picture, in which every body is built.
const EXPOSURE: u64 = 70;
const SQUARE: Orbit = Orbit { target: [-1.5, 2.0, -2.0], yaw: 0.42, pitch: 0.1, distance: 13.5 };
/// Each one's second, what someone in the inn is doing if the roof is lifted off them, and its camera.
const SHOTS: [(u64, Option<&str>, Orbit); 4] = [
    (452, None, SQUARE),
    (685, None, SQUARE),
    (
        615,
        Some("carouse"),
        Orbit { target: [-1.0, 0.8, -15.5], yaw: 0.5, pitch: 0.72, distance: 10.0 },
    ),
    (
        880,
        Some("sleep"),
        Orbit { target: [-1.5, 3.3, -14.5], yaw: 2.6, pitch: 0.75, distance: 9.0 },
    ),
];

/// Writes the frames into `folder`, and gives the jobs that `develop.js` draws them by.
pub fn record(folder: &Path) -> Result<[Value; 2]> {
    let (recorder, mut mesh_cache) =
        (Recorder::new(NAME, NAME, folder.into())?, MeshCache::new(&Looks));
    let mut reels = Vec::new();
    for (second, indoors, camera) in SHOTS {
        let (mut world, mut reel) = (recorder.spawn(1)?, Vec::new());
        (0..second * u64::from(STEPS_PER_SECOND) - EXPOSURE).for_each(|_| world.step());
        let mut view = View::new(observed(&world));
        let is_there = |it: &Being| Vec3::from(it.position()).distance(camera.target.into()) < 4.0;
        let subject = indoors.map(|doing| {
            world
                .beings()
                .filter(is_there)
                .find(|it| it.activity() == Some(doing))
                .context("nobody is at that")
        });
        let subject = subject.transpose()?.map(|it| it.id().number());
        view.control(observed(&world), Control::Select(subject));
        for left in (0..EXPOSURE).rev() {
            world.step();
            view.follow(observed(&world), 1.0 / STEPS_PER_SECOND as f32);
            // From further back, the view poses all that the picture can see.
            let orbit = Orbit { distance: 25.0, ..camera };
            view.control(
                observed(&world),
                Control::Take { orbit, pans: subject.is_none(), serial: 0 },
            );
            let (mut frame, file) = (
                view.frame(observed(&world), &mut mesh_cache),
                format!("town-{second}-{left}.frame"),
            );
            ensure!(
                left > 0 || subject.is_none() || frame.camera.cutaway.is_some(),
                "at {second} s the roof is on"
            );
            (frame.selected, frame.camera.operator) = (None, Operator::Director);
            fs::write(folder.join(&file), frame.to_bytes())?;
            reel.push(json!({ "file": file, "fieldOfView": FIELD_OF_VIEW, "orbits": Vec::from_iter((left == 0).then_some(camera)) }));
        }
        reels.push(reel);
    }
    Ok([
        json!({ "file": root().join("docs/pictures/town.jpg"), "columns": 2, "cell": [900, 520], "reel": reels.concat() }),
        json!({ "file": root().join("worlds/town/picture.jpg"), "columns": 1, "cell": [960, 540], "reel": reels[0] }),
    ])
}
