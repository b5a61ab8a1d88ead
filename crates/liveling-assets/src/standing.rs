//! Makes a model 1 high, stands it on the origin and turns it to face +z.

use crate::{Handling, Model, paces};
use glam::{Quat, Vec3};
use liveling_anim::{Body, BoneId, Finish, Joint, Skin, Transform, Vertex};
use std::f32::consts::{FRAC_PI_2, PI};

/// What is flatter than this share of its width, such as a rug, counts as that high.
const FLATTEST: f32 = 0.01;

pub(super) fn stand(model: &mut Model, handling: &Handling) -> Result<(), String> {
    if model.body.mesh.triangles.is_empty() {
        outline_skeleton(model)?;
    }
    let bind = model.body.rig.bind_pose();
    let at = |model: &Model, joint: Joint| {
        Some(Vec3::from(bind[model.joints[joint.index()]?.index()].translation))
    };
    let across = at(model, Joint::LeftUpperLeg)
        .zip(at(model, Joint::RightUpperLeg))
        .map(|(left, right)| left - right);
    let ahead = handling.faces.or(across.map(|across| across.cross(Vec3::Y))).unwrap_or(Vec3::Z);
    let heading = (libm::atan2f(ahead.x, ahead.z) / FRAC_PI_2).round() * FRAC_PI_2;

    let [least, most] = bounds(&model.body)?;
    // An origin within it is the artist's choice, and one outside it is an accident.
    let inside = Vec3::ZERO.clamp(least, most).with_y(0.0) == Vec3::ZERO;
    let foot = if inside { Vec3::ZERO } else { least.midpoint(most) }.with_y(least.y);
    let eyes =
        at(model, Joint::LeftEye).or(at(model, Joint::Head).map(|head| head.lerp(most, 0.4)));
    // An animal's bones are often named as a person's are.
    let spine = at(model, Joint::Head).zip(at(model, Joint::Hips)).map(|(head, hips)| head - hips);
    if spine.is_some_and(|spine| spine.y < spine.with_y(0.0).length()) {
        model.joints = [None; Joint::COUNT];
    }
    set_down(model, foot, heading)?;
    model.body.eye_height = eyes.map_or(0.85, |eyes| (eyes.y - least.y) / model.height);
    let (likely, usual) =
        if model.missing_joint().is_none() { (0.5..=2.6, 1.75) } else { (0.1..=4.0, 1.0) };
    if !likely.contains(&model.height) && model.height <= most.y - least.y {
        model.usual_height = usual;
    }

    // Some riggers name left and right as they see them, and some animals are made facing another way.
    let turn = if handling.faces.is_none() && model.look_at.is_none() {
        correction(model, handling)
    } else {
        0.0
    };
    if turn != 0.0 {
        place(
            &mut model.body,
            Transform { rotation: Quat::from_rotation_y(turn), ..Transform::at(Vec3::ZERO) },
        );
    }
    let bind = model.body.rig.bind_pose();
    if model.joints[Joint::LeftUpperLeg.index()]
        .zip(model.joints[Joint::RightUpperLeg.index()])
        .is_some_and(|(left, right)| {
            bind[left.index()].translation.x < bind[right.index()].translation.x
        })
    {
        let named = model.joints;
        Joint::all()
            .for_each(|joint| model.joints[joint.index()] = named[joint.mirrored().index()]);
    }
    Ok(())
}

/// Its lowest and highest corner.
fn bounds(body: &Body) -> Result<[Vec3; 2], String> {
    let points = || body.mesh.vertices.iter().map(|vertex| vertex.position);
    let is_sound =
        body.rig.bind_pose().iter().all(|bone| bone.is_finite() && bone.inverse().is_finite());
    if !is_sound || !points().all(|point| point.abs().cmplt(Vec3::splat(1e15)).all()) {
        return Err("its nodes are scaled or placed beyond what can be reckoned with".into());
    }
    Ok([points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max)])
}

