//! Finds stories among the events, as they happen.
//!
//! A match is kept with its hero, who is a party to every event that can advance or spoil it. So an
//! event costs a look at its own parties' few matches, however large the world.

use super::{Plot, Thread};
use crate::formula::Symbol;
use crate::world::{Id, Row, World};
use smallvec::SmallVec;

/// The matches that one event has brought further.
type Advanced = SmallVec<[Thread; 6]>;

impl World {
    /// Takes in the events since it was last called.
    pub(crate) fn sift(&mut self) {
        if self.rules.plots.is_empty() {
            return;
        }
        let rules = self.rules.clone();
        while let Some((name, who)) = self.chronicle.next_to_sift() {
            let concerned = &rules.plots_of_event[name.index()];
            if concerned.is_empty() {
                continue;
            }
            let who = SmallVec::<[Id; 8]>::from_slice(who);
            for &index in concerned {
                for (place, &hero) in who.iter().enumerate() {
                    if let Some(row) = self.row(hero).filter(|_| !who[..place].contains(&hero)) {
                        self.follow(row, (index, &rules.plots[usize::from(index)]), name, &who);
                    }
                }
            }
        }
    }

    /// Applies one event to the matches of one plot that are about one being.
    fn follow(&mut self, row: Row, (index, plot): (u8, &Plot), name: Symbol, who: &[Id]) {
        let (now, mut advanced) = (self.now(), Advanced::new());
        let mut open = std::mem::take(&mut self.state.stories.of(row).open);
        let scope = self.scope(row);
        let mut advance = |thread: &Thread| {
            let beat = Some(&plot.beats[thread.stage()]);
            let beat = beat.filter(|beat| now >= thread.latest().after(beat.after))?;
            let fit = beat.pattern.fit(&scope, name, who, thread.cast)?;
            advanced.push(thread.advanced(fit, now));
            Some(fit.1)
        };
        open.retain(|thread| {
            let expired = now > thread.time_of(0).after(self.rules.plots[thread.plot()].within);
            if expired || thread.plot() != usize::from(index) {
                return !expired;
            }
            // One that has gained a member stays as it was too, to wait for another in that part.
            let outgrown = advance(thread) == Some(thread.cast);
            let mut spoilers = plot.spoilers.iter().filter(|spoiler| spoiler.0 <= thread.stage());
            !outgrown
                && spoilers
                    .all(|(_, spoiler)| spoiler.fit(&scope, name, who, thread.cast).is_none())
        });
        advance(&Thread::about(self.id(row), index, plot, now));

        let dossier = self.state.stories.of(row);
        dossier.open = open;
        let is_whole = |thread: &Thread| thread.stage() == plot.beats.len();
        for &thread in advanced.iter().filter(|thread| !is_whole(thread)) {
            dossier.keep_open(thread, plot);
        }
        if let Some(&story) = advanced.iter().find(|thread| is_whole(thread)) {
            self.conclude(row, story, plot);
        }
    }

    fn conclude(&mut self, hero: Row, story: Thread, plot: &Plot) {
        let (now, dossier) = (self.now(), self.state.stories.of(hero));
        // Other beginnings with the same beings would only tell it over again.
        dossier.open.retain(|thread| {
            let mut parts = thread.cast.iter().zip(story.cast);
            thread.plot() != story.plot() || parts.any(|(&one, told)| !one.is_none() && one != told)
        });
        let is_recent = |told: &Thread| {
            told.plot() == story.plot() && now <= told.latest().after(plot.cooldown)
        };
        if dossier.told.iter().any(is_recent) {
            return;
        }
        for id in story.who(plot) {
            if let Some(row) = self.row(id) {
                self.state.stories.of(row).keep_told(story);
            }
        }
        self.chronicle.record_story(plot, story);
    }
}
