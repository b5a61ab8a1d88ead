//! The owner of a running world, and the step that leads from one state to the next.

use crate::mind::{activity, animator, background, chooser, reaction, speculation};
use crate::motion::{Locomotion, advance, doors, flocking, walkers};
use crate::social::{casting, speech};
use crate::space::nearby;
use crate::story::sifting;
use crate::world::population::{self, LARGEST_SCALE};
use crate::world::snapshot::Taken;
use crate::world::{
    Options, Refusal, RefusalKind, Rules, State, World, WorldMut, absence, field, texts,
    with_standby,
};
use std::ops::Deref;
use std::sync::Arc;

/// A world that can be stepped. It reads as its [`World`].
pub struct Simulation {
    /// The same as the world's, so that they can be borrowed while it is changed.
    pub rules: Arc<Rules>,
    world: World,
    pub(crate) locomotion: Locomotion,
    scratch: Scratch,
    /// What was lost, if it was migrated from a snapshot.
    pub losses: Option<Vec<String>>,
    /// What the edits that it has been revised by have taken.
    pub taken: Option<Arc<Taken>>,
}

/// What the stages hand to one another. It is kept only so that each step need not allocate it.
#[derive(Default)]
struct Scratch {
    conditions: reaction::Conditions,
    awake: chooser::Awake,
    casts: casting::Casts,
    turns: speculation::Turns,
    forces: flocking::Forces,
    limits: advance::NewLimits,
    next: advance::NextMotion,
    walking: walkers::Walking,
    swings: doors::NewSwings,
    rates: field::NewRates,
}

impl Simulation {
    /// Rolls and places everyone.
    pub fn spawn(rules: Arc<Rules>, options: &Options) -> Result<Self, Refusal> {
        let scale = options.scale;
        if !(1..=LARGEST_SCALE).contains(&scale) {
            let why = format!("the scale must be from 1 to {LARGEST_SCALE}, not {scale}");
            return Err(Refusal::new(RefusalKind::Invalid, why));
        }
        let mut simulation = Self::of_state(State::new(&rules, options.seed, scale), rules);
        population::populate(&mut simulation.write(), options)?;
        Ok(simulation)
    }

    /// With nobody in it, for trying inputs on.
    pub fn empty(rules: Arc<Rules>) -> Self {
        Self::of_state(State::new(&rules, 0, 1), rules)
    }

    pub(crate) fn of_state(state: State, rules: Arc<Rules>) -> Self {
        Self {
            locomotion: Locomotion::new(state.len()),
            world: World::new(state, Arc::clone(&rules)),
            rules,
            scratch: Scratch::default(),
            losses: None,
            taken: None,
        }
    }

    /// Lets a thirtieth of a second pass, and gives `ended` the name of each stage as it ends.
    pub fn step(&mut self, ended: &mut dyn FnMut(&'static str)) {
        with_standby(self.state.len(), || self.run_stages(ended));
    }

    /// A stage that is given `readable` changes only its last arguments, and so may run on many threads.
    fn run_stages(&mut self, ended: &mut dyn FnMut(&'static str)) {
        let Self { rules, world: readable, locomotion, scratch, .. } = self;
        let Scratch {
            conditions,
            awake,
            casts,
            turns,
            forces,
            limits,
            next,
            walking,
            swings,
            rates,
        } = scratch;
        let world = &mut WorldMut { rules, readable, locomotion };
        world.event_log.open();
        // A host's inputs leave the grid to be rebuilt once for all of them.
        nearby::rebuild(world);
        ended("grid");

        absence::skip(world);
        speech::answer(world);
        reaction::check_conditions(world, conditions);
        ended("conditions");
        chooser::choose(world.readable, awake);
        ended("choose");
        chooser::commit(world, awake);
        ended("act");
        casting::cast(world, casts);
        ended("cast");
        speculation::speculate(world.readable, awake, turns);
        ended("speculate");
        flocking::steer_after(world, forces, |world| {
            speculation::commit(world, turns);
            activity::act(world, turns);
            ended("act");
        });
        ended("steer");

        advance::update_varying_limits(world, limits);
        advance::integrate(world.readable, forces, world.locomotion, next);
        ended("move");
        walkers::walk(world.readable, world.locomotion, walking, next);
        doors::swing_all(world, swings);
        ended("navigate");
        advance::commit(world, next);
        ended("move");

        background::react(world);
        animator::animate(world);
        sifting::sift(world);
        ended("react");

        world.state.now = world.now().next();
        field::update_rates(world, rates);
        population::recycle_rows(world);
        texts::sweep(world);
        ended("upkeep");
        nearby::rebuild(world);
        ended("grid");
        world.event_log.close();
    }

    /// For the functions that change a world between its steps.
    pub fn write(&mut self) -> WorldMut<'_> {
        WorldMut { rules: &self.rules, readable: &mut self.world, locomotion: &mut self.locomotion }
    }

    /// If it had to be migrated, a sentence for each thing that was lost.
    pub fn losses(&self) -> Option<&[String]> {
        self.losses.as_deref()
    }

    /// Uses no vector instructions from now on. The results are the same, only slower.
    #[cfg(not(target_family = "wasm"))]
    pub fn use_scalar_path(&mut self) {
        self.scratch.forces.level = fearless_simd::Level::fallback();
    }
}

impl Deref for Simulation {
    type Target = World;

    #[inline]
    fn deref(&self) -> &World {
        &self.world
    }
}
