//! Another generator's body, fixed to one of a person's bones.

use super::figure::hull;
use super::{Person, PersonLayer};
use crate::sculpt::place;
use crate::{Looks, param};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use liveling_anim::{BoneId, Joint, Mesh};
use liveling_recipes::{BodyMaker, Catalogue, CatalogueEntry, ParamKind};
use std::f32::consts::TAU;

/// `crown`, then the joints of the trunk and limbs in their own order.
const ANCHORS: &[&str] = &[
    "crown",
    "hips",
    "spine",
    "chest",
    "upper_chest",
    "neck",
    "head",
    "left_shoulder",
    "left_upper_arm",
    "left_lower_arm",
    "left_hand",
    "right_shoulder",
    "right_upper_arm",
    "right_lower_arm",
    "right_hand",
    "left_upper_leg",
    "left_lower_leg",
    "left_foot",
    "left_toes",
    "right_upper_leg",
    "right_lower_leg",
    "right_foot",
    "right_toes",
];
const SHIFT: ParamKind = ParamKind::Length(-2.0, 2.0);
const TURN: ParamKind = ParamKind::Number(-TAU, TAU);

pub const PARTS: Catalogue = Catalogue {
    name: "parts",
    params: &[
        param("body", ParamKind::Body { except: &["person"] }),
        param("at", ParamKind::Choice(ANCHORS)),
        param("on", ParamKind::Choice(&["front", "back", "left", "right"])),
        param("left", SHIFT),
        param("up", SHIFT),
        param("ahead", SHIFT),
        param("yaw", TURN),
        param("pitch", TURN),
        param("roll", TURN),
        param("scale", ParamKind::Number(0.01, 100.0)),
    ],
};

/// The radius of the head for which a hat is made.
pub(crate) const HAT_SIZE: f32 = 0.1;
/// A hat's brim rises toward the front by this angle.
const HAT_TILT: f32 = 0.17;

/// Adds a part to a person who is already dressed.
pub(crate) fn attach(person: &mut Person, entry: &CatalogueEntry) {
    let Some(design) = entry.table("body") else { return };
    let number = |name| entry.number(name).unwrap_or(0.0);
    let shift = Vec3::from(["left", "up", "ahead"].map(number));
    let turn = Quat::from_euler(EulerRot::YXZ, number("yaw"), number("pitch"), number("roll"));
    let size = Vec3::splat(entry.number("scale").unwrap_or(1.0));

    let anchor = ANCHORS.iter().position(|&name| Some(name) == entry.choice("at")).unwrap_or(0);
    let (bone, frame) = match anchor.checked_sub(1) {
        None => (Joint::Head.index(), seat_hat(person) * Affine3A::from_translation(shift)),
        Some(bone) => {
            let at = Vec3::from(person.rigging.rig.bind_pose()[bone].translation) + shift;
            let at = entry.choice("on").and_then(|side| surface(person, at, side)).unwrap_or(at);
            (bone, Affine3A::from_translation(at))
        }
    };
    let frame = frame * Affine3A::from_scale_rotation_translation(size, turn, Vec3::ZERO);
    let mesh = Mesh { morphs: Vec::new(), ..Looks.make(design).mesh };
    if !mesh.triangles.is_empty() {
        person
            .parts
            .push(PersonLayer::new(&entry.name, place(mesh, frame, Some(BoneId(bone as u16)))));
    }
}

/// Where a line from `from` toward one side last leaves the skin or the clothes within 35 cm.
fn surface(person: &Person, from: Vec3, side: &str) -> Option<Vec3> {
    let way = match side {
        "front" => Vec3::Z,
        "back" => Vec3::NEG_Z,
        "left" => Vec3::X,
        _ => Vec3::NEG_X,
    };
    let meshes = [&person.skin].into_iter().chain(&person.garments).map(|layer| &layer.mesh);
    let triangles = meshes.flat_map(|mesh| {
        mesh.triangles
            .iter()
            .map(|corners| corners.map(|it| mesh.vertices[it as usize].position - from))
    });
    let exits = triangles.filter_map(|[a, b, c]| {
        let normal = (b - a).cross(c - a);
        let within = [(a, b), (b, c), (c, a)].iter().all(|(p, q)| p.cross(*q).dot(way) >= 0.0);
        (within && normal.dot(way) > 0.0).then(|| normal.dot(a) / normal.dot(way))
    });
    exits.filter(|far| (0.0..0.35).contains(far)).reduce(f32::max).map(|far| from + way * far)
}

/// From a hat's space to the body's, so that its band lies round the skull with a little room for
/// hair. Hair that would stand through the hat is pressed into it.
fn seat_hat(person: &mut Person) -> Affine3A {
    let crown = person.measures.stature;
    let band = Vec3::Y * (0.42 * crown + 0.58 * person.rigging.eye_height);
    let seat = Affine3A::from_rotation_translation(Quat::from_rotation_x(-HAT_TILT), band);
    let unseat = seat.inverse();
    let skull = person.skin.mesh.vertices.iter().map(|it| unseat.transform_point3(it.position));
    let outline = hull(skull.filter(|at| at.y > -0.004).map(|at| at.xz()).collect());
    let bounds = outline
        .iter()
        .fold([Vec2::MAX, Vec2::MIN], |[least, most], &at| [least.min(at), most.max(at)]);
    let (centre, radii) = (bounds[0].midpoint(bounds[1]), (bounds[1] - bounds[0]) / 2.0 + 0.012);
    let size = Vec3::new(radii.x, radii.element_sum() / 2.0, radii.y) / HAT_SIZE;
    let frame =
        seat * Affine3A::from_translation(centre.extend(0.0).xzy()) * Affine3A::from_scale(size);

    let unframe = frame.inverse();
    for hair in person.features.iter_mut().filter(|layer| layer.name == "hair") {
        let mut under = Vec::new();
        for vertex in &mut hair.mesh.vertices {
            let at = unframe.transform_point3(vertex.position);
            // The room narrows from below the brim to the band.
            let room = 0.96 * HAT_SIZE + 2.2 * (-at.y - 0.012).max(0.0);
            let pressed = at.xz().clamp_length_max(room).extend(at.y.min(0.012)).xzy();
            if pressed != at {
                vertex.position = frame.transform_point3(pressed);
            }
            under.push(at.y > 0.012);
        }
        for (hidden, corners) in hair.hidden.iter_mut().zip(&hair.mesh.triangles) {
            *hidden |= corners.iter().all(|&corner| under[corner as usize]);
        }
    }
    frame
}
