//! A tank that is left running, and its page.

use super::{mean, of_kind, tank};
use crate::observer::Observer;
use liveling::{Argument, Moment, Options};
use liveling_host::room::{Outbox, Role, Room};
use liveling_host::{Clock, Session};
use liveling_view::{Command, Request};
use serde_json::Value;
use std::sync::mpsc;
use std::time::Duration;

struct Stopped;

impl Clock for Stopped {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn date(&self) -> Moment {
        Moment::default()
    }
}

/// Passes on the header of each frame.
struct Page(mpsc::Sender<Value>);

impl Outbox for Page {
    fn send(&mut self, frame: liveling_view::Frame) {
        self.0.send(serde_json::to_value(frame).unwrap()).ok();
    }
}

fn room(changes: &str) -> Room {
    let session = Session::new(tank(changes), None, |_| {});
    let mut room = Room::new(session, Options::default(), false, Box::new(Stopped));
    room.tick().unwrap();
    room
}

fn open(room: &mut Room, number: u64, role: Role) -> mpsc::Receiver<Value> {
    let (page, frames) = mpsc::channel();
    room.enter(number, role, None, Box::new(Page(page)));
    room.tick().unwrap();
    frames
}

fn pass(room: &mut Room, minutes: u32) {
    room.tick().unwrap();
    (0..minutes * 1800).for_each(|_| room.session_mut().step(|world| world.step()));
}

#[test]
fn the_feeder_feeds_a_running_tank_without_spoiling_a_fishs_taste() {
    let hungry = "kinds.fish.fields.fullness = 0.02\ndials.feeder.value = ";
    let [fed, unfed] = [true, false].map(|feeder| {
        let mut world = tank(&format!("{hungry}{feeder}"));
        world.run(900.0);
        assert_eq!(mean(&world, "liking.pellet"), 0.25);
        mean(&world, "fullness")
    });
    assert!(fed > 0.3 && fed < 0.6 && unfed == 0.0, "{fed} {unfed}");
}

#[test]
fn the_keeper_is_welcomed_back_to_a_running_tank_after_closing_or_hiding_its_page() {
    let mut room = room("kinds.fish = { count = 2, fields.fullness = 0.3 }");
    open(&mut room, 1, Role::Owner);
    room.leave(1);
    pass(&mut room, 2);
    open(&mut room, 2, Role::Owner);
    assert_eq!(room.session().welcome(), None);

    room.leave(2);
    pass(&mut room, 15);
    open(&mut room, 3, Role::Guest);
    assert_eq!(room.session().welcome(), None);
    open(&mut room, 4, Role::Owner);
    let welcome = room.session().welcome().unwrap();
    assert!(welcome.starts_with("You were away for 15 minutes. The fish are well."), "{welcome}");

    room.answer(4, Request::Hidden(true));
    pass(&mut room, 11);
    room.answer(4, Request::Hidden(false));
    room.tick().unwrap();
    assert!(room.session().welcome().unwrap().starts_with("You were away for 11 minutes."));
}

#[test]
fn a_page_is_told_in_its_own_words_why_an_action_came_to_nothing() {
    let mut room = room("actions.tap.when = 'count(fishes) > 20'");
    let frames = open(&mut room, 1, Role::Owner);
    room.answer(1, Request::Host(Command::Pause(true)));
    let gone = of_kind(room.session(), "fish").next().unwrap().id();
    let mut answer = |name: &str, arguments: &[(&str, Argument)]| {
        let arguments =
            arguments.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        room.answer(1, Request::Ready(1));
        room.answer(1, Request::Act { serial: 1, name: name.into(), arguments, once: None });
        room.tick().unwrap();
        frames.try_iter().last().unwrap()["answers"][0]["refusal"].as_str().map(String::from)
    };
    assert_eq!(answer("tap", &[]).unwrap(), "Tap the glass: that cannot be done just now.");
    assert_eq!(
        answer("plant", &[("note", " ".into())]).unwrap(),
        "What are you grateful for: it is blank."
    );
    assert_eq!(answer("release", &[("whom", gone.into())]), None);
    assert_eq!(
        answer("release", &[("whom", gone.into())]).unwrap(),
        "Release: choose someone else."
    );
}
