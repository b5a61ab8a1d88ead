//! Blends a person's pose toward one moment of a gesture.

use super::Joint;
use super::anatomy::Anatomy;
use super::gesture::{Key, Landmark, Moment, Spot, Whose};
use super::landmarks::Landmarks;
use super::pose::{ARMS, HumanPose, JOINTS, LEGS, Place};
use crate::animator::AnimatorInput;
use crate::{Layer, Part, Solid, Stance};
use glam::{FloatExt, Quat, Vec3, Vec3Swizzles};

/// A seat is looked for within so many metres above and below where a gesture has it.
const SEAT: f32 = 0.2;
/// The statures by which the hips are higher on a real one, whose edge the thighs must clear.
const EDGE: f32 = 0.008;
/// A spot that is no more statures than this out from a chest or a lap is on it.
const ON: f32 = 0.015;
/// The most statures that the hips go, to bring the front of the trunk to a spot.
const STEP: f32 = 0.16;

/// Something that a key may give, between two keys: its value, and how fully it is given.
fn mixed(ends: [Option<Vec3>; 2], share: f32) -> Option<(Vec3, f32)> {
    match ends {
        [Some(from), Some(to)] => Some((from.lerp(to, share), 1.0)),
        [Some(from), None] => Some((from, 1.0 - share)),
        [None, Some(to)] => Some((to, share)),
        [None, None] => None,
    }
}

/// One layer at one moment, on one body.
pub(super) struct Blend<'a> {
    anatomy: &'a Anatomy,
    stance: &'a Stance<'a>,
    solids: &'a [Solid],
    layer: &'a Layer<'a>,
    keys: [Key; 2],
    share: f32,
    /// In the body's space.
    target: Option<Landmarks>,
}

impl<'a> Blend<'a> {
    pub fn new(
        anatomy: &'a Anatomy,
        input: AnimatorInput<'a>,
        layer: &'a Layer,
        moment: Moment,
    ) -> Self {
        let (stance, solids) = (input.stance, input.surroundings.solids);
        let keys = moment.keys.map(|key| if layer.mirrored { key.mirrored() } else { *key });
        let target = layer.target.map(|target| target.moved(stance.root().inverse()));
        Self { anatomy, stance, solids, layer, keys, share: moment.share, target }
    }

    /// Whether anything is placed by a point of the body's own.
    pub fn needs_landmarks(&self) -> bool {
        self.keys.iter().any(|key| key.hands.iter().chain([&key.gaze]).any(Option::is_some))
    }

    /// How fully it says where the hips are.
    pub fn holds_hips(&self) -> f32 {
        let given =
            self.keys.iter().any(|key| key.hips.or(key.front).is_some() || key.angles[0].is_some());
        f32::from(given) * self.layer.weight_of(Joint::Hips)
    }

    /// How fully something holds, from whether it does in each of the two keys.
    fn share_of(&self, holds: impl Fn(&Key) -> bool) -> f32 {
        let [from, to] = self.keys.each_ref().map(|key| f32::from(holds(key)));
        from.lerp(to, self.share)
    }

    /// How fully it says what an arm does.
    pub fn moves_arm(&self, side: usize) -> f32 {
        let moves = |key: &Key| ARMS[side][1..].iter().any(|it| key.angles[it.index()].is_some());
        self.share_of(moves) * self.layer.weight_of(ARMS[side][3])
    }

    /// How fully a hand's spot is on the surface of the target, or of the body's own chest or lap.
    pub fn touches(&self, side: usize) -> f32 {
        let is_on_surface = |spot: Spot| match spot.from {
            Some((Whose::Target, landmark)) => landmark != Landmark::Ground,
            Some((Whose::Own, Landmark::Front | Landmark::Lap(_))) => {
                spot.metres.z / self.anatomy.stature + spot.statures.z <= ON
            }
            _ => false,
        };
        self.share_of(|key| key.hands[side].is_some_and(is_on_surface))
    }

