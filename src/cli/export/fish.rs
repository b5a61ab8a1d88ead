//! `liveling export fish`.

use super::{Content, Guard, Outcome};
use crate::cli::print;
use liveling::{Being, Options, World};
use liveling_compiler::Source;
use liveling_engine::{compile, compiled};
use liveling_looks::{Looks, RECIPES, Sheet};
use liveling_recipes::BodyMaker;
use serde_json::{Map, Value, json};
use std::path::PathBuf;

const PARTS: [&str; 8] =
    ["shape", "pattern", "fins", "eyes", "mouth", "effect", "palette", "second_palette"];
const NUMBERS: [&str; 3] = ["rarity", "size", "base_speed"];
const TRAITS: [&str; 5] = ["curiosity", "laziness", "sociability", "skittishness", "boldness"];
/// The name under which the fish is placed in its world.
const NAME: &str = "exported_fish";

#[derive(clap::Args)]
pub struct Fish {
    /// Which fish, from 0 to 4294967295
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// The picture to write
    #[arg(short, long, value_name = "FILE.png", value_parser = png_path, required_unless_present = "json")]
    output: Option<PathBuf>,
    /// Print its parts and traits as JSON
    #[arg(long)]
    json: bool,
    /// Write every frame of its animation, side by side
    #[arg(long, requires = "output")]
    sheet: bool,
    /// Make each pixel this many wide
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=16))]
    scale: u32,
    /// A world of your own that uses the package `fish`, and may add to it
    #[arg(long)]
    world: Option<PathBuf>,
    /// The edition of the tables to roll from [default: 1, or the latest of --world]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    edition: Option<u32>,
}

fn png_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    match path.extension() {
        Some(ending) if !ending.eq_ignore_ascii_case("png") => {
            Err("the file is a PNG, so its name must end in .png".into())
        }
        _ => Ok(path),
    }
}

pub fn run(options: Fish) -> Outcome {
    let mut text = format!(
        "[cast.{NAME}]\nkind = 'fish'\nderive.{NAME}_title = 'mythic.title'\nfields.seed = {}\n",
        options.seed
    );
    if let Some(edition) = options.edition.or(options.world.is_none().then_some(1)) {
        text += &format!("fields.edition = {edition}\n");
    }
    let rules = match &options.world {
        None => liveling::load_text("fish", &format!("use = ['fish']\n{text}"))?,
        Some(path) => {
            let rules = liveling::load(path)?;
            let files =
                [compiled(&rules).source.files(), &[(format!("{NAME}.toml"), text)]].concat();
            let source = Source::new(rules.name(), files, liveling_worlds::FILES);
            let unfit = |_| format!("{} must `use` the package `fish`", rules.name());
            compile(&source, RECIPES).map_err(unfit)?
        }
    };
    let world = World::spawn(rules, Options::default())?;
    let fish =
        world.all().filter(|being| being.describe(&format!("{NAME}_title")).is_some()).last();
    let fish = fish.ok_or("the world has no room for a fish")?;
    let sprite =
        liveling_engine::design(&world, fish.id()).and_then(|design| Looks.make(&design).sprite);
    let sprite = sprite.ok_or("this fish has nothing to draw: give its shape a `drawing`")?;

    let frames = if options.sheet { sprite.frames() } else { 1 };
    let cells = (0..frames).map(|frame| (&sprite, frame)).collect();
    let sheet = Sheet { cells, columns: frames, background: None, scale: options.scale };
    let [width, height] = sheet.cell().map(|side| side * options.scale);
    let rate = sprite.flipbook.as_ref().map_or(0.0, |book| book.rate);
    if let Some(path) = &options.output {
        Guard::default().write(path, Content::Picture, &sheet.to_png())?;
        if !options.json {
            let what = match frames {
                1 => format!("{width} × {height} px"),
                _ => format!("{frames} frames of {width} × {height} px, {rate} a second"),
            };
            return print(&format!("wrote {}: fish {}, {what}", path.display(), options.seed));
        }
    }
    let mut report = describe(fish);
    report["picture"] = json!({ "width": width, "height": height, "frames": frames, "rate": rate });
    print(&report.to_string())
}

fn describe(fish: Being) -> Value {
    let word = |field: &str| fish.describe(field).filter(|word| word != "none");
    let whole = |field| fish.number(field).map(|number| number as u32);
    let traits: Map<_, _> = TRAITS.iter().map(|&it| (it.into(), fish.number(it).into())).collect();
    let mut report = json!({
        "seed": whole("seed"),
        "edition": whole("edition"),
        "mythic": word(&format!("{NAME}_title")),
        "grade": word("grade"),
        "traits": traits,
    });
    PARTS.into_iter().for_each(|part| report[part] = word(part).into());
    NUMBERS.into_iter().for_each(|name| report[name] = fish.number(name).into());
    report
}
