//! `make = "model"`: an artist's glTF file, at any height.

use crate::{Generator, param};
use liveling_anim::Body;
use liveling_recipes::{Design, Param, ParamKind, Recipe};
use std::sync::Arc;

pub const GENERATOR: Generator = (
    Recipe {
        name: "model",
        params: &[
            param("file", ParamKind::Model { humanoid: false }),
            param("height", ParamKind::Length(0.02, 30.0)),
            BORROWED,
        ],
        channels: &[],
    },
    make,
);

/// The key by which any body with a person's bones takes clips from other files.
pub const BORROWED: Param = param(
    "clips",
    ParamKind::List(&ParamKind::Table(&[param("file", ParamKind::Model { humanoid: true })])),
);

fn make(design: &Design) -> Body {
    let Some(model) = design.model("file") else { return Body::default() };
    model.at_height(design.number("height").unwrap_or(model.usual_height()))
}

/// Adds the clips that a design takes from other files to its finished body.
pub fn borrow_clips(design: &Design, body: &mut Body) {
    for model in design.tables(BORROWED.name).filter_map(|table| table.model("file")) {
        let clips = model.retarget(body);
        body.clips.retain(|own| clips.iter().all(|clip| clip.name != own.name));
        body.clips.extend(clips.into_iter().map(Arc::new));
    }
}
