//! Corals. One that branches has its whole tree fixed by its seed, and its size says how much of
//! that has grown, so a branch that has appeared never moves. The other forms swell as they grow.

use super::{At, Dot, Plate, area, bind, inked, lit, shaded};
use crate::{Generator, param};
use fastrand::Rng;
use glam::Vec2;
use liveling_anim::Body;
use liveling_formula::Colour;
use liveling_formula::{angle_of, direction_at};
use liveling_recipes::{Design, ParamKind, Recipe};
use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;

pub const GENERATOR: Generator = (
    Recipe {
        name: "coral",
        params: &[
            param("size", ParamKind::Whole(1, 30)),
            param("colour", ParamKind::Colour),
            param("form", ParamKind::Choice(&["branch", "dome", "fan", "tubes", "shelves"])),
        ],
        channels: &[],
    },
    make,
);

const BRANCHES: usize = 30;
const FRAMES: usize = 6;
/// The room that a new branch would like between its tip and any other branch, in pixels.
const ELBOW_ROOM: f32 = 7.0;

#[derive(Clone, Copy)]
struct Branch {
    from: Vec2,
    to: Vec2,
    parent: Option<usize>,
}

/// Each new branch is the one, of a few tries, that finds most room while staying near the foot.
fn grow(dice: &mut Rng) -> Vec<Branch> {
    let spread = 0.75 + 0.6 * dice.f32();
    let mut tree = vec![Branch { from: Vec2::ZERO, to: Vec2::new(0.0, -6.0), parent: None }];
    while tree.len() < BRANCHES {
        let sprout = |_| {
            let parent = dice.usize(..tree.len());
            let Branch { from, to, .. } = tree[parent];
            let lean = 0.55 * (angle_of(to - from) + FRAC_PI_2) + 2.0 * (dice.f32() - 0.5);
            let way = direction_at(lean.clamp(-1.3, 1.3) - FRAC_PI_2);
            Branch { from: to, to: to + way * (6.5 + 2.0 * dice.f32()), parent: Some(parent) }
        };
        let merit = |new: &Branch| {
            let gaps =
                tree.iter().map(|old| old.to.distance(new.to).min(old.middle().distance(new.to)));
            let room = gaps.fold(ELBOW_ROOM, f32::min);
            room - 0.09 * (new.to * Vec2::new(1.0 / spread, 0.8)).length()
        };
        let best = (0..40).map(sprout).max_by(|one, other| merit(one).total_cmp(&merit(other)));
        tree.extend(best);
    }
    tree
}

impl Branch {
    fn middle(&self) -> Vec2 {
        self.from.midpoint(self.to)
    }
}

fn make(design: &Design) -> Body {
    let mut dice = Rng::with_seed(design.seed.into());
    let usual = Colour([255, 111, 145]).shift([0.55 * dice.f32() - 0.36, 0.0, -0.04]);
    let colour = design.colour("colour").unwrap_or(usual);
    let size = design.number("size").unwrap_or(12.0);
    let parts = match design.choice("form") {
        Some("dome") => vec![dome(size, colour, &mut dice)],
        Some("fan") => vec![fan(size, colour, &mut dice)],
        Some("tubes") => tubes(size, colour, &mut dice),
        Some("shelves") => shelves(size, colour, &mut dice),
        _ => return branching(size, colour, &mut dice),
    };
    let mut plate = blank_plate();
    parts.iter().for_each(|part| plate.stamp(part, Some(outline(colour))));
    bind(vec![plate], 2.0, false)
}

fn blank_plate() -> Plate {
    Plate::new([-50, -80], [50, 1])
}

fn outline(colour: Colour) -> Dot {
    inked(colour).mix(shaded(colour), 0.35).into()
}

/// Dots that get one outline.
type Part = Vec<(At, Dot)>;

/// The places within an ellipse that are above the ground, each with where it lies in the unit disc.
fn oval(centre: Vec2, radii: Vec2) -> impl Iterator<Item = (At, Vec2)> {
    let corners = [centre - radii, centre + radii].map(|it| it.round().as_ivec2().to_array());
    let within = move |at: At| (at, (Vec2::new(at[0] as f32, at[1] as f32) - centre) / radii);
    area(corners[0], corners[1]).map(within).filter(|(at, it)| at[1] <= 0 && it.length() < 1.0)
}

/// A brain coral, with winding grooves.
fn dome(size: f32, colour: Colour, dice: &mut Rng) -> Part {
    let (radius, phase) = (2.5 + size * (0.42 + 0.14 * dice.f32()), 6.0 * dice.f32());
    let paint = |([x, y], within): (At, Vec2)| {
        let wave =
            libm::sinf(x as f32 * 0.7 + phase) + libm::sinf(x as f32 * 0.31 + y as f32 * 0.5);
        let light = (within - Vec2::new(-0.35, -0.55)).length();
        let own = if light < 0.45 {
            lit(colour)
        } else if light < 1.15 {
            colour
        } else {
            shaded(colour)
        };
        let is_groove = (y + (1.3 * wave).round() as i32).rem_euclid(4) == 0;
        ([x, y], if is_groove { shaded(own) } else { own }.into())
    };
    oval(Vec2::new(0.0, -0.25 * radius), Vec2::new(radius, 0.9 * radius)).map(paint).collect()
}

