//! `make = "model"`: an artist's glTF file, at any height.

use crate::{Generator, face, param};
use glam::Vec2;
use liveling_anim::{Body, Joint, MorphControl, Signal};
use liveling_assets::{LookAt, Model};
use liveling_recipes::{Design, Param, ParamKind, Recipe};
use std::sync::Arc;

pub const GENERATOR: Generator = (
    Recipe {
        name: "model",
        params: &[
            param("file", ParamKind::Model { humanoid: false }),
            param("height", ParamKind::Length(0.02, 30.0)),
            BORROWED,
            face::EXPRESSIONS,
        ],
        channels: &[],
    },
    make,
);

/// The key by which any body with a person's bones takes clips from other files.
pub(crate) const BORROWED: Param = param(
    "clips",
    ParamKind::List(&ParamKind::Table(&[param("file", ParamKind::Model { humanoid: true })])),
);

fn make(design: &Design) -> Body {
    let Some(model) = design.model("file") else { return Body::default() };
    let mut body = model.at_height(design.number("height").unwrap_or(model.usual_height));
    body.morph_controls = morph_controls(model, design);
    if let Some(LookAt { by_shapes, range, most }) = model.look_at {
        let bind = body.rig.bind_pose();
        let bone = |joint: Joint| {
            model.joints[joint.index()]
                .map(|bone| (bone, bind[bone.index()].to_scale_rotation_translation().1))
        };
        let most = if by_shapes { Vec2::ZERO } else { most };
        body.controls = face::gaze(bone, most / range, most);
    }
    body
}

/// The channels are the world's expressions, and then the model's own shapes.
fn morph_controls(model: &Model, design: &Design) -> Vec<MorphControl> {
    let rests = &model.body.rest_weights;
    let at_rest = |(morph, &rest)| MorphControl {
        morph,
        terms: vec![(Signal::Constant, rest)],
        in_a_blink: None,
    };
    let mut controls: Vec<_> = rests.iter().enumerate().map(at_rest).collect();
    for (shape, channel) in
        model.shapes.iter().zip(design.entries(face::EXPRESSIONS.name).count()..)
    {
        let mut terms: Vec<_> =
            face::felt(design, &shape.name).chain([(Signal::Channel(channel), 1.0)]).collect();
        let way = ["lookLeft", "lookDown", "lookRight", "lookUp"]
            .iter()
            .position(|&name| name == shape.name);
        if let Some((way, LookAt { by_shapes: true, range, most })) = way.zip(model.look_at) {
            terms.extend(face::glance(
                way % 2,
                (most / range)[way % 2] * if way < 2 { 1.0 } else { -1.0 },
            ));
        }
        for &(morph, weight) in &shape.morphs {
            let room = weight * (1.0 - rests[morph]);
            controls[morph].terms.extend(terms.iter().map(|&(signal, by)| (signal, by * room)));
            controls[morph].in_a_blink =
                controls[morph].in_a_blink.or(shape.blinks.then_some(weight));
        }
    }
    // A control would hold a weight between 0 and 1.
    controls.retain(|control| (0.0..=1.0).contains(&rests[control.morph]));
    controls
}

/// Adds the clips that a design takes from other files to its finished body.
pub(crate) fn borrow_clips(design: &Design, body: &mut Body) {
    for model in design.tables(BORROWED.name).filter_map(|table| table.model("file")) {
        let clips = model.retarget(body, design.model("file"));
        body.clips.retain(|own| clips.iter().all(|clip| clip.name != own.name));
        body.clips.extend(clips.into_iter().map(Arc::new));
    }
}
