//! `liveling export`, with a file for each subject.

mod creature;
mod fish;
mod lines;
pub mod person;
#[cfg(feature = "server")]
mod site;

use super::Outcome;
use super::overwriting::{Content, Guard};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Export {
    #[command(subcommand)]
    subject: Exported,
}

#[derive(clap::Subcommand)]
enum Exported {
    /// Write a dressed person as glTF, with a rig, morph targets and clips
    Person(person::Person),
    /// Write a creature as glTF, rigged and with clips
    Creature(creature::Creature),
    /// Write a fish as a PNG or a sprite sheet, or print its traits
    Fish(fish::Fish),
    /// Write a world's lines as a gettext template, for translators
    Lines(lines::Lines),
    /// Write a web site that runs a world in the browser, with no server
    #[cfg(feature = "server")]
    Site(site::ExportSite),
    /// Write a saved world as one file, for `import` or for the page
    #[cfg(feature = "save")]
    Snapshot(super::transfer::ExportSnapshot),
    /// Write one of a saved world's lists, such as the aquarium's notes
    #[cfg(feature = "save")]
    List(super::transfer::ExportList),
}

pub fn run(export: Export) -> Outcome {
    match export.subject {
        Exported::Person(options) => person::run(options),
        Exported::Creature(options) => creature::run(options),
        Exported::Fish(options) => fish::run(options),
        Exported::Lines(options) => lines::run(options),
        #[cfg(feature = "server")]
        Exported::Site(options) => site::run(options),
        #[cfg(feature = "save")]
        Exported::Snapshot(options) => options.run(),
        #[cfg(feature = "save")]
        Exported::List(options) => options.run(),
    }
}

/// Reads the name of a glTF file to write.
fn glb_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match path.extension() {
        Some(ending) if !ending.eq_ignore_ascii_case("glb") => {
            Err("the file is binary glTF, so its name must end in .glb".into())
        }
        _ => Ok(path),
    }
}

/// An exported file has plain colours, so an artist's model in it is not as its artist made it.
fn note_textures(body: &liveling_looks::gltf::ExportedBody) {
    for model in body.parts.iter().flat_map(|part| &part.mesh.models) {
        super::note(&format!(
            "The textures of {} are not exported: take them from that file.",
            model.file.name
        ));
    }
}
