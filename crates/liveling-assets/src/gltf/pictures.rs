//! Brings a file's pictures into its buffer, and takes out those that a renderer could not show.

use super::{add_view, buffers, items, named, objects, remove, whole};
use crate::ReadFile;
use imagesize::ImageType;
use serde_json::{Value, json};
use std::io::Cursor;

/// The most pixels along a side.
const LARGEST: usize = 8192;
/// Each gives a texture another picture, which a renderer prefers.
const FORMATS: [&str; 3] = ["KHR_texture_basisu", "EXT_texture_webp", "EXT_texture_avif"];

/// A picture that cannot be read costs a model that picture, and nothing else.
pub(super) fn embed(
    json: &mut Value,
    data: &mut Vec<u8>,
    read: ReadFile,
    losses: &mut Vec<String>,
) {
    let mut is_sound = Vec::new();
    for index in 0..items(&json["images"]).len() {
        let image = json["images"][index].take();
        let stored = store(&image, json, data, read);
        let file =
            image["uri"].as_str().filter(|uri| !uri.starts_with("data:")).map(buffers::path_of);
        let name = file
            .or(image["name"].as_str().map(String::from))
            .map_or(index.to_string(), |it| format!("`{it}`"));
        losses.extend(
            stored.as_ref().err().map(|why| format!("the picture {name} is left out: {why}")),
        );
        is_sound.push(stored.is_ok());
        json["images"][index] = stored.unwrap_or(json!({ "uri": "data:," }));
    }
    let has_picture = |source: &Value| whole(source).and_then(|it| is_sound.get(it)) == Some(&true);
    let mut is_usable = Vec::new();
    for texture in objects(json, "textures") {
        if let Some(extensions) = texture.get_mut("extensions").and_then(Value::as_object_mut) {
            extensions.retain(|name, it| FORMATS.contains(&&**name) && has_picture(&it["source"]));
        }
        let has_other = texture["extensions"].as_object().is_some_and(|it| !it.is_empty());
        is_usable.push(has_other || has_picture(&texture["source"]));
    }
    let is_usable =
        |texture: &Value| whole(texture).and_then(|it| is_usable.get(it)) == Some(&true);
    objects(json, "materials").for_each(|material| drop_textures(material, &is_usable));
    let toon = json
        .pointer_mut("/extensions/VRM")
        .into_iter()
        .flat_map(|vrm| objects(vrm, "materialProperties"));
    for textures in
        toon.filter_map(|material| material.get_mut("textureProperties")?.as_object_mut())
    {
        textures.retain(|_, texture| is_usable(texture));
    }
}

fn drop_textures(material: &mut Value, is_usable: &dyn Fn(&Value) -> bool) {
    let Some(keys) = material.as_object() else { return };
    let unusable =
        keys.iter().filter(|(key, it)| key.ends_with("Texture") && !is_usable(&it["index"]));
    for key in unusable.map(|it| it.0.clone()).collect::<Vec<_>>() {
        remove(material, &key);
    }
    material
        .as_object_mut()
        .into_iter()
        .flat_map(|it| it.values_mut())
        .for_each(|it| drop_textures(it, is_usable));
}

/// Gives what the document should say of the picture.
fn store(
    image: &Value,
    json: &mut Value,
    data: &mut Vec<u8>,
    read: ReadFile,
) -> Result<Value, String> {
    if let Some(bytes) = buffers::slice(named(&json["bufferViews"], &image["bufferView"]), data) {
        return Ok(json!({ "bufferView": image["bufferView"], "mimeType": media_type(bytes)? }));
    }
    let bytes = buffers::fetch(image["uri"].as_str().ok_or("it has no data")?, read)?;
    buffers::make_room(data, bytes.len())?;
    Ok(json!({ "mimeType": media_type(&bytes)?, "bufferView": add_view(json, data, &bytes) }))
}

/// It looks for damage as far as it can without decoding the pixels.
fn media_type(bytes: &[u8]) -> Result<&'static str, String> {
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let fits = |start: Option<usize>, length: Option<usize>| {
        start.zip(length).is_some_and(|it| it.0.saturating_add(it.1) <= bytes.len())
    };
    let (media_type, is_whole) = match imagesize::image_type(bytes) {
        Ok(ImageType::Png) => (
            "image/png",
            png::Decoder::new(Cursor::new(bytes))
                .read_info()
                .and_then(|mut it| it.finish())
                .is_ok(),
        ),
        Ok(ImageType::Jpeg) => {
            let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
            // The end of the image follows its last scan.
            ("image/jpeg", last(0xd9) > last(0xda))
        }
        Ok(ImageType::Webp) => ("image/webp", fits(Some(8), number(4))),
        // The largest level is listed first and stored last.
        Ok(ImageType::Ktx2) => ("image/ktx2", fits(number(80), number(88))),
        Ok(ImageType::Heif(imagesize::Compression::Av1)) => ("image/avif", true),
        _ => return Err("it is no PNG, JPEG, WebP, AVIF or KTX2 file".into()),
    };
    match imagesize::blob_size(bytes) {
        Ok(size) if size.width.max(size.height) > LARGEST => Err(format!(
            "it is {} by {} pixels, and may be at most {LARGEST} each way",
            size.width, size.height
        )),
        Ok(_) if is_whole => Ok(media_type),
        _ => Err("it is damaged or cut short".into()),
    }
}
