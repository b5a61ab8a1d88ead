//! Reads beings' fields and built-in properties for a host: by name, or by a handle that has looked
//! the name up once.

use super::{Argument, Being, Field, Refusal, RefusalKind, Rules, World};
use crate::eval::read_property;
use crate::story::Event;
use liveling_formula::{
    FieldId, Id, PROPERTIES, Property, Symbol, Type, Value, property_type, suggestion,
};
use std::sync::Arc;

/// What a host can read of anyone, besides the properties that a formula can.
#[derive(Clone, Copy, Debug)]
enum BuiltIn {
    Id,
    Name,
    /// A formula's vectors have no height, so these are not its properties.
    Vector(fn(Being) -> [f32; 3]),
}

const BUILT_INS: [(&str, BuiltIn); 5] = [
    ("id", BuiltIn::Id),
    ("name", BuiltIn::Name),
    ("position", BuiltIn::Vector(|it| it.position())),
    ("velocity", BuiltIn::Vector(|it| it.velocity())),
    ("intent.velocity", BuiltIn::Vector(|it| it.intent().velocity())),
];

/// What a name stands for. The field comes first, in a being that has it.
#[derive(Clone, Copy, Debug)]
pub struct Meaning {
    field: Option<FieldId>,
    property: Option<Property>,
    built_in: Option<BuiltIn>,
}

impl Meaning {
    fn of(rules: &Rules, name: &str) -> Self {
        let field = rules.field_named(name).filter(|id| !rules.fields[id.index()].in_view);
        // A world may have a record `intent` of its own.
        let is_free = |it: &BuiltIn| field.is_none() || !matches!(it, BuiltIn::Vector(_));
        Self {
            field,
            property: PROPERTIES.iter().find(|it| it.0 == name).map(|it| it.1),
            built_in: BUILT_INS.iter().find(|it| it.0 == name).map(|it| it.1).filter(is_free),
        }
    }

    fn known(rules: &Rules, name: &str) -> Result<Self, Refusal> {
        let meaning = Self::of(rules, name);
        if meaning.field.is_some() || meaning.property.is_some() || meaning.built_in.is_some() {
            return Ok(meaning);
        }
        let fields = || rules.fields.iter().filter(|field| !field.in_view);
        let record = format!("{name}.");
        let why = if rules.field_named(name).is_some() {
            format!("`{name}` lives in the view, so the world does not have it")
        } else if let Some(part) = fields().find(|field| field.name.starts_with(&record)) {
            format!("`{name}` is a record, with parts such as `{}`", part.name)
        } else {
            let known = fields()
                .map(|it| it.name.as_str())
                .chain(PROPERTIES.map(|it| it.0))
                .chain(BUILT_INS.map(|it| it.0));
            format!("there is no field `{name}`{}", suggestion(name, known))
        };
        Err(Refusal::new(RefusalKind::UnknownName, why))
    }

    /// How many numbers its value is, if it is numbers.
    fn width(self, rules: &Rules) -> Option<usize> {
        let of = match (self.field.map(|id| &rules.fields[id.index()]), self.built_in) {
            (Some(field), _) => field.most.is_none().then(|| field.of.clone())?,
            (None, Some(BuiltIn::Vector(_))) => Type::POINT,
            _ => property_type(self.property?),
        };
        match of {
            Type::Number(_) | Type::Truth => Some(1),
            Type::Vector(_) => Some(3),
            _ => None,
        }
    }
}

/// A field or a built-in property whose name has been checked and looked up, for a frame loop.
///
/// It goes on working after the world's files are edited, by looking the name up again.
#[derive(Clone, Debug)]
pub struct FieldHandle {
    name: Arc<str>,
    fingerprint: u64,
    meaning: Meaning,
    width: Option<usize>,
}

impl FieldHandle {
    /// The name that it was made from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many numbers `World::read` gives for each being: 1 for a number or a switch, and 3 for a
    /// vector. It cannot read any other type.
    pub fn width(&self) -> Option<usize> {
        self.width
    }
}

