//! How generated creatures move under core's poser.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{Body, Poser, Spring, Stance, Terrain, Tuning};
use liveling_looks::{Looks, RECIPES};
use liveling_recipes::{BodyMaker, Design, Setting};

const FRAME: f32 = 1.0 / 30.0;

/// A creature that a test steers.
struct Actor {
    body: Body,
    poser: Poser,
    position: Vec3,
    heading: f32,
    altitude: f32,
    gaze: Option<Vec3>,
    channels: Vec<f32>,
    terrain: Terrain<'static>,
}

impl Actor {
    fn new(settings: &[(&'static str, Setting)]) -> Self {
        let body = Looks.make(&Design { make: "creature", settings: settings.to_vec(), seed: 1 });
        let poser = Poser::new(&body, 1);
        let channels = vec![0.0; RECIPES[0].channels.len()];
        Self {
            body,
            poser,
            position: Vec3::ZERO,
            heading: 0.0,
            altitude: 0.0,
            gaze: None,
            channels,
            terrain: &|_| 0.0,
        }
    }

    fn legged(legs: u8, size: f32) -> Self {
        Self::new(&[("legs", Setting::Number(legs.into())), ("size", Setting::Number(size))])
    }

    fn set(&mut self, channel: &str, value: f32) {
        self.channels[RECIPES[0].channels.iter().position(|&name| name == channel).unwrap()] =
            value;
    }

    fn go(&mut self, speed: f32, turning: f32) {
        self.heading += turning * FRAME;
        let velocity = Quat::from_rotation_y(self.heading) * Vec3::Z * speed;
        self.position += velocity * FRAME;
        self.position.y = (self.terrain)(self.position.xz()) + self.altitude;
        let Self { position, heading, altitude, gaze, terrain, .. } = *self;
        let stance = Stance {
            position,
            heading,
            velocity,
            altitude,
            gaze,
            channels: &self.channels,
            terrain,
        };
        self.poser.advance(&self.body, &stance, FRAME);
    }

    fn keep_going(&mut self, speed: f32, frames: u32) {
        (0..frames).for_each(|_| self.go(speed, 0.0));
    }

    fn index(&self, bone: &str) -> usize {
        self.body.rig.bones.iter().position(|it| it.name == bone).unwrap()
    }

    /// What a bone does to the mesh, in the body's space.
    fn bone(&self, name: &str) -> Affine3A {
        self.poser.bones()[self.index(name)]
    }

    /// Where the viewer draws the ground-level point under each ankle.
    fn soles(&self) -> Vec<Vec3> {
        let root =
            Affine3A::from_rotation_translation(Quat::from_rotation_y(self.heading), self.position);
        let bind = self.body.rig.bind_pose();
        let sole = |foot: usize| {
            (root * self.poser.bones()[foot])
                .transform_point3(Vec3::from(bind[foot].translation).with_y(0.0))
        };
        self.body.gait.legs.iter().map(|leg| sole(leg.bones[2].index())).collect()
    }

    fn is_down(&self, sole: Vec3) -> bool {
        (sole.y - (self.terrain)(sole.xz())).abs() < 1e-4
    }
}

#[test]
fn feet_step_and_do_not_slide_at_any_speed_turn_or_slope() {
    let paces = [(0.2, 0.0), (1.0, 0.0), (2.0, 1.5), (3.5, 0.0), (3.5, -3.0), (0.0, 3.0)];
    let hills: Terrain = &|at: Vec2| 0.4 * libm::sinf(at.x) + 0.2 * at.y;
    for (legs, size) in [(2, 0.8), (2, 1.25), (4, 1.0), (6, 0.8), (6, 1.25)] {
        let mut actor = Actor { terrain: hills, ..Actor::legged(legs, size) };
        actor.go(0.0, 0.0);
        for (speed, turning) in paces {
            let case = format!("{legs} legs at {speed} m/s and {turning} rad/s");
            let mut steps = vec![0; legs.into()];
            for _ in 0..120 {
                let before = actor.soles();
                actor.go(speed, turning);
                for (foot, (was, now)) in before.into_iter().zip(actor.soles()).enumerate() {
                    match (actor.is_down(was), actor.is_down(now)) {
                        (true, true) => assert!(was.distance(now) < 1e-3, "{case}: {was} to {now}"),
                        (false, true) => steps[foot] += 1,
                        _ => {}
                    }
                    let reach = now.xz().distance(actor.position.xz());
                    assert!(
                        reach < actor.body.radius + actor.body.gait.stride,
                        "{case}: left behind"
                    );
                }
            }
            assert!(steps.iter().all(|count| (7..=26).contains(count)), "{case}: {steps:?} in 4 s");
        }
    }
}

#[test]
fn a_creature_that_stops_gathers_its_feet_and_stands_still() {
    for legs in [2, 4, 6] {
        let mut actor = Actor::legged(legs, 1.0);
        actor.go(0.0, 0.0);
        let homes = actor.soles();
        actor.keep_going(3.0, 37);
        actor.keep_going(0.0, 40);
        let settled = actor.soles();
        for (home, &sole) in homes.into_iter().zip(&settled) {
            assert!(actor.is_down(sole) && sole.distance(actor.position + home) < 0.025);
        }
        actor.keep_going(0.0, 23);
        assert_eq!(actor.soles(), settled);
    }
}

#[test]
fn a_squash_flattens_and_keeps_the_volume() {
    let mut actor = Actor::legged(2, 1.0);
    actor.set("squash", 0.4);
    actor.go(0.0, 0.0);
    let torso = actor.bone("torso").matrix3;
    assert!(torso.y_axis.y < 0.7 && (torso.determinant() - 1.0).abs() < 1e-4);
}

#[test]
fn one_impulse_bows_two_creatures_differently() {
    let bow = |frequency: f32, damping: f32| {
        let mut actor = Actor::legged(2, 1.0);
        let tuning = Tuning { frequency: 1.2 * frequency, damping: 0.6 * damping, response: 0.0 };
        let mut lean = Spring { velocity: 11.0, ..Spring::default() };
        [(); 30].map(|()| {
            lean.advance(tuning, 0.0, FRAME);
            actor.set("lean", lean.value);
            actor.go(0.0, 0.0);
            actor.bone("torso").transform_point3(Vec3::Y * actor.body.height).z
        })
    };
    let (slow, quick) = (bow(0.85, 0.85), bow(1.3, 1.15));
    assert!(quick.iter().any(|&forward| forward > 0.15), "{quick:?}");
    assert!(slow.iter().zip(quick).any(|(slow, quick)| slow - quick > 0.1));
}

#[test]
fn a_loose_ear_trails_further_and_both_come_to_rest() {
    let swing = |looseness| {
        let mut actor = Actor::new(&[
            ("ears", Setting::Choice("long")),
            ("looseness", Setting::Number(looseness)),
        ]);
        let lag =
            |actor: &Actor| -(actor.bone("torso").inverse() * actor.bone("ear")).matrix3.y_axis.z;
        actor.keep_going(3.0, 60);
        let trailing: f32 = (0..60)
            .map(|_| {
                actor.go(3.0, 0.0);
                lag(&actor) / 60.0
            })
            .sum();
        actor.keep_going(0.0, 90);
        assert!(lag(&actor).abs() < 0.1);
        trailing
    };
    let (stiff, loose) = (swing(0.5), swing(2.0));
    assert!(stiff > 0.15 && loose > stiff * 1.15, "{stiff} and {loose}");
}

#[test]
fn the_head_turns_to_what_it_watches() {
    for side in [-1.0, 1.0] {
        let mut actor = Actor::new(&[("head", Setting::Number(0.4))]);
        actor.gaze = Some(Vec3::new(side * 2.0, actor.body.eye_height, 2.0));
        actor.keep_going(0.0, 40);
        assert!(actor.bone("head").matrix3.z_axis.x * side > 0.35);
    }
}

#[test]
fn a_frown_takes_the_place_of_the_smile() {
    let mut actor = Actor::legged(2, 1.0);
    for (frown, shown, hidden) in [(0.0, "smile", "frown"), (1.0, "frown", "smile")] {
        actor.set("frown", frown);
        actor.go(0.0, 0.0);
        let [shown, hidden] = [shown, hidden].map(|bone| actor.bone(bone).matrix3.x_axis.length());
        assert!(shown > 0.9 && hidden < 0.02, "{shown} {hidden}");
    }
}

#[test]
fn eyes_blink_every_few_seconds_and_are_mostly_open() {
    let mut actor = Actor::legged(2, 1.0);
    let shut = [(); 900].map(|()| {
        actor.go(0.0, 0.0);
        !actor.bone("lid").abs_diff_eq(actor.bone("eye"), 0.2)
    });
    let blinks = shut.windows(2).filter(|pair| !pair[0] && pair[1]).count();
    assert!((5..=20).contains(&blinks), "{blinks} in 30 s");
    assert!(shut.iter().filter(|&&shut| shut).count() < 120);
}

#[test]
fn a_jump_lifts_the_feet_and_the_load_and_lands_once() {
    let mut actor = Actor::legged(4, 1.0);
    let landings = [0.0, 0.2, 0.3, 0.2, 0.0, 0.0].map(|altitude| {
        actor.altitude = altitude;
        actor.go(0.0, 0.0);
        assert!(actor.soles().into_iter().all(|sole| actor.is_down(sole) == (altitude == 0.0)));
        assert!(
            (actor
                .poser
                .socket(liveling_anim::Grip::on(&Body::default(), None, None))
                .translation
                .y
                - altitude
                - actor.body.height)
                .abs()
                < 0.06
        );
        actor.poser.landing()
    });
    assert_eq!(landings, [None, None, None, None, Some(0.3), None]);
}
