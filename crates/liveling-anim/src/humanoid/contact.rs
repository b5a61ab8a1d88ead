//! Keeps a person out of their own body and out of what is round them.
//!
//! The trunk and head lean away, and then each arm turns at the shoulder and the elbow. Balls on each
//! part are pushed out of solids by position-based dynamics (Müller and others, 2007). A solution
//! starts from the last frame's, so a limb slides round what it meets, and never jumps through it.

use super::anatomy::Anatomy;
use super::arm::{Arm, PROBES, Probe, rounds};
use super::finger::THICKNESS;
use super::hands::{Extremes, Hands, Reaching};
use super::pose::{ARMS, HumanPose, LEGS, Place, Places};
use super::{Humanoid, Joint, ik};
use crate::animator::AnimatorInput;
use crate::ease::{closing, rotation, spent};
use crate::layer::Mask;
use crate::{Body, Part, Solid};
use glam::{FloatExt, Quat, Vec3, Vec3Swizzles};

/// How fast a correction would die away if nothing held it, in e-folds a second.
const RELEASE: f32 = 7.0;

/// In statures: how far flesh gives at the upper arm, and further down.
const GIVE: [f32; 2] = [0.008, 0.001];

/// A hand starts to go round what it would meet in so many seconds.
const FORESIGHT: f32 = 0.08;
/// The right arm heeds the left if its wrist is within so many statures of that elbow or wrist.
const CROSSING: f32 = 0.24;
/// With hips lower than so many statures, the chest may meet the knees, and the thighs a seat.
const CROUCHING: f32 = 0.42;
/// The metres by which a thigh is pressed flat on a seat.
const SITTING: f32 = 0.008;
/// The most metres that the hips rise for that.
const PERCHING: f32 = 0.02;

/// What bounds a correction: its size, its speed and its acceleration.
type Bounds = [f32; 3];
const SHOULDER: Bounds = [1.3, 4.5, 42.0];
const ELBOW: Bounds = [1.0, 5.0, 55.0];
const SHIFT: Bounds = [0.16, 0.8, 9.0];
const LEAN: Bounds = [0.4, 1.5, 14.0];
const NOD: Bounds = [0.45, 2.5, 25.0];

/// A rotation vector or a shift that is added to a pose.
#[derive(Clone, Copy, Debug, Default)]
struct Correction {
    value: Vec3,
    velocity: Vec3,
}

impl Correction {
    /// Where it would be after some seconds with nothing to hold it.
    fn released(&self, seconds: f32) -> Vec3 {
        self.value / (1.0 + RELEASE * seconds * (1.0 + RELEASE * seconds / 2.0))
    }

    /// Goes toward a goal, no faster than it could stop there.
    fn follow(&mut self, goal: Vec3, [size, speed, force]: Bounds, seconds: f32) -> Vec3 {
        let way = goal.clamp_length_max(size) - self.value;
        if seconds > 0.0 && (way != Vec3::ZERO || self.velocity != Vec3::ZERO) {
            let wanted =
                (way / seconds).clamp_length_max(speed.min((2.0 * force * way.length()).sqrt()));
            self.velocity += (wanted - self.velocity).clamp_length_max(force * seconds);
            self.value += self.velocity * seconds;
            if self.value.length_squared() + self.velocity.length_squared() < 1e-8 {
                *self = Self::default();
            }
        }
        self.value
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    /// The body's own, each in the space of its joint.
    solids: Vec<(Joint, Solid)>,
    /// The same in the body's space, as last posed.
    posed: Vec<Solid>,
    /// Of the upper arm and of the forearm.
    radii: [f32; 2],
    /// The hips' shift, and the turns of the spine and the neck, in the body's space.
    trunk: [Correction; 3],
    /// Each arm's turn at the shoulder, in the space of its collar bone, and at the elbow.
    arms: [[Correction; 2]; 2],
    /// Where the last pose had each palm, before it was corrected.
    palms: [Vec3; 2],
    /// How fully each hand stays on its spot while the trunk leans away from something else.
    anchored: [f32; 2],
}

impl Contacts {
    pub fn new(body: &Body, humanoid: &Humanoid, anatomy: &Anatomy) -> Self {
        let owners = humanoid.owners(&body.rig);
        let own = |solid: &Solid| {
            let joint = owners[solid.bone?.index()];
            let settle = anatomy.settle(joint);
            Some((joint, solid.moved(settle, settle * -anatomy.rests(joint))))
        };
        let mut solids: Vec<_> = body.solids.iter().filter_map(own).collect();
        let radii = [Joint::LeftUpperArm, Joint::LeftLowerArm].map(|joint| {
            let radii = solids.iter().filter(|it| it.0 == joint).map(|it| it.1.radius);
            radii.fold(0.05 * anatomy.stature, f32::min)
        });
        // No turn of an arm moves its shoulder, so that goes with the trunk.
        let shoulders = ARMS.into_iter().filter(|_| !body.solids.is_empty()).map(|arm| {
            let at = anatomy.stands(arm[1]) - anatomy.stands(Joint::UpperChest);
            (Joint::UpperChest, Solid::new(at, Quat::IDENTITY, Vec3::ZERO, 1.15 * radii[0]))
        });
        solids.extend(shoulders);
        Self { posed: solids.iter().map(|it| it.1).collect(), solids, radii, ..Self::default() }
    }

