//! A mind's output, as a host reads it.

use super::Pending;
use crate::extension::{Arguments, Signature};
use crate::motion::walkers::footing;
use crate::motion::{Aim, Goal};
use crate::world::{Being, World};
use liveling_formula::{Id, Point};
use std::fmt;
use std::ops::RangeBounds;

/// All that a being asks of its body, as of the last step.
///
/// The engine carries it out, unless the host has [reported](crate::Input::report) that body.
/// Vectors are laid out as a [position](Being::position) is.
#[derive(Clone, Copy)]
pub struct Intent<'a>(Being<'a>);

impl<'a> Being<'a> {
    /// What it asks of its body.
    pub fn intent(self) -> Intent<'a> {
        Intent(self)
    }
}

impl<'a> Intent<'a> {
    fn asked(self) -> crate::motion::Intent {
        self.0.world.state.motion.intent[self.0.row]
    }

    fn locate(self, aim: Aim) -> Option<[f32; 3]> {
        let Being { world, row } = self.0;
        match aim {
            Aim::Being(id) => world.get(id).map(Being::position),
            Aim::Point(point) => {
                let Point { at, height } = point.point()?;
                let floor = || footing::floor_beside(world, row, at, footing::floor_of(world, row));
                Some(world.spatial(at, height.unwrap_or_else(floor)))
            }
        }
    }

    /// The velocity that it wants along the ground, after its route, its steering and giving way.
    pub fn velocity(self) -> [f32; 3] {
        let Being { world, row } = self.0;
        let own = world.state.motion.velocity[row];
        world.spatial(world.hosted(row).map_or(own, |hosted| hosted.wanted), 0.0)
    }

    /// The unit vector that it wants to face along now. It turns no faster than its kind's `turn`.
    pub fn heading(self) -> [f32; 3] {
        self.0.heading()
    }

    /// Where a `go` step is taking it, for a host that finds its own routes.
    pub fn goal(self) -> Option<[f32; 3]> {
        let Goal::Reach(aim) = self.asked().goal else { return None };
        self.locate(aim)
    }

    /// The share of its top speed that a `go` step or a visitor's keys ask for, and otherwise 0.
    pub fn pace(self) -> f32 {
        match self.asked().goal {
            Goal::Reach(_) | Goal::Along(_) => self.asked().pace,
            Goal::Stand | Goal::Face(_) => 0.0,
        }
    }

    /// The height of a jump, after the one step in which it leaves the ground.
    pub fn jump(self) -> Option<f32> {
        let Being { world, row } = self.0;
        let jump = world.state.motion.jump[row];
        let is_new = jump.speed > 0.0 && jump.began.next() == world.now();
        is_new.then(|| jump.speed * jump.speed / (2.0 * world.rules.gravity))
    }

    /// The point on the ground that it looks at, or the position of whom it [watches](Self::watches).
    pub fn gaze(self) -> Option<[f32; 3]> {
        self.locate(self.asked().gaze?)
    }

    /// The being or thing that it looks at.
    pub fn watches(self) -> Option<Id> {
        let Aim::Being(id) = self.asked().gaze? else { return None };
        self.0.world.get(id).map(Being::id)
    }

    /// The registered steps that it has under way, at most one of each name. See also [`Being::clip`].
    pub fn actions(self) -> impl Iterator<Item = Action<'a>> {
        let (world, id) = (self.0.world, self.0.id());
        actions(world, (id, 0)..=(id, u16::MAX))
    }
}

fn actions(world: &World, keys: impl RangeBounds<(Id, u16)>) -> impl Iterator<Item = Action<'_>> {
    let open = world.state.cues.pending.range(keys).filter(|it| it.1.succeeded.is_none());
    open.map(move |(&(being, step), pending)| {
        let signature = &world.rules.extensions.steps[usize::from(step)].signature;
        Action { world, being, signature, pending }
    })
}

impl World {
    /// The registered steps that anyone has under way.
    pub fn actions(&self) -> impl Iterator<Item = Action<'_>> {
        actions(self, ..)
    }
}

impl fmt::Debug for Intent<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Intent").field("velocity", &self.velocity()))
            .field("heading", &self.heading())
            .field("jump", &self.jump())
            .field("gaze", &self.gaze())
            .field("actions", &self.actions().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}

/// A registered step that is under way. [`Input::finish`](crate::Input::finish) ends it, and if the
/// being breaks off it is simply gone.
#[derive(Clone, Copy)]
pub struct Action<'a> {
    world: &'a World,
    being: Id,
    signature: &'a Signature,
    pending: &'a Pending,
}

impl<'a> Action<'a> {
    /// Who takes it.
    pub fn being(self) -> Id {
        self.being
    }

    /// Tells it from every other run of a step in this world.
    pub fn serial(self) -> u64 {
        self.pending.serial
    }

    /// The name that it was registered under.
    pub fn name(self) -> &'a str {
        &self.signature.name
    }

    /// What its `with` gave as it began.
    pub fn arguments(self) -> Arguments<'a> {
        Arguments { world: self.world, signature: self.signature, values: &self.pending.arguments }
    }

    /// Whether it began in the last step.
    pub fn is_new(self) -> bool {
        self.pending.began.next() == self.world.now()
    }

    /// Seconds since it began.
    pub fn elapsed(self) -> f64 {
        self.world.now().since(self.pending.began)
    }
}

impl fmt::Debug for Action<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("Action").field("name", &self.name()))
            .field("arguments", &self.arguments())
            .finish_non_exhaustive()
    }
}
