//! Bodies take up room: in the shipped worlds, as a viewer has them posed.

mod camera;
mod clips;
mod overlap;
mod room;

use crate::harness::shipped;
use crate::observer::{Observer, distance};
use glam::{Vec2, Vec3};
use liveling::{Argument, Input, World};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::Poses;
use overlap::{Figure, Surface};
use std::collections::BTreeMap;

/// A body is held against itself in one of so many frames, since that takes longest.
const SELF_EVERY: u32 = 13;

/// Counts the frames in which anything is too far inside a being, and says what that was.
#[derive(Default)]
struct Tally {
    surfaces: BTreeMap<u64, Surface>,
    frames: u32,
    /// Those with something else inside a being, and those with a part of itself.
    faulty: [u32; 2],
    /// With how many frames, and the time of the first.
    causes: BTreeMap<String, (u32, f64)>,
}

impl Tally {
    fn look(&mut self, world: &World, poses: &Poses) {
        let being = |id| observed(world).get(id).unwrap();
        for it in poses.iter() {
            self.surfaces.entry(it.hash).or_insert_with(|| match being(it.id).is_thing() {
                true => Surface::of_thing(&it.body.mesh),
                false => Surface::of_being(it.body, &being(it.id).design().unwrap()),
            });
        }
        let figures: Vec<_> = poses
            .iter()
            .map(|it| {
                (being(it.id), Figure::new(&self.surfaces[&it.hash], it.body, it.root, it.bones))
            })
            .collect();
        let mut is_faulty = [false; 2];
        for (host, figure) in figures.iter().filter(|it| !it.0.is_thing()) {
            for (guest, other) in &figures {
                let is_itself = guest.id() == host.id();
                if is_itself && !self.frames.is_multiple_of(SELF_EVERY) {
                    continue;
                }
                let Some(found) =
                    (if is_itself { figure.overlap_with_itself() } else { figure.overlap(other) })
                else {
                    continue;
                };
                let [guest, host] = [guest, host].map(|it| {
                    format!(
                        "{} {}/{}",
                        it.name(),
                        it.activity().unwrap_or(""),
                        it.clip().unwrap_or("")
                    )
                });
                let cause = format!(
                    "{guest} in {}: {:?}",
                    if is_itself { "itself" } else { &host },
                    found.parts
                );
                self.causes.entry(cause).or_insert((0, world.time())).0 += 1;
                is_faulty[usize::from(is_itself)] = true;
            }
        }
        self.frames += 1;
        self.faulty = [0, 1].map(|it| self.faulty[it] + u32::from(is_faulty[it]));
    }
}

/// The shares of the frames of some minutes in which nothing else is too far inside anyone, and in which
/// no part of anyone is inside themselves.
fn clean_shares(mut world: World, minutes: u32, mut play: impl FnMut(&mut World)) -> [f32; 2] {
    let (mut poses, mut tally) = (Poses::new(&Looks), Tally::default());
    for _ in 0..minutes * 1800 {
        play(&mut world);
        world.step();
        poses.update(observed(&world), Vec3::Y * 2.0, &mut |_| true);
        tally.look(&world, &poses);
    }
    let mut causes: Vec<_> = tally.causes.into_iter().collect();
    causes.sort_by_key(|it| std::cmp::Reverse(it.1.0));
    for (cause, (frames, first)) in causes.iter().take(20) {
        println!("{frames:5} from {first:6.1} s: {cause}");
    }
    println!("{:?} of {} frames", tally.faulty, tally.frames);
    [tally.faulty[0], tally.faulty[1] * SELF_EVERY].map(|it| 1.0 - it as f32 / tally.frames as f32)
}

#[test]
#[ignore = "the slow stage `soak` runs it"]
fn in_half_an_hour_of_the_garden_next_to_nothing_is_inside_anyone() {
    let [apart, own] = clean_shares(shipped("garden", 4101, 1), 30, |_| {});
    assert!(apart >= 0.995 && own > 0.93);
}

/// A player who calls Wren, leads her about with turns of every size, and now and then lets go.
fn lead(world: &mut World) {
    let (step, visitor) = (world.steps(), world.beings().find(|it| it.kind() == "visitor"));
    let Some(at) = visitor.map(|it| it.position()) else {
        world.send(&Input::new("player", "join")).unwrap();
        return;
    };
    let wren = world.named("Wren");
    let (is_led, is_near) =
        (wren.activity() == Some("be_led"), distance(at, wren.position()) < 1.9);
    let mut send = |input: Input| _ = world.send(&input).unwrap();
    let walk = |way: Vec2, pace: f64| {
        Input::new("player", "move")
            .with("direction", Argument::Vector(vec![way.x.into(), way.y.into()]))
            .with("pace", Argument::Number(pace))
    };
    match (step % 75, is_led) {
        (0, true) if step % 1800 != 0 => {
            let turn = (step * step / 75 % 97) as f32;
            let way = (Vec2::new(0.0, 5.0) + Vec2::from_angle(turn) * 5.0
                - Vec2::new(at[0], at[2]))
            .normalize();
            let pace = [0.0, 1.0, 1.0, 1.0, 2.0][(step / 75 % 5) as usize];
            send(walk(way, pace));
        }
        (0, _) => {
            send(walk(Vec2::X, 0.0));
            send(Input::new("player", if is_near { "take_hand" } else { "call" }));
        }
        _ => {}
    }
}

#[test]
#[ignore = "the slow stage `soak` runs it"]
fn in_half_an_hour_of_leading_the_companion_she_keeps_up_and_nothing_is_inside_anyone() {
    let mut gaps = Vec::new();
    let [apart, own] = clean_shares(shipped("companion", 4102, 1), 30, |world| {
        lead(world);
        let (wren, visitor) =
            (world.named("Wren"), world.beings().find(|it| it.kind() == "visitor"));
        gaps.extend(
            visitor
                .filter(|_| wren.activity() == Some("be_led"))
                .map(|it| distance(it.position(), wren.position())),
        );
    });
    gaps.sort_by(|one, other| one.total_cmp(other));
    let [nearest, usual, far] = [0, 50, 99].map(|percent| gaps[gaps.len() * percent / 100]);
    println!("led for {} frames, {nearest}, {usual} and {far} m apart", gaps.len());
    assert!(
        apart >= 0.999
            && own > 0.98
            && gaps.len() > 30_000
            && nearest > 0.5
            && usual < 0.85
            && far < 1.5
    );
}
