//! The inspector, and how a view treats the stories and the crowd of the heath.

use crate::harness::{Folder, shipped};
use liveling::{Being, Id, Options, World};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::{Control, Frame, MeshCache, Operator, View};
use serde_json::json;

struct Watcher {
    world: World,
    view: View,
    mesh_cache: MeshCache,
}

impl Watcher {
    fn new(world: World) -> Self {
        Self { view: View::new(observed(&world)), world, mesh_cache: MeshCache::new(&Looks) }
    }

    fn of(text: &str) -> Self {
        let rules = liveling::load_text("test", text).unwrap_or_else(|error| panic!("{error}"));
        Self::new(World::spawn(rules, Options::default()).unwrap())
    }

    fn control(&mut self, control: Control) -> Frame {
        self.view.control(observed(&self.world), control);
        self.run(0)
    }

    fn run(&mut self, seconds: u32) -> Frame {
        for _ in 0..30 * seconds {
            self.world.step();
            self.view.follow(observed(&self.world), 1.0 / 30.0);
        }
        self.view.refresh();
        self.view.frame(observed(&self.world), &mut self.mesh_cache)
    }
}

#[test]
fn the_inspector_shows_what_why_prints_and_changes_nothing() {
    let mut watcher = Watcher::new(shipped("heath", 3, 1));
    let id = watcher.world.beings().find(|being| being.kind() == "pip").map(Being::id).unwrap();
    watcher.control(Control::Select(Some(id.number())));
    watcher.control(Control::Inspect(true));
    let mut seen = watcher.run(30).inspection.unwrap();
    while seen.choice.is_none() {
        assert!(watcher.world.time() < 90.0, "no choice was ever kept");
        seen = watcher.run(1).inspection.unwrap();
    }
    let (at, folder) = (watcher.world.time().round(), Folder::new());
    let printed = folder.json(&format!("why heath {} --at {at}s --seed 3 --json", id.number()));
    // Through text, so that both sides' numbers are rounded alike.
    let text = serde_json::to_string(&(&seen.now, &seen.choice)).unwrap();
    let shown: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(shown, json!([printed["now"], printed["choice"]]));
    let choice = seen.choice.unwrap();
    assert!(choice.time < seen.now.time && choice.candidates.iter().any(|option| option.chosen));

    let mut unwatched = shipped("heath", 3, 1);
    (0..watcher.world.steps()).for_each(|_| unwatched.step());
    assert_eq!(unwatched.hash(), watcher.world.hash());
}

#[test]
fn only_an_open_inspector_inspects_and_its_being_is_followed_until_it_is_let_go() {
    let mut watcher = Watcher::new(shipped("meadow", 3, 1));
    let filmed = watcher.run(1).camera.subject.unwrap();
    assert_eq!(watcher.control(Control::Inspect(true)).inspection.unwrap().id, filmed);
    let frame = watcher.run(40);
    assert_eq!((frame.camera.operator, frame.camera.subject), (Operator::Follower, Some(filmed)));
    assert!(frame.inspection.unwrap().began.is_some());

    let other = watcher.control(Control::SelectNext(true)).inspection.unwrap();
    assert!(other.id != filmed && other.began.is_none() && other.choice.is_none());
    assert!(watcher.control(Control::Inspect(false)).inspection.is_none());
    let frame = watcher.run(40);
    assert!(frame.inspection.is_none() && frame.camera.subject == Some(other.id));
    watcher.control(Control::Select(None));
    assert_eq!(watcher.run(40).camera.operator, Operator::Director);
    watcher.control(Control::Inspect(true));
    assert!(watcher.control(Control::Select(None)).inspection.is_none());
}

#[test]
fn the_heaths_ticker_is_slow_enough_to_read_and_loses_nothing() {
    let (mut watcher, mut happened) = (Watcher::new(shipped("heath", 3, 1)), Vec::new());
    for _ in 0..30 * 240 {
        watcher.world.step();
        watcher.view.follow(observed(&watcher.world), 1.0 / 30.0);
        let loud = watcher.world.events().filter(|event| !event.is_quiet());
        happened.extend(loud.map(|event| (event.text(), event.story())));
    }
    let lines = watcher.run(0).events;
    let loud = lines.iter().filter(|line| !line.quiet);
    let told: Vec<_> = loud.map(|line| (line.text.clone(), line.story.clone())).collect();
    assert_eq!(told, happened);
    let shown = lines.iter().filter(|line| !line.aside).count();
    assert!((40..240).contains(&shown) && lines.len() > 2 * shown, "{shown} of {}", lines.len());
    let mut stories = lines.iter().filter(|line| line.story.is_some()).peekable();
    assert!(stories.peek().is_some() && stories.all(|line| !line.aside));
}

#[test]
fn the_director_turns_to_a_story_for_as_long_as_the_world_asks() {
    let share_of_picks = |after_story: &str, wait: u32| {
        let mut watcher = Watcher::of(&format!(
            "extends = 'meadow'
            camera.after_story = '{after_story}'
            [stories.hello]
            within = '1 min'
            tell = 'They met.'
            events = [{{ event = 'greet', who = ['a', 'b'] }}]"
        ));
        let cast = loop {
            assert!(watcher.world.time() < 600.0, "no story was told");
            watcher.world.step();
            if let Some(story) = watcher.world.events().find_map(|event| event.story()) {
                break story.who;
            }
        };
        watcher.run(wait);
        let in_story = |id: Id| !watcher.world.get(id).unwrap().biography().is_empty();
        let famous: Vec<_> =
            watcher.world.beings().map(Being::id).filter(|&id| in_story(id)).collect();
        assert!(cast.iter().all(|id| famous.contains(id)));
        let picks = (0..20).map(|_| watcher.control(Control::Release).camera.subject.unwrap());
        picks.filter(|&id| famous.contains(&Id::from_number(id))).count()
    };
    assert_eq!(share_of_picks("15 s", 8), 20);
    assert!(share_of_picks("2 s", 8) < 20);
}
