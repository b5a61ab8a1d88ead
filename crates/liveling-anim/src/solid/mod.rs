//! The room that a body takes up, as rounded boxes: what limbs and cameras keep out of.

mod fitting;
mod pieces;

use crate::BoneId;
use glam::{Affine3A, Mat3, Quat, Vec3, Vec4};

/// What a [`Solid`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A trunk, a neck, a leg, or a hard piece of a thing.
    Firm,
    /// A head.
    Head,
    /// An upper arm or a forearm, which gives way.
    Arm,
    /// A hand, which may meet another.
    Hand,
    /// Leaves, water, or the box round something that is mostly air. It only hides what is behind it.
    Loose,
}

/// All the points within a radius of a box. So it may also be a ball or a capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    /// Its middle.
    pub centre: Vec3,
    /// From the box's axes to the space that it is in.
    pub turn: Quat,
    /// Half of each side of the box.
    pub half: Vec3,
    /// How far it reaches past the box.
    pub radius: f32,
    /// The bone that carries it, in a body that has any.
    pub bone: Option<BoneId>,
    /// What it stands for.
    pub part: Part,
    /// How far any of it is from its middle.
    bound: f32,
}

impl Solid {
    /// A firm one, on no bone.
    pub fn new(centre: Vec3, turn: Quat, half: Vec3, radius: f32) -> Self {
        Self {
            centre,
            turn,
            half,
            radius,
            bone: None,
            part: Part::Firm,
            bound: half.length() + radius,
        }
    }

    /// The same, turned about the origin and then shifted.
    #[must_use]
    #[inline]
    pub fn moved(&self, turn: Quat, shift: Vec3) -> Self {
        Self { centre: turn * self.centre + shift, turn: turn * self.turn, ..*self }
    }

    /// The same in a pose, given each bone's matrix from rest. It keeps its size.
    #[must_use]
    pub fn posed(&self, bones: &[Affine3A]) -> Self {
        let Some(bone) = self.bone.and_then(|bone| bones.get(bone.index())) else { return *self };
        let turn = Quat::from_mat3(&Mat3::from(bone.matrix3)).normalize();
        let turn = if turn.is_finite() { turn * self.turn } else { self.turn };
        Self { centre: bone.transform_point3(self.centre), turn, ..*self }
    }

    /// How far any of it is from its middle.
    pub fn bound(&self) -> f32 {
        self.bound
    }

    /// Whether any of it may be within a distance of a point.
    pub fn is_within(&self, point: Vec3, distance: f32) -> bool {
        let reach = self.bound + distance;
        self.centre.distance_squared(point) < reach * reach
    }

    /// How far a point is outside it, which is negative within, and the way out.
    pub fn distance(&self, point: Vec3) -> (f32, Vec3) {
        let local = self.turn.conjugate() * (point - self.centre);
        let past = local.abs() - self.half;
        let (way, distance) = match past.max(Vec3::ZERO).normalize_and_length() {
            (way, distance) if distance > 0.0 => (way, distance),
            _ => (Vec3::AXES[past.max_position()], past.max_element()),
        };
        (distance - self.radius, self.turn * (way * local.signum()))
    }

    /// A bit for each point that is within its own distance and a `margin`. They come in fours, as their
    /// xs, ys, zs and distances.
    #[inline]
    pub(crate) fn are_within(&self, fours: &[[Vec4; 4]], margin: f32) -> u32 {
        let (axes, mut bits) = (Mat3::from_quat(self.turn), 0);
        for &[x, y, z, distances] in fours.iter().rev() {
            let [x, y, z] = [x - self.centre.x, y - self.centre.y, z - self.centre.z];
            let past = |axis: Vec3, half: f32| {
                let past = ((x * axis.x + y * axis.y + z * axis.z).abs() - half).max(Vec4::ZERO);
                past * past
            };
            let apart = past(axes.x_axis, self.half.x)
                + past(axes.y_axis, self.half.y)
                + past(axes.z_axis, self.half.z);
            let reach = distances + (self.radius + margin);
            bits = bits << 4 | apart.cmplt(reach * reach).bitmask();
        }
        bits
    }

    /// How far along a line it first comes within a `margin`, found by sphere tracing (Hart 1996).
    pub fn ray(&self, from: Vec3, to: Vec3, margin: f32) -> Option<f32> {
        let (way, length) = (to - from).normalize_and_length();
        let nearest = (self.centre - from).dot(way).clamp(0.0, length);
        self.is_within(from + way * nearest, margin).then_some(())?;
        let mut along = (nearest - self.bound - margin).max(0.0);
        while along <= length {
            let (distance, normal) = self.distance(from + way * along);
            if distance < margin + 1e-3 {
                return Some(along);
            }
            // It is convex, so all of it lies behind the plane that touches it.
            along += (distance - margin) / Some(-normal.dot(way)).filter(|&it| it > 1e-4)?;
        }
        None
    }

    /// The middles of three balls of its radius that lie along its longest side.
    pub(crate) fn balls(&self) -> [Vec3; 3] {
        let longest = self.half.max_position();
        let end = self.turn * Vec3::AXES[longest] * self.half[longest];
        [self.centre - end, self.centre, self.centre + end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use liveling_formula::Dice;

    #[test]
    fn a_line_meets_a_solid_where_small_steps_along_it_first_do() {
        let mut met = 0;
        for seed in 0..2000 {
            let roll = |name: u64| {
                Vec3::from([0, 1, 2].map(|it| Dice::new(seed).with(3 * name + it).unit() as f32))
            };
            let solid = Solid::new(
                Vec3::ZERO,
                Quat::from_scaled_axis(roll(0) * 3.0),
                roll(1) * 0.5,
                0.3 * roll(2).x,
            );
            let [from, to] = [3, 4].map(|name| roll(name) * 3.0 - 1.5);
            let depth = |along: f32| -solid.distance(from.move_towards(to, along)).0;
            let mut steps =
                (0..=(from.distance(to) * 200.0) as u32).map(|step| step as f32 / 200.0);
            let (stepped, traced) = (steps.find(|&it| depth(it) > 0.0), solid.ray(from, to, 0.0));
            assert!(
                stepped.is_none_or(|it| traced.is_some_and(|along| along <= it + 1e-4)),
                "{seed}"
            );
            assert!(traced.is_none_or(|along| depth(along) > -1.1e-3), "{seed}");
            met += u32::from(stepped.is_some());
        }
        assert!(met > 300, "{met}");
    }
}
