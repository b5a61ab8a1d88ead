//! The crate as a game meets it: nothing here names an internal crate.

use crate::observer::{Observer, distance};
use liveling::{Figure, Input, LoadError, Loader, Matrix, Options, Rules, View, World};
use std::error::Error;
use std::fmt::Debug;

#[test]
fn what_a_game_keeps_can_cross_threads() {
    fn kept<T: Debug + Send + Sync + 'static>() {}
    fn error<T: Error + Clone + Send + Sync + 'static>() {}
    let _ = [kept::<World>, kept::<Rules>, kept::<View>, kept::<Loader>, kept::<Input>];
    let _ = [error::<LoadError>, error::<liveling::Mistakes>, error::<liveling::Refusal>];
    let mut world = World::spawn(liveling::shipped("pupil").unwrap(), Options::default()).unwrap();
    std::thread::scope(|threads| _ = threads.spawn(|| world.step()));
    assert_eq!(world.steps(), 1);
}

#[test]
fn a_folder_in_memory_loads_with_its_assets() {
    let floor = b"v -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nf 1 2 3 4\n";
    let files: [(&str, &[u8]); 4] = [
        ("world.toml", b"\xef\xbb\xbfground.level = 'art/floor.obj'\r\nnavigation = {}"),
        ("cast.toml", b"kinds.hen.top_speed = '1 m/s'\ncast.ada.kind = 'hen'"),
        ("art/Floor.OBJ", floor),
        ("art/notes.toml", b"not = [toml"),
    ];
    let load = |files: &[(&str, &[u8])]| Loader::new().load_files("loft", files.iter().copied());
    let world = World::spawn(load(&files).unwrap(), Options::default()).unwrap();
    assert_eq!((world.rules().name(), world.named("ada").position()[1]), ("loft", 2.0));
    let why = load(&files[..2]).unwrap_err().to_string();
    assert!(why.contains("world.toml:1") && why.contains("there is no such file"), "{why}");
    assert!(
        matches!(load(&files[1..]), Err(LoadError::Files(why)) if why.contains("no world.toml"))
    );
}

#[test]
fn a_figure_has_a_weight_for_each_morph_and_a_blink_moves_one() {
    let text = "use = ['people']\ncast.ada.kind = 'person'";
    let rules = liveling::load_text("face", text).unwrap();
    let (mut world, mut view) = (World::spawn(rules, Options::default()).unwrap(), View::new());
    let mut lids = Vec::new();
    for _ in 0..300 {
        world.step();
        view.update(&world, [0.0, 1.6, 1.0], |_| true);
        let figure = view.figures().next().unwrap();
        assert_eq!(figure.morph_weights().len(), figure.mesh().morphs().len());
        let blink = figure.mesh().morphs().position(|it| it.name() == "eyeBlinkLeft").unwrap();
        lids.push(figure.morph_weights()[blink]);
    }
    assert!(lids.iter().any(|&lid| lid > 0.7) && lids.iter().any(|&lid| lid < 0.3), "{lids:?}");
}

fn apply(matrix: Matrix, [x, y, z]: [f32; 3]) -> [f32; 3] {
    [0, 1, 2].map(|at| matrix[0][at] * x + matrix[1][at] * y + matrix[2][at] * z + matrix[3][at])
}

/// Each vertex in the world, skinned as a game's shader would do it.
fn skin(figure: Figure) -> Vec<[f32; 3]> {
    let (mesh, bones) = (figure.mesh(), figure.bones().collect::<Vec<_>>());
    let vertices = mesh.positions().zip(mesh.bone_indices()).zip(mesh.bone_weights());
    let skinned = vertices.map(|((rest, indices), weights)| {
        let moved = indices.map(|bone| apply(bones[usize::from(bone)], rest));
        [0, 1, 2].map(|axis| moved.iter().zip(weights).map(|(at, share)| at[axis] * share).sum())
    });
    skinned.map(|at| apply(figure.transform(), at)).collect()
}

#[test]
fn a_view_walks_a_reported_body_on_the_games_own_ground() {
    let text = "kinds.pup = { count = 1, body.make = 'creature', top_speed = '1 m/s' }
        cast.ada = { kind = 'pup', facing = [9, 0], at = [0, 0] }";
    let mut world =
        World::spawn(liveling::load_text("walk", text).unwrap(), Options::default()).unwrap();
    let (ada, mut view, mut reaches) = (world.named("ada").id(), View::new(), Vec::new());
    for step in 0..45 {
        let at = [step as f32 / 30.0, 5.0, 0.0];
        world.send(&Input::report(ada, at)).unwrap();
        world.step();
        view.update(&world, [0.0, 7.0, 4.0], |being| being.id() == ada);
        let [figure] = view.figures().collect::<Vec<_>>()[..] else { panic!("{view:?}") };
        let vertices = skin(figure);
        let lowest = vertices.iter().enumerate().min_by(|a, b| a.1[1].total_cmp(&b.1[1])).unwrap();
        assert!((lowest.1[1] - 5.0).abs() < 0.06, "its lowest point is {lowest:?}");
        assert!(vertices.iter().all(|&vertex| distance(vertex, at) < 2.0));
        assert_eq!(figure.mesh().joints().len(), figure.bones().len());
        assert!(figure.mesh().triangles().flatten().all(|it| (it as usize) < vertices.len()));
        let sole = figure.mesh().positions().position(|rest| rest[1] < 0.01).unwrap();
        reaches.push(vertices[sole][0] - at[0]);
    }
    let [back, ahead] =
        [f32::min, f32::max].map(|end| reaches.iter().copied().reduce(end).unwrap());
    assert!(ahead - back > 0.08, "a foot swings only from {back} to {ahead}");
}
