//! VRM avatars and their clips, made here from an exported person.

use super::{FIGURE, assert_clips_retarget, body_in, stage, stance, tube};
use crate::harness::Folder;
use glam::Vec3;
use liveling::{Options, View, World};
use liveling_anim::{Body, Joint, Poser, Stance};
use serde_json::{Value, json};

type BoneMap = Vec<(&'static str, usize)>;

fn push(list: &mut Value, item: Value) -> usize {
    list.as_array_mut().unwrap().push(item);
    list.as_array().unwrap().len() - 1
}

/// The person with names that say nothing, a finger, and a plait of two bones that sticks out behind.
/// Gives its JSON, the rest of its file, its bone map, and the plait's nodes.
fn plain() -> (Value, Vec<u8>, BoneMap, [usize; 2]) {
    let (mut json, rest) = tube::unpacked(&FIGURE);
    let find = |name: &str| {
        json["nodes"].as_array().unwrap().iter().position(|it| it["name"] == name).unwrap()
    };
    let mut bones: Vec<_> = Joint::all().map(|joint| (joint.name(), find(joint.name()))).collect();
    let [head, hand] = ["head", "rightHand"].map(find);
    json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["name"] = json!("node"));
    let tip = push(&mut json["nodes"], json!({"name": "tip", "translation": [0, 0, -0.2]}));
    let plait = push(
        &mut json["nodes"],
        json!({"name": "plait", "translation": [0, 0.1, -0.1], "children": [tip]}),
    );
    let finger = push(&mut json["nodes"], json!({"name": "finger", "translation": [0, -0.1, 0]}));
    push(&mut json["nodes"][head]["children"], json!(plait));
    push(&mut json["nodes"][hand]["children"], json!(finger));
    bones.push(("rightIndexProximal", finger));
    (json, rest, bones, [plait, tip])
}

fn bone_map(bones: &[(&str, usize)]) -> Value {
    json!({"humanBones": bones.iter().map(|(name, node)| (name.to_string(), json!({"node": node}))).collect::<serde_json::Map<_, _>>()})
}

/// `happy` is its first morph at a half, `blink` its second, and a ball of `radius` is under the plait's tip.
fn avatar(version: u8, gravity: f32, radius: f32) -> Vec<u8> {
    let (mut json, rest, bones, [plait, tip]) = plain();
    let (head, face) = (
        bones[Joint::Head.index()].1,
        json["nodes"].as_array().unwrap().iter().position(|it| it["mesh"] == 0).unwrap(),
    );
    json.as_object_mut().unwrap().remove("animations");
    json["extensions"] = match version {
        0 => json!({"VRM": {
            "humanoid": {"humanBones": bones.iter().map(|(bone, node)| json!({"bone": bone, "node": node})).collect::<Vec<_>>()},
            "blendShapeMaster": {"blendShapeGroups": [
                {"presetName": "joy", "binds": [{"mesh": 0, "index": 0, "weight": 50}]},
                {"presetName": "blink", "binds": [{"mesh": 0, "index": 1, "weight": 100}]},
            ]},
            "secondaryAnimation": {
                "boneGroups": [{"bones": [plait], "stiffiness": 1, "gravityPower": gravity, "colliderGroups": [0]}],
                "colliderGroups": [{"node": head, "colliders": [{"offset": {"x": 0, "y": -0.1, "z": 0.25}, "radius": radius}]}],
            },
        }}),
        _ => json!({
            "VRMC_vrm": {"humanoid": bone_map(&bones), "expressions": {"preset": {
                "happy": {"morphTargetBinds": [{"node": face, "index": 0, "weight": 0.5}]},
                "blink": {"morphTargetBinds": [{"node": face, "index": 1, "weight": 1}]},
            }}},
            "VRMC_springBone": {
                "springs": [{"joints": [{"node": plait, "gravityPower": gravity}, {"node": tip}], "colliderGroups": [0]}],
                "colliders": [{"node": head, "shape": {"sphere": {"offset": [0, -0.1, -0.25], "radius": radius}}}],
                "colliderGroups": [{"colliders": [0]}],
            },
        }),
    };
    tube::packed(&json, &rest)
}

fn body(bytes: Vec<u8>) -> Body {
    body_in(stage("make = 'model', file = 'a.vrm'").write("a.vrm", bytes))
}

fn bone(body: &Body, name: &str) -> usize {
    body.rig.bones.iter().position(|bone| bone.name == name).unwrap()
}

/// Which way a bone's +z points after some seconds of looking at a point.
fn pointing(body: &Body, bone: usize, gaze: Vec3) -> Vec3 {
    let mut poser = Poser::new(body, 1);
    (0..60).for_each(|_| {
        poser.advance(body, &Stance { gaze: Some(gaze), ..stance(0.0, 0.0, &[]) }, 1.0 / 30.0)
    });
    poser.bones()[bone].transform_vector3(Vec3::Z)
}

