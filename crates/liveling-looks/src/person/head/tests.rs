//! What holds for every face, tried on whole people at the ends of every range.

use super::super::Person;
use super::super::hair::{BEARDS, STYLES};
use super::FACE;
use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles, vec3};
use liveling_anim::{Body, Joint, Mesh, Poser, Stance, Vertex};
use liveling_formula::direction_at;
use liveling_recipes::{Design, Setting};
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

/// Each of ARKit's shapes for the left or for the whole face: a place that it must move, in
/// millimetres from between the eyes' centres, and the way in which it must move it.
#[rustfmt::skip]
const ARKIT: [(&str, Place, Vec3); 32] = [
    ("eyeBlinkLeft", UPPER_LID, DOWN), ("eyeWideLeft", UPPER_LID, UP), ("eyeSquintLeft", LOWER_LID, UP),
    ("eyeLookDownLeft", Place::Pupil, DOWN), ("eyeLookUpLeft", Place::Pupil, UP),
    ("eyeLookInLeft", Place::Pupil, Vec3::NEG_X), ("eyeLookOutLeft", Place::Pupil, Vec3::X),
    ("browDownLeft", Place::At(20.0, 26.0), DOWN), ("browOuterUpLeft", Place::At(46.0, 28.0), UP),
    ("browInnerUp", Place::At(14.0, 27.0), UP), ("cheekSquintLeft", Place::At(42.0, -27.0), UP),
    ("cheekPuff", Place::At(48.0, -55.0), Vec3::X), ("noseSneerLeft", Place::At(16.0, -30.0), UP),
    ("jawOpen", Place::Chin, DOWN), ("jawForward", Place::Chin, Vec3::Z), ("jawLeft", Place::Chin, Vec3::X),
    ("mouthLeft", Place::Lip(0.0, 3.0), Vec3::X), ("mouthClose", Place::Lip(0.0, -3.0), UP),
    ("mouthSmileLeft", CORNER, UP), ("mouthFrownLeft", CORNER, DOWN),
    ("mouthDimpleLeft", CORNER, Vec3::NEG_Z), ("mouthStretchLeft", CORNER, Vec3::X),
    ("mouthPucker", CORNER, Vec3::NEG_X), ("mouthFunnel", Place::Lip(0.0, 3.0), Vec3::Z),
    ("mouthPressLeft", Place::Lip(9.0, -3.0), Vec3::NEG_Z),
    ("mouthUpperUpLeft", Place::Lip(9.0, 3.0), UP), ("mouthLowerDownLeft", Place::Lip(9.0, -3.0), DOWN),
    ("mouthRollUpper", Place::Lip(0.0, 3.0), Vec3::NEG_Z), ("mouthRollLower", Place::Lip(0.0, -3.0), Vec3::NEG_Z),
    ("mouthShrugUpper", Place::Lip(0.0, 3.0), UP), ("mouthShrugLower", Place::Lip(0.0, -3.0), UP),
    ("tongueOut", Place::Tongue, Vec3::Z),
];
const UP: Vec3 = Vec3::Y;
const DOWN: Vec3 = Vec3::NEG_Y;
const UPPER_LID: Place = Place::At(32.0, 10.5);
const LOWER_LID: Place = Place::At(32.0, -9.0);
const CORNER: Place = Place::Lip(23.0, 2.0);

#[derive(Clone, Copy)]
enum Place {
    At(f32, f32),
    /// From the middle of the line between the lips.
    Lip(f32, f32),
    Chin,
    Pupil,
    Tongue,
}

fn design(seed: u32) -> Design {
    let mut dice = Rng::with_seed(seed.into());
    let table = |settings| Setting::Table(Arc::new(Design { make: "", settings, seed }));
    let face = FACE.iter().map(|key| (key.name, Setting::Number(f32::from(dice.u8(..3)) / 2.0)));
    let mut look = vec![("hair", Setting::Choice(STYLES[seed as usize % STYLES.len()]))];
    look.extend(BEARDS.get(seed as usize).map(|beard| ("beard", Setting::Choice(beard))));
    let age = Setting::Number([12.0, 30.0, 85.0][seed as usize % 3]);
    let settings = vec![
        ("stranger", Setting::Seed(seed)),
        ("face", table(face.collect())),
        ("look", table(look)),
        ("build", table(vec![("age", age)])),
    ];
    Design { make: "person", settings, seed }
}

static PEOPLE: LazyLock<Vec<Face>> = LazyLock::new(|| (0..16).map(Face::new).collect());

struct Face {
    person: Person,
    /// The centre of the left one.
    eye: Vec3,
}

impl Face {
    fn layer(&self, name: &str) -> &Mesh {
        &self.person.layers().find(|layer| layer.name == name).unwrap().mesh
    }

