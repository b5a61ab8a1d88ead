//! Models that are cut short, damaged or made to do harm.

use super::{FIGURE, stance, tube};
use crate::harness::Folder;
use liveling_anim::Poser;
use liveling_assets::Model;
use serde_json::{Value, json};

pub fn read(bytes: &[u8]) -> Result<Model, String> {
    Model::read("model.glb", bytes, &|_| Err("there is no such file".into()), &Default::default())
}

/// Whatever is accepted can be posed and drawn.
fn try_out(bytes: &[u8]) -> bool {
    let Ok(model) = read(bytes) else { return false };
    let body = model.at_height(1.0);
    Poser::new(&body, 0).advance(&body, &stance(0.0, 1.0, &[]), 0.1);
    let vertices = &body.mesh.vertices;
    assert!(vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.normal.is_finite()));
    assert!(body.mesh.triangles.as_flattened().iter().all(|&it| (it as usize) < vertices.len()));
    true
}

#[test]
fn a_truncated_file_is_said_to_be_cut_short() {
    let whole = tube::glb();
    for length in (4..whole.len()).step_by(7) {
        assert!(read(&whole[..length]).unwrap_err().contains("cut short"), "{length}");
    }
    let why = Folder::new().write("cut.glb", &FIGURE[..90_000]).refuses("check cut.glb");
    assert_eq!(why.trim(), "cannot use cut.glb: the file is cut short");
}

/// The path of every value within a value.
fn paths(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Object(keys) => {
            keys.iter().for_each(|(key, it)| paths(it, format!("{path}/{key}"), found))
        }
        Value::Array(items) => {
            (0..items.len()).for_each(|at| paths(&items[at], format!("{path}/{at}"), found))
        }
        _ => {}
    }
    found.push(path);
}

#[test]
fn no_damage_makes_the_reader_panic() {
    // The tube, with a sparse accessor to go wrong as well.
    let (mut whole, rest) = tube::parts();
    whole["accessors"][2]["sparse"] = json!({
        "count": 2, "indices": {"bufferView": 0, "componentType": 5123}, "values": {"bufferView": 2}
    });
    assert!(try_out(&tube::packed(&whole, &rest)));

    let mut all = Vec::new();
    paths(&whole, String::new(), &mut all);
    let odd = json!([
        0,
        1,
        2,
        3,
        5,
        9,
        5121,
        5126,
        1u64 << 32,
        u64::MAX,
        -1,
        1e38,
        1e-38,
        null,
        [],
        {},
        "",
        "VEC2",
        "MAT4",
        "weights",
        "STEP",
        "CUBICSPLINE"
    ]);
    let (mut dice, mut accepted) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..1000 {
        let (mut document, mut rest) = (whole.clone(), rest.to_vec());
        if round % 4 == 0 {
            for _ in 0..8 {
                let place = dice.usize(..rest.len());
                rest[place] = dice.u8(..);
            }
        } else {
            let value = dice.choice(odd.as_array().unwrap()).unwrap();
            *document.pointer_mut(&all[dice.usize(..all.len())]).unwrap() = value.clone();
        }
        accepted += usize::from(try_out(&tube::packed(&document, &rest)));
    }
    assert!((100..900).contains(&accepted), "{accepted}");
}

#[test]
fn a_small_file_cannot_ask_for_endless_work() {
    let (mut document, rest) = tube::parts();
    let positions =
        document["meshes"][0]["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap();
    let accessor = &mut document["accessors"][positions as usize];
    accessor.as_object_mut().unwrap().remove("bufferView");
    accessor["count"] = json!(16_000_000);
    accessor["sparse"] = json!({
        "count": 1, "indices": {"bufferView": 0, "componentType": 5123}, "values": {"bufferView": 2}
    });
    assert!(
        read(&tube::packed(&document, &rest)).unwrap_err().contains("at most 1000000 vertices")
    );
}

#[test]
fn a_rig_keeps_a_thousand_bones_and_loses_only_those_past_that() {
    for (links, bones, losses) in [(1000, 1003, 0), (1100, 1024, 1)] {
        let (mut document, rest) = tube::parts();
        let [top, tip] =
            [0, 1].map(|joint| document["skins"][0]["joints"][joint].as_u64().unwrap() as usize);
        let first = document["nodes"].as_array().unwrap().len();
        document["nodes"][top]["children"] = json!([first]);
        for link in first..first + links {
            let next = if link == first + links - 1 { tip } else { link + 1 };
            document["nodes"].as_array_mut().unwrap().push(json!({"children": [next]}));
        }
        let model = read(&tube::packed(&document, &rest)).unwrap();
        assert_eq!((model.body.rig.bones.len(), model.losses.len()), (bones, losses));
        assert!((model.height - read(&tube::glb()).unwrap().height).abs() < 1e-4);
    }
}

#[test]
fn no_damage_to_a_packed_file_makes_the_reader_panic() {
    let mut dice = fastrand::Rng::with_seed(2);
    for name in ["draco", "meshopt", "ktx2"] {
        let (document, whole) = tube::unpacked(&super::formats::packed(name));
        let refused = (0..300).filter(|_| {
            let mut rest = whole.clone();
            (0..3).for_each(|_| rest[dice.usize(8..whole.len())] = dice.u8(..));
            !try_out(&tube::packed(&document, &rest))
        });
        assert!((1..300).contains(&refused.count()), "{name}");
    }
}
