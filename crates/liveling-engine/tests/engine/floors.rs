//! On a level, every place knows its floor.

use crate::harness::field;
use crate::observer::{Observer, assert_near, distance, times};
use crate::routes::{HOUSE, house};
use liveling_engine::{Argument, Input, Options, World};

const BOX: &str = "kinds.box.thing = true\n";
/// A loft with no way up to it.
const LOFT: &str = "v -10 0 -6\nv -10 0 6\nv 10 0 6\nv 10 0 -6\nf 1 2 3 4\n\
                    v -10 3 -6\nv -10 3 6\nv -2 3 6\nv -2 3 -6\nf -4 -3 -2 -1\n";
const PAIR: &str = "cast.low = { kind = 'walker', at = [-6, 0, 3], mind = false }\n\
                    cast.high = { kind = 'walker', at = [-6, 3, 4], mind = false }\n";

#[track_caller]
fn in_house(text: &str, level: &str) -> World {
    World::spawn(house(text, level).unwrap_or_else(|why| panic!("{why}")), Options::default())
        .unwrap()
}

fn once(steps: &str) -> String {
    format!("activities.once.steps = [{steps}, {{ emit = 'done' }}, {{ wait = '1 h' }}]\n")
}

#[test]
fn a_height_says_which_floor_in_every_step_that_takes_a_point() {
    let steps = once(
        "{ put = 'chest', at = [-5, 3, 0] }, { spawn = 'box', at = 'chest.position + [1 m, 0 m]' }, \
         { spawn = 'box', as = 'gift' }, { take = 'gift' }, { drop = [-7, 3, 1] }, { go = [-6, 3, 2], pace = 1 }",
    );
    let cast = "cast.chest = { kind = 'box', at = [-5, 0, 0] }\n\
                cast.ada = { kind = 'walker', at = [-6, 0, 2], mind.ladder = ['once'] }";
    let mut world = in_house(&[BOX, &steps, cast].concat(), HOUSE);
    assert_eq!(times(&world.run(25.0), "done").len(), 1);
    assert_eq!(world.all().map(|it| it.position()[1]).collect::<Vec<_>>(), [3.0; 4]);
}

#[test]
fn steering_a_hosts_input_and_a_stored_point_keep_their_floors() {
    let cast = "cast.ada = { kind = 'walker', at = [-6, 0, 2], mind = false, steering = [{ arrive = 'goal' }] }";
    let mut world = in_house(cast, HOUSE);
    let (ada, goal) = (world.named("ada").id(), Argument::Vector(vec![-6.0, 3.0, 2.0]));
    world.send(&Input::set(ada, "goal", goal.clone())).unwrap();
    world = World::restore(
        house(&format!("title = 'Edited'\n{cast}"), HOUSE).unwrap(),
        &world.snapshot(),
    )
    .unwrap();
    assert_eq!(world.named("ada").value("goal"), Some(goal));
    world.run(25.0);
    assert!(distance(world.named("ada").position(), [-6.0, 3.0, 2.0]) < 0.1);
}

#[test]
fn formulas_read_heights_and_distances_and_ranges_count_them() {
    let derive = "[cast.low.derive]\nrise = '(high.position - position).y'\napart = 'distance(self, high)'\n\
                  near = 'count(walkers, within: 2 m)'\nfar = 'count(walkers, within: 4 m)'\n\
                  same = 'position == [-6, 3]'\nother = 'position == [-6, 3, 3]'\nhalf = 'mix(self, high, 0.5)'\n";
    let pair = "cast.high = { kind = 'walker', at = [-6, 3, 4], mind = false }\n\
                [cast.low]\nkind = 'walker'\nat = [-6, 0, 3]\nmind = false\n";
    let world = in_house(&[pair, derive].concat(), HOUSE);
    let read =
        ["rise", "near", "far", "same", "other", "half"].map(|name| field(&world, "low", name));
    assert_eq!(read, ["3 m", "0", "1", "yes", "no", "[-6 m, 1.5 m, 3.5 m]"]);
    assert_near(world.number("low", "apart"), 10_f64.sqrt(), 1e-3);
}

