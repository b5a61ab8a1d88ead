//! What an author asks of a body generator, and what each generator accepts.

use super::Colour;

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
}

/// The value of one [`Param`], within its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    /// A number, length or whole number.
    Number(f32),
    /// True or false.
    Switch(bool),
    /// A colour.
    Colour(Colour),
    /// One of the choices.
    Choice(&'static str),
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
    fn get(&self, name: &str) -> Option<Setting> {
        self.settings.iter().find(|(key, _)| *key == name).map(|&(_, setting)| setting)
    }

    /// The number, length or whole number under `name`.
    pub fn number(&self, name: &str) -> Option<f32> {
        if let Setting::Number(number) = self.get(name)? { Some(number) } else { None }
    }

    /// The switch under `name`.
    pub fn switch(&self, name: &str) -> Option<bool> {
        if let Setting::Switch(on) = self.get(name)? { Some(on) } else { None }
    }

    /// The colour under `name`.
    pub fn colour(&self, name: &str) -> Option<Colour> {
        if let Setting::Colour(colour) = self.get(name)? { Some(colour) } else { None }
    }

    /// The choice under `name`.
    pub fn choice(&self, name: &str) -> Option<&'static str> {
        if let Setting::Choice(word) = self.get(name)? { Some(word) } else { None }
    }
}
