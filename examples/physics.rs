//! A game that moves the bodies itself: `cargo run --example physics`.
//!
//! Minds say what they want, the game's own physics decides what comes of it, and the game reports
//! where everyone has got to. Here the goats live on a slope that the engine knows nothing of.

use liveling::{Id, Input, Intent, Options, STEPS_PER_SECOND, World};
use std::error::Error;

const PASTURE: &str = r#"
matchmaker.every = "0.5 s"

[kinds.goat]
top_speed = "4 m/s"
mind.ladder = ["visit"]

[cast]
Bramble = { kind = "goat", at = [-8, 0] }
Clover = { kind = "goat", at = [8, 3] }

[activities.visit]
target = "nearest(goats)"
steps = [{ go = "target", within = "1 m" }, { wait = "2 s" }]

[scenes.frolic]
roles = { a = "goat", b = "goat" }
apart = "1.5 m"
cooldown = "1 min"
tell = "{a} and {b} leap for joy."
steps = [{ face = "partner" }, { wait = "0.5 s" }, { jump = "0.5 m" }, { wait = "2 s" }]

[on.thud]
who = "goats"
event = "landed"
steps = [{ emit = "thud", tell = "{self} lands." }]
"#;

const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// In m/s². The game's gravity is not the world's.
const GRAVITY: f32 = 6.0;
/// The share of the gap to the velocity that it wants which a hoof makes up in a step.
const GRIP: f32 = 0.2;

/// The height of the game's ground.
fn hill(x: f32) -> f32 {
    10.0 + 0.25 * x
}

/// A body of the game's own.
struct Body {
    id: Id,
    position: [f32; 3],
    velocity: [f32; 3],
}

impl Body {
    fn altitude(&self) -> f32 {
        self.position[1] - hill(self.position[0])
    }

    fn advance(&mut self, intent: Intent) {
        let on_ground = self.altitude() <= 0.0;
        if on_ground {
            for axis in [0, 2] {
                self.velocity[axis] += GRIP * (intent.velocity()[axis] - self.velocity[axis]);
            }
            self.velocity[1] = intent.jump().map_or(0.0, |height| (2.0 * GRAVITY * height).sqrt());
        } else {
            self.velocity[1] -= GRAVITY * STEP;
        }
        for (place, speed) in self.position.iter_mut().zip(self.velocity) {
            *place += speed * STEP;
        }
        if self.altitude() < 0.0 || on_ground && intent.jump().is_none() {
            self.position[1] = hill(self.position[0]);
        }
    }

    fn report(&self) -> Input {
        let report = Input::report(self.id, self.position);
        report.with("velocity", self.velocity).with("altitude", self.altitude())
    }
}

struct Game {
    world: World,
    bodies: Vec<Body>,
}

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let world = World::spawn(liveling::load_text("pasture", PASTURE)?, Options::default())?;
        let bodies = world.beings().map(|goat| {
            let [x, _, z] = goat.position();
            Body { id: goat.id(), position: [x, hill(x), z], velocity: [0.0; 3] }
        });
        Ok(Self { bodies: bodies.collect(), world })
    }

    /// Reports, steps, and moves the bodies by their intents.
    fn tick(&mut self) -> Result<(), Box<dyn Error>> {
        for body in &self.bodies {
            self.world.send(&body.report())?;
        }
        self.world.step();
        for body in &mut self.bodies {
            body.advance(self.world.get(body.id).ok_or("a goat has gone")?.intent());
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new()?;
    while game.world.time() < 10.0 {
        game.tick()?;
        for event in game.world.events() {
            println!("{:4.1} s  {}", event.time(), event.text());
        }
    }
    Ok(())
}

#[test]
fn the_goats_meet_on_the_hill_leap_and_land() {
    let (mut game, mut events, mut highest) = (Game::new().unwrap(), Vec::new(), 0.0f32);
    while game.world.time() < 9.0 {
        let reported = game.bodies[0].position;
        game.tick().unwrap();
        let known = game.world.get(game.bodies[0].id).unwrap().position();
        assert!(known.iter().zip(reported).all(|(known, at)| (known - at).abs() < 1e-5));
        events.extend(game.world.events().map(|event| event.name().to_owned()));
        highest = highest.max(game.bodies[0].altitude());
    }
    events.retain(|name| name != "visit");
    assert_eq!(events, ["frolic", "thud", "thud"]);
    assert!((0.45..0.6).contains(&highest), "{highest}");
}
