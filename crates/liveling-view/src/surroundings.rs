//! Finds the solids near a person, which their limbs keep out of.

use crate::ObservedBeing;
use crate::pose_cache::PosedBody;
use glam::{Quat, Vec3, Vec3Swizzles};
use liveling_anim::{Part, Solid};
use liveling_formula::Id;

/// No limb is further from its body's origin than so many statures, in one who lies, and in one who only walks.
const REACH: [f32; 2] = [1.15, 0.4];

/// Those who may be in someone's way, from west to east.
#[derive(Default)]
pub(super) struct Neighbours {
    /// Each with where it is, and how far it reaches from there.
    all: Vec<(Vec3, f32, Id)>,
    widest: f32,
}

impl Neighbours {
    /// What is carried is in nobody's way.
    pub fn new<'a>(bodies: impl Iterator<Item = (ObservedBeing<'a>, &'a PosedBody)>) -> Self {
        let free =
            bodies.filter(|(being, body)| being.holder().is_none() && !body.solids.is_empty());
        let mut all: Vec<_> = free
            .map(|(being, body)| (Vec3::from(being.position()), body.reach, being.id()))
            .collect();
        all.sort_by(|one, other| one.0.x.total_cmp(&other.0.x));
        Self { widest: all.iter().map(|it| it.1).fold(0.0, f32::max), all }
    }

    /// Fills `solids`, in the space of a person who stands `at` a point with a `heading`, and who
    /// `acts` or else only walks.
    pub fn gather<'a>(
        &self,
        (at, heading): (Vec3, f32),
        (stature, acts): (f32, bool),
        posed: impl Fn(Id) -> Option<&'a PosedBody>,
        solids: &mut Vec<Solid>,
    ) {
        let (reach, back) = (stature * REACH[usize::from(!acts)], Quat::from_rotation_y(-heading));
        let first = self.all.partition_point(|it| it.0.x < at.x - reach - self.widest);
        let strip = self.all[first..].iter().take_while(|it| it.0.x < at.x + reach + self.widest);
        let near = strip
            .filter(|it| it.0.xz().distance_squared(at.xz()) < (reach + it.1) * (reach + it.1));
        let is_near = |solid: &&Solid| {
            let level = at.with_y(solid.centre.y.clamp(at.y, at.y + stature));
            solid.part != Part::Loose && solid.is_within(level, reach)
        };
        let all = near.filter_map(|it| posed(it.2)).flat_map(|other| &other.solids);
        solids.extend(all.filter(is_near).map(|solid| solid.moved(back, back * -at)));
    }
}
