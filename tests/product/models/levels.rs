//! A level as a place to author in: its markers, what is only seen or only walked on, and its materials.

use super::tube;
use crate::harness::Folder;
use crate::observer::{Observer, distance, times};
use base64::Engine;
use liveling::{Options, World};
use liveling_engine::compiled;
use serde_json::{Value, json};

/// A glTF file of these nodes. Mesh 0 is a cube of side 1, which stands on its origin.
fn level(nodes: &Value) -> String {
    let corner =
        |at: u8| [f32::from(at & 1) - 0.5, f32::from(at >> 1 & 1), f32::from(at >> 2) - 0.5];
    let faces =
        [[2, 6, 7, 3], [0, 1, 5, 4], [4, 5, 7, 6], [1, 0, 2, 3], [5, 1, 3, 7], [0, 4, 6, 2]];
    let corners = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).flat_map(corner);
    let numbers: Vec<_> =
        corners.chain([-6.0, 0.0, 0.0, 6.0, 0.0, 0.0]).flat_map(f32::to_le_bytes).collect();
    let data = base64::engine::general_purpose::STANDARD.encode(&numbers);
    let accessor = |first: usize, count: usize| json!({"bufferView": 0, "byteOffset": 12 * first, "componentType": 5126, "type": "VEC3", "count": count});
    json!({
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{}],
        "accessors": [accessor(0, 36), accessor(36, 2)],
        "bufferViews": [{"buffer": 0, "byteLength": numbers.len()}],
        "buffers": [{"uri": format!("data:application/octet-stream;base64,{data}"), "byteLength": numbers.len()}],
    })
    .to_string()
}

fn block(name: &str, at: [f32; 3], size: [f32; 3]) -> Value {
    json!({"name": name, "mesh": 0, "translation": at, "scale": size})
}

/// Two rooms, with a doorway in the wall between them at x = 0.
fn inn(more: &[Value], text: &str) -> Folder {
    let walls = [
        block("Floor", [0.0, -1.0, 0.0], [20.0, 1.0, 12.0]),
        block("Wall", [0.0, 0.0, 3.4], [0.2, 3.0, 5.2]),
        block("Wall.001", [0.0, 0.0, -3.4], [0.2, 3.0, 5.2]),
    ];
    let folder = Folder::new();
    folder.write("inn.gltf", level(&json!([&walls[..], more].concat())));
    folder.write("world.toml", format!("navigation = {{}}\nground.level = 'inn.gltf'\n{text}"));
    folder
}

fn spawn(folder: &Folder) -> World {
    World::spawn(
        liveling::load(folder.path("")).unwrap_or_else(|why| panic!("{why}")),
        Options::default(),
    )
    .unwrap()
}

/// The names of the level's nodes that are drawn.
fn drawn(world: &World) -> Vec<String> {
    let model =
        compiled(world.rules()).presentation.level.as_ref().unwrap().model.as_ref().unwrap();
    let json = tube::unpacked(&model.file.glb).0;
    model
        .nodes
        .iter()
        .filter(|it| it.shown)
        .map(|it| json["nodes"][it.index]["name"].as_str().unwrap().into())
        .collect()
}

const ERRAND: &str = "cast.ada = { kind = 'walker', at = [-5, 0] }\n\
    kinds.walker = { radius = '0.3 m', top_speed = '3 m/s', mind.ladder = ['cross'] }\n\
    activities.cross.steps = [{ go = [5, 0, 0], pace = 1 }, { emit = 'there' }, { wait = '1 h' }]\n";

#[test]
fn formulas_read_a_nodes_place_its_facing_and_its_extras() {
    let well = json!({"name": "Old Well", "translation": [4, 0, -2], "rotation": glam::Quat::from_rotation_y(1.571).to_array(), "extras": {"depth": 7}});
    let text = "kinds.post.thing = true\ncast.sign = { kind = 'post', at = 'level.old_well', facing = 'level.old_well.facing', fields.deep = 'level.old_well.depth + level.old_well.z / 1 m' }";
    let world = spawn(&inn(std::slice::from_ref(&well), text));
    let sign = world.named("sign");
    assert!(
        sign.position() == [4.0, 0.0, -2.0]
            && sign.heading()[0] > 0.999
            && sign.number("deep") == Some(5.0)
    );
    for (slip, cause) in
        [("old_wel", "did you mean `old_well`"), ("old_well.dept", "did you mean `depth`")]
    {
        let said = inn(std::slice::from_ref(&well), &format!("kinds.post.at = 'level.{slip}'"))
            .refuses("check .");
        assert!(said.contains("world.toml:3:") && said.contains(cause), "{said}");
    }
    assert_eq!(
        inn(&[well], "").json("check inn.gltf --json")["markers"][3]["formula"],
        "level.old_well"
    );
}

