//! Artists' glTF files as characters.

mod damage;

use crate::harness::Folder;
use glam::{Affine3A, Vec3};
use liveling::{Options, World};
use liveling_anim::{Body, Clip, Joint, Poser, Stance, Vertex};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_recipes::BodyMaker;
use serde_json::json;

const FILES: [(&str, &[u8]); 5] = [
    ("Fox.glb", include_bytes!("Fox.glb")),
    ("Knight.glb", include_bytes!("Knight.glb")),
    ("Mannequin.glb", include_bytes!("Mannequin.glb")),
    ("RiggedSimple.glb", include_bytes!("RiggedSimple.glb")),
    ("RobotExpressive.glb", include_bytes!("RobotExpressive.glb")),
];

/// A folder with the models, and a world of one being with this body.
fn folder(body: &str) -> Folder {
    let folder = Folder::new();
    FILES.iter().for_each(|(name, bytes)| _ = folder.write(name, bytes));
    folder.write("world.toml", format!("[kinds.actor]\ncount = 1\nbody = {{ {body} }}\n"));
    folder
}

fn body(keys: &str) -> Body {
    let rules = liveling::load(folder(keys).path("")).unwrap_or_else(|why| panic!("{why}"));
    let world = World::spawn(rules, Options::default()).unwrap();
    Looks.make(&observed(&world).beings().next().unwrap().design().unwrap())
}

fn skinned(vertex: &Vertex, skins: &[Affine3A]) -> Vec3 {
    let pulls = vertex.skin.bones.iter().zip(vertex.skin.weights).map(|(&bone, weight)| {
        skins[usize::from(bone)].transform_point3(vertex.position) * f32::from(weight) / 255.0
    });
    pulls.sum()
}

fn stance(travelled: f32, speed: f32, channels: &[f32]) -> Stance<'_> {
    Stance {
        position: Vec3::Z * travelled,
        heading: 0.0,
        velocity: Vec3::Z * speed,
        altitude: 0.0,
        gaze: None,
        channels,
        terrain: &|_| 0.0,
    }
}

#[test]
fn check_reports_height_clips_and_bones() {
    let folder = folder("");
    let fox = folder.json("check Fox.glb --json");
    assert!((fox["height"].as_f64().unwrap() - 79.03).abs() < 0.01, "{fox}");
    assert_eq!((&fox["clips"][1]["name"], &fox["bones"]), (&json!("Walk"), &json!({})));
    assert!((fox["clips"][1]["seconds"].as_f64().unwrap() - 0.7083).abs() < 1e-4);

    let tube = folder.json("check RiggedSimple.glb --json");
    assert_eq!(
        (&tube["clips"][0]["name"], &tube["clips"][0]["play_as"]),
        (&json!(""), &json!("clip_1"))
    );

    let bones = &folder.json("check Mannequin.glb --json")["bones"];
    assert_eq!(bones.as_object().unwrap().len(), 22);
    assert_eq!(
        (&bones["upperChest"], &bones["rightLowerLeg"]),
        (&json!("DEF-spine.003"), &json!("DEF-shin.R"))
    );

    let knight = folder.succeeds("check Knight.glb");
    let role = |clip: &str| knight.lines().find(|line| line.contains(clip)).unwrap();
    assert!(
        role("Walking_A").contains("for going") && !role("Backwards").contains("for"),
        "{knight}"
    );
    assert!(role("leftHand").contains("wrist.l"), "{knight}");
}

#[test]
fn every_model_stands_on_the_ground_at_the_height_asked_for() {
    for (file, _) in FILES {
        let body = body(&format!("make = 'model', file = '{file}', height = '1.2 m'"));
        let heights = || body.mesh.vertices.iter().map(|vertex| vertex.position.y);
        assert!(heights().fold(f32::MAX, f32::min).abs() < 1e-4, "{file}");
        assert!((heights().fold(0.0, f32::max) - 1.2).abs() < 1e-4, "{file}");
        let weights = |vertex: &Vertex| vertex.skin.weights.map(u32::from).iter().sum::<u32>();
        assert!(body.mesh.vertices.iter().all(|vertex| weights(vertex) == 255), "{file}");
    }
}

