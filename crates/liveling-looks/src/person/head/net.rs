//! The skin's fixed net of points: rows from crown to neck, with holes for eyes, mouth and ears.

use super::carving::{Carving, Tissue};
use super::form::HeadForm;
use super::traits::Traits;
use super::{ears, lids, lips};
use crate::sculpt::{direction, ramp};
use glam::{FloatExt, Vec3};
use liveling_anim::Finish;
use std::f32::consts::{PI, TAU};

/// Degrees from straight ahead. They crowd where the nose needs them.
const COLUMNS: [f32; 30] = [
    0.0, 1.5, 3.0, 4.5, 6.0, 7.6, 9.3, 11.2, 13.3, 15.7, 18.5, 21.7, 25.3, 29.2, 33.3, 37.6, 42.0,
    47.0, 53.0, 60.0, 69.0, 80.0, 89.0, 98.0, 109.0, 122.0, 136.0, 150.5, 165.0, 180.0,
];
/// The heights at which the rows would cross a cylinder of [`REACH`].
const ROWS: [f32; 38] = [
    440.0, 220.0, 142.0, 102.0, 76.0, 58.0, 45.0, 34.5, 26.0, 18.0, 10.0, 2.0, -5.0, -12.0, -18.0,
    -21.5, -25.0, -28.0, -31.0, -33.5, -36.0, -38.5, -41.0, -44.0, -47.5, -52.0, -57.0, -63.0,
    -69.0, -75.0, -82.0, -89.0, -97.0, -106.0, -116.0, -128.0, -143.0, -162.0,
];
const REACH: f32 = 88.0;
/// How far each further row is from the last of [`ROWS`] to the body.
const NECK_ROWS: [f32; 5] = [0.14, 0.3, 0.47, 0.65, 0.83];
const AROUND: i32 = 2 * (COLUMNS.len() as i32 - 1);

/// The first and last of the rows and of the columns round a hole. Negative columns are on the right.
#[derive(Clone, Copy)]
struct Hole([i32; 2], [i32; 2]);

const EYE: Hole = Hole([8, 14], [5, 17]);
const EAR: Hole = Hole([11, 21], [21, 23]);
const MOUTH: Hole = Hole([24, 30], [-12, 12]);

impl Hole {
    /// Whether a place, which may lie between rows and columns, is inside any hole.
    fn any_holds(row: f32, column: f32) -> bool {
        let within = |[first, last]: [i32; 2], at| (first as f32) < at && at < last as f32;
        [EYE, EAR, MOUTH].iter().any(|hole| within(hole.0, row) && within(hole.1, column.abs()))
    }

    /// Its edge, clockwise from the middle of its first column, or the mirror image of that.
    fn edge(self, net: &[Vec<u32>], side: f32) -> Vec<u32> {
        let Self([top, bottom], [first, last]) = self;
        let middle = (top + bottom) / 2;
        let places = ((top + 1..=middle).rev().map(|row| (row, first)))
            .chain((first..last).map(|column| (top, column)))
            .chain((top..bottom).map(|row| (row, last)))
            .chain((first + 1..=last).rev().map(|column| (bottom, column)))
            .chain((middle + 1..=bottom).rev().map(|row| (row, first)));
        let index = |column: i32| (column * side as i32).rem_euclid(AROUND) as usize;
        places.map(|(row, column)| net[row as usize][index(column)]).collect()
    }
}

/// The skin, whose first points are the body's `ring`. That starts at the throat and runs leftward.
pub fn skin(form: &HeadForm, traits: &Traits, ring: &[Vec3]) -> Carving {
    let mut skin = Carving::new(Finish::Skin);
    for &at in ring {
        skin.add(at, traits.skin, Tissue::Flesh);
    }
    skin.points.iter_mut().for_each(|point| point.neck = 1.0);

    let mut net = Vec::new();
    for (row, &height) in ROWS.iter().enumerate() {
        let place = |column: i32| {
            let hidden = Hole::any_holds(row as f32, column as f32);
            (!hidden).then(|| form.toward(aim(form, height, COLUMNS[column as usize].to_radians())))
        };
        net.push(add_row(&mut skin, form, traits, place));
    }
    let jaw = net[ROWS.len() - 1].clone();
    for share in NECK_ROWS {
        let places: Vec<Vec3> = (0..COLUMNS.len())
            .map(|column| {
                let foot = on_ring(ring, neck_turn(column as i32));
                let miss = foot - form.toward(foot);
                form.toward(skin.at(jaw[column]).lerp(foot, share)) + miss * share * share
            })
            .collect();
        let first = skin.points.len();
        net.push(add_row(&mut skin, form, traits, |column| Some(places[column as usize])));
        skin.points[first..].iter_mut().for_each(|point| point.neck = ramp(0.0, 1.0, share));
    }

    for (row, pair) in net.windows(2).enumerate() {
        for index in 0..AROUND {
            let column = if index < AROUND / 2 { index } else { index - AROUND };
            if !Hole::any_holds(row as f32 + 0.5, column as f32 + 0.5) {
                let [here, next] = [index, (index + 1) % AROUND].map(|index| index as usize);
                skin.quad([pair[0][here], pair[1][here], pair[1][next], pair[0][next]], column < 0);
            }
        }
    }
    let crown = skin.add(form.toward(Vec3::Y), traits.skin, Tissue::Flesh);
    skin.fan(&net[0].iter().rev().copied().collect::<Vec<_>>(), crown);
    zip(&mut skin, &net[net.len() - 1], ring.len());

    skin.both_sides(|skin, side| lids::carve(skin, form, traits, &EYE.edge(&net, side), side));
    skin.both_sides(|skin, side| ears::carve(skin, form, traits, &EAR.edge(&net, side), side));
    lips::carve(&mut skin, form, traits, &MOUTH.edge(&net, 1.0));
    skin
}

