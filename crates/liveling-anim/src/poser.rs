//! Runs the small jobs in order for one body, from how it stands to its bones' matrices.

use crate::animator::{Animator, AnimatorInput};
use crate::attention::Attention;
use crate::control::Signals;
use crate::gait::Walk;
use crate::humanoid::{Landmarks, Solver};
use crate::spring_bone::Swing;
use crate::{Body, Grip, Layer, Solid, Transform, two_bone_ik};
use glam::{Affine3A, Mat3A, Quat, Vec2, Vec3};
use std::cell::RefCell;

/// The height of the ground at an x and z.
pub type Terrain<'a> = &'a dyn Fn(Vec2) -> f32;

/// After a gap of this many seconds, or a jump of this many metres, a pose starts afresh.
const LOST: (f32, f32) = (0.5, 3.0);

/// All that a pose depends on in one frame.
#[derive(Clone, Copy)]
pub struct Stance<'a> {
    /// The body's origin in the world, altitude included.
    pub position: Vec3,
    /// Its turn about +y: it faces (sin, 0, cos) of this.
    pub heading: f32,
    /// In the world's space.
    pub velocity: Vec3,
    /// Its height above the ground.
    pub altitude: f32,
    /// The point that it looks at. With none, it glances about.
    pub gaze: Option<Vec3>,
    /// The values of the recipe's channels, in the recipe's order.
    pub channels: &'a [f32],
    /// The ground under its feet.
    pub terrain: Terrain<'a>,
}

impl Stance<'_> {
    pub(super) fn airborne(&self) -> bool {
        self.altitude > 0.005
    }

    /// From the body's space to the world's.
    pub fn root(&self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.heading), self.position)
    }
}

/// What a body must keep out of, and what it holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings<'a> {
    /// Those of the bodies and things near it, in its own space.
    pub solids: &'a [Solid],
    /// Its hold on what it carries.
    pub load: Option<Grip>,
}

/// The niceties of a pose, each of which a viewer may do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Whether feet follow the ground, and hands and eyes go to what a clip reaches for.
    pub reaching: bool,
    /// Whether loose bones swing.
    pub swinging: bool,
}

impl Default for Effects {
    fn default() -> Self {
        Self { reaching: true, swinging: true }
    }
}

/// Each bone against its parent, and in the body's space. All of a thread's bodies share these, so that
/// they stay in the cache.
#[derive(Default)]
struct Scratch(Vec<Transform>, Vec<Affine3A>);

impl Scratch {
    fn fit(&mut self, bones: usize) -> (&mut [Transform], &mut [Affine3A]) {
        if self.0.len() < bones {
            self.0.resize(bones, Transform::at(Vec3::ZERO));
            self.1.resize(bones, Affine3A::IDENTITY);
        }
        (&mut self.0[..bones], &mut self.1[..bones])
    }
}

thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());

/// What one viewer remembers of one body between frames. Advancing it allocates nothing.
#[derive(Clone, Debug)]
pub struct Poser {
    bind: Vec<Affine3A>,
    unbind: Vec<Affine3A>,
    /// Where each bone is at rest, if none is turned or scaled then. That saves half the work of skinning.
    origins: Vec<Vec3>,
    skin: Vec<Affine3A>,
    weights: Vec<f32>,
    /// The weights as its own clips alone would have them.
    keyed: Vec<f32>,
    attention: Attention,
    walk: Walk,
    animator: Option<Box<Animator>>,
    effects: Effects,
    mouth: f32,
    swings: Vec<Swing>,
    /// For each bone, its place among the spring bones.
    loose: Vec<Option<u16>>,
    time: f64,
    last_position: Option<Vec3>,
    /// The highest altitude of the jump that it is in.
    peak: f32,
    landing: Option<f32>,
    root: Affine3A,
    socket: Vec3,
}

impl Poser {
    /// `seed` keeps two bodies from blinking and breathing in time.
    pub fn new(body: &Body, seed: u32) -> Self {
        let bind = body.rig.bind_pose();
        let ankles = body.gait.legs.iter().map(|leg| bind[leg.bones[2].index()].translation.into());
        SCRATCH.with_borrow_mut(|scratch| _ = scratch.fit(bind.len()));
        let mut loose = vec![None; bind.len()];
        body.spring_bones
            .iter()
            .enumerate()
            .for_each(|(at, it)| loose[it.bone.index()] = Some(at as u16));
        let is_upright = bind.iter().all(|it| it.matrix3 == Mat3A::IDENTITY);
        Self {
            loose,
            walk: Walk::new(ankles),
            animator: Animator::new(body, seed).map(Box::new),
            effects: Effects::default(),
            mouth: 0.0,
            unbind: bind.iter().map(Affine3A::inverse).collect(),
            origins: bind.iter().filter(|_| is_upright).map(|it| it.translation.into()).collect(),
            skin: vec![Affine3A::IDENTITY; bind.len()],
            bind,
            weights: vec![0.0; body.mesh.morphs.len()],
            keyed: vec![0.0; body.mesh.morphs.len()],
            attention: Attention::new(seed),
            swings: vec![Swing::default(); body.spring_bones.len()],
            time: f64::from(seed.wrapping_mul(0x9e37_79b9) >> 16) / 997.0,
            last_position: None,
            peak: 0.0,
            landing: None,
            root: Affine3A::IDENTITY,
            socket: Vec3::ZERO,
        }
    }