    /// The top of whatever is there to sit on at a point above the ground, or else that point.
    fn seat(&self, at: Vec3) -> Vec3 {
        let [above, below] = [SEAT, -SEAT].map(|up| at + Vec3::Y * up);
        let firm = self.solids.iter().filter(|it| it.part == Part::Firm && it.radius == 0.0);
        // The margin spans the gaps between slats.
        let drops =
            firm.filter_map(|it| it.ray(above, below, 0.02)).filter(|&it| it > 0.0 && at.y > SEAT);
        drops
            .reduce(f32::min)
            .map_or(at, |drop| above - Vec3::Y * (drop + 0.02 - EDGE * self.anatomy.stature))
    }

    fn angles(&self, joint: Joint) -> Option<(Vec3, f32)> {
        mixed(self.keys.each_ref().map(|key| key.angles[joint.index()]), self.share)
    }

    /// A spot in the body's space. One on a target that is not there is nowhere.
    fn locate(&self, spot: Spot, own: &Landmarks, anyway: Vec3) -> Option<Vec3> {
        let offset = spot.metres + spot.statures * self.anatomy.stature;
        let Some((whose, landmark)) = spot.from else { return Some(anyway + offset) };
        let from = match whose {
            Whose::Own if landmark == Landmark::Ground => {
                let there = self.stance.root().transform_point3(offset);
                Vec3::Y * ((self.stance.terrain)(there.xz()) - self.stance.position.y)
            }
            Whose::Own => own.get(landmark),
            Whose::Target => self.target.as_ref()?.get(landmark),
            Whose::Viewer => self.stance.root().inverse().transform_point3(self.layer.viewer?),
            Whose::Between => own.get(landmark).midpoint(self.target.as_ref()?.get(landmark)),
        };
        Some(from + offset)
    }

    /// Where a hand or the gaze goes, and how fully.
    pub fn aim(&self, joint: Joint, own: &Landmarks) -> Option<(Vec3, f32)> {
        let side = ARMS.iter().position(|arm| arm[3] == joint);
        let anyway = own.get(side.map_or(Landmark::Eyes, |_| Landmark::Joint(joint)));
        let ends = self
            .keys
            .each_ref()
            .map(|key| self.locate(side.map_or(key.gaze, |side| key.hands[side])?, own, anyway));
        let (at, given) = mixed(ends, self.share)?;
        Some((at, given * self.layer.weight_of(joint)))
    }

    /// Turns the joints, and places the hips and the feet.
    pub fn apply(&self, pose: &mut HumanPose) {
        for joint in Joint::all().take(JOINTS).filter(|&joint| self.layer.mask.has(joint)) {
            if let Some((angles, given)) = self.angles(joint) {
                pose[joint] = pose[joint].slerp(joint.turn(angles), given * self.layer.weight);
            }
        }
        for (side, curls) in pose.fingers.iter_mut().enumerate() {
            let [from, to] = self.keys.each_ref().map(|key| key.fingers[side].unwrap_or(*curls));
            let weight = self.layer.weight_of(ARMS[side][3]);
            *curls =
                std::array::from_fn(|it| curls[it].lerp(from[it].lerp(to[it], self.share), weight));
            let given = self.share_of(|key| key.fingers[side].is_some()) * weight;
            pose.keyed[side] *= 1.0 - self.moves_arm(side).max(given);
        }
        pose.keyed[2] *=
            1.0 - self.share_of(|key| key.angles[0].is_some()) * self.layer.weight_of(Joint::Hips);
        let placed =
            |key: &Key| key.hips.or(key.front).is_some() || key.feet.iter().any(Option::is_some);
        let own = match self.keys.iter().any(placed) {
            true => Landmarks::of(self.anatomy, &self.anatomy.standing),
            false => Landmarks::default(),
        };
        // From the seat to the hips' joint.
        let between = self.anatomy.hip(pose, 0).midpoint(self.anatomy.hip(pose, 1));
        let above = pose.hips - between + Vec3::Y * self.anatomy.flesh.seat;
        let ends = self.keys.each_ref().map(|key| {
            let spot = key.hips?;
            let at = self.locate(spot, &own, pose.hips)?;
            Some(match spot.from {
                Some((Whose::Own, Landmark::Ground)) => self.seat(at) + above,
                Some(_) => at + above,
                None => at,
            })
        });
        if let Some((at, given)) = mixed(ends, self.share) {
            pose.hips = pose.hips.lerp(at, given * self.layer.weight_of(Joint::Hips));
        }
        let front = Vec3::Z * self.anatomy.flesh.belly;
        let ends = self.keys.each_ref().map(|key| self.locate(key.front?, &own, front));
        if let Some((at, given)) = mixed(ends, self.share) {
            let way = (at - front).with_y(0.0).clamp_length_max(STEP * self.anatomy.stature);
            // The legs are no longer for it, so the hips go along an arc.
            let way = way * given * self.layer.weight_of(Joint::Hips);
            pose.hips += way - Vec3::Y * way.length_squared() / (2.0 * self.anatomy.leg_length());
        }
        for (side, leg) in LEGS.into_iter().enumerate() {
            let weight =
                leg[..3].iter().map(|&joint| self.layer.weight_of(joint)).fold(0.0, f32::max);
            let given = |key: &Key| {
                key.feet[side].is_some()
                    || leg[..3].iter().any(|it| key.angles[it.index()].is_some())
            };
            if weight > 0.0 && self.keys.iter().any(given) {
                self.place_foot(side, weight, &own, pose);
            }
        }
    }

