//! Steps the world on the fixed schedule, and writes what happens as messages.

use crate::entities::{self, Being, Driven, Speech};
use bevy_ecs::prelude::*;
use bevy_log::warn;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use liveling::{Argument, FixedStep, Id, Input, Report, STEPS_PER_SECOND, World};
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

/// The running world, once it has loaded. It is a [`liveling::World`], to read and to send inputs to.
#[derive(Resource)]
pub struct LiveWorld {
    pub(crate) world: World,
    pub(crate) clock: FixedStep,
    pub(crate) entities: BTreeMap<Id, Entity>,
    /// Counts the times that the world has been replaced.
    pub(crate) edition: u32,
}

impl LiveWorld {
    pub(crate) fn new(world: World) -> Self {
        Self { world, clock: FixedStep::default(), entities: BTreeMap::new(), edition: 0 }
    }

    /// Puts another moment of this world in its place, such as a clone for a rollback.
    pub fn replace(&mut self, world: World) {
        (self.world, self.clock, self.edition) = (world, FixedStep::default(), self.edition + 1);
    }

    /// The entity of a being or a thing. A new one has it after the next [step](crate::LivelingSystems::Step).
    pub fn entity(&self, id: Id) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// How far this frame is through the last step.
    pub(crate) fn share(&self, time: &Time<Fixed>) -> f32 {
        self.clock.share() + time.overstep().as_secs_f32() * STEPS_PER_SECOND as f32
    }
}

impl Deref for LiveWorld {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for LiveWorld {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// One of the world's events.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct Happened {
    /// Its name in the world's files.
    pub name: String,
    /// Whose event it is, then whom it concerns. [`LiveWorld::entity`] gives their entities.
    pub who: Vec<Id>,
    /// A sentence that tells it.
    pub text: String,
    /// Whether its author marked it as routine.
    pub is_quiet: bool,
    /// If it is a line that was said.
    pub speech: Option<Speech>,
}

/// A being has begun one of your steps that gave `Progress::Waiting`. Send its [`finish`](Self::finish) when it is over.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct StepBegan {
    /// Who takes it.
    pub being: Id,
    /// The name that it was registered under.
    pub name: String,
    /// What its `with` gave.
    pub arguments: BTreeMap<String, Argument>,
}

impl StepBegan {
    /// The input that ends it.
    pub fn finish(&self) -> Input {
        Input::finish(self.being, &self.name)
    }
}

pub(crate) fn step(
    mut commands: Commands,
    (mut live, time): (ResMut<LiveWorld>, Res<Time<Fixed>>),
    driven: Query<(&Being, &Transform, &Driven)>,
    (mut happened, mut began): (MessageWriter<Happened>, MessageWriter<StepBegan>),
    mut stepped_edition: Local<Option<u32>>,
) {
    let live = &mut *live;
    for _ in 0..live.clock.advance(time.delta_secs_f64()) {
        for (being, transform, driven) in &driven {
            let mut report = Report::new(being.id(), transform.translation.into());
            report.heading = driven.is_turned.then(|| transform.back().to_array());
            report.altitude = driven.altitude;
            if live.get(being.id()).is_some()
                && let Err(why) = live.report(report)
            {
                warn!("{why}");
            }
        }
        live.clock.step(&mut live.world);
        for event in live.world.events() {
            let (who, speech) = (event.who().to_vec(), event.speech().map(Speech::of));
            if let Some((speech, speaker)) = speech.clone().zip(live.world.get(who[0])) {
                let speaker = entities::entity_of(&mut commands, &mut live.entities, speaker);
                commands.entity(speaker).try_insert(speech);
            }
            happened.write(Happened {
                name: event.name().into(),
                who,
                text: event.text(),
                is_quiet: event.is_quiet(),
                speech,
            });
        }
        // A snapshot may hold steps that were under way, of which the game knows nothing.
        let is_first = stepped_edition.replace(live.edition) != Some(live.edition);
        began.write_batch(live.actions().filter(|it| it.is_new() || is_first).map(|action| {
            StepBegan {
                being: action.being(),
                name: action.name().into(),
                arguments: action
                    .arguments()
                    .iter()
                    .map(|(name, value)| (name.into(), value))
                    .collect(),
            }
        }));
    }
}
