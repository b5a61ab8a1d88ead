//! The game in Bevy with no window. `LIVELING` names the command that its history is compared with.

use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_courtyard::{Controls, Player, game, level};
use bevy_liveling::liveling::{Input, LoadError};
use bevy_liveling::{
    Being, Driven, Happened, LiveWorld, Liveling, LoadFailed, PosedSkeleton, Speech,
};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, process::Command};

const WORLD: &str = include_str!("../../../../examples/worlds/courtyard/world.toml");

struct Game {
    app: App,
    folder: tempfile::TempDir,
}

impl Game {
    /// Its folder has no level, since the game brings that.
    fn start() -> Self {
        let mut own = Self { app: App::new(), folder: tempfile::tempdir().unwrap() };
        fs::create_dir(own.path("")).unwrap();
        fs::write(own.path("world.toml"), WORLD).unwrap();
        fs::write(own.path("more.toml"), "").unwrap();
        let assets =
            AssetPlugin { file_path: own.folder.path().to_str().unwrap().into(), ..default() };
        own.app
            .add_plugins((MinimalPlugins, assets, TransformPlugin, game))
            .add_systems(PostStartup, |mut wanted: ResMut<Liveling>| wanted.records = true)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
                1.0 / 60.0,
            )));
        own.until("it loads", |world| world.query::<&Player>().iter(world).count() == 1);
        own
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("courtyard").join(file)
    }

    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut World) -> bool) {
        let start = Instant::now();
        while !holds(self.app.world_mut()) {
            assert!(start.elapsed().as_secs() < 120, "never: {what}");
            self.app.update();
        }
    }

    fn live(&self) -> &LiveWorld {
        self.app.world().resource()
    }

    fn entity(&self, who: &str) -> Entity {
        let being = self.live().find(who).or(self.live().beings().find(|it| it.kind() == who));
        self.live().entity(being.unwrap().id()).unwrap()
    }

    fn liveling(&self, command: &str, flags: &[&str]) -> serde_json::Value {
        let mut run = Command::new(std::env::var("LIVELING").expect("LIVELING names the command"));
        let output = run
            .args([command, "."])
            .args(flags)
            .arg("--json")
            .current_dir(self.path(""))
            .output()
            .unwrap();
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
    }
}

#[test]
fn townsfolk_go_round_the_wall_tell_of_a_theft_and_the_command_line_agrees() {
    let mut game = Game::start();
    let (player, guard) = (game.entity("visitor"), game.entity("guard"));
    game.app.world_mut().resource_mut::<Controls>().velocity = 1.5 * Vec3::NEG_Z;
    game.until("the player is at the stall", |world| {
        world.get::<Transform>(player).unwrap().translation.z < 2.4
    });
    *game.app.world_mut().resource_mut() = Controls { velocity: Vec3::ZERO, steals: true };

    let (mut said, mut has_rung) = (Vec::new(), false);
    game.until("the bell rings", |world| {
        for at in
            world.query_filtered::<&Transform, With<Being>>().iter(world).map(|it| it.translation)
        {
            assert!(at.x.abs() > 0.4 || at.z > 3.0, "someone is in the wall at {at}");
        }
        said.extend(
            world
                .query::<(&Speech, &Transform)>()
                .iter(world)
                .map(|it| (it.0.text.clone(), it.1.translation.x)),
        );
        has_rung |= world.resource_mut::<Messages<Happened>>().drain().any(|it| it.name == "rang");
        assert!(world.resource::<LiveWorld>().time() < 120.0);
        has_rung
    });
    assert!(said.iter().any(|(text, east)| text == "I saw You steal an apple!" && *east > 0.0));
    assert!(
        game.app
            .world()
            .get::<Transform>(guard)
            .unwrap()
            .translation
            .distance(vec3(5.0, 0.0, -3.8))
            < 1.3
    );
    let live = game.live();
    let memories = live.find("guard").unwrap().memories();
    assert!(
        memories.iter().any(|it| it.text == "You stole from the stall." && it.tellers.len() == 1)
    );

    fs::write(game.path("level.glb"), level().to_glb()).unwrap();
    fs::write(game.path("game.jsonl"), live.recording()).unwrap();
    fs::write(game.path("game.liveling"), live.snapshot()).unwrap();
    let run =
        game.liveling("run", &["--inputs", "game.jsonl", "--for", &format!("{}s", live.time())]);
    assert_eq!(run["hash"], format!("{:016x}", live.hash()));
    let why = game.liveling("why", &["The guard", "--snapshot", "game.liveling"]);
    assert_eq!(why["now"]["time"], live.time());
}

#[test]
fn motion_is_even_from_frame_to_frame_though_steps_are_fewer() {
    let mut game = Game::start();
    let (townie, mut trail) = (game.entity("townie"), Vec::new());
    game.until("it has walked", |world| {
        let id = world.get::<Being>(townie).unwrap().id();
        let speed = world.resource::<LiveWorld>().get(id).unwrap().speed();
        trail.truncate(if speed > 0.8 { usize::MAX } else { 0 });
        trail.push(world.get::<Transform>(townie).unwrap().translation);
        trail.len() > 30
    });
    let strides: Vec<_> = trail[4..].windows(2).map(|it| it[0].distance(it[1])).collect();
    assert!(strides.iter().all(|it| (0.008..0.035).contains(it)), "{strides:?}");
}

