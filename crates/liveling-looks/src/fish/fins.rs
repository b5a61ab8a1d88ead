//! Fins: drawings that are joined to the trunk's edge, and bent by their motion.

use super::trunk::Mark;
use super::{DRAWINGS, Fish, OWN_INKS, drawing_at};
use crate::param;
use crate::pixel::{At, Dot, area};
use libm::sinf;
use liveling_recipes::{Catalogue, Param, ParamKind};
use std::f32::consts::TAU;

/// Which of a part's own inks glow.
pub(crate) const GLOWING: Param = param("glowing", ParamKind::List(&ParamKind::Whole(1, 9)));
pub(crate) const FINS: Catalogue = Catalogue {
    name: "fish_fins",
    params: &[
        param("tail", DRAWINGS),
        param("back", DRAWINGS),
        param("belly", DRAWINGS),
        param("side", DRAWINGS),
        param("motion", ParamKind::Choice(&["wave", "flap", "trail", "pulse", "still"])),
        OWN_INKS,
        GLOWING,
    ],
};

/// Strokes in one loop.
const BEATS: f32 = 2.0;
/// How many pixels a fin's foot may step up or down to follow the trunk's edge.
const BEND: i32 = 3;

/// Which point of a fin at rest has moved to a point that lies `out` from its root and `along` it.
fn at_rest(motion: &str, [out, along]: [f32; 2], beat: f32) -> [f32; 2] {
    match motion {
        "wave" => [out, along + 0.17 * out * sinf(beat - 0.3 * out)],
        "trail" => [out, along + (0.25 * out).min(1.5) * sinf(beat - 0.55 * out)],
        "flap" => [out / (0.84 + 0.16 * sinf(beat + 1.57)), along],
        "pulse" => [out, along].map(|part| part / (0.91 + 0.09 * sinf(beat + 1.57))),
        _ => [out, along],
    }
}

impl Fish<'_> {
    /// The fin at a mark. The right edge of a tail or a side fin is its root, as is the bottom of
    /// the fin on the back and the top of the one on the belly.
    pub(super) fn fin(&self, mark: Mark, time: f32) -> Vec<(At, Dot)> {
        let (key, way) = match mark {
            Mark::Back => ("back", -1),
            Mark::Belly => ("belly", 1),
            Mark::Side => ("side", 0),
            _ => ("tail", 0),
        };
        let Some((fins, root)) = self.design.entry("fins").zip(self.trunk.mark(mark)) else {
            return Vec::new();
        };
        let Some(grid) = drawing_at(fins, key, BEATS * time) else { return Vec::new() };
        let (motion, scale) = (fins.choice("motion"), self.scale * self.trunk.fin_size);
        let [columns, rows] = grid.size();
        let [length, breadth] = if way == 0 { [columns, rows] } else { [rows, columns] };
        let [length, reach] = [length, breadth / 2 + 2].map(|it| (it as f32 * scale).ceil() as i32);

        let dot = |[out, along]: At| {
            let place = [(out as f32 + 0.5) / scale, along as f32 / scale];
            let rest = at_rest(motion.unwrap_or("wave"), place, TAU * BEATS * time);
            let (from_root, aside) = (rest[0] as i32, rest[1].round() as i32 + breadth / 2);
            let (cell, at) = match way {
                0 => (
                    grid.cell(columns - 1 - from_root, aside),
                    [root[0] - 1 - out, root[1] + along],
                ),
                _ => {
                    let row = if way < 0 { rows - 1 - from_root } else { from_root };
                    let foot = self.edge([root[0] + along, root[1]], way);
                    (grid.cell(aside, row), [root[0] + along, foot + way * (out + 1)])
                }
            };
            Some((at, self.inks.of(cell, fins)?))
        };
        let dots = area([0, -reach], [length, reach]).filter_map(dot);
        dots.filter(|(at, _)| mark != Mark::Side || self.trunk.holds(*at)).collect()
    }

    /// The row of the trunk's upper (`way` −1) or lower edge near a place.
    fn edge(&self, [x, y]: At, way: i32) -> i32 {
        let mut rows = (-BEND..=1).rev().map(|by| y + way * by);
        rows.find(|&row| self.trunk.holds([x, row])).unwrap_or(y - way * BEND)
    }
}