    fn new(seed: u32) -> Self {
        let person = Person::new(&design(seed));
        let eye = person.rigging.rig.bind_pose()[Joint::LeftEye.index()].translation.into();
        Self { person, eye }
    }

    /// A point seen from in front, from millimetres of a usual head.
    fn spot(&self, x: f32, y: f32) -> Vec2 {
        Vec2::Y * self.eye.y + Vec2::new(x, y) * self.eye.x / 32.0
    }

    /// The height of the line between the lips, in those millimetres: where the jaw takes over.
    fn mouth(&self) -> f32 {
        let skin = self.layer("body");
        let on_jaw = |it: &&Vertex| {
            it.skin.bones[0] == Joint::Jaw.index() as u16 && it.position.x.abs() < 1e-4
        };
        let lip = skin.vertices.iter().filter(on_jaw).map(|it| it.position.y).fold(0.0, f32::max);
        (lip - self.eye.y) * 32.0 / self.eye.x
    }

    /// The layer and the vertex that show at each spot from in front, with some shapes at full weight.
    fn seen(&self, shapes: &[&str], spots: &[Vec2]) -> Vec<(&str, usize)> {
        let mut nearest = vec![(f32::MIN, ("", 0)); spots.len()];
        for name in ["body", "eyes", "mouth"] {
            let (mesh, vertices) = (self.layer(name), morphed(self.layer(name), shapes, 1.0));
            for triangle in mesh
                .triangles
                .iter()
                .filter(|it| vertices[it[0] as usize].position.z > self.eye.z - 0.04)
            {
                let corners = triangle.map(|corner| vertices[corner as usize].position);
                if corners[0].y < self.eye.y - 0.15 {
                    continue;
                }
                let [a, b, c] = corners;
                let (least, most) = (a.min(b).min(c), a.max(b).max(c));
                for (spot, nearest) in spots.iter().zip(&mut nearest) {
                    if spot.y < least.y || spot.y > most.y || spot.x < least.x || spot.x > most.x {
                        continue;
                    }
                    let [a, b, c] = corners.map(|corner| corner.xy() - spot);
                    let shares = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
                    let depth =
                        shares.dot(corners.map(|corner| corner.z).into()) / shares.element_sum();
                    if shares.min_element() >= 0.0 && depth > nearest.0 {
                        *nearest = (depth, (name, triangle[shares.max_position()] as usize));
                    }
                }
            }
        }
        nearest.into_iter().map(|it| it.1).collect()
    }

    fn grid(&self, [left, right]: [i8; 2], [low, high]: [f32; 2]) -> Vec<Vec2> {
        let heights = (0..32u8).map(|row| low + (high - low) * f32::from(row) / 31.0);
        heights
            .flat_map(|y| (left..=right).step_by(3).map(move |x| self.spot(f32::from(x) + 0.1, y)))
            .collect()
    }
}

fn morphed(mesh: &Mesh, shapes: &[&str], weight: f32) -> Vec<Vertex> {
    let weights =
        mesh.morphs.iter().map(|it| if shapes.contains(&&*it.name) { weight } else { 0.0 });
    mesh.morphed(&weights.collect::<Vec<_>>())
}

fn facing(vertices: &[Vertex], triangle: &[u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|corner| vertices[corner as usize].position);
    (b - a).cross(c - a)
}

#[test]
fn each_of_the_52_shapes_moves_what_its_name_says() {
    for face in PEOPLE.iter().step_by(4) {
        let (mut names, mouth) = (BTreeSet::new(), face.mouth());
        for (name, place, way) in ARKIT {
            for (name, side) in [(name.to_owned(), 1.0), (name.replace("Left", "Right"), -1.0)] {
                let (shown, x, y) = match place {
                    Place::At(x, y) => (None, x, y),
                    Place::Lip(x, y) => (None, x, mouth + y),
                    Place::Chin => (None, 0.0, mouth - 28.0),
                    Place::Pupil => (None, 32.0, 0.0),
                    Place::Tongue => (Some("tongueOut"), 0.0, mouth - 9.0),
                };
                let (layer, index) =
                    face.seen(shown.as_slice(), &[face.spot(x * side + 0.1, y)])[0];
                let mesh = face.layer(layer);
                let moved =
                    morphed(mesh, &[&name], 1.0)[index].position - mesh.vertices[index].position;
                let along = moved.dot(way * vec3(side, 1.0, 1.0));
                assert!(
                    along > 0.0006 && along > 0.4 * moved.length(),
                    "{name} moves {layer} by {moved}"
                );
                names.insert(name);
            }
        }
        assert_eq!(names.len(), 52);
        assert_eq!(names, face.person.body().mesh.morphs.into_iter().map(|it| it.name).collect());
    }
}

