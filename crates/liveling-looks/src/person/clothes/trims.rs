//! What is sewn onto a garment: collar, cuffs, bands, straps, a pocket, buttons and a buckle.

use super::dummy::DummyPoint;
use super::patch::{Patch, Sewing, Stitch, shade};
use super::pattern::{Hem, Pattern};
use crate::sculpt::{ramp, rgb};
use glam::{FloatExt, Quat, Vec3};
use liveling_formula::Colour;
use std::f32::consts::TAU;

/// How far a band stands off its garment.
const PROUD: f32 = 0.0025;
/// The same for a collar, where it turns over.
const COLLAR: f32 = 0.01;
/// The keys that give the width of a band along a hem.
const BANDS: [(&str, Hem); 4] =
    [("neckband", Hem::Neck), ("cuffs", Hem::Sleeve), ("band", Hem::Top), ("border", Hem::Bottom)];
const BRASS: Colour = rgb(0xc9a659);

/// How far the trims may stand off the garment at each place, for the next layer to clear them.
pub fn height(pattern: &Pattern) -> impl Fn(&DummyPoint) -> f32 {
    let bands = BANDS.map(|(name, hem)| (pattern.length(name), hem));
    let collar = pattern.length("collar");
    let fastened =
        pattern.length("buttons").is_some() || pattern.entry.switch("buckle") == Some(true);
    let everywhere = pattern.length("pocket").or(pattern.length("straps")).map_or(0.0, |_| PROUD);
    move |place| {
        let near = |wide: f32, hem| ramp(0.035, 0.018, pattern.inside(hem, place) - wide);
        let bands = bands.iter().filter_map(|&(wide, hem)| Some(PROUD * near(wide?, hem)));
        let collar = collar.map(|wide| stand(pattern, place, wide) * near(wide, Hem::Neck));
        let front = (fastened && place.at.z > 0.0)
            .then(|| 2.0 * PROUD * ramp(0.07, 0.04, place.at.x.abs()));
        bands.chain(collar).chain(front).fold(everywhere, f32::max)
    }
}

/// `cloth` is the garment's surface before it was cut, and `garment` after.
pub(crate) fn sew(sewing: &mut Sewing, pattern: &Pattern, cloth: &Patch, garment: &Patch) {
    let Pattern { entry, frame, colour, .. } = *pattern;
    let trim = entry.colour("trim").unwrap_or(colour.shift([
        0.0,
        0.0,
        if colour.hsl()[2] > 0.6 { -0.07 } else { 0.06 },
    ]));
    let mut add = |patch: Patch, colour: Colour, proud: f32| {
        let patch = patch.lifted(|_| proud);
        sewing.face(&patch, colour, |_| proud);
    };
    let along = |hem: Hem, wide: f32| garment.cut(|place| wide - pattern.inside(hem, place));
    let middle = |half: f32| garment.cut(|place| place.at.z).cut(|place| half - place.at.x.abs());

    for (name, hem) in BANDS {
        if let Some(wide) = pattern.length(name) {
            add(along(hem, wide), trim, PROUD);
        }
    }
    let mut ribbons = Vec::new();
    if let Some(wide) = pattern.length("straps") {
        // Behind a panel, they end on a tie round the waist.
        let tie = if pattern.hangs { frame.waist.y + 0.03 * frame.scale } else { pattern.bottom };
        let tie = pattern.panel.map(|_| (tie + wide).min(pattern.top));
        let end = |place: &DummyPoint| tie.filter(|_| place.at.z < 0.0).unwrap_or(pattern.top);
        let inner = frame.neck + 0.03 * frame.scale;
        let straps =
            cloth.cut(|place| place.level - end(place)).cut(|place| place.at.x.abs() - inner);
        ribbons.push(straps.cut(|place| inner + wide - place.at.x.abs()));
        if let Some(tie) = tie {
            ribbons.push(
                cloth
                    .cut(|place| tie - place.level)
                    .cut(|place| place.level - tie + wide)
                    .lifted(|_| PROUD),
            );
        }
    }
    if let Some(wide) = pattern.length("pocket") {
        let centre =
            pattern.top.min(frame.chest.y).midpoint(pattern.bottom.max(frame.knee.y)) + 0.1 * wide;
        let pocket = middle(wide / 2.0).cut(|place| centre + 0.3 * wide - place.level);
        add(pocket.cut(|place| place.level - centre + 0.3 * wide), trim, PROUD);
    }
    if entry.switch("buckle") == Some(true) {
        let half = 0.024 * frame.scale;
        let buckle = middle(half).cut(|place| 2.0 * half - pattern.inside(Hem::Top, place));
        let tongue = buckle.cut(|place| 0.7 * half - place.at.x.abs());
        let tongue = tongue.cut(|place| pattern.inside(Hem::Top, place) - 0.3 * half);
        add(
            tongue.cut(|place| pattern.inside(Hem::Bottom, place) - 0.3 * half),
            colour,
            2.0 * PROUD,
        );
        add(buckle, BRASS, 1.6 * PROUD);
    }
    let placket =
        pattern.length("buttons").map(|_| middle(0.015 * frame.scale)).unwrap_or_default();
    add(placket.clone(), trim, 0.6 * PROUD);
    buttons(sewing, pattern, &placket);
    for ribbon in ribbons {
        sewing.face(&ribbon, trim, |_| pattern.thickness);
        sewing.line(&ribbon, trim, pattern.thickness, |_| true);
    }
    if let Some(wide) = pattern.length("collar") {
        collar(sewing, pattern, &along(Hem::Neck, wide), wide, trim);
    }
}

