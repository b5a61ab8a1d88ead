//! A world's folder: it reads the same from any system, and nothing outside it is read.

use crate::harness::Folder;
use liveling::{Options, World};
use serde_json::json;

const FLOOR: &str = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n";
/// `zèbre` comes after `étang` only while the accent is a character of its own.
const ZOO: [(&str, &str); 4] = [
    ("world.toml", "ground.level = 'décor/pré.obj'\nnavigation = {}\n"),
    ("étang.toml", "[kinds.'héron']\ncount = 2\nnames = ['Zoë']\nfields.'âge' = 'roll(1, 9)'\n"),
    ("zèbre.toml", "[kinds.'zèbre']\ncount = 1\nfields.motto = \"'Où?'\"\nat = 'first(hérons)'\n"),
    ("décor/pré.obj", FLOOR),
];

type Change = fn(&str) -> String;

fn decomposed(text: &str) -> String {
    let accents = [("é", "e\u{301}"), ("è", "e\u{300}"), ("ë", "e\u{308}"), ("â", "a\u{302}")];
    let text = text.replace('ù', "u\u{300}");
    accents.into_iter().fold(text, |text, (whole, apart)| text.replace(whole, apart))
}

fn refusal(folder: &Folder, world: &str) -> String {
    liveling::load(folder.path(world)).expect_err("it was loaded").to_string()
}

#[test]
fn a_world_is_the_same_however_its_files_and_their_names_are_stored() {
    let same: Change = |text| text.into();
    let changes: [(Change, Change); 8] = [
        (same, same),
        (same, |text| format!("\u{feff}{text}")),
        (same, |text| text.replace('\n', "\r\n")),
        (same, |text| text.replace("décor/", r"décor\")),
        (same, decomposed),
        (decomposed, same),
        (|path| path.replace("pré.obj", "PRÉ.OBJ"), same),
        (|path| format!("My Documents/new folder (2)/{path}"), same),
    ];
    let outcomes = changes.map(|(of_path, of_text)| {
        let folder = Folder::new();
        for (path, text) in ZOO {
            folder.write(&of_path(&format!("ménagerie/{path}")), of_text(text));
        }
        let rules = liveling::load(folder.path(&of_path("ménagerie"))).unwrap();
        let world = World::spawn(rules.clone(), Options::default()).unwrap();
        let names: Vec<_> = world.beings().map(|being| being.name()).collect();
        (rules.name().to_owned(), names, world.hash())
    });
    assert_eq!(outcomes[0].0, "ménagerie");
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
}

#[test]
fn no_path_in_a_world_or_in_its_models_leads_out_of_its_folder() {
    let folder = Folder::new();
    folder.write("secret.obj", FLOOR).write("yard/art/floor.obj", FLOOR);
    let absolute = folder.path("secret.obj").display().to_string();
    let outside = [
        "../secret.obj",
        r"..\secret.obj",
        "art/../../secret.obj",
        r"art\..\..\secret.obj",
        &absolute,
        &format!("file://{absolute}"),
        r"C:\secret.obj",
        r"\\host\share\secret.obj",
        "~/secret.obj",
    ];
    let level = |file: &str| format!("navigation = {{}}\nground.level = '{file}'");
    let body =
        |make: &str, file: &str| format!("kinds.a.body = {{ make = '{make}', file = '{file}' }}");
    for path in outside {
        let buffers = json!([{"uri": path.replace("..", "%2E%2E"), "byteLength": 4}]);
        let model = json!({"asset": {"version": "2.0"}, "buffers": buffers});
        folder.write("yard/model.gltf", model.to_string());
        let direct = [level(path), body("model", path), body("image", path)];
        for world in direct.into_iter().chain([level("model.gltf"), body("model", "model.gltf")]) {
            let message = refusal(folder.write("yard/world.toml", &world), "yard");
            assert!(message.contains("is outside the folder"), "{world}: {message}");
        }
    }
    for key in ["extends = '..'", "extends = '../meadow'", "use = '../secret'"] {
        assert!(refusal(folder.write("yard/world.toml", key), "yard").contains("no shipped"));
    }
}

#[test]
fn only_the_pictures_and_buffers_inside_its_folder_are_read_for_a_model() {
    let folder = Folder::new();
    let images = ["inner.png", "../outer.png", "../../secret.png"].map(|uri| json!({"uri": uri}));
    let model = json!({"asset": {"version": "2.0"}, "images": images});
    for file in ["yard/art/inner.png", "yard/outer.png", "secret.png", "yard/art/floor.mtl"] {
        folder.write(file, "bytes");
    }
    folder.write("yard/art/model.gltf", model.to_string());
    folder.write("yard/art/floor.obj", format!("mtllib ../../secret.png\n{FLOOR}"));
    folder.write("yard/world.toml", "names = ['art/model.gltf', 'art/floor.obj']");
    folder.succeeds("new copy --from yard");
    let copied = |file| folder.path(&format!("copy/{file}")).exists();
    assert!(["art/inner.png", "outer.png", "art/floor.obj"].into_iter().all(copied));
    let count = |name| std::fs::read_dir(folder.path(name)).unwrap().count();
    assert_eq!([count("copy"), count("copy/art")], [4, 3]);
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_within_the_folder() {
    let folder = Folder::new();
    let link =
        |to: &str, from: &str| std::os::unix::fs::symlink(folder.path(to), folder.path(from));
    folder.write("yard2/secret.toml", "password = 'swordfish'").write("yard2/floor.obj", FLOOR);
    folder
        .write("yard/parts/hens.toml", "kinds.hen.count = 2")
        .write("yard/parts/floor.obj", FLOOR);
    let world = |art| format!("navigation = {{}}\nground.level = '{art}/floor.obj'");
    folder.write("yard/world.toml", world("art"));
    link("yard/parts/hens.toml", "yard/hens.toml").and(link("yard/parts", "yard/art")).unwrap();
    link("yard", "shortcut").unwrap();
    assert!(folder.succeeds("check shortcut").contains("2 beings"));

    link("yard2", "yard/beyond").unwrap();
    let message = refusal(folder.write("yard/world.toml", world("beyond")), "yard");
    assert!(message.contains("leads outside the folder"), "{message}");
    link("yard2/secret.toml", "yard/more.toml").unwrap();
    for world in ["yard", "yard/world.toml", "shortcut"] {
        let message = refusal(&folder, world);
        assert!(message.contains("more.toml leads outside"), "{message}");
    }
}

#[test]
#[cfg(feature = "save")]
fn worlds_of_one_name_in_two_places_have_a_save_each() {
    let folder = Folder::new();
    for world in ["a/aquarium", "b/aquarium"] {
        folder.write(&format!("{world}/world.toml"), "saved = true\nkinds.hen.count = 1");
    }
    // With no save yet, the refusal names the file that was looked for.
    let save = |world: &str| folder.refuses(&format!("export snapshot {world} -o out.liveling"));
    let [a, also_a, b, shipped] =
        ["a/aquarium", "b/../a/aquarium/world.toml", "b/aquarium", "aquarium"].map(save);
    assert!(a.contains("aquarium-") && shipped.contains("aquarium.save"), "{a}\n{shipped}");
    assert!(a == also_a && a != b, "{a}\n{also_a}\n{b}");
}

#[test]
fn a_broken_folder_is_not_mistaken_for_the_shipped_world_of_its_name() {
    let folder = Folder::new();
    folder.write("meadow/index.html", "");
    folder.succeeds("check meadow");
    folder.write("meadow/wrold.toml", "");
    assert!(folder.refuses("check meadow").contains("it has no world.toml"));
}
