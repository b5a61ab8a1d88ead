//! One walker on a mesh: walls, areas, islands and floors.

use crate::crowds::walkers;
use crate::harness::{load, spawn};
use crate::observer::{Observer, assert_near, distance, times};
use liveling_compiler::Source;
use liveling_engine::{Argument, Input, Options, Rules, World, compile, compiled};

const OPEN: &str = "ground.size = ['24 m', '16 m']\nnavigation.cost = 3";
const PEN: &str = "walls.pen = { around = { centre = [6, 0], size = [6, 6] }, opaque = true }";
const DOOR: &str = "gaps = [{ at = [9, 0], width = '1.4 m', height = '2.1 m' }], opaque";

fn ada(at: &str, goal: &str) -> String {
    format!("cast.ada = {{ kind = 'walker', at = {at}, fields.goal = 'vector({goal})' }}")
}

/// Where ada is after each step of so many seconds, and whether she arrived.
fn walk(world: &mut World, seconds: u32) -> (Vec<[f32; 3]>, bool) {
    let (mut path, mut arrived) = (Vec::new(), false);
    for _ in 0..30 * seconds {
        arrived |= !times(&world.run(1.0 / 30.0), "arrived").is_empty();
        path.push(world.named("ada").position());
    }
    (path, arrived)
}

fn why(world: &World) -> String {
    world.explain(world.named("ada").id()).unwrap().movement
}

#[test]
fn going_and_steering_both_take_the_door() {
    let steered = ["arrive", "seek"]
        .map(|verb| format!("mind = false, steering = [{{ {verb} = 'goal' }}], at"));
    for how in ["at", &steered[0], &steered[1]] {
        let ada = ada("[-5, 0]", "6 m, 0 m").replacen("at", how, 1);
        let mut world = spawn(&walkers(&[OPEN, &PEN.replace("opaque", DOOR), &ada].join("\n")));
        let (path, _) = walk(&mut world, 20);
        assert!(path.iter().any(|at| at[0] > 9.3), "{how}");
        assert!(distance(path[599], [6.0, 0.0, 0.0]) < 0.1, "{how}: {:?}", path[599]);
        assert!(why(&world).contains("has arrived"), "{}", why(&world));
    }
}

#[test]
fn a_goal_on_an_island_is_approached_and_said_to_be_out_of_reach() {
    let mut world = spawn(&walkers(&[OPEN, PEN, &ada("[-5, 0]", "6 m, 2 m")].join("\n")));
    let (path, arrived) = walk(&mut world, 12);
    assert!(!arrived && distance(path[359], [6.0, 0.0, 3.5]) < 0.25, "{:?}", path[359]);
    assert!(why(&world).contains("no route"), "{}", why(&world));
}

#[test]
fn a_goal_inside_a_wall_is_reached_beside_it() {
    let mut world = spawn(&walkers(&[OPEN, PEN, &ada("[-5, 0]", "3.05 m, 0 m")].join("\n")));
    let (path, arrived) = walk(&mut world, 8);
    assert!(arrived && distance(path[239], [2.5, 0.0, 0.0]) < 0.25, "{:?}", path[239]);
}

#[test]
fn a_walkway_is_taken_if_it_is_a_little_longer_and_not_if_it_is_much_longer() {
    for (bend, taken) in [(2, true), (14, false)] {
        let way = format!("[[-3, -7], [-3, {0}], [3, {0}], [3, -7]]", bend - 7);
        let area = format!("areas.way = {{ path = {way}, width = '1.6 m', cost = 1 }}");
        let ada = ada("[-3, -7]", "3 m, -7 m")
            .replace(" }", ", derive.paved = 'if(self in way, 1, 0)' }");
        let mut world = spawn(&walkers(&[OPEN, &area, &ada].join("\n")));
        let (mut off, mut arrived) = (0, false);
        while !arrived && world.time() < 10.0 {
            arrived = !times(&world.run(1.0 / 30.0), "arrived").is_empty();
            off += u32::from(world.number("ada", "paved") == 0.0);
        }
        assert!(arrived && if taken { off == 0 } else { off > 80 }, "{bend}: {off} steps off it");
    }
}

#[test]
fn random_points_can_be_walked_to() {
    let seeds = "kinds.seed = { thing = true, count = 100 }";
    let near =
        "kinds.chick = { top_speed = '1 m/s', count = 100, at = 'around([6, 0], 0 m, 6 m)' }";
    let lawn = "areas.lawn.polygon = [[0, -7], [11, -7], [11, 4]]";
    let daisies = "kinds.daisy = { thing = true, count = 100, at = 'one_of(lawn)' }";
    let world = spawn(&[OPEN, PEN, seeds, near, lawn, daisies].join("\n"));
    assert_eq!(world.all().count(), 300);
    for thing in world.all() {
        let [x, _, z] = thing.position();
        assert!((x - 6.0).abs().max(z.abs()) > 3.1, "{} at {x}, {z}", thing.kind());
        assert!(thing.kind() != "daisy" || x - z >= 7.0, "{x}, {z}");
    }
}

