//! A host's own functions and steps.

use crate::harness::{field, timeline};
use crate::observer::Observer;
use liveling_compiler::Source;
use liveling_engine::{
    Argument, Arguments, Input, Options, Progress, Rules, Turn, Type, World, compile_with,
};
use liveling_sim::extension::Extensions;
use std::sync::Arc;

fn extensions() -> Extensions {
    let mut all = Extensions::default();
    let pace = |it: Arguments| Some(it.number("far")? / it.number("long")?);
    let takes = [("far", Type::Length), ("long", Type::Time)];
    all.add_function("pace", Some((&takes, Type::Speed)), Arc::new(move |it| pace(it).into()))
        .unwrap();
    // A built-in has this name too.
    let east = |it: Arguments| it.vector("of").map(|[x, ..]| x).into();
    all.add_function("length", Some((&[("of", Type::Point)], Type::Length)), Arc::new(east))
        .unwrap();
    all.add_function("amiss", Some((&[], Type::Point)), Arc::new(|_| true.into())).unwrap();
    let takes = [("a", Type::Text), ("b", Type::Colour), ("c", Type::Switch), ("d", Type::Being)];
    let takes = [&takes[..], &[("e", Type::Direction)]].concat();
    let shows = |it: Arguments| {
        let seen = (it.text("a"), it.colour("b"), it.switch("c"), it.vector("e"));
        let expected = (Some("hi"), Some([255, 170, 0]), Some(true), Some([0.0, 0.0, 1.0]));
        it.being("d").filter(|_| seen == expected).into()
    };
    all.add_function("shows", Some((&takes, Type::Being)), Arc::new(shows)).unwrap();

    all.add_step("say", Some(&[("words", Type::Text)]), Arc::new(|_| Progress::Waiting)).unwrap();
    let lay = |turn: &mut Turn| {
        if turn.elapsed() < turn.arguments().number("after").unwrap() {
            return Progress::Waiting;
        }
        let egg = turn.send(&Input::add("egg").with("at", turn.being().position()));
        turn.send(&Input::set(turn.being().id(), "egg", egg.unwrap().id)).unwrap();
        assert!(turn.send(&Input::new("ann", "join")).is_err());
        Progress::Done
    };
    all.add_step("lay", Some(&[("after", Type::Time)]), Arc::new(lay)).unwrap();
    let vanish = |turn: &mut Turn| {
        turn.send(&Input::remove(turn.being().id())).unwrap();
        Progress::Waiting
    };
    all.add_step("vanish", Some(&[]), Arc::new(vanish)).unwrap();
    all
}

fn load(text: &str, extensions: &Extensions) -> Result<Arc<Rules>, String> {
    let source = Source::new("test", vec![("test.toml".into(), text.into())], &[]);
    compile_with(&source, &[], extensions).map_err(|mistakes| mistakes.to_string())
}

fn spawn(text: &str) -> World {
    World::spawn(load(text, &extensions()).unwrap(), Options::default()).unwrap()
}

fn hen(steps: &str) -> String {
    format!(
        r#"kinds.egg.thing = true
        kinds.hen = {{ mind.ladder = ["chore"], fields.egg = {{ type = "egg", optional = true }} }}
        cast.ada = {{ kind = "hen", at = [3, 4] }}
        [activities.chore]
        steps = [{steps}, {{ emit = "done" }}, {{ wait = "1 h" }}]
        cleanup = [{{ emit = "over" }}]
        "#
    )
}

