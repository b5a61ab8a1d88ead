//! Bodies that a host moves.
//!
//! They go through the step like any other, so that they steer, follow routes and give way. The
//! velocity that comes of it is then kept as their wish, and they stay where they were reported.

use super::steering::capped;
use super::{Goal, LARGEST_LIMIT, Limits};
use crate::mind::LANDED;
use crate::world::{Id, Row, STEP, Tick, World};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// What the engine knows of a body beyond its place and velocity along the ground.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hosted {
    /// The height of the host's ground under it. Without one it is on the engine's.
    floor: Option<f32>,
    pub altitude: f32,
    pub climb: f32,
    /// When it was last reported. Nothing before the first report, or while it is carried.
    reported: Option<Tick>,
    /// The velocity that it asked for in the last step.
    pub wanted: Vec2,
}

impl Hosted {
    pub fn is_sound(&self) -> bool {
        let Self { floor, altitude, climb, wanted, .. } = *self;
        [floor.unwrap_or(0.0), altitude, climb, wanted.x, wanted.y].iter().all(|n| n.abs() < 1e12)
    }
}

/// What a host says of a body.
pub(crate) struct Report {
    pub at: Vec2,
    /// Of its feet, altitude included.
    pub height: Option<f32>,
    pub altitude: f32,
    /// Along the ground, and upward.
    pub velocity: Option<(Vec2, Option<f32>)>,
    pub heading: Option<Vec2>,
}

impl World {
    #[inline]
    pub(crate) fn hosted(&self, row: Row) -> Option<&Hosted> {
        self.state.hosted.get(&row)
    }

    /// The height of the host's ground under a row, or under whoever carries it.
    pub(crate) fn hosted_floor(&self, row: Row) -> Option<f32> {
        self.hosted(self.state.hands.holder[row].map_or(row, Id::row))?.floor
    }

    /// The most that a walker's velocity changes in a step. A host's bodies have their own inertia,
    /// so they ask at once for all that they want.
    #[inline]
    pub(super) fn grip(&self, row: Row, limits: Limits) -> f32 {
        if self.hosted(row).is_some() { 4.0 * LARGEST_LIMIT } else { limits.top_force * STEP }
    }

    /// Takes in a report. It reads nothing from the grid, which may wait for the rest of them.
    pub(crate) fn report(&mut self, row: Row, report: Report) {
        let Report { at, height, altitude, velocity, heading } = report;
        let (now, before) = (self.now(), *self.state.hosted.entry(row).or_default());
        if self.state.hands.holder[row].is_some() {
            self.state.hosted.insert(row, Hosted::default());
            return;
        }
        let (was, floor) = (self.state.motion.position[row], height.map(|it| it - altitude));
        let (faced, at) = (self.heading(row), self.land.confine(at, 0.0));
        self.set_down(row, at, floor);

        let motion = &mut self.state.motion;
        let moved = motion.position[row] - was;
        let (seen, seen_climb) = match before.reported.map(|then| now.since(then) as f32) {
            None => (Vec2::ZERO, 0.0),
            Some(0.0) => (motion.velocity[row], before.climb),
            Some(seconds) => (moved / seconds, (altitude - before.altitude) / seconds),
        };
        let (along, climb) = velocity.unwrap_or((seen, None));
        motion.velocity[row] = capped(along, LARGEST_LIMIT);
        heading.inspect(|&heading| motion.bearing[row].heading = heading);
        let climb = if altitude > 0.0 { climb.unwrap_or(seen_climb) } else { 0.0 };
        let hosted = Hosted { floor, altitude, climb, reported: Some(now), ..before };
        self.state.hosted.insert(row, hosted);

        self.disturb(self.state.rows.kind[row]);
        let shifted = moved != Vec2::ZERO || self.heading(row) != faced || floor != before.floor;
        if shifted {
            self.locomotion.memo[row].clear_until = Tick(0);
            self.note_solid(row);
        }
        // The next report must find the new mesh, as it would in a restored world.
        if shifted && self.rules.navigation.as_ref().is_some_and(|it| self.is(row, it.fixed)) {
            self.sense();
        }
        let lands = before.altitude > 0.0 && altitude == 0.0;
        if lands && !self.rules.listeners[LANDED.index()].is_empty() {
            self.sense();
            self.notify(LANDED, &[self.id(row)], now);
        }
    }

    /// Makes the engine move a body again, from the nearest point where it can stand.
    pub(crate) fn hand_back(&mut self, row: Row) {
        if self.state.hosted.remove(&row).is_some() && self.state.hands.holder[row].is_none() {
            self.place(row, self.state.motion.position[row]);
        }
    }

    /// Takes back the step that each of these bodies has just made in these new columns.
    pub(super) fn hold_back(
        &mut self,
        position: &mut [Vec2],
        velocity: &mut [Vec2],
        wake: &mut [Tick],
    ) {
        let (motion, next) = (&self.state.motion, self.state.now.next());
        for (&row, hosted) in &mut self.state.hosted {
            let at = row.index();
            hosted.wanted = velocity[at];
            (position[at], velocity[at]) = (motion.position[row], motion.velocity[row]);
            // Any report may be the one in which it arrives.
            if matches!(motion.intent[row].goal, Goal::Reach(_)) {
                wake[at] = wake[at].min(next);
            }
        }
    }
}
