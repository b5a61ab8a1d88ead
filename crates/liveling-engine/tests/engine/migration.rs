//! What a snapshot keeps when its world has been edited, and what it says was lost.

use crate::harness::{load, spawn, timeline};
use crate::observer::{Observer, assert_near, distance};
use liveling_engine::{Argument, Being, Id, Input, World};
use std::collections::BTreeSet;

pub const YARD: &str = include_str!("yard.toml");
const FIELDS: [&str; 11] = [
    "weight", "hunger", "nerve", "plumage", "comb", "hatched", "perch", "home", "motto", "met",
    "moults",
];

fn treat(hen: Id, words: &str) -> Input {
    let input = Input::new("Zoë", "treat").with("hen", Argument::Number(hen.number() as f64));
    input.with("words", Argument::Text(words.into()))
}

fn hens(world: &World) -> impl Iterator<Item = Being<'_>> {
    world.beings().filter(|being| being.kind() == "hen")
}

/// The yard with a past, at a moment when one hen dozes, one carries an egg and two chat.
pub fn lived_in() -> World {
    let mut world = spawn(YARD);
    world.send(&Input::dial("bustle", Argument::Number(0.8))).unwrap();
    let hen = hens(&world).next().unwrap().id();
    world.send(&treat(hen, "bon appétit 🐔")).unwrap();
    world.run(60.0);
    for _ in 0..30_000 {
        world.step();
        if hens(&world).any(|hen| hen.describe("asleep").unwrap() == "yes")
            && hens(&world).any(|hen| hen.holding().is_some())
            && hens(&world).any(|hen| hen.activity() == Some("chat") && hen.scene().count() == 2)
        {
            return world;
        }
    }
    panic!("the yard is never that busy");
}

/// The world under the yard's text with these replacements, and at the least a new `about`.
#[track_caller]
fn edited(world: &World, edits: &[(&str, &str)]) -> World {
    let text = edits.iter().fold(
        format!("about = 'Edited at {}.'\n{YARD}", world.steps()),
        |text, (old, new)| {
            assert!(text.contains(old), "{old}");
            text.replace(old, new)
        },
    );
    World::restore(load(&text).unwrap(), &world.snapshot()).unwrap()
}

#[track_caller]
fn losses(world: &World) -> String {
    world.migration().expect("it was migrated").join("; ")
}

/// Bonds, memories and biography, in words.
fn past(world: &World, id: Id) -> Vec<String> {
    let tie = |tie: liveling_engine::Tie| {
        let memories: Vec<_> =
            tie.memories.iter().map(|m| (&m.text, m.times, m.tellers.len())).collect();
        let liking = tie.fields.iter().find(|field| field.0 == "liking").unwrap().1;
        format!("{} {liking:.3} {memories:?}", tie.toward.name)
    };
    let stories = world.get(id).unwrap().biography().into_iter().map(|story| story.text);
    world.explain(id).unwrap().bonds.into_iter().map(tie).chain(stories).collect()
}

#[track_caller]
fn assert_hens_kept(before: &World, after: &World, but: &[&str]) {
    assert_eq!((after.steps(), after.seed()), (before.steps(), before.seed()));
    for was in hens(before) {
        let now = after.get(was.id()).unwrap();
        assert_eq!((now.name(), now.kind()), (was.name(), "hen"));
        assert!(distance(now.position(), was.position()) < 0.01);
        assert!(distance(now.heading(), was.heading()) < 1e-5);
        for field in FIELDS.iter().filter(|field| !but.contains(field)) {
            assert_eq!(now.describe(field).unwrap(), was.describe(field).unwrap(), "{field}");
        }
    }
}

#[test]
fn the_same_world_resumes_exactly_whatever_its_line_ends_spacing_and_comments() {
    let mut world = lived_in();
    let rules = load(&format!("\u{feff}{}", YARD.replace('\n', "  # Cluck.\r\n"))).unwrap();
    let mut resumed = World::restore(rules, &world.snapshot()).unwrap();
    assert_eq!(resumed.migration(), None);
    assert_eq!(resumed.run(30.0), world.run(30.0));
    assert_eq!(resumed.hash(), world.hash());
}

