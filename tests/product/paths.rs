//! `liveling path`, and levels as people save them.

use crate::harness::Folder;
use glam::Vec3;
use liveling_nav::{Level, NavMesh, Settings};
use proptest::prelude::*;
use serde_json::json;

/// An L-shaped floor, whose first corner does not see the whole of it.
const ELL: &str = "v 10 0 0\nv 0 0 0\nv 0 0 10\nv 3 0 10\nv 3 0 3\nv 10 0 3\nf 1 2 3 4 5 6\n";
const ACROSS: &str = "--from 9,0,1.5 --to 1.5,0,9 --json";

pub fn read(name: &str, bytes: &[u8]) -> Result<Level, String> {
    liveling_assets::read_level(name, bytes, &|_| Err("there is no such file".into()))
}

/// Holds that a baker gets from one point of a level to another, in about the time that a route of
/// this length takes.
#[track_caller]
pub fn assert_walks(level: &[u8], [x, y, z, to_x, to_y, to_z, length]: [f64; 7]) {
    let text = format!(
        r#"
        ground.level = "level.obj"
        navigation = {{}}
        kinds.oven = {{ thing = true, count = 1, at = [{to_x}, {to_z}], floor = "{to_y} m" }}
        activities.fetch.when = "time == 0 s"
        activities.fetch.steps = [{{ go = "first(ovens)", pace = 1 }}, {{ emit = "there" }}]
        [kinds.baker]
        count = 1
        at = [{x}, {z}]
        floor = "{y} m"
        top_speed = "1.5 m/s"
        mind.ladder = ["fetch"]
        "#
    );
    let files = [("world.toml", text.as_bytes()), ("level.obj", level)];
    let rules = liveling::Loader::new().load_files("bakery", files).unwrap();
    let mut world = liveling::World::spawn(rules, Default::default()).unwrap();
    while !world.events().any(|event| event.name() == "there") {
        assert!(world.time() < 1.3 * length / 1.5 + 3.0, "the route of {length} m");
        world.step();
    }
    let baker = Vec3::from(world.beings().next().unwrap().position());
    let oven = Vec3::from([to_x, to_y, to_z].map(|it| it as f32));
    assert!(baker.distance(oven) < 0.8, "the route of {length} m");
}

#[test]
fn a_route_that_leads_far_from_its_goal_is_walked_to_its_end() {
    let hairpin = "v 0 0 0\nv 0 0 40\nv 7 0 40\nv 7 0 0\nv 4 0 0\nv 4 0 37\nv 3 0 37\nv 3 0 0\n\
                   f 1 2 3 4 5 6 7 8\n";
    assert_walks(hairpin.as_bytes(), [1.5, 0.0, 1.5, 5.5, 0.0, 1.5, 74.0]);
}

/// The triangles of an OBJ file, in a glTF file that mirrors and doubles a copy of half the size.
fn gltf(obj: &str) -> (serde_json::Value, Vec<u8>) {
    let level = read("level.obj", obj.as_bytes()).unwrap();
    let corners = level.triangles().iter().flat_map(|&[a, b, c]| [a, c, b]);
    let numbers = corners.flat_map(|it| (it * Vec3::new(-0.5, 0.5, 0.5)).to_array());
    let bytes: Vec<_> = numbers.flat_map(f32::to_le_bytes).collect();
    let file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "scale": [-2, 2, 2], "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": bytes.len() / 12,
            "min": [-5, 0, 0], "max": [0, 0, 5],
        }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "the%20floor.bin", "byteLength": bytes.len() }],
    });
    (file, bytes)
}

