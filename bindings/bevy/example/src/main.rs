//! The game in a window. The arrow keys walk, and X steals from the stall.
//!
//! With a file's name as its argument, it steals by itself, writes a picture there, and ends.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy_courtyard::{BOXES, Controls, Player, game};
use bevy_liveling::{LiveWorld, Speech};

#[derive(Component)]
struct Bubble(Entity);

fn main() -> AppExit {
    let worlds = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples/worlds").into();
    let mut app = App::new();
    app.add_plugins((DefaultPlugins.set(AssetPlugin { file_path: worlds, ..default() }), game))
        .insert_resource(ClearColor(Color::srgb(0.7, 0.82, 0.92)))
        .insert_resource(GlobalAmbientLight { brightness: 450.0, ..default() })
        .add_systems(Startup, set_the_scene)
        .add_systems(Update, (add_bubbles, move_bubbles).chain());
    match std::env::args().nth(1) {
        Some(_) => app.add_systems(Update, take_a_picture),
        None => app.add_systems(Update, read_keys),
    };
    app.run()
}

fn set_the_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (middle, size, base_color) in BOXES {
        let material =
            materials.add(StandardMaterial { base_color, perceptual_roughness: 1.0, ..default() });
        commands.spawn((
            Mesh3d(meshes.add(Cuboid::from_size(size))),
            MeshMaterial3d(material),
            Transform::from_translation(middle),
        ));
    }
    let sun = DirectionalLight { illuminance: 2200.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-5.0, 9.0, 6.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        Transform::from_xyz(-4.5, 4.6, 10.5).looking_at(vec3(-1.8, 0.4, 1.0), Vec3::Y),
    ));
    commands.spawn((
        Text::new("Arrow keys walk. X steals."),
        TextColor::BLACK,
        Node { margin: px(12).into(), ..default() },
    ));
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut controls: ResMut<Controls>) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = vec3(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        0.0,
        axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
    );
    controls.velocity = 1.8 * way.normalize_or_zero();
    controls.steals |= keys.just_pressed(KeyCode::KeyX);
}

fn add_bubbles(mut commands: Commands, speakers: Query<(Entity, &Speech), Changed<Speech>>) {
    for (speaker, speech) in &speakers {
        let node = Node { position_type: PositionType::Absolute, ..default() };
        let centred = UiTransform::from_translation(Val2::percent(-50, -100));
        commands.spawn((
            Bubble(speaker),
            Text::new(format!(" {} ", speech.text)),
            TextColor::BLACK,
            BackgroundColor(Color::WHITE),
            node,
            centred,
        ));
    }
}

fn move_bubbles(
    mut commands: Commands,
    mut bubbles: Query<(Entity, &Bubble, &mut Node, &Text)>,
    speakers: Query<(&Transform, &Speech)>,
    camera: Single<(&Camera, &GlobalTransform)>,
) {
    for (entity, bubble, mut node, text) in &mut bubbles {
        let speaker = speakers.get(bubble.0).ok().filter(|it| it.1.text == text.trim());
        match speaker.and_then(|it| {
            camera.0.world_to_viewport(camera.1, it.0.translation + 2.0 * Vec3::Y).ok()
        }) {
            Some(at) => (node.left, node.top) = (px(at.x), px(at.y)),
            None => commands.entity(entity).despawn(),
        }
    }
}

fn take_a_picture(
    mut commands: Commands,
    (mut controls, mut time, live): (ResMut<Controls>, ResMut<Time<Virtual>>, If<Res<LiveWorld>>),
    (player, speech): (Single<&Transform, With<Player>>, Query<&Speech>),
    (mut has_stolen, mut still_frames): (Local<bool>, Local<u32>),
) {
    let is_there = player.translation.z < 2.6;
    controls.velocity = if is_there { Vec3::ZERO } else { Vec3::NEG_Z };
    controls.steals |= is_there && live.time() > 4.0 && !std::mem::replace(&mut *has_stolen, true);
    if speech.iter().any(|it| it.line == "alarm.cry") {
        time.pause();
        *still_frames += 1;
    }
    if let Some(file) = std::env::args().nth(1).filter(|_| *still_frames == 10) {
        let end = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            _ = exit.write(AppExit::Success)
        };
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(file)).observe(end);
    }
}
