//! Blends a pose toward a clip, by a weight and under a mask.

use super::anatomy::Anatomy;
use super::gesture::{Key, Landmark, Moment, Spot, Whose};
use super::landmarks::Landmarks;
use super::pose::{ARMS, JOINTS, LEGS, Place, Pose};
use super::{Gesture, Joint};
use crate::{Body, Clip, Stance, Transform};
use glam::{Quat, Vec3, Vec3Swizzles};

/// The joints that a layer moves, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mask(u32);

impl Mask {
    /// Every joint.
    pub const ALL: Self = Self(u32::MAX);

    /// Just these joints.
    pub fn of(joints: impl IntoIterator<Item = Joint>) -> Self {
        Self(joints.into_iter().fold(0, |bits, joint| bits | 1 << joint.index()))
    }

    /// Whether this joint is one of them.
    pub fn has(self, joint: Joint) -> bool {
        self.0 >> joint.index() & 1 == 1
    }
}

/// A clip that is playing on one body in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    /// What it plays.
    pub gesture: &'a Gesture,
    /// Tells this playing from any other of the same body's.
    pub serial: u64,
    /// Seconds of the clip since it began.
    pub elapsed: f32,
    /// Seconds of the clip since it was released, if it has been.
    pub released: Option<f32>,
    /// Seconds of the clip in one of the world's.
    pub speed: f32,
    /// Whether left and right are swapped.
    pub mirrored: bool,
    /// How much of it shows, from 0 to 1.
    pub weight: f32,
    /// The joints that it moves.
    pub mask: Mask,
    /// In the world's space.
    pub target: Option<Landmarks>,
    /// Likewise.
    pub viewer: Option<Vec3>,
}

impl<'a> Layer<'a> {
    /// A clip at its start, over the whole body.
    pub fn of(gesture: &'a Gesture) -> Self {
        Self {
            gesture,
            serial: 0,
            elapsed: 0.0,
            released: None,
            speed: 1.0,
            mirrored: false,
            weight: 1.0,
            mask: Mask::ALL,
            target: None,
            viewer: None,
        }
    }

    /// A weight that chases 0 never quite gets there.
    pub(super) fn shows(&self) -> bool {
        self.weight > 1e-4
    }

    fn weight_of(&self, joint: Joint) -> f32 {
        if self.mask.has(joint) { self.weight } else { 0.0 }
    }

    /// The body's own clip that this stands for, if the body has it, and how far that has got. It is
    /// stretched to the time that the world gives it.
    pub fn own<'b>(&self, body: &'b Body) -> Option<(&'b Clip, f32)> {
        let name = self.gesture.own.as_ref()?;
        let clip = body.clips.iter().find(|clip| clip.name == *name)?;
        let share = self.elapsed / self.gesture.seconds().iter().sum::<f32>();
        Some((clip, clip.seconds * if self.gesture.loops() { share.fract() } else { share }))
    }

    /// Poses a rig's `locals` by that clip, and says whether there is one.
    pub(crate) fn sample_own(&self, body: &Body, locals: &mut [Transform]) -> bool {
        let Some((clip, time)) = self.own(body) else { return false };
        locals.iter_mut().zip(&body.rig.bones).for_each(|(local, bone)| *local = bone.rest);
        clip.sample(time, locals);
        true
    }

    /// Blends toward a whole pose, such as an artist's clip gives.
    pub(super) fn blend(&self, toward: &Pose, pose: &mut Pose) {
        for joint in Joint::all().take(JOINTS) {
            pose[joint] = pose[joint].slerp(toward[joint], self.weight_of(joint));
        }
        pose.hips = pose.hips.lerp(toward.hips, self.weight_of(Joint::Hips));
        for (side, leg) in LEGS.iter().enumerate() {
            pose.feet[side] = pose.feet[side].toward(&toward.feet[side], self.weight_of(leg[0]));
        }
    }
}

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
    layer: &'a Layer<'a>,
    keys: [Key; 2],
    share: f32,
    /// In the body's space.
    target: Option<Landmarks>,
}

impl<'a> Blend<'a> {
    pub fn new(anatomy: &'a Anatomy, stance: &'a Stance, layer: &'a Layer, moment: Moment) -> Self {
        let keys = moment.keys.map(|key| if layer.mirrored { key.mirrored() } else { *key });
        let target = layer.target.map(|target| target.moved(stance.root().inverse()));
        Self { anatomy, stance, layer, keys, share: moment.share, target }
    }

    /// Whether anything is placed by a point of the body's own.
    pub fn needs_landmarks(&self) -> bool {
        self.keys.iter().any(|key| key.hands.iter().chain([&key.gaze]).any(Option::is_some))
    }

    /// How fully it says where the hips are.
    pub fn holds_hips(&self) -> f32 {
        let given = self.keys.iter().any(|key| key.hips.is_some() || key.angles[0].is_some());
        f32::from(given) * self.layer.weight_of(Joint::Hips)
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
    pub fn apply(&self, pose: &mut Pose) {
        for joint in Joint::all().take(JOINTS).filter(|&joint| self.layer.mask.has(joint)) {
            if let Some((angles, given)) = self.angles(joint) {
                pose[joint] = pose[joint].slerp(joint.turn(angles), given * self.layer.weight);
            }
        }
        let placed = |key: &Key| key.hips.is_some() || key.feet.iter().any(Option::is_some);
        let own = match self.keys.iter().any(placed) {
            true => Landmarks::of(self.anatomy, &self.anatomy.standing),
            false => Landmarks::default(),
        };
        // From the seat to the hips' joint.
        let between = self.anatomy.hip(pose, 0).midpoint(self.anatomy.hip(pose, 1));
        let above = pose.hips - between + Vec3::Y * self.anatomy.flesh.seat;
        let ends = self.keys.each_ref().map(|key| {
            let spot = key.hips?;
            Some(self.locate(spot, &own, pose.hips)? + spot.from.map_or(Vec3::ZERO, |_| above))
        });
        if let Some((at, given)) = mixed(ends, self.share) {
            pose.hips = pose.hips.lerp(at, given * self.layer.weight_of(Joint::Hips));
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

    fn place_foot(&self, side: usize, weight: f32, own: &Landmarks, pose: &mut Pose) {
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
    fn foot(&self, key: &Key, side: usize, own: &Landmarks, pose: &Pose) -> (Place, Quat) {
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
