//! The second pass: each walker takes a step that meets nobody.
//!
//! Avoidance alone ends in stalemate where there is no room to pass, so manners are added.
//! Walkers keep to the right. One who is held up has those who stand, and those of lower rank, back
//! out of its way, and takes another route round any who will not. One whose goal is taken stops
//! beside those who took it.

use super::crowding::Crowding;
use super::following::{Desire, Mode};
use super::route::Yielding;
use super::spine::Spine;
use super::{Footing, access};
use crate::mind::activity;
use crate::motion::precision::moved;
use crate::motion::steering::{self, capped};
use crate::motion::{Limits, hosted};
use crate::space::{GridEntry, Layer, Navigation};
use crate::world::{Trimmed, World, prefetch};
use glam::{Vec2, Vec3Swizzles};
use liveling_formula::{Row, STEP};
use liveling_nav::avoidance::{Avoidance, Encounter, Limit};
use liveling_nav::{Blocker, NavQuery, Spot};
use std::hint::select_unpredictable;

/// The most and the least seconds that a walker looks ahead.
const HORIZON: [f32; 2] = [0.25, 2.0];
/// The most while it is held up, since in a throng every longer look meets someone.
const JOSTLING: f32 = 0.4;
/// It leaves this many metres between bodies when it can.
const COMFORT: f32 = 0.03;
/// Bodies this many metres apart are next to one another.
const BESIDE: f32 = 0.3;
/// And so many are touching.
const TOUCHING: f32 = 0.09;
/// Those who are this many metres from one goal are gathering at it.
const GATHERING: f32 = 4.0;
/// Seconds in which those who overlap aim to part.
const PARTING: f32 = 0.1;
/// An overlap of this many metres makes even one who stands step aside.
const SQUEEZED: f32 = 0.02;
/// Seconds in which a walker who is avoiding may close on a wall.
const WALL_HORIZON: f32 = 0.2;
/// The cosine and the sine of the turn to the right with which it starts to avoid.
const KEEP_RIGHT: Vec2 = Vec2::new(0.99, 0.141);
/// Two are going the same way if the square of the cosine between their ways is more than this.
const ALIKE: f32 = 0.1;
/// Steps of making little headway, after which a walker is held up.
pub(super) const STALL: u8 = 6;
/// Steps for which it backs out of the way.
const YIELD: u8 = 15;
/// Steps with no gain after which it gives up: with none but those who stand near it, and in a throng.
pub(super) const PATIENCE: [u16; 2] = [300, 2700];

/// The most others that a walker looks at: as a rule, which is more than stand in the tightest
/// throng, and while it overlaps another, as in a heap of those who were born on one spot.
const MOST_NOTICED: [usize; 2] = [1024, 64];

/// All that the second pass reads.
pub(super) struct Crowd<'a> {
    world: &'a World,
    layer: &'a Layer,
    desires: &'a Trimmed<Desire>,
    /// Empty if everyone is round.
    spines: &'a Trimmed<Spine>,
    notice: f32,
    crowding: bool,
    headroom: f32,
    widest: f32,
}

/// What a walker found among its neighbours, besides the limits.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbours {
    /// Whether someone next to it stands between it and its goal, at that goal.
    pub goal_taken: bool,
    /// Whether anyone that it notices is on the move.
    pub throng: bool,
    /// Whether it is next to someone who will not make room.
    pub fenced: bool,
    pub squeezed: bool,
    /// Whether it touches someone who is squeezed, and may be hemming them in.
    nudged: bool,
    pub yielding: Option<Yielding>,
    /// One who stands right in front of it.
    pub blocker: Option<Blocker>,
}

/// Which of two who are going the same way is in front. Of two who are not, neither is.
#[derive(Clone, Copy)]
struct Order {
    leads: bool,
    follows: bool,
}

/// It is judged by where their routes take them, so that of two at a door the nearer goes first,
/// whichever side each comes from. Those who are nearly at one goal spread round it, and form no file.
#[inline]
fn order(offset: Vec2, own: &Desire, other: &Desire) -> Order {
    let gather = own.route_left < GATHERING && own.goal == other.goal;
    let (own, its) = (own.ahead, other.ahead);
    let alike = own.dot(its);
    let in_file =
        !gather & (alike * alike.max(0.0) > ALIKE * own.length_squared() * its.length_squared());
    let is_behind = (offset + its - own).dot(own + its) > 0.0;
    Order { leads: in_file & !is_behind, follows: in_file & is_behind }
}

