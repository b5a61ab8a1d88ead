//! Random buildings full of walkers, held to a plan of their rooms that knows nothing of navmeshes.

use crate::observer::{Observer, distance};
use liveling_compiler::Source;
use liveling_engine::{Argument, Being, Id, Input, Movement, Options, Rules, World, compile};
use liveling_formula::Dice;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::Arc;

/// A floor is three rooms by two, each this many metres square.
const SIDE: f32 = 8.0;
const STOREY: f32 = 3.0;
/// Each size of walker, with the narrowest opening that it fits.
const SIZES: [(f32, f32); 3] = [(0.1, 0.75), (0.3, 1.25), (0.55, 2.0)];

/// Its floor, its column and its row.
type Room = [i32; 3];

struct Opening {
    rooms: [Room; 2],
    at: [f32; 2],
    width: f32,
    /// A door in it is locked to the sizes from this one up.
    locked_from: usize,
}

struct Building {
    floors: i32,
    openings: Vec<Opening>,
    rules: Arc<Rules>,
}

/// Ramps lie outside the rooms, to the north and to the south in turn.
fn level(floors: i32) -> String {
    let mut obj = String::new();
    let mut face = |[west, east]: [f32; 2], [north, south]: [f32; 2], [low, high]: [f32; 2]| {
        let corners =
            [[west, low, north], [west, low, south], [east, high, south], [east, high, north]];
        corners.iter().for_each(|[x, y, z]| writeln!(obj, "v {x} {y} {z}").unwrap());
        obj += "f -4 -3 -2 -1\n";
    };
    for floor in 0..floors {
        let (y, strip) =
            (STOREY * floor as f32, if floor % 2 == 0 { [-4.0, 0.0] } else { [16.0, 20.0] });
        face([0.0, 24.0], [0.0, 16.0], [y, y]);
        if floor + 1 < floors {
            face([2.0, 7.0], strip, [y, y]);
            face([7.0, 17.0], strip, [y, y + STOREY]);
            face([17.0, 22.0], strip, [y + STOREY; 2]);
        }
    }
    obj
}

const PEOPLE: &str = r#"
    ground.level = "house.obj"
    navigation = {}
    kinds.crate = { thing = true, solid = true, radius = "0.4 m" }
    kinds.door = { fields.from = 3, door = { width = "2 m", locked = "walker.grade >= from" } }
    activities.errand.steps = [{ go = "goal", pace = 1, else = { emit = "gave_up" } }, { emit = "done" }, { wait = "1 h" }]
    [kinds.walker]
    radius = "if(grade == 0, 0.1 m, if(grade == 1, 0.3 m, 0.55 m))"
    top_speed = "roll_speed"
    fields = { grade = 0, goal = "[0 m, 0 m]", roll_speed = "roll(1 m/s, 2.5 m/s)" }
    mind.ladder = ["errand"]
"#;

impl Building {
    fn random(dice: Dice) -> Self {
        let (floors, mut openings, mut text) =
            (1 + dice.below(3) as i32, Vec::new(), String::new());
        let rooms = (0..floors).flat_map(|floor| (0..6).map(move |it| [floor, it % 3, it / 3]));
        for (room @ [floor, column, row], key) in rooms.zip(0..) {
            let (y, [x, z]) = (STOREY * floor as f32, [column, row].map(|it| SIDE * it as f32));
            let sides = [
                ([floor, column + 1, row], [[x + SIDE, z], [x + SIDE, z + SIDE]]),
                ([floor, column, row + 1], [[x, z + SIDE], [x + SIDE, z + SIDE]]),
            ];
            for ((other, ends), side) in
                sides.into_iter().zip(0..).filter(|(it, _)| it.0[1] < 3 && it.0[2] < 2)
            {
                let dice = dice.with(key).with(side);
                let share = 0.3 + 0.4 * dice.unit() as f32;
                let at = [0, 1].map(|axis| ends[0][axis] + (ends[1][axis] - ends[0][axis]) * share);
                let width = [0.0, 0.75, 1.25, 1.25, 2.0, 2.0, 2.0, 2.0][dice.with(1).below(8)];
                let gaps = if width > 0.0 {
                    format!("[{{ at = {at:?}, width = '{width} m' }}]")
                } else {
                    "[]".into()
                };
                writeln!(
                    text,
                    "walls.w{key}_{side} = {{ along = {ends:?}, floor = '{y} m', gaps = {gaps} }}"
                )
                .unwrap();
                let locked_from = [0, 2, 3, 3, 4, 4, 4, 4][dice.with(2).below(8)];
                if width == 2.0 && locked_from < 4 {
                    let place = format!(
                        "at = [{}, {y}, {}], facing = {:?}",
                        at[0],
                        at[1],
                        [1 - side, side]
                    );
                    writeln!(text, "cast.d{key}_{side} = {{ kind = 'door', {place}, fields.from = {locked_from} }}").unwrap();
                }
                let locked_from = if width == 2.0 { locked_from } else { 4 };
                openings.push(Opening { rooms: [room, other], at, width, locked_from });
            }
        }
        for floor in 0..floors - 1 {
            let rooms = [[floor, 0, floor % 2], [floor + 1, 2, floor % 2]];
            openings.push(Opening { rooms, at: [0.0; 2], width: 4.0, locked_from: 4 });
        }
        let source = Source::new("test", vec![("test.toml".into(), text + PEOPLE)], &[]);
        let obj = level(floors);
        let rules = compile(&source.with_assets(|_| Ok(obj.as_str().into())), &[])
            .unwrap_or_else(|why| panic!("{why}"));
        Self { floors, openings, rules }
    }