/// The name of a field, or a reference to a [`FieldHandle`].
pub trait FieldKey: Copy {
    #[doc(hidden)]
    fn meaning(self, rules: &Rules) -> Meaning;
}

impl<T: AsRef<str> + ?Sized> FieldKey for &T {
    fn meaning(self, rules: &Rules) -> Meaning {
        Meaning::of(rules, self.as_ref())
    }
}

impl FieldKey for &FieldHandle {
    #[inline]
    fn meaning(self, rules: &Rules) -> Meaning {
        if self.fingerprint == rules.fingerprint {
            self.meaning
        } else {
            self.name().meaning(rules)
        }
    }
}

/// An event whose name has been checked and looked up, for [`Event::is`].
#[derive(Clone, Debug)]
pub struct EventHandle {
    name: Arc<str>,
    fingerprint: u64,
    symbol: Symbol,
}

impl Event<'_> {
    /// Whether it is of this name.
    pub fn is(self, event: &EventHandle) -> bool {
        match event.fingerprint == self.world.rules.fingerprint {
            true => Symbol::from(self) == event.symbol,
            false => self.name() == &*event.name,
        }
    }
}

pub fn field_handle(rules: &Rules, name: &str) -> Result<FieldHandle, Refusal> {
    let meaning = Meaning::known(rules, name)?;
    let width = meaning.width(rules);
    Ok(FieldHandle { name: name.into(), fingerprint: rules.fingerprint, meaning, width })
}

pub fn event_handle(rules: &Rules, name: &str) -> Result<EventHandle, Refusal> {
    let symbols = || rules.emitted.iter().copied().chain(rules.plots.iter().map(|it| it.symbol));
    let text = |symbol: Symbol| rules.texts[symbol.index()].as_str();
    let symbol = symbols().find(|&it| text(it) == name).ok_or_else(|| {
        let hint = suggestion(name, symbols().map(text));
        Refusal::new(RefusalKind::UnknownName, format!("this world has no event `{name}`{hint}"))
    })?;
    Ok(EventHandle { name: name.into(), fingerprint: rules.fingerprint, symbol })
}

/// As [`Being::value`], but it tells a name that is misspelt from a value that is missing.
pub fn field(world: &World, id: Id, name: &str) -> Result<Argument, Refusal> {
    let meaning = Meaning::known(&world.rules, name)?;
    Ok(world.get(id).and_then(|being| being.value_of(meaning)).into())
}

/// Writes one field of each of `ids` into `out`, with NaN where there is no value.
pub fn read(
    world: &World,
    field: &FieldHandle,
    ids: &[Id],
    out: &mut [f32],
) -> Result<(), Refusal> {
    let (name, meaning) = (field.name(), field.meaning(&world.rules));
    let invalid = |why: String| Refusal::new(RefusalKind::Invalid, why);
    let no_numbers = || invalid(format!("`{name}` is not a number, a switch or a vector"));
    let width = meaning.width(&world.rules).ok_or_else(no_numbers)?;
    let (needed, room) = (width * ids.len(), out.len());
    if room < needed {
        return Err(invalid(format!("`{name}` needs room for {needed} numbers, not {room}")));
    }
    for (&id, own) in ids.iter().zip(out.chunks_exact_mut(width)) {
        let parts = world.get(id).and_then(|being| being.parts(meaning)).unwrap_or([f32::NAN; 3]);
        own.copy_from_slice(&parts[..width]);
    }
    Ok(())
}

