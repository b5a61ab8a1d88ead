//! What holds at every step: the pebbles, and who is startled.

use super::study::{Moment, STUDY, Study, apart, assert_span, spot};
use crate::observer::distance;
use liveling::{Being, Id};
use std::collections::HashMap;

/// Where each pebble that is being carried was picked up.
#[derive(Default)]
pub struct Notes(HashMap<Id, [f32; 3]>);

fn runs(one: Being) -> bool {
    // Nobody's top speed is under 2.5 m/s × 0.85.
    let top = || one.number("species_speed").unwrap() * one.number("hurry").unwrap();
    one.speed() > 1.5 && f64::from(one.speed()) > 0.72 * top()
}

fn watch_startles(moment: &Moment, study: &mut Study) {
    for who in moment.events("startle") {
        let (one, runner) = (moment.was(who[0]), moment.was(who[1]));
        let began = |event: liveling::Event| {
            !["idle", "startle"].contains(&event.name()) && event.who()[0] == who[0]
        };
        let idle = one.activity() == Some("idle") && !moment.after.events().any(began);
        study.rule("only a runner startles, and only the idle", idle && runs(runner));
        study.sample("startled from", apart(one, runner));
    }
    if moment.before.steps().is_multiple_of(3) {
        for runner in moment.before.beings().filter(|&one| runs(one)) {
            let passed = |one: &Being| one.id() != runner.id() && apart(*one, runner) < 1.349;
            for one in
                moment.before.beings().filter(|one| one.activity() == Some("idle")).filter(passed)
            {
                study.rule(
                    "nobody idles beside a runner",
                    moment.is(one.id()).activity() != Some("idle"),
                );
            }
        }
    }
}

impl Notes {
    pub fn watch(&mut self, moment: &Moment, study: &mut Study) {
        watch_startles(moment, study);
        for was in moment.kind("pebble") {
            let is = moment.is(was.id());
            match (was.holder(), is.holder()) {
                (None, Some(_)) => _ = self.0.insert(is.id(), spot(was)),
                (Some(holder), None) => {
                    if moment.is(holder).activity() == Some("steal") {
                        study.sample("stolen over", distance(self.0[&is.id()], spot(is)));
                        study.sample("hidden at", distance(spot(is), [0.0; 3]));
                    }
                    let den = is.reference("den").map(|den| apart(den, is));
                    let own = moment.is(holder).reference("den").map(|den| apart(den, is));
                    study.rule("only a crab hoards, at its den", den == own && den < Some(2.5));
                }
                _ => {}
            }
        }
    }
}

#[test]
fn only_a_crab_hoards_and_only_at_its_den() {
    STUDY.assert_kept("only a crab hoards, at its den");
}

#[test]
fn a_stolen_pebble_is_dropped_nine_to_fourteen_metres_off_and_within_seventeen_of_the_centre() {
    assert_span("stolen over", STUDY.samples("stolen over"), [9.0, 14.0], 1e-4);
    assert!(STUDY.samples("hidden at").iter().all(|&out| out <= 17.0));
}

#[test]
fn an_idle_creature_starts_when_a_runner_comes_near() {
    STUDY.assert_kept("only a runner startles, and only the idle");
    STUDY.assert_kept("nobody idles beside a runner");
    let furthest = STUDY.samples("startled from").iter().copied().fold(0.0, f64::max);
    assert!((1.33..=1.3501).contains(&furthest), "{furthest}");
}
