//! What the engine does differently for many than for few, held to the outcome for few.

use crate::harness::*;
use crate::observer::*;
use liveling_engine::{Being, Id, Input, Movement, Options, World};
use std::collections::BTreeSet;

fn of_kind<'a>(world: &'a World, kind: &'a str) -> impl Iterator<Item = Being<'a>> {
    world.all().filter(move |it| it.kind() == kind)
}

fn hotel(beds: u32, hens: u32, more: &str) -> String {
    format!(
        r#"
        ground.radius = "60 m"
        kinds.bed = {{ thing = true, count = {beds}, offers.nap.capacity = 1, fields.soft = "roll(0, 1)" }}
        kinds.hen = {{ count = {hens}, mind.scored = ["nap"], fields.bed = {{ type = "bed" }} }}
        [activities.nap]
        steps = [{{ set = "bed", to = "target" }}, {{ wait = "roll(1 s, 4 s)" }}, {{ set = "bed", to = "none" }}]
        {more}"#
    )
}

fn naps(world: &World) -> Vec<(Id, Id)> {
    world.events().filter(|it| it.name() == "nap").map(|it| (it.who()[0], it.who()[1])).collect()
}

#[test]
fn each_takes_the_nearest_offer_that_is_free_and_fit_or_else_the_best() {
    for (more, by_softness) in
        [("when = 'target.soft > 0.2'", false), ("score = 'target.soft'", true)]
    {
        let mut world = spawn(&hotel(300, 400, more));
        world.step();
        let soft = |bed: &Being| bed.number("soft").unwrap();
        let mut free: Vec<_> =
            of_kind(&world, "bed").filter(|it| by_softness || soft(it) > 0.2).collect();
        assert_eq!(naps(&world).len(), free.len());
        for (hen, bed) in naps(&world) {
            let at = world.get(hen).unwrap().position();
            let cost = |it: &Being| {
                if by_softness { -soft(it) } else { distance(it.position(), at).into() }
            };
            free.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
            assert_eq!(free.pop().unwrap().id(), bed);
        }
    }
}

#[test]
fn beds_that_are_left_or_added_are_taken_and_a_snapshot_knows_which() {
    let mut world = spawn(&hotel(100, 300, ""));
    world.run(6.0);
    let gone = of_kind(&world, "bed").next().unwrap().id();
    world.send(&Input::remove(gone)).unwrap();
    world.send(&Input::add("bed")).unwrap();
    let mut used = BTreeSet::new();
    for _ in 0..5 * 30 {
        world.step();
        used.extend(naps(&world).into_iter().map(|it| it.1));
    }
    assert_eq!(used, of_kind(&world, "bed").map(Being::id).collect());
    assert_resumes_at_any_step(&hotel(100, 150, ""), 60);
}

#[test]
fn the_nearest_of_many_is_found_at_any_range() {
    let mut world = spawn(
        r#"
        ground.radius = "200 m"
        kinds.stone = { thing = true, count = 500, fields.size = "roll(0, 1)" }
        kinds.hen = { count = 40, fields = { common = "0 m", rare = "0 m", missing = true } }
        [on.looks]
        who = "hens"
        event = "created"
        steps = [
            { set = "common", to = "distance(self, nearest(stones))" },
            { set = "rare", to = "distance(self, nearest(stones, where: it.size > 0.99))" },
            { set = "missing", to = "not nearest(stones, where: it.size > 1)" },
        ]"#,
    );
    world.step();
    for hen in world.beings() {
        for (field, least) in [("common", -1.0), ("rare", 0.99)] {
            let fit = of_kind(&world, "stone").filter(|it| it.number("size").unwrap() > least);
            let nearest =
                fit.map(|it| distance(it.position(), hen.position())).fold(f32::MAX, f32::min);
            assert_near(nearest, hen.number(field).unwrap(), 1e-3);
        }
        assert_eq!(hen.describe("missing").unwrap(), "yes");
    }
}

