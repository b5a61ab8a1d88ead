//! Those near enough to a camera to be drawn, filmed or told of. It bounds the work of a view.

use crate::{Observed, ObservedBeing};
use glam::Vec2;
use liveling_formula::{Id, Occupant};

/// The most beings and things in a neighbourhood.
const ROOM: usize = 300;
/// How far past the middle of its patch, in patches, a camera goes before another is its own.
const STRAY: f32 = 0.65;

#[derive(Default)]
pub(super) struct Neighbourhood {
    /// In order.
    ids: Vec<Id>,
    /// Whether it is the whole world.
    whole: bool,
    /// The patch that the camera is over.
    pub patch: u32,
    /// The point that it was gathered round.
    pub centre: Vec2,
}

impl Neighbourhood {
    /// Finds those nearest to a point on the ground.
    pub fn gather(&mut self, world: Observed, centre: Vec2) {
        let land = &world.land;
        self.centre = centre;
        if ((centre - land.centre(self.patch)) / land.patch_size()).abs().max_element() > STRAY {
            self.patch = land.patch_at(centre);
        }
        let positions = &world.state.motion.position;
        self.ids.clear();
        self.ids.extend(world.all().map(|being| being.id()));
        self.whole = self.ids.len() <= ROOM;
        if !self.whole {
            // The bits of a positive number are in the same order as the number.
            let distance = |id: &Id| positions[id.row()].distance_squared(centre).to_bits();
            // A flat world draws everyone, so there the room is for those who have news.
            let is_inert = |id: &Id| world.rules.flat && !world.kind(id.row()).mover.moves;
            self.ids.select_nth_unstable_by_key(ROOM, |id| (is_inert(id), distance(id)));
            self.ids.truncate(ROOM);
        }
        self.ids.sort_unstable();
    }

    /// Whether gathering is cheap enough for every step.
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    pub fn holds(&self, id: Id) -> bool {
        self.whole || self.ids.binary_search(&id).is_ok()
    }

    pub fn members<'a>(&self, world: Observed<'a>) -> impl Iterator<Item = ObservedBeing<'a>> {
        self.ids.iter().filter_map(move |&id| world.get(id))
    }
}
