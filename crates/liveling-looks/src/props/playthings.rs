//! Round things to carry and throw: a ball and an apple. Each rests on its origin.

use super::tree::LEAVES;
use super::{COLOUR, TRIM, rigid, stand};
use crate::sculpt::{Coat, ball, lathe, paint, rgb, tube};
use crate::{Generator, param};
use glam::{Vec2, Vec3};
use liveling_anim::Finish;
use liveling_recipes::{Param, ParamKind, Recipe};

const RADIUS: Param = param("radius", ParamKind::Length(0.02, 1.0));

pub(crate) const BALL: Generator =
    (Recipe { name: "ball", params: &[RADIUS, COLOUR, TRIM], channels: &[] }, |design| {
        let coat = Coat(design.colour("colour").unwrap_or(rgb(0xe2574c)), Finish::Glossy);
        let mut mesh = ball(Vec3::ONE, 24, coat);
        let band = |at: Vec3| at.dot(Vec3::new(0.6, 0.8, 0.0)).abs() - 0.3;
        paint(&mut mesh, design.colour("trim").unwrap_or(rgb(0xfff4dc)), band);
        rigid(stand(mesh, Vec3::Y, 0.0, 1.0), design.number("radius").unwrap_or(0.12))
    });

pub(crate) const APPLE: Generator =
    (Recipe { name: "apple", params: &[RADIUS, COLOUR], channels: &[] }, |design| {
        let profile = [
            (0.0, 0.1),
            (0.35, 0.0),
            (0.7, 0.25),
            (0.95, 0.75),
            (1.0, 1.15),
            (0.85, 1.58),
            (0.5, 1.8),
            (0.2, 1.74),
            (0.0, 1.6),
        ];
        let coat = Coat(design.colour("colour").unwrap_or(rgb(0xd9453a)), Finish::Glossy);
        let mut mesh = lathe(&profile.map(Vec2::from), 14, coat);
        let stalk = |share: f32| (Vec3::new(0.15 * share * share, 1.6 + 0.6 * share, 0.0), 0.06);
        mesh.append(&tube(3, 4, Coat::plain(rgb(0x6b4d3a)), stalk));
        let leaf = ball(Vec3::new(0.42, 0.05, 0.2), 6, Coat::plain(LEAVES));
        mesh.append(&stand(leaf, Vec3::new(-0.36, 2.0, 0.0), 0.0, 1.0));
        rigid(mesh, design.number("radius").unwrap_or(0.05))
    });