#[test]
fn an_edit_keeps_everyone_with_their_fields_loads_bonds_and_memories() {
    let before = lived_in();
    let after = edited(&before, &[]);
    assert_eq!(losses(&after), "");
    assert_hens_kept(&before, &after, &[]);
    assert_eq!(after.visitor("Zoë"), before.visitor("Zoë"));
    assert_eq!(after.all().count(), before.all().count());
    for hen in hens(&before) {
        assert_eq!(after.get(hen.id()).unwrap().holding(), hen.holding());
        assert_eq!(past(&after, hen.id()), past(&before, hen.id()));
    }
    let pasts: Vec<_> = hens(&after).flat_map(|hen| past(&after, hen.id())).collect();
    assert!(pasts.iter().filter(|tie| tie.contains("Zoë gave")).count() > 1, "{pasts:?}");
    assert!(pasts.iter().any(|story| story.contains("old friends")), "{pasts:?}");
}

#[test]
fn what_an_edit_did_not_touch_goes_on_as_if_there_had_been_none() {
    let mut before = lived_in();
    let mut after = edited(&before, &[("[bonds]", "[kinds.cat]\n[bonds]")]);
    assert_eq!(losses(&after), "");
    let behaviours = |world: &World| {
        let doing = |hen: Being| (hen.activity().map(String::from), hen.scene().count());
        hens(world).map(doing).collect::<Vec<_>>()
    };
    assert_eq!(behaviours(&after), behaviours(&before));
    assert_eq!(after.run(20.0), before.run(20.0));
}

#[test]
fn a_wait_keeps_the_time_that_it_had_left_through_edits_around_it() {
    let egg = |steps: &str| {
        format!(
            "kinds.egg.count = 1\non.hatch = {{ who = 'eggs', event = 'created', steps = [{steps}] }}"
        )
    };
    let mut world = spawn(&egg("{ wait = '2 s' }, { wait = '10 s' }, { emit = 'hatch' }"));
    world.run(5.0);
    for steps in [
        "{ wait = '2 s' }, { wait = '10 s' }, { emit = 'crack' }, { emit = 'hatch' }",
        "{ wait = '10 s' }, { emit = 'hatch' }",
        "{ emit = 'laid' }, { wait = '1 s' }, { wait = '2 s' }, { wait = '10 s' }, { emit = 'hatch' }",
        "{ wait = '2 s' }, { wait = '11 s' }, { emit = 'hatch' }",
    ] {
        let mut after = World::restore(load(&egg(steps)).unwrap(), &world.snapshot()).unwrap();
        assert_eq!(losses(&after), "", "{steps}");
        assert_eq!(timeline(&after.run(30.0), &["laid", "hatch"]), "hatch@360", "{steps}");
    }
    let gone = World::restore(load("kinds.egg.count = 1").unwrap(), &world.snapshot()).unwrap();
    assert_eq!(losses(&gone), "1 run of the steps in `on.hatch`, which cannot go on");
}

#[test]
fn what_cannot_go_on_ends_with_its_clean_up_and_life_goes_on() {
    let before = lived_in();
    let renamed = [("activities.doze]", "activities.nap]"), ("\"doze\"", "\"nap\"")];
    let mut after = edited(
        &before,
        &[&renamed[..], &[("\"chat\"", "\"talk\""), ("scenes.chat", "scenes.talk")]].concat(),
    );
    for lost in ["of the activity `doze`", "of the scene `chat`"] {
        assert!(losses(&after).contains(lost), "{}", losses(&after));
    }
    assert!(
        hens(&after).all(|hen| hen.describe("asleep").unwrap() == "no" && hen.scene().count() == 0)
    );

    let chatting: Vec<_> = hens(&before).flat_map(Being::scene).collect();
    let soon = after.run(7.5);
    let mut chats = soon.iter().filter(|event| event.name == "talk");
    assert!(chats.all(|chat| chat.who.iter().all(|id| !chatting.contains(id))), "on cooldown");
    let later: BTreeSet<_> = after.run(112.5).into_iter().map(|event| event.name).collect();
    let all = ["nap", "visit", "stroll", "talk"];
    assert!(all.iter().all(|name| later.contains(*name)), "{later:?}");
    for hen in hens(&before) {
        let gain = |field| {
            after.get(hen.id()).unwrap().number(field).unwrap() - hen.number(field).unwrap()
        };
        assert_near(gain("ticks"), 120.0, 1.0);
        assert_near(gain("hunger"), 0.012, 1e-6);
        assert_eq!(gain("moults"), 0.0, "a rule that has fired stays fired");
    }
}

