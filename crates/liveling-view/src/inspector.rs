//! Looks into the selected being's mind, while a viewer has its inspector open.

use crate::{Caption, MeshCache, Observed, layout};
use liveling_formula::Id;
use liveling_sim::mind::{Beginning, DecisionTrace, Explanation, explain};
use liveling_sim::story::Story;
use liveling_sim::world::privacy;
use serde::Serialize;

/// Seconds of watching between two inspections of a being that begins nothing new. Any faster, and
/// the figures could not be read.
const EVERY: f64 = 1.0;

/// All that the inspector shows of one being.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inspection {
    /// Which.
    pub id: u64,
    /// The heading.
    pub caption: Caption,
    /// As it is now.
    pub now: Explanation,
    /// As it was when it chose what it is doing, if it did and the inspector saw it.
    pub choice: Option<Explanation>,
    /// How that began, if the inspector saw it.
    pub began: Option<Beginning>,
    /// The main colour of each whom it has a bond with, as `#rrggbb`.
    pub colours: Vec<(u64, String)>,
    /// Its stories, oldest first.
    pub biography: Vec<Story>,
}

/// An open inspector.
#[derive(Default)]
pub(super) struct Inspector {
    trace: Option<DecisionTrace>,
    /// When the next inspection is due, on the view's clock.
    due: f64,
}

impl Inspector {
    /// Turns to the selected being. If that is the same one, nothing is forgotten.
    pub fn turn_to(&mut self, world: Observed, selected: Option<Id>) {
        let selected = selected.filter(|&id| !privacy::withholds(&world, id));
        self.trace.take_if(|trace| Some(trace.id) != selected);
        if let Some(id) = selected {
            self.trace.get_or_insert_with(|| DecisionTrace::new(id)).anticipate(&world);
        }
    }

    /// Takes in the world's last step.
    pub fn follow(&mut self, world: Observed) {
        let Some(trace) = &mut self.trace else { return };
        if trace.follow(&world) {
            self.due = 0.0;
        }
        trace.anticipate(&world);
    }

    /// Has the next frame bring an inspection.
    pub fn refresh(&mut self) {
        self.due = 0.0;
    }

    /// Nothing unless one is due.
    pub fn inspect(
        &mut self,
        world: Observed,
        mesh_cache: &mut MeshCache,
        clock: f64,
    ) -> Option<Inspection> {
        let trace = self.trace.as_ref().filter(|_| clock >= self.due)?;
        let (being, now) = (world.get(trace.id)?, explain::explain(&world, trace.id)?);
        self.due = clock + EVERY;
        let others = now.bonds.iter().filter_map(|bond| world.get(bond.toward.id?));
        let colours =
            others.filter_map(|other| Some((other.id().number(), mesh_cache.colour(other)?)));
        Some(Inspection {
            id: trace.id.number(),
            colours: colours.collect(),
            caption: layout::caption(being, mesh_cache),
            now,
            choice: trace.choice.clone(),
            began: trace.began.clone(),
            biography: being.biography(),
        })
    }
}
