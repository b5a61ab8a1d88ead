//! Where a hand takes hold of a thing.

use crate::Body;
use glam::{Affine3A, Quat, Vec3};

/// A thing that is so many times as long as it is thick is held round its length.
const LONG: f32 = 1.5;
/// The shares of its length at which that is tried, in order.
const PLACES: [f32; 6] = [0.4, 0.25, 0.6, 0.75, 0.12, 0.92];
/// The greatest radius that a hand closes round, and half the hand's width, in metres.
const HANDFUL: f32 = 0.05;
const HALF_HAND: f32 = 0.035;

/// A ball that lies in the palm, or a handle that the fingers close round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    /// Its middle, in the thing's space.
    pub at: Vec3,
    /// The direction of a handle, toward the thumb.
    pub handle: Option<Vec3>,
    /// Of the ball or the handle.
    pub radius: f32,
}

impl Grip {
    /// The grip on a body. What its author has not given is worked out from its shape.
    pub fn on(body: &Body, at: Option<Vec3>, handle: Option<Vec3>) -> Self {
        let points = body.mesh.vertices.iter().map(|vertex| [vertex.position; 2]);
        let across = Vec3::new(body.radius, 0.0, body.radius);
        let [least, most] = points
            .reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
            .unwrap_or([-across, across.with_y(body.height)]);
        let (size, middle) = (most - least, least.midpoint(most));
        let thickness = size.element_sum() - size.max_element() - size.min_element();
        let longest = Vec3::AXES[size.max_position()];
        let Some(axis) = handle.or((size.max_element() > LONG * thickness).then_some(longest))
        else {
            return Self {
                at: at.unwrap_or(middle),
                handle: None,
                radius: size.min_element() / 2.0,
            };
        };
        if let Some(at) = at {
            let radius = Self::round(body, at, axis, 2.0 * HANDFUL).map_or(0.015, |it| it.radius);
            return Self { at, handle: Some(axis), radius };
        }
        let at = |share: f32| middle + axis * size * (share - 0.5);
        let tried = PLACES.iter().filter_map(|&it| Self::round(body, at(it), axis, f32::INFINITY));
        let whole = Self { at: middle, handle: None, radius: size.min_element() / 2.0 };
        tried.into_iter().find(|grip| grip.radius < HANDFUL).unwrap_or(whole)
    }

    /// The handle that a hand's width of a body makes, of all that is `within` so far of a line.
    fn round(body: &Body, at: Vec3, axis: Vec3, within: f32) -> Option<Self> {
        let corner = |index: u32| body.mesh.vertices[index as usize].position - at;
        let sides = body.mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let crossings = sides.flat_map(|side| {
            let [from, to] = side.map(corner);
            let share = move |level: f32| (level - from.dot(axis)) / (to - from).dot(axis);
            let shares = [-HALF_HAND, 0.0, HALF_HAND].map(share).into_iter();
            shares.filter(|it| (0.0..=1.0).contains(it)).map(move |it| from.lerp(to, it))
        });
        let section =
            crossings.map(|it| it.reject_from_normalized(axis)).filter(|it| it.length() < within);
        let [least, most] = section
            .map(|it| [it; 2])
            .reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])?;
        let radius = (most - least).max_element() / 2.0;
        Some(Self { at: at + least.midpoint(most), handle: Some(axis), radius })
    }

    /// From the thing's space to its holder's, given where the grip is and how the hand is turned.
    /// What has no handle stays upright.
    pub(crate) fn placed(&self, at: Vec3, hand: Quat) -> Affine3A {
        // With the forearm level and the thumb up, an upright thing faces the way that its holder does.
        let level = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
        let turn = self
            .handle
            .map_or(Quat::IDENTITY, |axis| hand * level * Quat::from_rotation_arc(axis, Vec3::Y));
        Affine3A::from_rotation_translation(turn, at - turn * self.at)
    }
}