    pub fn forget(&mut self) {
        (self.trunk, self.arms) = Default::default();
    }

    fn place(&mut self, places: &Places, wanted: Mask) {
        for (posed, (joint, solid)) in
            self.posed.iter_mut().zip(&self.solids).filter(|it| wanted.has(it.1.0))
        {
            let Place { at, turn } = places[joint.index()];
            *posed = solid.moved(turn, at);
        }
    }

    /// Takes the trunk and the head out of other bodies and things. Gives the aims that keep each hand
    /// on its spot meanwhile.
    pub fn lean_away(
        &mut self,
        anatomy: &Anatomy,
        AnimatorInput { surroundings, seconds, .. }: AnimatorInput,
        reaching: [Reaching; 2],
        pose: &mut HumanPose,
    ) -> [Option<(Vec3, f32)>; 2] {
        let mut goals = self.trunk.map(|it| it.released(seconds));
        let crouches = pose.hips.y < CROUCHING * anatomy.stature;
        for (anchored, reaching) in
            self.anchored.iter_mut().zip(reaching).filter(|it| *it.0 + it.1.aim > 0.0)
        {
            let goal = if surroundings.solids.is_empty() { 0.0 } else { reaching.aim.min(1.0) };
            *anchored = spent(anchored.lerp(goal, closing(RELEASE, seconds)));
        }
        if surroundings.solids.is_empty()
            && !crouches
            && self.trunk.iter().all(|it| it.value == Vec3::ZERO)
        {
            return [None; 2];
        }
        let places = anatomy.places(pose);
        let [spine, neck] = [Joint::Spine, Joint::Neck].map(|joint| places[joint.index()]);
        self.place(&places, Mask::between(Joint::Hips, Joint::Head));
        let (stature, give) = (anatomy.stature, GIVE[1] * anatomy.stature);
        let firm =
            surroundings.solids.iter().filter(|it| !matches!(it.part, Part::Arm | Part::Hand));
        for _ in 0..rounds(seconds) {
            let mut has_met = false;
            for (&(joint, _), own) in
                self.solids.iter().zip(&self.posed).filter(|it| it.0.0 <= Joint::Head)
            {
                let moves = [joint >= Joint::Spine, joint == Joint::Head].map(f32::from);
                let is_shin = |joint: Joint| crouches && LEGS.iter().any(|leg| leg[1] == joint);
                let shins = self
                    .posed
                    .iter()
                    .zip(&self.solids)
                    .filter(|it| joint >= Joint::Chest && is_shin(it.1.0));
                let near = firm
                    .clone()
                    .chain(shins.map(|it| it.0))
                    .filter(|it| it.is_within(own.centre, own.bound() + SHIFT[0]));
                for (other, ball) in near.flat_map(|other| own.balls().map(|ball| (other, ball))) {
                    let levers = [(ball - spine.at) * moves[0], (ball - neck.at) * moves[1]];
                    let at =
                        ball + goals[0] + goals[1].cross(levers[0]) + goals[2].cross(levers[1]);
                    let (distance, normal) = other.distance(at);
                    let depth = own.radius - give - distance;
                    // What it is deep inside, as it may be a house, is no obstacle.
                    // How high the hips are on a seat is the gesture's business.
                    let is_seat = joint == Joint::Hips && normal.y > 0.2;
                    if depth > 0.0 && distance > -0.03 * stature && !is_seat {
                        let ways =
                            [normal.with_y(0.0), levers[0].cross(normal), levers[1].cross(normal)];
                        let eases = [stature * stature / 25.0, 1.0, 3.0];
                        let gain: f32 = ways
                            .iter()
                            .zip(eases)
                            .map(|(it, ease)| it.length_squared() * ease)
                            .sum();
                        for ((goal, way), ease) in goals.iter_mut().zip(ways).zip(eases) {
                            *goal += way * ease * depth / (gain + 1e-3 * stature * stature);
                        }
                        has_met = true;
                    }
                }
            }
            if !has_met {
                break;
            }
        }
        if crouches {
            // The thighs are as they were last posed, so what they lack is added to the last rise.
            let thighs = self
                .posed
                .iter()
                .zip(&self.solids)
                .filter(|it| LEGS.iter().any(|leg| leg[0] == it.1.0));
            let sunk = thighs.flat_map(|(own, _)| {
                let near = firm
                    .clone()
                    .filter(|it| it.radius == 0.0 && it.is_within(own.centre, 2.0 * own.bound()));
                let along =
                    [-0.025, 0.025].map(|it| own.centre + own.turn * Vec3::Y * it * stature);
                let below = near
                    .flat_map(move |it| along.map(|at| it.distance(at)))
                    .filter(|it| it.1.y > 0.5);
                below.map(|(distance, _)| own.radius - SITTING - distance)
            });
            goals[0].y =
                (self.trunk[0].value.y + 0.5 * sunk.fold(-SITTING, f32::max)).clamp(0.0, PERCHING);
        }
        let (bounds, free) = ([SHIFT, LEAN, NOD], 1.0 - pose.keyed[2]);
        let [shift, lean, nod] =
            [0, 1, 2].map(|it| self.trunk[it].follow(goals[it], bounds[it], seconds) * free);
        if [shift, lean, nod] == [Vec3::ZERO; 3] {
            return [None; 2];
        }
        // The legs are no longer for it, so the hips go along an arc.
        pose.hips += shift - Vec3::Y * shift.xz().length_squared() / anatomy.leg_length();
        pose[Joint::Spine] *= rotation(spine.turn.inverse() * lean);
        pose[Joint::Neck] *= rotation(neck.turn.inverse() * nod);
        [0, 1].map(|side| {
            let palm = places[ARMS[side][3].index()].point(anatomy.palm(side));
            Some((palm, self.anchored[side])).filter(|aim| aim.1 > 1e-3)
        })
    }