/// A search in a score hides its bounds, so that world weighs every option in full.
#[test]
fn passing_over_what_cannot_win_changes_no_choice() {
    let scores = [
        "roll(0, 0.6) + 0.3 * zeal",
        "zeal * bell(0.2, 1) - distance(self, target) / 20 m",
        "if(target.zeal > 0.5, 0.9, -1) * min(roll(0, 2), 0.8)",
        "0.4 + bond(target).liking * roll(-1, 0.5)",
        "0.2 / (roll(0, 1) - 0.5)",
        "max(-roll(0.1, 0.7) * -1, first(stones).nothing)",
    ];
    let history = |score: &str, hidden: &str| {
        let mut world = spawn(&format!(
            r#"
            bonds.fields.liking = {{ range = [-1, 1], value = -0.5 }}
            kinds.stone = {{ thing = true, fields.nothing = 0 }}
            activities.idle = {{ score = "roll(0, 1)", steps = [{{ wait = "2 s" }}] }}
            activities.visit = {{ target = "each(hens)", score = {{ own = "{score}", hidden = "{hidden}" }}, steps = [{{ wait = "1 s" }}] }}
            [kinds.hen]
            count = 6
            fields = {{ zeal = "roll(0, 1)" }}
            mind = {{ scored = ["idle", "visit"], rethink = "0.2 s", commitment = 0.05 }}"#
        ));
        times(&world.run(60.0), "visit")
    };
    for score in scores {
        let visits = history(score, "0");
        assert!(visits.len() > 20, "{score}");
        assert_eq!(visits, history(score, "0 * count(hens)"), "{score}");
    }
}

#[test]
fn in_a_large_world_a_rule_keeps_its_interval_for_each_and_is_spread_over_steps() {
    let mut world = spawn(
        r#"
        kinds.hen = { count = 5000, fields = { clucks = 0, sighs = 0 } }
        on.clucks = { who = "hens", every = "2 s", steps = [{ add = 1, to = "clucks" }, { emit = "cluck" }] }
        on.sighs = { who = "hens", when = "clucks > 0", for = "3 s", every = "0.5 s", steps = [{ add = 1, to = "sighs" }] }"#,
    );
    let mut most = 0;
    for _ in 0..9 * 30 {
        world.step();
        most = most.max(world.events().count());
    }
    assert_eq!(most, 1024);
    assert!(
        world
            .beings()
            .all(|hen| [hen.number("clucks"), hen.number("sighs")] == [Some(4.0), Some(1.0)])
    );
}

#[test]
fn one_who_is_added_is_found_at_once_and_a_snapshot_between_inputs_changes_nothing() {
    let text = r#"
        [kinds.hen]
        count = 30
        top_speed = "1 m/s"
        steering = [{ separate = "hens", within = "4 m" }]
        fields.friend = "distance(self, first(hens, within: 9 m))"
        derive.company = "count(hens, within: 0.5 m)""#;
    let (mut world, mut copy) = (spawn(text), spawn(text));
    for added in 0..12 {
        let add = Input::add("hen").with("at", [19.0, 0.0, 0.01 * added as f32]);
        let id = world.send(&add).unwrap().id.unwrap();
        assert_eq!(world.get(id).unwrap().number("company"), Some(added.into()));
        copy = World::restore(copy.rules().clone(), &copy.snapshot()).unwrap();
        copy.send(&add).unwrap();
    }
    world.run(1.0);
    copy.run(1.0);
    assert_eq!(world.hash(), copy.hash());
}

#[test]
fn a_heap_of_walkers_who_are_born_on_one_spot_comes_apart() {
    let mut world = spawn(
        r#"
        navigation = {}
        kinds.hen = { count = 400, at = [0, 0], top_speed = "3 m/s", radius = "0.3 m", mind.ladder = ["roam"] }
        activities.roam.steps = [{ go = "anywhere()" }]"#,
    );
    world.run(40.0);
    let places: Vec<_> = world.beings().map(Being::position).collect();
    for (index, &at) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|&other| distance(at, other) > 0.55), "{at:?}");
    }
}