/// How one walker's step went.
#[derive(Clone, Copy)]
pub(super) struct AvoidedStep {
    pub to: Spot,
    /// Unless it has stayed where it was.
    pub footing: Option<Footing>,
    pub velocity: Vec2,
    /// The way to face.
    pub look: Option<Vec2>,
    /// Whether others kept it from making headway.
    pub held: bool,
    pub neighbours: Neighbours,
}

/// One walker, as the step begins.
struct Walker<'a> {
    row: Row,
    mesh: NavQuery<'a>,
    spot: Spot,
    velocity: Vec2,
    /// The velocity that it desires, once the crowd has slowed it.
    wanted: Vec2,
    desire: &'a Desire,
    limits: Limits,
    horizon: f32,
}

impl<'a> Crowd<'a> {
    pub fn new(
        world: &'a World,
        navigation: &Navigation,
        layer: &'a Layer,
        (desires, spines): (&'a Trimmed<Desire>, &'a Trimmed<Spine>),
        widest: f32,
    ) -> Self {
        let (notice, headroom) = (navigation.notice, navigation.settings.height);
        Self {
            world,
            layer,
            desires,
            spines,
            notice,
            crowding: navigation.crowding,
            headroom,
            widest,
        }
    }

    /// Brings into the cache what the steps of some who come later will read.
    #[inline]
    pub fn prefetch(&self, coming: &[GridEntry]) {
        let row = |turns: usize| coming.get(turns).map(|entry| entry.tag.row());
        if let Some(row) = row(18) {
            prefetch::fetch(&self.desires[row]);
            prefetch::fetch(&self.spines[row]);
        }
        prefetch::polygons(|turns| {
            let mover = Some(&self.desires[row(turns)?]).filter(|it| it.velocity != Vec2::ZERO)?;
            mover.polygon(self.world)
        });
    }

    /// Nothing for a row that is no walker. It reads only the grid and the desires.
    #[inline]
    pub fn step(
        &self,
        entry: &GridEntry,
        limits: &mut Avoidance,
        found: &mut Vec<GridEntry>,
    ) -> Option<AvoidedStep> {
        let (row, desire) = (entry.tag.row(), &self.desires[entry.tag.row()]);
        let spot = desire.spot?;
        let furthest = if desire.presses { JOSTLING } else { HORIZON[1] };
        // Whoever stands beyond its goal is not in its way.
        let horizon = (desire.left / desire.velocity.length().max(0.1)).clamp(HORIZON[0], furthest);
        let passes = &|gate| access::passes(self.world, row, gate);
        let mesh = NavQuery { mesh: desire.polygon(self.world)?.0, passes, blockers: &[] };
        let (velocity, wanted) = (entry.velocity, desire.velocity);
        let mut walker =
            Walker { row, mesh, spot, velocity, wanted, desire, limits: desire.limits, horizon };
        let mut neighbours = self.look_round(&mut walker, limits, found);
        if !self.spines.is_empty() {
            self.keep_off_walls(&walker, limits, &mut neighbours);
        }

        let avoids = desire.mode == Mode::Walking || neighbours.squeezed || neighbours.nudged;
        let hindered = avoids && !limits.allows(walker.wanted);
        let chosen =
            if hindered { self.avoid(&walker, &neighbours, limits) } else { walker.wanted };
        let (top_speed, grip) =
            (walker.limits.top_speed, hosted::grip(self.world, row, walker.limits));
        let velocity = capped(walker.velocity + capped(chosen - walker.velocity, grip), top_speed);
        let mut velocity = limits.safe(velocity, top_speed);
        let free = moved(spot.at, velocity, top_speed, self.world.now());
        let mut to = if velocity == Vec2::ZERO { spot } else { mesh.slide(spot, free) };
        if to.at != free {
            // A wall has turned the step, perhaps into someone.
            let share = limits.safe_share((to.at - spot.at) / STEP);
            if share < 1.0 {
                to = mesh.slide(spot, spot.at.lerp(to.at, share));
            }
            velocity = capped((to.at - spot.at) / STEP, top_speed);
        }

        let look = Some(desire.look).filter(|&look| look != Vec2::ZERO);
        let swerve = |look: Vec2| match hindered && chosen.dot(look) > 0.0 {
            true => (chosen + 0.25 * top_speed * look).normalize_or(look),
            false => look,
        };
        let headway = velocity.dot(walker.wanted) > 0.3 * walker.wanted.length_squared();
        // Targets differ on which zero `min` and `max` give, and adding one makes both positive.
        let velocity = velocity + Vec2::ZERO;
        Some(AvoidedStep {
            to,
            footing: (to != spot).then(|| Footing::on(&mesh, to)),
            velocity,
            look: look.map(swerve),
            held: hindered && !headway,
            neighbours,
        })
    }