/// The direction of a point. The lower rows follow this face's nose and mouth, and rise at the nape.
fn aim(form: &HeadForm, height: f32, yaw: f32) -> Vec3 {
    let nose = (form.nose_wing.y + 34.0) * ramp(-15.0, -35.0, height);
    let shift = nose.lerp(form.mouth.centre.y + 63.0, ramp(-42.0, -58.0, height));
    let nape = 1.0 - 0.5 * ramp(0.9, 2.6, yaw) * ramp(-30.0, -170.0, height);
    direction(yaw, 0.0) * REACH + Vec3::Y * (height + shift) * nape
}

/// A whole row from the places of its left half. A point in a hole is never used.
fn add_row(
    skin: &mut Carving,
    form: &HeadForm,
    traits: &Traits,
    place: impl Fn(i32) -> Option<Vec3>,
) -> Vec<u32> {
    let half: Vec<_> =
        (0..=AROUND / 2).map(|column| place(column).map(|at| [at, form.outward(at)])).collect();
    let mirror = |pair: [Vec3; 2]| pair.map(|it| it.with_x(-it.x));
    let right = half[1..half.len() - 1].iter().rev().map(|pair| pair.map(mirror));
    let mut add = |[at, normal]: [Vec3; 2]| {
        let index = skin.add(at, traits.skin, Tissue::Flesh);
        skin.points[index as usize].normal = Some(normal);
        index
    };
    half.iter().copied().chain(right).map(|pair| pair.map_or(0, &mut add)).collect()
}

/// How far round the neck a column ends, in turns. There the columns are more evenly spread.
fn neck_turn(column: i32) -> f32 {
    let even = PI * column as f32 / (COLUMNS.len() - 1) as f32;
    COLUMNS[column as usize].to_radians().lerp(even, 0.45) / TAU
}

fn on_ring(ring: &[Vec3], turn: f32) -> Vec3 {
    let place = turn * ring.len() as f32;
    ring[place as usize].lerp(ring[place as usize + 1], place.fract())
}

/// Joins the last row to the body's ring with triangles.
fn zip(skin: &mut Carving, row: &[u32], ring: usize) {
    skin.both_sides(|skin, side| {
        let wrap =
            |index: usize, count: usize| if side > 0.0 { index } else { (count - index) % count };
        let (mut above, mut below) = (0, 0);
        while above < row.len() / 2 || below < ring / 2 {
            let [first, second] = [row[wrap(above, row.len())], wrap(below, ring) as u32];
            let row_lags = above < row.len() / 2
                && neck_turn(above as i32) + neck_turn(above as i32 + 1)
                    < (2 * below + 1) as f32 / ring as f32;
            let third = if row_lags || below == ring / 2 {
                above += 1;
                row[wrap(above, row.len())]
            } else {
                below += 1;
                wrap(below, ring) as u32
            };
            skin.quads.push([first, second, third, third]);
        }
    });
}

/// For each point of a hole's edge, its place round an opening: how far along, from −1 at the first
/// corner to 1 at the second, and how high, from −1 to 1. Each point above has its twin below.
pub fn spokes(skin: &Carving, edge: &[u32]) -> Vec<[f32; 2]> {
    let count = edge.len();
    let span = |index: usize| skin.at(edge[index]).distance(skin.at(edge[(index + 1) % count]));
    let mut lengths = vec![0.0];
    for index in 0..count / 2 {
        lengths.push(lengths[index] + span(index) + span(count - 1 - index));
    }
    let spoke = |index: usize| {
        let share = lengths[index.min(count - index)] / lengths[count / 2];
        let (rise, back) = libm::sincosf(PI * share);
        let rise = if index.is_multiple_of(count / 2) { 0.0 } else { rise };
        // A circle's points would crowd at the corners, and fold there.
        [(-back).lerp(2.0 * share - 1.0, 0.2), if index < count / 2 { rise } else { -rise }]
    };
    (0..count).map(spoke).collect()
}
