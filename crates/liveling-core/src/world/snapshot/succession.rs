//! One world takes the place of another, and takes over its members of the `kept` kinds.

use super::record::Record;
use super::{damaged, split, unpack};
use crate::formula::{Type, Value};
use crate::internal::WorldExt;
use crate::world::{FieldId, KindId, Refusal, Row, World};
use std::collections::BTreeMap;

/// What tells one member of a kept kind from another: its texts and its dates.
type Identity = (u8, Vec<String>);

impl World {
    pub(crate) fn import(&self, snapshot: &[u8]) -> Result<Self, Refusal> {
        let record: Record = unpack::named(split(snapshot)?.1).ok_or_else(damaged)?;
        let visitor = &self.rules.kinds[self.rules.visitor.index()].key;
        let kinds = record.kinds.iter().filter(|kind| kind.name != *visitor);
        let (known, strange): (Vec<_>, Vec<_>) =
            kinds.partition(|kind| self.rules.kind_named(&kind.name).is_some());
        if let Some(kind) = strange.first().filter(|_| strange.len() > known.len()) {
            let (kind, name) = (&kind.name, self.rules.name());
            return Err(Refusal(format!("it is of another world: `{name}` has no kind `{kind}`")));
        }
        let mut world = Self::restore(self.rules.clone(), snapshot)?;
        for input in world.departures() {
            world.send(&input)?;
        }
        world.succeeding(self)
    }

    pub(crate) fn succeeding(mut self, old: &Self) -> Result<Self, Refusal> {
        // What was accepted just now and has not yet taken effect counts too.
        let mut old = old.of_image(&old.image());
        old.wind_up();
        let kept = self.rules.keeping.kept;
        let mut present = BTreeMap::<Identity, usize>::new();
        self.rows_of(kept).for_each(|row| *present.entry(self.identity(row)).or_default() += 1);
        for row in old.rows_of(kept) {
            match present.get_mut(&old.identity(row)).filter(|left| **left > 0) {
                Some(left) => *left -= 1,
                None => self.take_over(&old, row)?,
            }
        }
        self.sense();
        Ok(self)
    }

    /// Each stored field that holds one value.
    fn belongings(&self, row: Row) -> impl Iterator<Item = (FieldId, &Type, Value)> {
        let fields = self.kind(row).rolls.iter().map(|&id| (id, &self.rules.fields[id.index()]));
        let single = fields.filter(|(_, field)| field.most.is_none());
        single.map(move |(id, field)| (id, &field.of, self.scope(row).field(row, id)))
    }

    fn identity(&self, row: Row) -> Identity {
        let own = self.belongings(row).filter(|own| matches!(own.1, Type::Text | Type::Date));
        let KindId(kind) = self.state.rows.kind[row];
        (kind, own.map(|(_, of, value)| self.describe(value, of)).collect())
    }

    /// References stay behind, since their ids would mean someone else here.
    fn take_over(&mut self, old: &Self, row: Row) -> Result<(), Refusal> {
        let carry = |(field, of, value): (FieldId, &Type, Value)| match of {
            Type::Being(_) | Type::Handle => None,
            Type::Text if !value.is_none() => {
                Some((field, self.intern(old.text(value.symbol())).into()))
            }
            _ => Some((field, value)),
        };
        let given: Vec<_> = old.belongings(row).filter_map(carry).collect();
        let (kind, at) = (old.state.rows.kind[row], old.state.motion.position[row]);
        let made = self.create(kind, self.land.patch_at(at), Some(at), &given);
        let name = &old.kind(row).key;
        made.map(drop)
            .ok_or_else(|| Refusal(format!("the world is too full to keep each `{name}`")))
    }
}
