//! Every clip that the garden plays, as a strip of frames. `repertoire.toml` has a short person and
//! a tall one take each opportunity in turn.

use crate::shell::{root, target};
use anyhow::{Context, Result, ensure};
use glam::Vec3;
use liveling_engine::{Being, Id, Options, STEPS_PER_SECOND, World, observed};
use liveling_looks::Looks;
use liveling_view::{Control, MeshCache, Orbit, View};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

pub const NAME: &str = "repertoire";
const SHOTS: u64 = 5;
/// Steps for which bodies are posed before a strip, and for which meshes are sent before the first.
const LEAD_IN: u64 = 20;
/// A clip that plays for fewer steps is only on its way to another.
const SHORTEST: u64 = 25;
const PATIENCE: u64 = 3600 * STEPS_PER_SECOND as u64;

/// One person playing one clip, between two steps.
struct Strip {
    who: Id,
    clip: String,
    steps: [u64; 2],
}

/// The first time that whoever is `filmed` plays each clip in each activity, until the event `wrap`.
fn strips(mut world: World) -> Result<Vec<Strip>> {
    let (mut strips, mut seen) = (Vec::new(), Vec::new());
    let (mut playing, mut since) = (None, 0);
    while !world.events().any(|event| event.name() == "wrap") {
        ensure!(world.steps() < PATIENCE, "the event `wrap` never comes");
        world.step();
        let filmed = world.beings().find(|being| being.number("filmed") == Some(1.0));
        let now = filmed
            .and_then(|it| Some((it.id(), it.clip()?.to_owned(), it.activity().map(String::from))));
        if now == playing {
            continue;
        }
        let steps = [std::mem::replace(&mut since, world.steps()), world.steps()];
        let over = std::mem::replace(&mut playing, now);
        if let Some(over) = over.filter(|it| steps[1] - steps[0] >= SHORTEST && !seen.contains(it))
        {
            strips.push(Strip { who: over.0, clip: over.1.clone(), steps });
            seen.push(over);
        }
    }
    Ok(strips)
}

/// From `view_from` radians round from the front, with room for a partner who is near.
fn camera(world: &World, being: Being) -> Orbit {
    let ([east, _, south], at) = (being.heading(), Vec3::from(being.position()));
    let others = being.scene().filter(|&id| id != being.id()).filter_map(|id| world.get(id));
    let near = others.map(|other| Vec3::from(other.position())).find(|it| it.distance(at) < 2.0);
    let target = (at.midpoint(near.unwrap_or(at)) + Vec3::Y * 0.95).into();
    let yaw = east.atan2(south) + being.number("view_from").unwrap_or(0.0) as f32;
    Orbit { target, yaw, pitch: 0.14, distance: 4.4 }
}

/// Writes the frames of these `clips`, or with none of all, into `folder`, and gives the job that
/// `develop.js` draws them by.
pub fn record(clips: &[&str], folder: &Path) -> Result<Value> {
    let text = fs::read_to_string(root().join("xtask/src/pictures/repertoire.toml"))?;
    let rules = super::loading::load(&text)?;
    let mut world = World::spawn(rules.clone(), Options::default())?;
    let (mut view, mut mesh_cache, mut reel) =
        (View::new(observed(&world)), MeshCache::new(&Looks), Vec::new());
    let mut strips = strips(World::spawn(rules, Options::default())?)?;
    for clip in clips {
        ensure!(strips.iter().any(|strip| strip.clip == *clip), "no strip has the clip `{clip}`");
    }
    strips.retain(|strip| clips.is_empty() || clips.contains(&&*strip.clip));
    for Strip { who, clip, steps: [start, end] } in strips {
        let shots: Vec<_> =
            (0..SHOTS).map(|it| start + (end - start) * (2 * it + 1) / (2 * SHOTS)).collect();
        while world.steps() < end {
            world.step();
            view.follow(observed(&world), 1.0 / STEPS_PER_SECOND as f32);
            if world.steps() + LEAD_IN < start {
                continue;
            }
            let being = world.get(who).context("the person has gone")?;
            let orbit = camera(&world, being);
            view.control(observed(&world), Control::Take { orbit, pans: true, serial: 0 });
            let is_shot = shots.contains(&world.steps());
            let sends_meshes = reel.len() as u64 <= LEAD_IN || world.steps() == start;
            if !is_shot && !sends_meshes {
                view.animate(observed(&world), &mut mesh_cache);
                continue;
            }
            let file = format!("{NAME}-{}.frame", world.steps());
            fs::write(
                folder.join(&file),
                view.frame(observed(&world), &mut mesh_cache).to_bytes(),
            )?;
            let caption = format!("{clip}, {}", being.name());
            reel.push(json!({ "file": file, "orbits": Vec::from_iter(is_shot.then_some(orbit)), "caption": caption }));
        }
    }
    let file = target().join("pictures").join(NAME).with_extension("jpg");
    Ok(json!({ "file": file, "columns": 2 * SHOTS, "cell": [200, 220], "reel": reel }))
}