#[test]
fn each_patch_has_its_own_buildings_doors_and_fixed_places() {
    let text = r#"
        ground.size = ["30 m", "20 m"]
        navigation = {}
        cast.barn = { kind = "house", at = [4, 0], facing = [0, 1] }
        kinds.house.building = { size = ["9 m", "7 m"], storeys = 2 }
        kinds.fixture.thing = true
        cast.gate = { kind = "fixture", at = [4, 3.5], facing = [0, 1], door = { width = "1.6 m", locked = "centre.x > 10 m" } }
        activities.roost.steps = [{ go = "barn.position + [0 m, 2.9 m, 1.5 m]", within = "0.3 m" }, { wait = "1 h" }]
        kinds.hen = { count = 1, at = [-10, -6], top_speed = "3 m/s", walk = 1, radius = "0.25 m", mind.ladder = ["roost"] }"#;
    let mut world = spawn_with(text, Options::default().with_scale(3));
    let shifts = [[0.0, 0.0], [30.0, 0.0], [0.0, 20.0]];
    let from = |hen: Being, [x, z]: [f32; 2], to: [f32; 3]| {
        distance(hen.position(), [to[0] + x, to[1], to[2] + z])
    };
    assert!(world.beings().zip(shifts).all(|(hen, by)| from(hen, by, [-10.0, 0.0, -6.0]) < 0.01));
    world.run(30.0);
    let roost = world.beings().zip(shifts).map(|(hen, by)| from(hen, by, [4.0, 2.9, 1.5]) < 0.5);
    assert_eq!(roost.collect::<Vec<_>>(), [true, false, true]);
    assert_ne!(world.beings().nth(1).unwrap().movement(), Movement::Arrived);
}

/// A search in a score hides its bounds here too.
#[test]
fn passing_over_what_no_memory_could_make_win_changes_no_choice() {
    let history = |hidden: &str| {
        let mut world = spawn(&format!(
            r#"
            memories = {{ treat.fades = "20 s", peck.fades = "5 s" }}
            bonds.derive = {{ liking = "recall(treat, other) - 0.5 * recall(peck, other)", trust = "0.1 + bond(other).liking" }}
            activities.idle = {{ score = "roll(0, 1)", steps = [{{ wait = "2 s" }}] }}
            kinds.hen = {{ count = 6, bonds = 4, memories = 4, fields.awake = true, mind = {{ scored = ["idle", "visit"], rethink = "0.2 s", commitment = 0.05 }} }}
            on.meets = {{ who = "hens", every = "7 s", steps = [{{ set = "awake", to = "chance(0.7)" }}, {{ remember = "treat", about = "one_of(hens)", weight = "roll(0, 0.6)" }}, {{ remember = "peck", about = "one_of(hens)" }}] }}
            [activities.visit]
            when = "awake"
            target = "each(hens)"
            score = {{ own = "bond(target).trust * roll(0.5, 1.5) + 0.3 * recall(peck, target)", hidden = "{hidden}" }}
            steps = [{{ wait = "1 s" }}]"#
        ));
        times(&world.run(90.0), "visit")
    };
    let visits = history("0");
    assert!(visits.len() > 20);
    assert_eq!(visits, history("0 * count(hens)"));
}

#[test]
fn a_whole_kind_is_counted_and_indexed_as_if_each_were_looked_at() {
    let mut world = spawn(
        r#"
        kinds.hen = { count = 1500, fields = { place = "index * 7", agrees = false } }
        kinds.chick = { like = "hen", count = 40 }
        on.leaves = { who = "hens", event = "created", steps = [{ remove = "self", if = "chance(0.2)" }] }
        [on.looks]
        who = "hens"
        every = "0.2 s"
        steps.set = "agrees"
        steps.to = """count(hens) == count(hens, where: it.place >= 0) and first(hens) == first(hens, where: it.place >= 0)
            and nth(hens, place) == nth(hens, place, where: it.place >= 0)""""#,
    );
    world.run(0.3);
    assert!((1100..1400).contains(&world.being_count()));
    assert!(world.beings().all(|it| it.describe("agrees").unwrap() == "yes"));
}

