//! Gathers what is exported of a design: its parts, its rig and its clips.

use crate::gltf::{ExportedBody, Part};
use crate::person::Person;
use crate::{Looks, creature};
use liveling_anim::{Body, Clip, Gesture};
use liveling_recipes::{BodyMaker, Design};

/// A person's clips that loop on the spot, each with its speed in metres a second.
const GAITS: [(&str, f32); 3] = [("idle", 0.0), ("walk", 1.3), ("run", 3.2)];

/// Builds a design for export. `own` are the clips of its world, among which may be a wave.
pub fn exported_body(name: &str, design: &Design, own: &[Gesture]) -> Result<ExportedBody, String> {
    let body = Looks.make(design);
    if body.mesh.triangles.is_empty() {
        return Err(format!("{name} is a picture, and has no mesh to export"));
    }
    let (parts, mut clips) = match design.make {
        "person" => {
            let person = Person::new(design);
            let parts = person.layers().cloned();
            let parts = parts.map(|it| Part { name: it.name, mesh: it.mesh, hidden: it.hidden });
            (parts.collect(), persons_clips(&body, own, design.seed))
        }
        "creature" => (vec![Part::new("body", body.mesh.clone())], creature::clips::clips(&body)),
        _ => (vec![Part::new("body", body.mesh.clone())], Vec::new()),
    };
    clips.retain(|clip| body.clips.iter().all(|own| own.name != clip.name));
    clips.extend(body.clips.iter().map(|clip| Clip::clone(clip)));
    Ok(ExportedBody { name: name.into(), rig: body.rig, parts, clips })
}

/// The skin comes first in a person's mesh, so its morphs are numbered as the mesh's are.
fn persons_clips(body: &Body, own: &[Gesture], seed: u32) -> Vec<Clip> {
    let gaits = GAITS.iter().filter_map(|&(name, speed)| Clip::of_gait(body, name, speed, seed));
    let wave =
        own.iter().find(|clip| clip.name == "wave").and_then(|wave| Clip::of_gesture(body, wave));
    let mut clips: Vec<_> = gaits.chain(wave).collect();
    for clip in &mut clips {
        let (middle, end) = (clip.seconds / 2.0, clip.seconds);
        let (shape, full, keys) = match clip.name.as_str() {
            "idle" => ("eyeBlink", 1.0, [middle, middle + 0.07, middle + 0.11, middle + 0.25]),
            "wave" => ("mouthSmile", 0.65, [0.0, 0.4, end - 0.5, end]),
            _ => continue,
        };
        let keys: Vec<_> = keys.into_iter().zip([0.0, full, full, 0.0]).collect();
        let morphs = ["Left", "Right"].map(|side| body.mesh.morph(&format!("{shape}{side}")));
        clip.morphs.extend(morphs.into_iter().flatten().map(|morph| (morph, keys.clone())));
    }
    clips
}
