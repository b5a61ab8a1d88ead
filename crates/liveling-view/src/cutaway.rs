//! Lifts the roof and the floors above off whoever is filmed indoors.

use crate::sightlines::Sightlines;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_anim::Part;
use liveling_nav::Level;
use serde::Serialize;

/// In metres: the highest that a ceiling is above a head, and that walls are left standing above the floor.
const CEILING: f32 = 12.0;
const WALLS: f32 = 2.3;
/// The cut is this many metres under the ceiling, if that leaves as many over the head.
const CLEARANCE: f32 = 0.15;
/// One comes indoors when there is a ceiling this many metres away on all sides, which a beam or an arch is not.
const AROUND: f32 = 0.6;

/// What is left out of the picture: all that is above a height, within a circle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cutaway {
    /// The x and z of the circle's middle, with that height as its y.
    pub at: [f32; 3],
    /// The circle's radius.
    pub radius: f32,
}

impl Cutaway {
    /// Whether a point is left out.
    pub(super) fn hides(&self, point: Vec3) -> bool {
        point.y > self.at[1] && point.xz().distance(Vec3::from(self.at).xz()) < self.radius
    }

    /// For one who stands on a `floor` with their head at a point, and who `was_indoors` or not.
    pub(super) fn over(
        sight: &Sightlines,
        head: Vec3,
        floor: f32,
        was_indoors: bool,
    ) -> Option<Self> {
        let lowest = ceiling(sight, head)?;
        let mut around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        let is_covered =
            |way: Vec2| ceiling(sight, head + (way * AROUND).extend(0.0).xzy()).is_some();
        let height = (lowest.at[1] - CLEARANCE).min(floor + WALLS).max(head.y + 2.0 * CLEARANCE);
        let at = Vec3::from(lowest.at).with_y(height).into();
        (was_indoors || around.all(is_covered)).then_some(Self { at, ..lowest })
    }
}

/// The lowest thing above a point, with the circle that the building it is part of lies in.
fn ceiling(sight: &Sightlines, from: Vec3) -> Option<Cutaway> {
    let (world, to) = (sight.world, from + Vec3::Y * CEILING);
    // A level that is not drawn is only the ground and the buildings, each of which is cut by itself.
    let is_drawn = |_: &&Level| {
        world.presentation.level.iter().all(|it| it.model.is_some() || !it.plain.is_empty())
    };
    let built = world.rules.level.as_ref().filter(is_drawn).map(|level| {
        let walked = level.ray(from, to).map(|(share, _)| from.y + share * CEILING);
        let is_above = |[least, most]: &&[Vec3; 2]| {
            least.y > from.y && from.xz().clamp(least.xz(), most.xz()) == from.xz()
        };
        let trimmings = world.presentation.level.iter().flat_map(|art| &art.trimmings);
        let height = trimmings.filter(is_above).map(|it| it[0].y).chain(walked).reduce(f32::min)?;
        let [least, most] = level.bounds();
        Some(Cutaway {
            at: least.midpoint(most).with_y(height).into(),
            radius: least.distance(most),
        })
    });
    let roofs = sight.bodies.iter().filter(|it| it.0.is_thing()).filter_map(|(thing, body)| {
        let firm = body.solids.iter().filter(|solid| solid.part == Part::Firm);
        let above = firm.filter_map(|solid| solid.ray(from, to, 0.05)).reduce(f32::min)?;
        let at = Vec3::from(thing.position()).with_y(from.y + above).into();
        Some(Cutaway { at, radius: body.cached.body.radius + CLEARANCE })
    });
    roofs.chain(built.flatten()).min_by(|one, other| one.at[1].total_cmp(&other.at[1]))
}
