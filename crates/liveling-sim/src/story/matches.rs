//! The stories that each being is partway through, and those that it has been in.

use super::{Cast, MOST_BEATS, MOST_VARIABLES, Plot};
use crate::world::{Blank, Trimmed};
use liveling_formula::{Id, Row, Tick, Value};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// How many unfinished stories one being can be the hero of.
const MOST_OPEN: usize = 5;
/// How many stories a biography holds.
const MOST_TOLD: usize = 4;

/// A match of a plot, in part or in whole.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Match {
    plot: u8,
    /// How many of its beats have happened.
    stage: u8,
    /// For each of those, in four bits, which of its events it was.
    choices: u16,
    began: Tick,
    /// Steps from the first beat to each later one.
    delays: [u32; MOST_BEATS - 1],
    pub(super) cast: Cast,
}

impl Match {
    /// One in which nothing has happened yet.
    pub(super) fn about(hero: Id, index: u8, plot: &Plot, now: Tick) -> Self {
        let mut cast = [Value::NONE; MOST_VARIABLES];
        cast[plot.hero] = hero.into();
        Self { plot: index, stage: 0, choices: 0, began: now, delays: Default::default(), cast }
    }

    /// With its next beat.
    pub(super) fn advanced(mut self, (choice, cast): (u8, Cast), now: Tick) -> Self {
        if let Some(beat) = self.stage().checked_sub(1) {
            self.delays[beat] = now.0.saturating_sub(self.began.0) as u32;
        }
        let choices = self.choices | u16::from(choice) << (4 * self.stage);
        Self { stage: self.stage + 1, choices, cast, ..self }
    }

    pub(super) fn plot(&self) -> usize {
        self.plot.into()
    }

    pub(super) fn stage(&self) -> usize {
        self.stage.into()
    }

    pub(super) fn choice(&self, beat: usize) -> usize {
        (self.choices >> (4 * beat) & 15).into()
    }

    pub(super) fn time_of(&self, beat: usize) -> Tick {
        let delay = beat.checked_sub(1).map_or(0, |later| self.delays[later]);
        Tick(self.began.0.saturating_add(delay.into()))
    }

    pub(super) fn latest(&self) -> Tick {
        self.time_of(self.stage().saturating_sub(1))
    }

    /// Its hero, and then the others.
    pub(super) fn who(&self, plot: &Plot) -> impl Iterator<Item = Id> {
        let others = (0..MOST_VARIABLES).filter(|&variable| variable != plot.hero);
        [plot.hero].into_iter().chain(others).filter_map(|variable| self.cast[variable].id())
    }

    /// Whether it could have come from this plot, as a whole story or as part of one.
    fn is_of(&self, plot: &Plot, whole: bool) -> bool {
        let (beats, stage) = (&plot.beats, self.stage());
        let known = |beat: usize| self.choice(beat) < beats[beat].pattern.events.len();
        (if whole { stage == beats.len() } else { (1..beats.len()).contains(&stage) })
            && (0..stage).all(known)
    }
}

/// One being's matches, each list from the oldest to the newest.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Matches {
    pub open: Vec<Match>,
    pub told: Vec<Match>,
}

impl Blank for Matches {
    fn is_blank(&self) -> bool {
        self.open.is_empty() && self.told.is_empty()
    }
}

impl Matches {
    pub fn keep_open(&mut self, story_match: Match, plot: &Plot) {
        // Of two that wait for just the same thing, the one with more time left is enough.
        let same = |other: &Match| {
            (other.plot, other.stage, other.cast)
                == (story_match.plot, story_match.stage, story_match.cast)
        };
        if plot.beats[story_match.stage()].after == 0.0
            && let Some(twin) = self.open.iter().position(same)
        {
            if self.open[twin].began > story_match.began {
                return;
            }
            self.open.remove(twin);
        }
        admit(&mut self.open, story_match, MOST_OPEN);
    }

    /// The last telling of a story stays for as long as it `is_cooling_down`, even past the limit.
    pub fn keep_told(&mut self, story_match: Match, is_cooling_down: impl Fn(&Match) -> bool) {
        while self.told.len() >= MOST_TOLD {
            let all = || self.told.iter().chain([&story_match]);
            let kin = |one: &Match| all().filter(|other| other.plot == one.plot).count();
            let spare = self.told.iter().enumerate();
            let spare = spare.filter(|(_, one)| kin(one) > 1 || !is_cooling_down(one));
            let Some((at, _)) = spare.min_by_key(|(_, one)| Reverse(kin(one))) else { break };
            self.told.remove(at);
        }
        self.told.reserve_exact(1);
        self.told.push(story_match);
    }
}

