//! Finds a moment of a real world, and records a view's frames of it for the viewer to draw.

use crate::shell::root;
use anyhow::{Context, Result};
use liveling_compiler::Source;
use liveling_engine::{Being, Id, Options, Rules, STEPS_PER_SECOND, World, compile, observed};
use liveling_looks::{Looks, RECIPES};
use liveling_view::{Control, MeshCache, Orbit, View};
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

/// A view opens this many steps early, so that every body is built and every spring has settled.
const LEAD_IN: u64 = 45;
/// How long to look for a moment in one seed, and in how many.
const PATIENCE: (u64, u64) = (600 * STEPS_PER_SECOND as u64, 20);

/// One being at one step of one seed.
#[derive(Clone, Copy)]
pub struct Moment {
    pub seed: u64,
    pub step: u64,
    pub being: Id,
}

/// One picture of a [`Moment`].
#[derive(Clone, Copy)]
pub struct Shot {
    /// Steps after the moment.
    pub after: u64,
    /// Gives the camera from where the being is by then.
    pub camera: fn(Being) -> Orbit,
}

pub struct Recorder {
    rules: Arc<Rules>,
    sheet: &'static str,
    folder: PathBuf,
    frames: usize,
}

impl Recorder {
    /// Reads the world's own files from disk. Frames go into `folder`, named after the `sheet`.
    pub fn new(world: &str, sheet: &'static str, folder: PathBuf) -> Result<Self> {
        let shipped = Source::shipped(world, liveling_worlds::FILES).context("no such world")?;
        let read = |(path, _): &(String, String)| {
            Ok((path.clone(), fs::read_to_string(root().join("worlds").join(path))?))
        };
        let files = shipped.files().iter().map(read).collect::<Result<_>>()?;
        let rules = compile(&Source::new(world, files, liveling_worlds::FILES), RECIPES)?;
        Ok(Self { rules, sheet, folder, frames: 0 })
    }

    /// Goes on with the world of these files.
    pub fn stage(&mut self, files: Vec<(String, String)>) -> Result<()> {
        self.rules = compile(&Source::new(self.sheet, files, liveling_worlds::FILES), RECIPES)?;
        Ok(())
    }

    pub fn spawn(&self, seed: u64) -> Result<World> {
        Ok(World::spawn(self.rules.clone(), Options::default().with_seed(seed))?)
    }

    /// The first moment at which some being passes a test.
    pub fn find(&self, test: impl Fn(&World, Being) -> bool) -> Result<Moment> {
        for seed in 1..=PATIENCE.1 {
            let mut world = self.spawn(seed)?;
            for step in 1..=PATIENCE.0 {
                world.step();
                let found = world.beings().find(|&being| step > LEAD_IN && test(&world, being));
                if let Some(being) = found {
                    return Ok(Moment { seed, step, being: being.id() });
                }
            }
        }
        anyhow::bail!("that never happens in {}", self.rules.name())
    }

    /// The moment with the highest score, of `every` so many steps early in the first `seeds`.
    pub fn best(
        &self,
        seeds: u64,
        every: u64,
        score: impl Fn(&World, Being) -> f32,
    ) -> Result<Moment> {
        let mut best = (f32::MIN, None);
        for seed in 1..=seeds {
            let mut world = self.spawn(seed)?;
            for step in 1..=PATIENCE.0 / 2 {
                world.step();
                for being in world.beings().filter(|_| step > LEAD_IN && step % every == 0) {
                    let points = score(&world, being);
                    if points > best.0 {
                        best = (points, Some(Moment { seed, step, being: being.id() }));
                    }
                }
            }
        }
        best.1.context("no moment scored")
    }

    /// Each frame that the viewer must receive, with the cameras from which to draw it.
    pub fn record(&mut self, moment: Moment, shots: &[Shot]) -> Result<Vec<Value>> {
        let mut world = self.spawn(moment.seed)?;
        (0..moment.step - LEAD_IN).for_each(|_| world.step());
        let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
        let mut reel = Vec::new();
        let last = moment.step + shots.iter().map(|shot| shot.after).max().unwrap_or(0);
        while world.steps() < last {
            world.step();
            view.follow(observed(&world), 1.0 / STEPS_PER_SECOND as f32);
            let being = world.get(moment.being).context("the being has gone")?;
            // From further back, the view poses all that any of the shots can see.
            let orbit = Orbit { distance: 9.0, ..(shots[0].camera)(being) };
            view.control(observed(&world), Control::Take { orbit, pans: true, serial: 0 });
            self.frames += 1;
            let file = format!("{}-{}.frame", self.sheet, self.frames);
            fs::write(
                self.folder.join(&file),
                view.frame(observed(&world), &mut mesh_cache).to_bytes(),
            )?;
            let due = shots.iter().filter(|shot| moment.step + shot.after == world.steps());
            let orbits: Vec<Orbit> = due.map(|shot| (shot.camera)(being)).collect();
            reel.push(json!({ "file": file, "orbits": orbits }));
        }
        Ok(reel)
    }
}
