//! Parts the walkable cells into regions, each of one area and one storey.

use rerecast::{CompactHeightfield, RegionId};

/// In cells. A patch of ground that is smaller, and joins no other, is left out.
const SMALLEST_ISLAND: u16 = 8 * 8;
/// In cells. A region that is smaller joins a neighbour of its own area.
pub(super) const SMALLEST_REGION: u16 = 20 * 20;
/// Each round reaches at least one cell further into a sliver.
const MOST_ROUNDS: usize = 16;

/// Nothing if there would be too many. Regions smaller than `merge` cells are merged.
pub(super) fn part(cells: &mut CompactHeightfield, merge: u16) -> Option<()> {
    cells.build_regions(0, SMALLEST_ISLAND, merge).ok()?;
    (0..MOST_ROUNDS).take_while(|_| adopt_strays(cells)).for_each(drop);
    Some(())
}

/// The watershed leaves out slivers where areas meet, and a cell with no neighbour in its region
/// gets no outline. Either would be a pit in open ground, so each joins the region beside it.
/// Gives whether any did.
fn adopt_strays(cells: &mut CompactHeightfield) -> bool {
    let mut adopted = false;
    let width = cells.width;
    for (x, z) in (0..cells.height).flat_map(|z| (0..width).map(move |x| (x, z))) {
        for index in cells.cell_at(x, z).index_range() {
            let own = cells.spans[index].region;
            let beside = (0..4).filter_map(|side| {
                let link = cells.spans[index].con(side)?;
                let other = cells.con_indices(x.into(), z.into(), side, link).2;
                (cells.spans[other].region != RegionId::NONE).then_some(other)
            });
            if cells.areas[index].is_walkable()
                && beside.clone().all(|other| cells.spans[other].region != own)
                && let Some(other) = beside.min()
            {
                cells.spans[index].region = cells.spans[other].region;
                (cells.areas[index], adopted) = (cells.areas[other], true);
            }
        }
    }
    adopted
}
