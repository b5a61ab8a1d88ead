//! A running world, with the rules that it runs and is shown by.

use crate::Rules;
use liveling_formula::Id;
use liveling_recipes::Design;
use liveling_sim::Simulation;
use liveling_sim::mind::{Action, Explanation, explain};
use liveling_sim::story::Event;
use liveling_sim::world::snapshot::{import, revision};
use liveling_sim::world::{
    Argument, Being, FieldHandle, Input, Moment, Options, Receipt, Refusal, Report, absence, input,
    lookup, overrun, reports, visitors,
};
use liveling_view::Observed;
use std::fmt;
use std::sync::Arc;

/// A world and everyone in it. Only [`World::step`] and inputs change it.
///
/// A clone goes on exactly as the original does, and is the cheap way to keep a moment for a rollback. It
/// has no events until its first step.
#[derive(Clone)]
pub struct World {
    rules: Arc<Rules>,
    simulation: Simulation,
    /// The inputs that it has accepted, each with its step, once it is asked to keep them.
    recording: Option<Vec<(u64, Input)>>,
}

/// Running it.
impl World {
    fn of(simulation: Simulation, rules: Arc<Rules>) -> Self {
        Self { rules, simulation, recording: None }
    }

    fn note(&mut self, input: impl FnOnce() -> Input) {
        if let Some(recording) = &mut self.recording {
            recording.push((self.simulation.steps(), input()));
        }
    }

    /// Rolls and places everyone.
    ///
    /// # Errors
    ///
    /// If an option is out of range, the world would be too large, or its ground has no way to walk.
    pub fn spawn(rules: Arc<Rules>, options: Options) -> Result<Self, Refusal> {
        Ok(Self::of(Simulation::spawn(Arc::clone(&rules.0.rules), &options)?, rules))
    }

    /// Lets a thirtieth of a second pass.
    pub fn step(&mut self) {
        self.simulation.step(&mut |_| ());
    }

    /// Applies an input. A world's own action takes effect in the next step, unless it says
    /// `at_once`, and so do the rules that any input sets off.
    ///
    /// # Errors
    ///
    /// If the world has no such action, or an argument is wrong. Nothing has then changed.
    pub fn send(&mut self, input: &Input) -> Result<Receipt, Refusal> {
        input::send(&mut self.simulation.write(), input).inspect(|_| self.note(|| input.clone()))
    }

    /// Does what sending [`Input::report`] does, and allocates nothing for a body that it has had before.
    ///
    /// # Errors
    ///
    /// If the being has gone, or a number is not finite.
    pub fn report(&mut self, report: Report) -> Result<(), Refusal> {
        reports::send(&mut self.simulation.write(), report).map(|()| self.note(|| report.into()))
    }
}

/// Reading it.
impl World {
    /// The rules that it runs by.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The seed that it was spawned from.
    pub fn seed(&self) -> u64 {
        self.simulation.seed()
    }

    /// The scale that it was spawned at.
    pub fn scale(&self) -> u32 {
        self.simulation.state.scale
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        self.simulation.now().0
    }

    /// Seconds since it was spawned.
    pub fn time(&self) -> f64 {
        self.simulation.time()
    }

    /// Its date, to the second.
    pub fn moment(&self) -> Moment {
        self.simulation.moment()
    }

    /// Every being and every thing.
    pub fn all(&self) -> impl Iterator<Item = Being<'_>> {
        self.simulation.all()
    }

    /// Everyone who is not a thing.
    pub fn beings(&self) -> impl Iterator<Item = Being<'_>> {
        self.simulation.beings()
    }

    /// How many [`Self::beings`] there are.
    pub fn being_count(&self) -> usize {
        self.simulation.being_count()
    }

    /// The being or thing with this id, if it is still there.
    #[inline]
    pub fn get(&self, id: Id) -> Option<Being<'_>> {
        self.simulation.get(id)
    }

    /// The first being or thing with this name, or with this key in the cast or among a kind's `members`.
    pub fn find(&self, name: &str) -> Option<Being<'_>> {
        self.simulation.find(name)
    }

    /// As [`Being::value`], but it tells a name that is misspelt from a value that is missing.
    /// That is [`Argument::None`], as when the being has gone or only other kinds have the field.
    ///
    /// # Errors
    ///
    /// If nobody in this world could have a value of that name.
    pub fn field(&self, id: Id, name: &str) -> Result<Argument, Refusal> {
        lookup::field(&self.simulation, id, name)
    }

    /// Writes one field of each of `ids` into `out`, as [so many](FieldHandle::width) numbers each. A switch is
    /// 0 or 1, and a value that is missing is NaN.
    ///
    /// # Errors
    ///
    /// If the field is of another type, or `out` is too short.
    pub fn read(&self, field: &FieldHandle, ids: &[Id], out: &mut [f32]) -> Result<(), Refusal> {
        lookup::read(&self.simulation, field, ids, out)
    }

    /// The registered steps that anyone has under way.
    pub fn actions(&self) -> impl Iterator<Item = Action<'_>> {
        self.simulation.actions()
    }

    /// The being of a visitor who has joined, and has not left.
    pub fn visitor(&self, name: &str) -> Option<Id> {
        visitors::visitor(&self.simulation, name)
    }

    /// The names of the visitors who have joined, and have not left.
    pub fn visitors(&self) -> impl Iterator<Item = &str> {
        visitors::visitors(&self.simulation)
    }

    /// The events of the last step, with those of the inputs sent just before it. Read them before
    /// the next input or step.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.simulation.events()
    }

    /// Explains a being as it is now. It changes nothing.
    pub fn explain(&self, id: Id) -> Option<Explanation> {
        explain::explain(&self.simulation, id)
    }

    /// A line in one of the languages of the world's `[translations]`, such as `de` or `pt-BR`. One
    /// that has no translation into it is as it was written.
    pub fn translate(&self, speech: crate::Speech, language: &str) -> String {
        crate::compiled(self.rules()).presentation.translate(speech, language)
    }

    /// What the `away` rules said at the end of the last absence, until a visitor next acts.
    pub fn welcome(&self) -> Option<&str> {
        absence::welcome(&self.simulation)
    }

    /// A sentence for each thing that it has had to leave undone since it was spawned or restored:
    /// parts of its models that are not shown, rules that were stopped as a runaway, and `spawn` steps
    /// that found it full. Show them to the world's author. A sound world has none.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let losses = crate::compiled(self.rules()).presentation.losses.iter().cloned();
        losses.chain(overrun::overruns(&self.simulation).map(|(_, text)| text))
    }
}