#[test]
fn a_persons_feelings_and_blinks_show_on_a_vrm_of_either_version() {
    for version in [0, 1] {
        let folder = Folder::new();
        let text = "use = ['people']\ncast.ada = { kind = 'person', fields.happiness = 1, body = { make = 'model', file = 'a.vrm' } }";
        folder.write("a.vrm", avatar(version, 0.0, 0.0)).write("world.toml", text);
        let report = folder.json("check a.vrm --json");
        assert!(
            report["bones"].as_object().unwrap().len() == Joint::COUNT
                && report["morphs"].as_array().unwrap().contains(&json!("happy")),
            "{report}"
        );
        let (mut world, mut view) = (
            World::spawn(liveling::load(folder.path("")).unwrap(), Options::default()).unwrap(),
            View::new(),
        );
        let weights = (0..300).map(|_| {
            world.step();
            view.update(&world, world.beings().next().unwrap().position(), |_| true);
            view.figures().next().unwrap().morph_weights()[..2].to_vec()
        });
        let weights: Vec<_> = weights.collect();
        assert!(
            weights.iter().all(|it| it[0] == 0.5)
                && weights.iter().any(|it| it[1] == 1.0)
                && weights.iter().any(|it| it[1] == 0.0)
        );
    }
}

#[test]
fn a_vrm_turns_its_head_to_look_and_its_hair_swings_hangs_and_keeps_out_of_colliders() {
    for version in [0, 1] {
        let stiff = body(avatar(version, 0.0, 0.0));
        let (head, plait) = (
            stiff.humanoid.as_ref().unwrap().bone(Joint::Head).unwrap().index(),
            bone(&stiff, "plait"),
        );
        assert!(
            pointing(&stiff, head, Vec3::new(3.0, 1.7, 3.0)).x > 0.4
                && pointing(&stiff, head, Vec3::new(-3.0, 1.7, 3.0)).x < -0.4
        );
        let sag = |body: &Body| pointing(body, plait, Vec3::new(0.0, 1.75, 9.0)).y;
        let sags =
            [&stiff, &body(avatar(version, 1.0, 0.0)), &body(avatar(version, 1.0, 0.15))].map(sag);
        assert!(sags[0].abs() < 0.1 && sags[1] > 0.6 && sags[2] < sags[1] - 0.2, "{sags:?}");

        let mut poser = Poser::new(&stiff, 1);
        let swings = (0..30).map(|frame| {
            let position = Vec3::X * (frame as f32 / 15.0);
            poser.advance(
                &stiff,
                &Stance { position, velocity: Vec3::X * 2.0, ..stance(0.0, 0.0, &[]) },
                1.0 / 30.0,
            );
            let [head, plait] =
                [head, plait].map(|it| poser.bones()[it].transform_vector3(Vec3::Z));
            head.angle_between(plait)
        });
        assert!(swings.fold(0.0, f32::max) > 0.2);
    }
}

#[test]
fn a_vrma_file_is_a_clip_named_after_it_that_moves_limbs_fingers_and_expressions() {
    let (mut json, rest, bones, _) = plain();
    json["animations"].as_array_mut().unwrap().retain(|clip| clip["name"] == "wave");
    let channels = json["animations"][0]["channels"].as_array_mut().unwrap();
    let sampler = |node: usize, path: &str| {
        channels.iter().find(|it| it["target"] == json!({"node": node, "path": path})).unwrap()["sampler"].clone()
    };
    let (bend, shift) = (
        sampler(bones[Joint::RightLowerArm.index()].1, "rotation"),
        sampler(bones[0].1, "translation"),
    );
    channels.retain(|channel| channel["target"]["path"] != "weights");
    let waving = tube::packed(
        &{
            let mut whole = json.clone();
            whole["extensions"] = json!({"VRMC_vrm": {"humanoid": bone_map(&bones)}});
            whole
        },
        &rest,
    );

    let mood = push(&mut json["nodes"], json!({}));
    push(&mut json["scenes"][0]["nodes"], json!(mood));
    for (sampler, node, path) in
        [(bend, bones.last().unwrap().1, "rotation"), (shift, mood, "translation")]
    {
        push(
            &mut json["animations"][0]["channels"],
            json!({"sampler": sampler, "target": {"node": node, "path": path}}),
        );
    }
    json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| {
        node.as_object_mut().unwrap().retain(|key, _| key != "mesh" && key != "skin")
    });
    json["extensions"] = json!({"VRMC_vrm_animation": {"humanoid": bone_map(&bones), "expressions": {"preset": {"happy": {"node": mood}}}}});
    let folder = stage("make = 'model', file = 'a.vrm', clips = { file = 'hello.vrma' }");
    let taker = body_in(
        folder.write("a.vrm", avatar(1, 0.0, 0.0)).write("hello.vrma", tube::packed(&json, &rest)),
    );
    assert_clips_retarget(&body(waving), &taker);
    let clip = &taker.clips[0];
    let finger =
        clip.tracks.iter().find(|track| track.bone.index() == bone(&taker, "finger")).unwrap();
    assert!(
        clip.name == "hello"
            && clip.morphs.len() == 1
            && finger.rotation.iter().any(|key| key.1.to_scaled_axis().length() > 0.5)
    );
    assert!(
        stage("make = 'model', file = 'hello.vrma'")
            .write("hello.vrma", tube::packed(&json, &rest))
            .refuses("check .")
            .contains("only clips")
    );
}
