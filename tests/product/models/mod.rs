//! glTF files as characters. The files are made here: `samples` has artists' own.

mod damage;
mod formats;
mod levels;
mod terrain;
mod tube;
mod vrm;

use crate::harness::Folder;
use glam::{Affine3A, Vec3};
use liveling::{Options, World};
use liveling_anim::{Body, Clip, Joint, Poser, Stance, Vertex};
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_recipes::BodyMaker;
use serde_json::json;
use std::sync::LazyLock;

/// A person, with a humanoid skeleton, morphs, and the clips `idle`, `walk`, `run` and `wave`.
static FIGURE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Folder::new();
    folder.succeeds("export person tall_man -o figure.glb");
    std::fs::read(folder.path("figure.glb")).unwrap()
});

/// A folder with a world of one being, who has this body.
pub fn stage(body: &str) -> Folder {
    let folder = Folder::new();
    folder.write("world.toml", format!("[kinds.actor]\ncount = 1\nbody = {{ {body} }}\n"));
    folder
}

pub fn body_in(folder: &Folder) -> Body {
    let rules = liveling::load(folder.path("")).unwrap_or_else(|why| panic!("{why}"));
    let world = World::spawn(rules, Options::default()).unwrap();
    Looks.make(&observed(&world).beings().next().unwrap().design().unwrap())
}

fn folder(body: &str) -> Folder {
    let folder = stage(body);
    folder.write("figure.glb", &*FIGURE).write("tube.glb", tube::glb());
    folder
}

fn body(keys: &str) -> Body {
    body_in(&folder(keys))
}

fn skinned(vertex: &Vertex, skins: &[Affine3A]) -> Vec3 {
    let pulls = vertex.skin.bones.iter().zip(vertex.skin.weights).map(|(&bone, weight)| {
        skins[usize::from(bone)].transform_point3(vertex.position) * f32::from(weight) / 255.0
    });
    pulls.sum()
}

pub fn stance(travelled: f32, speed: f32, channels: &[f32]) -> Stance<'_> {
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