/// How far a collar of this width stands off its garment.
fn stand(pattern: &Pattern, place: &DummyPoint, wide: f32) -> f32 {
    COLLAR.lerp(0.4 * COLLAR, (pattern.inside(Hem::Neck, place) / wide).clamp(0.0, 1.0))
}

/// It stands round the neck, falls outward, and parts at the throat into two points.
fn collar(sewing: &mut Sewing, pattern: &Pattern, band: &Patch, wide: f32, colour: Colour) {
    let down = |place: &DummyPoint| pattern.inside(Hem::Neck, place);
    let parted = band.cut(|place| {
        (place.at.x.abs() - 0.002 - 0.6 * down(place)).max(pattern.frame.collar.z - place.at.z)
    });
    let mut collar = parted.lifted(|place| stand(pattern, place, wide));
    collar.smooth();
    sewing.face(&collar, colour, |it| stand(pattern, &it.place, wide));
}

/// Evenly down the middle of the placket.
fn buttons(sewing: &mut Sewing, pattern: &Pattern, placket: &Patch) {
    let mut seam: Vec<&Stitch> =
        placket.stitches.iter().filter(|it| it.place.at.x.abs() < 1e-4).collect();
    seam.sort_by(|a, b| a.place.level.total_cmp(&b.place.level));
    let [lowest, .., highest] = seam[..] else { return };
    let count = pattern.entry.number("buttons").unwrap_or(0.0);
    let light = pattern.colour.hsl()[2] > 0.6;
    let colour = if light { shade(pattern.colour, 0.45) } else { rgb(0xe0d2b4) };
    for button in 0..count as u32 {
        let level = highest.place.level.lerp(lowest.place.level, (button as f32 + 0.45) / count);
        let Some(&[below, above]) = seam.windows(2).find(|it| it[1].place.level > level) else {
            continue;
        };
        let share = (level - below.place.level) / (above.place.level - below.place.level);
        let stitch = below.lerp(above, share);
        let top =
            sewing.vertex(&stitch, stitch.at + stitch.normal * 2.0 * PROUD, stitch.normal, colour);
        for side in 0..8 {
            let way = Quat::from_axis_angle(stitch.normal, TAU * side as f32 / 8.0) * Vec3::X;
            let at = stitch.at + stitch.normal * 1.2 * PROUD + way * 0.0065;
            sewing.vertex(&stitch, at, (stitch.normal + 0.6 * way).normalize(), colour);
            sewing.mesh.triangles.push([top, top + 1 + side, top + 1 + (side + 1) % 8]);
        }
    }
}
