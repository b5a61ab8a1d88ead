//! What happened, the stories that it makes, and how both are told.

pub mod biography;
mod describe;
pub(crate) mod event_log;
mod matches;
mod plot;
pub(crate) mod sifting;
mod spoken;
pub(crate) mod template;

pub use biography::{Cause, Story};
pub use describe::capitalised;
pub use describe::number_text;
pub(crate) use event_log::EventLog;
pub use event_log::{Event, HostEvent};
pub use event_log::{is_told, quoted};
pub(crate) use matches::{LostMatch, Match, StoryMatches};
pub(crate) use plot::Cast;
pub use plot::{Beat, MOST_BEATS, MOST_CHOICES, MOST_PLOTS, MOST_VARIABLES, Pattern, Plot};
pub use spoken::Speech;
pub use template::{Phrase, Template, TemplateId};
