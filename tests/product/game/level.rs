//! A game's own level, and its own answers to what can be seen.

use super::spawn;
use crate::harness::Folder;
use crate::observer::{Observer, distance};
use liveling::{Input, Level, Loader, World};

const YARD: &str = r#"
ground.radius = "3 m"
kinds.hen = { top_speed = "2 m/s", sight.range = "12 m", fields.eggs = 0, mind.ladder = ["cross"], derive.spies = "sees(fox)" }
kinds.beast = {}
cast.fox = { kind = "beast", at = "level.den" }
activities.cross.steps = [{ wait = "1 s" }, { go = "level.den", within = "1 m" }, { wait = "1 h" }]
"#;

/// A wall along x = 0, which is open south of z = 3.
fn yard() -> Level {
    let quad = |[a, b, c, d]: [[f32; 3]; 4]| [[a, b, c], [a, c, d]];
    let mut level = Level::new();
    level.add_triangles(quad([
        [-8.0, 0.0, -8.0],
        [-8.0, 0.0, 8.0],
        [8.0, 0.0, 8.0],
        [8.0, 0.0, -8.0],
    ]));
    level.add_triangles(quad([
        [0.0, 0.0, -8.0],
        [0.0, 3.0, -8.0],
        [0.0, 3.0, 3.0],
        [0.0, 0.0, 3.0],
    ]));
    level.add_marker("Den", [4.0, 0.0, -4.0], [0.0; 3], []);
    let properties = [("kind", "hen".into()), ("name", "Ada".into()), ("eggs", 3.into())];
    level.add_marker("Nest", [-4.0, 0.0, -4.0], [1.0, 0.0, 0.0], properties);
    level
}

#[test]
fn it_is_walked_round_its_markers_place_beings_and_its_file_gives_the_same_history() {
    let mut world = spawn(Loader::new().level(&yard()), YARD);
    let ada = world.named("Ada");
    assert!(
        distance(ada.position(), [-4.0, 0.0, -4.0]) < 0.05
            && ada.heading()[0] > 0.99
            && ada.number("eggs") == Some(3.0)
    );
    let mut southmost = f32::MIN;
    while world.time() < 30.0 {
        world.step();
        southmost = southmost.max(world.named("Ada").position()[2]);
    }
    assert!(southmost > 3.0 && distance(world.named("Ada").position(), [4.0, 0.0, -4.0]) < 1.1);

    let folder = Folder::new();
    folder.write("yard.glb", yard().to_glb());
    folder.write(
        "world.toml",
        YARD.replace("ground.radius = \"3 m\"", "ground.level = 'yard.glb'\nnavigation = {}"),
    );
    assert_eq!(folder.json("run . --for 30s --json")["hash"], format!("{:016x}", world.hash()));
}

#[test]
fn one_that_is_empty_or_not_all_numbers_is_a_mistake() {
    let (mut damaged, mut far) = (yard(), yard());
    damaged.add_triangles([[[f32::NAN; 3]; 3]]);
    far.add_marker("far", [f32::INFINITY; 3], [0.0; 3], []);
    for level in [Level::new(), damaged, far] {
        let mistakes = Loader::new().level(&level).load_text("game", YARD).unwrap_err().to_string();
        assert!(mistakes.contains("level.glb"), "{mistakes}");
    }
}

#[test]
fn what_the_game_says_is_hidden_stands_in_for_the_walls_and_outlasts_a_snapshot() {
    let mut world = spawn(Loader::new().level(&yard()), YARD);
    let [ada, fox] = ["Ada", "fox"].map(|name| world.named(name).id());
    let spies = |world: &World| world.named("Ada").value("spies") == Some(true.into());
    assert!(!spies(&world));
    world.send(&Input::sight(fox, Some(&[]))).unwrap();
    let edited =
        Loader::new().level(&yard()).load_text("game", &YARD.replace("1 h", "2 h")).unwrap();
    for rules in [world.rules().clone(), edited] {
        assert!(spies(&World::restore(rules, &world.snapshot()).unwrap()));
    }
    world.send(&Input::put(fox, [-2.0, 0.0, -4.0])).unwrap();
    world.send(&Input::sight(fox, Some(&[ada]))).unwrap();
    assert!(!spies(&world));
    world.send(&Input::sight(fox, None)).unwrap();
    assert!(spies(&world));
}
