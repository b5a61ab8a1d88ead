//! Activities that need and give, and the chains that a mind finds of them.

use crate::harness::*;
use crate::observer::*;
use liveling_compiler::Source;
use liveling_engine::{Arguments, Input, Options, Type, World, compile_with};
use liveling_sim::extension::Extensions;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

const BAKERY: &str = r#"
fields = { sacks = 1, field = 5 }
kinds.baker = { fields = { grain = 0, flour = 0, bread = 0 }, mind.ladder = ["eat", "idle"] }
cast.otto.kind = "baker"
[activities]
eat = { needs = "bread > 0", steps = [{ wait = "1 s" }, { add = -1, to = "bread" }] }
idle.steps = [{ wait = "0.2 s" }]
bake = { needs = "flour>0", gives = "bread > 0", steps = [{ wait = "1 s" }, { need = "flour > 0" }, { add = -1, to = "flour" }, { add = 1, to = "bread" }] }
fetch = { when = "sacks > 0", gives = "flour > 0", steps = [{ wait = "1 s" }, { add = -1, to = "sacks" }, { add = 1, to = "flour" }] }
grind = { needs = "grain > 0", gives = "flour > 0", steps = [{ wait = "1 s" }, { add = -1, to = "grain" }, { add = 1, to = "flour" }] }
reap = { when = "field > 0", gives = "grain > 0", steps = [{ wait = "1 s" }, { add = -1, to = "field" }, { add = 1, to = "grain" }] }
"#;

fn doings(world: &mut World, seconds: f64) -> String {
    world
        .run(seconds)
        .iter()
        .map(|it| &*it.name)
        .filter(|&name| name != "idle")
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn it_takes_the_cheapest_chain_and_another_once_that_is_gone() {
    assert_eq!(doings(&mut spawn(BAKERY), 7.0), "fetch bake eat reap grind bake eat");
    let dear = BAKERY.replace("fetch = {", "fetch = { cost = 3,");
    assert_eq!(doings(&mut spawn(&dear), 4.0), "reap grind bake eat");
}

#[test]
fn it_plans_again_when_a_link_fails() {
    let mut world = spawn(BAKERY);
    assert_eq!(doings(&mut world, 1.5), "fetch bake");
    world.send(&Input::set(world.named("otto").id(), "flour", 0.0)).unwrap();
    assert_eq!(doings(&mut world, 6.5), "reap grind bake eat");
}

#[test]
fn it_explains_the_chain_or_the_missing_link() {
    let eating = |text: &str| {
        let world = spawn(text);
        world.explain(world.named("otto").id()).unwrap().candidates.remove(0)
    };
    let found = eating(&BAKERY.replace("sacks = 1", "sacks = 0"));
    assert!(found.chosen);
    assert_eq!(
        found.plan,
        ["reap, for `grain > 0`", "grind, for `flour>0`", "bake, for `bread > 0`"]
    );
    let missing = eating(&BAKERY.replace("field = 5", "field = 0").replace("fetch = {", "# {"));
    assert_eq!(
        missing.veto.unwrap(),
        "it has no plan: it needs `grain > 0`, and `reap` is out, as `field > 0` does not hold"
    );
}

#[test]
fn a_plan_that_does_not_exist_costs_a_bounded_search_that_is_seldom_repeated() {
    // Each of 30 facts can be had from any other, and none from nothing.
    let mut text = "kinds.thinker = { count = 1, fields.n = 0, mind.ladder = ['goal'] }\nactivities.goal = { needs = 'n == 1', steps = [] }\n".to_string();
    for (from, to) in
        (1..=30).flat_map(|from| (1..=30).map(move |to| (from, to))).filter(|it| it.0 != it.1)
    {
        text += &format!(
            "activities.a{from}_{to} = {{ when = 'host.asked()', needs = 'n == {from}', gives = 'n == {to}', steps = [] }}\n"
        );
    }
    let (asked, mut extensions) = (Arc::new(AtomicU32::new(0)), Extensions::default());
    let counter = asked.clone();
    let count = move |_: Arguments| (counter.fetch_add(1, Ordering::Relaxed) < u32::MAX).into();
    extensions.add_function("asked", Some((&[], Type::Switch)), Arc::new(count)).unwrap();
    let source = Source::new("test", vec![("test.toml".into(), text)], &[]);
    let mut world =
        World::spawn(compile_with(&source, &[], &extensions).unwrap(), Options::default()).unwrap();
    world.step();
    assert_eq!(asked.load(Ordering::Relaxed), 256);
    world.run(60.0);
    // After 2, 4, 8 and then every 16 seconds.
    assert_eq!(asked.load(Ordering::Relaxed), 6 * 256);
}

#[test]
fn a_need_that_nothing_gives_is_a_mistake() {
    assert_mistake(
        &BAKERY.replace("needs = \"grain > 0", "needs = \"grain > 1"),
        "nothing gives `grain > 1`: did you mean `grain > 0`",
    );
}

#[test]
fn a_snapshot_goes_on_in_the_middle_of_a_plan() {
    assert_resumes_at_any_step(BAKERY, 200);
}
