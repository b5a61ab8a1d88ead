//! What a host adds, removes, sets and emits.

use crate::harness::{field, load, spawn, timeline};
use crate::observer::{Observer, assert_near};
use liveling_engine::{Argument, Id, Input, World};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const COOP: &str = r#"
    cast.ada = { kind = "hen", at = [1, 2] }
    cast.bea = { kind = "hen", at = [5, 2] }
    kinds.egg = { thing = true, fields.size = "roll(1 cm, 2 cm)", fields.shell = "size / 10" }
    [kinds.hen]
    top_speed = "vigour"
    mind.ladder = ["walk"]
    derive.sated = "hunger < 0.5"
    [kinds.hen.fields]
    vigour = { value = "0 m/s", range = ["0 m/s", "9 m/s"] }
    appetite = "0 /s"
    hunger = { type = "fraction", rate = "appetite" }
    mood.type = ["calm", "cross"]
    note.type = "text"
    born.type = "date"
    nest.type = "point"
    rival = { type = "hen", optional = true }
    clutch = { type = "egg", list = 2 }
    lean = { value = 0, lives = "view" }
    [activities.walk]
    steps = [{ go = [9, 2], pace = 1, for = "1 s" }]
    cleanup = [{ emit = "stopped" }]
    [events.pecked]
    who = "hens"
    tell = "{other} pecks {self}."
    [on.sulk]
    who = "hens"
    event = "pecked"
    steps = [{ set = "rival", to = "other" }]
    [on.laid]
    who = "eggs"
    event = "created"
    steps = [{ emit = "laid" }]
    [actions.add]
    steps = [{ emit = "own" }]
"#;

fn coop() -> (World, Id, Id) {
    let world = spawn(COOP);
    let (ada, bea) = (world.named("ada").id(), world.named("bea").id());
    (world, ada, bea)
}

#[test]
fn what_is_added_has_its_id_its_place_and_its_given_fields() {
    let (mut world, ..) = coop();
    let add = Input::add("egg").with("at", [3.0, 0.0, -4.0]).with_field("size", "5 cm");
    let id = world.send(&add).unwrap().id.unwrap();
    let egg = world.get(id).unwrap();
    assert_eq!((egg.kind(), egg.position()), ("egg", [3.0, 0.0, -4.0]));
    assert_near(egg.number("shell").unwrap(), 0.005, 1e-9);
    // The world's own action of that name is another thing.
    world.send(&Input::new("ann", "add")).unwrap();
    assert_eq!(timeline(&world.run(0.1), &["laid", "own"]), "laid@0 own@0");
}

#[test]
fn a_host_puts_and_reports_in_the_pixels_of_a_flat_world() {
    let mut world = spawn("ground.canvas = ['300 px', '200 px']\nkinds.dot = {}");
    let dot = world.send(&Input::add("dot").with("at", [10, 20])).unwrap().id.unwrap();
    assert_eq!(world.get(dot).unwrap().position(), [10.0, 20.0, 0.0]);
    for (input, at) in [
        (Input::put(dot, [30.0, 40.0, 0.0]), [30.0, 40.0, 0.0]),
        (Input::report(dot, [50.0, 900.0, 0.0]), [50.0, 200.0, 0.0]),
    ] {
        world.send(&input).unwrap();
        world.step();
        assert_eq!(world.get(dot).unwrap().position(), at);
    }
}

#[test]
fn one_who_is_removed_cleans_up_and_leaves_a_stale_id() {
    let (mut world, ada, _) = coop();
    world.step();
    world.send(&Input::remove(ada)).unwrap();
    assert_eq!(timeline(&world.run(0.1), &["stopped"]), "stopped@1");
    let heir = world.send(&Input::add("hen")).unwrap().id.unwrap();
    assert!(world.get(ada).is_none() && heir != ada);
    let refusal = world.send(&Input::set(ada, "mood", "cross")).unwrap_err();
    assert!(refusal.to_string().contains("nobody has the id"), "{refusal}");
}

