//! Runs the jobs in order for one person: the gait, each clip over it, the transition, the ground.

use super::anatomy::Anatomy;
use super::changes::{Changes, MOST_LAYERS};
use super::gesture::Landmark;
use super::idle::Habit;
use super::landmarks::Landmarks;
use super::layer::{Blend, Layer, stepping};
use super::pose::{ARMS, JOINTS, PARTS, Places, Pose};
use super::posture::Posture;
use super::{Humanoid, Joint, ik};
use crate::inertialization::Inertia;
use crate::two_bone_ik::Reach;
use crate::{Body, Stance, Transform};
use glam::{Affine3A, Vec3, Vec3Swizzles};

/// However short a time a clip asks for, the hips and feet cover no more statures a second on average.
const FASTEST: f32 = 0.55;
/// Seconds enough for any limb to get where it is going.
const AGES: f32 = 100.0;

/// All that one frame's pose is made from.
#[derive(Clone, Copy)]
pub struct AnimatorInput<'a> {
    pub body: &'a Body,
    pub stance: &'a Stance<'a>,
    pub layers: &'a [Option<Layer<'a>>],
    /// Whether hands and gaze go to their spots.
    pub reaches: bool,
    pub seconds: f32,
}

/// What the layers make of a pose.
struct Layered {
    pose: Pose,
    gaze: Option<Vec3>,
    holds_hips: bool,
}

/// What one viewer remembers of one person between frames.
#[derive(Clone, Debug)]
pub struct HumanoidAnimator {
    anatomy: Anatomy,
    habit: Habit,
    posture: Option<Posture>,
    changes: Changes,
    /// The last two frames, the newer first: as the gait had them, and with clips and transitions.
    walked: [Pose; 2],
    shown: [Pose; 2],
    apart: f32,
    inertia: Inertia,
    /// For each layer, whose hands may go to a knee, and then for the pose that is shown.
    legs: [[Reach; 2]; MOST_LAYERS + 1],
    /// For each layer, and then for keeping out of the ground.
    arms: [[Reach; 2]; MOST_LAYERS + 1],
    held: bool,
    places: Places,
    gaze: Option<Vec3>,
    /// Room to pose the rig in, for a body with clips of its own.
    room: (Vec<Transform>, Vec<Affine3A>),
}

impl HumanoidAnimator {
    pub fn new(body: &Body, humanoid: &Humanoid, seed: u32) -> Self {
        let anatomy = Anatomy::new(body, humanoid);
        let bones = if body.clips.is_empty() { 0 } else { body.rig.bones.len() };
        Self {
            habit: Habit::new(anatomy.stature, seed),
            places: anatomy.standing,
            anatomy,
            posture: None,
            changes: Changes::default(),
            walked: Default::default(),
            shown: Default::default(),
            apart: 0.0,
            inertia: Inertia::new(PARTS),
            legs: Default::default(),
            arms: Default::default(),
            held: false,
            gaze: None,
            room: (vec![Transform::at(Vec3::ZERO); bones], vec![Affine3A::IDENTITY; bones]),
        }
    }

    /// The next pose owes nothing to the last.
    pub fn forget(&mut self) {
        self.posture = None;
    }

    /// Poses the joints' bones in `locals`. `time` is the clock of its idle, if it has one. If it is `animated`,
    /// `locals` already hold the pose that its clips are laid over, and the gait is not used.
    pub fn advance(
        &mut self,
        direction: AnimatorInput,
        time: Option<f64>,
        animated: bool,
        locals: &mut [Transform],
    ) {
        let AnimatorInput { body, stance, layers, seconds, .. } = direction;
        let fresh = self.posture.is_none();
        let posture = self
            .posture
            .get_or_insert_with(|| Posture::new(&self.anatomy, stance, self.habit.start));
        let walked = if animated {
            body.rig.chain(locals, &mut self.room.1);
            self.anatomy.read(&self.room.1)
        } else {
            let idle = time.map(|time| self.habit.at(time)).unwrap_or_default();
            posture.advance(&self.anatomy, stance, idle, self.held, seconds)
        };
        // What is seen for the first time has had all the time that it needs to get there.
        let direction = AnimatorInput { seconds: if fresh { AGES } else { seconds }, ..direction };

        let change = self.changes.note(layers);
        if fresh {
            self.inertia.stop();
        } else if let Some(given) = change {
            let settled = AnimatorInput { seconds: AGES, ..direction };
            let wanted = self.walked.map(|walked| self.layered(settled, walked).pose.parts());
            let shown = self.shown.map(|shown| shown.parts());
            self.inertia.start([&shown[0], &shown[1]], [&wanted[0], &wanted[1]], self.apart, given);
            self.inertia.limit(FASTEST * self.anatomy.stature);
        }
        let Layered { mut pose, gaze, holds_hips } = self.layered(direction, walked);
        (self.gaze, self.held) = (gaze, holds_hips);
        let acting = !self.inertia.is_over() || layers.iter().flatten().any(Layer::shows);
        self.carry_over(seconds, &mut pose);

        let (anatomy, seconds) = (&self.anatomy, direction.seconds);
        if fresh {
            (self.walked, self.shown) = ([walked; 2], [pose; 2]);
        } else if seconds > 0.0 {
            (self.walked, self.shown) = ([walked, self.walked[0]], [pose, self.shown[0]]);
            self.apart = seconds;
        }
        let mut aims = [None; 2];
        if acting && ik::is_low(&pose, &walked) {
            ik::raise(anatomy, stance, &self.legs[MOST_LAYERS], &walked, seconds, &mut pose);
            aims = ik::surfacing(anatomy, stance, &pose);
        }
        ik::arms(anatomy, &mut self.arms[MOST_LAYERS], aims, seconds, &mut pose);
        ik::legs(anatomy, &mut self.legs[MOST_LAYERS], seconds, &mut pose);
        self.places = anatomy.places(&pose);
        if acting || !animated {
            anatomy.write(&pose, &self.places, locals);
        }
    }

