//! The chooser of four filters, and the `drama` package's relationships and preferences.

use crate::harness::{load, spawn};
use crate::observer::{Observer, assert_near, distance, times};
use liveling_engine::{Shortlist, World};

/// `ann` has a dramatic mind with these dials, and no whims.
fn stage(dials: &str, rest: &str) -> World {
    spawn(&text(dials, rest))
}

fn text(dials: &str, rest: &str) -> String {
    format!(
        r#"use = ["drama"]
        ground.radius = "80 m"
        kinds.character = {{ top_speed = "1 m/s" }}
        cast.ann = {{ kind = "character", at = [0, 0], mind = "drama(whim: 0, {dials})" }}
        activities.admire = {{ group = "care", facts.promise = 0.6, steps = {{ wait = "1 s" }} }}
        activities.kick = {{ like = "admire", group = "quarrel", facts.promise = -0.6 }}
        kinds.stone = {{ thing = true, offers = ["admire", "kick"] }}
        {rest}"#
    )
}

fn at_birth(steps: &str) -> String {
    format!("on.born = {{ who = 'ann', event = 'created', steps = [{steps}] }}")
}

fn lists(world: &World) -> Vec<Shortlist> {
    world.explain(world.named("ann").id()).unwrap().filters
}

/// How far from the middle each target is.
fn reaches(world: &World, list: &Shortlist) -> Vec<f32> {
    let targets = list.kept.iter().filter_map(|kept| world.get(kept.target.as_ref()?.id?));
    targets.map(|target| distance(target.position(), [0.0; 3])).collect()
}

fn liking(world: &World, who: &str, toward: &str) -> Option<f64> {
    let bonds = world.explain(world.named(who).id()).unwrap().bonds;
    Some(bonds.into_iter().find(|tie| tie.toward.name == toward)?.fields[0].1)
}

/// Forty stones, each a metre further off than the last.
const ROW: &str = r#"kinds.rock = { like = "stone", count = 40, at = "[1 m + index * 1 m, 0]" }
"#;

#[test]
fn the_filters_keep_all_that_is_possible_then_thirty_then_fifteen_then_one() {
    let weeds = r#"activities.sniff = { like = "admire", when = "target.ripe" }
        kinds.weed = { thing = true, count = 8, fields.ripe = "index < 5", offers = ["sniff"] }"#;
    let world = stage("", &format!("{ROW}{weeds}"));
    let cuts: Vec<_> = lists(&world).into_iter().map(|list| (list.name, list.kept.len())).collect();
    let expected = [("situation", 85), ("distance", 30), ("relationship", 15), ("comfort", 1)];
    assert_eq!(cuts, expected.map(|(name, kept)| (name.into(), kept)));
}

#[test]
fn distance_keeps_the_nearest_and_a_character_may_be_further_off_than_a_thing() {
    let bob = "cast.bob = { kind = 'character', at = [0, 25], offers = ['admire'] }";
    let world = stage("", &format!("{ROW}{bob}"));
    let kept = reaches(&world, &lists(&world)[1]);
    assert_eq!(kept[22..], [12.0, 12.0, 25.0, 13.0, 13.0, 14.0, 14.0, 15.0]);
}

#[test]
fn relationship_puts_the_loved_first_and_comfort_matches_the_promise_to_it() {
    for (liking, expected) in [(0.7, "admire"), (-0.7, "kick")] {
        let steps = format!(
            "{{ set = 'bond(rocks).liking', to = -1 }}, {{ set = 'bond(nth(rocks, 12)).liking', to = {liking} }}"
        );
        let mut world = stage("attention: 1 h", &format!("{ROW}{}", at_birth(&steps)));
        world.run(0.1);
        let lists = lists(&world);
        let loved = lists[2].kept.iter().filter(|kept| kept.terms[0].1 > -1.0);
        assert_eq!(loved.count(), 2);
        assert_eq!(lists[3].kept[0].activity, expected);
        assert_eq!(reaches(&world, &lists[3]), [13.0]);
    }
}

#[test]
fn attention_holds_it_to_one_thing_and_then_wears_out() {
    let mut world = stage("attention: 10 s, fascination: 0, rate: 0", ROW);
    let happenings = world.run(30.0);
    let attention = |world: &World| lists(world)[2].kept[0].terms[1].1;
    assert!(happenings[..5].iter().all(|event| event.who[1] == happenings[0].who[1]));
    assert!(happenings.iter().any(|event| event.who[1] != happenings[0].who[1]));
    assert!(attention(&world) >= 0.0);
}

#[test]
fn fascination_draws_it_to_what_is_new_and_then_to_what_has_changed() {
    let rest = r#"kinds.rock = { like = "stone", count = 4, fields.changed = "-1 h" }
        on.sparkles = { who = "ann", every = "60 s", steps = { set = "nth(rocks, 2).changed", to = "time" } }"#;
    let mut world = stage("fascination: 3, rate: 0", rest);
    let mut first: Vec<_> = world.run(4.0).iter().map(|event| event.who[1]).collect();
    first.sort();
    first.dedup();
    assert_eq!(first.len(), 4);
    world.run(56.5);
    let third = world.all().find(|it| it.number("changed") > Some(0.0)).unwrap().id();
    assert!(world.run(5.0).iter().all(|event| event.who[1] == third));
}

