//! Where a walker can get to: which doors and links let it through, and what counts as being there.

use super::spine::Spine;
use super::{footing, navmesh};
use crate::eval::Scope;
use crate::mind::activity;
use crate::motion::{Aim, doors};
use crate::space::occlusion;
use crate::world::World;
use glam::Vec2;
use liveling_formula::{Dice, Occupant, Point, Row};
use liveling_nav::{Gate, NavQuery, Sought, Spot, Tolerance};
use smallvec::SmallVec;

/// To reach another walker is to come within this many metres of touching.
const ARM_LENGTH: f32 = 0.15;
/// A goal that is off the mesh is reached from at most this many metres, beyond the walker's width.
const BESIDE: f32 = 1.0;
/// In metres.
const WIDEST_SOLID: f32 = 1000.0;

/// Whether a door, a piece of furniture or a link lets a walker through.
pub(crate) fn passes(world: &World, row: Row, gate: Gate) -> bool {
    let Some(navigation) = &world.rules.navigation else { return true };
    let users = match gate {
        Gate::Door(key) if is_furniture(world, Row(key)) => {
            return activity::uses(world, row, Row(key));
        }
        Gate::Door(key) => return doors::admits(world, Row(key), row),
        Gate::Link(key) => navigation.links[key as usize].2,
        Gate::Ledge => navigation.leapers,
    };
    // A host would not know how to carry its own body across.
    world.is(row, users) && world.hosted(row).is_none()
}

fn is_furniture(world: &World, row: Row) -> bool {
    let kind =
        world.state.rows.kind.get(row.index()).and_then(|it| world.rules.kinds.get(it.index()));
    kind.is_some_and(|kind| kind.mover.shape.furniture.is_some())
}

/// Where a `go` is bound.
#[derive(Clone, Copy)]
pub(crate) struct Destination {
    pub sought: Sought,
    pub velocity: Vec2,
    pub reach: f32,
}

impl Destination {
    /// `reach` is measured between middles.
    #[inline]
    pub fn of(world: &World, row: Row, aim: Aim, mut reach: f32) -> Option<Self> {
        let id = match aim {
            Aim::Point(point) => return Some(Self::at(world, row, point.point()?, reach)),
            Aim::Being(id) => id,
        };
        let (other, motion) = (world.row(id)?, &world.state.motion);
        let mut sought = Sought {
            at: motion.position[other],
            height: footing::floor_hint(world, other),
            sure: true,
        };
        if let Some(block) = navmesh::block(world, other) {
            // Its radius is in the reach already, and gives way to its true shape.
            (sought.at, reach) = (block.nearest(motion.position[row]), reach - world.radius(other));
            reach += Spine::of(world, row).map_or(0.0, |spine| spine.0[0].length());
        } else if let Some((leaf, mesh)) =
            doors::leaf(world, other).zip(navmesh::mesh_of(world, row))
        {
            let threshold = mesh.settings().radius + 2.0 * mesh.settings().cell_width;
            reach = reach.max(leaf.half.y + threshold);
        } else if world.kind(other).mover.routed && other != row {
            let offset = motion.position[other] - motion.position[row];
            let spines = [row, other].map(|it| Spine::of(world, it).unwrap_or_default());
            let lengths = offset.length() - spines[0].gap_to(spines[1], offset).length();
            reach = reach.max(world.radius(row) + world.radius(other) + lengths + ARM_LENGTH);
        }
        Some(Self { sought, velocity: motion.velocity[other], reach })
    }

    /// A point with no height is on whichever of its floors is nearest to the walker's.
    #[inline]
    pub fn at(world: &World, row: Row, Point { at, height }: Point, reach: f32) -> Self {
        let sought = Sought {
            at,
            height: height.unwrap_or_else(|| footing::floor_hint(world, row)),
            sure: height.is_some(),
        };
        Self { sought, velocity: Vec2::ZERO, reach }
    }

    fn is_clear_from(&self, world: &World, at: Vec2, height: f32) -> bool {
        let goal = if self.sought.sure { self.sought.height } else { height };
        occlusion::is_way_clear(world, (at, height), (self.sought.at, goal))
    }

    /// Whether a row is within its reach, with nothing between.
    #[inline]
    pub fn is_reached_by(&self, world: &World, row: Row) -> bool {
        let at = world.state.motion.position[row];
        let left = self.reach * self.reach - self.sought.at.distance_squared(at);
        left >= 0.0 && {
            let (own, settings) = (
                footing::floor_hint(world, row),
                world.rules.navigation.as_ref().map(|it| it.settings),
            );
            // What is on a table or a stair is as near as it is from above.
            let rise = ((self.sought.height - own).abs()
                - settings.map_or(0.0, |it| it.height / 2.0))
            .max(0.0);
            rise * rise <= left
                && !footing::is_aloft(world, row)
                && self.is_clear_from(world, at, own)
        }
    }

