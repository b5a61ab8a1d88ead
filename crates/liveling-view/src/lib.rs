//! What one viewer sees of a world. Nothing here can change the world, or knows how frames travel.
//!
//! After each step a host calls [`View::follow`] and [`View::animate`]. Whenever its viewer has
//! room, it asks for a [`View::frame`].

#![expect(missing_docs, reason = "it is internal, so an item whose name says it all has none")]

mod bubbles;
mod cutaway;
mod director;
mod emote;
pub mod expect;
mod fields;
mod figures;
mod flat;
mod footfalls;
mod frame;
mod frustum;
mod inspector;
mod layers;
mod layout;
mod lighting;
mod listing;
mod mesh_cache;
mod minimap;
mod models;
mod neighbourhood;
mod observed;
mod pacing;
mod page;
mod pose_cache;
mod poses;
mod presentation;
pub mod report;
mod request;
mod routes;
mod scenery;
mod sightlines;
mod subjects;
mod surroundings;
mod translation;
#[cfg(test)]
mod typescript;
mod viewer;
mod visible_bodies;

pub use bubbles::Bubble;
pub use cutaway::Cutaway;
pub use director::{CameraRules, Operator, Orbit};
pub use emote::Emote;
pub use fields::Fields;
pub use flat::{Canvas, FlatLook, Piece, SpriteStyle};
pub use footfalls::Footfall;
pub use frame::{Answer, Camera, Deflate, Frame, Line, Section, Sections, Status};
pub use inspector::Inspection;
pub use layout::{Layout, Readout};
pub use lighting::{Lamp, LightPlan, Lighting};
pub use listing::{Item, ListPlan, Listing};
pub use mesh_cache::{MeshBuilder, MeshCache};
pub use minimap::{Mark, Plan};
pub use models::{DrawnModel, MeshModels, SceneryModel};
pub use observed::{Observed, ObservedBeing};
pub use page::{
    Caption, Card, Entry, Form, Page, Palette, Panels, Pointer, Poster, Programme, Row, Space,
    Widget,
};
pub use poses::{Posed, Poses};
pub use presentation::{Appearance, BodyPlan, GripPlan, LayerPlan, Presentation};
pub use request::{Command, Control, Request};
pub use scenery::UNDER_LEVEL;
pub use translation::{Stretch, Translation};
pub use viewer::View;