#[test]
fn a_drifting_field_stays_near_its_value_at_birth() {
    let (newborn, mut world) = (spawn(YARD), lived_in());
    for _ in 0..3 {
        world = edited(&world, &[]);
        world.run(120.0);
    }
    for hen in hens(&newborn) {
        assert_near(world.number(&hen.name(), "nerve"), hen.number("nerve").unwrap() + 0.1, 1e-9);
    }
}

#[test]
fn a_new_field_is_rolled_as_at_birth_and_a_new_kind_is_placed() {
    let before = lived_in();
    let field = ("stride = ", "luck = \"roll(0, 1)\"\nbowl = \"one_of(bowls)\"\nstride = ");
    let kinds = "[kinds.bowl]\nthing = true\ncount = 2\n[kinds.cat]\ncount = 3\nnames = [\"Tom\"]\n[kinds.coop]";
    let after = edited(&before, &[field, ("[kinds.coop]", kinds)]);
    assert_eq!(losses(&after), "");
    assert_hens_kept(&before, &after, &[]);
    let count = |kind| after.all().filter(|being| being.kind() == kind).count();
    assert_eq!(["bowl", "cat", "hen", "egg"].map(count), [2, 3, 5, 3]);

    let born_so = spawn(&YARD.replace("stride = ", "luck = \"roll(0, 1)\"\nstride = "));
    for hen in hens(&after) {
        assert_eq!(hen.number("luck").unwrap(), born_so.number(&hen.name(), "luck"));
        assert_eq!(hen.reference("bowl").unwrap().kind(), "bowl");
    }
}

#[test]
fn a_lost_field_kind_activity_scene_and_dial_are_dropped_and_named() {
    let before = lived_in();
    let text = "ground = { radius = '9 m' }\n[kinds.hen]\ncount = 5\nfields.weight = '1 kg'";
    let mut after = World::restore(load(text).unwrap(), &before.snapshot()).unwrap();
    for lost in [
        "3 members of the kind `egg`, which is gone",
        "5 values of the field `plumage`, which is gone",
        "1 value of the dial `bustle`, which is gone",
        "of the bonds' field `liking`, which is gone",
        "memories of `treat`, which is gone",
        "entries in biographies",
    ] {
        assert!(losses(&after).contains(lost), "{lost} in {}", losses(&after));
    }
    after.run(5.0);
    for was in hens(&before) {
        let now = after.named(&was.name());
        assert_eq!((now.id(), now.number("weight")), (was.id(), was.number("weight")));
        assert_eq!((now.holding(), now.activity()), (None, None));
    }

    // Newcomers take the rows of those who have gone, but never their ids.
    let again = World::restore(load(YARD).unwrap(), &after.snapshot()).unwrap();
    let eggs: Vec<_> = again.all().filter(|being| being.kind() == "egg").map(Being::id).collect();
    assert!(eggs.len() == 3 && eggs.iter().all(|&egg| before.get(egg).is_none()));
}

#[test]
fn order_in_the_files_does_not_matter() {
    let before = lived_in();
    let (head, tables) = YARD.split_once("\n\n[dials]").unwrap();
    let tables = format!("[dials]{tables}");
    let turned = |table: &str| match table.strip_prefix("[kinds.hen.fields]\n") {
        Some(fields) => {
            format!("[kinds.hen.fields]\n{}", fields.lines().rev().collect::<Vec<_>>().join("\n"))
        }
        None => table.into(),
    };
    let mut tables: Vec<_> = tables.split("\n\n").map(turned).collect();
    tables.reverse();
    let rules = load(&format!("{head}\n{}", tables.join("\n"))).unwrap();
    let after = World::restore(rules, &before.snapshot()).unwrap();
    assert_eq!(losses(&after), "");
    assert_hens_kept(&before, &after, &[]);
}