    /// Where a walker who sets out from this spot would arrive, if it can.
    pub fn arrival(&self, world: &World, query: NavQuery, from: Spot) -> Option<Spot> {
        // One who has done with a piece of furniture may leave it, but has no further business in it.
        let is_barred =
            |key: u32| is_furniture(world, Row(key)) && !(query.passes)(Gate::Door(key));
        let is_clear = &|spot: Spot| {
            !query.door_at(spot).is_some_and(is_barred)
                && self.is_clear_from(world, spot.at, query.height(spot))
        };
        let beside = BESIDE + 2.0 * (query.settings().radius + query.settings().cell_width);
        let tolerance = Tolerance { within: self.reach, beside, is_clear };
        query.arrival(from.polygon, self.sought, tolerance).or_else(|| {
            // What is inside a solid is reached at its edge, however wide that is.
            let is_inside = occlusion::is_in_block(world, self.sought.at, self.sought.height);
            let tolerance = Tolerance { beside: WIDEST_SOLID, ..tolerance };
            let is_off_mesh =
                || query.nearest_where(self.sought, beside, |_| true, is_clear).is_none();
            (is_inside && is_off_mesh())
                .then(|| query.arrival(from.polygon, self.sought, tolerance))?
        })
    }
}

impl Scope<'_> {
    /// A door's own formulas may ask what can be reached, and to them every door is open.
    fn passes(&self, row: Row, gate: Gate) -> bool {
        self.of_door && matches!(gate, Gate::Door(_)) || passes(self.world, row, gate)
    }

    /// Whether a row has a way to within so far of its aim. Whoever keeps to no mesh always has.
    pub(crate) fn reaches(&self, row: Row, aim: Aim, reach: f32) -> bool {
        let world = self.world;
        let Some(goal) = Destination::of(world, row, aim, reach) else { return false };
        let mesh = navmesh::mesh_of(world, row).filter(|_| world.kind(row).mover.routed);
        let Some(mesh) = mesh.filter(|_| !goal.is_reached_by(world, row)) else { return true };
        let query = NavQuery { mesh, passes: &|gate| self.passes(row, gate), blockers: &[] };
        footing::start(world, mesh, row)
            .is_some_and(|from| goal.arrival(world, query, from).is_some())
    }

    /// A point on a floor that the asker can walk to, or else on the largest island. Of several
    /// floors it takes the nearest to the point's own height, or any if it has none.
    pub(crate) fn walkable(&self, point: Point, dice: Dice) -> Option<Point> {
        let (world, asker) = (self.world, self.me.map(|me| me.row()));
        let Some(baked) = navmesh::baked(world) else { return Some(point) };
        let mesh = asker.and_then(|row| navmesh::mesh_of(world, row)).unwrap_or(baked.usual());
        let passes = &|gate| asker.is_none_or(|row| self.passes(row, gate));
        let from = asker
            .filter(|&row| world.kind(row).mover.routed)
            .and_then(|row| footing::start(world, mesh, row));
        let reach = from.map(|from| NavQuery { mesh, passes, blockers: &[] }.reach(from.polygon));
        // One who is being placed on a floor of their own choosing may be on any island.
        let chosen = asker.and_then(|row| footing::floor_to_be(world, row));
        let is_open = |spot: &Spot| {
            let usual = || chosen.is_some() || mesh.is_mainland(spot.polygon);
            mesh.door_at(*spot).is_none()
                && reach.as_ref().map_or_else(usual, |it| it.includes(spot.polygon))
        };
        let mut open = mesh.floors_at(point.at).filter(is_open).map(|spot| mesh.height(spot));
        let Some(level) = &world.level else { return open.next().map(|_| point) };
        let height = match chosen.or(point.height) {
            Some(near) => open
                .filter(|it| (it - near).abs() < mesh.settings().height)
                .min_by(|one, other| (one - near).abs().total_cmp(&(other - near).abs())),
            None => {
                let all: SmallVec<[f32; 4]> = open.collect();
                all.get(dice.with(Dice::name("floor")).below(all.len())).copied()
            }
        }?;
        Some(Point { height: Some(level.floor(point.at, height).unwrap_or(height)), ..point })
    }
}