#[test]
fn a_scene_with_no_range_is_cast_from_the_nearest_of_many_and_has_nobody_twice() {
    let mut world = spawn(
        r#"
        ground.radius = "100 m"
        kinds.hen.count = 600
        scenes.chat = { roles = { a = "hen", b = "hen" }, steps = [{ wait = "9 s" }] }"#,
    );
    world.step();
    let mut free: Vec<_> = world.beings().collect();
    let casts: Vec<_> =
        world.events().filter(|it| it.name() == "chat").map(|it| it.who()).collect();
    assert!(casts.len() > 250);
    for cast in casts {
        let lead = free.swap_remove(free.iter().position(|it| it.id() == cast[0]).unwrap());
        let apart = |it: &Being| distance(it.position(), lead.position());
        free.sort_by(|one, other| apart(other).total_cmp(&apart(one)));
        assert_eq!(free.pop().unwrap().id(), cast[1]);
    }
}

#[test]
fn many_joined_texts_stay_with_their_owners_as_their_places_are_used_again() {
    let text = r#"
        kinds.hen = { count = 50, fields = { eggs = 0, boast = "''" } }
        on.lays = { who = "hens", every = "0.5 s", steps = [{ set = "eggs", to = "whole(0, 900)" }, { set = "boast", to = "eggs + ' eggs'" }] }"#;
    let mut world = spawn(text);
    for _ in 0..25 {
        world.run(1.0);
        for hen in world.beings() {
            let boast = format!("{} eggs", hen.number("eggs").unwrap());
            assert!(hen.describe("boast").unwrap().contains(&boast));
        }
    }
    let mut resumed = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
    for world in [&mut world, &mut resumed] {
        world.run(12.0);
    }
    assert_eq!(world.hash(), resumed.hash());
}

#[test]
fn a_matter_is_settled_for_those_who_learnt_of_it_after_an_earlier_one_was() {
    let mut world = spawn(
        r#"
        memories.theft.separate = true
        kinds.fox = { count = 1 }
        kinds.hen = { count = 30, bonds = 2, memories = 2, fields.open = 0 }
        on.sees = { who = "hens", every = "2 s", steps = [{ forget = "first(foxes)" }, { remember = "theft", about = "first(foxes)", if = "chance(0.5)" }, { emit = "seen" }] }
        cast.judge = { kind = "hen" }
        on.judges = { who = "judge", event = "seen", steps = [{ remember = "theft", about = "first(foxes)" }, { wait = "1 s" }, { settle = "theft", about = "first(foxes)" }] }
        on.counts = { who = "judge", every = "0.1 s", steps = [{ set = "open", to = "count(hens, where: recall(theft, first(foxes), of: it).settled == false)" }] }"#,
    );
    world.run(2.5);
    for _ in 0..20 {
        assert!(world.find("judge").unwrap().number("open").unwrap() > 5.0);
        world.run(1.0);
        assert_eq!(world.find("judge").unwrap().number("open"), Some(0.0));
        world.run(1.0);
    }
}

#[test]
fn one_of_many_is_any_that_passes_with_equal_chances_however_few_do() {
    for passing in [200, 20, 2] {
        let mut world = spawn(&format!(
            r#"
            kinds.stone = {{ thing = true, count = 200, fields.number = "index" }}
            kinds.crow = {{ count = 2000, fields.choice = -1 }}
            [on.picks]
            who = "crows"
            event = "created"
            steps = [{{ set = "choice", to = "one_of(stones, where: it.number < {passing}).number" }}]
            "#
        ));
        world.step();
        let mut counts = vec![0.0; passing];
        world.beings().for_each(|crow| counts[crow.number("choice").unwrap() as usize] += 1.0);
        let (mean, freedom) = (2000.0 / passing as f64, passing as f64 - 1.0);
        let chi_squared: f64 = counts.iter().map(|it| (it - mean) * (it - mean) / mean).sum();
        assert!(chi_squared < freedom + 5.0 * (2.0 * freedom).sqrt(), "{counts:?}");
    }
}
