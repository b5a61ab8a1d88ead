//! Clothes, made by offsetting the skin one layer after another.
//!
//! Every layer moves the same points the same way and keeps their weights, so a pose cannot bring
//! one through another.

mod bell;
mod drape;
mod dummy;
mod patch;
mod pattern;
mod trims;

pub use dummy::Dummy;
pub use pattern::GARMENTS;

use super::PersonLayer;
use super::figure::TOPOLOGY;
use crate::sculpt::ramp;
use bell::Swing;
use dummy::DummyPoint;
use glam::{FloatExt, Vec3};
use liveling_anim::{Body, Mesh};
use liveling_recipes::{CatalogueEntry, Design};
use patch::{Patch, Sewing, Stitch, shade};
use pattern::{Hem, Pattern};

/// The least room between two layers. Those that hang get more, since a lap folds them sharply.
const CLEARANCE: f32 = 0.0015;
/// No edge of the dummy that a hem can cross is much longer than this.
const EDGE: f32 = 0.06;
/// The height of a shoe's sole.
const SOLE: f32 = 0.012;

/// What is already worn at each point of the dummy.
struct Worn {
    /// The sum of the layers' thicknesses.
    thickness: Vec<f32>,
    /// How far the outermost layer stands off, with its trims.
    height: Vec<f32>,
}

/// Cuts the garments, innermost first, and marks the triangles of `skin` that they hide. A skirt's
/// bones and correctives are added to `body`, and its slip comes first.
pub fn dress(
    dummy: &Dummy,
    garments: &[&CatalogueEntry],
    wearer: &Design,
    skin: &mut PersonLayer,
    body: &mut Body,
) -> Vec<PersonLayer> {
    let mut patterns: Vec<_> =
        garments.iter().map(|it| Pattern::new(it, &dummy.frame, wearer)).collect();
    patterns.sort_by_key(|pattern| pattern.entry.number("layer").unwrap_or(1.0) as u32);
    let swing = Swing::new(&dummy.frame, &patterns, body);
    let nothing = vec![0.0; dummy.places.len()];
    let mut worn = Worn { thickness: nothing.clone(), height: nothing };
    let mut layers: Vec<(PersonLayer, Vec<DummyPoint>)> = Vec::new();
    let (mut slip, bare) =
        (Mesh::default(), &dummy.places[..dummy.places.len() - dummy.beneath.len()]);
    for pattern in &patterns {
        let cloth = spread(dummy, pattern, &mut worn, &swing);
        let inner = layers.iter_mut().map(|(layer, places)| (layer, &places[..]));
        for (layer, places) in inner.chain([(&mut *skin, bare)]) {
            let were_hidden = layer.hidden.clone();
            hide(dummy, pattern, layer, places);
            if pattern.hangs && !places.iter().any(|place| place.hangs) {
                slip.append(&drape::slip(dummy, layer, &were_hidden, pattern.colour));
            }
        }
        let Sewing { mesh, places } = sew(dummy, pattern, &cloth);
        layers.push((PersonLayer::new(&pattern.entry.name, mesh), places));
    }
    drape::drape(dummy, &swing, &mut layers, skin, body);
    std::iter::once(PersonLayer::new("slip", slip))
        .chain(layers.into_iter().map(|(layer, _)| layer))
        .filter(|layer| !layer.mesh.triangles.is_empty())
        .collect()
}

