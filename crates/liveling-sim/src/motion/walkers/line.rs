//! Lays out the places of a queue, so that it leaves room to get past it and away.

use super::{access, footing, navmesh};
use crate::motion::{Aim, solids};
use crate::space::occlusion;
use crate::world::World;
use glam::Vec2;
use liveling_formula::{Point, Row, direction_at};
use liveling_nav::{NavQuery, Sought, Spot};
use std::f32::consts::FRAC_PI_6;

/// The least radius that a place is made for: in metres, and in pixels.
const SMALLEST: [f32; 2] = [0.2, 6.0];
/// Places are this many radii apart, so that one more can pass between two.
const SPACING: f32 = 4.4;
/// The turns that the line tries, in twelfths of a full one.
const TURNS: [f32; 12] = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0, 5.0, -5.0, 6.0];
/// The numbers of places by which it tries to go on.
const STRIDES: [f32; 4] = [1.0, 2.0, 3.0, 4.0];

pub(crate) struct Places {
    /// From the head of the line. There are fewer than were asked for if it runs out of room.
    pub places: Vec<Point>,
    pub spacing: f32,
}

pub(crate) fn point_of(world: &World, aim: Aim) -> Option<Point> {
    match aim {
        Aim::Point(point) => point.point(),
        Aim::Being(id) => Some(footing::point(world, world.row(id)?)),
    }
}

/// The line starts in front of its `head`. It leaves a gap where it passes a doorway, and bends where it
/// must, but never back on itself. `row` is one who is to stand in it.
pub(crate) fn places(world: &World, row: Row, head: Aim, radius: f32, count: usize) -> Places {
    let radius = radius.max(SMALLEST[usize::from(world.rules.flat)]);
    let (spacing, mut places) = (SPACING * radius, Vec::<Point>::new());
    let Some(mut last) = point_of(world, head) else { return Places { places, spacing } };
    let served = if let Aim::Being(id) = head { world.row(id) } else { None };
    // There is room for one to be served, and to turn away.
    let first = served.map_or(0.0, |it| world.radius(it)) + 1.5 * spacing;
    let (mut way, mut outward) = (served.map_or(Vec2::Y, |it| world.heading(it)), None);
    while places.len() < count {
        let step = if places.is_empty() { first } else { spacing };
        let ways = TURNS.iter().map(|turn| direction_at(turn * FRAC_PI_6).rotate(way));
        let ways = ways
            .filter(|new| outward.is_none_or(|out: Vec2| new.dot(out).min(new.dot(way)) > -0.01));
        let found = [true, false].into_iter().find_map(|in_the_open| {
            let at = |way: Vec2, steps: f32| {
                Some((stand(world, row, last, way * step * steps, radius, in_the_open)?, way))
            };
            ways.clone().find_map(|way| STRIDES.into_iter().find_map(|steps| at(way, steps)))
        });
        let Some(found) = found else { break };
        (last, way) = found;
        outward.get_or_insert(way);
        places.push(last);
    }
    Places { places, spacing }
}

/// The place that lies so far from the last, if others can get by it: all round if it is
/// `in_the_open`, and otherwise on the side away from a wall. So no place is in a doorway.
fn stand(
    world: &World,
    row: Row,
    last: Point,
    by: Vec2,
    radius: f32,
    in_the_open: bool,
) -> Option<Point> {
    let at = last.at + by;
    let Some(mesh) = navmesh::mesh_of(world, row).filter(|_| world.kind(row).mover.routed) else {
        return (solids::open_point(world, row, at) == at).then_some(Point { at, ..last });
    };
    let query = NavQuery { mesh, passes: &|gate| access::passes(world, row, gate), blockers: &[] };
    let from = (last.at, last.height.unwrap_or(0.0));
    let is_near = |spot: Spot| {
        (mesh.height(spot) - from.1).abs() < by.length()
            && occlusion::is_way_clear(world, (spot.at, mesh.height(spot)), from)
    };
    let spot =
        mesh.nearest_where(Sought { at, height: from.1, sure: true }, radius, |_| true, is_near)?;
    let (lane, mut walls) = (3.0 * radius, Vec::new());
    query.walls_near(spot, lane, |toward, distance| walls.push((toward, distance)));
    let is_by_a_wall = || {
        let nearest = walls.iter().min_by(|one, other| one.1.total_cmp(&other.1));
        nearest.is_some_and(|near| {
            near.1 < radius && walls.iter().all(|wall| wall.0.dot(near.0) > 0.9)
        })
    };
    let fits =
        mesh.door_at(spot).is_none() && if in_the_open { walls.is_empty() } else { is_by_a_wall() };
    fits.then(|| Point { at: spot.at, height: last.height.map(|_| mesh.height(spot)) })
}
