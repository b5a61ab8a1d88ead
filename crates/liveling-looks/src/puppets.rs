//! Gathers what is exported of a design: its parts, its rig and its clips.

use crate::gltf::{Part, Puppet};
use crate::{Looks, creature};
use liveling_core::Rules;
use liveling_core::body::{BodyMaker, Design};

/// Builds a design for export. `rules` are those of its world.
pub fn puppet(name: &str, design: &Design, _rules: &Rules) -> Result<Puppet, String> {
    let body = Looks.make(design);
    if body.mesh.triangles.is_empty() {
        return Err(format!("{name} is a picture, and has no mesh to export"));
    }
    let clips = match design.make {
        "creature" => creature::repertoire::clips(&body),
        _ => body.clips.iter().map(|clip| (**clip).clone()).collect(),
    };
    let parts = vec![Part::new("body", body.mesh)];
    Ok(Puppet { name: name.into(), rig: body.rig, parts, clips })
}
