//! Makes one body's pose for a frame, in stages: a gait or a pace, each layer over it, what is left of
//! the last transition, and then IK and contacts.

use crate::changes::Changes;
use crate::humanoid::{HumanPose, Solver};
use crate::inertialization::Inertia;
use crate::locomotion::PaceClock;
use crate::pose::Pose;
use crate::sampler::Sampler;
use crate::{Body, Layer, Stance, Surroundings, Transform};

/// Seconds enough for any limb to get where it is going.
const AGES: f32 = 100.0;

/// All that one frame's pose is made from.
#[derive(Clone, Copy)]
pub(crate) struct AnimatorInput<'a> {
    pub body: &'a Body,
    pub stance: &'a Stance<'a>,
    pub layers: &'a [Option<Layer<'a>>],
    pub surroundings: Surroundings<'a>,
    /// Whether hands and gaze go to their spots.
    pub reaches: bool,
    /// The clock of its idle, if it has one.
    pub time: Option<f64>,
    pub seconds: f32,
}

/// This frame's pose, and those of the last two.
type History = [Box<Pose>; 3];

/// What one viewer remembers of one body's motion between frames.
#[derive(Clone, Debug)]
pub(crate) struct Animator {
    /// A person has one.
    pub solver: Option<Solver>,
    /// A body that goes by its artist's clips has one.
    pub pace: Option<PaceClock>,
    sampler: Sampler,
    changes: Changes,
    inertia: Inertia,
    /// As the gait or the pace has it, and with the layers and the transition.
    moved: History,
    shown: History,
    /// What the last two frames would have shown, had the present layers been playing.
    wanted: [Pose; 2],
    /// Seconds between those frames. Nothing if there were none.
    apart: Option<f32>,
}

impl Animator {
    /// Nothing for a body that is no person and has no clips.
    pub fn new(body: &Body, seed: u32) -> Option<Self> {
        let is_keyed = !(body.clips.is_empty() && body.paces.is_empty());
        let solver = body.humanoid.as_ref().map(|humanoid| Solver::new(body, humanoid, seed));
        (is_keyed || solver.is_some()).then_some(())?;
        let mut neutral: Vec<_> = body.rig.bones.iter().map(|bone| bone.rest).collect();
        solver.iter().for_each(|solver| solver.anatomy.neutralize(&mut neutral));
        let bones = if is_keyed { neutral } else { Vec::new() };
        let rest = Pose { human: HumanPose::default(), bones };
        Some(Self {
            solver,
            pace: (!body.paces.is_empty()).then(|| PaceClock::new(seed)),
            sampler: Sampler::new(body, &rest),
            changes: Changes::default(),
            inertia: Inertia::new(&rest),
            moved: std::array::from_fn(|_| Box::new(rest.clone())),
            shown: std::array::from_fn(|_| Box::new(rest.clone())),
            wanted: std::array::from_fn(|_| rest.clone()),
            apart: None,
        })
    }

    /// The next pose owes nothing to the last.
    pub fn forget(&mut self) {
        self.apart = None;
        self.inertia.stop();
        self.solver.iter_mut().for_each(Solver::forget);
    }

    /// Whether no transition is under way.
    pub fn is_settled(&self) -> bool {
        self.inertia.is_over()
    }

    /// Poses `locals`, which has each bone of the rig at rest.
    pub fn advance(&mut self, input: AnimatorInput, locals: &mut [Transform]) {
        let changes = [self.locomote(input), self.changes.note(input.layers)];
        if let Some((given, apart)) = changes.into_iter().flatten().reduce(f32::max).zip(self.apart)
        {
            self.start_transition(input, given, apart);
        }
        // What is seen for the first time has had all the time that it needs to get there.
        let (seconds, is_new) = (input.seconds, self.apart.is_none());
        let input = AnimatorInput { seconds: if is_new { AGES } else { seconds }, ..input };
        let (moved, pose) = (&self.moved[0], &mut self.shown[0]);
        pose.copy(moved);
        apply_layers(&mut self.sampler, &mut self.solver, input, pose);
        let is_acting = !self.inertia.is_over() || input.layers.iter().flatten().any(Layer::shows);
        self.inertia.advance(seconds, pose);

        match &self.solver {
            Some(solver) if pose.bones.is_empty() => solver.anatomy.neutralize(locals),
            _ => locals.copy_from_slice(&pose.bones),
        }
        if let Some(solver) = &mut self.solver {
            solver.lift_feet(&self.inertia, &mut pose.human);
            let strides = self.pace.is_some_and(|pace| pace.is_going());
            solver.solve(input, pose.human, is_acting.then_some(&moved.human), strides, locals);
        }
        for [now, last, before] in [&mut self.moved, &mut self.shown] {
            if is_new || seconds > 0.0 {
                std::mem::swap(before, last);
                last.copy(now);
                if is_new {
                    before.copy(now);
                }
            }
        }
        self.apart = if is_new || seconds > 0.0 { Some(seconds) } else { self.apart };
    }

    /// Makes the pose that the layers lie over. If the pace has changed, gives the time that may take.
    fn locomote(&mut self, input: AnimatorInput) -> Option<f32> {
        let AnimatorInput { body, stance, seconds, .. } = input;
        let Some(pace) = &mut self.pace else {
            self.moved[0].human = self.solver.as_mut()?.walk(input);
            return None;
        };
        let speed = stance.velocity.with_y(0.0).length();
        let has_changed = pace.choose(&body.paces, speed);
        let times = [seconds, 0.0, -self.apart.unwrap_or(0.0)];
        // A transition needs to know how the new pace would have come here.
        let frames = if has_changed { 3 } else { 1 };
        for (pose, seconds) in self.moved.iter_mut().zip(times).take(frames) {
            let (clip, time) = pace.after(&body.paces, speed, seconds).playing(&body.paces);
            self.sampler.sample(body, self.solver.as_ref().map(|it| &it.anatomy), clip, time);
            pose.copy(&self.sampler.pose);
        }
        *pace = pace.after(&body.paces, speed, seconds);
        has_changed.then_some(PaceClock::TRANSITION)
    }

    fn start_transition(&mut self, input: AnimatorInput, given: f32, apart: f32) {
        let settled = AnimatorInput { seconds: AGES, ..input };
        for (wanted, moved) in self.wanted.iter_mut().zip(&self.moved[1..]) {
            wanted.copy(moved);
            apply_layers(&mut self.sampler, &mut self.solver, settled, wanted);
        }
        self.inertia.start([&self.shown[1], &self.shown[2]], self.wanted.each_ref(), apart, given);
        self.solver.iter().for_each(|solver| solver.limit(&mut self.inertia));
    }
}

fn apply_layers(
    sampler: &mut Sampler,
    solver: &mut Option<Solver>,
    input: AnimatorInput,
    pose: &mut Pose,
) {
    solver.iter_mut().for_each(Solver::begin_layers);
    for (slot, layer) in input.layers.iter().enumerate() {
        let Some(layer) = layer.as_ref().filter(|layer| layer.shows()) else { continue };
        if let Some((clip, time)) = layer.own(input.body) {
            sampler.sample(input.body, solver.as_ref().map(|it| &it.anatomy), clip, time);
            sampler.blend(layer, pose);
        } else if let Some(solver) = solver.as_mut().filter(|_| layer.gesture.own.is_none()) {
            solver.apply_gesture(input, slot, layer, &mut pose.human);
        }
    }
}