    /// A point at least so far from the walls of its room.
    fn spot(&self, dice: Dice, margin: f32) -> [f32; 3] {
        let along = |key, rooms| {
            SIDE * dice.with(key).below(rooms) as f32
                + margin
                + (SIDE - 2.0 * margin) * dice.with(key + 1).unit() as f32
        };
        [along(1, 3), STOREY * dice.below(self.floors as usize) as f32, along(3, 2)]
    }

    fn leads(&self, from: Room, to: Room, size: usize) -> bool {
        let mut reached = BTreeSet::from([from]);
        for _ in 0..18 {
            for opening in
                self.openings.iter().filter(|it| it.width >= SIZES[size].1 && size < it.locked_from)
            {
                if opening.rooms.iter().any(|room| reached.contains(room)) {
                    reached.extend(opening.rooms);
                }
            }
        }
        reached.contains(&to)
    }

    /// Whether one step may lead from one point to the other.
    fn allows(&self, from: [f32; 3], to: [f32; 3], size: usize) -> bool {
        let is_indoors = [from, to].iter().all(|at| (0.0..16.0).contains(&at[2]));
        let passes = |it: &Opening| {
            [room_of(from), room_of(to)].iter().all(|room| it.rooms.contains(room))
                && distance([it.at[0], to[1], it.at[1]], to) < it.width / 2.0 - SIZES[size].0 + 0.1
                && size < it.locked_from
        };
        distance(from, [to[0], from[1], to[2]]) < 0.15
            && (from[1] - to[1]).abs() < 0.55
            && (!is_indoors || room_of(from) == room_of(to) || self.openings.iter().any(passes))
    }
}

fn room_of([x, y, z]: [f32; 3]) -> Room {
    [(y / STOREY).round(), (x / SIDE).floor(), (z / SIDE).floor()].map(|it| it as i32)
}

fn vector(point: [f32; 3]) -> Argument {
    Argument::Vector(point.map(f64::from).into())
}

struct Errand {
    size: usize,
    goal: [f32; 3],
    is_possible: bool,
    at: [f32; 3],
}

/// What a walker and those beside it are doing.
fn tell(world: &World, walker: Being) -> String {
    let near = world
        .beings()
        .filter(|it| distance(it.position(), walker.position()) < 1.6 && it.id() != walker.id());
    let lines = [walker].into_iter().chain(near).map(|it| {
        let (at, movement) = (it.position(), world.explain(it.id()).unwrap().movement);
        format!("{} of {} m at {at:.2?} is {movement}", it.name(), it.radius())
    });
    format!(
        "seed {} at {:.0} s: {}",
        world.seed(),
        world.time(),
        lines.collect::<Vec<_>>().join("\n    beside ")
    )
}

fn walk(seed: u64) {
    let dice = Dice::new(seed);
    let building = Building::random(dice);
    let mut world =
        World::spawn(building.rules.clone(), Options::default().with_seed(seed)).unwrap();
    for key in 0..8 * building.floors as u64 {
        world
            .send(&Input::add("crate").with("at", vector(building.spot(dice.with(500 + key), 2.6))))
            .unwrap();
    }
    let mut errands = BTreeMap::<Id, Errand>::new();
    for key in 0..[20, 70, 200][dice.with(9).below(3)].min(70 * building.floors as u64) {
        let (dice, size) = (dice.with(1000 + key), [0, 0, 1, 1, 1, 1, 1, 2][key as usize % 8]);
        let [at, goal] = [1, 2].map(|end| building.spot(dice.with(end), 1.2));
        let fields = Argument::Table(
            [("grade".into(), (size as f64).into()), ("goal".into(), vector(goal))].into(),
        );
        let id = world
            .send(&Input::add("walker").with("at", vector(at)).with("with", fields))
            .unwrap()
            .id
            .unwrap();
        let is_possible = building.leads(room_of(at), room_of(goal), size);
        errands
            .insert(id, Errand { size, goal, is_possible, at: world.get(id).unwrap().position() });
    }
    let (mut left, mut gave_up) = (errands.len(), BTreeSet::new());
    while left > 0 {
        world.step();
        let lingering = world
            .beings()
            .filter(|it| matches!(it.movement(), Movement::Moving | Movement::Waiting));
        assert!(world.time() < 400.0, "{}", tell(&world, { lingering }.next().unwrap()));
        for walker in world.beings() {
            let errand = errands.get_mut(&walker.id()).unwrap();
            let from = std::mem::replace(&mut errand.at, walker.position());
            assert!(
                building.allows(from, errand.at, errand.size),
                "from {from:?}, {}",
                tell(&world, walker)
            );
        }
        for event in world.events() {
            let walker = world.get(event.who()[0]).unwrap();
            let Some(errand) = errands.get(&walker.id()) else { continue };
            if event.name() == "gave_up" {
                gave_up.insert(walker.id());
                assert!(
                    !errand.is_possible && walker.movement().is_stuck(),
                    "{}",
                    tell(&world, walker)
                );
                assert!(tell(&world, walker).contains("no route"), "{}", tell(&world, walker));
            } else if event.name() == "done" {
                left -= 1;
                let is_there = errand.is_possible && distance(errand.at, errand.goal) < 2.0;
                assert!(is_there || gave_up.contains(&walker.id()), "{}", tell(&world, walker));
            }
        }
    }
    world.run(2.0);
    for (one, other) in world.beings().flat_map(|one| world.beings().map(move |other| (one, other)))
    {
        let gap = distance(one.position(), other.position()) - one.radius() - other.radius();
        assert!(one.id() == other.id() || gap > -0.05, "overlap {}", tell(&world, one));
    }
}

#[test]
fn whoever_can_arrive_does_and_nobody_crosses_a_wall_or_a_floor() {
    (0..12).for_each(walk);
}