    /// Takes each arm out of the body and of all else, and lays on its surface a hand that was sent
    /// to one. A pose that `is_low` may meet the ground.
    /// Gives the normal of what each hand lies on, and how fully it does.
    pub fn clear_arms(
        &mut self,
        (anatomy, input): (&Anatomy, AnimatorInput),
        (reaching, hands, is_low): ([Reaching; 2], &Hands, bool),
        pose: &mut HumanPose,
        places: &mut Places,
    ) -> [Option<(Vec3, f32)>; 2] {
        if self.solids.is_empty() {
            return [None; 2];
        }
        // What no hand is near is not even placed.
        let [left, right] = ARMS.map(|arm| places[arm[3].index()].at);
        let is_down =
            pose.hips.y.min(left.y + 0.05 * anatomy.stature).min(right.y + 0.05 * anatomy.stature)
                < CROUCHING * anatomy.stature;
        let mut heeded = LEGS.iter().fold(Mask::between(Joint::Hips, Joint::Head), |all, leg| {
            all | Mask::between(leg[0], leg[if is_down || is_low { 3 } else { 0 }])
        });
        self.place(places, heeded);
        let (tips, mut touched) = (hands.extremes(), [None; 2]);
        let load = input.surroundings.load.map(|grip| hands.held(anatomy, grip));
        for side in 0..2 {
            let [collar, upper, lower, hand] = ARMS[side];
            // The left arm goes first, and the right keeps out of it.
            let apart = |joint: Joint| places[joint.index()].at.distance(right) / anatomy.stature;
            if side == 1 && apart(ARMS[0][2]).min(apart(ARMS[0][3])) < CROSSING {
                self.place(places, Mask::between(ARMS[0][0], ARMS[0][3]));
                heeded = heeded | Mask::between(ARMS[0][0], ARMS[0][3]);
            }
            let palm = places[hand.index()].point(anatomy.palm(side));
            let moved = palm - std::mem::replace(&mut self.palms[side], palm);
            let arm = Arm {
                travel: Quat::from_rotation_y(-input.stance.heading)
                    * input.stance.velocity
                    * FORESIGHT,
                lead: (moved * FORESIGHT / input.seconds.max(0.01))
                    .clamp_length_max(0.15 * anatomy.stature),
                shoulder: places[upper.index()].at,
                collar: places[collar.index()].turn,
                turns: [pose[upper], pose[lower]],
                elbow: anatomy.offset(lower),
                palm: anatomy.offset(hand) + pose[hand] * anatomy.palm(side),
                probes: self.probes(
                    anatomy,
                    side,
                    pose[hand],
                    tips[side],
                    load.filter(|_| side == 1),
                ),
                stature: anatomy.stature,
            };
            let own =
                self.posed.iter().zip(&self.solids).filter(|it| heeded.has(it.1.0)).map(|it| it.0);
            // What comes last has the last word, and an arm gives more than a trunk does.
            let others = input.surroundings.solids.iter().filter(|it| it.part != Part::Hand);
            let all = own.rev().map(|it| (it, true)).chain(others.map(|it| (it, false)));
            let ground = is_low.then(|| ik::ground(input.stance)(places[hand.index()].at));
            let mut goals = self.arms[side].map(|it| it.released(input.seconds));
            touched[side] = arm.solve(all, ground, reaching[side], input.seconds, &mut goals);

            let free = 1.0 - pose.keyed[side];
            let [turn, fold] = [(0, SHOULDER), (1, ELBOW)].map(|(it, bounds)| {
                self.arms[side][it].follow(goals[it], bounds, input.seconds) * free
            });
            if [turn, fold] != [Vec3::ZERO; 2] {
                [pose[upper], pose[lower]] = arm.turned([turn, fold]);
                anatomy.place(pose, upper.index()..hand.index() + 1, places);
            }
        }
        touched
    }