/// The garment's outer surface, some way past its hems. Adds it to what is `worn`.
fn spread(dummy: &Dummy, pattern: &Pattern, worn: &mut Worn, swing: &Swing) -> Patch {
    let depths: Vec<f32> = dummy.places.iter().map(|place| pattern.depth(place)).collect();
    let strapped = pattern.length("straps").is_some();
    let wanted = |&corner: &u32| {
        let place = &dummy.places[corner as usize];
        depths[corner as usize] > -EDGE
            || (strapped && place.level > pattern.bottom && place.chart.reach < 0.0)
    };
    let drape = pattern.entry.number("drape").unwrap_or(0.0);
    let folds = pattern.entry.number("folds").filter(|_| pattern.hangs).unwrap_or(0.0);
    let (bell, trimmed) = (dummy.places.len() - dummy.beneath.len(), trims::height(pattern));

    let (mut cloth, mut made) = (Patch::default(), vec![None; depths.len()]);
    let mut stitch = |point: usize| {
        let (place, outward) = (dummy.places[point], dummy.outward[point]);
        let flare = pattern.flare_at(&place);
        let column =
            point.checked_sub(bell).map(|index| index as f32 / TOPOLOGY.girdle.len() as f32);
        let wave = column
            .filter(|_| folds > 0.0)
            .map_or(0.0, |turn| libm::cosf(std::f32::consts::TAU * folds * turn));
        let [crease, hollow] = dummy.hollows[point];
        let slack = lesser(drape, crease.lerp(hollow, ramp(0.008, 0.022, drape)));
        let room = pattern.ease
            + worn.thickness[point]
            + slack
            + flare * (1.0 + 0.13 * wave)
            + toe_room(pattern, &place, outward);
        let lap = f32::from(pattern.hangs) * ramp(dummy.frame.waist.y, dummy.girdle, place.level);
        let gap = room.max(worn.height[point] + CLEARANCE * (1.0 + 6.0 * lap));

        let free = gap - worn.height[point];
        let over = ramp(-EDGE, -0.5 * EDGE, depths[point]);
        worn.thickness[point] += over * pattern.thickness;
        let under_straps = f32::from(strapped && place.level > pattern.top - EDGE);
        let height = over.max(under_straps) * (gap + pattern.thickness + trimmed(&place));
        worn.height[point] = worn.height[point].max(height);
        let at = place.at + outward * (gap + pattern.thickness);
        let skin = swing.skin(dummy, point);
        let fold = (-wave).max(0.0) * ramp(0.0, 0.04, flare);
        cloth.stitches.push(Stitch { place, at, outward, normal: outward, gap: free, fold, skin });
        cloth.stitches.len() as u32 - 1
    };
    let faces = if pattern.hangs { &dummy.skirted } else { &TOPOLOGY.faces };
    let corners = faces.iter().filter(|face| face.iter().any(wanted)).flatten();
    cloth.corners =
        corners.map(|&it| *made[it as usize].get_or_insert_with(|| stitch(it as usize))).collect();
    cloth.sizes = vec![4; cloth.corners.len() / 4];
    cloth.smooth();
    if !pattern.hangs {
        for (point, &under) in (bell..).zip(&dummy.beneath) {
            worn.height[point] = worn.height[point].max(worn.height[under as usize]);
            worn.thickness[point] = worn.thickness[point].max(worn.thickness[under as usize]);
        }
    }
    cloth
}

/// The lesser of two lengths, with the corner between them rounded.
fn lesser(one: f32, other: f32) -> f32 {
    let [a, b] = [one * one, other * other];
    one * other / (a * a + b * b + 1e-20).sqrt().sqrt()
}

/// A shoe is rounder over the toes than the foot is.
fn toe_room(pattern: &Pattern, place: &DummyPoint, outward: Vec3) -> f32 {
    let along = (place.at.z - pattern.frame.ankle.z) / pattern.frame.foot;
    let toes = if pattern.soled { ramp(0.25, 0.6, along) } else { 0.0 };
    0.035 * pattern.frame.foot * toes * outward.y.clamp(0.0, 1.0)
}

fn sew(dummy: &Dummy, pattern: &Pattern, cloth: &Patch) -> Sewing {
    let mut garment = cloth.clone();
    for hem in Hem::ALL {
        if garment.stitches.iter().any(|it| pattern.inside(hem, &it.place) <= 0.0) {
            garment = garment.cut(|place| pattern.inside(hem, place));
        }
    }
    let mut sewing = Sewing::default();
    if pattern.soled {
        let welt = SOLE * dummy.frame.scale;
        sewing
            .face(&garment.cut(|place| place.level - welt), pattern.colour, |_| pattern.thickness);
        let mut sole = garment.cut(|place| welt - place.level);
        sole.stitches.iter_mut().for_each(|it| it.at.y = it.at.y.min(it.place.at.y + 0.006));
        sewing.face(&sole.lifted(|_| 0.003), shade(pattern.colour, 0.5), |_| {
            0.003 + pattern.thickness
        });
    } else {
        // People are mostly seen from above, so a neckline is turned in until it all but touches.
        let turned = |it: &Stitch| {
            f32::from(pattern.inside(Hem::Neck, &it.place) < 0.004) * (it.gap - 0.0003)
        };
        sewing.face(&garment, pattern.colour, |it| pattern.thickness + turned(it));
    }
    // One who sits shows the inside of a skirt.
    let seen = |it: &Stitch| {
        let skirt = pattern.hangs && it.place.level < dummy.frame.waist.y - 0.04;
        skirt || pattern.is_glimpsed(&it.place, it.gap - pattern.ease)
    };
    sewing.line(&garment, pattern.colour, pattern.thickness, seen);
    trims::sew(&mut sewing, pattern, cloth, &garment);
    sewing
}

/// Marks the triangles of an inner layer that lie well within a garment. Vertices past the end of
/// `places` are never covered.
fn hide(dummy: &Dummy, pattern: &Pattern, inner: &mut PersonLayer, places: &[DummyPoint]) {
    let open = pattern.panel.or(pattern.opening).is_some();
    let covers = |place: &DummyPoint| {
        let low = place.level < dummy.girdle;
        // Trousers do not hide a skirt, nor does an apron hide legs.
        let spared = low && if pattern.hangs { open && !place.hangs } else { place.hangs };
        !spared && !pattern.is_glimpsed(place, pattern.ease + pattern.flare_at(place))
    };
    let covered: Vec<bool> = places.iter().map(covers).collect();
    for (hidden, corners) in inner.hidden.iter_mut().zip(&inner.mesh.triangles) {
        *hidden |= corners.iter().all(|&corner| covered.get(corner as usize) == Some(&true));
    }
}