#[test]
fn a_level_gives_one_route_however_it_was_saved() {
    let (folder, (file, buffer)) = (Folder::new(), gltf(ELL));
    let route = folder.write("ell.obj", ELL).json(&format!("path ell.obj {ACROSS}"));
    let points: Vec<[f32; 3]> = serde_json::from_value(route["points"].clone()).unwrap();
    let rounds_the_corner =
        |&[x, _, z]: &[f32; 3]| x.min(z) < 2.7 && (x - 3.0).hypot(z - 3.0) < 0.8;
    let bends = &points[1..points.len() - 1];
    assert!(
        route["reached"] == true && !bends.is_empty() && bends.iter().all(rounds_the_corner),
        "{route}"
    );

    let busy = ELL
        .replace("f 1 2 3 4 5 6", "vn 0 1 0\n\nf -6//1 2/1/1 3 \\\n 4\t5 6 # floor")
        .replace('\n', "\r\n");
    let wide: Vec<_> = format!("\u{feff}{ELL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("BUSY.OBJ", format!("\u{feff}{busy}")).write("wide.obj", wide);
    folder.write("latin.obj", [b"# caf\xe9\n", ELL.as_bytes()].concat());
    folder.write("art/ell.gltf", file.to_string()).write("art/the floor.bin", buffer);
    for name in ["BUSY.OBJ", "wide.obj", "latin.obj", "art/ell.gltf"] {
        assert_eq!(folder.json(&format!("path {name} {ACROSS}")), route, "{name}");
    }
}

#[test]
fn a_goal_in_a_closed_block_snaps_out_of_it_and_one_on_top_is_not_reached() {
    let block = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n\
                 v -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nv -2 4 -2\nv -2 4 2\nv 2 4 2\nv 2 4 -2\n\
                 f 9 10 11 12\nf 5 6 10 9\nf 6 7 11 10\nf 7 8 12 11\nf 8 5 9 12\n";
    let folder = Folder::new();
    folder.write("block.obj", block);
    let inside = folder.json("path block.obj --from -8,0,0 --to -1,0,0 --json");
    let end = inside["points"].as_array().unwrap().last().unwrap();
    assert!(inside["reached"] == true && end[1] == 0.0 && end[0].as_f64() < Some(-2.3), "{inside}");
    let said = folder.succeeds("path block.obj --from -8,0,0 --to 0,4,0 --picture block.png");
    assert!(said.starts_with("Not reached"), "{said}");

    let file = std::io::Cursor::new(std::fs::read(folder.path("block.png")).unwrap());
    let mut picture = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
    picture.next_frame(&mut pixels).unwrap();
    let count = |test: fn(&[u8]) -> bool| pixels.chunks(3).filter(|it| test(it)).count();
    assert!(count(|it| it[0] > 200 && it[1] < 90) > 500, "there is no route");
    assert!(count(|it| it[0] < 160 && it[1] > 180) > 100_000, "there is no mesh");
}

#[test]
fn a_bad_level_gets_a_message_that_names_the_cause() {
    let folder = Folder::new();
    for (old, new, cause) in [
        ("v 3 0 10", "v 3 nan 10", "has a corner that is not a number"),
        (
            "v 3 0 10",
            "v 3,5 0 10",
            "ell.obj:4: `v 3,5 0 10` is not three numbers: write decimals with a point",
        ),
        ("5 6\n", "5 7\n", "ell.obj:7: this face names vertex 7, but there are only 6"),
        ("f 1", "f 0", "they count from 1"),
        ("f 1 2 3 4 5 6", "f 6 5 4 3 2 1", "no walkable ground: every level face points down"),
        ("f 1 2 3 4 5 6", "", "it has no faces"),
        ("10", "5000", "at most 121000000 cells"),
        ("10", "1e9", "is it in metres?"),
    ] {
        let said = folder
            .write("ell.obj", ELL.replace(old, new))
            .refuses(&format!("path ell.obj {ACROSS}"));
        assert!(said.contains(cause), "{said}");
    }
    let (file, buffer) = gltf(ELL);
    folder.write("the floor.bin", buffer).write("nan.bin", [0xff; 144]);
    for (old, new, cause) in [
        ("the%20floor", "nan", "holds positions that are not numbers"),
        ("the%20floor", "../floor", "outside the folder"),
        (r#""POSITION":0"#, r#""POSITION":5"#, "names accessor 5"),
        (r#""count":12"#, r#""count":13"#, "accessor 0 runs past its view"),
        (r#""children":[1]"#, r#""children":[0,1]"#, "loop of parents"),
    ] {
        let said = folder
            .write("ell.gltf", file.to_string().replace(old, new))
            .refuses(&format!("path ell.gltf {ACROSS}"));
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
#[cfg(feature = "save")]
fn a_save_holds_its_level() {
    let folder = Folder::new();
    let world = "ground.level = 'art/ell.obj'\n[navigation]\n[kinds.hen]\ncount = 3\ntop_speed = '1 m/s'\n\
                 mind.ladder = ['roam']\n[activities.roam]\nsteps = [{ go = 'anywhere()' }]";
    folder.write("yard/world.toml", world).write("yard/art/ell.obj", ELL);
    let whole = folder.json("run yard --for 20s --json");
    folder.succeeds("run yard --for 10s --save yard.save");
    assert_eq!(folder.json("run yard --for 10s --save yard.save --json")["hash"], whole["hash"]);
    std::fs::remove_dir_all(folder.path("yard")).unwrap();
    assert!(folder.succeeds("replay yard.save").contains(whole["hash"].as_str().unwrap()));
}

#[test]
#[cfg(unix)]
fn a_world_reads_no_model_through_a_link_out_of_its_folder() {
    let folder = Folder::new();
    folder.write("yard/world.toml", "ground.level = 'ell.obj'\n[navigation]").write("ell.obj", ELL);
    assert!(folder.refuses("check yard").contains("there is no such file"));
    std::os::unix::fs::symlink(folder.path("ell.obj"), folder.path("yard/ell.obj")).unwrap();
    assert!(folder.refuses("check yard").contains("leads outside the folder"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_heap_of_triangles_gives_a_route_or_has_no_ground(
        corners in prop::collection::vec([-6.0_f32..6.0, -1.5_f32..1.5, -6.0_f32..6.0], 3..40),
    ) {
        let corners: Vec<_> = corners.into_iter().map(Vec3::from).collect();
        let level = Level::new(corners.as_chunks().0.to_vec()).unwrap();
        match NavMesh::of_level(&level, Settings::default()) {
            Ok(mesh) => {
                let points = mesh.path(&level, corners[0], corners[2]).points;
                prop_assert!(points.len() > 1 && points.iter().all(|it| it.abs().max_element() < 6.5));
            }
            Err(why) => prop_assert!(why.starts_with("there is no walkable ground"), "{}", why),
        }
    }
}
