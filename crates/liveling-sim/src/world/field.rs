//! Authored fields: how they are stored, read and set.

use super::{ChunkBuffers, World};
use crate::eval::Scope;
use crate::mind::Animator;
use liveling_formula::{Expr, FieldId, Row, STEPS_PER_SECOND, Symbol, Tick, Type, Value};

/// A field's name has one type throughout a world.
pub struct Field {
    pub name: String,
    pub of: Type,
    /// The most items, if it is a list.
    pub most: Option<usize>,
    /// Whether each viewer keeps its own.
    pub in_view: bool,
    /// Whether its first cell is its value, for every kind.
    pub plain: bool,
    /// Whether any step sets or animates it.
    pub changes: bool,
    /// Whether an animator ever moves it in the world, and not only in views.
    pub animated: bool,
    /// Cells for each row: see [`Nature`].
    pub width: u32,
    /// For a handle, the event of its end.
    pub ended: Symbol,
}

impl Field {
    pub fn is_numeric(&self) -> bool {
        matches!(self.of, Type::Number(_)) && self.most.is_none() && !self.in_view
    }

    /// Whether the world has cells for an animator to work in.
    pub(crate) fn can_be_animated(&self) -> bool {
        self.is_numeric() && self.width == 3
    }
}

/// One kind's version of a field.
pub struct FieldRule {
    /// The value at birth, or a list's first items.
    pub start: Vec<Expr>,
    pub nature: Nature,
    pub range: Option<[f64; 2]>,
    pub whole: bool,
    /// Whether it may be none. Otherwise none is stored as zero.
    pub optional: bool,
    /// How far it may move from its value at birth, which its second cell keeps.
    pub drift: Option<f64>,
}

pub enum Nature {
    /// One cell. A list has its length and then its items. An animated number has three cells:
    /// value, velocity and target.
    Stored,
    /// Changes by this much a second. Its cells are a value, the rate and the step at which they
    /// held, so it costs nothing until it is read.
    Rising(Expr),
    /// Always this formula.
    Derived(Expr),
    /// Moved by this animator whenever no step's animator has taken over.
    Following(Animator),
}

impl FieldRule {
    /// The nearest value that the field can hold.
    pub fn admit(&self, value: Value) -> Value {
        if value.is_none() && self.optional {
            return value;
        }
        let value = value.or(Value::ZERO);
        let value = if self.whole { value.raw().round().into() } else { value };
        self.range.map_or(value, |[low, high]| value.raw().clamp(low, high).into())
    }
}

impl Scope<'_> {
    /// None if the row's kind has no such field.
    #[inline]
    pub fn field(&self, row: Row, field: FieldId) -> Value {
        match self.world.rules.fields[field.index()].plain {
            true => self.world.state.fields[field.index()].first(row),
            false => self.by_its_nature(row, field),
        }
    }

    #[inline(never)]
    fn by_its_nature(&self, row: Row, field: FieldId) -> Value {
        let (world, cells) = (self.world, || self.world.state.fields[field.index()].of(row));
        let Some(rule) = &world.kind(row).fields[field.index()] else { return Value::NONE };
        match &rule.nature {
            Nature::Derived(formula) => self.as_row(row).eval(formula),
            Nature::Rising(_) => {
                let cells = cells();
                let rise = cells[1].number() * world.now().since(Tick(cells[2].0));
                rule.admit((cells[0].raw() + rise).into())
            }
            _ => self.view.and_then(|view| view.get(world.id(row), field)).unwrap_or(cells()[0]),
        }
    }
}

impl World {
    /// Does nothing if the row's kind has no such stored field.
    pub(crate) fn set_field(&mut self, row: Row, field: FieldId, value: Value) {
        if self.store(row, field, value) {
            self.restart_rate(row, field);
        }
    }

    /// Gives whether the field rises, and so still needs its rate.
    fn store(&mut self, row: Row, field: FieldId, value: Value) -> bool {
        let Some(rule) = &self.kind(row).fields[field.index()] else { return false };
        let (mut value, drift) = (rule.admit(value), rule.drift);
        let rises = match rule.nature {
            Nature::Derived(_) => return false,
            Nature::Rising(_) => true,
            _ => false,
        };
        let (now, column) = (self.now(), &mut self.state.fields[field.index()]);
        // A field that is left as none then takes no room.
        if !rises && drift.is_none() && column.of(row)[0] == value {
            return false;
        }
        let cells = column.of_mut(row);
        if let Some(drift) = drift {
            cells[1] = cells[1].or(value);
            value = value.raw().max(cells[1].raw() - drift).min(cells[1].raw() + drift).into();
        }
        cells[0] = value;
        if rises {
            cells[2] = Value(now.0);
        }
        rises
    }

