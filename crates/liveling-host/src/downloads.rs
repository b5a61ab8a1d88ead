//! What a page fetches whole: a world's lists and its bodies.

use liveling_engine::{Id, World, compiled, observed};
use liveling_view::Listing;

/// A file's media type and its content.
pub type Download = (&'static str, Vec<u8>);

/// One of the world's lists. `form` is `items`, for the page to show, or `txt` or `json`, for a file.
pub fn list(world: &World, name: &str, form: &str) -> Result<Download, String> {
    let listing = Listing::of(observed(world), name)?;
    match form {
        "items" => {
            Ok(("application/json", serde_json::to_vec(&listing).map_err(|why| why.to_string())?))
        }
        "txt" => Ok(("text/plain; charset=utf-8", listing.text().into())),
        "json" => Ok(("application/json", listing.json().into())),
        _ => Err("A list comes as `items`, `txt` or `json`.".into()),
    }
}

/// The work of building a being's body as a glTF file, which can be done beside the world.
pub fn body(
    world: &World,
    id: u64,
) -> Result<impl FnOnce() -> Result<Download, String> + Send + use<>, String> {
    let (name, design) = observed(world)
        .download(Id::from_number(id))
        .ok_or("There is no such body to download.")?;
    let rules = world.rules().clone();
    Ok(move || {
        Ok((
            "model/gltf-binary",
            liveling_looks::exported_body(&name, &design, &compiled(&rules).rules.clips)?.to_glb(),
        ))
    })
}
