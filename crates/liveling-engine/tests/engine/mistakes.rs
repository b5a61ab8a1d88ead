//! Mistakes stop at the door, each with its line and its likely fix.

use crate::harness::{assert_mistake, load};

/// Five lines, so that what follows is on line 6.
const FARM: &str = r#"kinds.hen.top_speed = "2 m/s"
kinds.hen.fields.boldness = "roll(0, 1)"
kinds.hen.fields.blush.lives = "view"
kinds.hen.mind.ladder = ["rest"]
activities.rest.steps = []
"#;

/// Each line, added to the farm, gives one mistake: on that line, with those words.
#[track_caller]
fn assert_refused<Line: AsRef<str>>(cases: impl IntoIterator<Item = (Line, &'static str)>) {
    let mut wrong = Vec::new();
    for (line, words) in cases {
        let mistakes = load(&format!("{FARM}{}", line.as_ref())).err();
        let found: Vec<_> = mistakes.iter().flat_map(|mistakes| mistakes.iter()).collect();
        if !matches!(found[..], [only] if only.line == 6 && only.message.contains(words)) {
            wrong.push(format!("{:.100}\nshould say: {words}\n{mistakes:?}", line.as_ref()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

fn step(step: &str) -> String {
    format!("activities.try.steps = [{step}]")
}

fn when(formula: &str) -> String {
    format!("activities.rest.when = \"{formula}\"")
}

#[test]
fn a_wrong_name_gets_the_nearest_right_one() {
    assert_refused([
        (when("boldnes > 0"), "did you mean `boldness`?"),
        (when("nearst(hens)"), "did you mean `nearest`?"),
        (when("nearest(hens).bodlness > 0"), "did you mean `boldness`?"),
        (when("any(hens, withn: 2 m)"), "did you mean `within`?"),
        (when("activity == rst"), "did you mean `rest`?"),
        (step("{ wiat = '1 s' }"), "did you mean `wait`?"),
        (step("{ go = 'centre', paec = 1 }"), "did you mean `pace`?"),
        (step("{ spawn = 'hem' }"), "did you mean `hen`?"),
        (step("{ do = 'Rest' }"), "did you mean `rest`?"),
        ("kinds.chick.like = 'hem'".into(), "did you mean `hen`?"),
        ("kinds.hen.fields.x.type = 'color'".into(), "did you mean `colour`?"),
        ("kinds.fox = { fields.x.vaule = 1, derive.y = 'x' }".into(), "such as `x.vaule`"),
        ("on.x = { who = 'hens', event = 'craeted', steps = [] }".into(), "`created`?"),
        ("extends = 'medow'".into(), "did you mean `meadow`?"),
        ("use = ['creature']".into(), "did you mean `creatures`?"),
        ("kinds.hen.speed = '1 m/s'".into(), "did you mean `top_speed`?"),
        ("grond.radius = '3 m'".into(), "did you mean `ground`?"),
    ]);
}

#[test]
fn a_wrong_type_or_unit_names_both() {
    assert_refused([
        (step("{ jump = '2.7 s' }"), "expected a length, but this is a time"),
        (step("{ wait = 2 }"), "give its unit, as in \"2 s\""),
        (step("{ wait = '2 sec' }"), "`sec` is not a unit"),
        (step("{ wait = '0,5 s' }"), "a decimal is written `0.5`"),
        (step("{ jump = '3 px' }"), "only a world with a `canvas`"),
        (step("{ go = 'hens' }"), "this is a group"),
        (step("{ set = 'speed', to = '1 m/s' }"), "only a field"),
        (step("{ impulse = 'boldness', by = 1 }"), "has no `spring`"),
        (step("{ meet = true }"), "belongs in a scene"),
        (step("{ wait = '1 s', jump = '1 m' }"), "one step"),
        (step("{ let = 'x', be = 'none' }, { set = 'x', to = 0.1 }"), "expected a being or thing"),
        (when("boldness"), "expected true or false, but this is a plain number"),
        (when("speed > 2"), "is a unit missing?"),
        (when("boldness = 1"), "write `==`"),
        (when("blush > 0"), "lives in the view"),
        ("activities.rest.cleanup = { wait = '1 s' }".into(), "takes no time"),
        ("kinds.hen.fields.motto = 'hello'".into(), "single quotes"),
        ("kinds.hen.fields.motto = 'good day'".into(), "single quotes"),
        ("kinds.hen.thing = 'yes'".into(), "expected `true` or `false`"),
        ("kinds.hen.radius = 2 m".into(), "goes in quotes"),
        ("kinds.hen.radius = “2 m”".into(), "curly quotes"),
    ]);
}

#[test]
fn what_a_newcomer_tries_is_answered_with_what_to_write() {
    assert_refused([
        (step("{ yodel = 'hello' }"), "expected `go`, `face`"),
        (step("{ go = 'target' }"), "if it gives its `target`"),
        ("activities.rest.tell = '{name} rests.'".into(), "as in \"{self} eats.\""),
        ("kinds.hen.hover = 'index * 1 m'".into(), "keep it in a field"),
        ("look.sky = 'blue'".into(), "a colour is written `#rgb`"),
        ("kinds.hen.top_speed = '3 m/s'".into(), "already given in this file"),
        ("kinds.café.count = 1".into(), "goes in quotes"),
    ]);
}

#[test]
fn a_step_that_needs_room_in_a_mind_says_so() {
    let world = |room: &str| {
        load(&format!(
            "{FARM}{room}\nmemories.fright = {{}}\nbonds.fields.trust = 0\n{}",
            step("{ remember = 'fright', about = 'self' }, { add = 1, to = 'bond(self).trust' }")
        ))
    };
    let mistakes = world("").err().unwrap().to_string();
    assert!(mistakes.contains("`memories = 8`") && mistakes.contains("`bonds = 8`"), "{mistakes}");
    // A 0 is how a world switches off what it inherits.
    assert!(world("kinds.hen.bonds = 0\nkinds.hen.memories = 0").is_ok());
}

#[test]
fn a_number_out_of_range_names_the_range() {
    assert_refused([
        ("activities.rest.chance = 35", "35 is out of range: it must be from 0 to 1"),
        ("kinds.hen.count = 1_000_000_000_000", "must be from 0 to 4000000"),
        ("kinds.hen.count = -1", "out of range"),
        ("kinds.hen.count = 2.5", "whole number"),
        ("kinds.hen.radius = 'roll(-1 m, 1 m)'", "must be at least 0 m"),
        ("kinds.hen.radius = 'roll(2 m, 1 m)'", "lower end first"),
        ("kinds.hen.fields.x = { type = 'fraction', value = 2 }", "from 0 to 1"),
        ("kinds.hen.fields.x = '1 / 0'", "divides by zero"),
        ("kinds.hen.fields.x = inf", "too large"),
        ("kinds.hen.fields.x = { list = 1000 }", "from 1 to 256"),
        ("dials.x = { value = 3, range = [0, 1] }", "from 0 to 1"),
        ("ground.radius = '0 m'", "out of range"),
    ]);
}

#[test]
fn a_circle_is_named() {
    assert_refused([
        ("kinds.egg.like = 'egg'", "goes round in a circle: egg → egg"),
        ("kinds.hen.derive = { a = 'b + 1', b = 'a' }", "is derived from itself"),
        ("kinds.hen.fields.a = 'a + 1'", "needs its own value"),
        ("kinds.hen.hover = 'altitude + 1 m'", "is derived from itself"),
    ]);
    let text = "kinds.a.like = 'b'\nkinds.b.like = 'c'\nkinds.c.like = 'a'";
    assert!(load(text).err().unwrap().to_string().contains(":3:16: `like` goes round"));
}

#[test]
fn depth_is_refused_however_it_is_built() {
    let nest =
        |open: &str, close: &str| format!("{}1{}", open.repeat(10_000), close.repeat(10_000));
    assert_refused([
        (when(&nest("(", ")")), "nested more than 48 deep"),
        (when(&format!("min({}1) > 0", "boldness, ".repeat(200))), "at most 8"),
        (when("any(hens, where: any(hens, where: any(hens, where: any(hens))))"), "at most 3"),
        (step(&nest("{ steps = ", " }")), "nested"),
        (step(&nest("[", "]")), "nested"),
        (format!("kinds.hen.fields{} = 1", ".a".repeat(10_000)), "nested"),
    ]);
}

#[test]
fn all_mistakes_come_at_once_in_order_and_point_into_their_formulas() {
    let text = "[activities.guard]\nchance = \"0.3 + 0.55 * boldnes\"\nsteps = [{ wait = \"2 m\" }]
[kinds.hen]\ncuont = 3\nfields.boldness = 1\nmind.ladder = [\"guard\", \"nap\"]";
    let mistakes = load(text).err().unwrap();
    let places: Vec<_> = mistakes.iter().map(|mistake| (mistake.line, mistake.column)).collect();
    assert_eq!(places, [(2, 24), (3, 19), (5, 1), (7, 25)], "{mistakes}");
    let first = "test.toml:2:24: nothing is called `boldnes`: did you mean `boldness`?
    2 | chance = \"0.3 + 0.55 * boldnes\"
      |                        ^^^^^^^\n";
    assert!(mistakes.to_string().starts_with(first), "{mistakes}");
}

#[test]
fn a_formula_in_braces_is_refused_where_nothing_would_fill_it_in() {
    let words = "only a sentence fills in `{self}`";
    assert_refused([
        (r#"kinds.hen.fields.line = "'I am {self}'""#, words),
        (
            r#"on.cry = { who = "hens", every = "1 s", steps = { emit = "cry", tell = "{if(boldness > 0, 'a', 'b')} {self}" }, when = "'{self}' == 'x'" }"#,
            words,
        ),
        (r#"actions.cull = { steps = [], confirm = "Really, {self}?" }"#, words),
        (r#"actions.cull = { steps = [], label = "Cull {self}" }"#, words),
        (r#"title = "The farm of {self}""#, words),
    ]);
}

#[test]
fn a_name_that_a_package_has_points_to_that_package() {
    assert_mistake("kinds.ada.like = 'person'", "add \"people\" to `use`");
    assert_mistake("cast.rex.kind = 'creature'", "add \"creatures\" to `use`");
    let waving = "clips.nod.keys = [{ in = '1 s', neck.bend = 9 }]\nkinds.hen.mind.ladder = ['greet']\nactivities.greet.steps.play = 'wave'";
    assert_mistake(waving, "add \"gestures\" to `use`");
}
