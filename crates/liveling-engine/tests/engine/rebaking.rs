//! Solids that come, go and move in a world with a navmesh.

use crate::crowds::walkers;
use crate::harness::{load, spawn};
use crate::observer::{Observer, distance, times};
use crate::routes::house;
use liveling_engine::{Input, Movement, Options, World};

#[test]
fn nobody_is_pushed_through_a_wall_by_a_solid() {
    let text = r#"
        ground.size = ["24 m", "16 m"]
        navigation = {}
        walls.closet.around = { centre = [0, 0], size = [2.4, 2.4] }
        walls.fence = { along = [[-12, 5], [12, 5]], height = "0.3 m" }
        kinds.crate = { thing = true, solid = true, radius = "1.2 m" }
        cast.shut_in = { kind = "walker", at = [0, 0], mind = false }
        cast.leaning = { kind = "walker", at = [6, 4.5], mind = false }
    "#;
    let mut world = spawn(&walkers(text));
    let crates = [[0.0, 0.0], [6.0, 3.9]]
        .map(|at| world.send(&Input::add("crate").with("at", at.to_vec())).unwrap().id.unwrap());
    world.run(1.0);
    let (inside, leaning) = (world.named("shut_in"), world.named("leaning").position());
    assert!(
        inside.position() == [0.0; 3]
            && leaning[2] < 4.7
            && distance(leaning, [6.0, 0.0, 3.9]) > 1.4
    );
    assert!(world.explain(inside.id()).unwrap().movement.contains("off the mesh"));
    world.send(&Input::remove(crates[0])).unwrap();
    assert!(!world.explain(world.named("shut_in").id()).unwrap().movement.contains("off the mesh"));
}

#[test]
fn walkers_among_moving_crates_have_one_history_resumed_or_not_on_any_threads() {
    let text = include_str!("worlds/depot.toml");
    let [unbroken, resumed] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut world = spawn(text);
            for _ in 0..4 {
                world.run(3.5);
                if threads > 1 {
                    world = World::restore(load(text).unwrap(), &world.snapshot()).unwrap();
                }
            }
            world.hash()
        })
    });
    assert_eq!(unbroken, resumed);
}

#[test]
fn a_level_two_kilometres_across_is_walked_from_corner_to_corner() {
    let level = "v -1000 0 -1000\nv -1000 9 1000\nv 1000 20 1000\nv 1000 0 -1000\nf 1 2 3 4\n";
    let text = "walls.dyke.along = [[-300, 300], [300, -300]]\n\
                cast.ada = { kind = 'walker', at = [-990, -990], fields.goal = '[990 m, 990 m]', top_speed = '20 m/s', top_force = '80 m/s^2' }";
    let mut world = World::spawn(house(text, level).unwrap(), Options::default()).unwrap();
    assert_eq!(times(&world.run(175.0), "arrived").len(), 1, "{:?}", world.named("ada").position());
    assert_eq!(world.named("ada").movement(), Movement::Arrived);
}
