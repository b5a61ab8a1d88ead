//! Carrying. Each being holds at most one thing, and what is held holds nothing.

use crate::world::{Id, Row, World};
use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Hands {
    pub holding: Vec<Option<Id>>,
    pub holder: Vec<Option<Id>>,
    /// Each holder and what it holds, in row order.
    pub loads: Vec<(Row, Row)>,
}

impl Hands {
    pub fn clear(&mut self, row: Row) {
        row.clear(&mut self.holding, None);
        row.clear(&mut self.holder, None);
    }
}

impl World {
    /// Whether `row` now holds `load`. The first to ask gets it.
    pub(crate) fn pick_up(&mut self, row: Row, load: Row) -> bool {
        let (id, load_id) = (self.id(row), self.id(load));
        let hands = &mut self.state.hands;
        let free = |row: Row| hands.holding[row].is_none() && hands.holder[row].is_none();
        if row != load && free(row) && free(load) {
            (hands.holding[row], hands.holder[load]) = (Some(load_id), Some(id));
            hands.loads.insert(hands.loads.partition_point(|pair| pair.0 < row), (row, load));
            self.lift(load);
        }
        self.state.hands.holder[load] == Some(id)
    }

    /// Sets down whatever it holds: at a point, or else just in front.
    pub(crate) fn put_down(&mut self, row: Row, at: Option<Vec2>) {
        let hands = &mut self.state.hands;
        let Ok(place) = hands.loads.binary_search_by_key(&row, |pair| pair.0) else { return };
        let (_, load) = hands.loads.remove(place);
        (hands.holding[row], hands.holder[load]) = (None, None);
        let ahead = self.heading(row) * (self.radius(row) + self.radius(load));
        self.choose_floor(load, self.storey(row));
        self.place(load, at.unwrap_or(self.state.motion.position[row] + ahead));
    }

    /// Moves each load with its holder.
    pub(super) fn carry(&mut self) {
        for index in 0..self.state.hands.loads.len() {
            let (row, load) = self.state.hands.loads[index];
            let motion = &mut self.state.motion;
            (motion.position[load], motion.velocity[load]) = (motion.position[row], Vec2::ZERO);
            self.disturb(self.state.rows.kind[load]);
            self.note_solid(load);
        }
    }
}
