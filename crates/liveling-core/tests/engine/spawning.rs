//! Who is there at the start, and where.

use crate::harness::spawn;
use crate::observer::{Observer, assert_near, distance, times};

#[test]
fn a_placed_being_starts_where_it_is_put_and_is_told_that_it_was_created() {
    let mut world = spawn(
        r#"
        kinds.hen.fields.eggs = 2
        cast.ada = { kind = "hen", at = [3, 4] }
        on.hatch = { who = "hens", event = "created", steps = [{ emit = "cluck" }] }
        "#,
    );
    assert_near(distance(world.named("ada").position(), [3.0, 0.0, 4.0]), 0.0, 0.0);
    assert_eq!(world.number("ada", "eggs"), 2.0);
    assert_eq!(times(&world.run(1.0), "cluck"), [0.0]);
}
