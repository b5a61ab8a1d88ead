//! The second pass: each walker takes a step that meets nobody.
//!
//! Avoidance alone ends in stalemate where there is no room to pass, so three manners are added.
//! Walkers keep to the right. One who is held up has those of lower rank back out of its way. One
//! whose goal is taken stops beside those who took it.

use super::following::{Desire, Mode};
use super::route::{Route, RouteStatus, Yielding};
use crate::motion::precision::moved;
use crate::motion::steering::{self, capped};
use crate::motion::{Limits, hosted};
use crate::space::{Entry, Layer, Navigation};
use crate::world::World;
use glam::Vec2;
use liveling_formula::{Row, STEP};
use liveling_nav::avoidance::{Avoidance, Encounter, Limit};
use liveling_nav::{NavMesh, Spot};
use std::ops::ControlFlow::Continue;

/// The most and the least seconds that a walker looks ahead.
const HORIZON: [f32; 2] = [0.25, 2.0];
/// The most while it is held up, since in a throng every longer look meets someone.
const JOSTLING: f32 = 0.4;
/// It leaves this many metres between bodies when it can.
const COMFORT: f32 = 0.03;
/// Bodies this many metres apart are next to one another.
const BESIDE: f32 = 0.3;
/// Seconds in which those who overlap aim to part.
const PARTING: f32 = 0.1;
/// An overlap of this many metres makes even one who stands step aside.
const SQUEEZED: f32 = 0.02;
/// Seconds in which a walker who is avoiding may close on a wall.
const WALL_HORIZON: f32 = 0.2;
/// The cosine and the sine of the turn to the right with which it starts to avoid.
const KEEP_RIGHT: Vec2 = Vec2::new(0.99, 0.141);
/// Steps of making little headway, after which a walker is held up.
pub(super) const STALL: u8 = 6;
/// Steps for which it backs out of the way.
const YIELD: u8 = 15;
/// Steps with no gain after which it gives up: with none but those who stand near it, and in a throng.
const PATIENCE: [u16; 2] = [300, 2700];
/// Steps with no gain after which it settles for a place beside those at its goal.
const CONTENT: u16 = 20;
/// The metres that count as a gain, or for a slower walker the metres that it wants in a second.
const GAIN: f32 = 0.05;

/// All that the second pass reads.
pub(super) struct Crowd<'a> {
    world: &'a World,
    mesh: &'a NavMesh,
    layer: &'a Layer,
    desires: &'a [Desire],
    notice: f32,
    headroom: f32,
    widest: f32,
}

/// What a walker found among its neighbours, besides the limits.
#[derive(Clone, Copy, Default)]
struct Neighbours {
    /// Whether someone next to it stands between it and its goal, at that goal.
    goal_taken: bool,
    /// Whether anyone that it notices is on the move.
    throng: bool,
    /// Whether it is next to someone who will not make room.
    fenced: bool,
    squeezed: bool,
    /// Whether it touches someone who is squeezed, and may be hemming them in.
    nudged: bool,
    yielding: Option<Yielding>,
}

/// How one walker's step went.
#[derive(Clone, Copy)]
pub(super) struct AvoidedStep {
    pub to: Spot,
    pub velocity: Vec2,
    /// The way to face.
    pub look: Option<Vec2>,
    /// Whether others kept it from making headway.
    held: bool,
    neighbours: Neighbours,
}

/// One walker, as the step begins.
struct Walker<'a> {
    row: Row,
    spot: Spot,
    velocity: Vec2,
    desire: &'a Desire,
    limits: Limits,
    horizon: f32,
}