#[test]
fn a_function_takes_and_gives_values_with_units() {
    for (formula, value) in [
        ("host.pace(1 km, 50 s) + 1 m/s", "21 m/s"),
        ("host.pace(long: 2 s, far: 0)", "0 m/s"),
        ("host.length(self) + length(position)", "8 m"),
        ("host.shows('hi', #fa0, true, self, direction([0, 0], [0, 2]))", "ada"),
        ("host.pace(1 m, time)", "none"),
        ("host.pace(0 m, time) or 3 m/s", "3 m/s"),
        ("host.pace(none, 1 s)", "none"),
        ("host.amiss()", "none"),
        ("host.size", "2"),
    ] {
        let text = format!(
            "kinds.hen = {{}}\ncast.ada = {{ kind = 'hen', at = [3, 4], fields.host.size = 2, derive.x = \"{formula}\" }}"
        );
        assert_eq!(field(&spawn(&text), "ada", "x"), value, "{formula}");
    }
}

#[test]
fn mistakes_in_their_use_stop_at_the_door() {
    let formula = |formula: &str| format!("{{ wait = '{formula}' }}");
    for (steps, why) in [
        (formula("host.pace(1 m, 1 s)"), "expected a time, but this is a speed"),
        (formula("1 m / host.pace(1 s, 1 s)"), "expected a length, but this is a time"),
        (formula("1 m / host.pace(1 m)"), "`long` is missing: write `host.pace(far, long)`"),
        (formula("host.pase(1)"), "no function called `pase`: did you mean `pace`?"),
        (formula("pace(1)"), "did you mean `host.pace`?"),
        ("{ host = 'lai' }".into(), "no step called `lai`: did you mean `lay`?"),
        ("{ lay = true }".into(), "did you mean `{ host = \"lay\" }`?"),
        ("{ host = 'lay' }".into(), "this needs `with`"),
        ("{ host = 'lay', with.after = '2 m' }".into(), "expected a time, but this is a length"),
        ("{ host = 'lay', with.aftr = '2 s' }".into(), "did you mean `after`?"),
        ("{ host = 'vanish', with.a = 1 }".into(), "this step takes no arguments"),
    ] {
        let message = load(&hen(&steps), &extensions()).unwrap_err();
        assert!(message.contains(why), "{message}");
    }
    let message = load(&hen("{ host = 'vanish' }"), &Extensions::default()).unwrap_err();
    assert!(message.contains("declare it as `[host.steps.vanish]`"), "{message}");
}

#[test]
fn what_no_world_could_use_is_not_registered() {
    let many: Vec<_> = (0..17).map(|at| format!("a{at}")).collect();
    let many: Vec<_> = many.iter().map(|name| (name.as_str(), Type::Number)).collect();
    for (name, takes, gives, why) in [
        ("pace", &[][..], Type::Number, "already registered"),
        ("two words", &[], Type::Number, "a name is up to"),
        ("new", &[("self", Type::Being)], Type::Number, "has a meaning"),
        ("new", &[("a", Type::Time); 2], Type::Number, "two arguments called `a`"),
        ("new", &many, Type::Number, "16 arguments"),
        ("new", &[], Type::Text, "no function gives text"),
    ] {
        let refusal =
            extensions().add_function(name, Some((takes, gives)), Arc::new(|_| Argument::None));
        assert!(refusal.unwrap_err().to_string().contains(why), "{why}");
    }
}

#[test]
fn a_step_lasts_until_its_code_is_done_and_can_change_the_world() {
    let mut world = spawn(&hen("{ host = 'lay', with.after = '0.5 s' }"));
    assert_eq!(timeline(&world.run(1.0), &["done"]), "done@15");
    assert_eq!(world.named("ada").reference("egg").unwrap().position(), [3.0, 0.0, 4.0]);

    let mut world = spawn(&hen("{ host = 'vanish' }"));
    assert_eq!(timeline(&world.run(1.0), &["done", "over"]), "over@0");
    assert!(
        World::restore(world.rules().clone(), &world.snapshot()).unwrap().migration().is_none()
    );
}

const SAY: &str = "{ host = 'say', with.words = \"'Cluck'\", for = '1 s' }";

fn actions(world: &World) -> Vec<(&str, &str, bool)> {
    let all = world.named("ada").intent().actions();
    all.map(|it| (it.name(), it.arguments().text("words").unwrap(), it.is_new())).collect()
}

