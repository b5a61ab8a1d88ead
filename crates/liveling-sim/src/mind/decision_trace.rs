//! Follows one being from step to step, to keep the choice that led to what it is doing.

use super::{Candidate, Explanation, chooser, explain};
use crate::Simulation;
use crate::world::World;
use liveling_formula::Id;
use serde::Serialize;

/// The event that began an activity or a scene.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Beginning {
    /// Seconds since the world was spawned.
    pub time: f64,
    /// A sentence that tells it.
    pub text: String,
}

/// A world forgets what a being weighed as soon as it has chosen. This keeps it, for one being.
#[derive(Clone, Debug)]
pub struct DecisionTrace {
    /// The being.
    pub id: Id,
    /// As things stood when it chose what it is doing. Absent if it did not choose that, or did so
    /// before the inquiry opened.
    pub choice: Option<Explanation>,
    /// How that began. Absent if it began before the inquiry opened.
    pub began: Option<Beginning>,
    /// What it weighs in the coming step, if it is deciding.
    weighing: Option<Explanation>,
}

impl DecisionTrace {
    /// Opens one, with nothing known yet.
    pub fn new(id: Id) -> Self {
        Self { id, choice: None, began: None, weighing: None }
    }

    /// Notes what the being is about to weigh. Call it before each step.
    pub fn anticipate(&mut self, world: &Simulation) {
        let deciding = world.row(self.id).is_some_and(|row| chooser::is_deciding(world, row));
        self.weighing = deciding.then(|| explain::explain(world, self.id)).flatten();
    }

    /// Takes in the step, and says whether the being began something in it.
    pub fn follow(&mut self, world: &World) -> bool {
        let weighed = self.weighing.take();
        let Some(being) = world.get(self.id) else { return false };
        let Some(activity) = being.activity() else { return false };
        let in_scene = being.scene().next().is_some();
        let own = |who: &[Id]| if in_scene { who.contains(&self.id) } else { who[0] == self.id };
        let starts = world.events().filter(|event| event.name() == activity && own(event.who()));
        let Some(event) = starts.last() else { return false };
        let led_to_it =
            |it: &Candidate| it.chosen && (it.activity == activity || !it.plan.is_empty());
        let weighed = weighed.filter(|weighed| weighed.candidates.iter().any(led_to_it));
        // A host's last choice is what led to its scene.
        let hosts = in_scene && event.who()[0] == self.id;
        self.choice = weighed.or(self.choice.take().filter(|_| hosts));
        self.began = Some(Beginning { time: event.time(), text: event.text() });
        true
    }
}
