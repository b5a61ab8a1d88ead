//! Queues for a seat: who is next, and where each stands meanwhile.
//!
//! One who finds a target full walks to the end of its line, and takes a ticket on getting there.

use super::{SEAT, TARGET, activity};
use crate::motion::walkers::{following, footing, line};
use crate::motion::{Aim, Goal, Movement};
use crate::world::{World, WorldMut};
use liveling_formula::{ActivityId, Point, Row, Value};

/// The ticket of one who is still on the way to the line.
pub(crate) const COMING: u64 = u64::MAX;
/// Seconds between two looks at how the line stands.
pub(super) const LOOK_EVERY: f64 = 0.4;
/// One who is this many places' length from the end of the line has joined it.
const JOINING: f32 = 1.0;

/// Each ticket with its holder, in order.
pub(crate) type Line = Vec<(u64, Row)>;

pub(crate) enum Turn {
    Waits,
    Served,
    /// Its target has gone, or cannot be got to.
    Lost,
    /// Its time in the schedule is up.
    Over,
}

pub(super) fn line(world: &World, activity: ActivityId, target: Value) -> &[(u64, Row)] {
    world.queues.get(&(activity, target.0)).map_or(&[], Vec::as_slice)
}

fn entry(world: &World, row: Row) -> Option<((ActivityId, u64), u64)> {
    let task = world.state.minds.task[row].as_ref()?;
    Some(((task.activity?, task.locals[usize::from(TARGET)].0), task.ticket?))
}

/// Lists a row in its line, if its task has a ticket.
pub(super) fn enter(world: &mut World, row: Row) {
    if let Some((key, ticket)) = entry(world, row) {
        let line = world.queues.entry(key).or_default();
        if let Err(place) = line.binary_search(&(ticket, row)) {
            line.insert(place, (ticket, row));
        }
    }
}

pub(super) fn leave(world: &mut World, row: Row) {
    let Some((key, _)) = entry(world, row) else { return };
    let line = world.queues.entry(key).or_default();
    line.retain(|member| member.1 != row);
    if line.is_empty() {
        world.queues.remove(&key);
    }
}

fn set_ticket(world: &mut World, row: Row, ticket: Option<u64>) {
    leave(world, row);
    world.state.minds.task[row].iter_mut().for_each(|task| task.ticket = ticket);
    enter(world, row);
}

/// How many are ahead of a row in its line, and whether it has got there. Nothing if it is in none.
pub(crate) fn standing(world: &World, row: Row) -> Option<(usize, bool)> {
    let (key, ticket) = entry(world, row)?;
    let ahead =
        world.queues.get(&key)?.iter().filter(|&&other| other < (ticket, row) && other.0 != COMING);
    Some((ahead.count(), ticket != COMING))
}

/// Gives a queueing row the free seat if it is next, and otherwise sends it to its place.
pub(super) fn attend(world: &mut WorldMut, row: Row) -> Turn {
    let Some((((id, target), _), (ahead, has_joined))) =
        entry(world, row).zip(standing(world, row))
    else {
        return Turn::Served;
    };
    let (target, is_being) = (Value(target), world.rules.activities[id.index()].target_is_being);
    let head = if is_being { target.id().map(Aim::Being) } else { Some(Aim::Point(target)) };
    let Some(head) = head.filter(|&head| world.locate(head).is_some()) else { return Turn::Lost };
    if let Some(seat) = activity::free_seat(world, id, target).filter(|_| ahead == 0) {
        set_ticket(world, row, None);
        world.state.minds.task[row]
            .iter_mut()
            .for_each(|task| task.locals[SEAT] = f64::from(seat).into());
        activity::restore_claim(world, row);
        world.state.motion.intent[row].goal = Goal::Stand;
        return Turn::Served;
    }
    let widest =
        line(world, id, target).iter().map(|member| world.radius(member.1)).fold(0.0, f32::max);
    let line::Places { places, spacing } = line::places(world, row, head, widest, ahead + 1);
    let (own, status) = (footing::point(world, row), world.state.motion.status[row]);
    // With no room for it in the line, it joins from near the end and waits there.
    let (place, is_own) = (places.last().copied(), places.len() == ahead + 1);
    let end = place.or_else(|| line::point_of(world, head));
    let slack = spacing * if is_own { JOINING } else { 3.0 * JOINING };
    if !has_joined
        && (end.is_none_or(|end| end.distance(own) < slack)
            || status == Movement::Arrived && is_bound_for(world, row, end))
    {
        let ticket = world.now().0;
        set_ticket(world, row, Some(ticket));
        return attend(world, row);
    }
    if !has_joined && status.is_stuck() {
        return Turn::Lost;
    }
    let goal = if has_joined {
        place.filter(|it| is_own && it.distance(own) > spacing / 4.0)
    } else {
        end
    };
    let next = places.iter().rev().nth(1).map_or(head, |&it| Aim::Point(it.into()));
    if goal.is_none() {
        world.state.motion.intent[row].goal = Goal::Face(next);
    } else if !is_bound_for(world, row, goal) || status.is_stuck() {
        let pace = world.kind(row).mover.walk;
        let intent = &mut world.state.motion.intent[row];
        (intent.goal, intent.pace, intent.reach) =
            (Goal::Reach(Aim::Point(goal.into())), pace, spacing / 8.0);
        following::set_out(world, row);
    }
    Turn::Waits
}

fn is_bound_for(world: &World, row: Row, point: Option<Point>) -> bool {
    world.state.motion.intent[row].goal == Goal::Reach(Aim::Point(point.into()))
}