    #[inline]
    fn look_round(
        &self,
        walker: &mut Walker,
        limits: &mut Avoidance,
        found: &mut Vec<GridEntry>,
    ) -> Neighbours {
        let near =
            walker.desire.radius + self.widest + BESIDE.max(2.0 * walker.limits.top_speed * STEP);
        let range = if walker.desire.mode == Mode::Walking { self.notice.max(near) } else { near };
        let mut neighbours = Neighbours::default();
        let mut crowding = Crowding::new(walker.desire.look, walker.desire.radius, range);
        limits.clear();
        let most = MOST_NOTICED[usize::from(walker.desire.squeezed)];
        let around = match self.layer.gather(walker.spot.at, range, (walker.row, most), found) {
            Some(all) => all,
            None => self.some_of_a_heap(walker, near, found),
        };
        for entry in around {
            let other = &self.desires[entry.tag.row()];
            if other.mode != Mode::Absent
                && (other.storey - walker.desire.storey).abs() < self.headroom
            {
                let entry = &self.nearest_part(walker, entry);
                let offset = entry.position - walker.spot.at;
                let order = order(offset, walker.desire, other);
                self.meet(walker, (entry, other, order), limits, &mut neighbours);
                crowding.add(offset, other.radius, order.follows);
            }
        }
        let speed = walker.wanted.length();
        if self.crowding && walker.desire.is_bound && !walker.desire.patience.yields && speed > 0.0
        {
            walker.wanted *= crowding.speed(speed) / speed;
        }
        neighbours
    }

