//! Sight, memories, bonds and gossip.

use crate::harness::{load, spawn, spawn_with};
use crate::observer::{Observer, assert_near, times};
use liveling_engine::{Options, Tie, World};

const HENS: &str = r#"
    [bonds]
    fields.liking = { range = [-1, 1], fades = "100 s" }
    fields.kinship = { shared = true }
    derive.grudge = "recall(peck, other)"
    worth = "abs(bond(other).liking) + bond(other).grudge"
    [memories.peck]
    fades = "60 s"
    hearsay = "0.5 + 0.4 * bond(teller).liking"
    tell = "{about} pecked {other}."
    [kinds.hen]
    bonds = 3
    memories = 2
    sight = { range = "10 m", angle = "180 deg" }
    [kinds.bantam]
    like = "hen"
    [cast]
    ada = { kind = "hen", at = [0, 0], facing = [1, 0] }
    bea = { kind = "hen", at = [5, 0] }
    cy = { kind = "hen", at = [-5, 0] }
    di = { kind = "bantam", at = [12, 0] }
    eve = { kind = "bantam", at = [4, 4] }
    fay = { kind = "hen", at = [0, 9] }
"#;

/// The hens, with steps that each of some of them takes at birth.
fn script(parts: &[(&str, &str)]) -> String {
    let rule = |(who, steps): &(&str, &str)| {
        format!("[on.{who}]\nwho = '{who}'\nevent = 'created'\nsteps = [{steps}]\n")
    };
    HENS.to_owned() + &parts.iter().map(rule).collect::<String>()
}

fn ties(world: &World, name: &str) -> Vec<Tie> {
    world.explain(world.named(name).id()).unwrap().bonds
}

fn known(world: &World, name: &str) -> Vec<String> {
    ties(world, name).into_iter().map(|tie| tie.toward.name).collect()
}

fn feeling(world: &World, name: &str, toward: &str, field: &str) -> f64 {
    let tie = ties(world, name).into_iter().find(|tie| tie.toward.name == toward).unwrap();
    tie.fields.iter().find(|(name, _)| name == field).unwrap().1
}

#[test]
fn a_being_sees_what_is_near_in_front_and_not_hidden() {
    let looks = "{ emit = 'look', tell = '{sees(bea)} {sees(cy)} {sees(di)} {sees(eve)}' }";
    let wall = "[kinds.wall]\ncount = 1\nat = [2, 2]\nradius = '1 m'\nsolid = true\nopaque = ";
    for (opaque, seen) in [("false", "yes no no yes"), ("true", "yes no no no")] {
        let events = spawn(&(script(&[("ada", looks)]) + wall + opaque)).run(1.0);
        assert_eq!(events[0].text, seen);
    }
}

#[test]
fn a_memory_strengthens_with_repeats_and_fades_by_its_half_life() {
    let twice =
        "{ repeat = { remember = 'peck', about = 'bea', with = 'cy', weight = 0.5 }, times = 2 }";
    let mut world = spawn(&script(&[("ada", twice)]));
    world.run(60.0);
    assert_near(feeling(&world, "ada", "bea", "grudge"), 0.375, 1e-3);
    let memory = &ties(&world, "ada")[0].memories[0];
    assert_eq!((memory.text.as_str(), memory.times), ("bea pecked cy.", 2));
    world.run(300.0);
    assert_eq!(feeling(&world, "ada", "bea", "grudge"), 0.0);
}

#[test]
fn a_stored_field_is_bounded_fades_and_can_be_shared() {
    let steps = "{ add = 5, to = 'bond(bea).liking' }, { set = 'bond(bea).kinship', to = 3 }";
    let mut world = spawn(&script(&[("ada", steps)]));
    world.run(100.0);
    assert_near(feeling(&world, "ada", "bea", "liking"), 0.5, 1e-3);
    assert_eq!(["liking", "kinship"].map(|field| feeling(&world, "bea", "ada", field)), [0.0, 3.0]);
}

#[test]
fn a_bond_toward_a_kind_stands_in_until_the_individual_has_its_own() {
    let steps = "
        { set = 'bond(hens).liking', to = 0.2 }, { set = 'bond(bantams).liking', to = -0.5 },
        { add = 0.1, to = 'bond(di).liking' },
        { emit = 'say', tell = '{bond(bea).liking} {bond(eve).liking} {bond(di).liking} {count(known)}' }";
    assert_eq!(spawn(&script(&[("ada", steps)])).run(1.0)[0].text, "0.2 -0.5 -0.4 1");
}

