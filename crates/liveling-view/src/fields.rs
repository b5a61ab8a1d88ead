//! The fields that live in a view: springs, chases and the cues that the world leaves for them.

use crate::Observed;
use liveling_anim::Spring;
use liveling_formula::{FieldId, Id, Row, Tick, Value};
use liveling_sim::eval::{Scope, ViewValues};
use liveling_sim::mind::Cue;
use liveling_sim::world::Nature;
use rustc_hash::FxHashMap;

struct Kept {
    field: FieldId,
    state: Spring,
    /// The state, within the field's range.
    value: Value,
    /// The cue that last wrote it, so that it can be played to its end.
    cue: Option<Cue>,
}

/// One viewer's values of the `lives = "view"` fields, for the beings that it sees.
#[derive(Default)]
pub struct Fields {
    /// Each being's fields, and the advance in which it was last seen.
    beings: FxHashMap<Id, (Vec<Kept>, u64)>,
    advances: u64,
    /// The world's moment at the last advance.
    moment: Option<Tick>,
}

impl ViewValues for Fields {
    fn get(&self, being: Id, field: FieldId) -> Option<Value> {
        self.beings.get(&being)?.0.iter().find(|kept| kept.field == field).map(|kept| kept.value)
    }
}

impl Fields {
    /// Catches up with the world, for these beings, and forgets all others. One that is seen for
    /// the first time starts at rest on its targets, and joins its cues where they have got to.
    pub fn advance(&mut self, world: Observed, beings: impl IntoIterator<Item = Id>) {
        let now = world.now();
        let before = self.moment.replace(now).unwrap_or(now);
        self.advances += 1;
        for impulse in
            world.state.cues.impulses.iter().rev().take_while(|impulse| impulse.at >= before)
        {
            let fields =
                self.beings.get_mut(&impulse.being).into_iter().flat_map(|being| &mut being.0);
            fields
                .filter(|kept| kept.field == impulse.field)
                .for_each(|kept| kept.state.velocity += impulse.by);
        }
        for (id, row) in beings.into_iter().filter_map(|id| Some((id, world.row(id)?))) {
            let known = self.beings.contains_key(&id);
            let entry = self.beings.entry(id).or_insert_with(|| (Self::at_birth(world, row), 0));
            entry.1 = self.advances;
            for index in 0..entry.0.len() {
                self.advance_field(world, row, index, known.then(|| now.since(before) as f32));
            }
        }
        self.beings.retain(|_, being| being.1 == self.advances);
    }

    /// A numeric field as this viewer has it, whether it lives in the view or in the world.
    pub fn number(&self, world: Observed, being: Id, field: &str) -> Option<f64> {
        let (row, id) = (world.row(being)?, world.rules.field_named(field)?);
        let field = &world.rules.fields[id.index()];
        let numeric = matches!(field.of, liveling_formula::Type::Number(_)) && field.most.is_none();
        let value = numeric.then(|| self.scope(world, row).field(row, id))?;
        (!value.is_none()).then(|| value.raw())
    }

    /// A scope in which formulas read this viewer's values.
    pub(crate) fn scope<'a>(&'a self, world: Observed<'a>, row: Row) -> Scope<'a> {
        Scope { view: Some(self), ..world.simulation.scope(row) }
    }

    fn at_birth(world: Observed, row: Row) -> Vec<Kept> {
        let in_view = |field: &&FieldId| {
            let field = &world.rules.fields[field.index()];
            field.in_view && matches!(field.of, liveling_formula::Type::Number(_))
        };
        let kept = |&field: &FieldId| {
            let value = world.scope(row).field(row, field);
            Kept { field, state: Spring::at(value.single()), value, cue: None }
        };
        world.kind(row).rolls.iter().filter(in_view).map(kept).collect()
    }

    /// `seconds` is absent the first time.
    fn advance_field(&mut self, world: Observed, row: Row, index: usize, seconds: Option<f32>) {
        let id = world.id(row);
        let kept = &self.beings[&id].0[index];
        let Some(rule) = &world.kind(row).fields[kept.field.index()] else { return };
        let (mut state, running) = (kept.state, world.state.cues.running.get(&(id, kept.field)));
        let (animator, locals, began) = match (running.or(kept.cue.as_ref()), &rule.nature) {
            (Some(cue), _) => {
                (&world.rules.animators[cue.animator as usize], &cue.arguments[..], cue.began)
            }
            (None, Nature::Following(animator)) => (animator, &[][..], Tick(0)),
            (None, _) => return,
        };
        let scope = Scope { locals, ..self.scope(world, row) };
        match (seconds, animator.target()) {
            (None, Some(target)) => state = Spring::at(scope.eval(target).single()),
            _ => animator.advance(
                &scope,
                &mut state,
                world.now().since(began) as f32,
                seconds.unwrap_or(0.0),
            ),
        }
        if let Some((fields, _)) = self.beings.get_mut(&id) {
            let kept = &mut fields[index];
            (kept.state, kept.value, kept.cue) =
                (state, rule.admit(state.value.into()), running.cloned());
        }
    }
}
