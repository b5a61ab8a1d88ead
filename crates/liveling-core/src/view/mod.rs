//! What one viewer sees of a world. Nothing here can change the world, or knows how frames travel.
//!
//! After each step a host calls [`View::follow`] and [`View::animate`]. Whenever its viewer has
//! room, it asks for a [`View::frame`].

mod director;
mod emote;
mod fields;
mod figures;
mod flat;
mod footfalls;
mod frame;
mod inspector;
mod layers;
mod layout;
mod lens;
mod listing;
mod neighbourhood;
mod pacing;
mod page;
mod plan;
mod poses;
mod request;
mod routes;
mod sightings;
mod staging;
mod subjects;
mod troupe;
#[cfg(test)]
mod typescript;
mod wardrobe;
mod watching;

pub(crate) use director::Direction;
pub use director::{Operator, Orbit};
pub use emote::Emote;
pub use fields::Fields;
pub use flat::Canvas;
pub(crate) use flat::{FlatLook, Piece, Shine};
pub use footfalls::Footfall;
pub use frame::{Answer, Camera, Frame, Line, Section, Sections, Status};
pub use inspector::Inspection;
pub(crate) use layout::{Layout, Readout};
pub(crate) use listing::ListPlan;
pub use listing::{Item, Listing};
pub use page::{
    Caption, Card, Entry, Form, Page, Palette, Panels, Pointer, Poster, Programme, Row, Space,
    Widget,
};
pub use plan::{Mark, Plan};
pub use poses::{Posed, Poses};
pub use request::{Command, Control, Request};
pub use wardrobe::{Wardrobe, Workshop};
pub use watching::View;
