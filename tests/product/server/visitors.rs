//! Visitors who walk: whose body is whose, and what the stream costs them.

use super::{Server, Viewer};
use crate::harness::shipped;
use glam::{Vec2, Vec3, Vec3Swizzles};
use liveling::{Argument, Input, Options, World};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::{Control, MeshCache, View};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const GREEN: &str = "tests/product/worlds/green.toml";

fn walk(direction: Vec2, pace: u32) -> Value {
    json!({ "direction": direction.to_array(), "pace": pace })
}

fn act(name: &str, arguments: Value) -> Value {
    json!({ "act": { "serial": 1, "name": name, "arguments": arguments } })
}

/// Connects with a key made of one letter, and gives the id of the body that it gets.
fn arrive(server: &Server, letter: &str) -> (Viewer, u64) {
    let mut viewer = server.visit(&letter.repeat(32)).unwrap();
    let camera = viewer.until(|_| true)["camera"].clone();
    assert_eq!(camera["operator"], "visitor");
    (viewer, camera["subject"].as_u64().unwrap())
}

/// Where everyone is now, by id.
fn places(server: &Server) -> BTreeMap<u64, Vec2> {
    let mut watcher = server.enter(0);
    watcher.send(json!({ "view": { "plan": true } }));
    let frame = watcher.until(|frame| frame["panels"]["plan"].is_object());
    let marks = frame["panels"]["plan"]["marks"].as_array().unwrap().iter();
    let place = |mark: &Value| serde_json::from_value(mark["at"].clone()).unwrap();
    marks.map(|mark| (mark["id"].as_u64().unwrap(), place(mark))).collect()
}

#[test]
fn a_visitor_moves_only_their_own_body() {
    let server = Server::play(&format!("{GREEN} --paused"));
    let ((mut ann, hers), (_bo, his)) = (arrive(&server, "a"), arrive(&server, "b"));
    let before = places(&server);
    assert_eq!(before.len(), 3);
    for (name, id) in [("visitor", json!("Visitor 2")), ("id", json!(his)), ("who", json!("local"))]
    {
        let refusal = ann.answer(act("move", json!({ "direction": [1, 0], name: id })));
        assert!(refusal.as_str().unwrap().contains(name), "{refusal}");
    }
    for name in ["join", "leave"] {
        assert!(ann.answer(act(name, json!({}))).is_string());
    }
    ann.send(json!({ "view": { "select": his } }));
    assert_eq!(ann.answer(act("move", walk(Vec2::X, 2))), Value::Null);
    server.enter(0).step_to(2);
    for (id, at) in places(&server) {
        assert_eq!(at.x - before[&id].x > 4.0, id == hers);
        assert_eq!(at == before[&id], id != hers);
    }
    let camera = ann.until(|frame| frame["time"] == 2.0)["camera"].clone();
    assert!(camera["subject"] == hers && camera["orbit"]["target"][0].as_f64() > Some(4.0));
}

#[test]
fn a_body_stops_and_waits_for_its_page_and_goes_when_that_stays_away() {
    let server = Server::play(&format!("{GREEN} --paused"));
    assert!(server.visit("short").is_none());
    let (mut ann, hers) = arrive(&server, "a");
    ann.answer(act("move", walk(Vec2::X, 2)));
    // The server has not yet seen the first connection end.
    let (again, same) = arrive(&server, "a");
    assert_eq!(same, hers);
    assert!(!ann.dismissal().is_empty());
    drop(again);
    server.enter(0).step_to(2);
    assert_eq!(places(&server)[&hers], Vec2::ZERO);
    let (back, same) = arrive(&server, "a");
    assert_eq!(same, hers);

    drop(back);
    let (mut bo, his) = arrive(&server, "b");
    bo.until(|frame| {
        frame["events"][0]["event"] == "leave" || !places(&server).contains_key(&hers)
    });
    let left = places(&server);
    assert!(left.contains_key(&his) && !left.contains_key(&hers));
}

#[test]
fn a_new_seed_gives_each_page_a_new_body() {
    let server = Server::play(&format!("{GREEN} --paused"));
    let (mut ann, _) = arrive(&server, "a");
    ann.send(json!({ "host": { "seed": "9" } }));
    assert_eq!(ann.until(|frame| frame["status"]["seed"] == "9")["camera"]["operator"], "visitor");
    assert_eq!(places(&server).len(), 2);
}

fn send(world: &mut World, visitor: &str, direction: Vec2, pace: u32) {
    let direction = Argument::Vector(vec![direction.x.into(), direction.y.into()]);
    let input = Input::new(visitor, "move").with("direction", direction);
    world.send(&input.with("pace", Argument::Number(pace.into()))).unwrap();
}

#[test]
fn a_stream_of_ten_people_who_run_and_wave_is_under_150_kb_a_second() {
    const SECONDS: u32 = 5;
    let mut world = shipped("village", 1, 1);
    let names: Vec<_> = (0..11).map(|number| format!("visitor {number}")).collect();
    names.iter().for_each(|name| send(&mut world, name, Vec2::ZERO, 0));
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    view.embody(observed(&world), world.visitor(&names[0]));
    view.control(observed(&world), Control::Plan(true));
    while view.has_news() {
        view.frame(observed(&world), &mut mesh_cache);
    }
    let mut bytes = 0;
    for step in 0..30 * SECONDS {
        for (name, number) in names.iter().zip(0..).filter(|_| step % 10 == 0) {
            // Tight circles keep them all round the camera.
            send(&mut world, name, Vec2::from_angle(number as f32 + step as f32 / 14.0), 2);
            world.send(&Input::new(name, "hail")).unwrap();
        }
        world.step();
        view.follow(observed(&world), 1.0 / 30.0);
        let frame = view.frame(observed(&world), &mut mesh_cache);
        let (target, reach) =
            (Vec3::from(frame.camera.orbit.target), 2.0 * frame.camera.orbit.distance);
        let is_near = |at: [f32; 3]| Vec3::from(at).xz().distance(target.xz()) < reach - 2.0;
        assert!(world.beings().filter(|being| is_near(being.position())).count() > 10);
        // A mesh comes once, for a villager who has just come into sight.
        bytes += if frame.meshes.is_empty() {
            frame.to_bytes().len()
        } else {
            bytes / step.max(1) as usize
        };
    }
    let rate = bytes / SECONDS as usize;
    println!("{rate} bytes a second");
    assert!((10_000..150_000).contains(&rate), "{rate} bytes a second");
}

#[test]
fn feet_fall_along_the_way_and_only_while_they_walk() {
    let rules = liveling::load(GREEN).unwrap();
    let mut world = World::spawn(rules, Options::default()).unwrap();
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    let mut falls = |pace: u32| {
        send(&mut world, "ann", Vec2::X * pace as f32, pace);
        view.embody(observed(&world), world.visitor("ann"));
        let step = |_| {
            world.step();
            view.follow(observed(&world), 1.0 / 30.0);
            view.animate(observed(&world), &mut mesh_cache);
            view.frame(observed(&world), &mut mesh_cache).footfalls
        };
        (0..90).flat_map(step).collect::<Vec<_>>()
    };
    assert_eq!(falls(0), []);
    let prints = falls(1);
    assert!(prints.len() > 6, "{prints:?}");
    for pair in prints[2..].windows(2) {
        let [last, next] = [pair[0].at, pair[1].at];
        assert!(next[0] > last[0] && next[2] * last[2] < 0.0 && next[1] == 0.0, "{pair:?}");
    }
    falls(0);
    assert_eq!(falls(0), []);
}
