//! The meadow's chances and ranges.

use crate::harness::shipped;
use crate::observer::{Observer, assert_near, distance, times};

#[test]
fn the_pond_stays_put_while_creatures_wander() {
    let mut world = shipped("meadow", 1, 1);
    let pond = world.named("the pond").position();
    assert!(!times(&world.run(10.0), "wander").is_empty());
    assert_near(distance(world.named("the pond").position(), pond), 0.0, 0.0);
    let name = world.beings().next().unwrap().name();
    assert_near(world.number(&name, "size"), 1.025, 0.225);
}
