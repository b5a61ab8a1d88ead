//! What a camera would see of its subject's head, past the posed bodies, the walls and the level.

use crate::director::{Outlook, Sight};
use crate::pose_cache::PosedBody;
use crate::{Cutaway, Observed, ObservedBeing, Orbit, scenery};
use glam::{Vec3, Vec3Swizzles};
use liveling_anim::{Part, Solid};
use liveling_sim::motion::walkers::{footing, navmesh};

/// In metres: how near to anything a camera counts as in it, and how far it keeps from the ground's edge.
const LENS: f32 = 0.25;
const EDGE: f32 = 0.4;
/// A line of sight is blocked by what is within the first of these metres of it, and tight with the second.
const BERTH: [f32; 2] = [0.03, 0.2];
/// What is within so many metres of the head is its company, and does not make a view tight.
const COMPANY: f32 = 0.7;
/// The picture is filled by what is round the point this share of the way from the camera to its target.
const FOREGROUND: f32 = 0.28;
/// The seconds by which it foresees who will cross the line.
const FORESIGHT: [f32; 3] = [0.0, 0.4, 0.9];

pub(super) struct Sightlines<'a> {
    pub world: Observed<'a>,
    /// All that are posed near the subject, but for what is carried.
    pub bodies: Vec<(ObservedBeing<'a>, &'a PosedBody)>,
    subject: ObservedBeing<'a>,
    /// In the world's space.
    head: Vec3,
    pub cutaway: Option<Cutaway>,
}

impl<'a> Sightlines<'a> {
    /// Nothing until the subject is among those `posed`. It heeds what is `within` so far of them.
    pub fn new(
        (subject, was_indoors): (ObservedBeing<'a>, bool),
        posed: impl Iterator<Item = (ObservedBeing<'a>, &'a PosedBody)>,
        within: f32,
    ) -> Option<Self> {
        let (world, at) = (subject.world, Vec3::from(subject.position()));
        let is_near = |(other, body): &(ObservedBeing, &PosedBody)| {
            other.holder().is_none()
                && at.xz().distance(Vec3::from(other.position()).xz()) < within + body.reach
        };
        let bodies: Vec<_> = posed.filter(is_near).collect();
        let own = bodies.iter().find(|it| it.0.id() == subject.id())?.1;
        let head = own.solids.iter().find(|solid| solid.part == Part::Head);
        let head = head.map_or(at + Vec3::Y * 0.75 * own.cached.body.height, |head| head.centre);
        let mut sight = Self { world, bodies, subject, head, cutaway: None };
        sight.cutaway =
            Cutaway::over(&sight, head, footing::floor_of(&world, subject.row), was_indoors);
        Some(sight)
    }

    /// Whether a line comes within a `margin` of anyone else or any thing, as they will be in some seconds.
    fn meets_body(&self, [from, to]: [Vec3; 2], margin: f32, seconds: f32) -> bool {
        self.bodies.iter().filter(|it| it.0.id() != self.subject.id()).any(|(other, body)| {
            let drift = (Vec3::from(self.subject.velocity()) - Vec3::from(other.velocity()))
                .with_y(0.0)
                * seconds;
            let [from, to] = [from + drift, to + drift];
            let is_shown = |along: f32| !self.is_cut_away(from.move_towards(to, along));
            body.solids.iter().any(|solid| solid.ray(from, to, margin).is_some_and(is_shown))
        })
    }

    fn is_cut_away(&self, point: Vec3) -> bool {
        self.cutaway.is_some_and(|cutaway| cutaway.hides(point))
    }

    /// Whether a wall or the level is on a line.
    fn meets_wall(&self, [from, to]: [Vec3; 2]) -> bool {
        let level = self.world.level.as_ref().and_then(|level| level.ray(from, to)).map(|it| it.0);
        let baked = navmesh::baked(&self.world).into_iter();
        let walls = baked.flat_map(|baked| baked.fixtures.walls_on(from, to));
        walls.chain(level).any(|share| !self.is_cut_away(from.lerp(to, share)))
    }

    fn is_near_body(
        &self,
        point: Vec3,
        distance: f32,
        counts: impl Fn(ObservedBeing) -> bool,
    ) -> bool {
        let is_near =
            |solid: &Solid| solid.is_within(point, distance) && solid.distance(point).0 < distance;
        !self.is_cut_away(point)
            && self
                .bodies
                .iter()
                .any(|(other, body)| counts(*other) && body.solids.iter().any(is_near))
    }

    fn base(&self, orbit: Orbit) -> Vec3 {
        Vec3::Y * scenery::base(self.world, Vec3::from(orbit.target).xz())
    }
}

impl Sight for Sightlines<'_> {
    fn head(&self, orbit: Orbit) -> Vec3 {
        self.head - self.base(orbit)
    }

    fn outlook(&self, orbit: Orbit) -> Outlook {
        let eye = Vec3::from(orbit.target) + self.base(orbit) + orbit.back() * orbit.distance;
        if self.is_near_body(eye, LENS, |_| true) {
            return Outlook::Buried;
        }
        if self.meets_body([self.head, eye], BERTH[0], 0.0)
            || self.meets_wall([self.head - Vec3::Y * BERTH[0], eye + orbit.back() * LENS])
        {
            return Outlook::Blocked;
        }
        let line = [self.head.move_towards(eye, COMPANY), eye];
        let (soon, below) = (
            Vec3::from(self.subject.velocity()).with_y(0.0) * FORESIGHT[1],
            Vec3::NEG_Y * BERTH[1],
        );
        let is_outside = self.world.level.is_none()
            && !self.world.land.confine(eye.xz(), EDGE).abs_diff_eq(eye.xz(), 0.01);
        let near = (FOREGROUND * orbit.distance).min(2.0);
        let is_tight = is_outside
            || self.meets_wall(line.map(|end| end + soon + below))
            || self.meets_wall([eye, eye - Vec3::Y * near])
            || self.is_near_body(eye - orbit.back() * near, 0.8 * near, |it| {
                it.id() != self.subject.id()
            })
            || FORESIGHT.iter().any(|&seconds| self.meets_body(line, BERTH[1], seconds));
        if is_tight { Outlook::Tight } else { Outlook::Clear }
    }
}
