//! The order in which a patch deals the names of a list.

use super::World;
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// For each list, the patch that was last asked about and its order. It is never iterated.
#[derive(Default)]
pub(super) struct NameOrders(Mutex<FxHashMap<usize, (u32, Vec<u32>)>>);

impl NameOrders {
    /// Which name of a list a patch deals at a place. Each patch shuffles the list in its own way.
    pub fn pick(&self, world: &World, patch: u32, list: usize, place: usize) -> usize {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (last, order) = known.entry(list).or_default();
        if std::mem::replace(last, patch) != patch || order.is_empty() {
            let dice = world.dice().with(patch.into()).with(list as u64);
            order.clear();
            order.extend(0..world.rules.name_lists[list].len() as u32);
            order.sort_unstable_by_key(|&at| dice.with(at.into()).bits());
        }
        order[place] as usize
    }
}
