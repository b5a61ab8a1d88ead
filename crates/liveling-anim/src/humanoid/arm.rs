//! Pushes one arm out of solids, by turning it at the shoulder and the elbow.

use super::hands::Reaching;
use super::pose::Place;
use crate::Solid;
use crate::ease::{rotation, smooth, spent};
use glam::{Quat, Vec3, Vec4};

/// Rounds of solving in a frame, and in the first.
const ROUNDS: [usize; 2] = [3, 12];
/// A hand that is sent to a surface is drawn on to it from within so many statures.
const NEAR: f32 = 0.06;
/// The most solids that one arm heeds.
const MOST_NEAR: usize = 40;
pub(super) const PROBES: usize = 12;
/// What is within so many statures of an arm may be met as it is pushed.
const MARGIN: f32 = 0.008;
/// A round that turns it by fewer radians than this needs none to follow it.
const SLIGHT: f32 = 0.03;

/// A ball on an arm.
#[derive(Clone, Copy)]
pub(super) struct Probe {
    /// In the space of the upper arm or the forearm.
    pub at: Vec3,
    pub radius: f32,
    pub is_upper: bool,
}

pub(super) fn rounds(seconds: f32) -> usize {
    ROUNDS[usize::from(seconds > 1.0)]
}

/// One arm as it is posed, in the body's space.
pub(super) struct Arm {
    pub shoulder: Vec3,
    pub collar: Quat,
    /// Of the upper arm and the forearm, each against its parent.
    pub turns: [Quat; 2],
    /// In the upper arm's space.
    pub elbow: Vec3,
    /// In the forearm's.
    pub palm: Vec3,
    pub probes: [Probe; PROBES],
    /// The way that its hand would go in a moment.
    pub lead: Vec3,
    /// The way that the whole body would.
    pub travel: Vec3,
    pub stature: f32,
}

/// The same with a correction, and how it answers a push.
struct Linkage {
    upper: Place,
    lower: Place,
    palm: Vec3,
    /// The line about which the elbow swivels without moving the hand, as long as that is easy.
    swivel: Vec3,
    /// What has been added to the two turns since, in the body's space.
    turned: [Vec3; 2],
    /// Keeps a push along a bone from flinging it.
    damping: f32,
}

impl Linkage {
    fn point(&self, at: Vec3, is_upper: bool) -> Vec3 {
        let folded = if is_upper { Vec3::ZERO } else { self.turned[1].cross(at - self.lower.at) };
        at + self.turned[0].cross(at - self.upper.at) + folded
    }

    /// Moves a point by a distance along a normal, with the least turning.
    fn push(&mut self, at: Vec3, is_upper: bool, normal: Vec3, distance: f32) {
        let (hinge, turn) = (self.upper.turn * Vec3::X, (at - self.upper.at).cross(normal));
        let fold = if is_upper { 0.0 } else { (at - self.lower.at).cross(normal).dot(hinge) };
        let eased = turn + self.swivel * self.swivel.dot(turn);
        let share = distance / (eased.dot(turn) + fold * fold + self.damping);
        self.turned = [self.turned[0] + eased * share, self.turned[1] + hinge * fold * share];
    }
}

impl Arm {
    pub fn turned(&self, [turn, fold]: [Vec3; 2]) -> [Quat; 2] {
        [rotation(turn) * self.turns[0], rotation(fold) * self.turns[1]]
    }

    fn linkage(&self, corrections: [Vec3; 2], aim: f32) -> Linkage {
        let [upper, lower] = self.turned(corrections);
        let upper = Place { at: self.shoulder, turn: self.collar * upper };
        let lower = Place { at: upper.point(self.elbow), turn: upper.turn * lower };
        let palm = lower.point(self.palm);
        let swivel = (palm - upper.at).normalize_or_zero() * (0.7 + 1.8 * aim);
        let damping = 1e-3 * self.stature * self.stature;
        Linkage { upper, lower, palm, swivel, turned: [Vec3::ZERO; 2], damping }
    }