    /// Those within a range, or an even share of them if there are too many even so.
    fn some_of_a_heap<'f>(
        &self,
        walker: &Walker,
        range: f32,
        found: &'f mut Vec<GridEntry>,
    ) -> &'f [GridEntry] {
        let at = walker.spot.at;
        let stride = self.layer.count_around(at, range).div_ceil(MOST_NOTICED[1]).max(1);
        let first =
            self.world.dice().with(walker.row.0.into()).with(self.world.now().0).below(stride);
        let is_near =
            |it: &&GridEntry| it.position.distance(at) <= range && it.tag.row() != walker.row;
        found.clear();
        found.extend(self.layer.sample(at, range, (first, stride)).filter(is_near));
        found
    }

    /// A neighbour, put where two round walkers would have the gap that these two have.
    #[inline]
    fn nearest_part(&self, walker: &Walker, entry: &GridEntry) -> GridEntry {
        if self.spines.is_empty() {
            return *entry;
        }
        let (own, other) = (self.spines[walker.row], self.spines[entry.tag.row()]);
        let (at, is_round) = (walker.spot.at, own == Spine::default() && other == own);
        let position =
            if is_round { entry.position } else { at + own.gap_to(other, entry.position - at) };
        GridEntry { position, ..*entry }
    }

    /// Backs a long walker's nose and tail out of walls. If that keeps it from its goal, it is there.
    fn keep_off_walls(&self, walker: &Walker, limits: &mut Avoidance, neighbours: &mut Neighbours) {
        let Some(spine) = Spine::of_body(self.world, walker.row) else { return };
        for end in spine.0.map(|end| walker.spot.at + end) {
            let (toward, depth) =
                (end - walker.mesh.slide(walker.spot, end).at).normalize_and_length();
            if depth > 1e-3 {
                limits.soft.push(Limit {
                    toward,
                    most: ((SQUEEZED - depth) / PARTING).max(-walker.limits.top_speed),
                });
                neighbours.nudged |= depth > 1.5 * SQUEEZED;
                neighbours.goal_taken |= walker.desire.route_left < 2.0 * spine.reach();
            }
        }
    }

    #[inline]
    fn meet(
        &self,
        walker: &Walker,
        (entry, other, order): (&GridEntry, &Desire, Order),
        limits: &mut Avoidance,
        neighbours: &mut Neighbours,
    ) {
        let (offset, bodies) =
            (entry.position - walker.spot.at, walker.desire.radius + other.radius);
        let near = bodies + BESIDE.max(2.0 * walker.limits.top_speed * STEP);
        let clearance = bodies + COMFORT;
        neighbours.throng |= other.mode == Mode::Walking;
        // The smaller of two does the more of the avoiding.
        let is_shared = (other.mode == Mode::Walking) & !order.follows;
        let share =
            select_unpredictable(is_shared, other.radius + COMFORT / 2.0, clearance) / clearance;
        if offset.length_squared() < near * near {
            let (toward, gap) = self.touch(walker, (entry, other, order), neighbours);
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
            let Limit { toward, most } =
                Encounter { offset, velocities, clearance, share, horizon }.limit();
            // One who leads leaves the avoiding to whoever follows.
            limits.soft.push(Limit {
                toward,
                most: select_unpredictable(order.leads, f32::INFINITY, most),
            });
        }
    }

    /// Notes what a close neighbour means for a walker. Gives its direction, and the gap.
    fn touch(
        &self,
        walker: &Walker,
        (entry, other, order): (&GridEntry, &Desire, Order),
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

        neighbours.squeezed |= gap < -SQUEEZED;
        neighbours.nudged |= gap <= COMFORT && other.squeezed;
        neighbours.fenced |= other.mode != Mode::Walking;
        let to_goal = entry.position.distance(own.goal);
        let same_goal = other.settled && other.goal.distance(own.goal) < own.radius + other.radius;
        neighbours.goal_taken |= other.mode == Mode::Standing
            && (same_goal && to_goal < walker.spot.at.distance(own.goal)
                || to_goal < own.radius + other.radius)
            && own.route_left < 1.5 * to_goal + 2.0 * apart;
        if other.mode == Mode::Standing && toward.dot(own.look) > 0.5 {
            let at = entry.position.extend(other.storey).xzy();
            neighbours.blocker = Some(Blocker { at, radius: 0.9 * (own.radius + other.radius) });
        }

        let onward = other.velocity.normalize_or_zero();
        let (ahead, rank) =
            (onward.dot(-toward), neighbours.yielding.map_or(own.rank, |it| it.rank));
        let is_touching = gap < TOUCHING;
        let gives_way = || match (own.is_bound, order.leads || order.follows) {
            (true, true) => order.follows && is_touching && ahead > 0.1,
            (true, false) => {
                ahead > 0.3
                    && onward.dot(own.look) < 0.8
                    && other.rank <= rank
                    && other.rank != own.patience.rank
            }
            (false, _) => {
                (ahead > 0.3 || is_touching && ahead > -0.2)
                    && other.rank <= rank
                    && self.makes_room(walker, other)
            }
        };
        if other.presses && gives_way() {
            // One who presses may be turning on the spot.
            let onward = if onward == Vec2::ZERO { -toward } else { onward };
            let aside = onward.perp() * onward.perp_dot(-toward).signum();
            let ways = [onward + aside, aside, onward, onward - aside].map(Vec2::normalize);
            let is_open = |way: &Vec2| {
                let to = walker.spot.at + *way * BESIDE;
                way.dot(toward) < 0.1
                    && walker.mesh.slide(walker.spot, to).at.distance(to) < BESIDE / 3.0
            };
            let away = ways.into_iter().find(is_open).unwrap_or(ways[0]);
            neighbours.yielding = Some(Yielding { away, rank: other.rank, steps: YIELD });
        }
        (toward, gap)
    }

    /// Whether one who is bound nowhere steps aside. It does not if it is where the other is going, if
    /// it has a seat or is performing, or if it is a player.
    fn makes_room(&self, walker: &Walker, other: &Desire) -> bool {
        let (world, own, row) = (self.world, walker.desire, walker.row);
        let is_near =
            |point: Vec2| other.is_bound && point.distance(other.goal) < own.radius + other.radius;
        let is_at_goal = is_near(walker.spot.at) || own.settled && is_near(own.goal);
        let is_seated = world.state.minds.task[row].as_ref().is_some_and(activity::has_seat);
        let is_player = own.mode == Mode::Driven
            || world.is(row, world.rules.kinds[world.rules.visitor.index()].family);
        !(is_at_goal || is_seated || is_player || world.performing[row].is_some())
    }

    fn avoid(&self, walker: &Walker, neighbours: &Neighbours, limits: &mut Avoidance) -> Vec2 {
        let (top_speed, route) = (walker.limits.top_speed, walker.desire.patience);
        walker.mesh.walls_near(walker.spot, top_speed * WALL_HORIZON, |toward, distance| {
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
        limits.choose(turn.rotate(walker.wanted), top_speed)
    }
}
