//! Those who wait for an offer.

use crate::harness::{load, spawn_with};
use crate::observer::{Observer, distance};
use liveling_engine::{Id, Options, World};

const SHOP: &str = r#"
    ground.size = ["30 m", "30 m"]
    cast.till = { kind = "counter", at = [0, -2], facing = [0, 1] }
    kinds.counter = { thing = true, solid = true, radius = "0.4 m", offers.buy.queue = true }
    [kinds.customer]
    count = 12
    radius = "0.25 m"
    top_speed = "3 m/s"
    at = "around([0, 10], 0 m, 4 m)"
    fields.served = false
    mind.ladder = ["offers", "leave"]
    [activities]
    buy.when = "not served"
    buy.steps = [{ go = "target", within = "0.3 m" }, { wait = "4 s" }, { emit = "paid" }, { set = "served", to = true }]
    leave.steps = [{ go = [-12, 12], within = "1 m" }, { emit = "gone" }, { remove = "self" }]
"#;
const ROOM: &str = "navigation = {}\n\
    walls.shop = { around = { centre = [0, 0], size = [7, 7] }, gaps = [{ at = [0, 3.5], width = '1.2 m' }] }\n";

fn is_queueing(world: &World, id: Id) -> bool {
    world.explain(id).unwrap().movement.starts_with("queueing")
}

#[test]
fn they_are_served_in_the_order_that_they_joined_and_each_gets_out() {
    for (place, seed) in [("", 1), ("navigation = {}\n", 2), (ROOM, 3), (ROOM, 4), (ROOM, 5)] {
        let mut world = spawn_with(&[place, SHOP].concat(), Options::default().with_seed(seed));
        let (mut joined, mut paid, mut longest) = (Vec::new(), Vec::new(), 0.0_f64);
        while world.being_count() > 0 {
            assert!(world.time() < 140.0, "seed {seed}: {} are left", world.being_count());
            for event in world.run(1.0 / 30.0) {
                let since = paid
                    .iter()
                    .find(|it: &&(Id, f64)| it.0 == event.who[0])
                    .map(|it| event.time - it.1);
                longest = longest.max(since.filter(|_| event.name == "gone").unwrap_or(0.0));
                paid.extend((event.name == "paid").then_some((event.who[0], event.time)));
            }
            let new = world
                .beings()
                .map(|it| it.id())
                .filter(|&id| !joined.contains(&id) && is_queueing(&world, id));
            joined.extend(new.collect::<Vec<_>>());
        }
        let order: Vec<_> = paid.iter().map(|it| it.0).filter(|id| joined.contains(id)).collect();
        assert!(joined.len() >= 10 && order == joined, "seed {seed}");
        // The way out is 19 m long, which takes 16 s.
        assert!(longest < 21.0, "seed {seed}: one took {longest} s to leave");
    }
}

#[test]
fn the_line_keeps_clear_of_the_door_and_outlasts_an_edit() {
    let text = [ROOM, &SHOP.replace("4 s", "1 h").replace("count = 12", "count = 8")].concat();
    let mut world = spawn_with(&text, Options::default());
    world.run(40.0);
    let tell = |world: &World| {
        world.beings().map(|it| world.explain(it.id()).unwrap().movement).collect::<Vec<_>>()
    };
    assert_eq!(
        world.beings().filter(|it| is_queueing(&world, it.id()) && it.speed() == 0.0).count(),
        7
    );
    assert!(world.beings().all(|it| distance(it.position(), [0.0, 0.0, 3.5]) > 0.9));
    let mut edited =
        World::restore(load(&format!("title = 'Shop'\n{text}")).unwrap(), &world.snapshot())
            .unwrap();
    edited.run(2.0);
    assert_eq!(
        tell(&edited).into_iter().filter(|it| it.contains("queue")).collect::<Vec<_>>(),
        tell(&world).into_iter().filter(|it| it.contains("queue")).collect::<Vec<_>>()
    );
}

#[test]
fn a_line_that_is_full_turns_the_rest_away() {
    let mut world = spawn_with(&SHOP.replace("queue = true", "queue = 3"), Options::default());
    world.run(1.0);
    assert_eq!(world.beings().filter(|it| it.activity() == Some("buy")).count(), 4);
}
