//! The order of turns within a step, and that none is run twice.

use crate::harness::{spawn, timeline};
use crate::observer::{Observer, assert_near};
use liveling_engine::{World, simulation};

/// Ada does these steps at every beat of a second, and has a spring in the world and one in views.
fn beating(steps: &str) -> World {
    spawn(&format!(
        r#"
        cast.ada = {{ kind = "hen", at = [0, 0] }}
        activities.try.steps = [{{ let = "n", be = 0 }}, {{ repeat = [{{ beat = "1 s" }}, {steps}] }}]
        [kinds.hen]
        top_speed = "2 m/s"
        mind.ladder = ["try"]
        fields.comb = {{ lives = "view", spring = {{}} }}
        fields.tail = {{ spring = {{}} }}
        "#
    ))
}

#[test]
fn all_who_wait_for_what_another_does_go_on_together_whatever_their_ids() {
    let mut world = spawn(
        r#"
        kinds.hen = { fields.up = false, mind.ladder = ["follow"] }
        cast.ada.kind = "hen"
        cast.bea = { kind = "hen", mind.ladder = ["lead"] }
        cast.cleo.kind = "hen"
        activities.lead.steps = [{ wait = "1 s" }, { set = "up", to = true }, { wait = "1 h" }]
        activities.follow.steps = [{ until = "bea.up" }, { emit = "rise" }, { wait = "1 h" }]
        "#,
    );
    assert_eq!(timeline(&world.run(2.0), &["rise"]), "rise@31 rise@31");
}

#[test]
fn a_local_and_an_impulse_count_once_whether_or_not_the_turn_goes_on_to_an_event() {
    let mut world = beating(
        "{ add = 1, to = 'n' }, { impulse = 'comb', by = 'n' },
        { if = 'mod(n, 2) == 0', emit = 'count', tell = '{n}' }",
    );
    let (mut told, mut impulses) = (Vec::new(), Vec::new());
    for _ in 0..9 {
        let events = world.run(0.5).into_iter();
        told.extend(events.filter(|it| it.name == "count").map(|it| it.text));
        let lately = simulation(&world).state.cues.impulses.iter();
        impulses.extend(lately.filter(|it| it.at.0 + 15 >= world.steps()).map(|it| it.by));
    }
    assert_eq!((told, impulses), (vec!["2".into(), "4".into()], vec![1.0, 2.0, 3.0, 4.0]));
}

#[test]
fn an_impulse_moves_a_field_of_the_world_as_far_with_an_event_after_it_as_without() {
    let [alone, with_event] = ["", ", { emit = 'flick' }"].map(|more| {
        let mut world = beating(&format!("{{ impulse = 'tail', by = 5 }}{more}"));
        world.run(1.1);
        world.number("ada", "tail")
    });
    assert!(alone > 0.05);
    assert_near(alone, with_event, 0.0);
}

#[test]
fn one_who_gives_up_reads_that_it_is_stuck_in_the_same_turn() {
    let mut world = spawn(
        r#"
        kinds.hen = { top_speed = "2 m/s", mind.ladder = ["try"] }
        cast.ada = { kind = "hen", at = [0, 0] }
        [kinds.rock]
        thing = true
        solid = true
        count = 8
        radius = "1.5 m"
        at = "direction(index / 8 * 1 turn) * 3 m"
        [activities.try]
        steps = [
            { go = [10, 1], else = [{ if = "not stuck(self)", wait = "1 h" }, { emit = "stuck" }] },
            { wait = "1 h" },
        ]
        "#,
    );
    assert_eq!(world.run(20.0).iter().filter(|it| it.name == "stuck").count(), 1);
}
