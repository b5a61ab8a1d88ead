//! All that a viewer can send, as JSON.

use crate::Orbit;
use liveling_sim::world::Argument;
use serde::Deserialize;
use std::collections::BTreeMap;

/// One message from a viewer.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Request {
    /// It has dealt with this many more frames, and has room for as many.
    Ready(u32),
    /// Its page has gone out of sight, or come back into it.
    Hidden(bool),
    /// Changes its own view.
    View(Control),
    /// Does one of the world's actions.
    Act {
        /// Comes back in the [`Answer`](super::Answer).
        serial: u32,
        /// The action.
        name: String,
        /// Its arguments.
        arguments: BTreeMap<String, Argument>,
        /// A random idempotency key. The action is done once, however often it is sent with that.
        #[serde(default)]
        #[cfg_attr(test, ts(optional))]
        once: Option<u64>,
    },
    /// Runs the world. Only its owner may.
    Host(Command),
}

/// Changes what one viewer sees, and nothing else.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Control {
    /// Asks for lines in a language, such as `de` or `pt-BR`.
    Language(String),
    /// Describes the screen.
    Screen {
        /// Width over height, of the part that no panel covers.
        aspect: f32,
        /// How many times as far from the middle of that part the picture goes on.
        #[serde(default)]
        overscan: f32,
        /// Whether the person asks for reduced motion.
        calm: bool,
    },
    /// Opens or closes the plan.
    Plan(bool),
    /// Shows or hides the navigation mesh and the routes.
    Routes(bool),
    /// Turns the niceties of a pose on or off.
    Effects {
        /// Whether feet follow the ground, and hands and eyes go to what a clip reaches for.
        reaching: bool,
        /// Whether hair, skirts and tails swing.
        swinging: bool,
    },
    /// Opens or closes the inspector. With nobody selected, it opens on the being on camera.
    Inspect(bool),
    /// Takes the camera.
    Take {
        /// Where to.
        orbit: Orbit,
        /// Whether the viewer moved the target, and did not only circle it.
        pans: bool,
        /// Comes back in [`Camera::heard`](super::Camera::heard).
        serial: u32,
    },
    /// Gives the camera back to the director.
    Release,
    /// Selects a being and follows it, or selects nobody.
    Select(Option<u64>),
    /// Selects the next being in sight, or if false the one before.
    SelectNext(bool),
}

/// What only a world's owner may do.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Stops or starts time.
    Pause(bool),
    /// Sets how many of the world's seconds pass in one.
    Speed(f32),
    /// Pauses, and takes this many steps as fast as it can.
    Step(u32),
    /// Starts the world again from a seed. It is text because JavaScript cannot hold 64 bits.
    Seed(String),
    /// Sets a dial.
    Dial {
        /// The dial.
        name: String,
        /// Its new value.
        value: Argument,
    },
}
