//! A world as a view reads it: its state, with the rules that say how to show it.

use crate::{Appearance, Presentation};
use liveling_formula::{Id, Occupant, Row};
use liveling_recipes::Design;
use liveling_sim::Simulation;
use liveling_sim::eval::Scope;
use liveling_sim::world::{Being, privacy};
use std::ops::Deref;

/// It reads as its [`Simulation`].
#[derive(Clone, Copy)]
pub struct Observed<'a> {
    pub simulation: &'a Simulation,
    pub presentation: &'a Presentation,
}

/// A being or a thing of an [`Observed`] world. It reads as its [`Being`].
#[derive(Clone, Copy)]
pub struct ObservedBeing<'a> {
    pub world: Observed<'a>,
    pub row: Row,
    being: Being<'a>,
}

impl<'a> Observed<'a> {
    fn observe(self, being: Being<'a>) -> ObservedBeing<'a> {
        ObservedBeing { world: self, row: being.row(), being }
    }

    /// The being or thing with this id, if it is still there.
    pub fn get(self, id: Id) -> Option<ObservedBeing<'a>> {
        self.simulation.get(id).map(|being| self.observe(being))
    }

    /// The occupant of a row.
    pub fn at(self, row: Row) -> ObservedBeing<'a> {
        self.observe(self.simulation.occupant(row))
    }

    pub fn all(self) -> impl Iterator<Item = ObservedBeing<'a>> {
        self.simulation.all().map(move |being| self.observe(being))
    }

    pub fn beings(self) -> impl Iterator<Item = ObservedBeing<'a>> {
        self.all().filter(|being| !being.is_thing())
    }

    /// The name and the design of a body, if the page offers it as a file.
    pub fn download(self, id: Id) -> Option<(String, Design)> {
        let is_offered = self.presentation.page.download && !privacy::withholds(&self, id);
        let being = self.get(id).filter(|_| is_offered)?;
        Some((being.name(), being.design()?))
    }

    pub(crate) fn appearance(self, row: Row) -> &'a Appearance {
        &self.presentation.kinds[self.state.rows.kind[row].index()]
    }
}

impl ObservedBeing<'_> {
    /// What its body is made from, if it has one.
    pub fn design(self) -> Option<Design> {
        let Self { world, row, .. } = self;
        let scope = Scope { dice: Some(world.own_dice(row)), ..world.scope(row) };
        world.appearance(row).body.as_ref().map(|body| body.design(&scope))
    }
}

impl Deref for Observed<'_> {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        self.simulation
    }
}

impl<'a> Deref for ObservedBeing<'a> {
    type Target = Being<'a>;

    fn deref(&self) -> &Being<'a> {
        &self.being
    }
}
