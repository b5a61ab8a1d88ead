//! Notices when the owner stops and starts watching a world that keeps running.

use liveling_engine::{Input, World};
use liveling_sim::world::absence;

/// An absence of fewer seconds than this gets no welcome.
const SHORTEST: i64 = 600;

#[derive(Default)]
pub struct Presence {
    /// The world's date when the owner left, in seconds.
    left: Option<i64>,
    has_come: bool,
}

impl Presence {
    /// What the world must be told, now that the owner is or is not watching.
    pub fn change(&mut self, world: &World, is_there: bool) -> Option<Input> {
        let now = world.moment().seconds;
        if is_there {
            self.has_come = true;
            let gap = now - self.left.take()?;
            return (gap >= SHORTEST).then(|| absence::owner_input(Some(gap as f64)));
        }
        if self.left.is_some() {
            return None;
        }
        self.left = Some(now);
        // The welcome for the time before the world was opened has still to be read.
        (self.has_come || world.welcome().is_none()).then(|| absence::owner_input(None))
    }
}
