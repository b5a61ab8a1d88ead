//! Fits a world's fixed step to a game's frames.

use crate::{Being, Id, STEPS_PER_SECOND, World};
use glam::Vec3;
use liveling_formula::{Occupant, STEP};
use liveling_sim::world::position_key;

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
    /// By row.
    tracks: Vec<Option<LastMove>>,
}

/// Where someone was before and after the last step.
#[derive(Clone, Copy, Debug)]
struct LastMove {
    id: Id,
    key: [f32; 4],
    /// Nothing if it stood still, is new or was put there.
    before: Option<Placement>,
    after: Placement,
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

impl FixedStep {
    /// Lets a frame's seconds pass, and gives the number of steps that are then due. It is at most 8.
    pub fn advance(&mut self, seconds: f64) -> u32 {
        let owed = self.owed + seconds.max(0.0) * f64::from(STEPS_PER_SECOND);
        let due = (owed.min(MOST_AT_ONCE) + SLACK).floor();
        self.owed = if owed - due < 1.0 { owed - due } else { 0.0 };
        due as u32
    }

    /// Steps the world, and notes where everyone has got to.
    pub fn step(&mut self, world: &mut World) {
        world.step();
        for being in world.all() {
            let (row, key) = (being.row().index(), position_key(being));
            if row >= self.tracks.len() {
                self.tracks.resize(row + 1, None);
            }
            let was = self.tracks[row].filter(|it| it.id == being.id());
            // Its floor is not sought again unless it has moved.
            let position = was
                .filter(|it| it.key == key)
                .map_or_else(|| being.position(), |it| it.after.position);
            let after = Placement { position, heading: being.heading() };
            let is_leap = |from: &Placement| {
                Vec3::from(from.position).distance(position.into())
                    > 1.0 + 3.0 * STEP * being.speed()
            };
            let before = was.map(|it| it.after).filter(|it| *it != after && !is_leap(it));
            self.tracks[row] = Some(LastMove { id: being.id(), key, before, after });
        }
    }

    /// How far the frame is from the last step to the next, from 0 to 1.
    pub fn share(&self) -> f32 {
        self.owed.max(0.0) as f32
    }

    /// This share of the way through the last step. Whoever is new, or was put somewhere, is where it is now.
    #[inline]
    pub fn placement(&self, being: Being, share: f32) -> Placement {
        let track = self.tracks.get(being.row().index()).and_then(Option::as_ref);
        match track.filter(|it| it.id == being.id() && it.key == position_key(being)) {
            None => Placement { position: being.position(), heading: being.heading() },
            Some(LastMove { before: None, after, .. }) => *after,
            Some(LastMove { before: Some(before), after, .. }) => {
                let between =
                    |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), share);
                let heading =
                    between(before.heading, after.heading).normalize_or(after.heading.into());
                Placement {
                    position: between(before.position, after.position).into(),
                    heading: heading.into(),
                }
            }
        }
    }
}
