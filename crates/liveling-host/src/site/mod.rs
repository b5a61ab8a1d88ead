//! `export site`: a world as static files that run it in a browser, with no server.

mod folder;
mod icon;
mod page;

use crate::{Disk, Outcome, files};
use liveling_engine::{Argument, Options, Rules, World, compiled, observed};
use liveling_view::Palette;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

/// Each file's content, by its path from the site's folder.
pub type Files = BTreeMap<String, Vec<u8>>;

const PAGE: &str = "index.html";
const SERVICE_WORKER: &str = "offline.js";
/// How the names of the viewer's files that read models start, each with the glTF extensions that
/// call for it. With none, any model does.
const DECODERS: [(&str, &[&str]); 4] = [
    ("gltf-loader-", &[]),
    ("ktx2-", &["KHR_texture_basisu"]),
    ("basis_transcoder-", &["KHR_texture_basisu"]),
    ("mtoon-", &["VRM", "VRMC_materials_mtoon"]),
];

/// What to export, and where to.
pub struct SiteOptions<'a> {
    /// A shipped world's name, a folder or a file.
    pub world: &'a Path,
    /// The folder to write into.
    pub output: &'a Path,
    /// With none, a world that is saved takes its seed from the time, and any other the usual one.
    pub seed: Option<u64>,
    /// Set before anyone is placed.
    pub dials: Vec<(String, Argument)>,
}

/// What the page is told of its world: `Site` in `viewer/src/site/site.ts`.
#[derive(Serialize)]
struct Settings<'a> {
    src: String,
    files: Vec<&'a str>,
    spawn: SiteSpawn<'a>,
    saved: bool,
}

#[derive(Serialize)]
struct SiteSpawn<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    dials: &'a [(String, Argument)],
}

/// Writes the site, and gives words for the user. `viewer` is the built viewer. `engine` gives the
/// WebAssembly, and is not asked until the world is known to be sound.
pub fn export(
    disk: &dyn Disk,
    wish: &SiteOptions,
    viewer: Files,
    engine: impl FnOnce() -> Outcome<Vec<u8>>,
) -> Outcome<String> {
    let rules = files::load(disk, wish.world)?;
    let mut options = Options::default();
    (options.seed, options.dials) = (wish.seed.unwrap_or(options.seed), wish.dials.clone());
    let palette = Palette::of(observed(&World::spawn(rules.clone(), options)?));
    let earlier = folder::Earlier::find(disk, wish.output)?;

    let mut site = viewer;
    site.retain(|path, _| is_needed(path, &rules));
    site.insert("engine.wasm".into(), engine()?);
    site.insert("manifest.webmanifest".into(), page::manifest(&rules, &palette));
    site.extend(icon::SIDES.map(|side| (icon::name(side), icon::draw(side, &palette))));
    let (src, files) = add_world(&mut site, &rules);
    let spawn = SiteSpawn { seed: wish.seed.map(|seed| seed.to_string()), dials: &wish.dials };
    let edition = edition(&site, &serde_json::to_string(&spawn)?);
    let kept = serde_json::json!({"edition": edition, "files": site.keys().collect::<Vec<_>>()});
    let settings = Settings { src, files, spawn, saved: compiled(&rules).rules.persistence.saved };

    let settings = serde_json::to_string(&settings)?;
    rewrite(&mut site, PAGE, |html| page::dress(html, &rules, &palette, &settings))?;
    rewrite(&mut site, SERVICE_WORKER, |script| format!("const SITE = {kept};\n{script}"))?;
    earlier.replace(&site)?;
    let megabytes = site.values().map(Vec::len).sum::<usize>() as f64 / 1e6;
    Ok(format!(
        "Wrote {} to {}: {} files, {megabytes:.1} MB.\nAny web server can serve that folder. A \
         browser will not run it straight from the disk.",
        rules.title(),
        wish.output.display(),
        site.len(),
    ))
}

/// Whether a world can need one of the viewer's files. A visitor's browser fetches all that a site has.
fn is_needed(path: &str, rules: &Rules) -> bool {
    let files = &compiled(rules).presentation.files;
    let name = path.strip_prefix("assets/").unwrap_or(path);
    DECODERS.iter().filter(|(start, _)| name.starts_with(start)).all(|(_, extensions)| {
        files.iter().any(|file| {
            extensions.is_empty()
                || extensions.iter().any(|it| file.extensions.iter().any(|used| used == it))
        })
    })
}

/// Adds the world's own files. Gives the address of their folder, and the names of the TOML files
/// besides the main one.
fn add_world<'a>(site: &mut Files, rules: &'a Rules) -> (String, Vec<&'a str>) {
    let source = &compiled(rules).source;
    // A world is named after its folder. One that is all dots would be no folder.
    let name = Some(source.name()).filter(|name| name.contains(|letter| letter != '.'));
    let name = name.unwrap_or("world");
    let others = source.files().iter().skip(1);
    let others: Vec<_> =
        others.map(|(path, _)| path.rsplit(['/', '\\']).next().unwrap_or(path)).collect();
    let texts = source.files().iter().map(|(_, text)| text.as_bytes());
    let texts = [files::MAIN_FILE].into_iter().chain(others.iter().copied()).zip(texts);
    for (file, bytes) in texts.chain(source.assets()) {
        site.insert(format!("world/{name}/{file}"), bytes.into());
    }
    let escaped = percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC);
    (format!("world/{escaped}/"), others)
}

/// Changes whenever anything in the site does.
fn edition(site: &Files, spawn: &str) -> String {
    let parts = site.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]);
    format!("{:016x}", files::digest_of(parts.chain([spawn.as_bytes()])))
}

fn rewrite(site: &mut Files, path: &str, change: impl FnOnce(&str) -> String) -> Outcome {
    let file = site.get_mut(path).ok_or_else(|| format!("the viewer has no {path}"))?;
    *file = change(str::from_utf8(file)?).into();
    Ok(())
}
