//! What a game does for every being in every frame allocates nothing. It counts with an allocator of its own, and
//! so is a program of its own.

use liveling::{FixedStep, Options, Report, World};

#[test]
fn reports_reads_and_placements_allocate_nothing() {
    let mut world = World::spawn(liveling::shipped("crowd").unwrap(), Options::default()).unwrap();
    let ids: Vec<_> = world.beings().map(|it| it.id()).collect();
    let fields =
        ["position", "intent.velocity", "speed"].map(|name| world.rules().field(name).unwrap());
    let (mut clock, mut values) = (FixedStep::default(), vec![0.0; 3 * ids.len()]);
    let counts = [(); 3].map(|()| {
        clock.step(&mut world);
        let frame = allocation_counter::measure(|| {
            fields.iter().for_each(|field| world.read(field, &ids, &mut values).unwrap());
            for &id in &ids {
                let [east, up, south] = clock.placement(world.get(id).unwrap(), 1.0).position;
                world.report(Report::new(id, [east + 0.01, up, south])).unwrap();
            }
        });
        frame.count_total
    });
    assert!(counts[0] > 0 && counts[1..] == [0, 0], "{counts:?}");
}
