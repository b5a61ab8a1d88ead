//! Joins each hole of a region to its outline by a slit, which `rerecast` leaves undone.

use glam::{IVec2, U16Vec3, Vec3Swizzles};

type Loop = Vec<U16Vec3>;

/// Positive for an outline, and negative for a hole.
pub(super) fn doubled_area(corners: &[U16Vec3]) -> i64 {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    sides.map(|(from, to)| i64::from(flat(to).perp_dot(flat(from)))).sum()
}

fn flat(corner: &U16Vec3) -> IVec2 {
    corner.xz().as_ivec2()
}

/// One loop that goes round the outline and every hole. Nothing unless there is one outline, from
/// which each hole can be reached. Each slit is the shortest that is left after `passed` others.
pub(super) fn splice(loops: Vec<Loop>, passed: usize) -> Option<Loop> {
    let (outlines, mut holes): (Vec<_>, Vec<_>) =
        loops.into_iter().partition(|it| doubled_area(it) > 0);
    let [mut outline] = <[Loop; 1]>::try_from(outlines).ok()?;
    // Nothing but the outline, and the holes that have joined it, lies left of the leftmost hole.
    holes.sort_by_key(|hole| std::cmp::Reverse(hole.iter().map(|corner| corner.x).min()));
    while let Some(hole) = holes.pop() {
        let mut slits: Vec<_> = (0..outline.len())
            .flat_map(|out| (0..hole.len()).map(move |within| (out, within)))
            .collect();
        slits.sort_by_key(|&(out, within)| {
            flat(&outline[out]).distance_squared(flat(&hole[within]))
        });
        let open = slits.into_iter().filter(|&(out, within)| {
            let slit = [flat(&outline[out]), flat(&hole[within])];
            opens_toward(&outline, out, slit[1])
                && opens_toward(&hole, within, slit[0])
                && !holes.iter().chain([&outline, &hole]).any(|other| cuts(other, slit))
        });
        let (out, within) = open.take(passed + 1).last()?;
        let detour = hole[within..].iter().chain(&hole[..=within]).chain([&outline[out]]);
        let detour: Loop = detour.copied().collect();
        outline.splice(out + 1..out + 1, detour);
    }
    Some(outline)
}

/// Positive if `point` is on the region's side of the line.
fn side([from, to]: [IVec2; 2], point: IVec2) -> i32 {
    (point - from).perp_dot(to - from).signum()
}

/// Whether the way from a corner to a point starts inside the region.
fn opens_toward(corners: &Loop, at: usize, point: IVec2) -> bool {
    let [before, corner, after] =
        [corners.len() - 1, 0, 1].map(|by| flat(&corners[(at + by) % corners.len()]));
    let inside = [[before, corner], [corner, after]].map(|edge| side(edge, point) > 0);
    if side([before, corner], after) > 0 { inside[0] && inside[1] } else { inside[0] || inside[1] }
}

/// Whether a loop meets a slit anywhere but at the slit's ends.
fn cuts(corners: &Loop, slit: [IVec2; 2]) -> bool {
    let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.any(|(from, to)| {
        let edge = [flat(from), flat(to)];
        let straddles = |line, ends: [IVec2; 2]| side(line, ends[0]) * side(line, ends[1]) < 0;
        let lies_on = side(slit, edge[0]) == 0 && (slit[0] - edge[0]).dot(slit[1] - edge[0]) < 0;
        lies_on || straddles(slit, edge) && straddles(edge, slit)
    })
}
