//! The second pass: each walker takes a step that meets nobody.
//!
//! Avoidance alone ends in stalemate where there is no room to pass, so three manners are added.
//! Walkers keep to the right. One who is held up has those of lower rank back out of its way. One
//! whose goal is taken stops beside those who took it.

use super::route::{Progress, Route, Yielding};
use super::wish::{Manner, Wish};
use crate::motion::Limits;
use crate::motion::precision::moved;
use crate::motion::steering::capped;
use crate::navigation::avoidance::{Avoidance, Encounter, Limit};
use crate::navigation::{NavMesh, Spot};
use crate::space::{Entry, Layer, Navigation};
use crate::world::{Row, STEP, World};
use glam::Vec2;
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
    wishes: &'a [Wish],
    notice: f32,
    headroom: f32,
    widest: f32,
}

/// What a walker found among its neighbours, besides the limits.
#[derive(Clone, Copy, Default)]
struct Company {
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
pub(super) struct Passage {
    pub to: Spot,
    pub velocity: Vec2,
    /// The way to face.
    pub look: Option<Vec2>,
    /// Whether others kept it from making headway.
    held: bool,
    company: Company,
}

/// One walker, as the step begins.
struct Walker<'a> {
    row: Row,
    spot: Spot,
    velocity: Vec2,
    wish: &'a Wish,
    limits: Limits,
    horizon: f32,
}

