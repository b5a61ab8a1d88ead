//! Where clothes lie, at rest and in motion.

use super::probe::{Probe, at_rest, facing, pose, skinned};
use super::surveyed_extremes;
use super::{CAST, extremes, load, one};
use crate::person::{Person, PersonLayer};
use glam::{Affine3A, Vec3};
use liveling_anim::{Body, Clip, Finish, Joint, Mesh, Vertex};
use liveling_engine::compiled;
use liveling_recipes::Design;

const OUTFITS: [&str; 6] = ["everyday", "summer", "sunday", "day_dress", "work", "knitted"];

/// In millimetres, from the least: how far from the skin each chosen vertex of a garment is.
fn offsets(person: &Person, garment: &str, chosen: impl Fn(&Vertex) -> bool) -> Vec<f32> {
    let skin = Probe::of(&person.skin.mesh);
    let garment = person.garments.iter().find(|layer| layer.name == garment).unwrap();
    let vertices = garment.mesh.vertices.iter().filter(|vertex| chosen(vertex));
    let mut offsets: Vec<f32> =
        vertices.map(|it| 1000.0 * skin.distance(it.position, 0.03)).collect();
    offsets.sort_by(f32::total_cmp);
    offsets
}

#[test]
fn a_garment_lies_off_the_skin_by_its_ease_and_the_layers_inside_it() {
    for kind in ["tall_man", "stout_woman"] {
        let person = Person::new(&one(kind, "fields.outfit = 'everyday'\nbody.wear = []"));
        let cloth = one(kind, "").table("cloth").unwrap().clone();
        let [upper, lower] = ["upper", "lower"].map(|name| cloth.colour(name).unwrap());
        let (waist, knee) = (person.measures.waist_height, person.measures.knee_height);
        let over_tail = |it: &Vertex| it.position.y > waist - 0.08;
        let on_legs = |it: &Vertex| (knee..knee + 0.2).contains(&it.position.y);
        let outer_faces = [
            (offsets(&person, "shirt", |it| it.colour == upper), 4.0 + 3.0),
            (offsets(&person, "trousers", |it| it.colour == lower && on_legs(it)), 6.0 + 4.0),
            (
                offsets(&person, "trousers", |it| it.colour == lower && over_tail(it)),
                3.0 + 6.0 + 4.0,
            ),
        ];
        for (offsets, stated) in outer_faces {
            let [low, middle, high] =
                [5, 50, 95].map(|percent| offsets[offsets.len() * percent / 100]);
            println!("{kind}: {stated} mm is {low:.1}, {middle:.1}, {high:.1}");
            assert!(
                low > stated - 0.7 && middle < stated + 1.5,
                "{kind}: {low}, {middle} for {stated}"
            );
            // Over a hollow, cloth may stand off by its `drape` as well.
            assert!(high < stated + 8.0, "{kind}: {high} for {stated}");
        }
    }
}

/// The drawn edges that have a later garment over both ends at rest, each with its layer.
fn covered_edges(layers: &[&PersonLayer]) -> Vec<(usize, [u32; 2])> {
    let mut edges = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let over = layers[index + 1..].iter().flat_map(|it| Probe::of(&it.mesh).triangles);
        let over = Probe::new(over.collect());
        let under = |it: &Vertex| {
            over.blocks(it.position, it.normal, if it.finish == Finish::Skin { 0.2 } else { 0.06 })
        };
        let covered: Vec<bool> = layer.mesh.vertices.iter().map(under).collect();
        let shown = layer.mesh.triangles.iter().zip(&layer.hidden).filter(|it| !it.1);
        let sides = shown.flat_map(|(&[a, b, c], _)| [[a, b], [b, c], [c, a]]);
        let sides = sides.filter(|&[a, b]| a < b && covered[a as usize] && covered[b as usize]);
        edges.extend(sides.map(|side| (index, side)));
    }
    edges
}

/// One of a body's layers in a pose, with the correctives that go with that.
fn draped(body: &Body, mesh: &Mesh, bones: &[Affine3A]) -> Vec<Vec3> {
    let mut weights = vec![0.0; mesh.morphs.len()];
    for corrective in &body.correctives {
        let own = mesh.morph(&body.mesh.morphs[corrective.morph].name);
        own.into_iter().for_each(|it| weights[it] = corrective.weight(bones));
    }
    skinned(&Mesh { vertices: mesh.morphed(&weights), ..Mesh::default() }, bones)
}

