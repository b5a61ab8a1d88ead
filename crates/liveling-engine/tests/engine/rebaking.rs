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

#[test]
fn a_fence_of_crates_that_is_moved_one_by_one_stops_sight_and_walkers_only_where_it_now_is() {
    let text = walkers(
        r#"
        ground.size = ["40 m", "24 m"]
        navigation = {}
        kinds.crate = { thing = true, solid.size = ["0.6 m", "0.6 m"], opaque = true, count = 48, facing = "[0, 1]", at = "[-6 m, -11.75 m + 0.5 m * index]" }
        kinds.scout = { like = "walker", sight = { range = "40 m", angle = "360 deg" }, mind = false, derive = { sees_bea = "sees(bea)", reaches_bea = "reachable(bea)" } }
        cast.bea = { kind = "walker", at = [0, 0], mind = false }
        cast.west = { kind = "scout", at = [-15, 0] }
        cast.east = { kind = "scout", at = [15, 0] }
        "#,
    );
    let mut world = spawn(&text);
    let is_open = |world: &World| {
        ["west", "east"].map(|scout| {
            ["sees_bea", "reaches_bea"].map(|it| world.named(scout).value(it) == Some(true.into()))
        })
    };
    assert_eq!(is_open(&world), [[false; 2], [true; 2]]);
    let crates: Vec<_> = world.all().filter(|it| it.is_thing()).map(|it| it.id()).collect();
    for (count, id) in crates.into_iter().enumerate() {
        let [_, y, z] = world.get(id).unwrap().position();
        world.send(&Input::put(id, [6.0, y, z])).unwrap();
        world.step();
        let restored = World::restore(load(&text).unwrap(), &world.snapshot()).unwrap();
        assert_eq!(is_open(&world), is_open(&restored), "after {count} crates");
    }
    assert_eq!(is_open(&world), [[true; 2], [false; 2]]);
}