#[test]
fn a_follower_keeps_up_round_walls_and_settles_at_its_distance() {
    let chase = "cast.bo = { kind = 'walker', at = [-8, 0], mind.ladder = ['follow'] }\n\
                 activities.follow.steps = [{ go = 'ada', within = '2 m', pace = 1 }]";
    let text = [OPEN, &PEN.replace("opaque", DOOR), &ada("[-5, 0]", "4 m, 0 m"), chase];
    let mut world = spawn(&walkers(&text.join("\n")));
    for _ in 0..25 {
        world.run(1.0);
        assert!(distance(world.named("bo").position(), world.named("ada").position()) < 4.5);
    }
    let apart = distance(world.named("bo").position(), world.named("ada").position());
    assert!(apart <= 2.0 && world.named("bo").speed() == 0.0, "{apart}");
}

const BED: &str =
    "kinds.bed = { thing = true, solid = { size = ['6 m', '1 m'], height = '0.4 m' } }";

#[test]
fn going_to_a_box_ends_beside_its_nearest_side() {
    let cast = "cast.plot = { kind = 'bed', at = [0, 0] }\n\
                cast.ada = { kind = 'walker', at = [2, 6], mind.ladder = ['tend'] }\n\
                activities.tend.steps = [{ go = 'plot', pace = 1 }, { emit = 'arrived' }, { wait = '1 h' }]";
    let (path, arrived) = walk(&mut spawn(&walkers(&[OPEN, BED, cast].join("\n"))), 6);
    assert!(arrived && distance(path[179], [2.0, 0.0, 0.9]) < 0.2, "{:?}", path[179]);
}

#[test]
fn a_solid_that_comes_is_walked_round_and_a_snapshot_resumes_to_the_same_hash() {
    let hills = "ground.hills = { height = '1 m', width = '10 m' }";
    let builder = "cast.mason = { kind = 'walker', at = [-9, 6], mind.ladder = ['build'] }\n\
                   activities.build.steps = [{ wait = '1 s' }, { spawn = 'bed', at = [0, 0] }, { wait = '1 h' }]";
    let mut world =
        spawn(&walkers(&[OPEN, hills, BED, builder, &ada("[0.2, -5]", "0.2 m, 5 m")].join("\n")));
    let mut snapshots = Vec::new();
    for _ in 0..24 {
        snapshots.push(world.snapshot());
        world.run(0.5);
        let [x, _, z] = world.named("ada").position();
        assert!(x.abs() > 3.1 || z.abs() > 0.6, "{x}, {z}");
    }
    assert!(why(&world).contains("has arrived"), "{}", why(&world));
    for snapshot in [&snapshots[1], &snapshots[7]] {
        // Rules of its own, so that it bakes for itself.
        let rules = compile(&compiled(world.rules()).source, &[]).unwrap();
        let mut resumed = World::restore(rules, snapshot).unwrap();
        resumed.run(world.time() - resumed.time());
        assert_eq!((resumed.migration(), resumed.hash()), (None, world.hash()));
    }
}

#[test]
fn a_walker_who_is_carried_resumes_to_the_same_hash_and_is_set_down_on_the_mesh() {
    let cast = "cast.chick = { kind = 'walker', at = [-8, 1], mind = false }\n\
                cast.hen = { kind = 'walker', at = [-8, 0], mind.ladder = ['carry'] }\n\
                activities.carry.steps = [{ take = 'chick' }, { go = [6, 4], pace = 1 }, { drop = [6, 3.1] }, { wait = '1 h' }]";
    let mut world = spawn(&walkers(&[OPEN, PEN, cast].join("\n")));
    world.run(10.0);
    let mut resumed = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
    assert_eq!((world.run(4.0), world.hash()), (resumed.run(4.0), resumed.hash()));
    let [x, _, z] = world.named("chick").position();
    assert!((x - 6.0).abs() < 0.5 && (3.3..3.7).contains(&z), "{x}, {z}");
}

