//! The two example worlds, each by its defining behaviour.

use crate::harness::shipped;
use crate::observer::{Observer, times};
use liveling::Input;

#[test]
fn the_pupil_does_more_of_what_is_stroked_and_less_of_what_is_scolded() {
    let after = |lessons: &[(&str, &str)]| {
        let mut world = shipped("pupil", 5, 1);
        for _ in 0..60 {
            world.run(5.0);
            let doing = world.named("Bramble").activity();
            if let Some((_, action)) = lessons.iter().find(|lesson| lesson.0 == doing) {
                world.send(&Input::new("you", action)).unwrap();
            }
        }
        // It is left alone now, so what shows is what it has learnt.
        let happenings = world.run(900.0);
        ["sniff", "trample"].map(|activity| times(&happenings, activity).len())
    };
    let untaught = after(&[]);
    assert!(untaught.iter().all(|&count| count > 10), "{untaught:?}");
    let [sniffs, tramples] = after(&[("sniff", "stroke"), ("trample", "scold")]);
    assert!(sniffs > 2 * untaught[0] && tramples * 4 < untaught[1], "{sniffs} {tramples}");
    let [sniffs, tramples] = after(&[("sniff", "scold"), ("trample", "stroke")]);
    assert!(sniffs * 4 < untaught[0] && tramples > 2 * untaught[1], "{sniffs} {tramples}");
}
