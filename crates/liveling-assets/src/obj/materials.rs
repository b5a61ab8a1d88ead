//! Reads the `.mtl` files that an OBJ file names, as glTF materials.

use super::text_of;
use crate::ReadFile;
use liveling_formula::Colour;
use serde_json::{Value, json};
use tobj::Material;

/// All the materials of one OBJ file. Their pictures are named from that file.
#[derive(Default)]
pub(super) struct Library {
    pub materials: Vec<Material>,
    pub losses: Vec<String>,
}

/// A path as an exporter wrote it, after any options. One that was absolute keeps only its file's name.
fn path(written: &str) -> String {
    let written = if written.starts_with('-') {
        written.rsplit(' ').next().unwrap_or(written)
    } else {
        written
    };
    let path = written.trim().trim_matches('"').replace('\\', "/");
    let is_absolute = path.starts_with('/') || path.contains(':');
    path.rsplit('/').next().filter(|_| is_absolute).unwrap_or(&path).into()
}

/// What follows each of these words at the start of a line.
fn arguments<'a>(text: &'a str, verbs: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let split = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    split
        .filter(|(verb, _)| verbs.iter().any(|it| it.eq_ignore_ascii_case(verb)))
        .map(|it| it.1.trim())
}

/// The files that an OBJ or an MTL file needs to be drawn.
pub(crate) fn files_named(bytes: &[u8]) -> Vec<String> {
    arguments(&text_of(bytes), &["mtllib", "map_Kd", "map_Ke", "norm", "map_Bump"])
        .map(path)
        .collect()
}

impl Library {
    pub fn read(obj: &str, read: ReadFile) -> Self {
        let mut library = Self::default();
        let files: std::collections::BTreeSet<_> = arguments(obj, &["mtllib"]).map(path).collect();
        for file in files.iter().take(64) {
            let parsed = |bytes: Vec<u8>| {
                tobj::load_mtl_buf(&mut text_of(&bytes).as_bytes()).map_err(|why| why.to_string())
            };
            match read(file).and_then(parsed) {
                Ok((materials, _)) => materials.into_iter().for_each(|it| library.add(it, file)),
                Err(why) => {
                    library.losses.push(format!("the materials of `{file}` are left out: {why}"))
                }
            }
        }
        library
    }

    fn add(&mut self, mut material: Material, file: &str) {
        let folder = &file[..file.rfind('/').map_or(0, |end| end + 1)];
        let name = material.name.clone();
        if material
            .diffuse_texture
            .as_ref()
            .is_some_and(|it| it.contains("-s ") || it.contains("-o "))
        {
            self.losses.push(format!(
                "the texture of `{name}` is not scaled or offset: apply that to its coordinates"
            ));
        }
        // Blender writes a normal map as a bump map with a strength.
        if material.normal_texture.take_if(|it| !it.starts_with("-bm")).is_some() {
            self.losses.push(format!(
                "the bump map of `{name}` is left out: give it a normal map, as `norm`"
            ));
        }
        material.normal_texture = material.unknown_param.remove("norm").or(material.normal_texture);
        let glow = material.unknown_param.get_mut("map_Ke");
        for picture in [material.diffuse_texture.as_mut(), material.normal_texture.as_mut(), glow]
            .into_iter()
            .flatten()
        {
            *picture = format!("{folder}{}", path(picture));
        }
        self.materials.push(material);
    }

    /// Adds them and then one for faces that name none, and gives the losses.
    pub fn add_to(self, json: &mut Value) -> Vec<String> {
        let mut pictures = Vec::<String>::new();
        let plain = Material { diffuse: Some([0.8; 3]), ..Material::default() };
        let all = self.materials.iter().chain(self.materials.first().map(|_| &plain));
        json["materials"] = all.map(|material| converted(material, &mut pictures)).collect();
        json["textures"] = (0..pictures.len()).map(|source| json!({ "source": source })).collect();
        json["images"] =
            pictures.iter().map(|file| json!({ "uri": file.replace('%', "%25") })).collect();
        self.losses
    }
}

fn converted(material: &Material, pictures: &mut Vec<String>) -> Value {
    let unit = |number: f32| if number.is_finite() { number.clamp(0.0, 1.0) } else { 1.0 };
    let linear = |colour: [f32; 3]| Colour::from_unit(colour.map(unit)).linear();
    let ([red, green, blue], alpha) =
        (linear(material.diffuse.unwrap_or([1.0; 3])), unit(material.dissolve.unwrap_or(1.0)));
    let glow = material.unknown_param.get("map_Ke");
    let mut json = json!({
        "name": material.name,
        "alphaMode": if alpha < 1.0 { "BLEND" } else if material.dissolve_texture.is_some() { "MASK" } else { "OPAQUE" },
        "emissiveFactor": linear(material.emissive.unwrap_or([f32::from(glow.is_some()); 3])),
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, alpha],
            "metallicFactor": 0,
            // As Blender turns a roughness into an exponent.
            "roughnessFactor": 1.0 - unit(material.shininess.unwrap_or(0.0) / 1000.0).sqrt(),
        },
    });
    let mut texture = |file: &String| {
        let known = pictures.iter().position(|known| known == file);
        pictures.extend(known.is_none().then(|| file.clone()));
        json!({ "index": known.unwrap_or(pictures.len() - 1) })
    };
    material
        .diffuse_texture
        .as_ref()
        .inspect(|file| json["pbrMetallicRoughness"]["baseColorTexture"] = texture(file));
    material.normal_texture.as_ref().inspect(|file| json["normalTexture"] = texture(file));
    glow.inspect(|file| json["emissiveTexture"] = texture(file));
    json
}