#[test]
fn a_field_of_each_type_reads_back_as_it_was_set() {
    let (mut world, ada, bea) = coop();
    let egg = world.send(&Input::add("egg")).unwrap().id.unwrap();
    for (name, given, read) in [
        ("vigour", Argument::from("7.2 km/h"), Argument::from(2.0)),
        ("mood", " Cross".into(), "cross".into()),
        ("note", "{猫}".into(), "{猫}".into()),
        ("born", "1970-01-02T00:00:00Z".into(), 86_400.into()),
        ("nest", [1, 2].into(), [1, 0, 2].into()),
        ("nest", vec![3.0, 9.0, 4.0].into(), [3, 0, 4].into()),
        ("rival", bea.into(), bea.into()),
        ("rival", Argument::None, Argument::None),
        ("clutch", vec![egg, egg].into(), vec![egg, egg].into()),
        ("clutch", egg.into(), vec![egg].into()),
    ] {
        world.send(&Input::set(ada, name, given)).unwrap();
        assert_eq!(world.get(ada).unwrap().value(name), Some(read), "{name}");
    }
    let ada = world.get(ada).unwrap();
    assert_eq!((ada.value("sated"), ada.value("lean")), (Some(true.into()), None));
    assert_eq!(ada.fields().count(), 10);
}

#[test]
fn speeds_and_rates_follow_a_field_that_only_the_host_sets() {
    let (mut world, ada, _) = coop();
    world.run(2.0);
    world.send(&Input::set(ada, "vigour", 2)).unwrap();
    world.send(&Input::set(ada, "appetite", "0.1 /s")).unwrap();
    world.run(2.5);
    assert_near(world.number("ada", "hunger"), 0.25, 1e-6);
    assert!(world.named("ada").position()[0] > 3.0 && world.named("bea").position()[0] == 5.0);
}

#[test]
fn an_emitted_event_is_told_and_sets_off_rules() {
    let (mut world, ada, bea) = coop();
    world.send(&Input::emit(ada, "pecked").with("about", bea)).unwrap();
    let event = &world.run(0.1)[0];
    assert_eq!((event.text.as_str(), &event.who[..]), ("bea pecks ada.", &[ada, bea][..]));
    assert_eq!(field(&world, "ada", "rival"), "bea");
    let own = load(&format!("events.created = {{}}\n{COOP}")).unwrap_err().to_string();
    assert!(own.contains("only the engine gives the event `created`"), "{own}");
}

#[test]
fn a_refused_input_says_why_and_changes_nothing() {
    let (mut world, ada, bea) = coop();
    let egg = world.send(&Input::add("egg")).unwrap().id.unwrap();
    let (before, at) = (world.hash(), [0.0; 3]);
    for (input, why) in [
        (Input::new("", "host.ad"), "did you mean `host.add`?"),
        (Input::add("eg"), "did you mean `egg`?"),
        (Input::add("egg").with("with", 1), "expected fields by name"),
        (Input::add("egg").with("at", [0.0, f64::NAN, 0.0]), "expected a point"),
        (Input::add("hen").with_field("note", "new").with_field("vigour", "2 m"), "a speed"),
        (Input::new("", "host.remove"), "it needs `being`"),
        (Input::remove(ada).with("being", 0.5), "nobody has the id 0.5"),
        (Input::remove(ada).with("being", "ada"), "expected the id"),
        (Input::remove(ada).with("now", true), "it takes no argument `now`"),
        (Input::set(ada, "hungr", 1), "did you mean `hunger`?"),
        (Input::set(ada, "size", 1), "has no field `size`"),
        (Input::set(ada, "hunger", 2), "from 0 to 1, not to 2"),
        (Input::set(ada, "hunger", f64::NAN), "expected a plain number"),
        (Input::set(ada, "hunger", Argument::None), "expected a plain number"),
        (Input::set(ada, "sated", true), "it is derived"),
        (Input::set(ada, "lean", 1), "it lives in the view"),
        (Input::set(ada, "rival", egg), "nothing of the right kind"),
        (Input::set(ada, "note", "é".repeat(2001)), "at most 2000 characters"),
        (Input::set(ada, "clutch", vec![egg; 3]), "at most 2 items, not 3"),
        (Input::emit(ada, "peckd"), "did you mean `pecked`?"),
        (Input::emit(egg, "pecked"), "not in the `who`"),
        (Input::emit(ada, "pecked").with("about", vec![bea; 32]), "at most 31"),
        (Input::emit(ada, "pecked").with("about", 99), "nobody has the id 99"),
        (Input::put(ada, [f32::INFINITY; 3]), "expected a point"),
        (Input::report(ada, at).with("velocity", [1e10, 0.0]), "expected a vector"),
        (Input::report(ada, at).with("altitude", -1), "it goes from 0 m"),
        (Input::finish(ada, "peck"), "no host step `peck`"),
    ] {
        let refusal = world.send(&input).unwrap_err().to_string();
        assert!(refusal.contains(why), "{refusal}");
        assert_eq!(world.hash(), before, "{refusal}");
    }
}

