//! Reads a world's files, checks them and compiles them into [`Rules`].
//!
//! Reading goes on after a mistake, so that one pass finds them all.

mod actions;
mod activities;
mod animators;
mod body;
mod bonds;
mod braces;
mod calls;
mod camera;
mod catalogues;
mod checker;
mod clips;
mod context;
mod deeds;
mod derived;
mod dialled;
mod dials;
mod doings;
mod emotes;
mod encoding;
mod entrances;
mod facts;
mod field_types;
mod fields;
mod flat;
mod ground;
mod host;
mod inherit;
mod keeping;
mod kinds;
mod likeness;
mod link;
mod look;
mod minds;
mod mistake;
mod names;
mod page;
mod params;
mod poses;
mod queries;
mod reactions;
mod reader;
mod report;
mod scenes;
mod source;
mod steering;
mod steps;
mod stories;
mod tellings;
mod tree;

pub(crate) use dials::constant;
pub use dials::seconds;
pub use encoding::{composed, decode};
pub use mistake::{Mistake, Mistakes, suggestion};
pub(crate) use names::{PROPERTIES, property_type};
pub(crate) use reader::name_fault;
pub use source::Source;

use crate::body::Recipe;
use crate::extension::Extensions;
use crate::formula::Dice;
use crate::world::Rules;
use reader::Reader;
use std::sync::Arc;

const KEYS: &[&str] = &[
    "title",
    "about",
    "extends",
    "use",
    "ground",
    "navigation",
    "walls",
    "areas",
    "dials",
    "camera",
    "page",
    "catalogues",
    "kinds",
    "cast",
    "bonds",
    "memories",
    "minds",
    "clips",
    "activities",
    "matchmaker",
    "scenes",
    "on",
    "actions",
    "events",
    "away",
    "real_time",
    "saved",
    "kept",
    "public",
    "stories",
    "report",
    "look",
];

impl Rules {
    /// Checks and compiles a world. `recipes` are the body generators that it may use.
    pub(crate) fn compile(
        source: &Source,
        recipes: &[Recipe],
        extensions: &Extensions,
    ) -> Result<Arc<Self>, Mistakes> {
        let mut log = mistake::Log::default();
        let mut root = source.gather(&mut log);
        if !log.is_empty() {
            // What is left of a file with broken syntax would only give mistakes that are not there.
            return Err(log.into_mistakes());
        }
        doings::copy_likes(&mut root, &mut log);
        let mut designs = inherit::designs(&root, &mut log);
        dialled::endow(&mut designs, root.get("minds"));
        let mut reader = Reader::new(log, &designs, recipes);
        reader.offered = extensions.clone();
        let world = reader.table(&root, KEYS);
        reader.rules.fingerprint = root.digest(Dice::new(0)).bits();
        reader.rules.source = source.as_read(&reader.log);
        reader.rules.name = source.name().into();
        reader.rules.title = reader.plain_text(world.get("title")).unwrap_or(source.name().into());
        reader.rules.about = reader.plain_text(world.get("about")).unwrap_or_default();

        // Everything is named before anything is read, so files may refer forward.
        reader.read_ground(world);
        reader.read_catalogues(world.get("catalogues"));
        reader.read_dials(world.get("dials"));
        reader.name_minds(world.get("minds"));
        reader.name_activities(world.get("activities"));
        reader.name_scenes(world.get("scenes"));
        reader.read_doings();
        reader.name_bonds(world.get("bonds"), world.get("memories"));
        reader.name_fields();
        reader.read_kinds();
        reader.read_clips(world.get("clips"));
        reader.read_poses();
        reader.read_bonds(world.get("bonds"));
        reader.read_mind_calls();
        reader.read_action_heads(world.get("actions"));
        reader.read_activities();
        reader.read_scenes(world.get("matchmaker"));
        reader.read_action_steps();
        reader.read_reactions(world.get("on"));
        reader.read_events(world.get("events"));
        reader.read_keeping(world);
        reader.read_look(world.get("look"));
        reader.read_camera(world.get("camera"));
        reader.read_page(world.get("page"));
        reader.observing(|reader| reader.read_stories(world.get("stories")));
        reader.observing(|reader| reader.read_report(world.get("report")));
        reader.link()
    }
}
