//! The one shape that every solid and every piece of wall comes down to.

use glam::{Vec2, Vec3, Vec3Swizzles};

/// An upright box or cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    /// The x and z of its middle.
    pub centre: Vec2,
    /// The direction of its first side.
    pub axis: Vec2,
    /// Half of each side. A cylinder's are both its radius.
    pub half: Vec2,
    /// Whether it is the cylinder inside that box.
    pub round: bool,
    /// The height of its underside.
    pub bottom: f32,
    /// The height of its top.
    pub top: f32,
    /// Whether it blocks sight.
    pub opaque: bool,
}

impl Block {
    fn turned(&self, offset: Vec2) -> Vec2 {
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp()))
    }

    /// The point of its footprint that is nearest to `at`.
    pub fn nearest(&self, at: Vec2) -> Vec2 {
        let offset = at - self.centre;
        match self.round {
            true => self.centre + offset.clamp_length_max(self.half.x),
            false => {
                self.centre + self.axis.rotate(self.turned(offset).clamp(-self.half, self.half))
            }
        }
    }

    /// The least and greatest x and z that it covers.
    pub fn bounds(&self) -> [Vec2; 2] {
        let reach = self.axis.abs() * self.half.x + self.axis.perp().abs() * self.half.y;
        [self.centre - reach, self.centre + reach]
    }

    /// The share of the way at which a line enters it. A line that starts inside does not.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (start, along) = (self.turned(from.xz() - self.centre), self.turned((to - from).xz()));
        let (mut enters, mut leaves) = between([self.bottom, self.top], from.y, to.y - from.y)?;
        let mut narrow = |(first, last): (f32, f32)| {
            (enters, leaves) = (enters.max(first), leaves.min(last));
        };
        // Blocks that abut leave no crack between them.
        let half = self.half + 1e-4;
        narrow(between([-half.x, half.x], start.x, along.x)?);
        narrow(between([-half.y, half.y], start.y, along.y)?);
        if self.round {
            let (way, length) = along.normalize_and_length();
            let aside = if length > 0.0 { way.perp_dot(start) } else { start.length() };
            let chord =
                Some(self.half.x * self.half.x - aside * aside).filter(|&it| it > 0.0)?.sqrt();
            narrow(between(
                [-chord, chord],
                if length > 0.0 { way.dot(start) } else { 0.0 },
                length,
            )?);
        }
        (enters <= leaves && (0.0..=1.0).contains(&enters)).then_some(enters)
    }
}

/// The first and last share of the way for which `start + share × change` is in a range.
fn between([low, high]: [f32; 2], start: f32, change: f32) -> Option<(f32, f32)> {
    if change.abs() < 1e-9 {
        return (low..=high).contains(&start).then_some((f32::NEG_INFINITY, f32::INFINITY));
    }
    let (one, other) = ((low - start) / change, (high - start) / change);
    Some((one.min(other), one.max(other)))
}
