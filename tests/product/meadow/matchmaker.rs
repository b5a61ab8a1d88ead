//! Who is cast for each scene, how often, and how it is played.

use super::study::{MEADOW, Moment, STUDY, Study, apart, assert_span};
use crate::observer::assert_near;
use liveling::{Being, Id, Options, World};
use std::collections::HashMap;

/// Steps from one scan to the next, which is 0.8 s.
const SCAN: u64 = 24;

/// When each creature last did these things, in seconds.
#[derive(Default)]
pub struct Notes {
    left_a_scene: HashMap<Id, f64>,
    began_to_dance: HashMap<Id, f64>,
    was_tagged: HashMap<Id, f64>,
}

fn in_scene(one: Being) -> bool {
    one.scene().next().is_some()
}

fn free(one: Being) -> bool {
    one.number("rested") == Some(1.0)
}

fn playful(one: Being) -> bool {
    free(one) && one.kind() != "crab" && one.number("playfulness").unwrap() > 0.35
}

fn pairs<'a>(all: &[Being<'a>]) -> impl Iterator<Item = (Being<'a>, Being<'a>)> {
    (0..all.len()).flat_map(move |at| all[..at].iter().map(move |&other| (all[at], other)))
}

fn all_within(all: &[Being], range: f32) -> bool {
    pairs(all).all(|(one, other)| apart(one, other) <= range)
}

fn scan(moment: &Moment, study: &mut Study) {
    let [dances, greetings, games] = ["dance", "greet", "tag"].map(|name| {
        let casts = moment.events(name).map(|who| who.iter().map(|&id| moment.was(id)).collect());
        casts.collect::<Vec<Vec<_>>>()
    });
    let most = dances.len().max(greetings.len()).max(games.len());
    let on_time = moment.before.steps().is_multiple_of(SCAN);
    study.rule("at most one of each in a scan, and none between", most <= usize::from(on_time));
    if !on_time {
        return;
    }
    for pose_cache in &dances {
        let wisps = pose_cache.iter().all(|&one| one.kind() == "wisp" && !in_scene(one));
        study.rule("dancers are wisps within 6 m", wisps && all_within(pose_cache, 6.0));
        study.sample("troupe", pose_cache.len() as f64);
        study.sample(
            "dancers on cooldown",
            pose_cache.iter().filter(|&&one| !free(one)).count() as f64,
        );
    }
    for pair in &greetings {
        study.rule("two who are free greet", pair.len() == 2 && pair.iter().copied().all(free));
        study.sample("greeting's gap", apart(pair[0], pair[1]));
    }
    for players in &games {
        let fit = players.iter().copied().all(playful) && all_within(players, 5.5);
        study.rule("players are free, playful and within 5.5 m", fit);
        study.sample("players", players.len() as f64);
    }

    let wisps: Vec<_> = moment.kind("wisp").filter(|&one| !in_scene(one)).collect();
    let has_troupe = |lead: Being| {
        let mut nearest = wisps.clone();
        nearest.sort_by(|&one, &other| apart(lead, one).total_cmp(&apart(lead, other)));
        free(lead) && nearest.len() >= 3 && all_within(&nearest[..3], 6.0)
    };
    if wisps.iter().copied().any(has_troupe) {
        study.trial("dance", false, 0.085, !dances.is_empty());
    }

    // Each scene casts from those whom the scenes before it have left.
    let mut left: Vec<_> = moment.before.beings().filter(|&one| free(one)).collect();
    left.retain(|one| !dances.iter().flatten().any(|dancer| dancer.id() == one.id()));
    let near = pairs(&left).filter(|&(one, other)| (0.4..=2.4).contains(&apart(one, other)));
    let sociability = |one: Being| one.number("sociability").unwrap();
    let misses =
        near.map(|(one, other)| 1.0 - 0.14 * (sociability(one) + sociability(other)) / 2.0);
    let chance = 1.0 - misses.product::<f64>();
    study.trial("greet", chance > 0.15, chance, !greetings.is_empty());

    left.retain(|&one| playful(one) && !greetings.iter().flatten().any(|g| g.id() == one.id()));
    if pairs(&left).any(|(one, other)| apart(one, other) <= 5.5) {
        study.trial("tag", false, 0.16, !games.is_empty());
    }
}

