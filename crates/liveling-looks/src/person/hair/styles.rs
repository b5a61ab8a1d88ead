//! The styles: how each is combed, and what is tied or curled.

use super::LooseBone;
use super::lock::{Lock, LockRow, through, tone};
use super::rows::{BOB, FRINGE, LONG, SHORT, TIE, TIED};
use super::scalp::{Hull, cap, spot, within_hairline};
use crate::person::head::carving::{Carving, Tissue};
use crate::person::head::form::HeadForm;
use crate::person::head::traits::Traits;
use crate::sculpt::{ramp, rgb, roll, spread};
use fastrand::Rng;
use glam::{Quat, Vec3, vec3};
use liveling_formula::Colour;
use std::f32::consts::{PI, TAU};

struct Barber<'a> {
    hair: &'a mut Carving,
    form: &'a HeadForm,
    traits: &'a Traits,
    dice: Rng,
}

/// Carves the style that the traits name, and gives the joints on which it swings.
pub fn carve(hair: &mut Carving, form: &HeadForm, traits: &Traits) -> Vec<LooseBone> {
    let mut dice = Rng::with_seed(traits.seed.into());
    let parting = [if dice.bool() { 1.0 } else { -1.0 }];
    let mut barber = Barber { hair, form, traits, dice };
    match traits.style {
        "short" => barber.comb(SHORT, &parting),
        "bob" => return barber.hang(BOB, &parting, 130.0, 0.1),
        "long" => return barber.hang(LONG, &[1.0, -1.0], 190.0, 0.16),
        "bun" => barber.bun(),
        "ponytail" => return barber.ponytail(parting[0]),
        "curls" => barber.curls(),
        "crop" => barber.crop(),
        _ => {}
    }
    Vec::new()
}

