//! Each decision against the ladder: which rungs were open, and how often each then fires.

use super::study::{Moment, STUDY, Study, apart, spot};
use crate::observer::distance;
use liveling::Being;

const RUNGS: [&str; 9] =
    ["carry_home", "put_down", "guard", "drink", "fetch", "chase", "steal", "wander", "idle"];

/// The chance of a rung, and whether the trait behind it is in its upper half. Nothing if another
/// creature may have claimed the pebble, which cannot be seen from outside.
fn chance(rung: &str, one: Being, moment: &Moment) -> Option<(f64, bool)> {
    let (crab, pip) = (one.kind() == "crab", one.kind() == "pip");
    let number = |field| one.number(field).unwrap();
    let by_trait = |base, slope, field| Some((base + slope * number(field), number(field) > 0.55));
    let unclaimed = |chance| {
        let rival = |other: Being| other.id() != one.id() && other.activity() == Some(rung);
        let mut others = moment.before.beings().chain(moment.after.beings());
        (!others.any(rival)).then_some((chance, false))
    };
    let hoarded = |pebble: Being| pebble.reference("den").is_some();
    let loose = |pebble: Being| !hoarded(pebble) && pebble.holder().is_none();
    let intruded = || {
        let den = one.reference("den").unwrap();
        let doorstep = [0, 1, 2].map(|axis| spot(den)[axis] + 1.6 * den.heading()[axis]);
        let near = |other: &Being| distance(spot(*other), doorstep) <= 2.7;
        moment.before.beings().filter(near).any(|other| other.kind() != "crab")
    };
    let tempted = || {
        let near = moment.kind("butterfly").filter(|&fly| apart(one, fly) <= 8.0);
        let nearest = near.min_by(|&a, &b| apart(one, a).total_cmp(&apart(one, b)));
        nearest.is_some_and(|fly| fly.position()[1] < 0.85)
    };
    let due = || moment.before.time() >= number("next_raid");
    match rung {
        "carry_home" if crab && one.holding().is_some() => Some((1.0, false)),
        "put_down" if one.holding().is_some() => Some((1.0, false)),
        "guard" if crab && intruded() => by_trait(0.3, 0.55, "boldness"),
        "drink" if number("thirst") >= 1.0 => Some((1.0, false)),
        "fetch" if crab && moment.kind("pebble").any(loose) => unclaimed(0.55),
        "chase" if pip && tempted() => by_trait(0.0, 0.5, "playfulness"),
        "steal" if pip && due() && moment.kind("pebble").any(hoarded) => unclaimed(0.35),
        "wander" => by_trait(0.32, 0.45, "energy"),
        "idle" => Some((1.0, false)),
        _ => Some((0.0, false)),
    }
}

pub fn watch(moment: &Moment, study: &mut Study) {
    for event in moment.after.events() {
        study.rule("each decision has its sentence", !event.text().contains(": "));
        let Some(chosen) = RUNGS.iter().position(|&rung| rung == event.name()) else { continue };
        for (index, &rung) in RUNGS[..=chosen].iter().enumerate() {
            match chance(rung, moment.was(event.who()[0]), moment) {
                Some((0.0, _)) => study.rule("a closed rung never fires", index != chosen),
                Some((1.0, _)) => study.rule("a certain rung always fires", index == chosen),
                Some((chance, upper)) => study.trial(rung, upper, chance, index == chosen),
                None => {}
            }
        }
    }
}

#[test]
fn the_first_rung_that_fires_wins_and_is_told() {
    STUDY.assert_kept("a closed rung never fires");
    STUDY.assert_kept("a certain rung always fires");
    STUDY.assert_kept("each decision has its sentence");
}

#[test]
fn each_rung_fires_with_its_chance() {
    ["guard", "fetch", "chase", "steal", "wander"]
        .iter()
        .for_each(|rung| STUDY.assert_chance(rung));
}