#[test]
fn a_texture_is_baked_into_the_vertices() {
    let fox = body("make = 'model', file = 'Fox.glb'");
    let share = |is: fn([u8; 3]) -> bool| {
        let vertices = fox.mesh.vertices.iter();
        100 * vertices.filter(|vertex| is(vertex.colour.0)).count() / fox.mesh.vertices.len()
    };
    assert!(share(|[red, _, blue]| red > 180 && blue < 90) > 30, "orange");
    assert!(share(|[_, _, blue]| blue > 200) > 5, "white");
}

/// The median speed over the ground of the lowest point, while that is on the ground.
fn skating(body: &Body, speed: f32) -> f32 {
    const STEP: f32 = 1.0 / 60.0;
    let feet = body.mesh.vertices.iter().filter(|vertex| vertex.position.y < 0.03 * body.height);
    let feet: Vec<_> = feet.step_by(3).collect();
    let mut poser = Poser::new(body, 3);
    let frames = (0..150).map(|frame| {
        let stance = stance(speed * STEP * frame as f32, speed, &[]);
        poser.advance(body, &stance, STEP);
        feet.iter().map(|it| stance.position + skinned(it, poser.bones())).collect::<Vec<_>>()
    });
    let frames: Vec<_> = frames.collect();
    let slides = frames.windows(2).filter_map(|pair| {
        let (from, to) = pair[0].iter().zip(&pair[1]).min_by(|a, b| a.0.y.total_cmp(&b.0.y))?;
        (from.y < 0.02 * body.height).then(|| (to.z - from.z) / STEP)
    });
    let mut slides: Vec<_> = slides.collect();
    slides.sort_by(f32::total_cmp);
    slides[slides.len() / 2].abs()
}

#[test]
fn a_model_walks_and_runs_in_its_own_clips_and_its_feet_keep_up() {
    for (file, height, speeds) in [
        ("Fox.glb", 0.5, &[0.3, 2.0][..]),
        ("Knight.glb", 1.2, &[0.4, 2.5]),
        ("Mannequin.glb", 1.7, &[0.7, 1.4]),
        ("RobotExpressive.glb", 1.5, &[0.8]),
    ] {
        let body = body(&format!("make = 'model', file = '{file}', height = '{height} m'"));
        for &speed in speeds {
            let slide = skating(&body, speed);
            assert!(slide < 0.12 * speed, "{file} slides at {slide} m/s of {speed}");
        }
    }
}

#[test]
fn a_morph_follows_the_field_of_its_name() {
    let folder = folder("make = 'model', file = 'RobotExpressive.glb'");
    folder.write("more.toml", "[kinds.actor.fields]\nsurprised = { type = 'text' }");
    assert!(folder.refuses("check .").contains("`surprised` moves a `model` body"));

    let robot = body("make = 'model', file = 'RobotExpressive.glb'");
    let mut poser = Poser::new(&robot, 0);
    poser.advance(&robot, &stance(0.0, 0.0, &[0.0, 0.75]), 0.03);
    assert_eq!(poser.weights(), [0.0, 0.75, 0.0]);
    let moved =
        robot.mesh.morphs[1].shifts.iter().map(|it| it.position.length()).fold(0.0, f32::max);
    assert!((0.01..0.3).contains(&moved), "{moved}");
}

fn posed(body: &Body, clip: &Clip, time: f32) -> Vec<Affine3A> {
    let mut rig = body.rig.clone();
    let mut locals: Vec<_> = rig.bones.iter().map(|bone| bone.rest).collect();
    clip.sample(time, &mut locals);
    rig.bones.iter_mut().zip(locals).for_each(|(bone, local)| bone.rest = local);
    rig.bind_pose()
}

