//! What an edit does to a world that is running.

use crate::harness::{field, load, spawn};
use crate::observer::{Observer, assert_near};
use liveling_engine::{Argument, Being, Input, World};

const COOP: &str = r##"
[kinds.hen]
count = 4
names = ["Ada", "Bea", "Cleo", "Dot"]
fields.breed = "#804020"
fields.coat = "mix(breed, #ffffff, roll(0, 0.5))"
fields.nerve = "roll(0, 1)"
fields.eggs = 0
fields.hunger = { type = "fraction", rate = "1 /min" }

[kinds.post]
thing = true

[cast.perch]
kind = "post"
at = [1, 2]

[on.laying]
who = "hens"
when = "hunger > 0.1"
steps = [{ set = "eggs", to = "eggs + 1" }]
"##;

fn lived_in() -> World {
    let mut world = spawn(COOP);
    world.run(30.0);
    world
}

#[track_caller]
fn revised(world: &World, old: &str, new: &str) -> World {
    assert!(COOP.contains(old), "{old}");
    world.revise(load(&COOP.replace(old, new)).unwrap()).unwrap()
}

#[test]
fn a_comment_changes_nothing() {
    let world = lived_in();
    assert_eq!(revised(&world, "[kinds.hen]", "# Hens\n[kinds.hen]").hash(), world.hash());
}

#[test]
fn an_edited_roll_shows_and_what_life_has_changed_stays() {
    let world = lived_in();
    let bold = revised(&world, "nerve = \"roll(0, 1)\"", "nerve = \"roll(5, 6)\"");
    assert_near(bold.number("Ada", "nerve"), world.number("Ada", "nerve") + 5.0, 1e-5);
    assert_eq!(field(&bold, "Ada", "coat"), field(&world, "Ada", "coat"));
    assert_eq!((bold.time(), bold.migration()), (world.time(), Some(&[][..])));

    let rich = revised(&world, "eggs = 0", "eggs = 9");
    assert_eq!(rich.number("Ada", "eggs"), 1.0);
    assert_near(rich.number("Ada", "hunger"), 0.5, 1e-3);
    assert_eq!(rich.named("Ada").position(), world.named("Ada").position());
}

#[test]
fn a_roll_follows_the_constant_that_it_reads() {
    let world = lived_in();
    let (blue, fresh) = (revised(&world, "#804020", "#2040f0"), COOP.replace("#804020", "#2040f0"));
    assert_ne!(field(&blue, "Bea", "coat"), field(&world, "Bea", "coat"));
    assert_eq!(field(&blue, "Bea", "coat"), field(&spawn(&fresh), "Bea", "coat"));
}

#[test]
fn a_thing_goes_where_it_is_now_placed() {
    let [x, _, z] = revised(&lived_in(), "[1, 2]", "[-3, 4]").named("perch").position();
    assert_eq!([x, z], [-3.0, 4.0]);
}

#[test]
fn the_number_of_a_kind_follows_its_count_unless_it_is_kept() {
    let world = lived_in();
    let mut fewer = revised(&world, "count = 4", "count = 1");
    assert_eq!(fewer.migration().unwrap(), ["3 of the kind `hen`, whose `count` fell"]);
    fewer.run(1.0);
    assert!(fewer.beings().map(Being::id).eq(world.beings().map(Being::id).take(1)));
    assert_eq!(revised(&world, "count = 4", "count = 6").beings().count(), 6);
    let kept = revised(&world, "[kinds.hen]\ncount = 4", "kept = ['hen']\n[kinds.hen]\ncount = 1");
    assert_eq!(kept.beings().count(), 4);
}

#[test]
fn a_lowered_count_takes_only_those_that_it_placed_and_raising_it_brings_them_back() {
    let text = format!("{COOP}\n[actions.adopt]\nsteps = [{{ spawn = 'hen' }}]");
    let mut world = spawn(&text);
    world.send(&Input::new("ann", "adopt")).unwrap();
    world.run(30.0);
    let hens = |world: &World| {
        let hens = world.beings().filter(|being| being.kind() == "hen");
        hens.map(|hen| (hen.id(), hen.name(), hen.number("eggs"))).collect::<Vec<_>>()
    };
    let all = hens(&world);
    let fewer = world.revise(load(&text.replace("count = 4", "count = 1")).unwrap()).unwrap();
    assert_eq!(hens(&fewer), [all[0].clone(), all[4].clone()]);
    assert_eq!(hens(&fewer.revise(load(&text).unwrap()).unwrap()), all);
}

#[test]
fn a_table_that_is_cut_and_pasted_keeps_its_beings() {
    let world = lived_in();
    let mut cut = world.revise(load("[kinds.post]\nthing = true").unwrap()).unwrap();
    assert!(
        cut.migration().unwrap().contains(&"4 members of the kind `hen`, which is gone".into())
    );
    cut.run(0.5);
    let pasted = cut.revise(load(COOP).unwrap()).unwrap();
    assert_eq!(pasted.all().count(), world.all().count());
    for was in world.beings() {
        let is = pasted.get(was.id()).unwrap();
        assert_eq!((is.name(), is.number("eggs")), (was.name(), Some(1.0)));
    }
}

#[test]
fn a_turned_dial_that_is_renamed_is_listed_and_comes_back_with_its_name() {
    let text = |name| format!("dials.{name} = {{ value = 1, range = [0, 9] }}\n{COOP}");
    let say =
        "\n[on.say]\nwho = 'hens'\nevery = '1 s'\nsteps = { emit = 'say', tell = '{warmth}' }";
    let mut world = spawn(&text("warmth"));
    world.send(&Input::dial("warmth", Argument::Number(7.0))).unwrap();
    let renamed = world.revise(load(&text("heat")).unwrap()).unwrap();
    assert_eq!(renamed.migration().unwrap(), ["1 value of the dial `warmth`, which is gone"]);
    let mut back = renamed.revise(load(&(text("warmth") + say)).unwrap()).unwrap();
    assert_eq!(back.run(1.5).iter().find(|event| event.name == "say").unwrap().text, "7");
}
