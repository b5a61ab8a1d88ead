//! Walking round solids, and never through them.

use super::walkers::navmesh;
use super::{Aim, SteeringMemo};
use crate::space::nearby;
use crate::world::World;
use glam::Vec2;
use liveling_formula::{Occupant, Point, Row};
use smallvec::SmallVec;
use std::ops::ControlFlow::Continue;

/// Seconds at top speed over which a walker looks ahead for solids.
pub(super) const LOOK_AHEAD: f32 = 0.7;
/// Seconds at top speed for which a way can be known to be clear.
const HORIZON: f32 = 4.0;
/// A detour passes this much further out than it must.
pub(super) const BERTH: f32 = 1.06;

/// The solids around one mover, each grown by the mover's own radius.
#[derive(Default)]
pub(crate) struct Obstacles(SmallVec<[(Vec2, f32); 4]>);

impl Obstacles {
    /// A radius of 0 stands for none.
    pub fn at_most_one(centre: Vec2, radius: f32) -> Self {
        Self(SmallVec::from_buf_and_len([(centre, radius); 4], usize::from(radius > 0.0)))
    }

    /// The direction to take toward a goal `distance` away: along the tangent of the first solid
    /// that is in the way.
    pub fn detour(&self, from: Vec2, direction: Vec2, distance: f32) -> Vec2 {
        let (mut first, mut way) = (distance, direction);
        for &(centre, radius) in &self.0 {
            let from_goal = centre.distance(from + direction * distance);
            let berth = (radius * BERTH).min(from_goal);
            let toward = centre - from;
            let (ahead, aside) = (direction.dot(toward), direction.perp_dot(toward));
            // There is no way round to a goal that is inside.
            if from_goal < radius * 0.999 || ahead <= 0.0 || aside.abs() >= berth {
                continue;
            }
            let entry = ahead - (berth * berth - aside * aside).sqrt() + 0.01 * radius;
            if entry < first {
                let sin = (berth / toward.length()).min(1.0);
                let turn =
                    Vec2::new((1.0 - sin * sin).sqrt(), if aside > 0.0 { -sin } else { sin });
                (first, way) = (entry, turn.rotate(toward.normalize_or(direction)));
            }
        }
        way
    }

    /// The point moved out of each solid, or nothing if that leaves it inside another.
    pub fn push_out(&self, mut point: Vec2) -> Option<Vec2> {
        for &(centre, radius) in &self.0 {
            if point.distance_squared(centre) < radius * radius {
                point = centre + (point - centre).normalize_or(Vec2::X) * radius;
            }
        }
        self.0
            .iter()
            .all(|&(centre, radius)| point.distance(centre) >= radius * 0.999)
            .then_some(point)
    }
}

fn solids_around(
    world: &World,
    row: Row,
    at: Vec2,
    reach: f32,
    mut visit: impl FnMut(Vec2, f32, f32),
) {
    if world.rules.solids.is_empty() || world.kind(row).mover.hover.is_some() {
        return;
    }
    let (own, asker) = (world.radius(row), (world.state.rows.patch[row], Some(row)));
    let _ = nearby::solids_near(world, asker, at, reach + own, |centre, radius| {
        let gap = centre.distance(at) - radius - own;
        if gap < reach {
            visit(centre, radius + own, gap);
        }
        Continue(())
    });
}

/// It notes the nearest in the memo, with how far it can go before another may be near.
#[inline(never)]
pub(super) fn search_for_obstacles(world: &World, row: Row, memo: &mut SteeringMemo) -> Obstacles {
    let top_speed = world.state.motion.limits[row].top_speed;
    let (mut obstacles, at) = (Obstacles::default(), world.state.motion.position[row]);
    let (near, far) = (LOOK_AHEAD * top_speed, HORIZON * top_speed);
    let (mut least, mut next) = (far, far);
    memo.beside = (Vec2::ZERO, 0.0);
    solids_around(world, row, at, far, |centre, radius, gap| {
        next = next.min(gap.max(least));
        if gap < least {
            (least, memo.beside) = (gap, (centre, radius));
        }
        if gap <= near {
            obstacles.0.push((centre, radius));
        }
    });
    memo.clearing = (at, (next - near).max(0.0));
    obstacles
}

/// The nearest point at which this row can stand.
pub(crate) fn open_point(world: &World, row: Row, at: Vec2) -> Vec2 {
    let at = world.land.confine(at, world.radius(row));
    if world.is(row, world.rules.solids) || world.kind(row).mover.routed {
        // Solids may overlap one another, and the mesh keeps a walker out of them.
        return at;
    }
    let mut obstacles = Obstacles::default();
    solids_around(world, row, at, 0.0, |centre, radius, _| obstacles.0.push((centre, radius)));
    world.land.confine(obstacles.push_out(at).unwrap_or(at), world.radius(row))
}

/// A point is moved to where this row can stand.
pub(crate) fn open_aim(world: &World, row: Row, aim: Aim) -> Aim {
    match aim {
        Aim::Point(value) if let Some(point) = value.point() => {
            Aim::Point(Point { at: open_point(world, row, point.at), ..point }.into())
        }
        aim => aim,
    }
}

/// The distance between middles at which a row is `within` so far of its aim. Nearness to a solid
/// is the gap between the two.
pub(crate) fn reach_to(world: &World, row: Row, aim: Aim, within: f32) -> f32 {
    match aim {
        Aim::Being(id) if world.row(id).is_some_and(|it| world.is(it, world.rules.solids)) => {
            within + (world.radius(id.row()) + world.radius(row))
        }
        _ => within,
    }
}

/// If this row is a solid or a door, notes that it has come, gone, moved or changed size.
pub(crate) fn note_solid(world: &mut World, row: Row) {
    if world.is(row, world.rules.solids) {
        world.widest_solid = world.widest_solid.max(world.radius(row));
        // The grid has it where it was until this step is over.
        world.state.motion.solids_unsettled = 2;
    }
    navmesh::note_change(world, row);
}