/// Where a covered edge passes through an outer garment in plain sight: nothing lies between that
/// point and an eye that looks straight at the garment.
fn pokes(
    body: &Body,
    layers: &[&PersonLayer],
    edges: &[(usize, [u32; 2])],
    bones: &[Affine3A],
) -> Vec<String> {
    let points: Vec<Vec<Vec3>> =
        layers.iter().map(|layer| draped(body, &layer.mesh, bones)).collect();
    let (mut triangles, mut owners) = (Vec::new(), Vec::new());
    for (index, layer) in layers.iter().enumerate() {
        for (corners, _) in layer.mesh.triangles.iter().zip(&layer.hidden).filter(|it| !it.1) {
            triangles.push(corners.map(|corner| points[index][corner as usize]));
            owners.push((index, &layer.mesh.vertices[corners[0] as usize]));
        }
    }
    let (all, mut pokes) = (Probe::new(triangles), Vec::new());
    let arms = Joint::LeftUpperArm.index()..=Joint::RightHand.index();
    let on_arm = |it: &Vertex| arms.contains(&usize::from(it.skin.bones[0]));
    for &(inner, ends) in edges {
        let [from, to] = ends.map(|end| points[inner][end as usize]);
        let own = &layers[inner].mesh.vertices[ends[0] as usize];
        all.crossings(from, to, |triangle, at| {
            let ((outer, cloth), out) = (owners[triangle], facing(all.triangles[triangle]));
            // An arm that brushes the body is a matter of the pose.
            let brushes = on_arm(own) != on_arm(cloth);
            if outer > inner && !brushes && !all.blocks(at + out * 0.001, out, 1.2) {
                pokes.push(format!(
                    "{} through {} at {:.2}",
                    layers[inner].name, layers[outer].name, own.position
                ));
            }
        });
    }
    pokes
}

fn pokes_in_motion(design: &Design, frames: u32) -> Vec<String> {
    let (person, rules) = (Person::new(design), load("").unwrap());
    let body = person.body();
    let mut layers: Vec<&PersonLayer> =
        [&person.skin].into_iter().chain(&person.garments).collect();
    // A slip has its skirt's colour, so it does not show where the two cross.
    layers.retain(|layer| layer.name != "slip");

    let edges = covered_edges(&layers);
    assert!(edges.len() > 500);
    let gaits =
        [("walk", 1.3), ("run", 3.2)].map(|(name, speed)| Clip::of_gait(&body, name, speed, 1));
    let gestures = ["sit", "wave"].map(|name| {
        Clip::of_gesture(&body, compiled(&rules).rules.clips.iter().find(|clip| clip.name == name)?)
    });
    let mut found = Vec::new();
    for clip in gaits.into_iter().chain(gestures).map(Option::unwrap) {
        for frame in 0..frames {
            let time = clip.seconds * (frame as f32 + 0.5) / frames as f32;
            let pokes =
                pokes(&body, &layers, &edges, &pose(&body.rig, |locals| clip.sample(time, locals)));
            found.extend(
                pokes.first().map(|it| format!("{} {frame}: {} like {it}", clip.name, pokes.len())),
            );
        }
    }
    found
}

#[test]
fn nothing_pokes_through_in_a_walk_a_run_a_seat_or_a_wave() {
    for kind in CAST {
        let pokes = pokes_in_motion(&one(kind, ""), 4);
        assert!(pokes.is_empty(), "{kind}: {pokes:#?}");
    }
}

/// Every outfit on the survey's extremes. The one fault left is on the largest seated belly, where
/// the lap of a skirt rises past its own waistband, on the left and on the right alike.
#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn on_the_extreme_builds_one_known_fold_pokes_through_and_nothing_else() {
    let mut pokes = Vec::new();
    for outfit in OUTFITS {
        for (index, design) in
            surveyed_extremes(&format!("fields.outfit = '{outfit}'")).iter().enumerate()
        {
            pokes.extend(
                pokes_in_motion(design, 6).into_iter().map(|it| format!("{outfit} {index}, {it}")),
            );
        }
    }
    let known = [
        (1, 2, "0.17, 1.13, 0.18"),
        (2, 2, "0.17, 1.13, 0.18"),
        (3, 2, "0.17, 1.13, 0.18"),
        (4, 3, "0.15, 1.13, 0.20"),
    ];
    assert_eq!(
        pokes,
        known.map(|(frame, edges, at)| format!(
            "summer 1, sit {frame}: {edges} like blouse through skirt at [{at}]"
        ))
    );
}

