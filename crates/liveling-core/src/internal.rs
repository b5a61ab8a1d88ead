//! What liveling's own crates need of a world, and its users do not.
//!
//! The crate `liveling` exports [`World`], [`Rules`] and [`Being`], and whatever is public on them is
//! supported for ever. These methods stay out of its reach: `use liveling_core::internal::*`.

use crate::author::{Mistakes, Source};
use crate::body::{Design, Gesture, Recipe};
use crate::extension::Extensions;
use crate::world::{Argument, Being, Field, Id, Input, Options, Refusal, Rules, World};
use std::sync::Arc;

pub use crate::world::input_checker;
pub use crate::world::{ANONYMOUS, OWNERS_ONLY};

/// The unsupported methods of [`Rules`].
pub trait RulesExt {
    /// Checks and compiles a world. `recipes` are the body generators that it may use.
    fn load(source: &Source, recipes: &[Recipe]) -> Result<Arc<Rules>, Mistakes> {
        Self::load_with(source, recipes, &Extensions::default())
    }

    /// The same, for a world that may use a host's functions and steps.
    fn load_with(
        source: &Source,
        recipes: &[Recipe],
        extensions: &Extensions,
    ) -> Result<Arc<Rules>, Mistakes> {
        Rules::compile(source, recipes, extensions)
    }

    /// All the text that they were loaded from, and none of the library that they did not use.
    fn source(&self) -> &Source;

    /// Whether a host that runs the world live should save it without being asked.
    fn is_saved(&self) -> bool;

    /// The fields that hold one number in the world's state, which is what a trace shows.
    fn numeric_fields(&self) -> impl Iterator<Item = &str>;

    /// The clip of this name among the world's `[clips]`.
    fn gesture(&self, name: &str) -> Option<&Gesture>;
}

impl RulesExt for Rules {
    fn source(&self) -> &Source {
        &self.source
    }

    fn is_saved(&self) -> bool {
        self.keeping.saved
    }

    fn numeric_fields(&self) -> impl Iterator<Item = &str> {
        let of_beings = |&(index, _): &(usize, &Field)| {
            self.kinds.iter().any(|kind| !kind.thing && kind.fields[index].is_some())
        };
        let fields = self.fields.iter().enumerate().filter(of_beings).map(|(_, field)| field);
        fields.filter(|field| field.is_numeric()).map(|field| field.name.as_str())
    }

    fn gesture(&self, name: &str) -> Option<&Gesture> {
        self.choreography.gestures.iter().find(|gesture| gesture.name == name)
    }
}

/// The unsupported methods of a [`World`].
pub trait WorldExt {
    /// Each activity and scene, with the number of beings now at it.
    fn activities(&self) -> impl Iterator<Item = (&str, u32)>;

    /// A new world of the same rules, with this one's members of the `kept` kinds. If it follows
    /// the real clock, it also has this one's date.
    fn respawn(&self, options: Options) -> Result<World, Refusal>;

    /// The world of a snapshot under these rules, without its visitors, and with those of this
    /// one's members of the `kept` kinds that it lacks. A snapshot of another world is refused.
    fn import(&self, snapshot: &[u8]) -> Result<World, Refusal>;

    /// Those of these settings that its dials take. An edit may have renamed or narrowed one.
    fn fitting_dials(&self, dials: &[(String, Argument)]) -> Vec<(String, Argument)>;

    /// The inputs by which every visitor leaves.
    fn departures(&self) -> Vec<Input>;

    /// While it is veiled, it tells only what a guest may read. It must not be stepped or sent an
    /// input meanwhile.
    fn veil(&mut self, is_veiled: bool);

    /// Why a veiled world would refuse this input from a guest, if it would.
    fn objection(&mut self, input: &Input) -> Option<Refusal>;

    /// The name and the design of a body, if the page offers it as a file.
    fn download(&self, id: u64) -> Option<(String, Design)>;

    /// Uses no vector instructions from now on. The results are the same, only slower.
    fn use_scalar_path(&mut self);
}

impl WorldExt for World {
    fn activities(&self) -> impl Iterator<Item = (&str, u32)> {
        self.rules.doings().map(|symbol| (self.text(symbol), self.census[symbol.index()]))
    }

    fn respawn(&self, options: Options) -> Result<Self, Refusal> {
        let clock = if self.rules.is_real_time() { self.moment() } else { options.clock };
        Self::spawn(self.rules.clone(), options.with_clock(clock))?.succeeding(self)
    }

    fn import(&self, snapshot: &[u8]) -> Result<Self, Refusal> {
        World::import(self, snapshot)
    }

    fn fitting_dials(&self, dials: &[(String, Argument)]) -> Vec<(String, Argument)> {
        World::fitting_dials(self, dials)
    }

    fn departures(&self) -> Vec<Input> {
        self.visitors().map(|visitor| Input::new(visitor, "leave")).collect()
    }

    fn veil(&mut self, is_veiled: bool) {
        self.set_veil(is_veiled);
    }

    fn objection(&mut self, input: &Input) -> Option<Refusal> {
        World::objection(self, input)
    }

    fn download(&self, id: u64) -> Option<(String, Design)> {
        let id = Id::from_number(id);
        let being = self.get(id).filter(|_| self.rules.page.download && !self.withholds(id))?;
        Some((being.name(), being.design()?))
    }

    fn use_scalar_path(&mut self) {
        self.moving.level = fearless_simd::Level::fallback();
    }
}

/// The unsupported methods of a [`Being`].
pub trait BeingExt {
    /// What its body is made from, if it has one.
    fn design(&self) -> Option<Design>;

    /// Whether it weighs its options in the next step. If so, its explanation is that choice.
    fn is_deciding(&self) -> bool;
}

impl BeingExt for Being<'_> {
    fn design(&self) -> Option<Design> {
        Being::design(*self)
    }

    fn is_deciding(&self) -> bool {
        self.world.is_deciding(self.row)
    }
}