    /// Changes the `corrections` until the arm is clear. Gives what its hand lies on. Each obstacle
    /// comes with whether it is the body's own.
    pub fn solve<'a>(
        &self,
        obstacles: impl Iterator<Item = (&'a Solid, bool)>,
        ground: Option<f32>,
        Reaching { aim, touch }: Reaching,
        seconds: f32,
        corrections: &mut [Vec3; 2],
    ) -> Option<(Vec3, f32)> {
        let (aim, mut touched) = (aim.min(1.0), None);
        let mut linkage = self.linkage(*corrections, aim);
        let (elbow, palm) = (linkage.lower.at, linkage.palm);
        let reach = elbow.distance(palm) / 2.0 + 0.1 * self.stature + self.lead.length();
        let (mut near, mut count, travel) = ([None; MOST_NEAR], 0, self.travel.length());
        let is_near = |it: &(&Solid, bool)| {
            it.0.is_within(elbow.midpoint(palm), reach + if it.1 { 0.0 } else { travel })
        };
        for (slot, solid) in near.iter_mut().zip(obstacles.filter(is_near)) {
            (*slot, count) = (Some(solid), count + 1);
        }
        let mut radii = self.probes.map(|it| it.radius);
        radii[PROBES - 1] *= smooth(self.lead.length() / (2.0 * radii[PROBES - 1]));
        let lead = |probe: usize, is_own: bool| {
            let (own, share) =
                if probe + 1 == PROBES { (self.lead, 1.0) } else { (Vec3::ZERO, 0.5) };
            if is_own { own } else { own + self.travel * share }
        };
        let spot = (aim > 0.0).then(|| self.linkage([Vec3::ZERO; 2], aim).palm);

        for round in 0..rounds(seconds) {
            if round > 0 {
                linkage = self.linkage(*corrections, aim);
            }
            let palm = linkage.palm;
            if touch > 0.0 {
                let nearest = near[..count]
                    .iter()
                    .flatten()
                    .map(|it| it.0.distance(palm))
                    .min_by(|a, b| a.0.total_cmp(&b.0));
                touched = nearest.map(|(distance, normal)| {
                    let share =
                        touch.min(1.0) * smooth(2.0 - 2.0 * distance / (NEAR * self.stature));
                    linkage.push(palm, false, normal, -0.6 * share * distance.max(0.0));
                    (normal, share)
                });
            }
            if let Some((way, distance)) = spot.map(|spot| (spot - palm).normalize_and_length()) {
                linkage.push(
                    palm,
                    false,
                    way,
                    (0.15 * aim + 0.25 * touch.min(1.0)) * distance.min(0.07 * self.stature),
                );
            }
            let (mut points, mut fours) = ([Vec3::ZERO; PROBES], [[Vec4::ZERO; 4]; PROBES / 4]);
            for (index, probe) in self.probes.iter().enumerate() {
                points[index] =
                    if probe.is_upper { &linkage.upper } else { &linkage.lower }.point(probe.at);
                let (ball, four) = (
                    (points[index] + lead(index, true)).extend(radii[index]),
                    &mut fours[index / 4],
                );
                (0..4).for_each(|part| four[part][index % 4] = ball[part]);
            }
            for slot in &mut near[..count] {
                let Some((solid, is_own)) = *slot else { continue };
                let margin = MARGIN * self.stature + if is_own { 0.0 } else { travel };
                let mut close = solid.are_within(&fours, margin);
                slot.take_if(|_| close == 0 && touch == 0.0);
                while close != 0 {
                    let index = close.trailing_zeros() as usize;
                    let (at, is_upper, radius) =
                        (points[index], self.probes[index].is_upper, radii[index]);
                    let (distance, normal) =
                        solid.distance(linkage.point(at, is_upper) + lead(index, is_own));
                    if distance < radius {
                        linkage.push(
                            at,
                            is_upper,
                            normal,
                            (radius - distance).min(0.03 * self.stature),
                        );
                    }
                    close &= close - 1;
                }
            }
            if let Some(ground) = ground.filter(|_| *corrections != [Vec3::ZERO; 2]) {
                for (at, Probe { radius, is_upper, .. }) in
                    points.into_iter().zip(self.probes).take(PROBES - 1)
                {
                    let sunk = ground + 0.5 * radius - linkage.point(at, is_upper).y;
                    linkage.push(at, is_upper, Vec3::Y, sunk.max(0.0));
                }
            }
            if linkage.turned == [Vec3::ZERO; 2] {
                break;
            }
            corrections[0] += self.collar.inverse() * linkage.turned[0];
            // An elbow opens no further than straight.
            let straight = folded(self.turns[1]);
            let fold = corrections[1].x + (linkage.upper.turn.inverse() * linkage.turned[1]).x;
            corrections[1].x = spent(fold.clamp((straight - 2.6).min(0.0), straight.max(0.0)));
            if aim + touch == 0.0
                && linkage.turned[0].length() + linkage.turned[1].length() < SLIGHT
            {
                break;
            }
        }
        touched
    }
}

/// How far an elbow is folded, in radians.
fn folded(forearm: Quat) -> f32 {
    let along = forearm * Vec3::NEG_Y;
    libm::atan2f(along.z, -along.y)
}