    /// The last is where the hand is about to be.
    fn probes(
        &self,
        anatomy: &Anatomy,
        side: usize,
        wrist_turn: Quat,
        tips: Extremes,
        load: Option<(Vec3, f32)>,
    ) -> [Probe; PROBES] {
        let ([.., lower, hand], stature) = (ARMS[side], anatomy.stature);
        let (elbow, wrist, palm) =
            (anatomy.offset(lower), anatomy.offset(hand), anatomy.palm(side));
        let [firm, thin] = GIVE.map(|it| it * stature);
        let on_hand =
            |at: Vec3, radius: f32| Probe { at: wrist + wrist_turn * at, radius, is_upper: false };
        let [thumb, index, knuckle, little, last_knuckle] =
            tips.map(|tip| on_hand(tip, THICKNESS * stature));
        [
            Probe { at: elbow * 0.68, radius: self.radii[0] - firm, is_upper: true },
            Probe {
                at: elbow,
                radius: self.radii[0].midpoint(self.radii[1]) - thin,
                is_upper: true,
            },
            Probe { at: wrist * 0.33, radius: 1.1 * self.radii[1] - thin, is_upper: false },
            Probe { at: wrist * 0.66, radius: self.radii[1] - thin, is_upper: false },
            on_hand(Vec3::Y * -0.008 * stature, 0.016 * stature),
            on_hand(palm.with_x(0.0), 0.012 * stature),
            thumb,
            index,
            knuckle,
            little,
            load.map_or(last_knuckle, |(at, radius)| on_hand(at, radius.min(0.1 * stature))),
            on_hand(tips[1].lerp(palm, 0.4), 0.02 * stature),
        ]
    }
}