#[test]
fn no_visitor_can_send_what_is_the_hosts() {
    let (mut world, ada, _) = coop();
    let (before, clock) = (world.hash(), Input::clock(Default::default(), true));
    let own = [Input::add("egg"), Input::remove(ada), Input::report(ada, [0.0; 3])];
    for mut input in own.into_iter().chain([Input::dial("any", 1), clock]) {
        input.visitor = "ann".into();
        assert!(world.send(&input).unwrap_err().to_string().contains("only the host can send"));
    }
    assert_eq!(world.hash(), before);
}

#[test]
fn the_json_form_is_what_the_constructors_make() {
    let [ada, bea] = [0, 1].map(Id::from_number);
    for (json, input) in [
        (
            r#"{"action":"host.add","kind":"egg","at":[1,0,2],"with":{"size":"5 cm"}}"#,
            Input::add("egg").with("at", [1, 0, 2]).with_field("size", "5 cm"),
        ),
        (r#"{"action":"host.remove","being":1}"#, Input::remove(bea)),
        (
            r#"{"action":"host.set","being":0,"field":"rival","value":null}"#,
            Input::set(ada, "rival", None::<Id>),
        ),
        (
            r#"{"action":"host.emit","being":0,"event":"pecked","about":1}"#,
            Input::emit(ada, "pecked").with("about", bea),
        ),
        (r#"{"action":"host.put","being":0,"at":[1,0,2]}"#, Input::put(ada, [1.0, 0.0, 2.0])),
        (r#"{"action":"host.report","being":0,"at":[1,0,2]}"#, Input::report(ada, [1.0, 0.0, 2.0])),
        (r#"{"action":"host.release","being":0}"#, Input::release(ada)),
        (r#"{"action":"host.finish","being":0,"step":"dig"}"#, Input::finish(ada, "dig")),
    ] {
        assert_eq!(serde_json::from_str::<Input>(json).unwrap(), input);
    }
}

fn any_input() -> impl Strategy<Value = Input> {
    let number = prop_oneof![-3.0..9.0, Just(f64::NAN), Just(9e8), (0..4).prop_map(f64::from)];
    let value = prop_oneof![
        number.clone().prop_map(Argument::from),
        prop::collection::vec(number.clone(), 0..4).prop_map(Argument::from),
        prop::array::uniform3(number.clone()).prop_map(Argument::from),
        prop::sample::select(&["", "cross", "2 m/s", "new"][..]).prop_map(Argument::from),
        Just(Argument::None),
    ];
    let fields = &["vigour", "appetite", "hunger", "mood", "note", "nest", "rival", "clutch"][..];
    let (field, at) = (prop::sample::select(fields), prop::array::uniform3(number));
    (0..9, 0..4u64, field, value, at).prop_map(|(which, id, field, value, at)| {
        let (id, at) = (Id::from_number(id), at.map(|part| part as f32));
        match which {
            0 => Input::add("egg").with("at", at),
            1 => Input::add("hen").with_field(field, value),
            2 => Input::remove(id),
            3 => Input::emit(id, "pecked").with("about", value),
            4 => Input::put(id, at),
            5 => Input::report(id, at).with("velocity", value),
            6 => Input::release(id),
            _ => Input::set(id, field, value),
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn accepted_inputs_replay_from_json_across_a_snapshot(
        inputs in prop::collection::vec(any_input(), 30),
    ) {
        let (mut world, ..) = coop();
        let mut replay = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
        for (at, input) in inputs.iter().enumerate() {
            if world.send(input).is_ok() {
                let json = serde_json::to_string(input).unwrap();
                replay.send(&serde_json::from_str(&json).unwrap()).unwrap();
            }
            if at % 7 == 0 {
                replay = World::restore(world.rules().clone(), &replay.snapshot()).unwrap();
            }
            if at % 2 == 0 {
                [&mut world, &mut replay].into_iter().for_each(World::step);
            }
            prop_assert_eq!(world.hash(), replay.hash());
            prop_assert!(world.all().flat_map(|it| it.position()).all(f32::is_finite));
        }
    }
}