#[test]
fn a_visitor_slides_along_a_fence_and_never_through_it() {
    let fence =
        "walls.fence = { along = [[-4, -8], [4, 8]], thickness = '0.05 m', height = '1 m' }";
    let mut world = spawn(&[OPEN, fence, "kinds.visitor.top_speed = '30 m/s'"].join("\n"));
    world
        .send(&Input::new("vi", "join").with("at", Argument::Vector(vec![-6.0, 0.0, 0.0])))
        .unwrap();
    let east = Input::new("vi", "move").with("direction", Argument::Vector(vec![1.0, 0.0, 0.0]));
    world.send(&east.with("pace", Argument::Number(2.0))).unwrap();
    for _ in 0..150 {
        world.step();
        let [x, _, z] = world.named("vi").position();
        assert!(x < z / 2.0 - 0.1, "{x}, {z}");
    }
    assert!(world.named("vi").position()[2] > 7.0);
}

#[test]
fn an_opaque_wall_hides_and_its_doorway_does_not() {
    let eye = "kinds.owl = { sight = { range = '20 m' }, facing = [6, 0], derive.saw = 'if(sees(mouse), 1, 0)' }\n\
               cast.mouse = { kind = 'owl', at = [6, 0.1] }\n\
               cast.west = { kind = 'owl', at = [0, 0] }\ncast.east = { kind = 'owl', at = [11, 0] }";
    let world = spawn(&[OPEN, &PEN.replace("opaque", DOOR), eye].join("\n"));
    assert_eq!([world.number("west", "saw"), world.number("east", "saw")], [0.0, 1.0]);
}

/// A floor, a ramp that rises westward along its north side, and a loft 3 m up over its west end.
pub const HOUSE: &str = "v -10 0 -6\nv -10 0 6\nv 10 0 6\nv 10 0 -6\nf 1 2 3 4\n\
                     v -10 3 -6\nv -10 3 6\nv -2 3 6\nv -2 3 -6\nf -4 -3 -2 -1\n\
                     v -2 3 -6\nv -2 3 -3\nv 6 0 -3\nv 6 0 -6\nf -4 -3 -2 -1\n";

pub fn house(rest: &str, level: &str) -> Result<std::sync::Arc<Rules>, String> {
    let files = vec![(
        "test.toml".into(),
        walkers(&format!("ground.level = 'house.obj'\nnavigation.cost = 1\n{rest}")),
    )];
    let source = Source::new("test", files, &[]).with_assets(|_| Ok(level.into()));
    compile(&source, &[]).map_err(|mistakes| mistakes.to_string())
}

#[test]
fn a_goal_on_the_floor_above_is_reached_by_the_ramp_and_the_floor_survives_an_edit() {
    let cast = "kinds.box.thing = true\ncast.chest = { kind = 'box', at = [-6, 2], floor = '3 m' }\n\
                cast.ada = { kind = 'walker', at = [-6, 2], mind.ladder = ['fetch'] }\n\
                activities.fetch.steps = [{ go = 'chest', pace = 1 }, { emit = 'arrived' }, { wait = '1 h' }]";
    let mut world = World::spawn(house(cast, HOUSE).unwrap(), Options::default()).unwrap();
    let (path, arrived) = walk(&mut world, 22);
    assert!(
        arrived && path[0][1] == 0.0 && distance(path[659], [-6.0, 3.0, 2.0]) < 0.1,
        "{:?}",
        path[659]
    );
    for (at, next) in path.iter().zip(&path[1..]) {
        assert!((next[1] - at[1]).abs() <= 0.45, "{at:?} {next:?}");
        if (-2.0..4.0).contains(&at[0]) && at[1] > 0.0 {
            assert_near(at[1], f64::from(6.0 - at[0]) * 3.0 / 8.0, 1e-3);
        }
    }
    let edited =
        World::restore(house(cast, &format!("{HOUSE}# Tidied\n")).unwrap(), &world.snapshot())
            .unwrap();
    assert!(edited.migration().is_some());
    assert_eq!(edited.named("ada").position(), world.named("ada").position());
}

#[test]
fn a_visitor_joins_on_the_floor_that_they_name_and_does_not_meet_those_below() {
    let cast = "kinds.visitor = { top_speed = '3 m/s', radius = '0.3 m' }";
    let rules = house(&[cast, &ada("[-8, 2]", "-4 m, 2 m")].join("\n"), HOUSE).unwrap();
    let mut world = World::spawn(rules, Options::default()).unwrap();
    world
        .send(&Input::new("vi", "join").with("at", Argument::Vector(vec![-6.0, 2.8, 2.0])))
        .unwrap();
    let (path, arrived) = walk(&mut world, 4);
    assert!(arrived && path.iter().all(|at| at[1] == 0.0 && at[2] == 2.0));
    assert_eq!(world.named("vi").position(), [-6.0, 3.0, 2.0]);
}