/// Only faces that look toward the eye are drawn, so one of them must lie on each line of sight.
#[test]
fn the_sky_never_shows_through_hidden_skin_on_any_build() {
    let eyes =
        [[0.0, 0.3, 1.0], [0.7, 0.6, 0.7], [-1.0, 0.1, 0.2], [0.3, 0.7, -1.0], [0.0, 1.0, 0.3]];
    for (index, outfit) in (0..8).zip(OUTFITS.into_iter().cycle()) {
        let person = Person::new(&extremes(&format!("fields.outfit = '{outfit}'"))[index]);
        let (seen, skin) = (Probe::of(&person.body().mesh), Probe::of(&person.skin.mesh));
        let hidden = skin.triangles.iter().zip(&person.skin.hidden).filter(|it| *it.1);
        assert!(hidden.clone().count() > 4000, "{outfit} hides too little");
        for ((corners, _), eye) in hidden.zip(eyes.into_iter().cycle()) {
            let (at, eye) = (corners.iter().sum::<Vec3>() / 3.0, Vec3::from(eye).normalize());
            let drawn =
                |way: Vec3| seen.meets(at, way, 2.2, |triangle| facing(triangle).dot(eye) > 0.0);
            assert!(drawn(eye) || drawn(-eye), "a hole in {outfit} at {at}, from {eye}");
        }
    }
}

#[test]
fn a_skirt_has_loose_bones_that_swing_it_and_trousers_have_none() {
    let person = Person::new(&one("young_woman", ""));
    let (body, skirt) =
        (person.body(), &person.garments.iter().find(|it| it.name == "skirt").unwrap().mesh);
    let loose: Vec<_> = body
        .spring_bones
        .iter()
        .filter(|it| body.rig.bones[it.bone.index()].name.ends_with("Skirt"))
        .collect();
    assert_eq!(loose.len(), 2);
    let swung = pose(&body.rig, |locals| {
        loose.iter().for_each(|it| {
            locals[it.bone.index()].rotation = glam::Quat::from_rotation_x(it.limit)
        });
    });
    let moves =
        skinned(skirt, &swung).into_iter().zip(at_rest(skirt)).map(|(to, from)| to.distance(from));
    assert!(moves.fold(0.0, f32::max) > 0.02);
    assert!(Person::new(&one("tall_man", "")).body().spring_bones.is_empty());
}

#[test]
fn the_skirt_of_one_who_lies_rests_on_her_legs_and_has_a_body_inside() {
    for kind in ["young_woman", "stout_woman", "old_woman"] {
        let person = Person::new(&one(kind, ""));
        let body = person.body();
        let bones = pose(&body.rig, |locals| {
            locals[0].rotation = glam::Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2)
        });
        let skirt = &person
            .garments
            .iter()
            .find(|it| it.mesh.morphs.iter().any(|it| !it.shifts.is_empty()))
            .unwrap()
            .mesh;
        let knee = person.measures.knee_height;
        let depths = |mesh: &Mesh| {
            let points = draped(&body, mesh, &bones).into_iter().zip(&mesh.vertices);
            let heights = points
                .filter(|it| (knee + 0.03..knee + 0.12).contains(&it.1.position.y))
                .map(|it| it.0.y);
            heights.fold([f32::MAX, f32::MIN], |[low, high], y| [low.min(y), high.max(y)])
        };
        let ([under, over], [back, front]) = (depths(skirt), depths(&person.skin.mesh));
        assert!(
            (0.0..0.055).contains(&(over - front)) && (0.0..0.055).contains(&(back - under)),
            "{kind}: {} and {}",
            over - front,
            back - under
        );

        let drawn = Probe::of(&body.mesh);
        for side in [-0.07, 0.0, 0.07] {
            let from = Vec3::new(side, person.measures.crotch_height - 0.12, 0.3 * side);
            assert!(
                drawn.blocks(from, Vec3::Y, 0.2) || drawn.distance(from, 0.09) < 0.09,
                "{kind} is hollow"
            );
        }
    }
}
