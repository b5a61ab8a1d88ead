//! The gait on a shipped world's hills, moved as that world moves its walkers.

use super::mannequin;
use super::walker::Walker;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_compiler::Source;
use liveling_engine::{Options, World, compile, simulation};
use liveling_sim::space::hills;
use std::sync::LazyLock;

const START: Vec2 = Vec2::new(-25.0, 342.0);
const ROAMER: &str = r#"
    kinds.roamer = { count = 1, at = [-25, 342], facing = [0, 1], radius = "0.3 m", top_speed = "3.2 m/s", mind.ladder = ["roam"] }
    activities.roam.steps = [{ go = "anywhere()", pace = "one_of(0.25, 0.4, 1)", for = "8 s" }, { wait = "roll(0 s, 2 s)" }]
"#;

fn village() -> World {
    let places = liveling_worlds::FILES.iter().find(|file| file.0 == "village/places.toml");
    let files = [("places.toml", places.unwrap().1), ("world.toml", ROAMER)];
    let files = files.map(|(path, text)| (path.into(), text.into())).to_vec();
    let rules = compile(&Source::new("test", files, &[]), &[]).unwrap();
    World::spawn(rules, Options::default()).unwrap()
}

static LAND: LazyLock<World> = LazyLock::new(village);

#[test]
fn planted_feet_do_not_slide_on_the_village_s_ground() {
    let mut world = village();
    let mut walkers = [1.55, 1.864].map(|stature| {
        Walker::new(mannequin::plain(stature), |at| {
            hills::ground_height(simulation(&LAND), START + at)
        })
    });
    for _ in 0..180 * 30 {
        world.step();
        let roamer = world.beings().next().unwrap();
        let (at, [east, _, south]) = (Vec3::from(roamer.position()).xz() - START, roamer.heading());
        for walker in &mut walkers {
            walker.velocity = Vec3::from(roamer.velocity()).xz();
            walker.position = at - walker.velocity * walker.seconds;
            walker.heading = libm::atan2f(east, south);
            walker.steer(walker.velocity, 0.0);
        }
    }
    for Walker { slide, sunk, landings, .. } in walkers {
        assert!(
            slide < 0.01 && sunk < 0.02 && landings.len() > 250,
            "{slide} {sunk} {}",
            landings.len()
        );
    }
}