/// Takes a point of the file to the origin, and a heading there to +z.
pub(super) fn set_down(model: &mut Model, foot: Vec3, heading: f32) -> Result<(), String> {
    let [least, most] = bounds(&model.body)?;
    model.height = (most.y - least.y).max(FLATTEST * (most - least).max_element());
    if model.height < 1e-9 {
        return Err("it has no size".into());
    }
    let (rotation, scale) = (Quat::from_rotation_y(-heading), Vec3::splat(1.0 / model.height));
    place(&mut model.body, Transform { translation: -(rotation * foot) * scale, rotation, scale });
    (model.body.height, model.usual_height) = (1.0, model.height);
    Ok(())
}

/// The turn after which its walk carries it forward or, if it has none, its feet point ahead.
fn correction(model: &Model, handling: &Handling) -> f32 {
    let feet = [Joint::LeftFoot, Joint::RightFoot].map(|joint| model.joints[joint.index()]);
    let turns: &[f32] = if feet[0].is_some() { &[PI] } else { &[PI, FRAC_PI_2, -FRAC_PI_2] };
    if let Some(turn) = paces::forward_turn(&model.body, handling, turns) {
        return turn;
    }
    let (bind, bones) = (model.body.rig.bind_pose(), &model.body.rig.bones);
    let ankle = |bone: BoneId| {
        std::iter::successors(Some(bone), |it| bones[it.index()].parent)
            .find(|&it| feet.contains(&Some(it)))
    };
    let lead = |vertex: &Vertex| {
        Some(vertex.position.z - bind[ankle(BoneId(vertex.skin.bones[0]))?.index()].translation.z)
    };
    let leads = || model.body.mesh.vertices.iter().filter_map(lead);
    let (toe, heel) = (leads().fold(0.0, f32::max), -leads().fold(0.0, f32::min));
    if heel > 1.5 * toe + 0.01 { PI } else { 0.0 }
}

/// Gives a file of clips alone the vertices that its size and its soles are told from.
fn outline_skeleton(model: &mut Model) -> Result<(), String> {
    if let Some(joint) = model.missing_joint() {
        return Err(format!(
            "it has only clips, and they are not a person's, since no bone is its `{}`: name that in `bones`",
            joint.name()
        ));
    }
    let bind = model.body.rig.bind_pose();
    let joints = || {
        Joint::all().filter_map(|joint| {
            model.joints[joint.index()]
                .map(|bone| (joint, bone, Vec3::from(bind[bone.index()].translation)))
        })
    };
    let (low, high) = joints()
        .fold((f32::MAX, f32::MIN), |(low, high), (.., at)| (low.min(at.y), high.max(at.y)));
    // The ground is at 0, unless the rig was made round its hips.
    let ground =
        if low.abs() < 0.15 * (high - low) { low.min(0.0) } else { low - 0.03 * (high - low) };
    let vertex = |(joint, bone, at): (Joint, BoneId, Vec3)| Vertex {
        position: match joint.min(joint.mirrored()) {
            Joint::LeftFoot | Joint::LeftToes => at.with_y(ground),
            Joint::Head => at + Vec3::Y * 0.13 * (at.y - ground),
            _ => at,
        },
        normal: Vec3::Y,
        colour: Default::default(),
        finish: Finish::Model,
        sway: 0.0,
        skin: Skin::rigid(bone),
    };
    model.body.mesh.vertices = joints().map(vertex).collect();
    Ok(())
}

/// Moves a whole body by a transform whose scale is even.
pub(super) fn place(body: &mut Body, by: Transform) {
    let (matrix, stage) = (by.matrix(), &mut body.rig.bones[0].rest);
    stage.translation = matrix.transform_point3(stage.translation);
    stage.rotation = by.rotation * stage.rotation;
    stage.scale *= by.scale;
    body.height *= by.scale.y;
    body.mesh.models.iter_mut().for_each(|model| model.placing = matrix * model.placing);
    body.colliders.iter_mut().for_each(|collider| collider.radius *= by.scale.y);
    body.spring_bones.iter_mut().for_each(|bone| bone.radius *= by.scale.y);
    for vertex in &mut body.mesh.vertices {
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = by.rotation * vertex.normal;
    }
    for shift in body.mesh.morphs.iter_mut().flat_map(|morph| &mut morph.shifts) {
        shift.position = matrix.transform_vector3(shift.position);
        shift.normal = by.rotation * shift.normal;
    }
}
