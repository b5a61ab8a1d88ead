//! Solids given by their signed distance, after Inigo Quilez's formulas.

use glam::{Affine3A, Vec3};

/// A convex solid.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// An ellipsoid that narrows toward its own +y by `taper`.
    Egg { centre: Vec3, to_local: Affine3A, radii: Vec3, taper: f32 },
    /// A sphere swept along a line as its radius changes.
    Limb { ends: [Vec3; 2], radii: [f32; 2] },
}

impl Shape {
    pub fn sphere(centre: Vec3, radius: f32) -> Self {
        Self::limb([centre; 2], [radius; 2])
    }

    pub fn ellipsoid(centre: Vec3, radii: Vec3) -> Self {
        Self::egg(Affine3A::from_translation(centre), radii, 0.0)
    }

    /// `frame` must not scale.
    pub fn egg(frame: Affine3A, radii: Vec3, taper: f32) -> Self {
        Self::Egg { centre: frame.translation.into(), to_local: frame.inverse(), radii, taper }
    }

    pub fn limb(ends: [Vec3; 2], radii: [f32; 2]) -> Self {
        Self::Limb { ends, radii }
    }

    /// Negative inside. It is exact only near the surface.
    pub fn distance(&self, point: Vec3) -> f32 {
        match *self {
            Self::Egg { to_local, radii, taper, .. } => {
                let local = to_local.transform_point3(point);
                let height = (local.y / radii.y).clamp(-1.5, 1.5);
                let girth = 1.0 - taper * height;
                let inverse = (radii * Vec3::new(girth, 1.0, girth)).recip();
                let scaled = local * inverse;
                let (reach, slope) = (scaled.length(), (scaled * inverse).length());
                if slope > 1e-6 { reach * (reach - 1.0) / slope } else { -radii.min_element() }
            }
            Self::Limb { ends: [start, end], radii } => {
                let (span, offset) = (end - start, point - start);
                let length = span.length().max(1e-6);
                let along = offset.dot(span) / length;
                let across = (offset.length_squared() - along * along).max(0.0).sqrt();
                // On a cone, the nearest sphere is a little toward the thick end.
                let flare = ((radii[1] - radii[0]) / length).clamp(-0.95, 0.95);
                let nearest = along + across * flare / (1.0 - flare * flare).sqrt();
                let share = (nearest / length).clamp(0.0, 1.0);
                (offset - span * share).length() - (radii[0] + (radii[1] - radii[0]) * share)
            }
        }
    }

    /// The centre and radius of a sphere that holds it.
    pub fn bounds(&self) -> (Vec3, f32) {
        match *self {
            Self::Egg { centre, radii, taper, .. } => {
                (centre, radii.max_element() * (1.0 + 0.5 * taper.abs()))
            }
            Self::Limb { ends: [start, end], radii } => {
                (start.midpoint(end), start.distance(end) / 2.0 + radii[0].max(radii[1]))
            }
        }
    }
}
