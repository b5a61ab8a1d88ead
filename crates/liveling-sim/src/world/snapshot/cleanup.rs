//! What a task's clean-up would do, kept for rules that no longer have that clean-up.
//!
//! It is tried on a copy of the world, and its effects on all whom the task knows of are noted.

use super::cell::Cell;
use super::migration::Migration;
use super::record::{Field, is_default};
use super::running::Mind;
use crate::mind::{activity, background};
use crate::motion::hands;
use crate::world::{World, WorldMut, population};
use liveling_formula::{FieldId, Id, Occupant, Row, Tick, Type};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Cleanup {
    /// Each field with its one new value. A handle is among them if it is stopped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sets: Vec<(Id, Field)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removes: Vec<Id>,
    #[serde(skip_serializing_if = "is_default")]
    drops: bool,
    /// The step at which its cooldown would end.
    #[serde(skip_serializing_if = "is_default")]
    rested: u64,
}

/// Gives each mind its ending, which uses the world up.
pub(super) fn rehearse(world: &mut WorldMut, minds: &mut [Mind]) {
    let rules = world.rules;
    let mut players = Vec::new();
    for mind in minds {
        let Some(row) = world.row(mind.being) else { continue };
        let task = world.state.minds.task[row].as_ref();
        let task = task.map(|task| (task, &rules.programs[task.program.index()]));
        let scene = world.scene_of(row);
        let mut known: Vec<Id> = scene.map_or(vec![mind.being], |scene| scene.ids().collect());
        let is_cast = scene.is_some();
        if let Some((task, program)) = task.filter(|task| task.1.cleanup.is_some()) {
            let locals = task.locals.iter().zip(&program.outline.locals);
            let shared = scene.iter().flat_map(|it| &it.shared).zip(&program.outline.shared);
            let beings = locals.chain(shared).filter(|(_, name)| matches!(name.1, Type::Being(_)));
            known.extend(beings.filter_map(|(value, _)| value.id()));
            known.extend(world.state.hands.holding[row]);
            mind.ending = Some(Box::new(Cleanup::of(world, row, &known)));
        }
        if is_cast {
            players.push(mind);
        }
    }
    for mind in players {
        let Some(row) = world.row(mind.being) else { continue };
        activity::interrupt(world, row);
        mind.ending.get_or_insert_default().rested = world.state.company.rested[row].0;
    }
}

impl Cleanup {
    fn of(world: &mut WorldMut, row: Row, known: &[Id]) -> Self {
        let rules = world.rules;
        let cell = |world: &World, id: Id, field: FieldId| match rules.fields[field.index()].of {
            Type::Handle => Cell::Switch(!world.scope(id.row()).field(id.row(), field).is_none()),
            _ => Cell::of_field(world, id.row(), field),
        };
        let mut present: Vec<_> =
            known.iter().copied().filter(|&id| world.row(id).is_some()).collect();
        present.dedup();
        let mut before = Vec::new();
        for &id in &present {
            let own =
                world.kind(id.row()).rolls.iter().filter(|it| !rules.fields[it.index()].in_view);
            before.extend(own.map(|&field| (id, field, cell(world, id, field))));
        }
        let held = world.state.hands.holding[row];
        activity::end_task(world, row);
        activity::apply_requests(world);
        before.retain(|(id, field, was)| {
            world.row(*id).is_some() && cell(world, *id, *field) != *was
        });
        present.retain(|&id| world.row(id).is_none());
        Self {
            sets: before.iter().map(|it| (it.0, Field::of(world, it.1, &[it.0.row()]))).collect(),
            removes: present,
            drops: held.is_some() && world.state.hands.holding[row] != held,
            rested: 0,
        }
    }
}

impl Migration<'_> {
    pub(super) fn apply_ending(&mut self, row: Row, ending: &Cleanup) {
        let rested = &mut self.world.state.company.rested[row];
        *rested = Tick(ending.rested).max(*rested);
        if ending.drops {
            hands::put_down(&mut self.world, row, None);
        }
        for (id, Field { name, of, values, .. }) in &ending.sets {
            let place = self.world.row(*id).and_then(|row| Some((row, self.field(row, name, of)?)));
            let Some(((row, field), value)) = place.zip(values.first()) else { continue };
            match self.rules.fields[field.index()].of {
                Type::Handle => background::stop(&mut self.world, row, field),
                _ => _ = self.carry_value(row, field, value),
            }
        }
        ending.removes.iter().for_each(|&id| population::remove(&mut self.world, id));
        activity::apply_requests(&mut self.world);
    }
}
