//! Models as exporters and optimisers really write them.

use super::damage::read;
use super::{body_in, stage, stance, tube};
use crate::harness::Folder;
use liveling_anim::Poser;
use serde_json::{Value, json};

pub fn packed(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/product/models/packed/{name}.glb", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn a_packed_model_has_the_shape_the_clip_and_the_picture_of_the_plain_one() {
    let plain = read(&tube::glb()).unwrap();
    for name in ["quantized", "meshopt", "draco", "webp", "ktx2"] {
        let model = read(&packed(name)).unwrap_or_else(|why| panic!("{name}: {why}"));
        let mesh = &model.body.mesh;
        assert_eq!(
            (mesh.triangles.len(), &model.losses[..], model.body.clips[0].seconds),
            (16, &[][..], 2.0),
            "{name}"
        );
        for own in plain.body.mesh.morphed(&[1.0]) {
            assert!(
                mesh.morphed(&[1.0]).iter().any(|it| it.position.distance(own.position) < 2e-3),
                "{name}"
            );
        }
        let file = &mesh.models[0].file;
        assert!(file.extensions.iter().all(|it| !it.ends_with("compression")), "{name}");
        assert!(
            tube::unpacked(&file.glb).0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
                .is_object()
        );
        assert_eq!(read(&file.glb).unwrap().body.mesh.vertices, mesh.vertices, "{name}");
    }
}

type Change = fn(&mut Value);

#[test]
fn small_breaches_of_the_specification_change_nothing() {
    let changes: [Change; 8] = [
        |it| it["scenes"] = json!([{}, {"nodes": [0, 2]}]),
        |it| it["scenes"] = Value::Null,
        |it| it["scenes"][0]["nodes"] = json!([0, 1, 2, 2]),
        |it| it["nodes"].as_array_mut().unwrap().push(json!({"children": [0], "scale": [9, 9, 9]})),
        |it| _ = it["accessors"][1].as_object_mut().unwrap().remove("min"),
        |it| _ = it["accessors"][3].as_object_mut().unwrap().remove("bufferView"),
        |it| it["meshes"][0]["primitives"][0]["attributes"]["_BATCHID"] = json!(7),
        |it| it["nodes"][0]["extras"] = json!("a note"),
    ];
    let plain = read(&tube::glb()).unwrap();
    for (index, change) in changes.into_iter().enumerate() {
        let model = read(&tube::changed(change)).unwrap_or_else(|why| panic!("{index}: {why}"));
        assert!(
            model.body.mesh.vertices == plain.body.mesh.vertices && model.losses.is_empty(),
            "{index}"
        );
    }
}

#[test]
fn what_cannot_be_shown_is_named_for_the_file_and_for_its_world() {
    let cases: [(Change, &str); 6] = [
        (|it| it["extensionsRequired"] = json!(["KHR_lights_punctual"]), "its lights are left out"),
        (
            |it| it["extensionsUsed"] = json!(["ACME_sparkle"]),
            "ACME_sparkle: this extension is ignored",
        ),
        (|it| it["images"][0] = json!({"uri": "skin.png"}), "the picture `skin.png` is left out"),
        (|it| it["bufferViews"][9]["byteLength"] = json!(60), "damaged or cut short"),
        (|it| it["scenes"] = json!([{"nodes": [0, 2]}, {"nodes": [0]}]), "several scenes"),
        (
            |it| it["animations"][0]["channels"][0]["target"] = json!({"path": "pointer"}),
            "KHR_animation_pointer",
        ),
    ];
    for (change, loss) in cases {
        let folder = stage("make = 'model', file = 'a.glb'");
        folder.write("a.glb", tube::changed(change));
        for command in ["check a.glb --json", "check . --json"] {
            let losses = &folder.json(command)["losses"];
            assert!(
                losses.as_array().unwrap().len() == 1 && losses.to_string().contains(loss),
                "{losses}"
            );
        }
        assert!(folder.json("run . --for 1s --json")["warnings"].to_string().contains(loss));
    }
}

#[test]
fn a_file_of_another_format_is_named_for_what_it_is() {
    let splats = tube::changed(|it| it["extensionsRequired"] = json!(["KHR_gaussian_splatting"]));
    for (name, bytes, said) in [
        ("a.fbx", &b"?"[..], "FBX file: import it into Blender"),
        ("a.glb", b"Kaydara FBX Binary  \0", "FBX file"),
        ("a.BVH", b"HIERARCHY", "BVH motion capture"),
        ("a.gltf", br#"{"asset": {"version": "1.0"}, "meshes": {}}"#, "glTF 1.0: convert it"),
        ("a.glb", b"glTF\x01\0\0\0", "glTF 1.0"),
        ("a.glb", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("a.glb", &splats, "without the extension KHR_gaussian_splatting"),
    ] {
        let folder = stage(&format!("make = 'model', file = '{name}'"));
        for command in ["check .", &format!("check {name}")] {
            assert!(folder.write(name, bytes).refuses(command).contains(said), "{command}: {said}");
        }
        let level = format!("navigation = {{}}\nground.level = '{name}'");
        assert!(
            Folder::new()
                .write(name, bytes)
                .write("world.toml", level)
                .refuses("check .")
                .contains(said)
        );
    }
}

#[test]
fn morphs_start_at_their_own_weights_and_a_clip_moves_only_its_own_node_of_two_alike() {
    let glb = tube::changed(|it| {
        it["meshes"][0]["weights"] = json!([0.25]);
        it["nodes"].as_array_mut().unwrap().push(json!({"mesh": 0, "skin": 0, "weights": [0.5]}));
        it["scenes"][0]["nodes"] = json!([0, 2, 3]);
        it["animations"][0]["samplers"][0]["output"] = json!(7);
        it["animations"][0]["channels"][0]["target"] = json!({"node": 3, "path": "weights"});
    });
    let body = body_in(
        stage("make = 'model', file = 'a.glb', idle = false, walk = false").write("a.glb", glb),
    );
    let mut poser = Poser::new(&body, 0);
    for (field, expected) in [(0.0, [0.25, 0.5]), (1.0, [1.0, 1.0])] {
        poser.advance(&body, &stance(0.0, 0.0, &[field]), 0.03);
        assert_eq!(poser.weights(), expected);
    }
    let mut weights = body.rest_weights.clone();
    body.clips[0].weigh(0.75, 1.0, &mut weights);
    assert_eq!(weights, [0.25, 0.75]);
}