#[test]
fn finishing_moves_a_relationship_from_the_class_s_value_toward_the_promise() {
    let stones =
        "cast.near = { kind = 'stone', at = [1, 0] }\ncast.far = { kind = 'stone', at = [9, 0] }";
    for (class, rate, expected) in [(0.2, 0.5, 0.4), (0.9, 1.0, 0.6), (-0.2, 0.25, -0.3)] {
        let born = at_birth(&format!(
            "{{ set = 'bond(stones).liking', to = {class} }}, {{ do = '{}', target = 'near' }}",
            if class > 0.0 { "admire" } else { "kick" }
        ));
        let mut world = stage(&format!("rate: {rate}"), &format!("{stones}\n{born}"));
        world.run(0.9);
        assert_eq!(liking(&world, "ann", "near"), None);
        world.run(0.4);
        assert_near(liking(&world, "ann", "near").unwrap(), expected, 1e-6);
        assert_near(liking(&world, "ann", "any stone").unwrap(), class, 1e-6);
        assert_eq!(liking(&world, "ann", "far"), None);
    }
}

#[test]
fn two_characters_hold_a_number_each_or_share_one() {
    for (shared, expected) in [(false, None), (true, Some(0.6))] {
        let rest = format!(
            "bonds.fields.liking.shared = {shared}
            cast.bob = {{ kind = 'character', bonds = 4, offers = ['admire'] }}"
        );
        let mut world = stage("rate: 1", &rest);
        world.run(1.5);
        assert_near(liking(&world, "ann", "bob").unwrap(), 0.6, 1e-6);
        assert_eq!(liking(&world, "bob", "ann").map(|it| (it * 10.0).round() / 10.0), expected);
    }
}

#[test]
fn a_preference_for_a_group_stands_in_until_the_action_has_its_own() {
    let share = |preferences: &str| {
        let rest = format!("{ROW}{}", at_birth(preferences));
        let happenings = stage("rate: 0, reward: 0", &rest).run(200.0);
        times(&happenings, "kick").len() as f32 / happenings.len() as f32
    };
    assert!(share("{ set = 'bond(quarrel).liking', to = 1 }") > 0.7);
    assert!(share("{ set = 'bond(care).liking', to = 1 }") < 0.3);
    let own = "{ set = 'bond(quarrel).liking', to = 1 }, { set = 'bond(kick).liking', to = -1 }";
    assert!(share(own) < 0.3);
}

#[test]
fn rewards_steer_a_preference_to_the_author_s_end_value_and_flips_spare_relationships() {
    let rest = "kinds.weed = { thing = true, count = 1, offers = ['admire'] }";
    let rest = format!("{rest}\n{}", at_birth("{ set = 'bond(care).liking', to = -0.5 }"));
    let mut world = stage("reward: 0.2 * (0.8 - bond(activity).liking)", &rest);
    world.run(1.2);
    assert_near(liking(&world, "ann", "admire").unwrap(), -0.24, 1e-6);
    world.run(60.0);
    assert_near(liking(&world, "ann", "admire").unwrap(), 0.8, 1e-3);

    let mut flipped = stage("reward: 0.1, flips: 1", &rest);
    flipped.run(60.0);
    assert_eq!(liking(&flipped, "ann", "admire"), Some(-1.0));
    assert_near(liking(&flipped, "ann", "the weed").unwrap(), 0.6, 1e-3);
}

#[test]
fn a_proposal_counts_as_its_scene_and_a_refusal_moves_nothing() {
    for (accept, expected) in [(true, Some(1.0)), (false, None)] {
        let rest = format!(
            "activities.ask = {{ scene = 'hug', steps = [{{ invite = 'target' }}, {{ wait = '1 s' }}] }}
            cast.bob = {{ kind = 'character', offers = ['ask'] }}
            [scenes.hug]
            cast = 'invited'
            group = 'affection'
            facts.promise = 1
            roles = {{ host = 'ann', guest = {{ kind = 'bob', accept = {accept} }} }}
            steps = {{ wait = '1 s' }}"
        );
        let mut world = stage("rate: 1", &rest);
        assert_eq!(lists(&world)[3].kept[0].terms[0], ("fit".into(), -1.0));
        world.run(3.0);
        assert_eq!(liking(&world, "ann", "bob"), expected);
        assert_eq!(liking(&world, "ann", "hug").is_some(), accept);
    }
}

#[test]
fn preferences_survive_an_edit_of_the_world() {
    let mut world = stage("", ROW);
    world.run(10.0);
    let edited = load(&text("", &format!("{ROW}kinds.newt.count = 1"))).unwrap();
    let resumed = World::restore(edited, &world.snapshot()).unwrap();
    assert!(liking(&world, "ann", "admire").is_some());
    assert_eq!(liking(&resumed, "ann", "admire"), liking(&world, "ann", "admire"));
}

#[test]
fn mistakes_in_likes_facts_and_filters_name_their_cause() {
    for (line, words) in [
        ("activities.a.like = 'admir'", "did you mean `admire`?"),
        ("activities.a.like = 'a'", "circle"),
        ("activities.a = { like = 'admire', facts.promise = '2 m' }", "expected a plain number"),
        ("activities.a = { like = 'admire', when = 'activity.promis > 0' }", "`promise`"),
        ("activities.a = { like = 'admire', scene = 'hug' }", "no scene is called `hug`"),
        ("kinds.a.mind = { drama = ['admire'] }", "needs `filters`"),
        ("kinds.a.mind = { ladder = ['admire'], filters = {} }", "belongs to a `drama` mind"),
    ] {
        let message = load(&text("", line)).expect_err(line).to_string();
        assert!(message.contains(words), "{message}");
    }
}