impl<'a> Crowd<'a> {
    pub fn new(
        world: &'a World,
        (navigation, mesh): (&Navigation, &'a NavMesh),
        layer: &'a Layer,
        wishes: &'a [Wish],
        widest: f32,
    ) -> Self {
        let (notice, headroom) = (navigation.notice, navigation.settings.height);
        Self { world, mesh, layer, wishes, notice, headroom, widest }
    }

    /// Nothing for a row that is no walker. It reads only the grid and the wishes.
    #[inline]
    pub fn step(&self, entry: &Entry, limits: &mut Avoidance) -> Option<Passage> {
        let (row, wish) = (entry.tag.row(), &self.wishes[entry.tag.row().index()]);
        let spot = wish.spot?;
        let furthest = if wish.presses { JOSTLING } else { HORIZON[1] };
        // Whoever stands beyond its goal is not in its way.
        let horizon = (wish.left / wish.velocity.length().max(0.1)).clamp(HORIZON[0], furthest);
        let walker =
            Walker { row, spot, velocity: entry.velocity, wish, limits: wish.limits, horizon };
        let company = self.look_round(&walker, limits);

        let avoids = wish.manner == Manner::Walking || company.squeezed || company.nudged;
        let hindered = avoids && !limits.allows(wish.velocity);
        let chosen = if hindered { self.avoid(&walker, &company, limits) } else { wish.velocity };
        let (top_speed, grip) = (walker.limits.top_speed, self.world.grip(row, walker.limits));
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

        let look = Some(wish.look).filter(|&look| look != Vec2::ZERO);
        let swerve = |look: Vec2| match hindered && chosen.dot(look) > 0.0 {
            true => (chosen + 0.25 * top_speed * look).normalize_or(look),
            false => look,
        };
        let headway = velocity.dot(wish.velocity) > 0.3 * wish.velocity.length_squared();
        // Targets differ on which zero `min` and `max` give, and adding one makes both positive.
        let velocity = velocity + Vec2::ZERO;
        Some(Passage { to, velocity, look: look.map(swerve), held: hindered && !headway, company })
    }

    #[inline]
    fn look_round(&self, walker: &Walker, limits: &mut Avoidance) -> Company {
        let near =
            walker.wish.radius + self.widest + BESIDE.max(2.0 * walker.limits.top_speed * STEP);
        let range =
            if walker.wish.manner == Manner::Walking { self.notice.max(near) } else { near };
        let mut company = Company::default();
        limits.clear();
        let _ = self.layer.near(walker.spot.at, range, |entry| {
            let other = &self.wishes[entry.tag.row().index()];
            let met = entry.tag.row() != walker.row && other.manner != Manner::Absent;
            if met && (other.storey - walker.wish.storey).abs() < self.headroom {
                self.meet(walker, (entry, other), limits, &mut company);
            }
            Continue(())
        });
        company
    }

    #[inline]
    fn meet(
        &self,
        walker: &Walker,
        (entry, other): (&Entry, &Wish),
        limits: &mut Avoidance,
        company: &mut Company,
    ) {
        let (offset, bodies) = (entry.position - walker.spot.at, walker.wish.radius + other.radius);
        let near = bodies + BESIDE.max(2.0 * walker.limits.top_speed * STEP);
        let clearance = bodies + COMFORT;
        company.throng |= other.manner == Manner::Walking;
        // The smaller of two does the more of the avoiding.
        let share = if other.manner == Manner::Walking {
            (other.radius + COMFORT / 2.0) / clearance
        } else {
            1.0
        };
        if offset.length_squared() < near * near {
            let (toward, gap) = self.touch(walker, entry, other, company);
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
        if walker.wish.manner == Manner::Walking {
            let (velocities, horizon) = ([walker.velocity, entry.velocity], walker.horizon);
            limits.soft.push(Encounter { offset, velocities, clearance, share, horizon }.limit());
        }
    }

    /// Notes what a close neighbour means for a walker. Gives its direction, and the gap.
    fn touch(
        &self,
        walker: &Walker,
        entry: &Entry,
        other: &Wish,
        company: &mut Company,
    ) -> (Vec2, f32) {
        let (world, own, row) = (self.world, walker.wish, entry.tag.row());
        let (toward, apart) = (entry.position - walker.spot.at).normalize_and_length();
        let tie =
            || world.tie_break(walker.row.min(row)) * if walker.row < row { 1.0 } else { -1.0 };
        let toward = if apart > 0.0 { toward } else { tie() };
        let gap = apart - own.radius - other.radius;

        // Nobody moves a visitor, and a visitor moves nobody.
        let visitors = world.rules.kinds[world.rules.visitor.index()].family;
        company.squeezed |=
            gap < -SQUEEZED && !world.is(walker.row, visitors) && !world.is(row, visitors);
        company.nudged |= gap <= COMFORT && other.squeezed && !world.is(walker.row, visitors);
        company.fenced |= other.manner != Manner::Walking;
        let to_goal = entry.position.distance(own.goal);
        let same_goal = other.settled && other.goal.distance(own.goal) < own.radius + other.radius;
        company.goal_taken |= other.manner == Manner::Standing
            && (same_goal || to_goal < own.radius + other.radius)
            && to_goal < walker.spot.at.distance(own.goal);

        let onward = other.velocity.normalize_or_zero();
        let in_its_way = onward.dot(-toward) > 0.3 && onward.dot(own.look) < 0.8;
        let rank = company.yielding.map_or(own.rank, |yielding| yielding.rank);
        if other.presses && in_its_way && other.rank <= rank && other.rank != own.patience.rank {
            let aside = onward.perp() * onward.perp_dot(-toward).signum();
            company.yielding = Some(Yielding {
                away: (onward + aside).normalize(),
                rank: other.rank,
                steps: YIELD,
            });
        }
        (toward, gap)
    }

    fn avoid(&self, walker: &Walker, company: &Company, limits: &mut Avoidance) -> Vec2 {
        let (top_speed, route) = (walker.limits.top_speed, walker.wish.patience);
        self.mesh.walls_near(walker.spot, top_speed * WALL_HORIZON, |toward, distance| {
            limits.hard.push(Limit { toward, most: distance / WALL_HORIZON });
        });
        // Held up by one who stands, it tries well to one side, and later to the other.
        // In a throng it does so for one second in four, which breaks an arch at a door.
        let turn = match route.stalled {
            ..STALL => KEEP_RIGHT,
            _ if route.yields => Vec2::X,
            _ if !company.fenced && route.waited / 30 % 4 != 3 => KEEP_RIGHT,
            _ if (route.waited / (PATIENCE[1] / 4)).is_multiple_of(2) => Vec2::new(0.34, 0.94),
            _ => Vec2::new(0.34, -0.94),
        };
        limits.choose(turn.rotate(walker.wish.velocity), top_speed)
    }
}

/// Brings a route up to date with how the step went.
#[inline]
pub(super) fn take_stock(route: &mut Route, wish: &Wish, passage: &Passage, is_moving: bool) {
    let &Passage { company, held, .. } = passage;
    route.squeezed = company.squeezed;
    match route.progress {
        Progress::Walking if company.goal_taken && route.waited >= CONTENT => {
            route.progress = Progress::Gathered
        }
        Progress::Walking => {
            route.stalled = if held {
                route.stalled.saturating_add(1).min(2 * STALL)
            } else {
                route.stalled.saturating_sub(1)
            };
            let goes_on = |it: Yielding| Some(Yielding { steps: it.steps.checked_sub(1)?, ..it });
            route.yielding = company.yielding.or(route.yielding.and_then(goes_on));
            // Ground that it yields is not held against it.
            let gain = GAIN.min(wish.velocity.length().max(1e-4));
            if wish.route_left < route.best - gain || route.yielding.is_some() {
                (route.best, route.waited) = (wish.route_left, 0);
            }
            // One who turns or brakes slowly is not blocked while it comes round.
            let comes_round = is_moving && route.stalled == 0 && !company.fenced;
            route.waited = route.waited.saturating_add(if company.throng || comes_round {
                1
            } else {
                PATIENCE[1] / PATIENCE[0]
            });
            if route.waited > PATIENCE[1] {
                route.progress = Progress::Blocked;
            }
        }
        Progress::Gathered if !company.goal_taken => route.set_out(),
        // Steering never gives up for good, so it tries again after a rest.
        Progress::Blocked => match route.waited.checked_sub(PATIENCE[1] / 60) {
            Some(rest) => route.waited = rest,
            None => route.set_out(),
        },
        _ => {}
    }
}