    fn place_foot(&self, side: usize, weight: f32, own: &Landmarks, pose: &mut HumanPose) {
        let [(from, from_toes), (to, to_toes)] =
            self.keys.each_ref().map(|key| self.foot(key, side, own, pose));
        let mut ankle = from.toward(&to, self.share);
        // A foot that goes from one place to another steps there.
        let spotted = self.keys[0].feet[side] != self.keys[1].feet[side];
        let way = from.at.xz().distance(to.at.xz()) * f32::from(spotted);
        ankle.at.y += stepping(way, self.anatomy.stature) * 4.0 * self.share * (1.0 - self.share);
        pose.feet[side] = pose.feet[side].toward(&ankle, weight);
        let toes = LEGS[side][3];
        pose[toes] = pose[toes].slerp(from_toes.slerp(to_toes, self.share), weight);
    }

    /// Where one key has an ankle, and how it has the toes. A foot hangs from a leg that has angles,
    /// unless it has a spot. Otherwise it stands, and its own angles are against the ground.
    fn foot(&self, key: &Key, side: usize, own: &Landmarks, pose: &HumanPose) -> (Place, Quat) {
        let [thigh, shin, foot, toes] = LEGS[side];
        let angles = |joint: Joint| key.angles[joint.index()];
        let (shape, under) = (&self.anatomy.feet[side], pose.feet[side]);
        if key.feet[side].is_none() && angles(thigh).or(angles(shin)).is_some() {
            let turn = |joint: Joint| joint.turn(angles(joint).unwrap_or_default());
            let (leg, upper) = (self.anatomy.leg(side), pose[Joint::Hips] * turn(thigh));
            let at = self.anatomy.hip(pose, side) + upper * leg.span(turn(shin));
            return (Place { at, turn: upper * turn(shin) * turn(foot) }, pose[toes]);
        }
        let anyway = Place { at: under.point(Vec3::NEG_Y * shape.height()), ..under };
        let spot = key.feet[side].and_then(|spot| self.locate(spot, own, anyway.at));
        let Vec3 { x: bend, y: turn, z: out } = angles(foot).unwrap_or_default();
        let flat = foot.turn(Vec3::new(0.0, turn, out));
        let print = match key.feet[side].and_then(|spot| spot.from).and(spot) {
            Some(at) => Place { at, turn: flat },
            None => Place { at: spot.unwrap_or(anyway.at), turn: anyway.turn * flat },
        };
        let ankle = Place {
            at: print.point(shape.rocked(-bend)),
            turn: print.turn * Quat::from_rotation_x(-bend),
        };
        let rocks = angles(foot).is_some() && angles(toes).is_none();
        (ankle, if rocks { Quat::from_rotation_x(-shape.toes(-bend)) } else { pose[toes] })
    }
}

/// How high a foot rises to be moved so far along the ground.
pub(super) fn stepping(way: f32, stature: f32) -> f32 {
    (0.3 * way).min(0.035 * stature)
}
