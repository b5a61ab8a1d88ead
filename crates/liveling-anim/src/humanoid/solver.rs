//! The stages of the animator that only a person has: the gait, gestures, and IK with contacts.

use super::anatomy::Anatomy;
use super::blend::{Blend, stepping};
use super::contact::Contacts;
use super::gesture::Landmark;
use super::hands::{Hands, Reaching};
use super::idle::Habit;
use super::knees::Knees;
use super::landmarks::Landmarks;
use super::planting::Planting;
use super::pose::{ARMS, HumanPose, JOINTS, Places};
use super::posture::Posture;
use super::{Humanoid, Joint, ik};
use crate::animator::AnimatorInput;
use crate::ease::smooth;
use crate::inertialization::Inertia;
use crate::two_bone_ik::Reach;
use crate::{Body, Grip, Layer, MOST_LAYERS, Transform};
use glam::{Affine3A, Vec3, Vec3Swizzles};

/// However short a time a clip asks for, the hips and feet cover no more statures a second on average.
const FASTEST: f32 = 0.55;
/// Nor more metres, however tall the body.
const FASTEST_METRES: f32 = 0.8;
/// A turn of the hips counts as the way that a point so many statures from them goes.
const TRUNK: f32 = 0.34;

/// What one viewer remembers of one person between frames.
#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub anatomy: Anatomy,
    habit: Habit,
    posture: Option<Posture>,
    /// For each layer, whose hands may go to a knee, and then for the pose that is shown.
    legs: [[Reach; 2]; MOST_LAYERS + 1],
    /// For each layer, and then for keeping out of the ground.
    arms: [[Reach; 2]; MOST_LAYERS + 1],
    planting: Planting,
    contacts: Contacts,
    hands: Hands,
    knees: Knees,
    /// What the layers have asked for, besides a pose.
    holds_hips: bool,
    gaze: Option<Vec3>,
    reaching: [Reaching; 2],
    places: Places,
}

impl Solver {
    pub fn new(body: &Body, humanoid: &Humanoid, seed: u32) -> Self {
        let anatomy = Anatomy::new(body, humanoid);
        Self {
            habit: Habit::new(anatomy.stature, seed),
            posture: None,
            legs: Default::default(),
            arms: Default::default(),
            planting: Planting::default(),
            contacts: Contacts::new(body, humanoid, &anatomy),
            hands: Hands::new(body, &anatomy),
            knees: Knees::new(body, humanoid),
            holds_hips: false,
            gaze: None,
            reaching: Default::default(),
            places: anatomy.standing,
            anatomy,
        }
    }

    pub fn forget(&mut self) {
        (self.posture, self.planting) = (None, Planting::default());
        self.contacts.forget();
    }

    /// The gait's next pose.
    pub fn walk(
        &mut self,
        AnimatorInput { stance, time, seconds, .. }: AnimatorInput,
    ) -> HumanPose {
        let Self { anatomy, habit, posture, holds_hips, .. } = self;
        let posture = posture.get_or_insert_with(|| Posture::new(anatomy, stance, habit.start));
        let idle = time.map(|time| habit.at(time)).unwrap_or_default();
        posture.advance(anatomy, stance, idle, *holds_hips, seconds)
    }

    pub fn begin_layers(&mut self) {
        (self.holds_hips, self.gaze, self.reaching) = (false, None, Default::default());
    }

    pub fn apply_gesture(
        &mut self,
        input: AnimatorInput,
        slot: usize,
        layer: &Layer,
        pose: &mut HumanPose,
    ) {
        let (anatomy, AnimatorInput { stance, seconds, .. }) = (&self.anatomy, input);
        let Some(moment) = layer.gesture.moment(layer.elapsed, layer.released) else { return };
        let blend = Blend::new(anatomy, input, layer, moment);
        blend.apply(pose);
        self.holds_hips |= blend.holds_hips() > 0.5;
        let mut aims = [None; 2];
        if input.reaches && blend.needs_landmarks() {
            let mut solved = *pose;
            ik::legs(anatomy, &mut self.legs[slot], seconds, &mut solved);
            let own = Landmarks::of(anatomy, &anatomy.places(&solved));
            aims = ARMS.map(|arm| blend.aim(arm[3], &own).map(|aim| ik::above_ground(stance, aim)));
            let gaze = blend.aim(Joint::Head, &own).filter(|(_, weight)| *weight > 0.3);
            self.gaze = gaze.map(|(at, _)| at).or(self.gaze);
            if layer.mask.has(Joint::Spine) {
                ik::lean(anatomy, aims, pose);
            }
        }
        for (side, reaching) in self.reaching.iter_mut().enumerate() {
            let (aim, under) = (aims[side].map_or(0.0, |aim| aim.1), 1.0 - blend.moves_arm(side));
            reaching.aim = reaching.aim * under + aim;
            reaching.touch = reaching.touch * under + blend.touches(side).min(aim);
        }
        ik::arms(anatomy, &mut self.arms[slot], aims, seconds, pose);
    }

