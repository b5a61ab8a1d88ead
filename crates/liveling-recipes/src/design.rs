//! What an author asks of a body generator, and what each generator accepts.

use crate::{Catalogue, CatalogueEntry, Formula, Grid};
use liveling_anim::Sprite;
use liveling_assets::Model;
use liveling_formula::Colour;
use std::sync::Arc;

/// One generator, as the checker sees it. An author picks it with `body.make`.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The value of `make`.
    pub name: &'static str,
    /// The other keys that `body` may have.
    pub params: &'static [Param],
    /// The numbers that move the body. Each follows the being's field of the same name, if it has
    /// one, and is 0 otherwise.
    pub channels: &'static [&'static str],
}

/// One key of a `body` table.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// The key.
    pub name: &'static str,
    /// What its formula must give.
    pub kind: ParamKind,
}

/// The type and range of a [`Param`]. Both ends of a range are allowed.
#[derive(Clone, Copy, Debug)]
pub enum ParamKind {
    /// A number with no unit.
    Number(f32, f32),
    /// A length, in the world's unit.
    Length(f32, f32),
    /// A whole number.
    Whole(u32, u32),
    /// True or false.
    Switch,
    /// A colour.
    Colour,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A whole number of 32 bits, all of which are kept.
    Seed,
    /// Text as it is written, which is not a formula.
    Text,
    /// A drawing in text, whose cells are `.` or one of these characters.
    Grid(&'static str),
    /// A formula that gives a number from plain variables of these names.
    Formula(&'static [&'static str]),
    /// The name of an entry of this catalogue.
    Entry(&'static Catalogue),
    /// Any number of these. One alone is a list of one.
    List(&'static ParamKind),
    /// A table with these keys.
    Table(&'static [Param]),
    /// No author writes this key. It lists every entry of this catalogue, and each of those is a
    /// channel, in that order after the recipe's own.
    Channels(&'static Catalogue),
    /// A `body` table of its own, which is given as a table whose `make` is set.
    Body {
        /// The generators that it may not name, such as the one that it is a part of.
        except: &'static [&'static str],
    },
    /// A PNG or SVG file.
    Image,
    /// A glTF file, which its table must name. The keys that say how to take it stand beside it.
    Model {
        /// Whether it must have a person's bones.
        humanoid: bool,
    },
}

/// The value of one [`Param`], within its range.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    /// A number, length or whole number.
    Number(f32),
    /// True or false.
    Switch(bool),
    /// A colour.
    Colour(Colour),
    /// One of the choices.
    Choice(&'static str),
    /// A seed.
    Seed(u32),
    /// Text.
    Text(Arc<str>),
    /// A drawing.
    Grid(Arc<Grid>),
    /// A formula for the generator to work out.
    Formula(Formula),
    /// A picture from a file.
    Image(Arc<Sprite>),
    /// An entry of a catalogue.
    Entry(Arc<CatalogueEntry>),
    /// The items that are not none.
    List(Arc<[Setting]>),
    /// A table.
    Table(Arc<Design>),
    /// A character from a file.
    Model(Arc<Model>),
}

/// One being's `body` table with its formulas worked out. A key that the author left out is absent,
/// so the generator holds the defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// The [`Recipe`]'s name.
    pub make: &'static str,
    /// The keys that the author gave.
    pub settings: Vec<(&'static str, Setting)>,
    /// For details that the author leaves to chance. It differs from one being to the next.
    pub seed: u32,
}

impl Design {
    fn get(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|(key, _)| *key == name).map(|(_, setting)| setting)
    }

    /// The items of the list under `name`, of which there are none if it was left out.
    pub fn list(&self, name: &str) -> &[Setting] {
        if let Some(Setting::List(items)) = self.get(name) { items } else { &[] }
    }

    /// The number, length or whole number under `name`.
    pub fn number(&self, name: &str) -> Option<f32> {
        if let Setting::Number(it) = self.get(name)? { Some(*it) } else { None }
    }

    /// The switch under `name`.
    pub fn switch(&self, name: &str) -> Option<bool> {
        if let Setting::Switch(it) = self.get(name)? { Some(*it) } else { None }
    }

    /// The colour under `name`.
    pub fn colour(&self, name: &str) -> Option<Colour> {
        if let Setting::Colour(it) = self.get(name)? { Some(*it) } else { None }
    }

    /// The choice under `name`.
    pub fn choice(&self, name: &str) -> Option<&'static str> {
        if let Setting::Choice(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The seed under `name`.
    pub fn given_seed(&self, name: &str) -> Option<u32> {
        if let Setting::Seed(it) = self.get(name)? { Some(*it) } else { None }
    }

    /// The text under `name`.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Setting::Text(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The drawing under `name`.
    pub fn grid(&self, name: &str) -> Option<&Grid> {
        if let Setting::Grid(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The picture under `name`.
    pub fn image(&self, name: &str) -> Option<&Sprite> {
        if let Setting::Image(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The formula under `name`.
    pub fn formula(&self, name: &str) -> Option<&Formula> {
        if let Setting::Formula(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The catalogue's entry under `name`.
    pub fn entry(&self, name: &str) -> Option<&CatalogueEntry> {
        if let Setting::Entry(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The table under `name`.
    pub fn table(&self, name: &str) -> Option<&Design> {
        if let Setting::Table(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The model under `name`.
    pub fn model(&self, name: &str) -> Option<&Model> {
        if let Setting::Model(it) = self.get(name)? { Some(it) } else { None }
    }

    /// The numbers in the list under `name`.
    pub fn numbers(&self, name: &str) -> impl Iterator<Item = f32> {
        let items = self.list(name).iter();
        items.filter_map(|it| if let Setting::Number(it) = it { Some(*it) } else { None })
    }

    /// The colours in the list under `name`.
    pub fn colours(&self, name: &str) -> impl Iterator<Item = Colour> {
        let items = self.list(name).iter();
        items.filter_map(|it| if let Setting::Colour(it) = it { Some(*it) } else { None })
    }

    /// The grids in the list under `name`.
    pub fn grids(&self, name: &str) -> impl Iterator<Item = &Grid> {
        let items = self.list(name).iter();
        items.filter_map(|it| if let Setting::Grid(it) = it { Some(&**it) } else { None })
    }

    /// The entries in the list under `name`.
    pub fn entries(&self, name: &str) -> impl Iterator<Item = &CatalogueEntry> {
        let items = self.list(name).iter();
        items.filter_map(|it| if let Setting::Entry(it) = it { Some(&**it) } else { None })
    }

    /// The tables in the list under `name`.
    pub fn tables(&self, name: &str) -> impl Iterator<Item = &Design> {
        let items = self.list(name).iter();
        items.filter_map(|it| if let Setting::Table(it) = it { Some(&**it) } else { None })
    }
}