#[test]
fn an_edit_of_any_file_reloads_and_a_mistake_leaves_the_world_running() {
    let mut game = Game::start();
    let guard = game.entity("guard");
    fs::write(game.path("more.toml"), "kinds.hen.cuont = 2").unwrap();
    let mut failures = Vec::new();
    game.until("it is refused", |world| {
        failures.extend(world.resource_mut::<Messages<LoadFailed>>().drain());
        !failures.is_empty()
    });
    let Some(LoadError::Mistakes(mistakes)) = failures[0].0.downcast_ref() else {
        panic!("{failures:?}")
    };
    assert!(mistakes.to_string().contains("more.toml:1:11"), "{mistakes}");
    fs::write(game.path("more.toml"), "kinds.hen.count = 2").unwrap();
    game.until("there are hens", |world| {
        world.query::<&Name>().iter(world).any(|it| it.as_str() == "hen 2")
    });
    assert_eq!(game.entity("guard"), guard);
}

#[test]
fn entities_and_beings_come_and_go_together() {
    let mut game = Game::start();
    let (townie, guard, count) =
        (game.entity("townie"), game.entity("guard"), game.live().being_count());
    game.app.world_mut().despawn(townie);
    assert_eq!(game.live().being_count(), count - 1);
    // Once the game lets go of it, the engine moves it again.
    let was = game
        .app
        .world_mut()
        .entity_mut(guard)
        .remove::<(Driven, bevy_liveling::Intent)>()
        .get::<Transform>()
        .unwrap()
        .translation;
    game.until("it moves", |world| {
        world.get::<Transform>(guard).unwrap().translation.distance(was) > 1.0
    });
    let id = game.app.world().get::<Being>(guard).unwrap().id();
    game.app.world_mut().resource_mut::<LiveWorld>().send(&Input::remove(id)).unwrap();
    game.until("its entity goes", |world| world.get_entity(guard).is_err());
}

/// Gives a foot.
fn add_skeleton(world: &mut World, root: Entity) -> Entity {
    let mut bone = |parent, name: &str, at| {
        world
            .spawn((Name::new(name.to_owned()), Transform::from_translation(at), ChildOf(parent)))
            .id()
    };
    let hips = bone(root, "Hips", vec3(0.0, 0.95, 0.0));
    let spine = bone(hips, "Spine", vec3(0.0, 0.15, 0.0));
    let chest = bone(spine, "Chest", vec3(0.0, 0.2, 0.0));
    bone(chest, "Head", vec3(0.0, 0.3, 0.0));
    let [foot, _] = [("Left", 1.0), ("Right", -1.0)].map(|(side, out)| {
        let arm = [
            ("UpperArm", vec3(0.2, 0.15, 0.0)),
            ("LowerArm", 0.3 * Vec3::X),
            ("Hand", 0.25 * Vec3::X),
        ];
        let leg = [
            ("UpperLeg", vec3(0.1, -0.05, 0.0)),
            ("LowerLeg", -0.42 * Vec3::Y),
            ("Foot", -0.42 * Vec3::Y),
        ];
        let mut limb = |top, parts: [(&str, Vec3); 3]| {
            parts.iter().fold(top, |above, (name, at)| {
                bone(above, &format!("{side}{name}"), at * vec3(out, 1.0, 1.0))
            })
        };
        limb(chest, arm);
        limb(hips, leg)
    });
    foot
}

#[test]
fn bodies_are_drawn_where_their_beings_are_and_a_games_own_skeleton_walks() {
    let mut game = Game::start();
    game.app
        .init_asset::<Mesh>()
        .init_asset::<StandardMaterial>()
        .init_asset::<SkinnedMeshInverseBindposes>();
    let (guard, world) = (game.entity("guard"), game.app.world_mut());
    world.spawn(Camera3d::default());
    let foot = add_skeleton(world, guard);
    world.entity_mut(guard).insert(PosedSkeleton::default());
    let (mut behind, mut ahead) = (0.0_f32, 0.0_f32);
    game.until("its foot has gone ahead and behind", |world| {
        let [body, foot] = [guard, foot].map(|it| *world.get::<GlobalTransform>(it).unwrap());
        let own = foot.reparented_to(&body).translation;
        assert!(own.y > -0.02 && own.y < 1.0 || foot == GlobalTransform::IDENTITY, "{own}");
        (behind, ahead) = if foot == GlobalTransform::IDENTITY {
            (0.0, 0.0)
        } else {
            (behind.min(own.z), ahead.max(own.z))
        };
        behind < -0.15 && ahead > 0.15
    });
    let world = game.app.world_mut();
    let places: Vec<_> = world
        .query_filtered::<(Entity, &Transform), With<Being>>()
        .iter(world)
        .filter(|it| it.0 != guard)
        .map(|it| it.1.translation)
        .collect();
    let skins: Vec<_> = world.query::<&SkinnedMesh>().iter(world).map(|it| it.joints[0]).collect();
    let feet: Vec<_> =
        skins.iter().map(|&it| world.get::<GlobalTransform>(it).unwrap().translation()).collect();
    assert!(
        places.iter().all(|at| feet.iter().any(|it| it.distance(*at) < 0.5)),
        "{places:?} {feet:?}"
    );
    assert!(feet.iter().all(|at| places.iter().any(|it| it.distance(*at) < 0.5)));
}
