//! The game, apart from its window: a level of boxes, physics for those who walk in it, and a player.

use bevy::prelude::*;
use bevy_liveling::liveling::{Argument, Input, Level, Loader, Progress};
use bevy_liveling::{
    Being, Driven, Intent, LiveWorld, Liveling, LivelingPlugin, LivelingSystems, StepBegan,
};

/// The middle, the size and the colour of each box.
pub const BOXES: [(Vec3, Vec3, Color); 7] = [
    (vec3(0.0, -0.25, 0.0), vec3(20.0, 0.5, 16.0), Color::srgb(0.72, 0.66, 0.53)),
    (vec3(0.0, 1.0, -2.5), vec3(0.5, 2.0, 11.0), Color::srgb(0.8, 0.55, 0.42)),
    (vec3(0.0, 1.0, -8.0), vec3(20.0, 2.0, 0.5), Color::srgb(0.8, 0.55, 0.42)),
    (vec3(-4.0, 0.45, 1.0), vec3(2.0, 0.9, 0.8), Color::srgb(0.5, 0.33, 0.2)),
    (vec3(-4.0, 0.98, 1.0), vec3(1.6, 0.16, 0.5), Color::srgb(0.8, 0.2, 0.15)),
    (vec3(5.0, 1.1, -4.6), vec3(0.2, 2.2, 0.2), Color::srgb(0.5, 0.33, 0.2)),
    (vec3(5.0, 2.1, -4.35), vec3(0.35, 0.4, 0.35), Color::srgb(0.9, 0.7, 0.2)),
];
const MARKERS: [(&str, [f32; 3]); 3] =
    [("stall", [-4.0, 0.0, 1.0]), ("bell", [5.0, 0.0, -3.8]), ("gate", [-4.0, 0.0, 6.5])];
const PLAYER: &str = "You";
const RADIUS: f32 = 0.25;

/// What the player asks for.
#[derive(Resource, Default)]
pub struct Controls {
    /// Along the ground, in metres a second.
    pub velocity: Vec3,
    /// It is cleared once that has been tried.
    pub steals: bool,
}

/// On the player's being.
#[derive(Component)]
pub struct Player;

/// A ringing of the bell that is under way.
#[derive(Component)]
struct Ringing(StepBegan, Timer);

/// The boxes and the markers.
pub fn level() -> Level {
    let mut level = Level::new();
    for (middle, size, _) in BOXES {
        let mesh = Mesh::from(Cuboid::from_size(size)).translated_by(middle);
        level.add_triangles(
            mesh.triangles().into_iter().flatten().map(|it| it.vertices.map(Into::into)),
        );
    }
    for (name, at) in MARKERS {
        level.add_marker(name, at, [0.0, 0.0, 1.0], []);
    }
    level
}

/// Adds all of it.
pub fn game(app: &mut App) {
    app.add_plugins(LivelingPlugin)
        .init_resource::<Controls>()
        .add_systems(Startup, load)
        .add_systems(
            FixedUpdate,
            (control, ring).before(LivelingSystems::Step).run_if(resource_exists::<LiveWorld>),
        )
        .add_systems(FixedUpdate, walk.after(LivelingSystems::Step))
        .add_observer(take_bodies);
}

fn load(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let mut loader = Loader::new();
    loader.level(&level());
    loader.declared_function("is_shaded", |it| it.vector("at").map(|[east, ..]| east > 0.0))?;
    loader.declared_step("ring_bell", |_| Progress::Waiting)?;
    commands.insert_resource(Liveling::new(assets.load("courtyard/world.toml"), loader));
    Ok(())
}

/// The player and the guard are moved by this game's physics, and the townsfolk by liveling.
fn take_bodies(
    added: On<Add, Being>,
    beings: Query<&Being>,
    live: Res<LiveWorld>,
    mut commands: Commands,
) {
    let (id, mut entity) =
        (beings.get(added.entity).ok().map(|it| it.id()), commands.entity(added.entity));
    if id == live.visitor(PLAYER) {
        entity.insert((Player, Driven { is_turned: true, ..default() }));
    } else if id == live.find("guard").map(|it| it.id()) {
        entity.insert(Driven::default());
    }
}

fn control(mut live: ResMut<LiveWorld>, mut controls: ResMut<Controls>) -> Result {
    if live.visitor(PLAYER).is_none() {
        live.send(&Input::new(PLAYER, "join"))?;
    }
    if std::mem::take(&mut controls.steals)
        && let Err(why) = live.send(&Input::new(PLAYER, "steal"))
    {
        info!("{why}");
    }
    Ok(())
}

fn walk(
    mut bodies: Query<(&mut Transform, &Intent, Has<Player>)>,
    controls: Res<Controls>,
    time: Res<Time>,
) {
    for (mut body, intent, is_player) in &mut bodies {
        let velocity = if is_player { controls.velocity } else { intent.velocity };
        let mut at = (body.translation + velocity * time.delta_secs())
            .xz()
            .clamp(vec2(-9.5, -7.5), vec2(9.5, 7.5));
        for (middle, size, _) in &BOXES[1..] {
            let nearest = at.clamp(middle.xz() - size.xz() / 2.0, middle.xz() + size.xz() / 2.0);
            at = nearest + (at - nearest).clamp_length_min(RADIUS);
        }
        body.translation = vec3(at.x, 0.0, at.y);
        if velocity != Vec3::ZERO {
            body.rotation =
                body.rotation.slerp(Quat::from_rotation_y(velocity.x.atan2(velocity.z)), 0.2);
        }
    }
}

fn ring(
    mut commands: Commands,
    mut began: MessageReader<StepBegan>,
    mut ringing: Query<(Entity, &mut Ringing)>,
    mut live: ResMut<LiveWorld>,
    time: Res<Time>,
) {
    for step in began.read() {
        if let Argument::Number(strokes) = step.arguments["strokes"] {
            commands.spawn(Ringing(
                step.clone(),
                Timer::from_seconds(0.8 * strokes as f32, TimerMode::Once),
            ));
        }
    }
    for (entity, mut bell) in &mut ringing {
        if bell.1.tick(time.delta()).is_finished() {
            // The guard may have broken off.
            live.send(&bell.0.finish()).ok();
            commands.entity(entity).despawn();
        }
    }
}
