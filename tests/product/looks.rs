//! Hills and emotes, and how they and `[look]` are checked.

mod faces;

use crate::harness::shipped;
use crate::observer::Observer;
use liveling::{Options, World};
use liveling_anim::Body;
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_recipes::{BodyMaker, Design, Look, Recipe, Scenery, Site};
use liveling_view::{Emote, MeshCache, View};

fn spawn(text: &str, seed: u64) -> World {
    let options = Options::default().with_seed(seed);
    World::spawn(liveling::load_text("test", text).unwrap(), options).unwrap()
}

/// The height of the ground every 10 cm from x = -30 m to 30 m, past whatever else is there.
fn survey(others: &str, seed: u64) -> Vec<f32> {
    let text = format!(
        r#"
        ground = {{ radius = "40 m", hills = {{ height = "3 m", width = "12 m" }} }}
        kinds.peg = {{ thing = true, count = 601, hover = "0 m", at = "vector(index * 0.1 m - 30 m, 0 m)" }}
        {others}
        "#
    );
    let world = spawn(&text, seed);
    world.all().filter(|it| it.kind() == "peg").map(|peg| peg.position()[1]).collect()
}

fn spread(heights: &[f32]) -> f32 {
    heights.iter().copied().fold(f32::MIN, f32::max)
        - heights.iter().copied().fold(f32::MAX, f32::min)
}

#[test]
fn hills_roll_gently_within_their_height_and_follow_the_seed() {
    for seed in 1..=12 {
        let heights = survey("", seed);
        assert!(heights.iter().all(|height| (0.0..=3.0).contains(height)));
        assert!(spread(&heights) > 1.0, "seed {seed}");
        assert!(heights.windows(2).all(|pair| spread(pair) < 0.08), "seed {seed}");
        assert_eq!(heights, survey("", seed));
        assert_ne!(heights, survey("", seed + 1));
    }
}

#[test]
fn the_ground_is_level_round_a_still_solid_and_joins_the_hills_without_a_step() {
    // The pegs pass within a metre of its edge from x = -1.7 m to 1.7 m.
    let tarn = |more: &str| {
        format!("kinds.tarn = {{ count = 1, solid = true, radius = '3 m', at = [0, 3.6]{more} }}")
    };
    for seed in 1..=12 {
        let (bare, terraced) = (survey("", seed), survey(&tarn(""), seed));
        assert!(spread(&terraced[284..=316]) < 1e-4 && spread(&bare[284..=316]) > 1e-3);
        assert!(terraced.windows(2).all(|pair| spread(pair) < 0.1), "seed {seed}");
        assert_eq!(terraced[..190], bare[..190]);
        assert_eq!(survey(&tarn(", top_speed = '1 m/s'"), seed), bare);
    }
}

#[test]
fn hills_change_nothing_that_happens() {
    let lives = ["", "ground.hills = { height = '2 m', width = '8 m' }"].map(|hills| {
        let mut world = spawn(&format!("extends = 'meadow'\n{hills}"), 1);
        let told: Vec<_> = world.run(30.0).into_iter().map(|event| event.text).collect();
        (told, world.all().map(|it| [it.position()[0], it.position()[2]]).collect::<Vec<_>>())
    });
    assert!(lives[0].0.len() > 20 && lives[0] == lives[1]);
}

#[test]
fn the_heaths_ponds_lie_at_different_heights() {
    let world = shipped("heath", 1, 1);
    let ponds = world.all().filter(|it| it.kind() == "pond");
    assert!(spread(&ponds.map(|pond| pond.position()[1]).collect::<Vec<_>>()) > 1.0);
}

#[test]
fn a_lasting_emote_comes_softly_now_and_then_and_an_earlier_one_takes_its_place() {
    let text = r#"
        [kinds.rock]
        count = 1
        at = "centre"
        body.make = "stone"
        emotes = { exclamation = "time > 1.6 s and time < 3 s", tear = false, heart = true }
    "#;
    let mut world = spawn(text, 1);
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    let (mut comings, mut showing, mut before) = (Vec::new(), 0, (Emote::Tear, 0.0));
    for _ in 0..60 * 30 {
        world.step();
        view.follow(observed(&world), 1.0 / 30.0);
        let shown = view.frame(observed(&world), &mut mesh_cache).emotes.pop();
        let now = shown.map_or((before.0, 0.0), |(_, emote, fullness)| (emote, fullness));
        assert!((now.1 - before.1).abs() < 0.1, "it jumps at {}", world.time());
        if now.1 > 0.0 && (before.1 == 0.0 || before.0 != now.0) {
            comings.push((now.0, world.time()));
        }
        (showing, before) = (showing + u32::from(now.1 > 0.0), now);
    }
    assert_eq!([comings[0].0, comings[1].0], [Emote::Heart, Emote::Exclamation]);
    assert!(comings[1].1 < 2.1, "{comings:?}");
    assert!(comings[2..].iter().all(|coming| coming.0 == Emote::Heart), "{comings:?}");
    assert!((5..=8).contains(&comings.len()) && showing < 20 * 30, "{comings:?}");
}