#[test]
fn a_value_that_no_longer_fits_is_clamped_cut_or_rolled_anew() {
    let before = lived_in();
    let gone = hens(&before).next().unwrap().describe("plumage").unwrap();
    let edits = [
        ("roll(1 kg, 3 kg)", "roll(10 m, 30 m)"),
        (&format!("{gone} = 1"), "laced = 1"),
        ("moults = 0", "moults = { value = 0, range = [0, 0.5] }"),
        ("list = 3", "list = 1"),
    ];
    let after = edited(&before, &edits);
    assert_hens_kept(&before, &after, &["weight", "plumage", "moults", "met"]);
    for was in hens(&before) {
        let now = after.get(was.id()).unwrap();
        assert!(now.number("weight").unwrap() >= 10.0 && now.number("moults") == Some(0.5));
        let [plumage, met] =
            ["plumage", "met"].map(|f| [was, now].map(|hen| hen.describe(f).unwrap()));
        assert_eq!(plumage[0] == plumage[1], plumage[0] != gone);
        assert_eq!(met[0].rsplit(' ').next().unwrap(), met[1]);
    }
    let said = losses(&after);
    assert!(
        said.contains("5 values of the field `weight`, retyped from number in kg to number in m"),
        "{said}"
    );
    assert!(
        ["plumage", "moults", "met"]
            .iter()
            .all(|f| said.contains(&format!("`{f}` no longer takes")))
    );
}

#[test]
fn constants_and_untouched_dials_follow_the_files_and_the_rest_stay() {
    let say = "[on.say]\nwho = 'hens'\nevery = '0.1 s'\nsteps = [{ emit = 'say', tell = '{bustle} {lamp}' }]\n[bonds]";
    let edits = [
        ("2 m/s", "3 m/s"),
        ("ticks = 0", "ticks = -9"),
        ("value = 0.5, range", "value = 0.1, range"),
        ("lamp = { value = false", "lamp = { value = true"),
        ("[bonds]", say),
    ];
    let mut after = edited(&lived_in(), &edits);
    assert!(
        hens(&after)
            .all(|hen| hen.number("stride") == Some(3.0) && hen.number("ticks") > Some(50.0))
    );
    assert_eq!(after.run(0.2).iter().find(|event| event.name == "say").unwrap().text, "0.8 yes");
}

#[test]
fn a_raised_count_adds_the_difference_and_a_lowered_one_removes_nobody() {
    let before = lived_in();
    assert_eq!(hens(&edited(&before, &[("count = 5", "count = 2")])).count(), 5);
    let after =
        edited(&before, &[("count = 5", "count = 20"), ("\"Ada\", ", "\"Zed\", \"Yan\", ")]);
    assert_hens_kept(&before, &after, &[]);
    assert_eq!(hens(&after).map(Being::name).collect::<BTreeSet<_>>().len(), 20);
    let resumed = World::restore(after.rules().clone(), &after.snapshot()).unwrap();
    assert!(hens(&resumed).map(Being::name).eq(hens(&after).map(Being::name)));
}

#[test]
fn nobody_is_left_off_the_ground_or_inside_a_solid() {
    let after =
        edited(&lived_in(), &[("\"9 m\"", "\"4 m\""), ("radius = \"1 m\"", "radius = \"3 m\"")]);
    for hen in hens(&after) {
        assert_near(distance(hen.position(), [0.0; 3]), 3.5, 0.301);
    }
}

#[test]
fn a_smaller_mind_keeps_what_is_pinned() {
    let after = edited(&lived_in(), &[("bonds = 6", "bonds = 1")]);
    assert!(losses(&after).contains("bonds that a smaller mind has no room for"));
    for hen in hens(&after) {
        let bonds = after.explain(hen.id()).unwrap().bonds;
        assert!(bonds.len() == 1 && bonds[0].toward.name.contains("coop"));
    }
}

#[test]
fn an_input_that_has_had_no_step_yet_survives_an_edit_and_its_sender_leaving() {
    for leaves in [false, true] {
        let mut world = spawn(YARD);
        let hen = hens(&world).next().unwrap().id();
        world.send(&treat(hen, "just in time")).unwrap();
        if leaves {
            world.send(&Input::new("Zoë", "leave")).unwrap();
        } else {
            world = edited(&world, &[]);
        }
        world.step();
        assert_eq!(world.get(hen).unwrap().describe("motto").unwrap(), "just in time");
    }
}
