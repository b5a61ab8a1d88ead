//! Moves a body about as a world would, and keeps watch on its feet.

use super::mannequin::Posed;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::humanoid::LEGS;
use liveling_anim::{Body, Joint, Poser, Stance};
use liveling_formula::direction_at;

/// A point of the sole within this share of the stature of the ground is on it.
const TOUCH: f32 = 0.0005;

pub type Ground = fn(Vec2) -> f32;
pub const LEVEL: Ground = |_| 0.0;

pub struct Walker {
    pub body: Body,
    pub poser: Poser,
    pub ground: Ground,
    pub seconds: f32,
    pub time: f32,
    pub position: Vec2,
    pub velocity: Vec2,
    pub heading: f32,
    pub altitude: f32,
    /// Where each point of each sole came down, while it is down.
    touches: [[Option<Vec3>; 3]; 2],
    /// The furthest that any has moved while down, and the deepest that any has been in the ground.
    pub slide: f32,
    pub sunk: f32,
    /// When each foot landed, with its side.
    pub landings: Vec<(f32, usize)>,
    /// The greatest acceleration of the pelvis up or down, and speed at which a thigh has turned.
    pub jolt: f32,
    pub whirl: f32,
    heights: [f32; 2],
    thighs: [Quat; 2],
}

impl Walker {
    pub fn new(body: Body, ground: Ground) -> Self {
        let mut walker = Self {
            poser: Poser::new(&body, 5),
            body,
            ground,
            seconds: 1.0 / 30.0,
            time: 0.0,
            position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            heading: 0.0,
            altitude: 0.0,
            touches: Default::default(),
            slide: 0.0,
            sunk: 0.0,
            landings: Vec::new(),
            jolt: 0.0,
            whirl: 0.0,
            heights: [f32::NAN; 2],
            thighs: [Quat::NAN; 2],
        };
        walker.frame();
        walker.landings.clear();
        walker
    }

    fn place(&self) -> Vec3 {
        Vec3::new(self.position.x, (self.ground)(self.position) + self.altitude, self.position.y)
    }

    pub fn posed(&self) -> Posed<'_> {
        let root =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(self.heading), self.place());
        Posed { body: &self.body, bones: self.poser.bones(), root }
    }

    pub fn is_down(&self, side: usize) -> bool {
        self.touches[side].iter().any(Option::is_some)
    }

    pub fn is_flat(&self, side: usize) -> bool {
        self.touches[side].iter().all(Option::is_some)
    }

    /// One frame of getting to a velocity as briskly as a world's walkers do, and of turning.
    pub fn steer(&mut self, wish: Vec2, turning: f32) {
        self.velocity = self.velocity.move_towards(wish, 10.0 * self.seconds);
        self.heading += turning * self.seconds;
        self.frame();
    }

    /// Goes at a velocity to its left and forward for some time, turning at a rate.
    pub fn go(
        &mut self,
        travel: [f32; 2],
        turning: f32,
        seconds: f32,
        mut watch: impl FnMut(&Self),
    ) {
        for _ in 0..(seconds / self.seconds).round() as u32 {
            self.steer(direction_at(-self.heading).rotate(travel.into()), turning);
            watch(self);
        }
    }

    fn frame(&mut self) {
        self.time += self.seconds;
        self.position += self.velocity * self.seconds;
        let stance = Stance {
            position: self.place(),
            heading: self.heading,
            velocity: Vec3::new(self.velocity.x, 0.0, self.velocity.y),
            altitude: self.altitude,
            gaze: None,
            channels: &[],
            terrain: &self.ground,
        };
        self.poser.advance(&self.body, &stance, self.seconds);
        assert!(self.poser.bones().iter().all(Affine3A::is_finite));
        for (side, [thigh, ..]) in LEGS.into_iter().enumerate() {
            let was_down = self.is_down(side);
            for (point, at) in self.posed().sole(side).into_iter().enumerate() {
                let height = at.y - (self.ground)(at.xz());
                let touch = &mut self.touches[side][point];
                *touch = (height < TOUCH * self.body.height).then(|| touch.unwrap_or(at));
                self.slide =
                    self.slide.max(touch.map_or(0.0, |first| first.xz().distance(at.xz())));
                self.sunk = self.sunk.max(-height);
            }
            if self.is_down(side) && !was_down {
                self.landings.push((self.time, side));
            }
            let thigh = Quat::from_affine3a(&self.posed().carry(thigh)).normalize();
            self.whirl = self.whirl.max(thigh.angle_between(self.thighs[side]) / self.seconds);
            self.thighs[side] = thigh;
        }
        let height = self.posed().joint(Joint::Hips).y;
        let change = height - 2.0 * self.heights[0] + self.heights[1];
        self.jolt = self.jolt.max(change.abs() / (self.seconds * self.seconds));
        self.heights = [height, self.heights[0]];
    }

    /// The right hip, knee and ankle in degrees, as a gait laboratory counts them: with the pelvis
    /// tilted 10 degrees forward in one who stands straight.
    pub fn angles(&self) -> [f32; 3] {
        let posed = self.posed();
        let [hip, knee, ankle, _] = LEGS[1].map(|joint| posed.joint(joint));
        let forward = |way: Vec3| libm::atan2f(way.z, -way.y).to_degrees();
        let (thigh, shin) = (forward(knee - hip), forward(ankle - knee));
        let pelvis = forward(posed.carry(Joint::Hips).transform_vector3(Vec3::NEG_Y));
        let foot = forward(posed.carry(Joint::RightFoot).transform_vector3(Vec3::NEG_Y));
        [thigh - pelvis + 10.0, thigh - shin, foot - shin]
    }
}
