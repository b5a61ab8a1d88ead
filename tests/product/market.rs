//! The example world `market`, by its defining behaviour.

use crate::observer::Observer;
use liveling::{Argument, Input, Options, World};

const STALLS: [&str; 3] = ["apple_stall", "orange_stall", "plum_stall"];

/// Each stall's mean price over three minutes, once the market has had two to settle.
fn prices(world: &mut World) -> [f64; 3] {
    world.run(120.0);
    let mut means = [0.0; 3];
    for _ in 0..18 {
        world.run(10.0);
        for (mean, stall) in means.iter_mut().zip(STALLS) {
            *mean += world.number(stall, "price") / 18.0;
        }
    }
    means
}

#[test]
fn a_craze_raises_the_price_of_one_fruit_until_it_passes() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/worlds/market");
    let mut world = World::spawn(liveling::load(folder).unwrap(), Options::default()).unwrap();
    let mut premium = |craze: &str| {
        world.send(&Input::dial("craze", Argument::Text(craze.into()))).unwrap();
        let [apples, oranges, plums] = prices(&mut world);
        plums - apples.midpoint(oranges)
    };
    let premiums = ["plums", "apples"].map(&mut premium);
    assert!(premiums[0] > 2.0 && premiums[1] < 0.0, "{premiums:?}");
}