/// A sea fan, with ribs from its foot.
fn fan(size: f32, colour: Colour, dice: &mut Rng) -> Part {
    let radii = Vec2::new(2.0 + size * (0.45 + 0.15 * dice.f32()), 2.0 + size * 0.6);
    let paint = |([x, y], within): (At, Vec2)| {
        let ribs = libm::atan2f(x as f32, 1.0 - y as f32) * (2.0 + size / 12.0);
        let off_rib = (ribs - ribs.round()).abs();
        let is_rib = off_rib * libm::hypotf(x as f32, y as f32) < 0.3 * (2.0 + size / 12.0) + 1.0;
        let own = if within.length() > 0.8 && within.y < 0.3 { lit(colour) } else { colour };
        let is_leaf =
            within.length() < 1.0 - 0.2 * off_rib && (x.abs() as f32) < 1.5 - 1.3 * y as f32;
        is_leaf.then(|| ([x, y], if is_rib { shaded(own) } else { own }.into()))
    };
    oval(Vec2::new(0.0, 1.0 - radii.y), radii).filter_map(paint).collect()
}

/// Organ pipes, of which the outer ones come later.
fn tubes(size: f32, colour: Colour, dice: &mut Rng) -> Vec<Part> {
    let tube = |(left, share): (i32, f32)| {
        let top = -((3.0 + size * (0.9 + 0.3 * dice.f32())) * share) as i32;
        let paint = |[x, y]: At| {
            let own = match (x - left, y - top) {
                (1..=3, 1) => inked(colour).mix(colour, 0.3),
                (_, ..=2) | (0, _) => lit(colour),
                (4, _) => shaded(colour),
                _ => colour,
            };
            ([x, y], own.into())
        };
        area([left, top], [left + 4, 0]).map(paint).collect()
    };
    let all = [(-2, 1.0), (3, 0.75), (-7, 0.65), (7, 0.45), (-10, 0.35)];
    all.into_iter().take(1 + size as usize / 6).map(tube).collect()
}

/// Plates, one over another on a stalk.
fn shelves(size: f32, colour: Colour, dice: &mut Rng) -> Vec<Part> {
    let count = 1 + size as i32 / 9;
    let stalk = area([-1, -7 * count + 4], [1, 0]).map(|at| (at, shaded(colour).into())).collect();
    let shelf = |level: i32| {
        let width = (3.0 + 0.5 * size) * (1.0 - 0.17 * level as f32);
        let centre = Vec2::new(0.5 * width * (dice.f32() - 0.5), -4.0 - 7.0 * level as f32);
        let paint = |(at, within): (At, Vec2)| {
            (at, if within.y < 0.0 { lit(colour) } else { colour }.into())
        };
        oval(centre, Vec2::new(width, 2.8)).map(paint).collect()
    };
    [stalk].into_iter().chain((0..count).map(shelf)).collect()
}

fn branching(size: f32, colour: Colour, dice: &mut Rng) -> Body {
    let mut tree = grow(dice);
    tree.truncate(size as usize);

    // A branch thickens with all that it carries.
    let mut loads = vec![0; tree.len()];
    for (index, branch) in tree.iter().enumerate().rev() {
        branch.parent.into_iter().for_each(|parent| loads[parent] += loads[index] + 1);
    }
    let disc = |centre: Vec2, width: i32| {
        let [x, y] = (centre - (width - 1) as f32 / 2.0).round().to_array().map(|it| it as i32);
        area([x, y], [x + width - 1, y + width - 1])
    };
    let mut flesh: BTreeSet<At> = area([-3, -1], [3, 0]).collect();
    for (branch, load) in tree.iter().zip(&loads) {
        let width = 2 + i32::from(*load > 3) + i32::from(*load > 14);
        flesh.extend(
            (0..=12).flat_map(|at| disc(branch.from.lerp(branch.to, at as f32 / 12.0), width)),
        );
    }
    let shade = |&[x, y]: &At| {
        let own = colour.mix(lit(colour), (-y / 10) as f32 * 0.16);
        ([x, y], Dot::from(if flesh.contains(&[x + 1, y]) { own } else { shaded(own) }))
    };
    let tips = || tree.iter().zip(&loads).enumerate().filter(|(_, (_, load))| **load == 0);

    let draw = |frame: usize| {
        let mut dots: Vec<_> = flesh.iter().map(shade).collect();
        for (index, (branch, _)) in tips() {
            let pale =
                if (index + frame).is_multiple_of(FRAMES) { lit(lit(colour)) } else { colour };
            let polyp = Dot { glows: true, ..lit(pale).into() };
            dots.extend(disc(branch.to, 2).map(|at| (at, polyp)));
        }
        let mut plate = blank_plate();
        plate.stamp(&dots, Some(outline(colour)));
        plate
    };
    bind((0..FRAMES).map(draw).collect(), 2.0, false)
}
