//! What happened, the stories that it makes, and how both are told.

mod biography;
mod chronicle;
mod describe;
mod ledger;
mod plot;
mod sifting;
mod telling;

pub use biography::{Cause, Story};
pub use chronicle::Event;
pub(crate) use chronicle::{Chronicle, HostEvent};
pub(crate) use describe::number_text;
pub(crate) use ledger::{Ledger, Stray, Thread};
pub(crate) use plot::{
    Beat, Cast, MOST_BEATS, MOST_CHOICES, MOST_PLOTS, MOST_VARIABLES, Pattern, Plot,
};
pub(crate) use telling::{Phrase, Telling, TellingId};
