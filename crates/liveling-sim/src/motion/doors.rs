//! Doors: whom each lets through, and how far it has swung.

use super::walkers::{footing, navmesh};
use crate::eval::Scope;
use crate::space::nearby;
use crate::world::{ChunkBuffers, World, select};
use glam::Vec2;
use liveling_formula::{Expr, Row, STEP};
use liveling_nav::Block;
use std::ops::ControlFlow::{Break, Continue};

/// The local in which `locked` finds the walker.
pub const WALKER: u16 = 0;
/// In metres.
pub const THICKNESS: f32 = 0.08;
/// Seconds in which a door swings wide open, and shut.
const SWINGING: [f32; 2] = [0.35, 0.8];
/// It opens for whoever will be at it in this many seconds.
const NOTICE: f32 = 0.6;
/// It notices nobody who is more metres than this from its ends.
const RANGE: f32 = 3.0;

/// A kind's `door`.
pub struct DoorRule {
    pub width: f32,
    pub height: f32,
    /// It stands open, to everyone, while this holds.
    pub open: Expr,
    /// It does not open for a walker for whom this holds.
    pub locked: Expr,
    pub opaque: bool,
}

fn rule(world: &World, row: Row) -> Option<&DoorRule> {
    let kind = world.rules.kinds.get(world.state.rows.kind.get(row.index())?.index())?;
    kind.door.as_ref().filter(|_| !world.is_carried(row))
}

/// The shape of a door when it is shut, with its floor as its bottom.
pub(crate) fn leaf(world: &World, row: Row) -> Option<Block> {
    let (door, bottom) = (rule(world, row)?, footing::floor_hint(world, row));
    Some(Block {
        centre: world.state.motion.position[row],
        axis: world.heading(row).perp(),
        half: Vec2::new(door.width, THICKNESS) / 2.0,
        round: false,
        bottom,
        top: bottom + door.height,
        opaque: door.opaque,
    })
}

pub(crate) fn admits(world: &World, row: Row, walker: Row) -> bool {
    rule(world, row).is_none_or(|door| {
        let scope = Scope { locals: &[world.id(walker).into()], of_door: true, ..world.scope(row) };
        scope.holds(&door.open) || !scope.holds(&door.locked)
    })
}

/// From 0 when it is shut to 1 when it is wide open. It is negative if it has swung against its facing.
pub fn swing(world: &World, row: Row) -> f32 {
    world.state.motion.swings.get(&row).copied().unwrap_or(0.0)
}

pub(crate) fn is_ajar(world: &World, row: Row) -> bool {
    swing(world, row) != 0.0
}

/// The way in which someone pushes a door, if anyone is in it or about to be.
fn push(world: &World, row: Row, leaf: &Block) -> Option<f32> {
    let (walkers, motion) = (world.rules.navigation.as_ref()?.walkers, &world.state.motion);
    let (range, mut way) = (Some(leaf.half.x + RANGE), None);
    let _ = nearby::near(
        world,
        world.state.rows.patch[row],
        walkers,
        leaf.centre,
        range,
        |walker, at| {
            let [offset, velocity] = [at - leaf.centre, motion.velocity[walker]]
                .map(|it| Vec2::new(it.dot(leaf.axis), it.dot(world.heading(row))));
            let gap = offset.y.abs() - world.radius(walker) - leaf.half.y;
            let closing = -velocity.y * offset.y.signum();
            let is_level = (footing::floor_hint(world, walker) - leaf.bottom).abs()
                < (leaf.top - leaf.bottom) / 2.0;
            let meets = |seconds: f32| (offset.x + velocity.x * seconds).abs() < leaf.half.x;
            let is_in = gap < 0.0 && meets(0.0);
            let is_on_threshold = || {
                let (mesh, spot) =
                    navmesh::mesh_of(world, walker).zip(footing::spot(world, walker))?;
                mesh.door_at(spot).filter(|&key| key == row.0 && closing > 0.0)
            };
            let comes = closing > 0.0 && gap < closing * NOTICE && meets(offset.y.abs() / closing)
                || is_on_threshold().is_some();
            if is_level && (is_in || comes && admits(world, row, walker)) {
                way = Some(-offset.y.signum());
                return Break(());
            }
            Continue(())
        },
    );
    way
}

/// Room for the doors that are not shut, each with how far it has swung.
#[derive(Default)]
pub struct NewSwings(ChunkBuffers<(Row, f32)>);

/// Swings each door one step toward open or shut.
pub(crate) fn swing_all(world: &mut World, NewSwings(swings): &mut NewSwings) {
    let Some(doors) =
        world.rules.navigation.as_ref().map(|it| it.doors).filter(|it| !it.is_empty())
    else {
        return;
    };
    let (is_door, span) = (doors.table(), world.span_of(doors));
    let kinds = &world.state.rows.kind[span.clone()];
    swings.gather(span.len(), |part, found| {
        let first = span.start + part.start;
        let swing = |at| found.extend(next_swing(world, Row::at(first + at)));
        select(&kinds[part], |kind| is_door[kind.index()], swing);
    });
    world.state.motion.swings = swings.iter().copied().collect();
}

fn next_swing(world: &World, row: Row) -> Option<(Row, f32)> {
    let (door, leaf, was) = (rule(world, row)?, leaf(world, row)?, swing(world, row));
    let is_held = Scope { of_door: true, ..world.scope(row) }.holds(&door.open);
    let is = match is_held.then_some(1.0).or_else(|| push(world, row, &leaf)) {
        Some(way) => {
            (was.abs() + STEP / SWINGING[0]).min(1.0).copysign(if was == 0.0 { way } else { was })
        }
        None => (was.abs() - STEP / SWINGING[1]).max(0.0).copysign(was),
    };
    (is != 0.0).then_some((row, is))
}
