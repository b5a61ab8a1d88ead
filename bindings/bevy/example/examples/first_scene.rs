//! The first scene of `docs/bevy.md`, which `cargo xtask test bevy` holds to be the same.

use bevy::prelude::*;
use bevy_liveling::liveling::{Level, Loader};
use bevy_liveling::{Happened, Liveling, LivelingPlugin};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, LivelingPlugin))
        .add_systems(Startup, start)
        .add_systems(Update, listen)
        .run()
}

fn start(mut commands: Commands, assets: Res<AssetServer>) {
    let (mut level, stone) = (Level::new(), assets.add(StandardMaterial::from(Color::WHITE)));
    for (size, up) in [(vec3(12.0, 1.0, 12.0), -0.5), (vec3(5.0, 1.5, 0.4), 0.75)] {
        let mesh = Mesh::from(Cuboid::from_size(size)).translated_by(up * Vec3::Y);
        let triangles = mesh.triangles().into_iter().flatten();
        level.add_triangles(triangles.map(|it| it.vertices.map(Into::into)));
        commands.spawn((Mesh3d(assets.add(mesh)), MeshMaterial3d(stone.clone())));
    }
    let mut loader = Loader::new();
    loader.level(&level);
    commands.insert_resource(Liveling::new(assets.load("folk/world.toml"), loader));

    let above = Transform::from_xyz(0.0, 6.0, 10.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), above));
    commands.spawn((DirectionalLight { illuminance: 2500.0, ..default() }, above));
}

fn listen(mut events: MessageReader<Happened>) {
    for event in events.read().filter(|event| event.speech.is_some()) {
        info!("{}", event.text);
    }
}
