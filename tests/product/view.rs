//! What a view shows of a world, and how `[camera]` and `[page]` are checked.

use crate::harness::shipped;
use liveling::{Id, World};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::{Control, Frame, MeshCache, View};

/// Watches with the plan open, and hands over a frame each second.
fn watch(world: &mut World, seconds: u32, mut look: impl FnMut(&World, Frame)) {
    let (mut view, mut mesh_cache) = (View::new(observed(world)), MeshCache::new(&Looks));
    view.control(observed(world), Control::Plan(true));
    for _ in 0..seconds {
        for _ in 0..30 {
            world.step();
            view.follow(observed(world), 1.0 / 30.0);
        }
        look(world, view.frame(observed(world), &mut mesh_cache));
    }
}

#[test]
fn the_meadows_director_goes_to_what_is_worth_filming() {
    let listed = |activity: Option<&str>| {
        matches!(activity, Some("dance" | "tag" | "guard" | "greet" | "steal" | "chase"))
    };
    let mut world = shipped("meadow", 3, 1);
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    let mut choices = 0;
    for _ in 0..200 {
        (0..90).for_each(|_| world.step());
        view.control(observed(&world), Control::Release);
        let subject =
            Id::from_number(view.frame(observed(&world), &mut mesh_cache).camera.subject.unwrap());
        let any = world.beings().any(|being| listed(being.activity()));
        assert_eq!(listed(world.get(subject).unwrap().activity()), any);
        choices += u32::from(any);
    }
    assert!(choices > 50);
}

#[test]
fn the_ticker_has_every_loud_event_and_few_quiet_ones() {
    let (mut world, mut happened) = (shipped("meadow", 3, 1), [0, 0]);
    for _ in 0..3600 {
        world.step();
        world.events().for_each(|event| happened[usize::from(event.is_quiet())] += 1);
    }
    let mut told = [0, 0];
    watch(&mut shipped("meadow", 3, 1), 120, |_, frame| {
        frame.events.iter().for_each(|line| told[usize::from(line.quiet)] += 1);
    });
    assert_eq!(told[0], happened[0]);
    assert!(told[1] > 0 && told[1] * 8 < happened[1], "{told:?} of {happened:?}");
}

#[test]
fn the_plan_tells_the_truth_of_one_patch_in_a_large_world() {
    let mut marked = 0;
    watch(&mut shipped("meadow", 3, 100), 20, |world, frame| {
        let plan = frame.panels.unwrap().plan.unwrap();
        marked = plan.marks.len();
        for mark in plan.marks {
            let being = world.get(Id::from_number(mark.id)).unwrap();
            let [x, _, z] = being.position();
            assert_eq!((mark.at, mark.activity.is_none()), ([x, z], being.is_thing()));
            assert!(
                mark.activity
                    .is_none_or(|activity| activity == being.activity().unwrap_or_default())
            );
        }
    });
    assert!((20..100).contains(&marked), "{marked}");
}

#[test]
fn a_mistake_in_the_camera_or_the_page_names_its_cause() {
    for (line, cause) in [
        ("camera.activities.dnace = '8 m'", "`dance`"),
        ("camera.distance = '8 s'", "a length"),
        ("camera.hold = ['0 s', '2 s']", "at least 1 s"),
        ("camera.pitch = '100 deg'", "out of range"),
        ("camera.angle = '200 deg'", "out of range"),
        ("camera.urgency = 'boldnes'", "`boldness`"),
        ("page.card.nerve = 'boldnes'", "`boldness`"),
        ("page.card.nerve = { value = 'boldness', bar = [1, 1] }", "must differ"),
        ("page.keys.space = 'call'", "one letter or digit"),
        ("page.keys.c = 'cal'", "`call`"),
        ("page.pointer.click = 'call'", "not `words`"),
    ] {
        let text = format!("extends = 'meadow'\nactions.call.takes.words = 'text'\n{line}");
        let message = liveling::load_text("test", &text).expect_err(line).to_string();
        assert!(message.contains("test.toml:3") && message.contains(cause), "{message}");
    }
}