/// The median speed over the ground of the lowest point, while that is on the ground.
pub fn skating(body: &Body, speed: f32) -> f32 {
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

fn posed(body: &Body, clip: &Clip, time: f32) -> Vec<Affine3A> {
    let mut rig = body.rig.clone();
    let mut locals: Vec<_> = rig.bones.iter().map(|bone| bone.rest).collect();
    clip.sample(time, &mut locals);
    rig.bones.iter_mut().zip(locals).for_each(|(bone, local)| bone.rest = local);
    rig.bind_pose()
}

#[track_caller]
pub fn assert_stands(body: &Body, height: f32) {
    let heights = || body.mesh.vertices.iter().map(|vertex| vertex.position.y);
    assert!(heights().fold(f32::MAX, f32::min).abs() < 1e-4);
    assert!((heights().fold(0.0, f32::max) - height).abs() < 1e-4);
    let weights = |vertex: &Vertex| vertex.skin.weights.map(u32::from).iter().sum::<u32>();
    assert!(body.mesh.vertices.iter().all(|vertex| weights(vertex) == 255));
}

/// Holds that the limbs of `person` point as those of `source` do, and that it keeps to the ground.
#[track_caller]
pub fn assert_clips_retarget(source: &Body, person: &Body) {
    use Joint::*;
    let unbind: Vec<_> = person.rig.bind_pose().iter().map(Affine3A::inverse).collect();
    assert_eq!(person.clips.len(), source.clips.len());
    for (own, theirs) in person.clips.iter().zip(&source.clips) {
        for time in [0.1, 0.45, 0.8].map(|share| share * own.seconds) {
            let poses =
                [(person, own), (source, theirs)].map(|(it, clip)| (it, posed(it, clip, time)));
            for (from, to) in [
                (LeftUpperArm, LeftLowerArm),
                (RightLowerArm, RightHand),
                (LeftUpperLeg, LeftLowerLeg),
            ] {
                let [one, other] = poses.each_ref().map(|(body, pose)| {
                    let at =
                        |joint| pose[body.humanoid.as_ref().unwrap().bone(joint).unwrap().index()];
                    at(to).translation - at(from).translation
                });
                let apart = one.angle_between(other).to_degrees();
                assert!(apart < 8.0, "{} {from:?}: {apart}°", own.name);
            }
            let skins: Vec<_> = poses[0].1.iter().zip(&unbind).map(|(&a, &b)| a * b).collect();
            let heights = person.mesh.vertices.iter().step_by(5).map(|it| skinned(it, &skins).y);
            let lowest = heights.fold(f32::MAX, f32::min);
            let highest = if own.name.to_lowercase().starts_with("run") { 0.2 } else { 0.04 };
            assert!((-0.03..highest).contains(&lowest), "{}: {lowest} m", own.name);
        }
    }
}

#[test]
fn check_reports_height_clips_and_bones() {
    let folder = folder("");
    let tube = folder.json("check tube.glb --json");
    let clip = &tube["clips"][0];
    assert_eq!((&tube["height"], &tube["bones"]), (&json!(4.0), &json!({})));
    assert_eq!(
        [&clip["name"], &clip["play_as"], &clip["seconds"]],
        [&json!(""), &json!("clip_1"), &json!(2.0)]
    );

    assert_eq!(folder.json("check figure.glb --json")["bones"]["rightLowerLeg"], "rightLowerLeg");
    let figure = folder.succeeds("check figure.glb");
    let role = |clip: &str| figure.lines().find(|line| line.contains(clip)).unwrap();
    assert!(role("walk").contains("for going") && !role("wave").contains("for"), "{figure}");
}

#[test]
fn a_model_stands_on_the_ground_at_the_height_asked_for() {
    for file in ["tube.glb", "figure.glb"] {
        assert_stands(&body(&format!("make = 'model', file = '{file}', height = '1.2 m'")), 1.2);
    }
}

#[test]
fn a_host_is_given_the_file_and_the_pose_of_each_node() {
    let folder = folder("make = 'model', file = 'tube.glb', height = '1 m'");
    folder.write(
        "life.toml",
        "kinds.actor.mind.ladder = ['act']\nactivities.act.steps = { play = 'clip_1' }",
    );
    let mut world =
        World::spawn(liveling::load(folder.path("")).unwrap(), Options::default()).unwrap();
    let mut view = liveling::View::new();
    while world.time() < 1.0 {
        world.step();
        view.update(&world, [0.0, 1.0, 3.0], |_| true);
    }
    let figure = view.figures().next().unwrap();
    let model = figure.models().next().unwrap();
    assert!(model.name() == "tube.glb" && figure.mesh().is_from_model().all(|it| it));
    let (document, bytes) = tube::unpacked(model.glb());
    let picture = tube::picture();
    assert!(
        document["animations"].is_null() && bytes.windows(picture.len()).any(|it| it == picture)
    );
    let tip = model.nodes().find(|node| node.index == 1).unwrap().transform;
    let (scale, turn, at) = glam::Mat4::from_cols_array_2d(&tip).to_scale_rotation_translation();
    assert!(at.distance(Vec3::Y / 2.0) < 1e-4 && (scale.x - 0.25).abs() < 1e-4, "{at}");
    assert!((turn.to_scaled_axis().z - 0.6).abs() < 0.03, "{turn}");
}

#[test]
fn a_person_may_have_a_model_for_a_body_and_a_slip_is_laid_at_the_authors_line() {
    let folder = folder("");
    let world = |body: &str| {
        format!(
            "use = ['people']\n[cast.ada]\nkind = 'person'\nbody = {{ make = 'model', {body} }}\n"
        )
    };
    assert!(body_in(folder.write("world.toml", world("file = 'figure.glb'"))).is_model());
    for (body, cause) in [
        ("height = '2 m'", "needs `file`"),
        ("file = 'figure.glb', sex = 'male'", "`sex` is not a key"),
    ] {
        let said = folder.write("world.toml", world(body)).refuses("check .");
        assert!(
            said.contains("world.toml:4:") && said.contains(cause) && said.contains("1 mistake"),
            "{said}"
        );
    }
}

#[test]
fn a_model_that_was_made_facing_any_way_walks_forward() {
    for quarters in 1..4 {
        let (mut document, rest) = tube::unpacked(&FIGURE);
        let turn = glam::Quat::from_rotation_y(quarters as f32 * std::f32::consts::FRAC_PI_2);
        let (roots, nodes) =
            (document["scenes"][0]["nodes"].take(), document["nodes"].as_array_mut().unwrap());
        for name in nodes.iter_mut().map(|node| &mut node["name"]) {
            // One is named as in a mirror, and the others as no rig is.
            let own = name.as_str().unwrap_or_default();
            *name = json!(if quarters == 2 {
                own.replace("left", "L").replace("right", "left").replacen(
                    'L',
                    "right",
                    usize::from(own.starts_with("left")),
                )
            } else {
                "part".into()
            });
        }
        nodes.push(json!({"children": roots, "rotation": turn.to_array()}));
        document["scenes"][0]["nodes"] = json!([document["nodes"].as_array().unwrap().len() - 1]);
        let body = body_in(
            stage("make = 'model', file = 'a.glb'").write("a.glb", tube::packed(&document, &rest)),
        );
        assert!(body.paces.len() == 3 && skating(&body, 1.0) < 0.12, "{quarters}");
        if let Some(humanoid) = &body.humanoid {
            assert!(
                body.rig.bind_pose()[humanoid.bone(Joint::LeftHand).unwrap().index()].translation.x
                    > 0.0
            );
        }
    }
}

#[test]
fn a_model_walks_and_runs_in_its_own_clips_and_its_feet_keep_up() {
    let body = body("make = 'model', file = 'figure.glb', height = '1.5 m'");
    for speed in [0.7, 1.2] {
        let slide = skating(&body, speed);
        assert!(slide < 0.12 * speed, "it slides at {slide} m/s of {speed}");
    }
}

#[test]
fn a_morph_follows_the_field_of_its_name() {
    let folder = folder("make = 'model', file = 'tube.glb'");
    folder.write("more.toml", "[kinds.actor.fields]\nswollen = { type = 'text' }");
    assert!(folder.refuses("check .").contains("`swollen` moves a `model` body"));

    let tube = body("make = 'model', file = 'tube.glb'");
    let mut poser = Poser::new(&tube, 0);
    poser.advance(&tube, &stance(0.0, 0.0, &[0.75]), 0.03);
    assert_eq!(poser.weights(), [0.75]);
}

#[test]
fn a_models_clips_retarget_onto_a_generated_person() {
    let person = body("make = 'person', sex = 'female', clips = { file = 'figure.glb' }");
    assert_clips_retarget(&body("make = 'model', file = 'figure.glb'"), &person);
}

#[test]
fn an_author_can_name_bones_clips_and_parts_and_is_told_of_a_slip() {
    let whole = body("make = 'model', file = 'figure.glb'");
    let bare =
        body("make = 'model', file = 'figure.glb', hide = 'shirt', only = 'wave', walk = false");
    assert!(bare.mesh.triangles.len() < whole.mesh.triangles.len());
    assert!(bare.paces.is_empty() && bare.clips.len() == 1);

    for (keys, cause) in [
        ("file = 'figure.glb', walk = 'wlak'", "did you mean `walk`"),
        ("file = 'figure.glb', walk = 'wave'", "do not carry it forward"),
        ("file = 'tube.glb', hide = 'tub'", "did you mean `tube`"),
        ("file = 'tube.glb', bones = { hip = 'root' }", "did you mean `hips`"),
        ("file = 'tube.glb', bones = { hips = 'rot' }", "did you mean `root`"),
        ("file = 'figure.glb', clips = { file = 'tube.glb' }", "not a person's"),
        ("file = 'wolf.glb'", "no such file"),
        ("height = '1 m'", "needs `file`"),
    ] {
        let why = folder(&format!("make = 'model', {keys}")).refuses("check .");
        assert!(why.contains(cause), "{keys}: {why}");
    }
}

#[test]
fn a_step_plays_a_models_clip_by_its_name_for_as_long_as_it_lasts() {
    let folder = folder("make = 'model', file = 'tube.glb'");
    let life = |clip: &str| {
        let steps = format!("steps = [{{ play = '{clip}' }}, {{ add = 1, to = 'played' }}]");
        format!(
            "kinds.actor.fields.played = 0\nkinds.actor.mind.ladder = ['act']\nactivities.act.{steps}"
        )
    };
    let rules = liveling::load(folder.write("life.toml", life("clip_1")).path("")).unwrap();
    let mut world = World::spawn(rules, Options::default()).unwrap();
    while world.time() < 10.0 && world.beings().all(|it| it.number("played") == Some(0.0)) {
        world.step();
    }
    assert!((world.time() - 2.0).abs() < 0.3, "{}", world.time());
    // So a headless load needs that model after all.
    let headless = liveling::Loader::new().headless().load(folder.path("")).unwrap();
    assert_eq!(World::restore(headless, &world.snapshot()).unwrap().migration(), None);
    assert!(
        folder
            .write("life.toml", life("clp_1"))
            .refuses("check .")
            .contains("did you mean `clip_1`")
    );
}