#[test]
fn no_two_shapes_are_alike_and_one_side_leaves_the_other_alone() {
    let mesh = PEOPLE[4].person.body().mesh;
    let field = |index: usize| {
        let mut moves = vec![Vec3::ZERO; mesh.vertices.len()];
        mesh.morphs[index].shifts.iter().for_each(|it| moves[it.vertex as usize] = it.position);
        moves
    };
    let size = |index: usize| {
        mesh.morphs[index].shifts.iter().map(|it| it.position.length_squared()).sum::<f32>().sqrt()
    };
    for (index, morph) in mesh.morphs.iter().enumerate() {
        let moves = field(index);
        for (earlier, other) in mesh.morphs[..index].iter().enumerate() {
            let shared: f32 =
                other.shifts.iter().map(|it| it.position.dot(moves[it.vertex as usize])).sum();
            assert!(
                shared < 0.9 * size(index) * size(earlier),
                "{} is like {}",
                morph.name,
                other.name
            );
        }
        if morph.name.ends_with("Left") && !["jawLeft", "mouthLeft"].contains(&&*morph.name) {
            let mut moved = mesh.vertices.iter().zip(&moves).filter(|it| *it.1 != Vec3::ZERO);
            assert!(moved.all(|(vertex, _)| vertex.position.x > -0.017), "{}", morph.name);
        }
    }
}

#[test]
fn a_blink_closes_the_lids_over_the_eyes() {
    for (index, face) in PEOPLE.iter().enumerate() {
        let spots = face.grid([11, 53], [-12.0, 14.0]);
        let bare = |shapes| face.seen(shapes, &spots).iter().filter(|it| it.0 != "body").count();
        assert!(bare(&[]) > 60, "{index}");
        assert!(bare(&["eyeBlinkRight"]) > 60, "{index}");
        assert_eq!(bare(&["eyeBlinkLeft"]), 0, "{index}");
    }
}

#[test]
fn an_open_jaw_shows_teeth_and_a_tongue_and_shut_lips_hide_them() {
    for (index, face) in PEOPLE.iter().enumerate().step_by(2) {
        let spots = face.grid([0, 33], [face.mouth() - 26.0, face.mouth() + 10.0]);
        let inside = |shapes| {
            let seen = face.seen(shapes, &spots).into_iter().filter(|it| it.0 == "mouth");
            seen.map(|(layer, index)| face.layer(layer).vertices[index]).collect::<Vec<_>>()
        };
        assert!(inside(&[]).is_empty(), "{index}");
        assert!(inside(&["jawOpen", "mouthClose"]).is_empty(), "{index}");
        let open = inside(&["jawOpen"]);
        let white = |bone: Joint| {
            open.iter()
                .filter(|it| it.colour.0[1] > 170 && it.skin.bones[0] == bone.index() as u16)
                .count()
        };
        let pink = open.iter().filter(|it| it.colour.0[0] > 150 && it.colour.0[1] < 110).count();
        assert!(white(Joint::Head) > 3 && white(Joint::Jaw) > 1 && pink > 3, "{index}");
    }
}

#[test]
fn no_shape_turns_a_triangle_of_the_skin_over() {
    for (index, face) in PEOPLE.iter().enumerate() {
        let skin = face.layer("body");
        for morph in &skin.morphs {
            // This one only has a meaning beside an open jaw.
            let with = if morph.name == "mouthClose" { "jawOpen" } else { "" };
            let moved = morphed(skin, &[&morph.name, with], 1.0);
            let changed = |corner: u32| {
                moved[corner as usize].position != skin.vertices[corner as usize].position
            };
            for triangle in
                skin.triangles.iter().filter(|it| it.iter().any(|&corner| changed(corner)))
            {
                let turn = facing(&moved, triangle).dot(facing(&skin.vertices, triangle));
                assert!(turn > 0.0, "{} on face {index}: {triangle:?}", morph.name);
            }
        }
    }
}

#[test]
fn the_crown_is_at_the_stature_and_a_tape_finds_the_girth() {
    for face in PEOPLE.iter() {
        let (skin, measures) = (face.layer("body"), &face.person.measures);
        let crown = skin.vertices.iter().map(|it| it.position.y).fold(0.0, f32::max);
        assert!((crown - measures.stature).abs() < 0.001, "{crown} for {measures:?}");
        let level = face.spot(0.0, 34.0).y;
        let edges = skin.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let edges = edges.map(|edge| edge.map(|corner| skin.vertices[corner as usize].position));
        let cut: Vec<Vec2> = edges
            .filter(|[a, b]| a.y < level && b.y >= level)
            .map(|[a, b]| a.lerp(b, (level - a.y) / (b.y - a.y)).xz())
            .collect();
        // By Cauchy's formula, a convex girth is the sum of how far the shape reaches in each direction.
        let step = std::f32::consts::TAU / 90.0;
        let reach = |turn: u8| {
            cut.iter()
                .map(|at| at.dot(direction_at(step * f32::from(turn))))
                .fold(f32::MIN, f32::max)
        };
        let girth = step * (0..90).map(reach).sum::<f32>();
        assert!(
            (girth / measures.head_circumference - 1.0).abs() < 0.01,
            "{girth} for {measures:?}"
        );
    }
}

