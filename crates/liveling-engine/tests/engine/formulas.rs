//! What each operator, function and search gives.

use crate::harness::{field, spawn};
use crate::observer::assert_near;

const FARM: &str = r#"
    dials.pull = { value = "2 m/s", range = ["0 m/s", "5 m/s"] }
    kinds.hen.fields = { eggs = 0, mate = { type = "hen" } }
    kinds.bantam.like = "hen"
    kinds.fox = { plural = "foxes" }
    [cast]
    bea = { kind = "hen", at = [3, 4], fields.eggs = 2 }
    cleo = { kind = "hen", at = [-6, 0], fields.eggs = 7 }
    dot = { kind = "bantam", at = [0, -10], fields.eggs = 3 }
    [cast.ada]
    kind = "hen"
    at = [0, 0]
    facing = "bea"
    radius = "20 cm"
    top_speed = "36 km/h"
    fields.lucky = { list = 4, value = [3, 5, 8] }
    fields.hatched = 2026-03-01T06:00:00+01:00
"#;

/// Each formula, asked by ada, reads as its text.
#[track_caller]
fn assert_gives(cases: &[(&str, &str)]) {
    let answer = |formula| field(&spawn(&format!("{FARM}derive.x = \"{formula}\"")), "ada", "x");
    let answers: Vec<_> = cases.iter().map(|case| (case.0, answer(case.0), case.1)).collect();
    let wrong: Vec<_> = answers.iter().filter(|(_, answer, expected)| answer != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn operators_carry_units() {
    assert_gives(&[
        ("1 + 2 * 3 - 8 / 4", "5"),
        ("-2 ^ 2", "-4"),
        ("(3 m) ^ 2", "9 m^2"),
        ("1 km + 50 cm - 500 mm", "1000 m"),
        ("pull * 1 min", "120 m"),
        ("2 kg / 500 ms", "4 kg/s"),
        ("1 day / 1 h", "24"),
        ("2 Hz * 3 s", "6"),
        ("1 turn / 90 deg", "4"),
        ("50% * 3 m", "1.5 m"),
        ("bea.position * 2 - [1, 1]", "[5 m, 7 m]"),
        ("-bea.position / 2 s", "[-1.5 m/s, -2 m/s]"),
        ("[1 m, 9 m, 2 m].z", "2 m"),
        ("hatched + 1 day", "2026-03-02T05:00:00Z"),
        ("(hatched + 2 h) - hatched", "7200 s"),
    ]);
}

#[test]
fn conditions_compare_and_combine() {
    assert_gives(&[
        ("1 < 2 and 2 <= 2 and 3 > 2 and 3 >= 3 and 1 != 2 and 1 m == 100 cm", "yes"),
        ("not (eggs > 0 or false)", "yes"),
        ("dot is hen and dot is bantam and bea is not [bantam, fox]", "yes"),
        ("5 in lucky", "yes"),
        ("4 in lucky", "no"),
        ("dot.kind == bantam", "yes"),
        ("'a' == 'b'", "no"),
        ("if(eggs == 0, 'bare', 'full')", "bare"),
        ("position + [0, 0] == if(eggs == 0, [0, 0], [1, 1])", "yes"),
    ]);
}

#[test]
fn none_passes_through_arithmetic_and_or_replaces_it() {
    assert_gives(&[
        ("mate.eggs + 1", "none"),
        ("1 / eggs", "none"),
        ("sqrt(eggs - 1)", "none"),
        ("exp(1000 + eggs)", "none"),
        ("distance(self, mate)", "none"),
        ("mate.eggs > 0 or mate.eggs <= 0", "no"),
        ("mate == none", "yes"),
        ("mate.eggs or 4", "4"),
        ("mate or bea", "bea"),
        ("mate or centre", "[0 m, 0 m]"),
        ("if(eggs == 0, 0, none)", "0"),
    ]);
}

#[test]
fn functions_of_numbers() {
    assert_gives(&[
        ("abs(-2 m)", "2 m"),
        ("min(4, 2, 3)", "2"),
        ("max(0, -1 s, 2 s)", "2 s"),
        ("clamp(7, 0, 5)", "5"),
        ("mod(-1, 3)", "2"),
        ("floor(-1.5)", "-2"),
        ("round(2.5)", "3"),
        ("sqrt(9 m^2)", "3 m"),
        ("sin(30 deg)", "0.5"),
        ("cos(60 deg)", "0.5"),
        ("ln(exp(2))", "2"),
        ("smoothstep(1 m, 0 m, 4 m)", "0.156"),
        ("mix(2 s, 4 s, 25%)", "2.5 s"),
    ]);
}

#[test]
fn functions_of_points_and_colours() {
    assert_gives(&[
        ("distance(self, bea)", "5 m"),
        ("direction(self, bea)", "[0.6, 0.8]"),
        ("direction(45 deg)", "[0.707, 0.707]"),
        ("length(bea.position)", "5 m"),
        ("angle(dot.position) / 1 deg", "-90"),
        ("rotate(bea.position, 90 deg)", "[-4 m, 3 m]"),
        ("vector(1 m, eggs * 1 m)", "[1 m, 0 m]"),
        ("mix(self, bea, 0.5)", "[1.5 m, 2 m]"),
        ("rgb(255, 128, 0)", "#ff8000"),
        ("mix(#f00, #00f, 1)", "#0000ff"),
        ("shift(#f00, hue: 120 deg)", "#00ff00"),
    ]);
}

#[test]
fn searches_leave_out_the_asker_and_take_in_kinds_that_are_alike() {
    assert_gives(&[
        ("count(hens)", "3"),
        ("count(hens, within: 6 m)", "2"),
        ("count([bantams, foxes])", "1"),
        ("nearest(hens)", "bea"),
        ("nearest(hens, to: [0, -9])", "dot"),
        ("nearest(hens, where: it.eggs > 2)", "cleo"),
        ("nearest(hens, within: 4 m)", "none"),
        ("best(hens, by: it.eggs)", "cleo"),
        ("first(hens)", "bea"),
        ("nth(hens, 4)", "cleo"),
        ("nth(lucky, -1)", "8"),
        ("any(foxes)", "no"),
        ("sum(hens, of: it.eggs)", "12"),
        ("mean(lucky, it)", "5.33"),
        ("mean(hens, it.position)", "[-1 m, -2 m]"),
        ("mean(foxes, 1)", "none"),
        ("count(hens, as: h, where: any(hens, where: it.eggs > h.eggs))", "2"),
    ]);
}

#[test]
fn every_being_has_its_properties() {
    assert_gives(&[
        ("heading", "[0.6, 0.8]"),
        ("radius", "0.2 m"),
        ("top_speed", "10 m/s"),
        ("speed + climb + length(velocity) + altitude * turning", "0 m/s"),
        ("free and not busy and not holding and not holder", "yes"),
        ("kind", "hen"),
        ("extent", "[40 m, 40 m]"),
        ("time", "0 s"),
    ]);
}

#[test]
fn rolls_have_their_range_mean_and_spread() {
    for (formula, [low, high], mean, variance) in [
        ("roll(2, 4)", [2.0, 4.0], 3.0, 1.0 / 3.0),
        ("bell(2, 4)", [2.0, 4.0], 3.0, 1.0 / 9.0),
        ("whole(1, 6)", [1.0, 6.0], 3.5, 35.0 / 12.0),
        ("if(chance(0.2), 1, 0)", [0.0, 1.0], 0.2, 0.16),
        ("one_of(0, 1, 5)", [0.0, 5.0], 2.0, 14.0 / 3.0),
        ("roll(0, 1) - roll(0, 1)", [-1.0, 1.0], 0.0, 1.0 / 6.0),
        ("noise(index * 1.37, index * 0.61, 0.5)", [0.0, 1.0], 0.5, 1.0 / 12.0),
        ("(length(around(centre, 1 m, 3 m)) / 1 m) ^ 2", [0.999, 9.001], 5.0, 16.0 / 3.0),
        ("(length(anywhere()) / 20 m) ^ 2", [0.0, 1.0], 0.5, 1.0 / 12.0),
    ] {
        let world = spawn(&format!("kinds.hen = {{ count = 10000, fields.x = \"{formula}\" }}"));
        let rolls: Vec<_> = world.beings().map(|hen| hen.number("x").unwrap()).collect();
        assert!(rolls.iter().all(|roll| (low..=high).contains(roll)), "{formula}");
        assert_near(rolls.iter().sum::<f64>() / 1e4, mean, 0.04 * f64::sqrt(variance));
        let spread = rolls.iter().map(|roll| (roll - mean) * (roll - mean)).sum::<f64>() / 1e4;
        assert_near(spread / variance, 1.0, 0.08);
    }
}

#[test]
fn doubled_braces_stand_for_themselves_and_so_do_those_round_no_formula() {
    let mut world = crate::harness::spawn(
        r#"
        cast.ada = { kind = "hen" }
        kinds.hen.fields = { form = "'Dear {{name}}'", face = "'{o,o} {'" }
        on.say = { who = "hens", event = "created", steps = { emit = "say", tell = "{{self}} is {self}: {form} {face}" } }
        "#,
    );
    world.step();
    assert_eq!(world.events().last().unwrap().text(), "{self} is ada: Dear {name} {o,o} {");
}
