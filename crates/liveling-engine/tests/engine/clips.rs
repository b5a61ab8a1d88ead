//! What the world knows of a clip: how long it takes, and what is wrong with it.

use crate::harness::{load, spawn, timeline};
use crate::observer::Observer;

const CLIPS: &str = r#"
clips.nod.keys = [{ in = "0.3 s", head.bend = 20 }, { in = "0.7 s", head.bend = "0.1 rad" }]
clips.doze = { keys = [{ in = "1 s", head.bend = 40 }], loop = [{ in = "2 s" }], ending = [{ in = "0.5 s", head = false }] }
clips.dance = { own = "Dance", lasts = "2 s" }
cast.ann = { kind = "person", mind.ladder = ["act"] }
kinds.person.pose.over = { by = 0.5, mask = ["upper_arms", "neck"] }
"#;

fn world(more: &str) -> String {
    format!("{CLIPS}{more}")
}

#[test]
fn a_step_lasts_as_long_as_its_clip_and_a_release_lets_the_ending_play() {
    for (step, ends) in [
        ("{ play = 'nod' }", 30),
        ("{ play = 'nod', on = 'over', speed = 2, mirror = true }", 15),
        ("{ play = 'nod', for = '0.5 s' }", 15),
        ("{ play = 'nod', for = '5 s' }", 30),
        ("{ play = 'dance' }", 60),
        ("{ play = 'doze', for = '4 s' }", 135),
        ("{ play = 'doze', for = '4 s', speed = 0.5 }", 150),
        ("{ play = 'doze', until = 'time > 0.49 s' }", 30),
        ("{ race = [{ play = 'doze' }, { wait = '4 s' }] }", 120),
        ("{ together = [{ play = 'nod' }, { play = 'dance' }] }", 60),
    ] {
        let steps =
            format!("activities.act.steps = [{step}, {{ emit = 'over' }}, {{ wait = '1 h' }}]");
        let events = spawn(&world(&steps)).run(6.0);
        assert_eq!(timeline(&events, &["over"]), format!("over@{ends}"), "{step}");
    }
}

#[test]
fn a_mistake_in_a_clip_or_a_pose_is_named() {
    let key = |key: &str| format!("clips.x.keys = [{{ in = '1 s', {key} }}]");
    let step = |step: &str| format!("activities.x.steps = [{step}]");
    for (line, words) in [
        (key("left_uper_arm.bend = 1"), "did you mean `left_upper_arm`?"),
        (key("leftUpperArm.bend = 1"), "did you mean `left_upper_arm`?"),
        (key("head.bnd = 1"), "did you mean `bend`?"),
        (key("head.to = 'ground'"), "`to` is not a key here"),
        (key("head = 20"), "expected a table"),
        (key("head.turn = 270"), "270 degrees is out of range"),
        (key("head.turn = nan"), "number"),
        (key("head.turn = '2 m'"), "this is a length"),
        (key("hands.to = 'target.bak'"), "did you mean `back`?"),
        (key("hands.to = 'partner.back'"), "only `target.` or `between.`"),
        (key("hands.up = 45"), "out of range"),
        (key("seat.up = '45 cm'"), "this needs `to`"),
        (key("ease = 'smoth'"), "did you mean `smooth`?"),
        ("clips.x.keys = [{ head.bend = 1 }]".into(), "this needs `in`"),
        ("clips.x.keys = [{ in = '0 s' }]".into(), "out of range"),
        ("clips.x.keys = []".into(), "a clip needs `keys` or a `loop`"),
        ("clips.x.own = 'Run'".into(), "has a clip called `Run`"),
        ("kinds.person.pose.x.mask = ['hed']".into(), "did you mean `head`?"),
        ("kinds.person.pose.x.by = 2".into(), "out of range"),
        ("kinds.person.pose.x.clip = 'nood'".into(), "did you mean `nod`?"),
        (
            "kinds.x.pose = { a = {}, b = {}, c = {}, d = {}, e = {}, f = {}, g = {}, h = {} }"
                .into(),
            "at most 8",
        ),
        (step("{ play = 'dose' }"), "did you mean `doze`?"),
        (step("{ play = 'nod', on = 'ovr' }"), "did you mean `over`?"),
        (step("{ play = 'nod', speed = 0 }"), "out of range"),
        (step("{ play = 'nod', on = 'x' }") + "\nkinds.cat.pose.x = {}", "has `x` in their `pose`"),
        (step("{ play = 'x' }") + "\n" + &key("gaze = 'target.eyes'"), "needs a `target`"),
    ] {
        let mistakes = load(&world(&format!("activities.act.steps = []\n{line}"))).err();
        let found: Vec<_> = mistakes.iter().flat_map(|mistakes| mistakes.iter()).collect();
        assert!(
            matches!(found[..], [only] if only.line == 8 && only.message.contains(words)),
            "{line}\n{mistakes:?}"
        );
    }
}