impl<'a> Crowd<'a> {
    pub fn new(
        world: &'a World,
        (navigation, mesh): (&Navigation, &'a NavMesh),
        layer: &'a Layer,
        desires: &'a [Desire],
        widest: f32,
    ) -> Self {
        let (notice, headroom) = (navigation.notice, navigation.settings.height);
        Self { world, mesh, layer, desires, notice, headroom, widest }
    }

    /// Nothing for a row that is no walker. It reads only the grid and the desires.
    #[inline]
    pub fn step(&self, entry: &Entry, limits: &mut Avoidance) -> Option<AvoidedStep> {
        let (row, desire) = (entry.tag.row(), &self.desires[entry.tag.row().index()]);
        let spot = desire.spot?;
        let furthest = if desire.presses { JOSTLING } else { HORIZON[1] };
        // Whoever stands beyond its goal is not in its way.
        let horizon = (desire.left / desire.velocity.length().max(0.1)).clamp(HORIZON[0], furthest);
        let walker =
            Walker { row, spot, velocity: entry.velocity, desire, limits: desire.limits, horizon };
        let neighbours = self.look_round(&walker, limits);

        let avoids = desire.mode == Mode::Walking || neighbours.squeezed || neighbours.nudged;
        let hindered = avoids && !limits.allows(desire.velocity);
        let chosen =
            if hindered { self.avoid(&walker, &neighbours, limits) } else { desire.velocity };
        let (top_speed, grip) =
            (walker.limits.top_speed, hosted::grip(self.world, row, walker.limits));
        let velocity = capped(walker.velocity + capped(chosen - walker.velocity, grip), top_speed);
        let mut velocity = limits.safe(velocity, top_speed);
        let free = moved(spot.at, velocity, top_speed, self.world.now());
        let mut to = if velocity == Vec2::ZERO { spot } else { self.mesh.slide(spot, free) };
        if to.at != free {
            // A wall has turned the step, perhaps into someone.
            let share = limits.safe_share((to.at - spot.at) / STEP);
            if share < 1.0 {
                to = self.mesh.slide(spot, spot.at.lerp(to.at, share));
            }
            velocity = capped((to.at - spot.at) / STEP, top_speed);
        }

        let look = Some(desire.look).filter(|&look| look != Vec2::ZERO);
        let swerve = |look: Vec2| match hindered && chosen.dot(look) > 0.0 {
            true => (chosen + 0.25 * top_speed * look).normalize_or(look),
            false => look,
        };
        let headway = velocity.dot(desire.velocity) > 0.3 * desire.velocity.length_squared();
        // Targets differ on which zero `min` and `max` give, and adding one makes both positive.
        let velocity = velocity + Vec2::ZERO;
        Some(AvoidedStep {
            to,
            velocity,
            look: look.map(swerve),
            held: hindered && !headway,
            neighbours,
        })
    }

    #[inline]
    fn look_round(&self, walker: &Walker, limits: &mut Avoidance) -> Neighbours {
        let near =
            walker.desire.radius + self.widest + BESIDE.max(2.0 * walker.limits.top_speed * STEP);
        let range = if walker.desire.mode == Mode::Walking { self.notice.max(near) } else { near };
        let mut neighbours = Neighbours::default();
        limits.clear();
        let _ = self.layer.near(walker.spot.at, range, |entry| {
            let other = &self.desires[entry.tag.row().index()];
            let met = entry.tag.row() != walker.row && other.mode != Mode::Absent;
            if met && (other.storey - walker.desire.storey).abs() < self.headroom {
                self.meet(walker, (entry, other), limits, &mut neighbours);
            }
            Continue(())
        });
        neighbours
    }

    #[inline]
    fn meet(
        &self,
        walker: &Walker,
        (entry, other): (&Entry, &Desire),
        limits: &mut Avoidance,
        neighbours: &mut Neighbours,
    ) {
        let (offset, bodies) =
            (entry.position - walker.spot.at, walker.desire.radius + other.radius);
        let near = bodies + BESIDE.max(2.0 * walker.limits.top_speed * STEP);
        let clearance = bodies + COMFORT;
        neighbours.throng |= other.mode == Mode::Walking;
        // The smaller of two does the more of the avoiding.
        let share = if other.mode == Mode::Walking {
            (other.radius + COMFORT / 2.0) / clearance
        } else {
            1.0
        };
        if offset.length_squared() < near * near {
            let (toward, gap) = self.touch(walker, entry, other, neighbours);
            // Each may take half of the gap, so that they cannot meet whatever the other does.
            limits.hard.push(Limit { toward, most: gap.max(0.0) / (2.0 * STEP) });
            if gap <= COMFORT {
                let overlap = gap.min(if other.squeezed { -COMFORT } else { 0.0 });
                let parting = (overlap / PARTING).max(-walker.limits.top_speed);
                let carried =
                    entry.velocity.dot(toward).min(0.0) * f32::from(u8::from(share == 1.0));
                limits.soft.push(Limit { toward, most: share * parting + carried });
                return;
            }
        }
        if walker.desire.mode == Mode::Walking {
            let (velocities, horizon) = ([walker.velocity, entry.velocity], walker.horizon);
            limits.soft.push(Encounter { offset, velocities, clearance, share, horizon }.limit());
        }
    }

    /// Notes what a close neighbour means for a walker. Gives its direction, and the gap.
    fn touch(
        &self,
        walker: &Walker,
        entry: &Entry,
        other: &Desire,
        neighbours: &mut Neighbours,
    ) -> (Vec2, f32) {
        let (world, own, row) = (self.world, walker.desire, entry.tag.row());
        let (toward, apart) = (entry.position - walker.spot.at).normalize_and_length();
        let tie = || {
            steering::tie_break(world, walker.row.min(row))
                * if walker.row < row { 1.0 } else { -1.0 }
        };
        let toward = if apart > 0.0 { toward } else { tie() };
        let gap = apart - own.radius - other.radius;

        // Nobody moves a visitor, and a visitor moves nobody.
        let visitors = world.rules.kinds[world.rules.visitor.index()].family;
        neighbours.squeezed |=
            gap < -SQUEEZED && !world.is(walker.row, visitors) && !world.is(row, visitors);
        neighbours.nudged |= gap <= COMFORT && other.squeezed && !world.is(walker.row, visitors);
        neighbours.fenced |= other.mode != Mode::Walking;
        let to_goal = entry.position.distance(own.goal);
        let same_goal = other.settled && other.goal.distance(own.goal) < own.radius + other.radius;
        neighbours.goal_taken |= other.mode == Mode::Standing
            && (same_goal || to_goal < own.radius + other.radius)
            && to_goal < walker.spot.at.distance(own.goal);

        let onward = other.velocity.normalize_or_zero();
        let in_its_way = onward.dot(-toward) > 0.3 && onward.dot(own.look) < 0.8;
        let rank = neighbours.yielding.map_or(own.rank, |yielding| yielding.rank);
        if other.presses && in_its_way && other.rank <= rank && other.rank != own.patience.rank {
            let aside = onward.perp() * onward.perp_dot(-toward).signum();
            neighbours.yielding = Some(Yielding {
                away: (onward + aside).normalize(),
                rank: other.rank,
                steps: YIELD,
            });
        }
        (toward, gap)
    }

    fn avoid(&self, walker: &Walker, neighbours: &Neighbours, limits: &mut Avoidance) -> Vec2 {
        let (top_speed, route) = (walker.limits.top_speed, walker.desire.patience);
        self.mesh.walls_near(walker.spot, top_speed * WALL_HORIZON, |toward, distance| {
            limits.hard.push(Limit { toward, most: distance / WALL_HORIZON });
        });
        // Held up by one who stands, it tries well to one side, and later to the other.
        // In a throng it does so for one second in four, which breaks an arch at a door.
        let turn = match route.stalled {
            ..STALL => KEEP_RIGHT,
            _ if route.yields => Vec2::X,
            _ if !neighbours.fenced && route.waited / 30 % 4 != 3 => KEEP_RIGHT,
            _ if (route.waited / (PATIENCE[1] / 4)).is_multiple_of(2) => Vec2::new(0.34, 0.94),
            _ => Vec2::new(0.34, -0.94),
        };
        limits.choose(turn.rotate(walker.desire.velocity), top_speed)
    }
}

/// Brings a route up to date with how the step went.
#[inline]
pub(super) fn update_progress(
    route: &mut Route,
    desire: &Desire,
    step: &AvoidedStep,
    is_moving: bool,
) {
    let &AvoidedStep { neighbours, held, .. } = step;
    route.squeezed = neighbours.squeezed;
    match route.progress {
        RouteStatus::Walking if neighbours.goal_taken && route.waited >= CONTENT => {
            route.progress = RouteStatus::Gathered
        }
        RouteStatus::Walking => {
            route.stalled = if held {
                route.stalled.saturating_add(1).min(2 * STALL)
            } else {
                route.stalled.saturating_sub(1)
            };
            let goes_on = |it: Yielding| Some(Yielding { steps: it.steps.checked_sub(1)?, ..it });
            route.yielding = neighbours.yielding.or(route.yielding.and_then(goes_on));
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
            if route.waited > PATIENCE[1] {
                route.progress = RouteStatus::Blocked;
            }
        }
        RouteStatus::Gathered if !neighbours.goal_taken => route.set_out(),
        // Steering never gives up for good, so it tries again after a rest.
        RouteStatus::Blocked => match route.waited.checked_sub(PATIENCE[1] / 60) {
            Some(rest) => route.waited = rest,
            None => route.set_out(),
        },
        _ => {}
    }
}