/// Keeping it.
impl World {
    /// A hash of the whole state. Two worlds with the same hash have the same future.
    pub fn hash(&self) -> u64 {
        self.simulation.hash()
    }

    /// From now on, keeps each input that it accepts, for [`World::recording`].
    pub fn start_recording(&mut self) {
        self.recording = Some(Vec::new());
    }

    /// Those inputs as the JSON Lines that `--inputs` takes, with which a command repeats this history.
    pub fn recording(&self) -> String {
        let line = |(step, input): &(u64, Input)| {
            let mut line = serde_json::json!(input);
            line["time"] = (*step as f64 / f64::from(crate::STEPS_PER_SECOND)).into();
            format!("{line}\n")
        };
        self.recording.iter().flatten().map(line).collect()
    }

    /// The whole state, for [`World::restore`] in this release or any later one.
    pub fn snapshot(&self) -> Vec<u8> {
        self.simulation.snapshot()
    }

    /// The world that a snapshot was taken of.
    ///
    /// With the same files it goes on exactly as the original does. If they were edited, or this
    /// release compiles them differently, it is migrated: see [`World::migration`].
    ///
    /// # Errors
    ///
    /// If the bytes are damaged or from a later release, or a migration would lose what is `kept`.
    pub fn restore(rules: Arc<Rules>, snapshot: &[u8]) -> Result<Self, Refusal> {
        Ok(Self::of(Simulation::restore(Arc::clone(&rules.0.rules), snapshot)?, rules))
    }

    /// This world under an edited version of its rules.
    ///
    /// It is [migrated](World::migration), with four differences: a field that still has its value
    /// from birth is rolled by the new rules, a thing whose `at` or `facing` was edited is moved,
    /// a lower `count` removes the last of those that it placed, and whatever an earlier revision
    /// of this world lost comes back if there is a place for it again.
    pub fn revise(&self, rules: Arc<Rules>) -> Result<Self, Refusal> {
        Ok(Self::of(revision::revise(&self.simulation, Arc::clone(&rules.0.rules))?, rules))
    }

    /// If [`World::restore`] had to migrate this world, a sentence for each thing that was lost.
    ///
    /// A migration keeps everyone's id, name, place and fields, and what they were doing goes on.
    pub fn migration(&self) -> Option<&[String]> {
        self.simulation.losses()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (out.debug_struct("World").field("name", &self.rules.name()))
            .field("seed", &self.seed())
            .field("steps", &self.steps())
            .field("beings", &self.being_count())
            .finish_non_exhaustive()
    }
}

/// A world's state.
pub fn simulation(world: &World) -> &Simulation {
    &world.simulation
}

/// The same, to change.
pub fn simulation_mut(world: &mut World) -> &mut Simulation {
    &mut world.simulation
}

/// A world as a view reads it.
pub fn observed(world: &World) -> Observed<'_> {
    Observed { simulation: &world.simulation, presentation: &world.rules.0.presentation }
}

/// What the body of this being or thing is made from, if it is there and has one.
pub fn design(world: &World, id: Id) -> Option<Design> {
    observed(world).get(id)?.design()
}

/// See [`succession::respawn`].
pub fn respawn(old: &World, options: Options) -> Result<World, Refusal> {
    Ok(World::of(import::respawn(&old.simulation, options)?, Arc::clone(&old.rules)))
}

/// See [`succession::import`].
pub fn import(old: &World, snapshot: &[u8]) -> Result<World, Refusal> {
    Ok(World::of(import::import(&old.simulation, snapshot)?, Arc::clone(&old.rules)))
}