/// Adds to a list, which if it is full loses one of the plot that it has most of: the least
/// advanced, and of those the oldest. So a common story never crowds out a rare one.
fn admit(list: &mut Vec<Match>, story_match: Match, room: usize) {
    if list.len() >= room {
        let all = || list.iter().chain([&story_match]);
        let spare = |(_, one): &(usize, &Match)| {
            let kin = all().filter(|other| other.plot == one.plot).count();
            (Reverse(kin), if kin > 1 { one.stage } else { 0 })
        };
        match all().enumerate().min_by_key(spare).map(|(at, _)| at).filter(|&at| at < list.len()) {
            Some(at) => drop(list.remove(at)),
            None => return,
        }
    }
    list.reserve_exact(1);
    list.push(story_match);
}

/// Saves hold it with its field names as their keys, so those and the ones inside never change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoryMatches {
    /// The shape of each plot that its threads refer to.
    shapes: Vec<u64>,
    rows: Trimmed<Matches>,
}

/// A story, whole or in part, whose plot an edit has taken away.
#[derive(Clone)]
pub struct LostMatch {
    shape: u64,
    story_match: Match,
    told: bool,
}

impl StoryMatches {
    /// A row's stories whose plots the `other` list of matches lacks.
    pub fn strays(&self, row: Row, other: &Self) -> impl Iterator<Item = LostMatch> {
        let lists = [(&self.rows[row].open, false), (&self.rows[row].told, true)].into_iter();
        let threads =
            lists.flat_map(|(list, told)| list.iter().map(move |&story_match| (story_match, told)));
        let all = threads.filter_map(|(story_match, told)| {
            Some(LostMatch { shape: *self.shapes.get(story_match.plot())?, story_match, told })
        });
        all.filter(|stray| !other.shapes.contains(&stray.shape))
    }

    /// Says whether the row had room for it.
    pub fn put_back(
        &mut self,
        row: Row,
        &LostMatch { shape, story_match, told }: &LostMatch,
    ) -> bool {
        let at = self.shapes.iter().position(|&known| known == shape).unwrap_or(self.shapes.len());
        let Matches { open, told: biography } = &mut self.rows[row];
        let (list, room) = if told { (biography, MOST_TOLD) } else { (open, MOST_OPEN) };
        let Some(plot) = u8::try_from(at).ok().filter(|_| list.len() < room) else { return false };
        list.insert(0, Match { plot, ..story_match });
        self.shapes.extend((at == self.shapes.len()).then_some(shape));
        true
    }

    /// Whether it is that of a world with no stories.
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    pub fn clear(&mut self, row: Row) {
        self.rows.kept_mut(row).map(std::mem::take);
    }

    /// How many stories there are in all biographies.
    pub fn told_count(&self) -> usize {
        self.rows.iter().map(|matches| matches.told.len()).sum()
    }

    pub(super) fn of(&mut self, row: Row) -> &mut Matches {
        &mut self.rows[row]
    }

    pub(super) fn told(&self, row: Row) -> &[Match] {
        &self.rows[row].told
    }

    /// Fits it to these plots, which may have been edited since it was saved. It loses the matches
    /// of a plot that has gone or has changed its shape.
    pub fn align(&mut self, plots: &[Plot]) {
        let shapes = std::mem::replace(&mut self.shapes, plots.iter().map(|p| p.shape).collect());
        let moved = |shape: &u64| plots.iter().position(|plot| plot.shape == *shape);
        let moved: Vec<_> = shapes.iter().map(moved).collect();
        for Matches { open, told } in self.rows.all_kept_mut() {
            for (list, whole) in [(open, false), (told, true)] {
                list.retain_mut(|story_match| {
                    let Some(&Some(index)) = moved.get(story_match.plot()) else { return false };
                    story_match.plot = index as u8;
                    story_match.is_of(&plots[index], whole)
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn story_match(plot: u8, stage: u8, began: u64) -> Match {
        let (delays, cast) = (Default::default(), [Value::NONE; MOST_VARIABLES]);
        Match { plot, stage, choices: 0, began: Tick(began), delays, cast }
    }

    #[test]
    fn a_being_costs_at_most_552_bytes_however_much_happens() {
        let mut matches = Matches::default();
        for time in 0..1000 {
            admit(&mut matches.open, story_match(time as u8, 1, time), MOST_OPEN);
            matches.keep_told(story_match(time as u8, 2, time), |_| false);
        }
        let threads = matches.open.capacity() + matches.told.capacity();
        assert!(size_of::<Matches>() + threads * size_of::<Match>() <= 552);
    }

    #[test]
    fn a_full_list_loses_the_least_advanced_of_its_commonest_plot() {
        let mut list = vec![
            story_match(0, 1, 0),
            story_match(1, 2, 1),
            story_match(1, 1, 2),
            story_match(1, 1, 3),
        ];
        admit(&mut list, story_match(2, 1, 4), 4);
        assert_eq!(
            list.iter().map(|story_match| story_match.began.0).collect::<Vec<_>>(),
            [0, 1, 3, 4]
        );
    }
}
