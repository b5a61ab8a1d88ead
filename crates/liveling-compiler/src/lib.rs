//! Reads a world's files, checks them and compiles them into [`Rules`].
//!
//! Reading goes on after a mistake, so that one pass finds them all.

#![expect(missing_docs, reason = "it is internal, so an item whose name says it all has none")]

mod formulas;
pub mod language;
mod link;
mod reader;
mod spawn_order;
mod steps;
mod syntax;
mod tables;

pub use syntax::diagnostics::{Mistake, Mistakes};
pub use syntax::source::Source;
pub use tables::dials::seconds;
pub use tables::translations::template as translation_template;

use crate::syntax::{braces, diagnostics, like};
use crate::tables::{
    actions, activities, behaviours, bonds, camera, catalogues, clips, clock, dials, expect,
    field_types, ground, host, kinds, lines, look, members, named_minds, page, persistence, poses,
    reactions, report, scenes, schedules, stories, translations,
};
use liveling_formula::Dice;
use liveling_recipes::Recipe;
use liveling_sim::extension::Extensions;
use liveling_sim::world::Rules;
use liveling_view::Presentation;
use reader::Reader;
use std::sync::Arc;

/// A world's files, checked and compiled.
pub struct Compiled {
    /// All that the step reads.
    pub rules: Arc<Rules>,
    pub presentation: Presentation,
    /// All the text that it was compiled from, and none of the library that it did not use.
    pub source: Source,
}

/// Checks and compiles a world. `recipes` are the body generators that it may use.
pub fn compile(
    source: &Source,
    recipes: &[Recipe],
    extensions: &Extensions,
) -> Result<Compiled, Mistakes> {
    let mut log = diagnostics::Log::default();
    let mut root = source.gather(&mut log);
    if !log.is_empty() {
        // What is left of a file with broken syntax would only give mistakes that are not there.
        return Err(log.into_mistakes());
    }
    let mut kind_defs = like::resolve(&mut root, &mut log);
    named_minds::endow(&mut kind_defs, root.get("minds"));
    let mut owned = Reader::new(log, &kind_defs, recipes);
    let reader = &mut owned;
    reader.offered = extensions.clone();
    let world = reader.table(&root, "world");
    // Expectations only watch and translations only show, so a world runs on undisturbed through an edit of them.
    let mut running = root.clone();
    running.remove(&["expect", "translations"]);
    reader.rules.fingerprint = running.digest(Dice::new(0)).bits();
    reader.rules.fingerprint_with_art = reader.rules.fingerprint;
    reader.source = source.as_read(&reader.log);
    reader.rules.read_constant = Some(dials::constant);
    reader.rules.name = source.name().into();
    reader.presentation.title =
        braces::plain_text(reader, world.get("title")).unwrap_or(source.name().into());
    reader.presentation.about = braces::plain_text(reader, world.get("about")).unwrap_or_default();

    // Everything is named before anything is read, so files may refer forward.
    host::declare(reader, world.get("host"));
    clock::read(reader, world);
    ground::read(reader, world);
    catalogues::read(reader, world.get("catalogues"));
    dials::read(reader, world.get("dials"));
    named_minds::name_minds(reader, world.get("minds"));
    activities::declare(reader, world.get("activities"));
    scenes::declare(reader, world.get("scenes"));
    behaviours::read(reader);
    schedules::declare(reader, world.get("schedules"));
    lines::declare(reader, world.get("lines"));
    bonds::declare(reader, world.get("bonds"), world.get("memories"));
    field_types::name_fields(reader);
    members::declare(reader, world.get("cast"));
    kinds::read(reader);
    ground::buildings::raise(reader, world);
    clips::read(reader, world.get("clips"));
    poses::read(reader);
    bonds::read(reader, world.get("bonds"));
    named_minds::read_mind_calls(reader);
    actions::read_action_heads(reader, world.get("actions"));
    activities::read(reader);
    scenes::read(reader, world.get("matchmaker"));
    actions::read_action_steps(reader);
    reactions::read(reader, world.get("on"));
    host::read_events(reader, world.get("events"));
    persistence::read(reader, world);
    lines::read(reader);
    translations::read(reader, world.get("translations"));
    look::read(reader, world.get("look"));
    camera::read(reader, world.get("camera"));
    page::read(reader, world.get("page"));
    reader.observing(|reader| stories::read(reader, world.get("stories")));
    reader.observing(|reader| report::read(reader, world.get("report")));
    reader.observing(|reader| expect::read(reader, world.get("expect")));
    host::read_stand_ins(reader);
    link::link(owned)
}
