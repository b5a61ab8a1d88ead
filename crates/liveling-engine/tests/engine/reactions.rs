//! Every form of `on`.

use crate::harness::{spawn, timeline};
use crate::observer::{Happening, Observer};

/// Ada crows at bea in step 30 and jumps, with cleo out of earshot. Each reaction emits `fired`.
fn reactions(rule: &str) -> Vec<Happening> {
    let mut world = spawn(&format!(
        r#"
        kinds.hen = {{}}
        [cast]
        ada = {{ kind = "hen", at = [0, 0], mind.ladder = ["wake"] }}
        bea = {{ kind = "hen", at = [2, 0] }}
        cleo = {{ kind = "hen", at = [9, 0] }}
        [activities.wake]
        when = "time == 0 s"
        steps = [{{ wait = "1 s" }}, {{ emit = "crow", about = "bea" }}, {{ jump = "1.226 m" }}]
        [on.rule]
        {rule}
        "#
    ));
    world.run(5.0).into_iter().filter(|event| event.name == "fired").collect()
}

#[test]
fn each_trigger_fires_when_it_should() {
    for (trigger, expected) in [
        ("event = 'created'", "fired@0"),
        ("event = 'wake'", "fired@0"),
        ("event = ['crow', 'landed']", "fired@30 fired@60"),
        ("event = 'crow'\nwhen = 'other == cleo'", ""),
        ("every = '2 s'", "fired@60 fired@120"),
        ("when = 'time >= 1 s'", "fired@30"),
        ("when = 'time >= 1 s'\nevery = '0.8 s'", "fired@48"),
        ("when = 'time >= 1 s'\nfor = '2 s'", "fired@90"),
        ("when = 'mod(time, 2 s) >= 1 s'", "fired@30 fired@90"),
        ("when = 'mod(time, 2 s) >= 1 s'\nfor = '1.5 s'", ""),
        ("near = 'hens'\nwithin = '10 m'", "fired@0 fired@0"),
        ("near = 'hens'\nwithin = '10 m'\nwhen = 'other == cleo'\nfor = '1 s'", "fired@30"),
    ] {
        let events = reactions(&format!("who = 'ada'\nsteps = {{ emit = 'fired' }}\n{trigger}"));
        assert_eq!(timeline(&events, &["fired"]), expected, "{trigger}");
    }
}

#[test]
fn an_event_reaches_its_maker_or_else_those_in_range() {
    let rule = "who = 'hens'\nevent = 'crow'
        steps = { emit = 'fired', tell = '{self}: {actor} at {other}' }";
    for (range, expected) in [("", "ada: ada at bea"), ("within = '5 m'", "bea: ada at bea")] {
        let events = reactions(&format!("{rule}\n{range}"));
        assert_eq!(events.iter().map(|event| &event.text).collect::<Vec<_>>(), [expected]);
    }
}

#[test]
fn reactions_that_set_each_other_off_cannot_stall_the_step() {
    let mut world = spawn(
        r#"
        kinds.hen.count = 3
        on.echo = { who = "hens", event = ["created", "cry"], steps = { times = 3, repeat = { emit = "cry" } } }
        "#,
    );
    let counts = [0; 30].map(|_| world.run(1.0 / 30.0).len());
    assert!(counts[0] > 4096 && counts.iter().all(|&count| count < 20_000), "{counts:?}");
    let warnings: Vec<_> = world.warnings().collect();
    assert!(
        matches!(&warnings[..], [only] if only.contains("`on.echo` were stopped")),
        "{warnings:?}"
    );
}

/// How often each of these events happens in so many steps, and the world's warnings.
fn tally<const N: usize>(text: &str, steps: u32, names: [&str; N]) -> ([usize; N], Vec<String>) {
    let (mut world, mut counts) = (spawn(&format!("ground.radius = '10 m'\n{text}")), [0; N]);
    for _ in 0..steps {
        world.step();
        for (count, name) in counts.iter_mut().zip(names) {
            *count += world.events().filter(|event| event.name() == name).count();
        }
    }
    (counts, world.warnings().collect())
}

