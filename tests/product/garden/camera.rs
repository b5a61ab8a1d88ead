//! What the garden's director shows.

use super::garden;
use crate::observer::{Observer, distance};
use liveling::{Argument, Id, Input, World};
use liveling_anim::Body;
use liveling_engine::observed;
use liveling_looks::{Looks, RECIPES};
use liveling_recipes::{BodyMaker, Design, Look, Recipe, Scenery, Site};
use liveling_view::{Camera, MeshCache, View};
use std::collections::BTreeSet;

/// Makes no meshes, which a camera does not need.
struct Outlines;

impl BodyMaker for Outlines {
    fn recipes(&self) -> &'static [Recipe] {
        RECIPES
    }

    fn make(&self, _: &Design) -> Body {
        Body { height: 1.7, ..Body::default() }
    }

    fn scenery(&self, _: &Look, site: &Site) -> Scenery {
        Looks.scenery(&Look::default(), site)
    }
}

/// Watches for so many half seconds, and hands over the camera after each.
fn watch(world: &mut World, view: &mut View, halves: u32, mut look: impl FnMut(&World, Camera)) {
    let mut mesh_cache = MeshCache::new(&Outlines);
    for _ in 0..halves {
        for _ in 0..15 {
            world.step();
            view.follow(observed(world), 1.0 / 30.0);
        }
        look(world, view.frame(observed(world), &mut mesh_cache).camera);
    }
}

/// Whether someone is near enough to the middle of the picture to be in it on any screen.
fn shows(camera: Camera, [x, _, z]: [f32; 3]) -> bool {
    distance(camera.orbit.target, [x, camera.orbit.target[1], z]) < 0.3 * camera.orbit.distance
}

#[test]
fn five_minutes_show_people_alone_an_invitation_accepted_one_declined_and_an_interruption() {
    const WANTED: [&[&str]; 6] = [
        &["sit", "doze", "lie", "dig", "smell", "swing"],
        &["invite"],
        &["handshake", "chat", "hold_hands", "hug", "catch"],
        &["decline"],
        &["brighten"],
        &["glare", "scold", "shove"],
    ];
    let mut lacks = Vec::new();
    for seed in 1..=8 {
        let (mut world, mut seen) = (garden(seed, ""), BTreeSet::new());
        let mut view = View::new(observed(&world));
        watch(&mut world, &mut view, 600, |world, camera| {
            let shown = world.beings().filter(|being| shows(camera, being.position()));
            seen.extend(shown.filter_map(|being| being.clip().map(String::from)));
        });
        let unseen = WANTED.iter().filter(|clips| !clips.iter().any(|it| seen.contains(*it)));
        lacks.extend(unseen.map(|clips| (seed, clips)));
    }
    assert!(lacks.is_empty(), "these seeds show none of these: {lacks:?}");
}

#[test]
fn pointing_raises_a_butterfly_and_brings_the_camera_to_the_avatar() {
    let mut world = garden(1, "");
    let (mut view, avatar) = (View::new(observed(&world)), world.named("avatar").id());
    let mut is_away = false;
    while !is_away {
        assert!(world.time() < 120.0, "the camera never leaves the avatar");
        watch(&mut world, &mut view, 1, |world, camera| {
            is_away = distance(camera.orbit.target, world.named("avatar").position()) > 6.0;
        });
    }
    let point = Input::new("player", "point").with("at", Argument::Vector(vec![-9.0, 1.0]));
    world.send(&point).unwrap();
    let butterflies = |world: &World| -> Vec<_> {
        world.all().filter(|it| it.kind() == "wish").map(|it| it.position()).collect()
    };
    watch(&mut world, &mut view, 2, |_, _| {});
    assert!(matches!(butterflies(&world)[..], [at] if distance(at, [-9.0, 0.5, 1.0]) < 1.5));
    watch(&mut world, &mut view, 20, |world, camera| {
        assert_eq!(camera.subject.map(Id::from_number), Some(avatar));
        assert!(shows(camera, world.named("avatar").position()));
    });
    assert!(butterflies(&world).is_empty());
}
