//! The light of a world whose sun moves: the sky by the hour, and the lamps that are lit.

use crate::{Observed, ObservedBeing};
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling_formula::{Colour, Expr, KindId};
use liveling_recipes::Building;
use serde::Serialize;
use std::f32::consts::PI;

/// The viewer's shader has room for this many.
const MOST_LAMPS: usize = 16;
/// The hours of sunrise and sunset.
const DAYTIME: [f32; 2] = [5.75, 20.0];
/// In radians: the least and the greatest height of the sun, or of the moon.
const HEIGHTS: [f32; 2] = [0.16, 0.85];

/// What a time of day does to a look: the sky, the haze, the light, and what all is multiplied by.
type Mood = [Colour; 4];
const TWILIGHT: Mood = [
    Colour([0x6d, 0x7f, 0xbd]),
    Colour([0xf7, 0xb4, 0x86]),
    Colour([0xff, 0xb8, 0x7a]),
    Colour([0xf0, 0xd4, 0xc8]),
];
const NIGHT: Mood = [
    Colour([0x0f, 0x16, 0x33]),
    Colour([0x2a, 0x35, 0x5c]),
    Colour([0xd2, 0xdf, 0xff]),
    Colour([0x46, 0x54, 0x86]),
];

/// A kind's `light`. Lengths are in metres.
pub struct LightPlan {
    pub colour: Expr,
    pub range: f32,
    pub up: f32,
    pub ahead: f32,
    pub when: Expr,
}

/// The light at one moment. Colours are red, green and blue from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lighting {
    /// The unit vector toward the sun or the moon.
    pub toward: [f32; 3],
    /// Of its light.
    pub sunlight: [f32; 3],
    pub sky: [f32; 3],
    pub haze: [f32; 3],
    /// What a colour is multiplied by where no lamp reaches.
    pub exposure: [f32; 3],
    /// How fully its disc shows, and the stars, from 0 to 1.
    pub disc: f32,
    pub stars: f32,
    /// Those nearest to the camera's target.
    pub lamps: Vec<Lamp>,
}

/// A light that is lit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lamp {
    pub at: [f32; 3],
    pub range: f32,
    pub colour: [f32; 3],
    /// Indoors it lights only its own storey: the x and z of the middle, and half the width and depth.
    pub room: Option<[f32; 4]>,
    /// The x and z of the way that the room faces, then the heights of its floor and its ceiling.
    pub storey: [f32; 4],
}

fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Nothing if the sun stands still.
pub(super) fn lighting(world: Observed, target: Vec3) -> Option<Lighting> {
    let look = &world.presentation.look;
    let sun = look.daylight.filter(|it| it.moves)?;
    let ([rise, set], hour) = (DAYTIME, (world.time_of_day() / 3600.0) as f32);
    // Hours to the nearer of sunrise and sunset, which are negative at night.
    let daylight = (hour - rise).min(set - hour);
    let crossed = if daylight >= 0.0 {
        (hour - rise) / (set - rise)
    } else {
        (hour - set).rem_euclid(24.0) / (24.0 - set + rise)
    };
    let (south, east) = libm::sincosf(PI * crossed);
    let (up, level) = libm::sincosf(HEIGHTS[0] + (HEIGHTS[1] - HEIGHTS[0]) * south);
    let (day, night) = (ramp(0.1, 2.4, daylight), ramp(0.35, -1.1, daylight));
    let usual = [look.sky, look.haze, sun.colour, Colour([0xff; 3])];
    let [sky, haze, light, exposure] =
        [0, 1, 2, 3].map(|at| TWILIGHT[at].mix(usual[at], day).mix(NIGHT[at], night));
    // As the sun gives way to the moon neither casts a shadow, so that none is seen to jump.
    let disc = ramp(0.0, 0.45, daylight.abs());
    Some(Lighting {
        toward: [east * level, up, south * level],
        sunlight: look.shade.mix(light, disc).unit(),
        sky: sky.unit(),
        haze: haze.unit(),
        exposure: exposure.unit(),
        disc,
        stars: ramp(-0.5, -1.5, daylight),
        lamps: if day < 1.0 { lamps(world, target) } else { Vec::new() },
    })
}

fn lamps(world: Observed, target: Vec3) -> Vec<Lamp> {
    let kinds = world.presentation.kinds.iter().zip((0..).map(KindId));
    let [bearers, built] = [true, false].map(|lights| {
        let has_it = kinds
            .clone()
            .filter(|(it, _)| if lights { it.light.is_some() } else { it.building.is_some() });
        let rows = world.rows_of(has_it.map(|it| it.1).collect());
        rows.filter_map(|row| world.get(world.id(row))).collect::<Vec<_>>()
    });
    let mut lamps: Vec<_> = bearers.into_iter().filter_map(|bearer| lamp(bearer, &built)).collect();
    lamps
        .sort_by_cached_key(|lamp| (target.distance(lamp.at.into()) / lamp.range.sqrt()).to_bits());
    lamps.truncate(MOST_LAMPS);
    lamps
}

fn lamp(bearer: ObservedBeing, buildings: &[ObservedBeing]) -> Option<Lamp> {
    let (world, scope) = (bearer.world, bearer.world.scope(bearer.row));
    let plan = world
        .appearance(bearer.row)
        .light
        .as_ref()
        .filter(|it| !bearer.is_stowed() && scope.holds(&it.when))?;
    let at = Vec3::from(bearer.position())
        + Vec3::Y * plan.up
        + Vec3::from(bearer.heading()) * plan.ahead;
    let room = buildings.iter().find_map(|thing| {
        let (plan, middle, way) = (
            world.appearance(thing.row).building?,
            Vec3::from(thing.position()),
            world.heading(thing.row),
        );
        let (offset, half) = ((at - middle).xz(), plan.size / 2.0);
        let is_inside = Vec2::new(way.perp_dot(offset), way.dot(offset)).abs().cmple(half).all();
        let floor = middle.y + ((at.y - middle.y) / Building::STOREY).floor() * Building::STOREY;
        is_inside.then_some((
            [middle.x, middle.z, half.x, half.y],
            [way.x, way.y, floor, floor + Building::STOREY],
        ))
    });
    let (room, storey) = room.unzip();
    Some(Lamp {
        at: at.into(),
        range: plan.range,
        colour: scope.eval(&plan.colour).colour().unit(),
        room,
        storey: storey.unwrap_or_default(),
    })
}
