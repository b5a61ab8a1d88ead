//! `liveling export person`.

use super::creature::find;
use super::{Content, Guard, Outcome, glb_path};
use crate::cli::{note, print};
use liveling::{Options, World};
use liveling_engine::compiled;
use liveling_formula::suggestion;
use liveling_looks::person::survey::{Known, Measure, Sheet};
use liveling_recipes::{Design, Setting};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Person {
    /// One of the cast, such as tall_man [default: a stranger]
    #[arg(conflicts_with = "measures")]
    who: Option<String>,
    /// Take them from this world, by name or kind
    #[arg(long, requires = "who", conflicts_with = "outfit")]
    world: Option<PathBuf>,
    /// Rolls the stranger, or with --measures only their face and colours
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Build them from a row of this table, which may have any of the survey's columns
    #[arg(long, value_name = "FILE.csv")]
    measures: Option<PathBuf>,
    /// The row, counted from 1 under the header. A table of one needs none
    #[arg(long, value_name = "N", requires = "measures")]
    row: Option<usize>,
    /// What they wear, such as everyday, summer or undressed
    #[arg(long, value_name = "NAME")]
    outfit: Option<String>,
    /// Add the clips of a rigged humanoid, retargeted
    #[arg(long, value_name = "MODEL.glb")]
    clips: Option<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "FILE.glb", value_parser = glb_path)]
    output: PathBuf,
}

/// The shipped world that has the cast in it.
const FITTING_ROOM: &str = "people";

fn measured(path: &Path, row: Option<usize>) -> Result<Known, String> {
    let mut bytes = Vec::new();
    let most = Sheet::MOST_BYTES as u64 + 1;
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(|why| why.to_string())?;
    let sheet = Sheet::read(&bytes)?;
    sheet.doubts().iter().for_each(|doubt| note(&format!("{}: {doubt}", path.display())));
    match (row, sheet.people()) {
        (None, rows @ 2..) => Err(format!("it has {rows} rows: choose one with --row")),
        _ => sheet.person(row.unwrap_or(1)),
    }
}

/// The keys that make a stranger's build the one that is known.
fn build(known: &Known) -> String {
    let given = |value: Option<f32>, unit| value.map_or("none".into(), |it| format!("{it}{unit}"));
    let measures = Measure::ALL.map(|it| (it.name(), given(known.get(it), " m")));
    let others = [("mass", given(known.mass, " kg")), ("age", given(known.age, ""))];
    let given = measures.iter().chain(&others);
    let fields: String =
        given.map(|(name, value)| format!("fields.build.{name} = '{value}'\n")).collect();
    format!("{fields}fields.sex = '{}'\nbody.stranger = 'none'\n", known.sex.name())
}

/// A world of one person, of a kind in the `people` package and with these keys besides.
pub fn alone(kind: &str, keys: &str) -> Outcome<World> {
    let text = format!("use = ['people', 'gestures']\n[cast.subject]\nkind = '{kind}'\n{keys}");
    let rules = liveling::load_text("person", &text);
    let rules = rules.map_err(|mistakes| {
        mistakes.iter().map(|it| &*it.message).collect::<Vec<_>>().join("\n")
    })?;
    Ok(World::spawn(rules, Options::default())?)
}

/// A name as the language spells it.
fn word(text: &str) -> String {
    text.trim().to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_")
}

fn of_the_cast(who: &str) -> Outcome<String> {
    let room = World::spawn(liveling::shipped(FITTING_ROOM)?, Options::default())?;
    let cast: Vec<_> = room.beings().map(|it| it.kind()).filter(|&kind| kind != "person").collect();
    let who = word(who);
    match cast.contains(&who.as_str()) {
        true => Ok(who),
        false => {
            Err(format!("nobody in the cast is called `{who}`{}", suggestion(&who, cast)).into())
        }
    }
}

impl Person {
    /// The world that holds them, what it calls them, and what the file does.
    fn subject(&self) -> Outcome<(World, String, String)> {
        let mut outfit = self.outfit.as_deref().map(word);
        // Seeds that differ only above their 32nd bit are still different people.
        let mut keys = format!("fields.seed = {}\n", (self.seed ^ self.seed >> 32) as u32);
        let (kind, name) = match (&self.who, &self.world, &self.measures) {
            (Some(who), Some(world), _) => {
                let options = Options::default().with_seed(self.seed);
                return Ok((
                    World::spawn(liveling::load(world)?, options)?,
                    who.clone(),
                    who.clone(),
                ));
            }
            (Some(who), ..) => {
                keys.clear();
                (of_the_cast(who)?, word(who))
            }
            (None, _, Some(path)) => {
                let known =
                    measured(path, self.row).map_err(|why| format!("{}: {why}", path.display()))?;
                keys += &build(&known);
                outfit.get_or_insert("everyday".into());
                ("stranger".into(), "person".into())
            }
            (None, ..) => ("stranger".into(), format!("stranger {}", self.seed)),
        };
        keys.extend(outfit.map(|outfit| format!("fields.outfit = 'outfits.{outfit}'\n")));
        Ok((alone(&kind, &keys)?, "subject".into(), name))
    }
}

fn borrowed(path: &Path, seed: u32) -> Outcome<Setting> {
    let model = liveling_host::check::model::read(&crate::disk::LocalDisk, path)?;
    if let Some(joint) = model.missing_joint() {
        let (path, joint) = (path.display(), joint.name());
        return Err(
            format!("the clips of {path} are not a person's: no bone is its `{joint}`").into()
        );
    }
    let table =
        Design { make: "", settings: vec![("file", Setting::Model(Arc::new(model)))], seed };
    Ok(Setting::List([Setting::Table(Arc::new(table))].into()))
}

pub fn run(person: Person) -> Outcome {
    let (world, who, name) = person.subject()?;
    let design = liveling_engine::design(&world, find(&world, &who)?.id())
        .filter(|design| design.make == "person");
    let mut design = design.ok_or(format!("`{who}` is not a person: try `export creature`"))?;
    if let Some(path) = &person.clips {
        design.settings.insert(0, ("clips", borrowed(path, design.seed)?));
    }
    let exported_body =
        liveling_looks::exported_body(&name, &design, &compiled(world.rules()).rules.clips)?;
    let mut guard = Guard::reading(person.measures.iter().chain(&person.clips));
    person.world.iter().for_each(|named| guard.add_world(named, world.rules()));
    guard.write(&person.output, Content::Model, &exported_body.to_glb())?;
    super::note_textures(&exported_body);
    let stature =
        exported_body.parts[0].mesh.vertices.iter().map(|it| it.position.y).fold(0.0, f32::max);
    let sex = design.choice("sex").unwrap_or_default();
    print(&format!("wrote {}: {name}, {sex}, {stature:.3} m tall", person.output.display()))
}