    /// Slows a transition that would hurl the hips or a foot.
    pub fn limit(&self, inertia: &mut Inertia) {
        let stature = self.anatomy.stature;
        inertia.limit(
            [0, JOINTS, JOINTS + 1],
            TRUNK * stature,
            (FASTEST * stature).min(FASTEST_METRES),
        );
    }

    /// Lifts a foot that a transition moves along the ground.
    pub fn lift_feet(&self, inertia: &Inertia, pose: &mut HumanPose) {
        let (left, stature) = (inertia.left() * (1.0 - pose.keyed[2]), self.anatomy.stature);
        for (side, foot) in pose.feet.iter_mut().enumerate().filter(|_| left > 0.0) {
            let way = inertia.shift(JOINTS + side).xz().length();
            foot.at.y +=
                stepping(way, stature) * 4.0 * left * (1.0 - inertia.left()) * smooth(5.0 * left);
        }
    }

    /// Fits a pose to the ground, to the body itself and to what is round it, and lays it over
    /// `locals`. `walked` is the gait's own pose, if anything has changed that. One who `strides`
    /// goes by an artist's clip.
    pub fn solve(
        &mut self,
        input: AnimatorInput,
        mut pose: HumanPose,
        walked: Option<&HumanPose>,
        strides: bool,
        locals: &mut [Transform],
    ) {
        let (anatomy, AnimatorInput { stance, seconds, .. }) = (&self.anatomy, input);
        pose.keyed = pose.keyed.map(|share| share.clamp(0.0, 1.0));
        let keyed = pose.keyed;
        if input.surroundings.load.is_some() {
            // It is what the hand holds that meets a surface.
            self.reaching[1].touch = 0.0;
        }
        if let Some(posture) = self.posture.as_mut().filter(|_| self.holds_hips && seconds > 1.0) {
            posture.hold_still();
        }
        self.planting.advance(anatomy, stance, strides, seconds, &mut pose);
        let mut aims = self.contacts.lean_away(anatomy, input, self.reaching, &mut pose);
        let is_low = walked.filter(|walked| keyed[2] < 1.0 && ik::is_low(&pose, walked));
        if let Some(walked) = is_low {
            let before = pose;
            ik::raise(anatomy, stance, &self.legs[MOST_LAYERS], walked, seconds, &mut pose);
            pose.blend_footing(&before, [keyed[2]; 3]);
            for (side, aim) in ik::surfacing(anatomy, stance, &pose).into_iter().enumerate() {
                aims[side] =
                    aim.map(|(at, weight)| (at, weight * (1.0 - keyed[side]))).or(aims[side]);
            }
        }
        ik::arms(anatomy, &mut self.arms[MOST_LAYERS], aims, seconds, &mut pose);
        self.knees.part(seconds, &mut pose);
        ik::legs(anatomy, &mut self.legs[MOST_LAYERS], seconds, &mut pose);
        self.hands.adjust(anatomy, input.surroundings.load, seconds, &mut pose);
        self.places = anatomy.places(&pose);
        self.knees.measure(anatomy, &self.places);
        let touched = self.contacts.clear_arms(
            (anatomy, input),
            (self.reaching, &self.hands, is_low.is_some()),
            &mut pose,
            &mut self.places,
        );
        self.hands.feel(touched, &self.places, input.surroundings.load);
        anatomy.write(&pose, &self.places, locals);
        self.hands.curl(&pose, locals);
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

    /// From the space of a thing in the right hand to the body's.
    pub fn grasp(&self, grip: Grip) -> Affine3A {
        let hand = self.places[Joint::RightHand.index()];
        grip.placed(hand.point(self.hands.held(&self.anatomy, grip).0), hand.turn)
    }

    /// How far through its two steps it is, and how much effort goes into them, both from 0 to 1.
    pub fn stride(&self) -> (f32, f32) {
        let footwork = self.posture.as_ref().map(|posture| &posture.footwork);
        footwork.map_or((0.0, 0.0), |it| (it.feet[0].phase, it.pace.vigour.abs().min(1.0)))
    }

    /// Seconds after which a steady pace, or standing about, repeats.
    pub fn period(&self) -> f32 {
        let stepping = self.posture.as_ref().filter(|posture| posture.footwork.stepping);
        stepping.map_or(self.habit.period, |posture| 1.0 / posture.footwork.cadence)
    }
}
