//! After the two passes: whether a walker is getting on, has gathered with others, or gives up.

use super::avoidance::{AvoidedStep, PATIENCE, STALL};
use super::following::Desire;
use super::route::{Route, RouteStatus, Yielding};
use liveling_nav::Blocker;

/// Steps with no gain after which it settles for a place beside those at its goal.
const CONTENT: u16 = 20;
/// How long it waits for one who stands in its way before it looks for another route. It counts as
/// patience does.
const DETOUR_AFTER: u16 = 300;
/// The most who stand in its way that it keeps in mind.
const MOST_BLOCKERS: usize = 4;
/// The metres that count as a gain, or for a slower walker the metres that it wants in a second.
const GAIN: f32 = 0.05;

/// Brings a route up to date with how the step went.
#[inline]
pub(super) fn update_progress(
    route: &mut Route,
    desire: &Desire,
    step: &AvoidedStep,
    is_moving: bool,
) {
    let &AvoidedStep { neighbours, held, .. } = step;
    let goes_on = |it: Yielding| Some(Yielding { steps: it.steps.checked_sub(1)?, ..it });
    route.yielding = neighbours.yielding.or(route.yielding.and_then(goes_on));
    route.squeezed = neighbours.squeezed;
    match route.progress {
        // One who has been asked to move no longer marks the place where it was going.
        RouteStatus::Arrived | RouteStatus::Gathered
            if route.yielding.is_some() && !desire.is_led =>
        {
            route.corners.clear();
            route.goal = step.to.at;
        }
        RouteStatus::Walking if neighbours.goal_taken && route.waited >= CONTENT => {
            route.progress = RouteStatus::Gathered;
        }
        RouteStatus::Walking => {
            route.stalled = if held {
                route.stalled.saturating_add(1).min(2 * STALL)
            } else {
                route.stalled.saturating_sub(1)
            };
            // Ground that it yields is not held against it.
            let gain = GAIN.min(desire.velocity.length().max(1e-4));
            if desire.route_left < route.best - gain || route.yielding.is_some() {
                (route.best, route.waited) = (desire.route_left, 0);
            }
            // One who turns or brakes slowly is not blocked while it comes round.
            let comes_round = is_moving && route.stalled == 0 && !neighbours.fenced;
            route.waited = route.waited.saturating_add(if neighbours.throng || comes_round {
                1
            } else {
                PATIENCE[1] / PATIENCE[0]
            });
            let is_new = |new: &Blocker| {
                route.blockers.iter().all(|known| known.at.distance(new.at) > 0.3 * new.radius)
            };
            if let Some(blocker) =
                neighbours.blocker.filter(|it| route.waited >= DETOUR_AFTER && is_new(it))
            {
                route.blockers.drain(..route.blockers.len().saturating_sub(MOST_BLOCKERS - 1));
                route.blockers.push(blocker);
            }
            if route.waited > PATIENCE[1] {
                route.progress = RouteStatus::Blocked;
            }
        }
        RouteStatus::Gathered if !neighbours.goal_taken && desire.is_led => route.set_out(),
        // Steering never gives up for good, so it tries again after a rest.
        RouteStatus::Blocked if desire.is_led => match route.waited.checked_sub(PATIENCE[1] / 60) {
            Some(rest) => route.waited = rest,
            None => route.set_out(),
        },
        _ => {}
    }
}
