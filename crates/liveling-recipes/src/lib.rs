//! What an author may ask of a generator of bodies or scenery, and what each then gets.
//!
//! The compiler checks a world's `body` tables against these recipes, and `liveling-looks` builds them.

#![expect(missing_docs, reason = "it is internal, so an item whose name says it all has none")]

mod building;
mod catalogue;
mod design;
mod generator;
mod look;
mod param_formula;
mod scenery;

pub use building::{Bounds, Building};
pub use catalogue::{Catalogue, CatalogueEntry, Formula, Grid};
pub use design::{Design, Param, ParamKind, Recipe, Setting};
pub use generator::BodyMaker;
pub use look::{Cover, Daylight, Look, Paving, Surface};
pub use param_formula::{ParamEvaluator, ParamFormula};
pub use scenery::{Barrier, GroundMap, Panel, Paved, Placement, Scenery, Site, Staging};