impl Notes {
    pub fn watch(&mut self, moment: &Moment, study: &mut Study) {
        scan(moment, study);
        let now = moment.before.time();
        for &dancer in moment.events("dance").flatten() {
            self.began_to_dance.insert(dancer, moment.after.time());
        }
        for who in moment.events("tagged") {
            study.sample("reach of a tag", apart(moment.was(who[0]), moment.was(who[1])));
            if let Some(then) = self.was_tagged.get(&who[0]) {
                study.sample("time as chaser", now - then);
            }
            self.was_tagged.insert(who[1], now);
        }
        for (was, is) in moment.before.beings().zip(moment.after.beings()) {
            match (in_scene(was), in_scene(is)) {
                (true, false) => _ = self.left_a_scene.insert(is.id(), now),
                (false, true) => _ = self.left_a_scene.remove(&is.id()),
                (true, true)
                    if is.activity() == Some("dance")
                        && was.velocity()[1] <= 0.0
                        && is.velocity()[1] > 0.0 =>
                {
                    let late = (now - self.began_to_dance[&is.id()] + 1e-3) % 0.72;
                    study.rule("a hop is in the first step of a beat", late < 1.0 / 30.0);
                }
                _ => {}
            }
            // Cooldowns are seen to a fifth of a second, which saves time.
            if moment.after.steps().is_multiple_of(6)
                && let Some(then) = self.left_a_scene.get(&is.id()).filter(|_| free(is))
            {
                study.sample("cooldown", moment.after.time() - then);
                self.left_a_scene.remove(&is.id());
            }
        }
    }
}

/// The study's samples, and those of first scans in a crowd, where the rare ends of a range are common.
fn with_crowds(name: &'static str) -> Vec<f64> {
    let crowded = liveling::load_text("crowded", &format!("{MEADOW}\nkinds.wisp.count = 100"));
    let (crowded, mut study) = (crowded.unwrap(), Study::default());
    for seed in 0..200 {
        let spawn = || World::spawn(crowded.clone(), Options::default().with_seed(seed));
        let (before, mut after) = (spawn().unwrap(), spawn().unwrap());
        after.step();
        scan(&Moment { before: &before, after: &after }, &mut study);
    }
    [STUDY.samples(name), study.samples(name)].concat()
}

#[test]
fn each_scene_is_cast_with_its_chance() {
    STUDY.assert_kept("at most one of each in a scan, and none between");
    ["dance", "greet", "tag"].iter().for_each(|scene| STUDY.assert_chance(scene));
}

#[test]
fn three_to_six_wisps_dance_on_one_beat_and_recruits_need_not_be_rested() {
    STUDY.assert_kept("dancers are wisps within 6 m");
    STUDY.assert_kept("a hop is in the first step of a beat");
    assert_span("troupe", &with_crowds("troupe"), [3.0, 6.0], 0.0);
    assert!(STUDY.samples("dancers on cooldown").iter().any(|&count| count > 0.0));
}

#[test]
fn two_who_are_free_and_near_greet() {
    STUDY.assert_kept("two who are free greet");
    assert_span("gap", &with_crowds("greeting's gap"), [0.4, 2.4], 1e-6);
}

#[test]
fn two_to_four_play_tag_and_a_touch_swaps_the_chaser_with_no_tagging_back() {
    STUDY.assert_kept("players are free, playful and within 5.5 m");
    assert_span("players", STUDY.samples("players"), [2.0, 4.0], 0.0);
    assert!(STUDY.samples("reach of a tag").iter().all(|&reach| reach < 0.9));
    let quickest = STUDY.samples("time as chaser").iter().copied().fold(f64::MAX, f64::min);
    assert!((1.0..2.0).contains(&quickest), "{quickest}");
}

#[test]
fn a_cooldown_lasts_ten_to_twenty_eight_seconds() {
    let cooldowns = STUDY.samples("cooldown");
    assert_span("cooldown", cooldowns, [10.0, 28.0], 0.25);
    assert_near(cooldowns.iter().sum::<f64>() / cooldowns.len() as f64, 19.0, 0.5);
}