impl Barber<'_> {
    fn comb(&mut self, rows: &[LockRow], sides: &[f32]) {
        cap(self.hair, self.form, self.traits, tone(self.traits.hair, 0.5), 3.0);
        let hull = Hull { form: self.form, hangs: self.traits.hides_ears() };
        for row in rows {
            sides.iter().for_each(|&side| {
                row.comb(self.hair, hull, self.traits.hair, side, &mut self.dice)
            });
        }
    }

    /// Hair that falls to so many degrees down the map behind, and swings by up to `limit`.
    fn hang(&mut self, rows: &[LockRow], sides: &[f32], length: f32, limit: f32) -> Vec<LooseBone> {
        self.comb(rows, sides);
        // A curtain inside the locks, seen from both sides, so that no light shows between them.
        let (hull, colour) = (Hull { form: self.form, hangs: true }, tone(self.traits.hair, 0.7));
        for facing in [1.0, -1.0] {
            let rows = [0.0, 0.35, 0.7, 1.0].map(|share| {
                let point = |column: i8| {
                    let aside = f32::from(column) * 14.0 * facing;
                    let hem = length - (length - 130.0) * 0.7 * ramp(20.0, 75.0, aside.abs());
                    let (at, normal) = hull.at(spot([180.0 + aside, 76.0 + (hem - 76.0) * share]));
                    self.hair.add(at + normal * 0.5, colour, Tissue::Skull)
                };
                (-8..=8).map(point).collect::<Vec<_>>()
            });
            rows.windows(2).for_each(|pair| self.hair.strip(&pair[0], &pair[1]));
        }
        let swing =
            LooseBone { joint: vec3(0.0, 10.0, -30.0), tip: vec3(0.0, -length, -70.0), limit };
        for point in &mut self.hair.points {
            // What lies on the nape stays there.
            let loose = ramp(3.0, 9.0, self.form.distance(point.at)) * ramp(0.0, -90.0, point.at.y);
            point.tissue = LooseBone::carried([loose, 0.0]);
        }
        vec![swing]
    }

    /// Draws the hair back, and gives the place of the tie and the way out from it.
    fn tie(&mut self) -> (Vec3, Vec3) {
        self.comb(TIED, &[1.0, -1.0]);
        Hull { form: self.form, hangs: false }.at(spot(TIE))
    }

    /// The scalp's paint, with a finer edge than the skin's own points could give it.
    fn crop(&mut self) {
        let Traits { skin, hair, crop, .. } = *self.traits;
        cap(self.hair, self.form, self.traits, skin, 2.0);
        for point in &mut self.hair.points {
            let within = within_hairline(point.at, self.traits);
            point.colour = skin.mix(hair, crop * (0.35 + 0.65 * ramp(0.0, 8.0, within)));
        }
    }

    fn bun(&mut self) {
        const TURNS: u8 = 8;
        let (root, out) = self.tie();
        let (centre, frame) = (root + out * 22.0, Quat::from_rotation_arc(Vec3::Y, out));
        self.knob(centre, out, 30.0, tone(self.traits.hair, 0.5));
        for turn in 0..TURNS {
            let colour = tone(self.traits.hair, roll(&mut self.dice, -0.1, 0.15));
            Lock { colour, size: [13.0, 8.0], steps: 8, tissue: Tissue::Skull }.carve(
                self.hair,
                |share| {
                    let round = TAU * f32::from(turn) / f32::from(TURNS) + 2.3 * share;
                    let toward = frame * crate::sculpt::direction(round, -0.8 + 2.25 * share);
                    (centre + toward * 30.0 - out * 5.0 * share * share, toward)
                },
            );
        }
    }

    fn ponytail(&mut self, parting: f32) -> Vec<LooseBone> {
        const STRANDS: u8 = 6;
        let hull = Hull { form: self.form, hangs: false };
        for row in FRINGE {
            row.comb(self.hair, hull, self.traits.hair, parting, &mut self.dice);
        }
        let (root, out) = self.tie();
        let spine = [
            root,
            root + vec3(0.0, -4.0, -50.0),
            root + vec3(0.0, -92.0, -60.0),
            root + vec3(0.0, -195.0, -46.0),
        ];
        self.knob(root + out * 7.0, out, 16.0, rgb(0xa8483c));
        let first = self.hair.points.len();
        for strand in 0..STRANDS {
            let colour = tone(self.traits.hair, roll(&mut self.dice, -0.1, 0.15));
            let length = roll(&mut self.dice, 0.85, 1.0);
            Lock { colour, size: [20.0, 11.0], steps: 11, tissue: Tissue::Skull }.carve(
                self.hair,
                |share| {
                    let share = libm::powf(share, 1.2) * length;
                    let along = (through(spine, share + 0.02) - through(spine, share)).normalize();
                    let round = TAU * f32::from(strand) / f32::from(STRANDS) + 0.8 * share;
                    let toward = Quat::from_axis_angle(along, round) * Vec3::X;
                    (
                        through(spine, share)
                            + toward * (1.0 + 18.0 * libm::sinf(PI * share) * (1.0 - 0.3 * share)),
                        toward,
                    )
                },
            );
        }
        for point in &mut self.hair.points[first..] {
            let (loose, low) = (
                ramp(18.0, 55.0, point.at.distance(root)),
                ramp(-50.0, -130.0, point.at.y - root.y),
            );
            point.tissue = LooseBone::carried([loose * (1.0 - low), loose * low]);
        }
        vec![
            LooseBone { joint: root + out * 14.0, tip: spine[2], limit: 0.42 },
            LooseBone { joint: spine[2], tip: spine[3], limit: 0.4 },
        ]
    }

    fn curls(&mut self) {
        const SPOTS: u32 = 215;
        cap(self.hair, self.form, self.traits, tone(self.traits.hair, 0.45), 5.0);
        for index in 0..SPOTS {
            let at = self.form.toward(spread(index, SPOTS));
            let within = within_hairline(at, self.traits);
            if within > 0.0 {
                let (out, full) =
                    (self.form.outward(at), ramp(0.0, 45.0, within) * ramp(-70.0, 40.0, at.y));
                let radius = 14.0 + 5.5 * full + roll(&mut self.dice, -1.5, 2.0);
                let colour = tone(self.traits.hair, roll(&mut self.dice, -0.12, 0.15));
                let lift = 1.0 + full * roll(&mut self.dice, 6.0, 11.0);
                self.knob(at + out * lift, out, radius, colour);
            }
        }
    }

    /// Most of a ball, which is open on the side away from `out`.
    fn knob(&mut self, centre: Vec3, out: Vec3, radius: f32, colour: Colour) {
        const SIDES: u8 = 8;
        let frame = Quat::from_rotation_arc(Vec3::Y, out);
        let add = |hair: &mut Carving, toward: Vec3, shade: f32| {
            let index =
                hair.add(centre + frame * toward * radius, tone(colour, shade), Tissue::Skull);
            hair.points[index as usize].normal = Some(frame * (toward + Vec3::Y * 0.7).normalize());
            index
        };
        let mut outer = Vec::new();
        for (turn, rise, shade) in [(0.0, -0.6, 0.7), (0.5, 0.2, 0.3), (1.0, 0.88, 0.0)] {
            let toward = |side: u8| {
                crate::sculpt::direction(-TAU * (f32::from(side) + turn) / f32::from(SIDES), rise)
            };
            let inner: Vec<u32> =
                (0..SIDES).map(|side| add(self.hair, toward(side), shade)).collect();
            self.hair.bridge(&outer, &inner);
            outer = inner;
        }
        let top = add(self.hair, Vec3::Y * 0.96, -0.1);
        self.hair.fan(&outer, top);
    }
}
