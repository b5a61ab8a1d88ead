//! Keeps an entity for each being and thing.

use crate::LiveWorld;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use liveling::{Id, Input, Movement};
use std::collections::BTreeMap;

/// On the entity of each being and thing, with its `Name` and its `Transform`. Its origin is its feet, and its front
/// is +z, as a glTF model's is. Despawning it takes it out of the world.
#[derive(Component, Clone, Copy, Debug)]
#[component(immutable)]
#[cfg_attr(feature = "draw", require(bevy_camera::visibility::Visibility))]
pub struct Being(Id);

impl Being {
    /// For [`LiveWorld`]'s methods and for inputs.
    pub fn id(self) -> Id {
        self.0
    }
}

/// Your game moves this entity, by its [`Intent`] or by a player's keys, and the world is told where it is.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Intent)]
pub struct Driven {
    /// Whether the world is also told which way it faces.
    pub is_turned: bool,
    /// How far it is above your ground.
    pub altitude: f32,
}

/// What a being asks of its body, as of the last step. The [`Driven`] have it, and so can any other.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intent {
    /// Along the ground, after its route and giving way to others.
    pub velocity: Vec3,
    /// The way to face.
    pub rotation: Quat,
    /// The height of a jump, until the step after the one in which that starts.
    pub jump: Option<f32>,
    /// Whether it is moving, has arrived or is stuck.
    pub movement: Movement,
}

/// The line that a being is saying. It has this only for so long.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Speech {
    /// Its topic and its name, as in `greet.morning`.
    pub line: String,
    /// The sentence.
    pub text: String,
    /// How long it takes to say.
    pub seconds: f64,
}

impl Speech {
    pub(crate) fn of(speech: liveling::Speech) -> Self {
        Self { line: speech.id().into(), text: speech.text(), seconds: speech.seconds() }
    }
}

fn facing([east, _, south]: [f32; 3]) -> Quat {
    // Half of the angle to +z, with no trigonometry.
    let half = Quat::from_xyzw(0.0, east, 0.0, 1.0 + south);
    if half.length_squared() > 1e-9 {
        half.normalize()
    } else {
        Quat::from_xyzw(0.0, 1.0, 0.0, 0.0)
    }
}

/// It is spawned if need be.
pub(crate) fn entity_of(
    commands: &mut Commands,
    entities: &mut BTreeMap<Id, Entity>,
    being: liveling::Being,
) -> Entity {
    *entities.entry(being.id()).or_insert_with(|| {
        let transform = Transform::from_translation(being.position().into())
            .with_rotation(facing(being.heading()));
        commands.spawn((Being(being.id()), Name::new(being.name()), transform)).id()
    })
}

pub(crate) fn spawn_and_despawn(
    mut commands: Commands,
    mut live: ResMut<LiveWorld>,
    speakers: Query<(Entity, &Being), With<Speech>>,
) {
    let LiveWorld { world, entities, .. } = &mut *live;
    for (entity, being) in &speakers {
        if world.get(being.0).and_then(|it| it.speech()).is_none() {
            commands.entity(entity).try_remove::<Speech>();
        }
    }
    for (_, entity) in entities.extract_if(.., |&id, _| world.get(id).is_none()) {
        commands.entity(entity).try_despawn();
    }
    if entities.len() < world.all().count() {
        world.all().for_each(|being| _ = entity_of(&mut commands, entities, being));
    }
}

pub(crate) fn write_intents(live: Res<LiveWorld>, mut all: Query<(&Being, &mut Intent)>) {
    for (being, mut own) in &mut all {
        let Some(being) = live.get(being.0) else { continue };
        let (intent, movement) = (being.intent(), being.movement());
        own.set_if_neq(Intent {
            velocity: intent.velocity().into(),
            rotation: facing(intent.heading()),
            jump: intent.jump(),
            movement,
        });
    }
}

pub(crate) fn place(
    live: Res<LiveWorld>,
    time: Res<Time<Fixed>>,
    mut all: Query<(&Being, &mut Transform), Without<Driven>>,
) {
    let share = live.share(&time);
    for (being, mut transform) in &mut all {
        let Some(at) = live.get(being.0).map(|it| live.clock.placement(it, share)) else {
            continue;
        };
        transform.set_if_neq(Transform {
            translation: at.position.into(),
            rotation: facing(at.heading),
            ..*transform
        });
    }
}

pub(crate) fn remove_being(
    removed: On<Remove, Being>,
    all: Query<&Being>,
    live: Option<ResMut<LiveWorld>>,
) {
    if let Some((mut live, being)) = live.zip(all.get(removed.entity).ok())
        && live.entities.remove(&being.0).is_some()
    {
        // It is refused only if the being has gone already.
        live.send(&Input::remove(being.0)).ok();
    }
}

pub(crate) fn release_body(
    removed: On<Remove, Driven>,
    all: Query<&Being>,
    live: Option<ResMut<LiveWorld>>,
) {
    if let Some((mut live, being)) = live.zip(all.get(removed.entity).ok()) {
        live.send(&Input::release(being.0)).ok();
    }
}
