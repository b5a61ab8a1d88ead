//! What a world's page is made of. The viewer draws every world's page from this.

use liveling_sim::world::Argument;
use serde::Serialize;

/// The parts of a page that never change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Page {
    /// The world's name, as in an address.
    pub name: String,
    /// The world's title.
    pub title: String,
    /// A line about it.
    pub about: String,
    /// Paragraphs for the top of the help.
    pub help: Vec<String>,
    /// Whether a director films it. If not, the camera rests on the whole ground.
    pub directed: bool,
    /// Which renderer draws it.
    pub space: Space,
    /// What it is drawn on, if it is flat.
    pub canvas: Option<super::Canvas>,
    /// The colours of the page.
    pub palette: Palette,
    /// Whether what lies behind the picture shows through its background.
    pub transparent: bool,
    /// The nearest and the furthest that the camera may be.
    pub zoom: [f32; 2],
    /// Whether it shows no text until that is asked for.
    pub wordless: bool,
    /// The world's dials.
    pub dials: Vec<Entry>,
    /// Whether their panel starts open.
    pub dials_open: bool,
    /// Whether it offers a body as a glTF file.
    pub download: bool,
    /// What visitors can do.
    pub actions: Vec<Form>,
    /// Whether feet leave prints and make a sound.
    pub footfalls: bool,
    /// Whether it has a navigation mesh to show.
    pub navigated: bool,
    /// The counters' labels.
    pub counters: Vec<String>,
    /// The name and the label of each list.
    pub lists: Vec<(String, String)>,
    /// Whether the world is meant to be saved, and so can be exported and imported.
    pub portable: bool,
}

/// How many dimensions a world has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Space {
    /// Three, in metres.
    Solid,
    /// Two, in pixels.
    Flat,
}

/// A world's own colours, as `#rrggbb`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Palette {
    /// Behind everything.
    pub paper: String,
    /// The ground on the plan.
    pub ground: String,
    /// Tints text and shadows.
    pub shade: String,
    /// Marks what is chosen.
    pub accent: String,
}

/// One value that a person sets: a dial, or an argument of an action.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Entry {
    /// Its name in the world.
    pub name: String,
    /// Its name on the page.
    pub label: String,
    /// How it is set.
    pub widget: Widget,
    /// Whether it may be left out.
    pub optional: bool,
    /// The heading that it is grouped under.
    pub under: Option<String>,
}

/// How an [`Entry`] is set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Widget {
    /// A slider if the number has a range, and otherwise a box.
    Number {
        /// The least and the most.
        range: Option<[f64; 2]>,
        /// Whether it has no fraction.
        whole: bool,
        /// Shown after it.
        unit: String,
    },
    /// On or off.
    Switch,
    /// One of some words.
    Choice {
        /// The words.
        options: Vec<String>,
    },
    /// A box for text.
    Text {
        /// The most characters, counted as Unicode's scalar values.
        longest: usize,
        /// Whether it has room for several lines.
        lines: bool,
    },
    /// A colour.
    Colour {
        /// Those to offer first, as `#rrggbb`.
        swatches: Vec<String>,
    },
    /// A place, which is pointed at.
    Point,
    /// A being: the one pointed at, or else the one selected.
    Being,
}

/// An action as the page offers it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Form {
    /// Its name in the world.
    pub name: String,
    /// The words on its button.
    pub label: String,
    /// What its button shows in place of them.
    pub symbol: Option<super::Emote>,
    /// What has to be filled in.
    pub arguments: Vec<Entry>,
    /// The keys that do it.
    pub keys: Vec<char>,
    /// What the pointer does to do it. Such an action has no button.
    pub pointer: Vec<Pointer>,
    /// Whether its button is on the card of the being that it is done to.
    pub on_card: bool,
    /// What to ask before doing it.
    pub confirm: Option<String>,
}

/// Something that a pointer does over the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Pointer {
    /// A click or a tap.
    Click,
    /// Any movement.
    Move,
    /// Leaving the picture.
    Leave,
}

/// The parts of a page that change, sent a few times a second.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Panels {
    /// Who is on camera.
    pub filmed: Option<Caption>,
    /// The selected being.
    pub card: Option<Card>,
    /// The plan, while it is open.
    pub plan: Option<super::Plan>,
    /// The counters' values, while the plan is open.
    pub counters: Vec<String>,
    /// The dials' values.
    pub dials: Vec<Argument>,
    /// What happened while the world was away.
    pub welcome: Option<String>,
}

/// Who a being is and what it is doing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Caption {
    /// Its name.
    pub name: String,
    /// Its kind.
    pub kind: String,
    /// Its activity, if it has one.
    pub activity: Option<String>,
    /// Its main colour, as `#rrggbb`.
    pub colour: Option<String>,
}

/// What the page tells of the selected being.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    /// The heading.
    pub caption: Caption,
    /// The names of the others in its scene.
    pub with: Vec<String>,
    /// The rows that apply to its kind.
    pub rows: Vec<Row>,
    /// The actions that have a button on it.
    pub actions: Vec<String>,
}

/// One line of a [`Card`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    /// What it shows.
    pub label: String,
    /// The heading that it is folded under.
    pub under: Option<String>,
    /// The value, in words.
    pub text: String,
    /// How full its bar is, from 0 to 1, if it has one.
    pub bar: Option<f32>,
    /// The colours that it shows in place of words, as `#rrggbb`.
    pub swatches: Vec<String>,
}

/// One world of a gallery.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Poster {
    /// Its name in an address.
    pub name: String,
    /// Its title.
    pub title: String,
    /// A line about it.
    pub about: String,
    /// Whether it has a picture.
    pub pictured: bool,
}

/// What a host has to show.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Programme {
    /// Whether people choose a world, or go straight to the only one.
    pub gallery: bool,
    /// The worlds.
    pub worlds: Vec<Poster>,
}
