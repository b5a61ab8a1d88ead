//! Daily schedules: what a being is to do at each hour, and where.

use super::chooser::{self, Choice};
use super::{activity, planner};
use crate::eval::Scope;
use crate::motion::walkers::footing;
use crate::motion::{self, Aim};
use crate::space::{nearby, occlusion};
use crate::world::{DAY, World, WorldMut, hour_text};
use glam::Vec2;
use liveling_formula::{ActivityId, Expr, Occupant, Point, Row, Symbol, Tick, direction_at};
use rustc_hash::FxHashSet;

/// How many spots round a place are tried for one who is put there.
const SPOTS_TRIED: u32 = 400;
/// In radians. Turns of it fill a disc evenly.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub struct Schedule {
    pub symbol: Symbol,
    /// By their hours. The last goes on past midnight, until the first.
    pub slots: Vec<Slot>,
}

pub struct Slot {
    /// Seconds after midnight.
    pub from: f64,
    /// Without one, the time is free.
    pub activity: Option<ActivityId>,
    /// In place of the activity's own target.
    pub at: Option<Expr>,
}

/// A kind's `schedule`.
pub struct Hours {
    /// Gives the name of one.
    pub follows: Expr,
    /// By how much of the date a being's hours are later than the schedule's.
    pub late: Option<Expr>,
}

/// The slot that a being is in.
pub(crate) struct Appointment<'a> {
    schedule: &'a Schedule,
    pub slot: &'a Slot,
    /// Its own first and last time of day for it.
    hours: [f64; 2],
    pub ends: Tick,
}

pub(crate) fn current(world: &World, row: Row) -> Option<Appointment<'_>> {
    let Hours { follows, late } = world.kind(row).hours.as_ref()?;
    // With its own dice, a roll gives one being the same answer every time.
    let scope = Scope { dice: Some(world.own_dice(row)), ..world.scope(row) };
    let name = scope.eval(follows);
    let schedule = world.rules.schedules.iter().find(|it| name == it.symbol.into())?;
    let (late, day) = (late.as_ref().map_or(0.0, |late| scope.number(late)), DAY as f64);
    let (hour, slots) = ((world.time_of_day() - late).rem_euclid(day), &schedule.slots);
    let next = slots.partition_point(|slot| slot.from <= hour);
    let (slot, until) = (slots[..next].last().or(slots.last())?, slots[next % slots.len()].from);
    let left = if until > hour { until - hour } else { until + day - hour };
    let ends = world.now().after(left / world.rules.clock.pace).max(world.now().next());
    Some(Appointment { schedule, slot, hours: [slot.from + late, until + late], ends })
}

pub(crate) fn activity(world: &World, row: Row) -> Option<Symbol> {
    Some(world.rules.activities[current(world, row)?.slot.activity?.index()].symbol)
}

impl Appointment<'_> {
    pub fn words(&self, world: &World) -> String {
        let doing =
            self.slot.activity.map(|id| world.text(world.rules.activities[id.index()].symbol));
        format!(
            "It is {}. The schedule `{}` has {} from {} to {}.",
            hour_text(world.time_of_day()),
            world.text(self.schedule.symbol),
            doing.map_or("free time".into(), |doing| format!("`{doing}`")),
            hour_text(self.hours[0]),
            hour_text(self.hours[1]),
        )
    }
}

/// After a gap: whoever has a place in a schedule is there, and at it.
pub(crate) fn put_everyone_in_place(world: &mut WorldMut) {
    if world.rules.schedules.is_empty() {
        return;
    }
    nearby::rebuild(world);
    let (walkers, mut taken) =
        (world.rules.kinds_where(|kind| kind.mover.moves), FxHashSet::default());
    for row in world.rows_of(walkers).collect::<Vec<_>>() {
        let is_free = world.state.minds.task[row].is_none() && world.scene_of(row).is_none();
        let is_own = world.hosted(row).is_none() && !world.is_carried(row);
        let Some((choice, at)) = destination(world, row).filter(|_| is_free && is_own) else {
            continue;
        };
        let spot = free_spot(world, row, at, &mut taken);
        motion::place(world, row, spot);
        world.state.motion.velocity[row] = Vec2::ZERO;
        if planner::is_ready(&world.scope(row), choice.activity) {
            activity::begin(world, row, choice, world.now());
        }
    }
}

fn destination(world: &World, row: Row) -> Option<(Choice, Point)> {
    let Appointment { slot, ends, .. } = current(world, row)?;
    let (id, scope) = (slot.activity?, world.scope(row));
    let (target, score) = planner::best_target(&scope, (id, slot.at.as_ref()), true).ok()?;
    let at = match target.id().filter(|_| world.rules.activities[id.index()].target_is_being) {
        Some(id) => footing::point(world, id.row()),
        None => world.locate(Aim::Point(target)).and(target.point())?,
    };
    let score = chooser::scheduled_score(world, id, score);
    Some((Choice { ends, ..Choice::new(id, target, Some(score)) }, at))
}

/// The first spot of a spiral round a point that is on the same side of every wall, and in a cell
/// that is not `taken`, nor next to one.
fn free_spot(world: &mut WorldMut, row: Row, at: Point, taken: &mut FxHashSet<[i32; 3]>) -> Point {
    motion::place(world, row, at);
    let (middle, floor, radius) =
        (footing::point(world, row), footing::floor_of(world, row), world.radius(row));
    let cell = |at: Vec2| [at.x / radius, floor / 2.0, at.y / radius].map(|it| it.round() as i32);
    let is_free = |at: &Vec2| {
        let [x, y, z] = cell(*at);
        let mut around = (-2..=2).flat_map(|east| {
            (-2..=2).map(move |south| [x.saturating_add(east), y, z.saturating_add(south)])
        });
        !around.any(|cell| taken.contains(&cell))
            && occlusion::can_be_pushed(world, (middle.at, floor), (*at, floor))
    };
    let mut spiral = (0..SPOTS_TRIED).map(|turn| {
        middle.at + direction_at(turn as f32 * GOLDEN_ANGLE) * radius * (turn as f32).sqrt()
    });
    let spot = spiral.find(is_free).unwrap_or(middle.at);
    taken.insert(cell(spot));
    Point { at: spot, ..middle }
}
