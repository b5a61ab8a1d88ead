//! Reads a being's fields and built-in properties by name, for a host.

use super::{Argument, Being, Field, Refusal, World};
use liveling_formula::{
    Expr, FieldId, Id, PROPERTIES, Property, Type, Value, property_type, suggestion,
};

/// What a host can read of anyone, besides the properties that a formula can.
const IDENTITY: [&str; 2] = ["id", "name"];

/// As [`Being::value`], but it tells a name that is misspelt from a value that is missing.
/// That is [`Argument::None`], as when the being has gone or only other kinds have the field.
///
/// # Errors
///
/// If nobody in this world could have a value of that name.
pub fn field(world: &World, id: Id, name: &str) -> Result<Argument, Refusal> {
    let fields = || world.rules.fields.iter().filter(|field| !field.in_view);
    let built_in = PROPERTIES.map(|property| property.0).into_iter().chain(IDENTITY);
    let known = fields().map(|field| field.name.as_str()).chain(built_in);
    if known.clone().any(|known| known == name) {
        return Ok(world.get(id).and_then(|being| being.value(name)).into());
    }
    let record = format!("{name}.");
    Err(Refusal(if world.rules.field_named(name).is_some() {
        format!("`{name}` lives in the view, so the world does not have it")
    } else if let Some(part) = fields().find(|field| field.name.starts_with(&record)) {
        format!("`{name}` is a record, with parts such as `{}`", part.name)
    } else {
        format!("there is no field `{name}`{}", suggestion(name, known))
    }))
}

impl<'a> Being<'a> {
    /// The names of its fields that live in the world, derived ones too.
    pub fn fields(self) -> impl Iterator<Item = &'a str> {
        let all = self.world.rules.fields.iter().zip(&self.world.kind(self.row).fields);
        let own = all.filter(|(field, rule)| rule.is_some() && !field.in_view);
        own.map(|(field, _)| field.name.as_str())
    }

    /// A numeric field or a built-in number such as `speed`, in base units.
    pub fn number(self, field: &str) -> Option<f64> {
        let (value, _) = self.single(field).filter(|(_, of)| matches!(of, Type::Number(_)))?;
        (!value.is_none()).then(|| value.raw())
    }

    /// One of its [`fields`](Self::fields) or a built-in property, as a person would read it.
    /// Numbers are rounded, and the wording may differ in a later release.
    pub fn describe(self, name: &str) -> Option<String> {
        let Self { world, row } = self;
        if let Some((id, field)) = self.list(name) {
            return Some(world.describe_all(world.list(row, id), &field.of));
        }
        match self.single(name) {
            Some((value, of)) => Some(world.describe(value, &of)),
            None if name == "id" => Some(self.id().number().to_string()),
            None => (name == "name").then(|| self.name()),
        }
    }

    /// One of its [`fields`](Self::fields), exactly, in the form that [`Input::set`](super::Input::set)
    /// takes. A list leaves out those who have gone. It also reads `id`, `name` and the built-in
    /// properties of formulas, such as `holding`. [`World::field`] says why a name gives nothing.
    pub fn value(self, name: &str) -> Option<Argument> {
        let Self { world, row } = self;
        if let Some((id, field)) = self.list(name) {
            let items = world.list(row, id).iter().map(|&it| world.argument_of(it, &field.of));
            return Some(Argument::List(items.filter(|item| *item != Argument::None).collect()));
        }
        Some(match (name, self.single(name)) {
            // A formula's vectors have no height.
            ("position", _) => self.position().into(),
            ("velocity", _) => self.velocity().into(),
            (_, Some((value, of))) => world.argument_of(value, &of),
            ("id", None) => self.id().into(),
            ("name", None) => self.name().into(),
            (_, None) => return None,
        })
    }

    /// The being or thing that a field, `holding` or `holder` refers to, if it is still there.
    pub fn reference(self, field: &str) -> Option<Self> {
        let (value, _) = self.single(field).filter(|(_, of)| matches!(of, Type::Being(_)))?;
        self.world.get(value.id()?)
    }

    fn own_field(self, name: &str) -> Option<(FieldId, &'a Field)> {
        let id = self.world.rules.field_named(name)?;
        let field = &self.world.rules.fields[id.index()];
        let has_it = self.world.kind(self.row).fields[id.index()].is_some();
        (has_it && !field.in_view).then_some((id, field))
    }

    fn list(self, name: &str) -> Option<(FieldId, &'a Field)> {
        self.own_field(name).filter(|(_, field)| field.most.is_some())
    }

    /// A field that is no list, or a property.
    fn single(self, name: &str) -> Option<(Value, Type)> {
        let scope = self.world.scope(self.row);
        if let Some((id, field)) = self.own_field(name) {
            return field.most.is_none().then(|| (scope.field(self.row, id), field.of.clone()));
        }
        let &(_, property) = PROPERTIES.iter().find(|property| property.0 == name)?;
        let value = match property {
            Property::Activity if self.activity().is_none() => Value::NONE,
            _ => scope.eval(&Expr::Property(Box::new(Expr::Me), property)),
        };
        Some((value, property_type(property)))
    }
}
