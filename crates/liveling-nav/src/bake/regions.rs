//! Parts a tile's walkable cells into regions, each of one area and one storey.

use super::floors::STRAY;
use rerecast::{CompactHeightfield, RegionId};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Each round reaches at least one cell further into a sliver.
const MOST_ROUNDS: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Method {
    /// Floods the cells from the middles of open spaces, and merges regions of fewer cells than this.
    Watershed(u16),
    /// Sweeps the rows. Its regions are thin, but none winds over itself, as on spiral stairs.
    Monotone,
}

/// The best first. A region that winds over itself will not do, and then the next is tried.
pub(super) const METHODS: [Method; 3] =
    [Method::Watershed(20 * 20), Method::Watershed(0), Method::Monotone];

/// The `margin` gets regions of its own, which have no outlines.
pub(super) fn part(cells: &mut CompactHeightfield, margin: u16, method: Method) -> Option<()> {
    match method {
        Method::Watershed(merge) => cells.build_regions(margin, 0, merge).ok()?,
        Method::Monotone => sweep(cells)?,
    }
    (0..MOST_ROUNDS).take_while(|_| adopt_strays(cells)).for_each(drop);
    (matches!(method, Method::Monotone) || !winds(cells)).then_some(())
}

/// Whether any region comes round to lie over itself, or nearly, so that a place in it has two heights.
fn winds(cells: &CompactHeightfield) -> bool {
    let column = |(x, z): (u16, u16)| {
        let spans = cells.spans[cells.cell_at(x, z).index_range()].iter();
        spans.filter(|span| span.region != RegionId::NONE).map(|span| (span.region, span.y))
    };
    let near = |at: u16, axis: usize| {
        let Range { start, end } = inner(cells)[axis];
        at.saturating_sub(STRAY).max(start)..(at + STRAY + 1).min(end)
    };
    let mut lowest = FxHashMap::default();
    for (region, y) in places(inner(cells)).flat_map(column) {
        lowest
            .entry(region.bits())
            .and_modify(|least: &mut u16| *least = y.min(*least))
            .or_insert(y);
    }
    places(inner(cells)).any(|(x, z)| {
        column((x, z))
            .filter(|(region, y)| y - lowest[&region.bits()] >= cells.walkable_height)
            .any(|(region, y)| {
                let mut around = places([near(x, 0), near(z, 1)]).flat_map(column);
                around.any(|(other, under)| other == region && under + cells.walkable_height <= y)
            })
    })
}

/// The columns and the rows that are not in the margin.
fn inner(cells: &CompactHeightfield) -> [Range<u16>; 2] {
    [cells.width, cells.height].map(|side| cells.border_size..side - cells.border_size)
}

/// Row by row.
pub(super) fn places([columns, rows]: [Range<u16>; 2]) -> impl Iterator<Item = (u16, u16)> {
    rows.flat_map(move |z| columns.clone().map(move |x| (x, z)))
}

/// The walkable cell beside one, unless that is in the margin.
fn beside(cells: &CompactHeightfield, (x, z, index): (u16, u16, usize), side: u8) -> Option<usize> {
    let (x, z, other) = cells.con_indices(x.into(), z.into(), side, cells.spans[index].con(side)?);
    let [columns, rows] = inner(cells);
    let is_inner = columns.contains(&(x as u16)) && rows.contains(&(z as u16));
    (is_inner && cells.areas[other].is_walkable()).then_some(other)
}

/// A run of cells in a row goes on with the region behind it, if each touches only the other. It
/// keeps the margin's regions, which the watershed has made.
fn sweep(cells: &mut CompactHeightfield) -> Option<()> {
    const WEST: u8 = 0;
    const NORTH: u8 = 3;
    let (mut regions, mut run_of) = (0, vec![0; cells.spans.len()]);
    let [columns, rows] = inner(cells);
    for z in rows {
        // For each run its cells, and the regions behind it.
        let mut runs: Vec<(Vec<usize>, Vec<RegionId>)> = Vec::new();
        for x in columns.clone() {
            for index in
                cells.cell_at(x, z).index_range().filter(|&it| cells.areas[it].is_walkable())
            {
                let alike = |side| {
                    beside(cells, (x, z, index), side)
                        .filter(|&it| cells.areas[it] == cells.areas[index])
                };
                run_of[index] = alike(WEST).map_or(runs.len(), |other| run_of[other]);
                runs.resize_with(runs.len().max(run_of[index] + 1), Default::default);
                let (own, behind) = &mut runs[run_of[index]];
                own.push(index);
                behind.extend(
                    alike(NORTH).map(|it| cells.spans[it].region).filter(|it| !behind.contains(it)),
                );
            }
        }
        for (own, behind) in &runs {
            let region = match behind[..] {
                [only] if runs.iter().filter(|run| run.1.contains(&only)).count() == 1 => only,
                _ => {
                    regions =
                        Some(regions + 1).filter(|&it| it < RegionId::BORDER_REGION.bits())?;
                    RegionId::from(regions)
                }
            };
            own.iter().for_each(|&index| cells.spans[index].region = region);
        }
    }
    cells.max_region = RegionId::from(regions);
    Some(())
}

/// The watershed leaves out slivers where areas meet, and a cell with no neighbour in its region
/// gets no outline. Either would be a pit in open ground, so each joins the region beside it.
/// Gives whether any did.
fn adopt_strays(cells: &mut CompactHeightfield) -> bool {
    let mut adopted = false;
    for (x, z) in places(inner(cells)) {
        for index in cells.cell_at(x, z).index_range() {
            let own = cells.spans[index].region;
            let around = (0..4).filter_map(|side| beside(cells, (x, z, index), side));
            let around = around.filter(|&other| cells.spans[other].region != RegionId::NONE);
            let is_unlike = |&other: &usize| cells.areas[other] != cells.areas[index];
            if cells.areas[index].is_walkable()
                && around.clone().all(|other| cells.spans[other].region != own)
                && let Some(other) = around.min_by_key(|other| (is_unlike(other), *other))
            {
                cells.spans[index].region = cells.spans[other].region;
                (cells.areas[index], adopted) = (cells.areas[other], true);
            }
        }
    }
    adopted
}