#[test]
fn nothing_is_seen_heard_shared_taken_or_shied_from_through_a_floor() {
    let rules = r#"
        cast.cup = { kind = "box", at = [-6, 3, 3] }
        scenes.chat = { roles = { one = "walker", two = "walker" }, apart = "5 m", steps = { wait = "1 s" } }
        on.shouts = { who = "low", every = "1 s", steps = [{ emit = "shout" }, { take = "cup" }, { emit = "took" }] }
        on.hears = { who = "walkers", event = "shout", within = "9 m", steps = { emit = "heard" } }
        on.looks = { who = "low", when = "sees(high)", steps = { emit = "seen" } }
        on.meets = { who = "low", near = "walkers", within = "5 m", steps = { emit = "met" } }
        kinds.shy = { like = "walker", mind = false, steering = [{ separate = "walkers", within = "2 m" }] }
        cast.mouse = { kind = "shy", at = [-6, 0, 5.4] }
    "#;
    let mut world = in_house(
        &[BOX, PAIR, rules].concat().replace("at = [-6, 0, 3]", "at = [-6, 0, 2.9]"),
        HOUSE,
    );
    let (mouse, events) = (world.named("mouse").position(), world.run(5.0));
    let (high, cup) = (world.named("high").id(), world.named("cup").holder());
    assert!(!events.iter().any(|it| it.who.contains(&high) || it.name == "seen"), "{events:?}");
    assert_eq!((cup, times(&events, "met").len()), (None, 1));
    assert!(!times(&events, "heard").is_empty() && !times(&events, "chat").is_empty());
    assert_eq!(world.named("mouse").position(), mouse);
}

#[test]
fn a_random_point_is_on_a_floor_that_can_be_reached_or_that_was_asked_for() {
    let kinds = "kinds.any = { like = 'walker', count = 30, mind = false }\n\
                 kinds.lodger = { like = 'any', count = 10, floor = '3 m' }\n\
                 areas.rug = { polygon = [[-9, 0], [-3, 0], [-3, 5]], floor = '3 m' }\n\
                 kinds.cat = { like = 'any', count = 10, at = 'one_of(rug)', derive.snug = 'self in rug' }";
    let upstairs = |world: &World, kind| {
        world.beings().filter(|it| it.kind() == kind && it.position()[1] > 1.0).count()
    };
    let world = in_house(kinds, HOUSE);
    assert!((3..20).contains(&upstairs(&world, "any")));
    assert_eq!([upstairs(&world, "lodger"), upstairs(&world, "cat")], [10, 10]);
    assert_eq!(upstairs(&in_house(kinds, LOFT), "any"), 0);
}

const CLIMBERS: &str = "kinds.climber = { like = 'walker', count = 5, at = 'vector(3 m, index * 1 m)', mind.ladder = ['once'] }\n";

#[test]
fn a_ladder_is_climbed_one_at_a_time_and_by_those_whom_it_is_for() {
    let ladder = "links.up = { from = [-1.4, 0, 0], to = [-2.6, 3, 0], by = 'ladder', who = 'climbers' }\n\
                  cast.dog = { kind = 'walker', at = [3, 0, -3], mind.ladder = ['once'] }\n";
    let mut world = in_house(
        &[ladder, CLIMBERS, &once("{ go = [-7, 3, 0], pace = 1, within = '2 m' }")].concat(),
        LOFT,
    );
    let mut heights: Vec<_> = world.beings().map(|it| it.position()).collect();
    let mut twin = None;
    for step in 0..40 * 30 {
        world.step();
        let now: Vec<_> = world.beings().map(|it| it.position()).collect();
        assert!(now.iter().zip(&heights).all(|(&now, &was)| distance(now, was) < 0.1));
        assert!(now.iter().filter(|at| (0.01..2.99).contains(&at[1])).count() <= 1);
        heights = now;
        twin.iter_mut().for_each(World::step);
        if step == 150 {
            assert!(heights.iter().any(|at| (0.01..2.99).contains(&at[1])));
            twin = Some(World::restore(world.rules().clone(), &world.snapshot()).unwrap());
        }
    }
    assert!(
        world.beings().all(|it| it.position()[1] == if it.kind() == "climber" { 3.0 } else { 0.0 })
    );
    assert_eq!(twin.unwrap().hash(), world.hash());
}

#[test]
fn a_ledge_is_dropped_from_if_drops_that_high_are_to_be_found() {
    let text = [
        once("{ go = [5, 0, 0], pace = 1 }"),
        "cast.ada = { kind = 'walker', at = [-6, 3, 0], mind.ladder = ['once'] }".into(),
    ];
    for (drop, arrives) in [("2 m", 0), ("3.5 m", 1)] {
        let source = format!("{}\nnavigation.ledges.drop = '{drop}'", text.concat());
        assert_eq!(times(&in_house(&source, LOFT).run(12.0), "done").len(), arrives, "{drop}");
    }
}

#[test]
fn a_link_that_ends_nowhere_is_a_mistake() {
    for (link, cause) in [
        ("from = [0, 0, 0], to = [5, 3, 0], by = 'ladder'", "no walkable floor within a metre"),
        ("from = [0, 0], to = [-5, 3, 0], by = 'ladder'", "needs its height"),
        ("from = [0, 0, 0], to = [-5, 3, 0], by = 'lader'", "did you mean `ladder`"),
    ] {
        let said = house(&format!("links.up = {{ {link} }}"), LOFT).err().unwrap();
        assert!(said.contains(cause), "{said}");
    }
}
