//! The bare body: its surface, and how it bends.

use super::probe::{Probe, at_rest, facing, pose, skinned};
use super::{designs, extremes, one, surveyed_extremes};
use crate::person::figure::{Build, Figure, TOPOLOGY};
use crate::person::{Person, recipe};
use glam::{Quat, Vec3};
use liveling_anim::{Joint, Mesh};
use liveling_recipes::Design;

const BARE: &str = "fields.outfit = 'undressed'\nfields.look.hair = 'bald'";

/// Extreme builds, the ends of every share, a child's and a giant's measures, and strangers.
fn hard_cases() -> Vec<Design> {
    let builds = [
        "stature = '1.1 m', head_circumference = '0.52 m', age = 6",
        "stature = '2.6 m', mass = '190 kg'",
        "stature = '1.5 m', mass = '150 kg', muscle = 1, belly = 1, bust = 1, age = 110",
        "stature = '2.1 m', mass = '50 kg', muscle = 0, belly = 0, bust = 0",
    ];
    let mut cases = extremes(BARE);
    for (index, build) in builds.into_iter().enumerate() {
        let sex = ["female", "male"][index % 2];
        cases.push(one(
            "person",
            &format!("{BARE}\nfields.sex = '{sex}'\nfields.build = {{ {build} }}"),
        ));
    }
    cases.extend(designs(&format!("[kinds.stranger]\ncount = 4\n{BARE}")));
    cases
}

#[test]
fn any_build_has_one_closed_skin_that_neither_folds_nor_passes_through_itself() {
    assert_sound(hard_cases());
}

#[test]
#[ignore = "needs LIVELING_SAMPLES"]
fn the_surveys_extremes_have_sound_skins() {
    assert_sound(surveyed_extremes(BARE));
}

fn assert_sound(designs: Vec<Design>) {
    let mut faults = Vec::new();
    for design in designs {
        let Person { skin, measures, .. } = Person::new(&design);
        let sides = skin.mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
        let mut sides: Vec<_> = sides.zip((0..).map(|side: usize| side / 3)).collect();
        sides.sort_unstable();
        assert!(sides.windows(2).all(|pair| pair[0].0 != pair[1].0), "{measures:?}");
        assert_eq!(
            skin.mesh.vertices.len(),
            skin.mesh.triangles.len() / 2 + 2,
            "it is not a sphere"
        );

        let points = at_rest(&skin.mesh);
        assert_eq!(points.iter().map(|at| at.y).fold(1.0, f32::min), 0.0);
        let (whole, own) = (Probe::of(&skin.mesh), TOPOLOGY.triangles.len());
        for &((from, to), face) in &sides {
            let other =
                sides[sides.binary_search_by_key(&(to, from), |it| it.0).expect("a hole")].1;
            if face >= own || from > to {
                continue;
            }
            let (start, end) = (points[from as usize], points[to as usize]);
            let bend = facing(whole.triangles[face]).dot(facing(whole.triangles[other]));
            let who = (measures.stature, measures.waist_circumference);
            faults
                .extend((bend < 0.0).then(|| format!("{who:?} folds by {bend:.2} at {start:.3}")));
            whole.crossings(start, end, |crossed, at| {
                let touches = skin.mesh.triangles[crossed].iter().any(|it| [from, to].contains(it));
                faults.extend(
                    (!touches && crossed < own).then(|| format!("{who:?} meets itself at {at:.3}")),
                );
            });
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn volume(mesh: &Mesh, points: &[Vec3]) -> f32 {
    let corners = mesh.triangles.iter().map(|it| it.map(|corner| points[corner as usize]));
    corners.map(|[a, b, c]| f64::from(a.dot((b - a).cross(c - a))) / 6.0).sum::<f64>() as f32
}

/// The loss is set against the part of the limb that lies within one of its own widths of the joint.
#[test]
fn shoulders_elbows_hips_and_knees_keep_their_volume() {
    let hinge = Vec3::new(1.0, 1.0, 0.0).normalize();
    for kind in ["tall_man", "stout_woman"] {
        let Person { skin, rigging, measures, .. } = Person::new(&one(kind, BARE));
        let (arm, thigh) = (measures.biceps_circumference, measures.thigh_circumference);
        let bends = [
            (Joint::LeftUpperArm, Vec3::Z, -40.0, arm),
            (Joint::LeftUpperArm, Vec3::Z, 60.0, arm),
            (Joint::LeftUpperArm, hinge, -70.0, arm),
            (Joint::LeftLowerArm, hinge, -90.0, 0.8 * arm),
            (Joint::LeftUpperLeg, Vec3::X, -90.0, thigh),
            (Joint::LeftUpperLeg, Vec3::X, 25.0, thigh),
            (Joint::LeftLowerLeg, Vec3::X, 90.0, measures.calf_circumference),
        ];
        for (joint, axis, degrees, girth) in bends {
            let turn = Quat::from_axis_angle(axis, f32::to_radians(degrees));
            let bones = pose(&rigging.rig, |locals| locals[joint.index()].rotation = turn);
            let lost = volume(&skin.mesh, &at_rest(&skin.mesh))
                - volume(&skin.mesh, &skinned(&skin.mesh, &bones));
            let width = girth / std::f32::consts::PI;
            let share = lost / (girth * width / 4.0 * 2.0 * width);
            println!("{kind}: {joint:?} by {degrees}° loses {:.0}%", 100.0 * share);
            assert!(share.abs() < 0.2, "{kind}'s {joint:?} loses {share} at {degrees}°");
        }
    }
}

#[test]
fn muscle_belly_bust_and_age_each_reshape_the_body() {
    let trunk = |build: &str| {
        let more = format!("{BARE}\nfields.build = {{ {build} }}");
        let build = recipe::build(&one("tall_woman", &more));
        let measures = recipe::build(&one("tall_woman", BARE)).measures;
        Figure::new(&Build { measures, ..build }).points
    };
    for (key, least, most) in [("muscle", 0, 1), ("belly", 0, 1), ("bust", 0, 1), ("age", 20, 85)] {
        let [low, high] = [least, most].map(|value| trunk(&format!("{key} = {value}")));
        let moved = low.iter().zip(&high).filter(|(a, b)| a.distance(**b) > 0.006).count();
        assert!(moved > 100, "{key} moves {moved} points");
    }
}