#[test]
fn nodes_place_beings_and_seats_with_their_fields() {
    let nodes = [
        json!({"name": "Stool", "translation": [3, 0, 3]}),
        json!({"name": "Stool.001", "translation": [5, 0, 3]}),
        json!({"name": "a", "translation": [-4, 0, 1], "extras": {"kind": "guest", "thirst": 0.5, "rich": 1, "stride": "2 m", "other": [1]}}),
        json!({"name": "b", "translation": [-4, 0, -1], "extras": {"kind": "Guest"}}),
        json!({"name": "c", "extras": {"kind": "gest"}}),
    ];
    let text = "kinds.stool = { thing = true, markers = 'stool', offers.sit.capacity = 1 }\n\
        kinds.guest = { radius = '0.3 m', top_speed = '3 m/s', mind.ladder = ['offers'], fields = { thirst = 0.1, rich = false, stride = '1 m' } }\n\
        activities.sit.steps = [{ go = 'target' }, { emit = 'sat' }, { wait = '1 h' }]";
    let mut world = spawn(&inn(&nodes, text));
    let guests: Vec<_> = world
        .beings()
        .map(|it| {
            (it.position(), ["thirst", "rich", "stride"].map(|name| it.describe(name).unwrap()))
        })
        .collect();
    assert_eq!(
        guests,
        [
            ([-4.0, 0.0, 1.0], ["0.5", "yes", "2 m"].map(String::from)),
            ([-4.0, 0.0, -1.0], ["0.1", "no", "1 m"].map(String::from))
        ]
    );
    assert!(world.warnings().next().unwrap().contains("did you mean `guest`"));
    assert_eq!(times(&world.run(20.0), "sat").len(), 2);
    assert!(
        [3.0, 5.0]
            .iter()
            .all(|&x| world.beings().any(|it| distance(it.position(), [x, 0.0, 3.0]) < 0.1))
    );

    for (old, new, cause) in [
        ("'stool', offers", "'stol', offers", "did you mean `Stool`"),
        ("rich = false", "rich = '#fff'", "gives `rich` as 1"),
    ] {
        assert!(inn(&nodes, &text.replace(old, new)).refuses("check .").contains(cause), "{cause}");
    }
}

#[test]
fn a_mesh_that_places_a_door_is_its_leaf_and_leaves_the_level() {
    let mut leaf = block("Leaf", [0.0; 3], [0.1, 2.2, 1.6]);
    leaf["extras"] = json!({"kind": "door"});
    for (locked, arrivals) in [("false", 1), ("true", 0)] {
        let mut world = spawn(&inn(
            std::slice::from_ref(&leaf),
            &format!("{ERRAND}kinds.door.door.locked = '{locked}'"),
        ));
        assert_eq!(drawn(&world), ["Floor", "Wall", "Wall.001"]);
        let mut view = liveling::View::new();
        view.update(&world, [0.0; 3], |_| true);
        let door = view.figures().next().unwrap();
        let placed = door.mesh().positions().map(|it| {
            glam::Mat4::from_cols_array_2d(&door.transform()).transform_point3(it.into())
        });
        assert!(
            placed.fold(glam::Vec3::MIN, glam::Vec3::max).distance(glam::vec3(0.05, 2.2, 0.8))
                < 0.01
        );
        assert_eq!(times(&world.run(10.0), "there").len(), arrivals);
    }
}

#[test]
fn a_mesh_can_be_only_seen_or_only_walked_on() {
    for (name, extras, is_seen, is_walked) in [
        ("Plug", json!({}), true, true),
        ("Plug", json!({"walked": false}), true, false),
        ("Plug", json!({"seen": 0}), false, true),
        ("Plug-colonly.001", json!({}), false, true),
        ("UCX_Plug", json!({}), false, true),
        ("Plug-noimp", json!({}), false, false),
    ] {
        let mut plug = block(name, [0.0; 3], [0.2, 3.0, 2.0]);
        plug["extras"] = extras;
        let mut world = spawn(&inn(&[plug], ERRAND));
        assert_eq!(
            (drawn(&world).len() == 4, times(&world.run(10.0), "there").is_empty()),
            (is_seen, is_walked),
            "{name}"
        );
    }
}

#[test]
fn each_copy_of_an_instanced_mesh_is_walked_on() {
    let instances = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}});
    let folder = Folder::new();
    folder.write(
        "tiles.gltf",
        level(&json!([{"mesh": 0, "scale": [3, 1, 3], "extensions": instances}])),
    );
    for x in [-18, 18] {
        let route =
            folder.json(&format!("path tiles.gltf --from {x},1,-0.5 --to {x},1,0.5 --json"));
        assert!(route["reached"] == true && route["points"][0][0] == f64::from(x), "{route}");
    }
}

#[test]
fn an_obj_level_takes_its_materials_and_says_which_it_lacks() {
    let obj = "mtllib art/my floor.mtl\r\no Floor\r\nv 0 0 0\r\nv 0 0 9\r\nv 9 0 9\r\nv 9 0 0\r\nvt 0 0\r\nvt 1 0.25\r\nusemtl oak\r\nf 1/1 2/2 3/1 4/2\r\n";
    let folder = Folder::new();
    folder
        .write("floor.obj", obj)
        .write("world.toml", "navigation = {}\nground.level = 'floor.obj'");
    assert!(
        folder.succeeds("check .").contains("the materials of `art/my floor.mtl` are left out")
    );
    folder.write(
        "art/my floor.mtl",
        "\u{feff}newmtl oak\r\nKd 1 0 0\r\nmap_Kd C:\\work\\oak.png\r\n",
    );
    assert!(folder.succeeds("check .").contains("the picture `art/oak.png` is left out"));
    let world = spawn(folder.write("art/oak.png", tube::picture()));
    let model =
        compiled(world.rules()).presentation.level.as_ref().unwrap().model.as_ref().unwrap();
    let json = tube::unpacked(&model.file.glb).0;
    let material = &json["materials"][0]["pbrMetallicRoughness"];
    assert_eq!(
        (&material["baseColorFactor"], &material["baseColorTexture"]["index"]),
        (&json!([1.0, 0.0, 0.0, 1.0]), &json!(0))
    );
    assert!(
        world.warnings().next().is_none()
            && json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"].is_number()
    );
}