#[test]
fn a_step_waits_for_the_host_to_finish_or_fail_it() {
    for (failed, then) in [(false, "done@2"), (true, "over@2")] {
        let mut world = spawn(&hen(SAY));
        let finish = Input::finish(world.named("ada").id(), "say").with("failed", failed);
        assert!(world.send(&finish).unwrap_err().to_string().contains("is not under way"));
        for is_new in [true, false] {
            world.step();
            assert_eq!(actions(&world), [("say", "Cluck", is_new)]);
        }
        world.send(&finish).unwrap();
        assert_eq!(actions(&world), []);
        assert_eq!(timeline(&world.run(0.1), &["done", "over"]), then);
    }
}

#[test]
fn a_step_that_is_cut_short_is_no_longer_an_action() {
    let mut world = spawn(&hen(SAY));
    assert_eq!(timeline(&world.run(1.1), &["done"]), "done@30");
    assert_eq!(actions(&world), []);
}

#[test]
fn a_typed_text_lasts_as_long_as_the_step_that_says_it() {
    let text = r#"kinds.hen = {}
        cast.ada = { kind = "hen", mind.ladder = ["talk"], fields.line.type = "text" }
        activities.talk.steps = [{ host = "say", with.words = "line" }]"#;
    let mut world = spawn(text);
    for line in ["First", "Second"] {
        world.send(&Input::set(world.named("ada").id(), "line", line)).unwrap();
        world.run(11.0);
    }
    assert_eq!(actions(&world), [("say", "First", false)]);
}

#[test]
fn a_snapshot_resumes_a_step_unless_its_signature_has_changed() {
    let text = hen("{ host = 'lay', with.after = '0.5 s' }");
    let mut world = spawn(&text);
    world.run(0.2);
    let restore = |extensions| World::restore(load(&text, &extensions).unwrap(), &world.snapshot());

    let mut other = Extensions::default();
    other.add_step("lay", Some(&[("after", Type::Time)]), Arc::new(|_| Progress::Done)).unwrap();
    assert!(restore(other).unwrap().migration().is_none(), "what it does not use does not count");

    let mut same = restore(extensions()).unwrap();
    assert_eq!(same.run(1.0), world.run(1.0));
    assert_eq!(same.hash(), world.hash());

    let with = |of| {
        let mut own = Extensions::default();
        own.add_step("lay", Some(&[("after", of)]), Arc::new(|_| Progress::Waiting)).unwrap();
        load(&hen("{ host = 'lay', with.after = 0 }"), &own).unwrap()
    };
    let mut world = World::spawn(with(Type::Time), Options::default()).unwrap();
    world.step();
    let changed = World::restore(with(Type::Length), &world.snapshot()).unwrap();
    assert!(changed.migration().is_some() && changed.named("ada").intent().actions().count() == 0);
}

#[test]
fn a_flock_steers_by_the_hour_that_a_step_has_just_skipped_to_on_any_threads() {
    let text = r#"
        ground.size = ["200 m", "200 m"]
        kinds.owl = { count = 1, mind.ladder = ["nap"] }
        activities.nap.steps = [{ host = "doze" }, { wait = "0.1 s" }]
        [kinds.wren]
        count = 5000
        top_speed = "5 m/s"
        glides = true
        steering = [{ cohere = "wrens", within = "6 m", weight = "time_of_day / 24 h" }]
    "#;
    let mut all = Extensions::default();
    let doze = |turn: &mut Turn| turn.send(&Input::skip(3600.0)).map(|_| Progress::Done).unwrap();
    all.add_step("doze", Some(&[]), Arc::new(doze)).unwrap();
    let [alone, shared] = [1, 2].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut world = World::spawn(load(text, &all).unwrap(), Options::default()).unwrap();
            world.run(0.5);
            world.hash()
        })
    });
    assert_eq!(alone, shared);
}
