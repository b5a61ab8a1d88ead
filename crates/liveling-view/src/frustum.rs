//! What a camera can take in: its limits, and whether a body may be in its picture.

use crate::{Observed, Orbit};
use glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// Radians around the picture that count as in sight, since a viewer turns ahead of its frames.
const MARGIN: f32 = 0.45;
/// The viewer's haze has hidden all that lies past so many camera distances and so many metres.
const HAZE: (f32, f32) = (3.0, 18.0);
/// A picture whose width is less than this share of its height is upright.
const UPRIGHT: f32 = 0.9;

pub(super) struct Frustum {
    flat: bool,
    /// Across the picture's shorter side.
    field_of_view: f32,
    /// The picture's width over its height.
    aspect: f32,
    /// How many times as far the picture goes on, behind and between the panels.
    overscan: f32,
    /// Whether haze soon hides what is far away.
    hazy: bool,
    /// Whether the canvas is a picture with edges, which opens whole on any screen but an upright one.
    framed: bool,
    bounds: [Vec2; 2],
    patch_size: Vec2,
    /// The nearest and the furthest that the camera may be.
    pub zoom: [f32; 2],
    /// Shows the whole of the first patch.
    pub home: Orbit,
}

impl Frustum {
    pub fn new(world: Observed) -> Self {
        let (flat, direction) = (world.rules.flat, &world.presentation.camera);
        let (Vec2 { x, y }, size) = (world.land.centre(0), world.land.patch_size());
        let (home, zoom) = if flat {
            let home = Orbit { target: [x, y, 0.0], yaw: 0.0, pitch: 0.0, distance: size.y };
            (home, [size.y.min(50.0), 2.5 * size.max_element()])
        } else {
            let distance = 0.25 * size.max_element() / libm::tanf(direction.field_of_view / 2.0);
            let home = Orbit { target: [x, 0.0, y], yaw: 0.0, pitch: direction.pitch, distance };
            (home, [direction.distance / 4.0, direction.distance.max(2.2 * distance)])
        };
        let (field_of_view, bounds) = (direction.field_of_view, world.land.bounds());
        let hazy = world.presentation.look.daylight.is_none();
        let (framed, aspect) = (world.presentation.flat_look.pixelated, 16.0 / 9.0);
        Self {
            flat,
            hazy,
            framed,
            field_of_view,
            aspect,
            overscan: 1.0,
            bounds,
            patch_size: size,
            zoom,
            home,
        }
    }

    pub fn set_screen(&mut self, aspect: f32, overscan: f32) {
        self.overscan = within(overscan, [1.0, 4.0]);
        self.aspect = within(aspect, [0.25, 8.0]);
        if self.flat {
            // The whole width too, unless that would leave a mere strip across an upright screen.
            let size = self.patch_size;
            let most = match (self.framed, self.aspect < UPRIGHT) {
                (true, true) => 1.1 * size.y,
                (true, false) => self.zoom[1],
                (false, _) => 1.5 * size.y,
            };
            self.home.distance = (size.x / self.aspect).clamp(size.y, most);
        }
    }

    /// Radians from the top of the picture to the bottom.
    pub fn field_of_view(&self) -> f32 {
        2.0 * libm::atanf(libm::tanf(self.field_of_view / 2.0) / self.aspect.min(1.0))
    }

    /// The point on the ground that an orbit looks at.
    pub fn ground(&self, orbit: Orbit) -> Vec2 {
        Vec2::new(orbit.target[0], orbit.target[if self.flat { 1 } else { 2 }])
    }

    /// The nearest orbit that is allowed, whatever a viewer asks for.
    pub fn confine(&self, orbit: Orbit) -> Orbit {
        let [least, most] = self.bounds;
        let Vec2 { x, y } = self.ground(orbit);
        let (x, y) = (within(x, [least.x, most.x]), within(y, [least.y, most.y]));
        let up = within(orbit.target[1], [0.0, self.zoom[1]]);
        Orbit {
            target: if self.flat { [x, y, 0.0] } else { [x, up, y] },
            yaw: within(orbit.yaw.rem_euclid(TAU), [0.0, TAU]),
            pitch: within(orbit.pitch, [0.0, FRAC_PI_2 - 0.01]),
            distance: within(orbit.distance, self.zoom),
        }
    }

    /// In a flat world, the corners of the picture with room for a drag or a large sprite.
    pub fn span(&self, orbit: Orbit) -> [Vec2; 2] {
        let reach = Vec2::new(self.aspect, 1.0) * self.overscan * orbit.distance / 2.0;
        let reach = reach + (MARGIN * orbit.distance).max(self.zoom[0]);
        [self.ground(orbit) - reach, self.ground(orbit) + reach]
    }

    /// A test of whether a ball, given by centre and radius, may be in the picture.
    pub fn sight(&self, orbit: Orbit) -> impl Fn(Vec3, f32) -> bool + use<> {
        let (target, back) = (Vec3::from(orbit.target), orbit.back());
        let corner = libm::tanf(self.field_of_view() / 2.0) * libm::hypotf(1.0, self.aspect);
        let cosine = libm::cosf(libm::atanf(corner * self.overscan) + MARGIN);
        let furthest = if self.hazy { HAZE.0 * orbit.distance + HAZE.1 } else { f32::INFINITY };
        move |centre, radius| {
            let ray = centre - (target + back * orbit.distance);
            // What surrounds the target is in the picture from some side, a quick drag away.
            centre.distance(target) < 2.0 * orbit.distance + radius
                || radius - ray.dot(back) > cosine * (ray.length() - radius)
                    && ray.length() - radius < furthest
        }
    }
}

/// Clamps, and turns a NaN into the least.
fn within(number: f32, [least, most]: [f32; 2]) -> f32 {
    number.max(least).min(most)
}