    /// Adds what is left of the last transition. A foot that it moves along the ground is lifted.
    fn carry_over(&mut self, seconds: f32, pose: &mut Pose) {
        if self.inertia.is_over() {
            return;
        }
        let mut parts = pose.parts();
        self.inertia.advance(seconds, &mut parts);
        *pose = Pose::from_parts(&parts);
        let left = self.inertia.left();
        for (side, foot) in pose.feet.iter_mut().enumerate() {
            let way = self.inertia.shift(JOINTS + side).xz().length();
            foot.at.y += stepping(way, self.anatomy.stature) * 4.0 * left * (1.0 - left);
        }
    }

    fn layered(&mut self, direction: AnimatorInput, pose: Pose) -> Layered {
        let AnimatorInput { body, stance, layers, reaches, seconds } = direction;
        let (anatomy, mut made) = (&self.anatomy, Layered { pose, gaze: None, holds_hips: false });
        for ((layer, arms), legs) in layers.iter().zip(&mut self.arms).zip(&mut self.legs) {
            let Some(layer) = layer.as_ref().filter(|layer| layer.shows()) else { continue };
            if layer.gesture.own.is_some() {
                let (locals, posed) = &mut self.room;
                if layer.sample_own(body, locals) {
                    body.rig.chain(locals, posed);
                    layer.blend(&anatomy.read(posed), &mut made.pose);
                }
                continue;
            }
            let Some(moment) = layer.gesture.moment(layer.elapsed, layer.released) else {
                continue;
            };
            let blend = Blend::new(anatomy, stance, layer, moment);
            blend.apply(&mut made.pose);
            made.holds_hips |= blend.holds_hips() > 0.5;
            let mut aims = [None; 2];
            if reaches && blend.needs_landmarks() {
                let mut solved = made.pose;
                ik::legs(anatomy, legs, seconds, &mut solved);
                let own = Landmarks::of(anatomy, &anatomy.places(&solved));
                aims = ARMS
                    .map(|arm| blend.aim(arm[3], &own).map(|aim| ik::above_ground(stance, aim)));
                let gaze = blend.aim(Joint::Head, &own).filter(|(_, weight)| *weight > 0.3);
                made.gaze = gaze.map(|(at, _)| at).or(made.gaze);
                if layer.mask.has(Joint::Spine) {
                    ik::lean(anatomy, aims, &mut made.pose);
                }
            }
            ik::arms(anatomy, arms, aims, seconds, &mut made.pose);
        }
        made
    }

    /// In the body's space.
    pub fn landmarks(&self) -> Landmarks {
        Landmarks::of(&self.anatomy, &self.places)
    }

    /// The way from the eyes to what a clip looks at, or else to `otherwise`, as the head sees it
    /// before it turns to look. Both points are in the body's space.
    pub fn toward(&self, otherwise: Option<Vec3>) -> Option<Vec3> {
        let way = self.gaze.or(otherwise)? - self.landmarks().get(Landmark::Eyes);
        Some(self.places[Joint::Head.index()].turn.inverse() * way)
    }

    /// The middle of a ball of this radius that lies against the right palm, in the body's space.
    pub fn grasp(&self, radius: f32) -> Vec3 {
        self.places[Joint::RightHand.index()].point(self.anatomy.palm(1) + Vec3::X * radius)
    }

    /// How far through its two steps it is, and how much effort goes into them, both from 0 to 1.
    pub fn stride(&self) -> (f32, f32) {
        let footwork = self.posture.as_ref().map(|posture| &posture.footwork);
        footwork.map_or((0.0, 0.0), |it| (it.feet[0].phase, it.pace.vigour.abs().min(1.0)))
    }

    /// Whether no transition is under way.
    pub(super) fn is_settled(&self) -> bool {
        self.inertia.is_over()
    }

    /// Seconds after which a steady pace, or standing about, repeats.
    pub(super) fn period(&self) -> f32 {
        let stepping = self.posture.as_ref().filter(|posture| posture.footwork.stepping);
        stepping.map_or(self.habit.period, |posture| 1.0 / posture.footwork.cadence)
    }
}
