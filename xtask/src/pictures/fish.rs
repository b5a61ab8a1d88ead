//! Sheets of fish. A sprite is already a picture, so these need no viewer.

use anyhow::{Context, Result};
use liveling_anim::Sprite;
use liveling_compiler::Source;
use liveling_engine::{Options, World, compile, observed};
use liveling_formula::Colour;
use liveling_looks::{Looks, RECIPES, Sheet};
use liveling_recipes::BodyMaker;
use std::fs;
use std::path::Path;

/// The name that stands for all of these sheets.
pub const NAME: &str = "fish";
const WATER: Colour = Colour([0x37, 0xa1, 0xd6]);
/// Each field that picks from a catalogue, with that catalogue's length.
const LISTS: [(&str, &str, u32); 8] = [
    ("shape", "shapes", 12),
    ("pattern", "patterns", 20),
    ("fins", "fins", 16),
    ("eyes", "eyes", 14),
    ("mouth", "mouths", 10),
    ("effect", "effects", 22),
    ("palette", "palettes", 32),
    ("mythic", "mythics", 12),
];

/// Writes the manual's sheet into `docs`, and those that are only for looking over into `folder`.
pub fn draw(docs: &Path, folder: &Path) -> Result<()> {
    save(&docs.join("fish.png"), 10, &sprites(100, "fields.seed = 'index + 1'")?)?;
    let crossed = "fields.seed = 'index'\nbody.effect = 'none'\n\
        fields.shape = 'pick(fish_shapes, (mod(index, 12) + 0.5) / 12)'\n\
        fields.pattern = 'pick(fish_patterns, (floor(index / 12) + 0.5) / 20)'";
    save(&folder.join("fish-crossed.png"), 12, &evenly(240, crossed)?)?;
    for (field, list, count) in LISTS {
        let each = format!(
            "fields.seed = 13\nfields.{field} = 'pick(fish_{list}, (index + 0.5) / {count})'"
        );
        save(&folder.join(format!("fish-{list}.png")), 8, &evenly(count, &each)?)?;
    }
    Ok(())
}

/// With every weight at 1, so that `pick` can count along a catalogue.
fn evenly(count: u32, keys: &str) -> Result<Vec<Sprite>> {
    let level = |line: &str| match line.split_once("weight = ") {
        Some((before, after)) => {
            let after = after.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
            format!("{before}weight = 1{after}\n")
        }
        None => format!("{line}\n"),
    };
    let files = liveling_worlds::FILES.iter();
    let files: Vec<(_, String)> =
        files.map(|(path, text)| (*path, text.lines().map(level).collect())).collect();
    from(&files.iter().map(|(path, text)| (*path, &**text)).collect::<Vec<_>>(), count, keys)
}

fn sprites(count: u32, keys: &str) -> Result<Vec<Sprite>> {
    from(liveling_worlds::FILES, count, keys)
}

fn from(library: &[(&str, &str)], count: u32, keys: &str) -> Result<Vec<Sprite>> {
    let text = format!("use = ['fish']\n[kinds.fish]\ncount = {count}\n{keys}");
    let source = Source::new(NAME, vec![("sheet.toml".into(), text)], library);
    let world = World::spawn(compile(&source, RECIPES)?, Options::default())?;
    let sprites = observed(&world).beings().map(|fish| Looks.make(&fish.design()?).sprite);
    sprites.collect::<Option<_>>().context("a fish has no sprite")
}

fn save(file: &Path, columns: u32, sprites: &[Sprite]) -> Result<()> {
    let cells = sprites.iter().map(|sprite| (sprite, 0)).collect();
    fs::write(file, Sheet { cells, columns, background: Some(WATER), scale: 2 }.to_png())?;
    println!("{}", file.display());
    Ok(())
}