#[test]
fn clips_of_the_knight_and_the_mannequin_retarget_onto_a_generated_person() {
    use Joint::*;
    for file in ["Knight.glb", "Mannequin.glb"] {
        let source = body(&format!("make = 'model', file = '{file}'"));
        let person = body(&format!("make = 'person', clips = {{ file = '{file}' }}"));
        let unbind: Vec<_> = person.rig.bind_pose().iter().map(Affine3A::inverse).collect();
        assert_eq!(person.clips.len(), source.clips.len());
        for (own, theirs) in person.clips.iter().zip(&source.clips) {
            for time in [0.1, 0.45, 0.8].map(|share| share * own.seconds) {
                let poses = [(&person, own), (&source, theirs)]
                    .map(|(it, clip)| (it, posed(it, clip, time)));
                for (from, to) in [
                    (LeftUpperArm, LeftLowerArm),
                    (RightLowerArm, RightHand),
                    (LeftUpperLeg, LeftLowerLeg),
                ] {
                    let [one, other] = poses.each_ref().map(|(body, pose)| {
                        let at = |joint| {
                            pose[body.humanoid.as_ref().unwrap().bone(joint).unwrap().index()]
                        };
                        at(to).translation - at(from).translation
                    });
                    let apart = one.angle_between(other).to_degrees();
                    assert!(apart < 8.0, "{file} {} {from:?}: {apart}°", own.name);
                }
                let skins: Vec<_> = poses[0].1.iter().zip(&unbind).map(|(&a, &b)| a * b).collect();
                let heights =
                    person.mesh.vertices.iter().step_by(5).map(|it| skinned(it, &skins).y);
                let lowest = heights.fold(f32::MAX, f32::min);
                let highest = if own.name.starts_with("Run") { 0.2 } else { 0.04 };
                assert!((-0.03..highest).contains(&lowest), "{file} {}: {lowest} m", own.name);
            }
        }
    }
}

#[test]
fn an_author_can_name_bones_clips_and_parts_and_is_told_of_a_slip() {
    let whole = body("make = 'model', file = 'Knight.glb'");
    let bare = body(
        "make = 'model', file = 'Knight.glb', hide = '1H_Sword', only = 'Cheer', walk = false, \
         bones = { left_hand = 'hand.l' }",
    );
    assert!(bare.mesh.triangles.len() < whole.mesh.triangles.len());
    assert!(bare.paces.is_empty() && bare.clips.len() == 1);
    let hand = bare.humanoid.unwrap().bone(Joint::LeftHand).unwrap();
    assert_eq!(bare.rig.bones[hand.index()].name, "hand.l");

    for (keys, cause) in [
        ("file = 'Fox.glb', walk = 'Wlak'", "did you mean `Walk`"),
        ("file = 'Fox.glb', walk = 'Survey'", "do not carry it forward"),
        ("file = 'Fox.glb', hide = 'box'", "did you mean `fox`"),
        ("file = 'Fox.glb', bones = { hip = 'root' }", "did you mean `hips`"),
        ("file = 'Fox.glb', bones = { hips = 'b_Hip_0' }", "did you mean `b_Hip_01`"),
        ("file = 'Knight.glb', clips = { file = 'Fox.glb' }", "not a person's"),
        ("file = 'Wolf.glb'", "no such file"),
        ("height = '1 m'", "needs `file`"),
    ] {
        let why = folder(&format!("make = 'model', {keys}")).refuses("check .");
        assert!(why.contains(cause), "{keys}: {why}");
    }
}

#[test]
fn a_step_plays_a_models_clip_by_its_name_for_as_long_as_it_lasts() {
    let folder = folder("make = 'model', file = 'Fox.glb'");
    let life = |clip: &str| {
        let steps = format!("steps = [{{ play = '{clip}' }}, {{ add = 1, to = 'played' }}]");
        format!(
            "kinds.actor.fields.played = 0\nkinds.actor.mind.ladder = ['act']\nactivities.act.{steps}"
        )
    };
    let rules = liveling::load(folder.write("life.toml", life("Survey")).path("")).unwrap();
    let mut world = World::spawn(rules, Options::default()).unwrap();
    while world.time() < 10.0 && world.beings().all(|fox| fox.number("played") == Some(0.0)) {
        world.step();
    }
    assert!((world.time() - 3.42).abs() < 0.3, "{}", world.time());
    assert!(
        folder
            .write("life.toml", life("Survy"))
            .refuses("check .")
            .contains("did you mean `Survey`")
    );
}