impl<'a> Being<'a> {
    /// The names of its fields that live in the world, derived ones too.
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        let all = self.world.rules.fields.iter().zip(&self.world.kind(self.row).fields);
        let own = all.filter(|(field, rule)| rule.is_some() && !field.in_view);
        own.map(|(field, _)| field.name.as_str())
    }

    /// A numeric field or a built-in number such as `speed`, in base units.
    pub fn number(self, field: impl FieldKey) -> Option<f64> {
        let (value, of) = self.single(field.meaning(&self.world.rules))?;
        (matches!(of, Type::Number(_)) && !value.is_none()).then(|| value.raw())
    }

    /// One of its [`fields`](Self::fields) or a built-in property, as a person would read it.
    /// Numbers are rounded, and the wording may differ in a later release.
    pub fn describe(self, field: impl FieldKey) -> Option<String> {
        let (Self { world, row }, meaning) = (self, field.meaning(&self.world.rules));
        if let Some((id, field)) = self.list(meaning) {
            return Some(world.describe_all(world.list(row, id), &field.of));
        }
        Some(match (self.single(meaning), meaning.built_in) {
            (Some((value, of)), _) => world.describe(value, &of),
            (None, Some(BuiltIn::Id)) => self.id().number().to_string(),
            (None, Some(BuiltIn::Name)) => self.name(),
            _ => return None,
        })
    }

    /// One of its [`fields`](Self::fields), exactly, in the form that [`Input::set`](super::Input::set)
    /// takes. A list leaves out those who have gone. It also reads `id`, `name`, `intent.velocity` and
    /// the built-in properties of formulas, such as `holding`. `World::field` says why a name gives nothing.
    pub fn value(self, field: impl FieldKey) -> Option<Argument> {
        self.value_of(field.meaning(&self.world.rules))
    }

    /// The being or thing that a field, `holding` or `holder` refers to, if it is still there.
    pub fn reference(self, field: impl FieldKey) -> Option<Self> {
        let (value, of) = self.single(field.meaning(&self.world.rules))?;
        self.world.get(value.id().filter(|_| matches!(of, Type::Being(_)))?)
    }

    fn value_of(self, meaning: Meaning) -> Option<Argument> {
        let Self { world, row } = self;
        if let Some((id, field)) = self.list(meaning) {
            let items = world.list(row, id).iter().map(|&it| world.argument_of(it, &field.of));
            return Some(Argument::List(items.filter(|item| *item != Argument::None).collect()));
        }
        Some(match (meaning.built_in, self.single(meaning)) {
            (Some(BuiltIn::Vector(read)), _) => read(self).into(),
            (_, Some((value, of))) => world.argument_of(value, &of),
            (Some(BuiltIn::Id), None) => self.id().into(),
            (Some(BuiltIn::Name), None) => self.name().into(),
            _ => return None,
        })
    }

    /// A number or a switch is the first of them.
    #[inline]
    fn parts(self, meaning: Meaning) -> Option<[f32; 3]> {
        if let Some(BuiltIn::Vector(read)) = meaning.built_in {
            return Some(read(self));
        }
        match self.single(meaning).filter(|it| !it.0.is_none())? {
            (value, Type::Vector(_)) => {
                value.point().map(|it| self.world.spatial(it.at, it.height.unwrap_or(0.0)))
            }
            (value, Type::Truth) => Some([value.truth().into(); 3]),
            (value, _) => Some([value.single(); 3]),
        }
    }

    fn own_field(self, meaning: Meaning) -> Option<(FieldId, &'a Field)> {
        let id = meaning.field?;
        self.world.kind(self.row).fields[id.index()].as_ref()?;
        Some((id, &self.world.rules.fields[id.index()]))
    }

    fn list(self, meaning: Meaning) -> Option<(FieldId, &'a Field)> {
        self.own_field(meaning).filter(|(_, field)| field.most.is_some())
    }

    /// A field that is no list, or a property.
    fn single(self, meaning: Meaning) -> Option<(Value, Type)> {
        let scope = self.world.scope(self.row);
        if let Some((id, field)) = self.own_field(meaning) {
            return field.most.is_none().then(|| (scope.field(self.row, id), field.of.clone()));
        }
        let property = meaning.property?;
        let value = match property {
            Property::Activity if self.activity().is_none() => Value::NONE,
            _ => read_property(self.world, self.row, property),
        };
        Some((value, property_type(property)))
    }
}