#[test]
fn a_walker_whose_ground_is_built_over_says_that_it_is_off_the_mesh() {
    let slab = "kinds.slab = { thing = true, solid.size = ['30 m', '30 m'] }\n\
                cast.ada = { kind = 'walker', mind.ladder = ['build'] }\n\
                activities.build.steps = [{ spawn = 'slab', at = [0, 0] }, { wait = '1 h' }]";
    let mut world = spawn(&walkers(&[OPEN, slab].join("\n")));
    world.run(0.2);
    assert!(why(&world).contains("off the mesh: there is no walkable ground"), "{}", why(&world));
}

#[test]
fn mistakes_name_their_cause() {
    for (text, cause) in [
        ("walls.a.along = [[0, 0], [1, 0]]", "add a line `[navigation]`"),
        ("navigation = {}\nwalls.a.along = [[0, 0], [0, 0]]", "2 to 256 different points"),
        (
            "navigation = {}\nwalls.a = { along = [[0, 0], [5, 0]], gaps = [{ at = [2, 3], width = 1 }] }",
            "not on the wall",
        ),
        ("navigation = {}\nareas.a.path = [[0, 0], [5, 0]]", "needs `width`"),
        ("navigation.agent.slope = 40", "out of range"),
        ("navigation.cell.height = '2 m'", "3 to 250 times"),
        ("navigation = {}\nground.radius = '2000 m'", "raise `cell.width` (`--cell`) to 0.37 m"),
        ("navigation = {}\nground.radius = '0.5 m'", "no walkable ground"),
        ("navigation = {}\nground.level = '../house.obj'", "outside the folder"),
        ("navigation = {}\nkinds.a = { solid.size = [1, 1], top_speed = 1 }", "stays put"),
    ] {
        let said = load(text).err().unwrap_or_else(|| panic!("{text} loads")).to_string();
        assert!(said.contains(cause), "{text}: {said}");
    }
    let said = house("", &HOUSE.replace("f 1 2 3 4", "f 1 2 3 40")).err().unwrap();
    assert!(said.contains("house.obj:5: this face names vertex 40"), "{said}");
}

/// A walker of this kind, whose goal is 4 m away behind a fence that is 56 m round.
fn fenced_off(kind: &str, goal: &str) -> World {
    spawn(&format!(
        r#"
        ground.size = ["60 m", "60 m"]
        navigation = {{}}
        walls.fence.along = [[0, -30], [0, 8]]
        kinds.walker = {{ {kind}, mind.ladder = ["walk"] }}
        kinds.oven = {{ thing = true, count = 1, at = [2, -20] }}
        cast.ada = {{ kind = "walker", at = [-2, -20], facing = "vector(0, -1)" }}
        [activities.walk]
        when = "time == 0 s"
        steps = [{{ go = {goal}, pace = 1 }}, {{ emit = "arrived" }}, {{ wait = "1 h" }}]
        "#
    ))
}

#[test]
fn a_route_that_leads_away_from_its_goal_is_walked_to_its_end() {
    for (kind, goal, seconds) in [
        ("top_speed = '1.2 m/s'", "[2, -20]", 55),
        ("top_speed = '1.2 m/s'", "'first(ovens)', within = '1 m'", 55),
        ("top_speed = '1.2 m/s', turn = '4 deg/s'", "[2, -20]", 160),
        ("top_speed = '2 m/s', start_speed = '2 m/s', top_force = '0.1 m/s^2'", "[2, -20]", 160),
        ("top_speed = '0.003 m/s'", "[-2, -20.2]", 80),
    ] {
        let mut world = fenced_off(kind, goal);
        let arrived = (0..seconds).any(|_| {
            assert!(!why(&world).contains("blocked"), "{kind}: {}", why(&world));
            walk(&mut world, 1).1
        });
        assert!(arrived, "{kind}: {}", why(&world));
    }
}

#[test]
fn one_who_follows_from_far_behind_does_not_give_up() {
    let mut world = spawn(
        r#"
        ground.size = ["300 m", "10 m"]
        navigation = {}
        kinds.walker.top_speed = "1 m/s"
        cast.ada = { kind = "walker", at = [-140, 0], mind.ladder = ["follow"] }
        cast.bea = { kind = "walker", at = [-20, 0], mind.ladder = ["lead"] }
        activities.lead = { when = "time == 0 s", steps = { go = [20, 0], pace = 1 } }
        activities.follow = { when = "time == 0 s", steps = [{ go = "bea", pace = 1 }, { emit = "arrived" }] }
        "#,
    );
    assert!(walk(&mut world, 170).1, "{}", why(&world));
}
