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
}
