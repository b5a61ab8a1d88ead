//! What the director sees of its subjects, judged by the triangles that are drawn.

use super::overlap::{Figure, Surface};
use crate::harness::{Folder, shipped};
use crate::observer::Observer;
use glam::Vec3;
use liveling::{Id, Options, World};
use liveling_anim::Part;
use liveling_engine::observed;
use liveling_looks::Looks;
use liveling_view::{Control, MeshCache, Poses, View};
use std::collections::BTreeMap;

#[test]
fn the_director_keeps_the_head_in_the_picture_and_in_sight_and_is_never_in_a_body() {
    let mut world = shipped("garden", 4103, 1);
    let (mut view, mut mesh_cache, mut poses) =
        (View::new(observed(&world)), MeshCache::new(&Looks), Poses::new(&Looks));
    let (mut surfaces, mut faults, mut cuts) = (BTreeMap::new(), BTreeMap::<_, u32>::new(), 0);
    const FRAMES: u32 = 15 * 1800;
    for _ in 0..FRAMES {
        world.step();
        view.follow(observed(&world), 1.0 / 30.0);
        let camera = view.frame(observed(&world), &mut mesh_cache).camera;
        let (back, subject) = (camera.orbit.back(), Id::from_number(camera.subject.unwrap()));
        let eye = Vec3::from(camera.orbit.target) + back * camera.orbit.distance;
        cuts = camera.cuts;
        poses.update(observed(&world), eye, &mut |_| true);
        let Some(filmed) = poses.iter().find(|it| it.id == subject) else { continue };
        let head = filmed.body.solids.iter().find(|it| it.part == Part::Head).unwrap();
        let head = filmed.root.transform_point3(head.posed(filmed.bones).centre);

        let mut hider = None;
        for it in poses.iter() {
            let lens = it.root.inverse().transform_point3(eye);
            assert!(
                it.body.solids.iter().all(|solid| solid.posed(it.bones).distance(lens).0 > 0.1),
                "at {} s",
                world.time()
            );
            let surface = surfaces.entry(it.hash).or_insert_with(|| Surface::from(&it.body.mesh));
            let hides = it.id != subject
                && Figure::new(surface, it.body, it.root, it.bones)
                    .crosses(&it.body.mesh.triangles, [eye, head]);
            hider = hider.or(hides.then(|| world.get(it.id).unwrap().kind().to_string()));
        }
        let over_wall = |axis: usize, wall: f32| {
            head.lerp(eye, (wall.copysign(eye[axis]) - head[axis]) / (eye[axis] - head[axis])).y
        };
        let is_walled = [(0, 12.8), (2, 9.8)]
            .into_iter()
            .any(|(axis, wall)| eye[axis].abs() > wall && over_wall(axis, wall) < 1.5);
        let is_outside = (eye - head).angle_between(back) > camera.field_of_view / 2.0;
        if let Some(fault) =
            hider.or(is_walled.then(|| "wall".into())).or(is_outside.then(|| "outside".into()))
        {
            *faults.entry(fault).or_default() += 1;
        }
    }
    println!("{cuts} cuts, and of {FRAMES} frames {faults:?}");
    assert!(faults.values().sum::<u32>() <= FRAMES / 100);
    assert!(cuts < FRAMES / 30 / 4, "a shot lasts under four seconds on average");
}

/// The height of the cutaway over someone who is followed, after a moment.
fn cutaway(world: &mut World, name: &str) -> Option<f32> {
    let (mut view, mut mesh_cache) = (View::new(observed(world)), MeshCache::new(&Looks));
    view.control(observed(world), Control::Select(Some(world.named(name).id().number())));
    let step = |_| {
        world.step();
        view.follow(observed(world), 1.0 / 30.0);
        view.frame(observed(world), &mut mesh_cache).camera.cutaway
    };
    (0..90).map(step).last()?.map(|it| it.at[1])
}

#[test]
fn indoors_the_roof_and_the_floors_above_are_lifted_away() {
    let slab = |half: f32, y: f32| {
        format!(
            "v -{half} {y} -{half}\nv -{half} {y} {half}\nv {half} {y} {half}\nv {half} {y} -{half}\nf -4 -3 -2 -1\n"
        )
    };
    let cast =
        [("cellar", [0, 0, 0]), ("loft", [0, 2, 0]), ("roof", [0, 6, 0]), ("yard", [7, 0, 0])].map(
            |(name, [x, y, z])| {
                format!("cast.{name} = {{ kind = 'cat', at = [{x}, {z}], floor = '{y} m' }}\n")
            },
        );
    let folder = Folder::new();
    folder.write("house.obj", [slab(9.0, 0.0), slab(3.0, 2.2), slab(3.0, 6.0)].concat());
    let cat = "kinds.cat = { top_speed = '1 m/s', body = { make = 'creature' } }";
    folder.write(
        "world.toml",
        format!("navigation = {{}}\nground.level = 'house.obj'\n{cat}\n{}", cast.concat()),
    );
    let mut world =
        World::spawn(liveling::load(folder.path("")).unwrap(), Options::default()).unwrap();
    let heights = ["cellar", "loft", "roof", "yard"]
        .map(|name| cutaway(&mut world, name).map(|it| (it * 100.0).round()));
    assert_eq!(heights, [Some(205.0), Some(450.0), None, None]);

    let things = "cast.home = { kind = 'prop', at = [0, 0], body.make = 'cottage' }
        cast.oak = { kind = 'prop', at = [12, 0], body = { make = 'tree', height = '7 m' } }
        cast.frame = { kind = 'prop', at = [-12, 0], body.make = 'swing' }
        cast.inside = { kind = 'cat', at = [0.5, 0.5] }
        cast.shaded = { kind = 'cat', at = [13, 0] }
        cast.swinging = { kind = 'cat', at = [-12.6, 0] }";
    let rules = liveling::load_text(
        "home",
        &format!("ground.radius = '20 m'\nkinds.prop.thing = true\n{cat}\n{things}"),
    );
    let mut world = World::spawn(rules.unwrap(), Options::default()).unwrap();
    assert_eq!(
        ["inside", "shaded", "swinging"].map(|name| cutaway(&mut world, name).is_some()),
        [true, false, false]
    );
}
