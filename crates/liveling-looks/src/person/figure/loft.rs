//! The left half of the cage under construction: rings of points, and the faces between them.

use crate::person::cage::Quad;
use glam::{Quat, Vec3};
use liveling_formula::direction_at;
use std::f32::consts::TAU;
use std::ops::{Add, Mul};

/// Which piece of the body a face is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyPiece {
    /// The trunk up to a ring round the hips, from which a skirt hangs.
    #[default]
    Pelvis,
    Trunk,
    Neck,
    Arm,
    Leg,
}

/// Where on the body a point is, in the terms that skin weights and hems need.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chart {
    /// The share of it that an arm carries.
    pub arm: f32,
    /// The share of it that a leg carries.
    pub leg: f32,
    /// How far it is down an arm from the armhole. Negative on the trunk.
    pub reach: f32,
    /// How far it is from the foot of the neck. Negative on the neck.
    pub yoke: f32,
    /// How many of a finger's three joints lie before it.
    pub knuckles: f32,
    /// That times the finger's number, from 0 for the thumb, so that it can be blended.
    pub finger: f32,
}

impl Add for Chart {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            arm: self.arm + other.arm,
            leg: self.leg + other.leg,
            reach: self.reach + other.reach,
            yoke: self.yoke + other.yoke,
            knuckles: self.knuckles + other.knuckles,
            finger: self.finger + other.finger,
        }
    }
}

impl Mul<f32> for Chart {
    type Output = Self;
    fn mul(self, by: f32) -> Self {
        Self {
            arm: self.arm * by,
            leg: self.leg * by,
            reach: self.reach * by,
            yoke: self.yoke * by,
            knuckles: self.knuckles * by,
            finger: self.finger * by,
        }
    }
}

/// A closed curve between an ellipse and a rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Oval {
    pub centre: Vec3,
    /// From the centre to the point at no turn.
    pub first: Vec3,
    /// From the centre to the point at a quarter turn.
    pub second: Vec3,
    /// 2 for an ellipse, and more for squarer corners.
    pub power: f32,
}

impl Oval {
    /// The ellipse through two opposite points.
    pub fn across(first: Vec3, opposite: Vec3, second: Vec3) -> Self {
        Self {
            centre: first.midpoint(opposite),
            first: (first - opposite) / 2.0,
            second,
            power: 2.0,
        }
    }

    pub fn at(&self, turns: f32) -> Vec3 {
        let mut toward = direction_at(turns * TAU);
        if self.power != 2.0 {
            toward /= libm::powf(toward.abs().powf(self.power).element_sum(), 1.0 / self.power);
        }
        self.centre + self.first * toward.x + self.second * toward.y
    }
}

/// Points that the surface should pass through. A ring runs anticlockwise about the direction in
/// which the surface grows from it.
#[derive(Clone, Debug, Default)]
pub struct Loft {
    pub points: Vec<Vec3>,
    pub charts: Vec<Chart>,
    pub quads: Vec<Quad>,
    pub pieces: Vec<BodyPiece>,
    /// What new faces are on.
    pub piece: BodyPiece,
    /// What new points are marked with.
    pub chart: Chart,
    /// The three joints of the thumb, and of each finger.
    pub knuckles: [[Vec3; 3]; 5],
}

impl Loft {
    pub fn point(&mut self, at: Vec3) -> u32 {
        self.points.push(at);
        self.charts.push(self.chart);
        self.points.len() as u32 - 1
    }

    pub fn at(&self, point: u32) -> Vec3 {
        self.points[point as usize]
    }

    pub fn row(&mut self, count: usize, at: impl Fn(usize) -> Vec3) -> Vec<u32> {
        (0..count).map(|index| self.point(at(index))).collect()
    }

    /// Faces between two open rows.
    pub fn strip(&mut self, from: &[u32], to: &[u32]) {
        for (near, far) in from.windows(2).zip(to.windows(2)) {
            self.quads.push([near[0], near[1], far[1], far[0]]);
            self.pieces.push(self.piece);
        }
    }

    /// Adds a ring after `ring`, and makes it the current one.
    pub fn grow(&mut self, ring: &mut Vec<u32>, at: impl Fn(usize) -> Vec3) {
        let next = self.row(ring.len(), at);
        self.strip(&[ring, &ring[..1]].concat(), &[&next, &next[..1]].concat());
        *ring = next;
    }

    /// Adds a circle about `axis`, turned to match the last ring.
    pub fn extrude(&mut self, ring: &mut Vec<u32>, centre: Vec3, axis: Vec3, radius: f32) {
        let count = ring.len() as f32;
        let turn = |index: usize| Quat::from_axis_angle(axis, TAU * index as f32 / count);
        let unturned =
            ring.iter().enumerate().map(|(i, &point)| turn(i).inverse() * self.at(point));
        let first = unturned.sum::<Vec3>().reject_from(axis).normalize() * radius;
        self.grow(ring, |index| centre + turn(index) * first);
    }

    /// Closes a ring with two rows of faces, the first of which starts at the ring's `first` point.
    pub fn cap(&mut self, ring: &[u32], first: usize, bulge: Vec3) {
        let width = ring.len() / 2 - 1;
        let point = |step: usize| ring[(first + step) % ring.len()];
        let top: Vec<u32> = (0..width).map(point).collect();
        let bottom: Vec<u32> = (0..width).map(|step| point(2 * width - step)).collect();
        let mut middle = vec![point(ring.len() - 1)];
        for step in 1..width - 1 {
            let across = 2.0 * step as f32 / (width - 1) as f32 - 1.0;
            let between = self.at(top[step]).midpoint(self.at(bottom[step]));
            middle.push(self.point(between + bulge * (1.0 - 0.6 * across * across)));
        }
        middle.push(point(width));
        self.strip(&top, &middle);
        self.strip(&middle, &bottom);
    }

    /// Adds the right half. Points with x = 0 belong to both.
    pub fn mirror(&mut self) {
        let twins: Vec<u32> = (0..self.points.len())
            .map(|index| {
                let at = self.points[index];
                self.chart = self.charts[index];
                if at.x == 0.0 { index as u32 } else { self.point(at.with_x(-at.x)) }
            })
            .collect();
        for index in 0..self.quads.len() {
            let [a, b, c, d] = self.quads[index].map(|corner| twins[corner as usize]);
            self.quads.push([a, d, c, b]);
            self.pieces.push(self.pieces[index]);
        }
    }
}