#[test]
fn a_mistake_in_the_looks_names_its_cause() {
    for (line, cause) in [
        ("look.skye = '#ffffff'", "`sky`"),
        ("look.sky = 3", "a colour"),
        ("look.wind = 4", "out of range"),
        ("look.cover.moss.density = 1", "`body`"),
        ("look.cover.grass.density = 21", "out of range"),
        ("look.cover.grass.cluster = 2.5", "a whole number"),
        ("look.cover.moss.body.make = 'tufft'", "`tuft`"),
        ("look.cover.grass.body.height = '1 s'", "a length"),
        ("look.cover.grass.body.height = 'roll(0.1 m, 0.2 m)'", "must be a constant"),
        ("look.sun.height = '2 deg'", "out of range"),
        ("look.sun.bering = '90 deg'", "`bearing`"),
        ("look.lawn = '0.1 m'", "has a `sun`"),
        ("look.walls.hedge.make = 'fence'", "no wall is called `hedge`"),
        ("look.areas.lane.surface = 'earth'", "no area is called `lane`"),
        ("ground.hills = { height = '2 m' }", "`width`"),
        ("ground.hills = { height = '1 m', width = '3 m' }", "out of range"),
        ("ground.hills = { height = '6 m', width = '10 m' }", "too steep"),
        ("kinds.pip.emotes.hart = true", "`heart`"),
        ("kinds.pip.emotes.heart = 'thirst'", "expected"),
    ] {
        let text = format!("extends = 'meadow'\n{line}");
        let message = liveling::load_text("test", &text).expect_err(line).to_string();
        assert!(message.contains("test.toml:2") && message.contains(cause), "{message}");
    }
    for (line, cause) in [
        ("areas.walkway.surface = 'tar'", "surface"),
        ("walls.cottage.make = 'tuft'", "no `length`"),
    ] {
        let text = format!("extends = 'village'\nlook.{line}");
        let message = liveling::load_text("test", &text).expect_err(line).to_string();
        assert!(message.contains("test.toml:2") && message.contains(cause), "{message}");
    }
    for line in [
        "look.sun = {}",
        "ground.hills = { height = 1, width = 9 }",
        "kinds.dot.emotes.heart = true",
    ] {
        let text = format!("ground.canvas = [100, 100]\n{line}");
        let message = liveling::load_text("test", &text).expect_err(line).to_string();
        assert!(message.contains("a `canvas` cannot"), "{message}");
    }
}

#[test]
fn a_wall_of_any_length_is_drawn_to_its_end() {
    struct Checked;
    impl BodyMaker for Checked {
        fn recipes(&self) -> &'static [Recipe] {
            Looks.recipes()
        }
        fn make(&self, design: &Design) -> Body {
            Looks.make(design)
        }
        fn scenery(&self, look: &Look, site: &Site) -> Scenery {
            let scenery = Looks.scenery(look, site);
            let drawn = scenery.fixtures.iter().flat_map(|mesh| &mesh.vertices);
            assert!(drawn.map(|it| it.position.z).fold(0.0, f32::max) > 49.0);
            scenery
        }
    }
    // Eleven rows, each of 51 pieces.
    let rows = (0..11).map(|row| {
        let points: Vec<_> = (0..52).map(|at| [at - 26, 5 * row]).collect();
        format!("walls.w{row}.along = {points:?}\nlook.walls.w{row} = {{ make = 'fence' }}\n")
    });
    let text = format!("ground.radius = '60 m'\nnavigation = {{}}\n{}", rows.collect::<String>());
    let world = spawn(&text, 1);
    let frame = View::new(observed(&world)).frame(observed(&world), &mut MeshCache::new(&Checked));
    assert!(frame.scenery.is_some());
}