const HEARS: &str =
    "on.hears = { who = 'hens', event = 'shout', within = '50 m', steps.emit = 'heard' }";

#[test]
fn everyone_hears_everyone_however_the_shout_began() {
    for shouts in [
        "on.shouts = { who = 'hens', event = 'created', steps.emit = 'shout' }",
        "kinds.hen.mind.ladder = ['shout']\nactivities.shout.steps.wait = '1 h'",
        "kinds.hen.mind.ladder = ['stir']\nactivities.stir.steps = [{ emit = 'shout' }, { wait = '1 h' }]",
    ] {
        // The larger flock has more to hear than one step takes on.
        for hens in [80, 700] {
            let text = format!("kinds.hen.count = {hens}\n{shouts}\n{HEARS}");
            let (counts, warnings) = tally(&text, 10, ["shout", "heard"]);
            assert_eq!((counts, warnings), ([hens, hens * (hens - 1)], vec![]), "{shouts}");
        }
    }
}

#[test]
fn an_alarm_that_each_passes_on_once_is_no_runaway() {
    let text = format!(
        r#"
        kinds.hen = {{ count = 300, fields.alarmed = false }}
        kinds.fox.count = 1
        on.barks = {{ who = "fox", event = "created", steps.emit = "shout" }}
        {HEARS}
        [on.passes_it_on]
        who = "hens"
        event = "heard"
        when = "not alarmed"
        steps = [{{ set = "alarmed", to = true }}, {{ emit = "shout" }}]
        "#
    );
    assert_eq!(tally(&text, 5, ["shout", "heard"]), ([301, 300 * 300], vec![]));
}

#[test]
fn a_runaway_is_stopped_by_name_and_other_rules_go_on() {
    let text = r#"
        kinds.hen.count = 30
        on.starts = { who = "hens", event = "created", steps.emit = "shout" }
        on.answers = { who = "hens", event = "shout", within = "50 m", steps.emit = "shout" }
        on.lays = { who = "hens", event = "created", steps = [{ wait = "0.5 s" }, { emit = "egg" }] }
        on.ticks = { who = "hens", event = ["created", "tick"], steps.emit = "tick" }
    "#;
    let ([eggs, ticks], warnings) = tally(text, 30, ["egg", "tick"]);
    assert_eq!((eggs, ticks), (30, 30 * 30 * 8));
    assert!(matches!(&warnings[..], [only] if only.contains("`on.answers`")), "{warnings:?}");
}

#[test]
fn a_runaway_that_waits_between_its_rounds_is_stopped_too() {
    let text = r#"
        kinds.hen.count = 130
        on.starts = { who = "hens", event = "created", steps.emit = "shout" }
        on.answers = { who = "hens", event = "shout", within = "50 m", steps = [{ wait = "0.5 s" }, { emit = "shout" }] }
        on.lays = { who = "hens", event = "created", steps = [{ wait = "1 s" }, { emit = "egg" }] }
    "#;
    let ([eggs], warnings) = tally(text, 40, ["egg"]);
    assert_eq!(eggs, 130);
    assert!(matches!(&warnings[..], [only] if only.contains("`on.answers`")), "{warnings:?}");
}

#[test]
fn runs_that_pile_up_without_end_are_stopped_by_name() {
    let text = r#"
        kinds.hen.count = 400
        on.shouts = { who = "hens", event = "created", steps.repeat.emit = "shout" }
        on.listens = { who = "hens", event = "shout", within = "50 m", steps.wait = "1 h" }
        on.lays = { who = "hens", event = "created", steps = [{ wait = "0.5 s" }, { emit = "egg" }] }
    "#;
    let ([eggs], warnings) = tally(text, 18, ["egg"]);
    assert_eq!(eggs, 400);
    assert!(
        warnings[0].contains("`on.listens`") && warnings[0].contains("too many"),
        "{warnings:?}"
    );
}