#[test]
fn a_full_mind_drops_its_least_bond_and_weakest_memory_but_never_what_is_pinned() {
    let steps = "
        { pin = 'bea' },
        { remember = 'peck', about = 'cy', weight = 0.9 }, { remember = 'peck', about = 'di', weight = 0.2 },
        { remember = 'peck', about = 'eve', weight = 0.5 }, { remember = 'peck', about = 'bea', weight = 0.1 },
        { wait = '2 s' }, { forget = 'peck', about = 'bea' }, { forget = 'cy' }";
    let mut world = spawn(&script(&[("ada", steps)]));
    let remembered =
        |world: &World| ties(world, "ada").iter().map(|tie| tie.memories.len()).collect::<Vec<_>>();
    world.run(1.0);
    assert_eq!(known(&world, "ada"), ["bea", "cy", "eve"]);
    assert_eq!(remembered(&world), [1, 1, 0]);
    world.run(2.0);
    assert_eq!(known(&world, "ada"), ["bea", "eve"]);
    assert_eq!(remembered(&world), [0, 0]);
}

#[test]
fn hearsay_weakens_with_each_teller_keeps_their_names_and_stops_after_three() {
    let mut world = spawn(&script(&[
        (
            "ada",
            "{ remember = 'peck', about = 'fay' }, { gossip = 'fay' }, { gossip = 'bea' }, { gossip = 'bea' }",
        ),
        ("bea", "{ gossip = 'ada' }, { gossip = 'cy' }"),
        ("cy", "{ gossip = 'di' }"),
        ("di", "{ gossip = 'eve' }"),
    ]));
    assert_eq!(times(&world.run(0.04), "gossip").len(), 3);
    for (listener, grudge) in [("bea", 0.5), ("cy", 0.25), ("di", 0.125)] {
        assert_near(feeling(&world, listener, "fay", "grudge"), grudge, 1e-3);
    }
    let tellers = &ties(&world, "di")[0].memories[0].tellers;
    assert_eq!(tellers.iter().map(|teller| &teller.name).collect::<Vec<_>>(), ["ada", "bea", "cy"]);
    assert!(known(&world, "eve").is_empty() && known(&world, "fay").is_empty());
}

#[test]
fn hearsay_is_trusted_as_far_as_the_teller_is() {
    let tells = "{ remember = 'peck', about = 'fay' }, { wait = '0.03 s' }, { gossip = 'bea' }, { gossip = 'cy' }";
    let likes = |liking| format!("{{ set = 'bond(ada).liking', to = {liking} }}");
    let mut world = spawn(&script(&[("ada", tells), ("bea", &likes(1)), ("cy", &likes(-1))]));
    world.run(0.1);
    assert_near(feeling(&world, "bea", "fay", "grudge"), 0.9, 0.01);
    assert_near(feeling(&world, "cy", "fay", "grudge"), 0.1, 0.01);
}

#[test]
fn with_memory_off_nothing_is_kept() {
    let text = script(&[("ada", "{ remember = 'peck', about = 'bea' }, { pin = 'cy' }")]);
    let mut world = spawn_with(&text, Options::default().with_memory(false));
    world.run(1.0);
    assert!(known(&world, "ada").is_empty());
}

#[test]
fn mistakes_about_bonds_name_their_cause() {
    for (text, message) in [
        (script(&[("ada", "{ add = 1, to = 'bond(bea).likng' }")]), "did you mean `liking`?"),
        (script(&[("ada", "{ add = 1, to = 'bond(bea).grudge' }")]), "this is derived"),
        (script(&[("ada", "{ need = 'recall(pek, bea) > 0' }")]), "did you mean `peck`?"),
        (script(&[("ada", "{ need = 'bond(bea) > 0' }")]), "say which field"),
        ("bonds.derive.trust = 'bond(other).trust'".into(), "`trust` is derived from itself"),
        ("kinds.hen.memories = 3".into(), "also needs `bonds`"),
    ] {
        let mistakes = load(&text).err().unwrap().to_string();
        assert!(mistakes.contains(message), "{mistakes}");
    }
}

#[test]
fn a_field_fades_toward_another_while_it_runs_and_while_it_is_away() {
    let text = r#"
        bonds.fields = { liking = { fades = "10 min", toward = "affinity" }, affinity = 0.2 }
        kinds.hen.bonds = 4
        cast = { ada = { kind = "hen", derive = { feud = "bond(bea).liking", tiff = "bond(cleo).liking" } }, bea.kind = "hen", cleo.kind = "hen" }
        on.starts = { who = "ada", event = "created", steps = [
            { set = "bond(bea).affinity", to = -0.6 }, { set = "bond(bea).liking", to = 1 }, { set = "bond(cleo).liking", to = -1 },
        ] }"#;
    let (mut run, mut left) = (spawn(text), spawn(text));
    run.run(600.0);
    left.step();
    left.send(&liveling_engine::Input::clock("2026-06-01T12:10:00Z".parse().unwrap(), true))
        .unwrap();
    for world in [run, left] {
        assert!((world.number("ada", "feud") - 0.2).abs() < 0.001);
        assert!((world.number("ada", "tiff") + 0.4).abs() < 0.001);
    }
}
