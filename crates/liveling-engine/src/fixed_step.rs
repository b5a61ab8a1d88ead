//! Fits a world's fixed step to a game's frames.

use crate::{Being, Id, STEPS_PER_SECOND, World};
use glam::Vec3;
use liveling_formula::{Occupant, STEP};

/// After a frame that is longer than so many steps, the world falls behind instead of catching up.
const MOST_AT_ONCE: f64 = 8.0;
/// In steps. It keeps rounding from putting off one that is just due.
const SLACK: f64 = 1e-4;

/// Says how many steps each frame is owed, and where to draw everyone between two steps.
///
/// ```text
/// for _ in 0..clock.advance(seconds) { clock.step(&mut world); /* read its events */ }
/// for being in world.beings() { draw(clock.placement(being, clock.share())); }
/// ```
#[derive(Clone, Debug, Default)]
pub struct FixedStep {
    /// The part of a step that has passed since the last.
    owed: f64,
    /// Where everyone was before that step, by row.
    before: Vec<Option<(Id, Placement)>>,
}

/// Where to draw a being or a thing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// As [`Being::position`].
    pub position: [f32; 3],
    /// As [`Being::heading`].
    pub heading: [f32; 3],
}

impl Placement {
    fn of(being: Being) -> Self {
        Self { position: being.position(), heading: being.heading() }
    }
}

impl FixedStep {
    /// Lets a frame's seconds pass, and gives the number of steps that are then due. It is at most 8.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        let owed = self.owed + seconds.max(0.0) * f64::from(STEPS_PER_SECOND);
        let due = (owed.min(MOST_AT_ONCE) + SLACK).floor();
        self.owed = if owed - due < 1.0 { owed - due } else { 0.0 };
        due as u32
    }

    /// Steps the world, and remembers where everyone was.
    pub fn step(&mut self, world: &mut World) {
        for being in world.all() {
            let row = being.row().index();
            self.before.resize(self.before.len().max(row + 1), None);
            self.before[row] = Some((being.id(), Placement::of(being)));
        }
        world.step();
    }

    /// How far the frame is from the last step to the next, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.owed.max(0.0) as f32
    }

    /// This share of the way through the last step. Whoever is new, or was put somewhere, is where it is now.
    pub fn placement(&self, being: Being, share: f32) -> Placement {
        let (now, before) =
            (Placement::of(being), self.before.get(being.row().index()).copied().flatten());
        let Some((_, was)) = before.filter(|it| it.0 == being.id()) else { return now };
        let (from, to) = (Vec3::from(was.position), Vec3::from(now.position));
        if from.distance(to) > 1.0 + 3.0 * STEP * being.speed() {
            return now;
        }
        let heading = Vec3::from(was.heading)
            .lerp(now.heading.into(), share)
            .normalize_or(now.heading.into());
        Placement { position: from.lerp(to, share).into(), heading: heading.into() }
    }
}
