//! A coral that grows branch by branch. Its seed fixes the whole tree, and its size says how much
//! of that has grown, so a branch that has appeared never moves.

use super::{At, Dot, Plate, area, bind, inked, lit, shaded};
use crate::{Generator, param};
use fastrand::Rng;
use glam::Vec2;
use liveling_anim::Body;
use liveling_formula::Colour;
use liveling_recipes::{Design, ParamKind, Recipe};
use std::collections::BTreeSet;
use std::f32::consts::FRAC_PI_2;

pub const GENERATOR: Generator = (
    Recipe {
        name: "coral",
        params: &[param("size", ParamKind::Whole(1, 30)), param("colour", ParamKind::Colour)],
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
            let lean = 0.55 * ((to - from).to_angle() + FRAC_PI_2) + 2.0 * (dice.f32() - 0.5);
            let way = Vec2::from_angle(lean.clamp(-1.3, 1.3) - FRAC_PI_2);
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
    let mut tree = grow(&mut dice);
    tree.truncate(design.number("size").unwrap_or(12.0) as usize);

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
        let mut plate = Plate::new([-50, -80], [50, 1]);
        plate.stamp(&dots, Some(inked(colour).mix(shaded(colour), 0.2).into()));
        plate
    };
    bind((0..FRAMES).map(draw).collect(), 2.0, false)
}