    /// Lets `seconds` pass. `body` must be the one that this poser was made for.
    pub fn advance(&mut self, body: &Body, stance: &Stance, seconds: f32) {
        self.perform(body, stance, &[], Surroundings::default(), seconds);
    }

    /// Turns effects on or off.
    pub fn set_effects(&mut self, effects: Effects) {
        if std::mem::replace(&mut self.effects, effects) != effects {
            self.last_position = None;
        }
    }

    /// How far speech opens the mouth from now on, from 0 to 1.
    pub fn set_mouth(&mut self, open: f32) {
        self.mouth = open;
    }

    /// Advances with a clip, or none, on each layer of the pose.
    pub fn perform(
        &mut self,
        body: &Body,
        stance: &Stance,
        layers: &[Option<Layer>],
        surroundings: Surroundings,
        seconds: f32,
    ) {
        self.root = stance.root();
        // With no reaching, the body is posed as if on level ground at the height of zero.
        let floor = if self.effects.reaching { 0.0 } else { stance.position.y - stance.altitude };
        let stance = &Stance {
            position: stance.position - Vec3::Y * floor,
            terrain: if self.effects.reaching { stance.terrain } else { &|_| 0.0 },
            ..*stance
        };
        let last = self.last_position.replace(stance.position);
        if seconds > LOST.0 || last.is_none_or(|last| last.distance(stance.position) > LOST.1) {
            self.walk.stand(stance);
            self.animator.iter_mut().for_each(|animator| animator.forget());
            self.swings.fill(Swing::default());
            self.peak = 0.0;
        }
        self.time += f64::from(seconds);
        self.landing = (!stance.airborne() && self.peak > 0.0).then_some(self.peak);
        self.peak = if stance.airborne() { self.peak.max(stance.altitude) } else { 0.0 };

        let mut scratch = SCRATCH.take();
        let (locals, posed) = scratch.fit(self.skin.len());
        locals.iter_mut().zip(&body.rig.bones).for_each(|(local, bone)| *local = bone.rest);
        if let Some(animator) = &mut self.animator {
            let (reaches, time) = (self.effects.reaching, Some(self.time));
            let input =
                AnimatorInput { body, stance, layers, surroundings, reaches, time, seconds };
            animator.advance(input, locals);
        }
        let unroot = stance.root().inverse();
        let gaze = stance.gaze.map(|at| unroot.transform_point3(at - Vec3::Y * floor));
        let mut toward = gaze.map(|at| at - Vec3::Y * body.eye_height);
        if let Some(solver) = self.solver() {
            (toward, (self.walk.cycle, self.walk.effort)) = (solver.toward(gaze), solver.stride());
        }
        self.attention.advance(toward, self.walk.effort, seconds);
        self.walk.advance(&body.gait, stance, seconds);
        self.apply_controls(body, stance, locals);
        self.weigh_clips(body, layers);
        self.chain_bones(body, stance, seconds, (locals, posed));
        self.plant_legs(body, stance, unroot, posed);
        body.correctives.iter().for_each(|it| self.weights[it.morph] = it.weight(&self.skin));
        let seat = body.socket.map(|bone| posed[bone.index()].translation.into());
        self.socket = seat.unwrap_or(Vec3::Y * body.height);
        SCRATCH.set(scratch);
    }

    /// For each bone, the matrix that takes a vertex from rest to this pose, in the body's space.
    pub fn bones(&self) -> &[Affine3A] {
        &self.skin
    }

    /// The weight of each of the mesh's morphs, from 0 to 1.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Says how far away the nearest camera is. Beyond 40 m, the face rests.
    pub fn watch_from(&mut self, metres: f32) {
        self.attention.watch_from(metres);
    }

    /// From the space of what it carries to the world's. A person has it in the right hand.
    pub fn socket(&self, grip: Grip) -> Affine3A {
        let on_top = Affine3A::from_translation(self.socket);
        self.root * self.solver().map_or(on_top, |solver| solver.grasp(grip))
    }

    /// The room that it takes up, in its own space.
    pub fn solids(&self, body: &Body) -> impl Iterator<Item = Solid> {
        body.solids.iter().map(|solid| solid.posed(&self.skin))
    }

    /// Whether no transition is under way.
    pub fn is_settled(&self) -> bool {
        self.animator.as_ref().is_none_or(|animator| animator.is_settled())
    }

