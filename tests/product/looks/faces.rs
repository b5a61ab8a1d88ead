//! Expressions as authors write them, and what faces cost a viewer.

use liveling::{Options, World};
use liveling_anim::{Poser, Stance};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_recipes::BodyMaker;
use liveling_view::{Control, MeshCache, Orbit, View};

const STUDIO: &str = r#"
    use = ["people"]
    ground.radius = "5 m"
    kinds.sitter = { like = "tall_man", count = 1, at = "centre" }
"#;

fn spawn(text: &str) -> World {
    World::spawn(liveling::load_text("test", text).unwrap(), Options::default()).unwrap()
}

#[test]
fn an_authors_expression_mixes_shapes_and_a_blink_still_shuts_the_lids() {
    let glare =
        "catalogues.expressions.glare = { eyeWide = 1, browDown = 0.8, browDownRight = 0.3 }";
    let world = spawn(&format!("{STUDIO}{glare}"));
    let design = observed(&world).all().next().unwrap().design().unwrap();
    let body = Looks.make(&design);
    let channels: Vec<f32> =
        design.entries("expressions").map(|it| f32::from(it.name == "glare")).collect();
    let stance = Stance {
        position: glam::Vec3::ZERO,
        heading: 0.0,
        velocity: glam::Vec3::ZERO,
        altitude: 0.0,
        gaze: Some(glam::Vec3::new(0.0, body.eye_height, 5.0)),
        channels: &channels,
        terrain: &|_| 0.0,
    };
    let (mut poser, mut lids) = (Poser::new(&body, 1), Vec::new());
    for _ in 0..200 {
        poser.advance(&body, &stance, 1.0 / 30.0);
        let weight = |name| poser.weights()[body.mesh.morph(name).unwrap()];
        assert_eq!(["browDownLeft", "browDownRight", "jawOpen"].map(weight), [0.8, 0.3, 0.0]);
        lids.push(["eyeBlinkLeft", "eyeWideLeft"].map(weight));
    }
    assert!(lids.iter().any(|&[_, wide]| wide > 0.95));
    assert!(lids.iter().any(|&[blink, wide]| blink > 0.999 && wide < 0.001));
}

#[test]
fn a_wrong_shape_or_a_feeling_that_is_no_number_is_named() {
    for (text, says) in [
        ("catalogues.expressions.glee = { mouthSmil = 1 }", "`mouthSmile`"),
        ("catalogues.expressions.glee = { jawOpen = 2 }", "-1"),
        ("kinds.person.fields.anger = true", "`anger` moves a `person` body"),
    ] {
        let mistake =
            liveling::load_text("test", &format!("{STUDIO}{text}")).err().unwrap().to_string();
        assert!(mistake.contains(says), "{mistake}");
    }
}

#[test]
fn ten_people_who_walk_and_smile_take_under_150_kilobytes_a_second() {
    let mut world = spawn(
        r#"
        use = ["people"]
        ground.radius = "6 m"
        [kinds.walker]
        like = "young_woman"
        count = 10
        top_speed = "1.4 m/s"
        mind.ladder = ["stroll"]
        derive.happiness = "0.5 + 0.5 * sin(time * 2 rad/s)"
        [activities.stroll]
        steps = [{ go = "anywhere()" }]
        "#,
    );
    let (mut view, mut mesh_cache) = (View::new(observed(&world)), MeshCache::new(&Looks));
    let orbit = Orbit { target: [0.0, 1.0, 0.0], yaw: 0.0, pitch: 0.4, distance: 14.0 };
    view.control(observed(&world), Control::Take { orbit, pans: true, serial: 0 });
    let (mut meshes, mut bytes) = (0, 0);
    for step in 0..90 {
        world.step();
        view.follow(observed(&world), 1.0 / 30.0);
        let frame = view.frame(observed(&world), &mut mesh_cache);
        meshes += frame.meshes.len();
        bytes += if step < 30 { 0 } else { frame.to_bytes().len() };
    }
    let walking =
        world.beings().filter(|it| glam::Vec3::from(it.velocity()).length() > 0.3).count();
    assert!(meshes == 10 && walking > 5, "{meshes} in sight, {walking} walking");
    println!("{} bytes a second", bytes / 2);
    assert!(bytes / 2 < 150_000, "{bytes} in two seconds");
}
