//! Times a step of 1,000 townsfolk, alone and with the plug-in keeping their entities. It draws nothing.

use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::{AssetPlugin, Assets};
use bevy_liveling::{LiveWorld, Liveling, LivelingPlugin, WorldFiles};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use liveling::{Level, Loader};
use std::time::{Duration, Instant};

const WORLD: &[u8] = include_bytes!("../../../examples/worlds/courtyard/world.toml");
const STEPS: u32 = 900;

fn main() {
    let (mut level, mut loader) = (Level::new(), Loader::new());
    let [a, b, c, d] =
        [[-60.0, 0.0, -60.0], [-60.0, 0.0, 60.0], [60.0, 0.0, 60.0], [60.0, 0.0, -60.0]];
    level.add_triangles([[a, b, c], [a, c, d]]);
    ["stall", "bell", "gate"]
        .iter()
        .for_each(|name| _ = level.add_marker(name, [0.0; 3], [0.0; 3], []));
    loader.level(&level);

    let (mut app, step) = (App::new(), Duration::from_secs_f64(1.0 / 30.0));
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        AssetPlugin::default(),
        LivelingPlugin,
    ))
    .insert_resource(Time::<Fixed>::from_duration(step))
    .insert_resource(TimeUpdateStrategy::ManualDuration(step));
    let files = WorldFiles::new("courtyard", [("world.toml", WORLD)]);
    let mut wanted =
        Liveling::new(app.world_mut().resource_mut::<Assets<WorldFiles>>().add(files), loader);
    wanted.options.dials = vec![("folk".into(), 999.into()), ("spread".into(), 55.into())];
    app.insert_resource(wanted);
    (0..300).for_each(|_| app.update());

    let mut alone = liveling::World::clone(app.world().resource::<LiveWorld>());
    let (mut bare, mut whole) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..STEPS {
        let start = Instant::now();
        alone.step();
        let middle = Instant::now();
        app.update();
        (bare, whole) = (bare + (middle - start), whole + middle.elapsed());
    }
    assert_eq!(app.world().resource::<LiveWorld>().hash(), alone.hash(), "the two did other work");
    let [bare, whole] = [bare, whole].map(|it| (it / STEPS).as_secs_f64() * 1e6);
    println!(
        "Bevy: {bare:.0} µs for the step, {whole:.0} µs for the frame, which adds {:.0}%",
        100.0 * (whole / bare - 1.0)
    );
}
