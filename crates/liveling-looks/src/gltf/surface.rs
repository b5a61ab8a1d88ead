//! A part as a glTF mesh: one set of vertices, and a primitive for each finish.

use super::Part;
use super::buffer::{Buffer, Usage};
use glam::Vec3;
use liveling_anim::{Finish, Morph, Skin};
use serde_json::{Value, json};

/// The materials in use: each is a finish, and whether it hides what has no alpha.
#[derive(Default)]
pub(super) struct Materials(Vec<(Finish, bool)>);

impl Materials {
    fn index(&mut self, material: (Finish, bool)) -> usize {
        self.0.iter().position(|&known| known == material).unwrap_or_else(|| {
            self.0.push(material);
            self.0.len() - 1
        })
    }

    pub fn into_json(self) -> Vec<Value> {
        let material = |(finish, hides)| {
            let roughness = match finish {
                Finish::Eye | Finish::Water => 0.1,
                Finish::Glossy => 0.25,
                Finish::Hair | Finish::Skin => 0.65,
                _ => 0.95,
            };
            let mut material = json!({
                "name": format!("{finish:?}").to_lowercase(),
                "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": roughness},
            });
            if matches!(finish, Finish::Cloth | Finish::Hair) {
                material["doubleSided"] = json!(true);
            }
            if hides {
                // So close to 1 that a triangle with one clear corner is gone altogether.
                material["alphaCutoff"] = json!(0.99);
                material["alphaMode"] = json!("MASK");
            }
            material
        };
        self.0.into_iter().map(material).collect()
    }
}

pub(super) fn mesh(
    part: &Part,
    rigged: bool,
    buffer: &mut Buffer,
    materials: &mut Materials,
) -> Value {
    let Part { name, mesh, hidden } = part;
    let attributes = attributes(part, rigged, buffer);
    let morphs: Vec<_> = mesh.morphs.iter().filter(|morph| !morph.shifts.is_empty()).collect();
    let targets: Vec<_> = morphs.iter().map(|it| target(it, mesh.vertices.len(), buffer)).collect();

    let mut groups: Vec<(Finish, Vec<[u32; 1]>)> = Vec::new();
    for corners in &mesh.triangles {
        let finish = mesh.vertices[corners[0] as usize].finish;
        let group = groups.iter().position(|group| group.0 == finish).unwrap_or_else(|| {
            groups.push((finish, Vec::new()));
            groups.len() - 1
        });
        groups[group].1.extend(corners.map(|corner| [corner]));
    }
    let primitives = groups.into_iter().map(|(finish, corners)| {
        let indices = if mesh.vertices.len() < usize::from(u16::MAX) {
            let narrow: Vec<_> = corners.iter().map(|&[corner]| [corner as u16]).collect();
            buffer.accessor(&narrow, Usage::Indices)
        } else {
            buffer.accessor(&corners, Usage::Indices)
        };
        super::without_empty_lists(json!({
            "attributes": attributes,
            "indices": indices,
            "material": materials.index((finish, hidden.contains(&true))),
            "targets": targets,
        }))
    });
    let mut json = json!({"name": name, "primitives": primitives.collect::<Vec<_>>()});
    if !morphs.is_empty() {
        let names: Vec<_> = morphs.iter().map(|morph| &morph.name).collect();
        json["weights"] = json!(vec![0; morphs.len()]);
        json["extras"] = json!({"targetNames": names});
    }
    json
}

fn attributes(Part { mesh, hidden, .. }: &Part, rigged: bool, buffer: &mut Buffer) -> Value {
    let mut alphas = vec![if hidden.is_empty() { u16::MAX } else { 0 }; mesh.vertices.len()];
    for (corners, _) in mesh.triangles.iter().zip(hidden).filter(|(_, hidden)| !**hidden) {
        corners.iter().for_each(|&corner| alphas[corner as usize] = u16::MAX);
    }
    let vertices = || mesh.vertices.iter();
    let positions: Vec<_> = vertices().map(|it| it.position.to_array()).collect();
    let normals: Vec<_> = vertices().map(|it| it.normal.normalize_or(Vec3::Y).to_array()).collect();
    let colours = vertices().zip(alphas).map(|(vertex, alpha)| {
        let [red, green, blue] = vertex.colour.linear().map(|it| (it * 65535.0).round() as u16);
        [red, green, blue, alpha]
    });
    let mut attributes = json!({
        "POSITION": buffer.accessor(&positions, Usage::Positions),
        "NORMAL": buffer.accessor(&normals, Usage::Attribute),
        "COLOR_0": buffer.accessor(&colours.collect::<Vec<_>>(), Usage::Shares),
    });
    if rigged {
        let (bones, weights): (Vec<_>, Vec<_>) = vertices().map(|it| tidied(it.skin)).unzip();
        attributes["JOINTS_0"] = json!(buffer.accessor(&bones, Usage::Attribute));
        attributes["WEIGHTS_0"] = json!(buffer.accessor(&weights, Usage::Shares));
    }
    attributes
}

/// glTF wants each bone named once, and bone 0 where there is no weight.
fn tidied(Skin { mut bones, mut weights }: Skin) -> ([u16; 4], [u8; 4]) {
    for slot in 0..4 {
        if let Some(earlier) = (0..slot).find(|&it| bones[it] == bones[slot] && weights[it] > 0) {
            weights[earlier] = weights[earlier].saturating_add(std::mem::take(&mut weights[slot]));
        }
        if weights[slot] == 0 {
            bones[slot] = 0;
        }
    }
    (bones, weights)
}

fn target(morph: &Morph, vertices: usize, buffer: &mut Buffer) -> Value {
    let shifts = || morph.shifts.iter();
    let places: Vec<_> = shifts().map(|shift| [shift.vertex]).collect();
    let positions: Vec<_> = shifts().map(|shift| shift.position.to_array()).collect();
    let normals: Vec<_> = shifts().map(|shift| shift.normal.to_array()).collect();
    json!({
        "POSITION": buffer.sparse(vertices, &places, &positions),
        "NORMAL": buffer.sparse(vertices, &places, &normals),
    })
}
