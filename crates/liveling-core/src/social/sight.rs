//! What a being can see.

use crate::world::{Row, World};
use std::ops::ControlFlow::{Break, Continue};

/// What a kind can notice and keep.
#[derive(Default)]
pub(crate) struct Faculties {
    /// The most bonds that one holds.
    pub bonds: usize,
    pub memories: usize,
    /// Without this it sees everything.
    pub sight: Option<Sight>,
}

pub(crate) struct Sight {
    pub range: f32,
    /// The cosine of half of its field of view.
    pub edge: f32,
}

impl World {
    /// Whether `other` is in range, in the field of view, and behind nothing opaque.
    pub(crate) fn sees(&self, row: Row, other: Row) -> bool {
        let Some(sight) = &self.kind(row).faculties.sight else { return true };
        let (patch, position) = (self.state.rows.patch[row], &self.state.motion.position);
        let (from, line) = (position[row], position[other] - position[row]);
        let distance = line.length();
        if distance > sight.range || self.heading(row).dot(line) < sight.edge * distance {
            return false;
        }
        if self.is_screened(row, other) {
            return false;
        }
        // The chart has the true shapes of those that are fixed.
        let fixed = self.rules.navigation.as_ref().map(|it| it.fixed).unwrap_or_default();
        let opaque = self.rules.opaque.without(fixed);
        let within = Some(distance / 2.0 + self.widest_solid);
        let hidden = self.around(patch, opaque, from + line / 2.0, within, |solid, centre| {
            let along =
                ((centre - from).dot(line) / (distance * distance).max(1e-12)).clamp(0.0, 1.0);
            let blocks = (from + line * along).distance(centre) < self.radius(solid);
            if blocks && solid != row && solid != other { Break(()) } else { Continue(()) }
        });
        hidden.is_continue()
    }
}
