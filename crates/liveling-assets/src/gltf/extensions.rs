//! Which glTF extensions are honoured, and what a file loses by the others.

use super::{draco, items, meshopt};
use serde_json::Value;

/// By the engine or by the renderer, or else they change nothing that is seen.
const HONOURED: [&str; 30] = [
    "EXT_materials_bump",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "GODOT_single_root",
    "KHR_animation_pointer",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_roughness",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
    "VRM",
    "VRMC_materials_hdr_emissiveMultiplier",
    "VRMC_materials_mtoon",
    "VRMC_springBone",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];

/// What is lost with each. A file that requires one of these is still sound without it.
const LOST: [(&str, &str); 9] = [
    ("KHR_interactivity", "its behaviour graph is not run"),
    ("KHR_lights_punctual", "its lights are left out, and the world's light is used"),
    ("KHR_materials_diffuse_transmission", "light does not shine through its thin surfaces"),
    (
        "KHR_materials_pbrSpecularGlossiness",
        "its materials keep their colours but not their shine, unless `gltf-transform metalrough` converts them",
    ),
    ("KHR_materials_variants", "only its default materials are shown"),
    ("KHR_node_hoverability", "it is pointed at as a whole"),
    ("KHR_node_selectability", "it is picked as a whole"),
    ("VRMC_node_constraint", "bones that should follow other bones stay at rest"),
    ("VRMC_springBone_extended_collider", "its spring bones meet only spheres and capsules"),
];

/// Gives the losses, and leaves only the extensions that a renderer needs to know of.
pub(super) fn review(json: &mut Value) -> Result<Vec<String>, String> {
    let [mut used, required] = ["extensionsUsed", "extensionsRequired"].map(|list| {
        items(&json[list]).iter().filter_map(Value::as_str).map(String::from).collect::<Vec<_>>()
    });
    used.extend_from_slice(&required);
    used.sort();
    used.dedup();
    used.retain(|name| name != draco::NAME && !meshopt::NAMES.contains(&&**name));
    let mut losses = Vec::new();
    for name in used.extract_if(.., |name| !HONOURED.contains(&&**name)) {
        let is_finish = ["_materials_", "_texture_", "_lights_"].iter().any(|it| name.contains(it));
        losses.push(match LOST.iter().find(|lost| lost.0 == name) {
            Some((_, loss)) => format!("{name}: {loss}"),
            None if required.contains(&name) && !is_finish => {
                return Err(format!(
                    "it cannot be shown without the extension {name}: export it without that"
                ));
            }
            None => format!("{name}: this extension is ignored"),
        });
    }
    json["extensionsRequired"] = required.into_iter().filter(|name| used.contains(name)).collect();
    json["extensionsUsed"] = used.into();
    for list in ["extensionsUsed", "extensionsRequired"] {
        if items(&json[list]).is_empty() {
            super::remove(json, list);
        }
    }
    Ok(losses)
}