    fn solver(&self) -> Option<&Solver> {
        self.animator.as_ref()?.solver.as_ref()
    }

    /// The points of it that others can reach for, in its own space.
    pub fn landmarks(&self, body: &Body) -> Landmarks {
        self.solver().map_or_else(|| Landmarks::around(body, self.solids(body)), Solver::landmarks)
    }

    /// The height that the body fell from, if it landed in the last advance.
    pub fn landing(&self) -> Option<f32> {
        self.landing
    }

    fn apply_controls(&mut self, body: &Body, stance: &Stance, locals: &mut [Transform]) {
        let signals = Signals {
            channels: stance.channels,
            blink: self.attention.blink(),
            mouth: self.mouth,
            gaze: self.attention.gaze(),
            slow_gaze: self.attention.slow_gaze(),
            time: self.time,
            cycle: self.walk.cycle,
            effort: self.walk.effort,
        };
        for control in &body.controls {
            control.apply(&signals, &mut locals[control.bone.index()]);
        }
        self.weights.fill(0.0);
        self.weights.iter_mut().zip(&body.rest_weights).for_each(|(weight, rest)| *weight = *rest);
        if self.attention.is_noticed() {
            for control in &body.morph_controls {
                control.apply(&signals, &mut self.weights);
            }
        }
    }

    /// Adds the morphs of the body's own clips to those of its face.
    fn weigh_clips(&mut self, body: &Body, layers: &[Option<Layer>]) {
        if body.clips.is_empty() {
            return;
        }
        let rests = || body.rest_weights.iter().copied().chain(std::iter::repeat(0.0));
        self.keyed.iter_mut().zip(rests()).for_each(|(keyed, rest)| *keyed = rest);
        if let Some(pace) = self.animator.as_ref().and_then(|animator| animator.pace) {
            let (clip, time) = pace.playing(&body.paces);
            clip.weigh(time, 1.0, &mut self.keyed);
        }
        for layer in layers.iter().flatten() {
            let Some((clip, time)) = layer.own(body) else { continue };
            clip.weigh(time, layer.weight, &mut self.keyed);
        }
        for ((weight, keyed), rest) in self.weights.iter_mut().zip(&self.keyed).zip(rests()) {
            *weight = (*weight + keyed - rest).min(keyed.max(1.0));
        }
    }

    /// Goes from parents to children, swinging each loose bone on the way.
    fn chain_bones(
        &mut self,
        body: &Body,
        stance: &Stance,
        seconds: f32,
        (locals, chained): (&[Transform], &mut [Affine3A]),
    ) {
        let (root, facing) = (stance.root(), Quat::from_rotation_y(stance.heading));
        for (index, bone) in body.rig.bones.iter().enumerate() {
            let parent = bone.parent.map_or(Affine3A::IDENTITY, |bone| chained[bone.index()]);
            let mut posed = parent * locals[index].matrix();
            if let Some(loose) =
                self.loose[index].filter(|_| self.effects.swinging).map(usize::from)
            {
                let (spring_bone, world) = (&body.spring_bones[loose], root * posed);
                let (joint, tip) =
                    (world.translation.into(), world.transform_point3(spring_bone.tip));
                let turn = self.swings[loose].advance(spring_bone, joint, tip, seconds);
                let turn = Affine3A::from_quat(facing.inverse() * turn * facing);
                posed.matrix3 = turn.matrix3 * posed.matrix3;
                if spring_bone.avoids != 0 {
                    let ends = [posed.translation.into(), posed.transform_point3(spring_bone.tip)];
                    let dodge = spring_bone.dodge(ends, &body.colliders, chained);
                    posed.matrix3 = Affine3A::from_quat(dodge).matrix3 * posed.matrix3;
                }
            }
            chained[index] = posed;
            self.skin[index] = if !self.origins.is_empty() {
                Affine3A {
                    translation: posed.transform_point3a((-self.origins[index]).into()),
                    ..posed
                }
            } else {
                posed * self.unbind[index]
            };
        }
    }

    fn plant_legs(&mut self, body: &Body, stance: &Stance, unroot: Affine3A, posed: &[Affine3A]) {
        for (leg, foot) in body.gait.legs.iter().zip(&self.walk.feet) {
            let [hip, knee, sole] = leg.bones.map(|bone| bone.index());
            let rest = [hip, knee, sole].map(|bone| Vec3::from(self.bind[bone].translation));
            let ankle = unroot.transform_point3(foot.ankle);
            [self.skin[hip], self.skin[knee]] =
                two_bone_ik::reach(rest, posed[hip].translation.into(), ankle);
            let turn = Quat::from_rotation_y(foot.heading - stance.heading)
                * Quat::from_rotation_x(foot.pitch);
            self.skin[sole] = Affine3A::from_rotation_translation(turn, ankle - turn * rest[2]);
        }
    }
}
