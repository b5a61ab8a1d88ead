//! Who shares scenes with whom, and how often they have met before.

use super::plan::Measured;
use super::statistics::share;
use super::{Bonds, Repeats};
use liveling_formula::Id;
use rustc_hash::FxHashSet;

pub(super) struct Encounters {
    /// Each two who have shared a scene, the lower id first.
    met: FxHashSet<[Id; 2]>,
    /// For each period: pairs who had met before, and all pairs.
    pairs: Vec<[u64; 2]>,
    joined: u64,
}

impl Encounters {
    pub fn new(periods: usize) -> Self {
        Self { met: FxHashSet::default(), pairs: vec![[0; 2]; periods], joined: 0 }
    }

    /// Counts a scene, of whose members so many are being watched.
    pub fn note(&mut self, members: &[Id], watched: u64, period: usize) {
        self.joined += watched;
        let [repeated, all] = &mut self.pairs[period];
        for (at, &one) in members.iter().enumerate() {
            for &other in &members[..at] {
                // Each of the two is a member, with the other as its partner.
                *repeated += 2 * u64::from(!self.met.insert([one.min(other), one.max(other)]));
                *all += 2;
            }
        }
    }

    /// How many times a being has joined a scene.
    pub fn joined(&self) -> f64 {
        self.joined as f64
    }

    fn repeats(&self) -> Repeats {
        let (mut repeated, mut pairs) = (0, 0);
        let add = |period: &[u64; 2]| {
            (repeated, pairs) = (repeated + period[0], pairs + period[1]);
            share(repeated, pairs)
        };
        let so_far = self.pairs.iter().map(add).collect();
        Repeats { pairs, share: share(repeated, pairs), so_far }
    }

    pub fn against(&self, forgetful: Option<&Self>) -> Measured<Bonds> {
        let (with_memory, without_memory) = (self.repeats(), forgetful.map(Self::repeats));
        let control = without_memory.as_ref().and_then(|repeats| repeats.share);
        let shares = with_memory.share.zip(control).filter(|shares| shares.1 > 0.0);
        let figure = shares.map(|(with, without)| with / without);
        (figure, Bonds { with_memory, without_memory })
    }
}