#[test]
fn hair_eyes_and_teeth_face_outward() {
    for (index, face) in PEOPLE.iter().enumerate() {
        for layer in &face.person.features {
            let Mesh { vertices, triangles, .. } = &layer.mesh;
            let agrees = |triangle: &[u32; 3]| {
                facing(vertices, triangle)
                    .dot(triangle.iter().map(|&it| vertices[it as usize].normal).sum())
                    > 0.0
            };
            // A fifth of each lock is its hidden underside.
            let outward =
                triangles.iter().filter(|it| agrees(it)).count() as f32 / triangles.len() as f32;
            assert!(
                outward > if layer.name == "hair" { 0.75 } else { 0.99 },
                "{} {index}: {outward}",
                layer.name
            );
        }
    }
}

fn stand(poser: &mut Poser, body: &Body, position: Vec3, gaze: Vec3) {
    let stance = Stance {
        position,
        heading: 0.0,
        velocity: Vec3::ZERO,
        altitude: 0.0,
        gaze: Some(gaze),
        channels: &[],
        terrain: &|_| 0.0,
    };
    poser.advance(body, &stance, 1.0 / 30.0);
}

#[test]
fn long_hair_swings_and_short_hair_has_no_bones() {
    for (style, face) in STYLES.iter().zip(PEOPLE.iter()) {
        let body = face.person.body();
        let hair: Vec<usize> = (0..body.rig.bones.len())
            .filter(|&it| body.rig.bones[it].name.starts_with("hair"))
            .collect();
        assert_eq!(!hair.is_empty(), ["bob", "ponytail", "long"].contains(style), "{style}");
        let mut poser = Poser::new(&body, 1);
        for step in 0..6u8 {
            stand(&mut poser, &body, Vec3::X * 0.04 * f32::from(step), Vec3::Z * 90.0);
        }
        for bone in hair {
            assert!(body.mesh.vertices.iter().any(|it| usize::from(it.skin.bones[0]) == bone));
            let [loose, head] = [bone, Joint::Head.index()]
                .map(|it| poser.bones()[it].transform_vector3(Vec3::NEG_Y));
            assert!(loose.x < head.x - 0.02, "{style} should trail: {loose} {head}");
        }
    }
}

#[test]
fn the_eyes_jump_to_a_target_and_the_head_turns_after_them() {
    let body = PEOPLE[1].person.body();
    let mut poser = Poser::new(&body, 5);
    let mut watch = |toward: Vec3, frames: u8| {
        (0..frames)
            .for_each(|_| stand(&mut poser, &body, Vec3::ZERO, Vec3::Y * body.eye_height + toward));
        [Joint::LeftEye, Joint::Head].map(|joint| {
            let ahead = poser.bones()[joint.index()].transform_vector3(Vec3::Z);
            libm::atan2f(ahead.x, ahead.z)
        })
    };
    let aside = vec3(2.0, 0.0, 4.0);
    let (wanted, [_, before]) = (libm::atan2f(aside.x, aside.z), watch(Vec3::Z * 4.0, 60));
    let [eye, head] = watch(aside, 3);
    assert!(eye > 0.8 * wanted && head - before < 0.3 * wanted, "{eye} {head}");
    let [eye, head] = watch(aside, 30);
    assert!((eye - wanted).abs() < 0.1 && head > 0.55 * wanted, "{eye} {head}");
}

#[test]
fn brows_and_lips_stir_faintly_and_only_near_a_camera() {
    let body = PEOPLE[1].person.body();
    for (metres, stirs) in [(39.0, true), (41.0, false)] {
        let mut poser = Poser::new(&body, 9);
        poser.watch_from(metres);
        let shapes = ["browInnerUp", "mouthSmileLeft", "eyeBlinkLeft"]
            .map(|name| body.mesh.morph(name).unwrap());
        let mut ranges = [[1.0f32, 0.0f32]; 3];
        for _ in 0..900 {
            stand(&mut poser, &body, Vec3::ZERO, vec3(0.0, body.eye_height, 5.0));
            for (range, shape) in ranges.iter_mut().zip(shapes) {
                *range =
                    [range[0].min(poser.weights()[shape]), range[1].max(poser.weights()[shape])];
            }
        }
        let [brow, lip, lid] = ranges.map(|[least, most]| most - least);
        assert_eq!([brow > 0.05, lip > 0.05, lid > 0.95], [stirs; 3], "{ranges:?}");
        assert!(brow < 0.25 && lip < 0.25, "{ranges:?}");
    }
}