    fn rate(&self, row: Row, field: FieldId) -> Option<Value> {
        let rule = self.kind(row).fields[field.index()].as_ref()?;
        let Nature::Rising(rate) = &rule.nature else { return None };
        Some(self.scope(row).eval(rate))
    }

    /// Works out a rising field's rate, for a value that holds now.
    pub(super) fn restart_rate(&mut self, row: Row, field: FieldId) {
        if let Some(rate) = self.rate(row, field) {
            self.state.fields[field.index()].of_mut(row)[1] = rate;
        }
    }

    fn new_rate(&self, row: Row, field: FieldId) -> NewRate {
        (row, field, [self.scope(row).field(row, field), self.rate(row, field).into()])
    }

    fn apply_rate(&mut self, (row, field, [value, rate]): NewRate) {
        let now = Value(self.now().0);
        self.state.fields[field.index()].of_mut(row)[..3].copy_from_slice(&[value, rate, now]);
    }

    /// If the field drifts, its value at birth.
    pub(super) fn origin(&self, row: Row, field: FieldId) -> Option<Value> {
        let drifts = self.kind(row).fields[field.index()].as_ref()?.drift;
        drifts.map(|_| self.state.fields[field.index()].of(row)[1])
    }

    pub fn list(&self, row: Row, field: FieldId) -> &[Value] {
        let cells = self.state.fields[field.index()].of(row);
        &cells[1..][..cells[0].or(Value::ZERO).0 as usize]
    }

    /// Adds an item at the end. A full list loses its first.
    pub(crate) fn push_item(&mut self, row: Row, field: FieldId, item: Value) {
        let Some(rule) = &self.kind(row).fields[field.index()] else { return };
        let (item, length) = (rule.admit(item), self.list(row, field).len());
        if item.is_none() {
            return;
        }
        let cells = self.state.fields[field.index()].of_mut(row);
        let length = if length + 1 < cells.len() {
            length + 1
        } else {
            cells[1..].rotate_left(1);
            length
        };
        (cells[0], cells[length]) = (Value(length as u64), item);
    }

    pub(crate) fn remove_item(&mut self, row: Row, field: FieldId, item: Value) {
        while let Some(at) = self.list(row, field).iter().position(|&held| held == item) {
            let cells = self.state.fields[field.index()].of_mut(row);
            cells[0].0 -= 1;
            cells[at + 1] = Value::NONE;
            cells[at + 1..].rotate_left(1);
        }
    }
}

pub(crate) fn update_rates_of(world: &mut World, row: Row) {
    for index in 0..world.kind(row).changing_rates.len() {
        let field = world.kind(row).changing_rates[index];
        world.apply_rate(world.new_rate(row, field));
    }
}

/// Also those that no step can change.
pub(crate) fn update_all_rates_of(world: &mut World, row: Row) {
    for index in 0..world.kind(row).rolls.len() {
        let field = world.kind(row).rolls[index];
        let rule = world.kind(row).fields[field.index()].as_ref();
        if rule.is_some_and(|rule| matches!(rule.nature, Nature::Rising(_))) {
            world.apply_rate(world.new_rate(row, field));
        }
    }
}

/// A rising field, with the value that it has got to and the rate at which it goes on.
type NewRate = (Row, FieldId, [Value; 2]);

/// Room for those of one step.
#[derive(Default)]
pub struct NewRates(ChunkBuffers<NewRate>);

/// A rate that can change is worked out afresh once a second, for a share of the rows each step.
pub(crate) fn update_rates(world: &mut World, NewRates(rates): &mut NewRates) {
    if world.rules.kinds.iter().all(|kind| kind.changing_rates.is_empty()) {
        return;
    }
    let (rows, shares) = (world.state.len(), STEPS_PER_SECOND as usize);
    let share = (world.now().0 % shares as u64) as usize;
    let [first, end] = [share, share + 1].map(|share| rows * share / shares);
    rates.gather(end - first, |rows, found| {
        for row in rows.map(|at| Row::at(first + at)).filter(|&row| world.is_occupied(row)) {
            let fields = world.kind(row).changing_rates.iter();
            found.extend(fields.map(|&field| world.new_rate(row, field)));
        }
    });
    rates.iter().for_each(|&rate| world.apply_rate(rate));
}
