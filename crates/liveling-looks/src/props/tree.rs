//! A broad or slender tree, perhaps in fruit, and a leafy shrub.

use super::foliage::Foliage;
use super::joinery::Joinery;
use super::{COLOUR, TRIM, rigid};
use crate::sculpt::{Coat, curve, direction, ramp, rgb, tube};
use crate::{Generator, param};
use glam::Vec3;
use liveling_anim::Body;
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};

pub(crate) const LEAVES: Colour = rgb(0x6a9c48);

pub(crate) const TREE: Generator = (
    Recipe {
        name: "tree",
        params: &[
            param("height", ParamKind::Length(2.0, 12.0)),
            param("shape", ParamKind::Choice(&["round", "tall"])),
            COLOUR,
            param("bark", ParamKind::Colour),
            param("fruit", ParamKind::Colour),
        ],
        channels: &[],
    },
    tree,
);

pub(crate) const SHRUB: Generator = (
    Recipe {
        name: "shrub",
        params: &[param("height", ParamKind::Length(0.2, 4.0)), COLOUR, TRIM],
        channels: &[],
    },
    shrub,
);

/// It is made 6 m tall.
fn tree(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let size = design.number("height").unwrap_or(6.0) / 6.0;
    let lobes = crown(&mut work, design.choice("shape") == Some("tall"));
    let bark = Coat::plain(design.colour("bark").unwrap_or(rgb(0x86644a)));
    let girth = 0.13 * lobes[0].1;
    let trunk = [Vec3::Y * -0.4, Vec3::new(work.slip(0.4), 1.8, work.slip(0.4)), lobes[0].0];
    work.add(tube(12, 9, bark, |share| {
        (curve(trunk, share), girth * (1.1 - 0.55 * share + 1.1 * ramp(0.22, 0.0, share)))
    }));
    for &(centre, _) in lobes[1..].iter().filter(|lobe| lobe.0.y < lobes[0].0.y) {
        let fork = curve(trunk, 0.45 + work.slip(0.06));
        let bough = [fork, fork.midpoint(centre) - Vec3::Y * 0.25, centre];
        work.add(tube(5, 6, bark, |share| (curve(bough, share), girth * (0.6 - 0.3 * share))));
    }
    let colour = work.vary(design.colour("colour").unwrap_or(LEAVES), 0.02);
    let foliage = Foliage { lobes, colour, leaf: 0.19 / size.max(0.8).sqrt(), sway: 0.8 };
    foliage.grow(&mut work);
    if let Some(fruit) = design.colour("fruit") {
        foliage.bear(&mut work, 17, 0.09 / size.sqrt(), Coat::plain(fruit));
    }
    rigid(work.mesh, size)
}

/// The first lobe is the one that the trunk ends in.
fn crown(work: &mut Joinery, tall: bool) -> Vec<(Vec3, f32)> {
    // Each ring is its height, its distance from the trunk, its lobes' radius and their number.
    let rings: &[(f32, f32, f32, u32)] = match tall {
        true => &[
            (3.0, 0.0, 0.85, 1),
            (2.1, 0.3, 0.62, 3),
            (3.9, 0.22, 0.62, 3),
            (4.8, 0.1, 0.55, 1),
            (5.5, 0.0, 0.36, 1),
        ],
        false => &[(4.1, 0.0, 1.35, 1), (3.4, 1.9, 0.8, 6), (4.75, 1.15, 0.85, 4)],
    };
    let mut lobes = Vec::new();
    for &(height, out, radius, count) in rings {
        let start = work.slip(3.0);
        for index in 0..count {
            let angle =
                start + std::f32::consts::TAU * index as f32 / count as f32 + work.slip(0.25);
            let at = direction(angle, 0.0) * out * (1.0 + work.slip(0.15));
            lobes.push((
                at + Vec3::Y * (height + work.slip(0.3 * radius)),
                radius * (1.0 + work.slip(0.18)),
            ));
        }
    }
    lobes
}

fn shrub(design: &Design) -> Body {
    let mut work = Joinery::new(design);
    let mut lobes = vec![(Vec3::Y * 0.45, 0.52)];
    for index in 0..3 {
        let radius = 0.37 + work.slip(0.06);
        let out = direction(index as f32 * 2.1 + work.slip(0.5), 0.0) * (0.45 + work.slip(0.1));
        lobes.push((out + Vec3::Y * 0.65 * radius, radius));
    }
    let colour = design.colour("colour").unwrap_or(LEAVES);
    let foliage = Foliage { lobes, colour, leaf: 0.11, sway: 0.2 };
    foliage.grow(&mut work);
    if let Some(blooms) = design.colour("trim") {
        foliage.bear(&mut work, 20, 0.055, Coat::plain(blooms));
    }
    rigid(work.mesh, design.number("height").unwrap_or(1.1))
}
