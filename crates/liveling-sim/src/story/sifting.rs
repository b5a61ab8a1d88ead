//! Finds stories among the events, as they happen.
//!
//! A match is kept with its hero, who is a party to every event that can advance or spoil it. So an
//! event costs a look at its own parties' few matches, however large the world.

use super::{Match, Plot};
use crate::world::WorldMut;
use liveling_formula::{Id, Row, Symbol};
use smallvec::SmallVec;

/// The matches that one event has brought further.
type Advanced = SmallVec<[Match; 6]>;

/// Takes in the events since it was last called.
pub(crate) fn sift(world: &mut WorldMut) {
    if world.rules.plots.is_empty() {
        return;
    }
    let rules = world.rules;
    while let Some((name, who)) = world.event_log.next_to_sift() {
        let concerned = &rules.plots_of_event[name.index()];
        if concerned.is_empty() {
            continue;
        }
        let who = SmallVec::<[Id; 8]>::from_slice(who);
        for &index in concerned {
            for (place, &hero) in who.iter().enumerate() {
                if let Some(row) = world.row(hero).filter(|_| !who[..place].contains(&hero)) {
                    follow(world, row, (index, &rules.plots[usize::from(index)]), name, &who);
                }
            }
        }
    }
}

/// Applies one event to the matches of one plot that are about one being.
fn follow(world: &mut WorldMut, row: Row, (index, plot): (u8, &Plot), name: Symbol, who: &[Id]) {
    let (now, mut advanced) = (world.now(), Advanced::new());
    let mut open = Advanced::from_slice(&world.state.stories.of(row).open);
    let scope = world.scope(row);
    let mut advance = |story_match: &Match| {
        let beat = Some(&plot.beats[story_match.stage()]);
        let beat = beat.filter(|beat| now >= story_match.latest().after(beat.after))?;
        let fit = beat.pattern.fit(&scope, name, who, story_match.cast)?;
        advanced.push(story_match.advanced(fit, now));
        Some(fit.1)
    };
    open.retain(|story_match| {
        let expired =
            now > story_match.time_of(0).after(world.rules.plots[story_match.plot()].within);
        if expired || story_match.plot() != usize::from(index) {
            return !expired;
        }
        // One that has gained a member stays as it was too, to wait for another in that part.
        let outgrown = advance(story_match) == Some(story_match.cast);
        let mut spoilers = plot.spoilers.iter().filter(|spoiler| spoiler.0 <= story_match.stage());
        !outgrown
            && spoilers
                .all(|(_, spoiler)| spoiler.fit(&scope, name, who, story_match.cast).is_none())
    });
    advance(&Match::about(world.id(row), index, plot, now));

    let matches = world.state.stories.of(row);
    matches.open.clear();
    matches.open.extend(open);
    let is_whole = |story_match: &Match| story_match.stage() == plot.beats.len();
    for &story_match in advanced.iter().filter(|story_match| !is_whole(story_match)) {
        matches.keep_open(story_match, plot);
    }
    if let Some(&story) = advanced.iter().find(|story_match| is_whole(story_match)) {
        conclude(world, row, story, plot);
    }
}

fn conclude(world: &mut WorldMut, hero: Row, story: Match, plot: &Plot) {
    let (plots, now) = (&world.rules.plots, world.now());
    let matches = world.state.stories.of(hero);
    // Other beginnings with the same beings would only tell it over again.
    matches.open.retain(|story_match| {
        let mut parts = story_match.cast.iter().zip(story.cast);
        story_match.plot() != story.plot()
            || parts.any(|(&one, told)| !one.is_none() && one != told)
    });
    let is_recent = |told: &Match| now <= told.latest().after(plots[told.plot()].cooldown);
    if matches.told.iter().any(|told| told.plot() == story.plot() && is_recent(told)) {
        return;
    }
    for id in story.who(plot) {
        if let Some(row) = world.row(id) {
            world.state.stories.of(row).keep_told(story, is_recent);
        }
    }
    world.event_log.record_story(plot, story);
}
