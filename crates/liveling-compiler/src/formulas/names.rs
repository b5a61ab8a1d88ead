//! What the names in a formula mean.
//!
//! A name is looked up among the bindings, then `self`'s fields and properties, the dials, the
//! world's own words, and last the placed beings.

use super::checker::{Checker, Typed};
use super::context::Meaning;
use super::inventory::INVENTORY;
use crate::tables::ground::markers;
use crate::tables::{behaviours, bonds, field_types};
use liveling_formula::{
    Ast, Calendar, Dims, Expr, FieldId, Form, Global, Group, KindId, KindSet, PROPERTIES, Property,
    Type, property_type, suggestion,
};
use serde_json::Value as Json;

const GLOBALS: [(&str, Global, Type); 9] = [
    ("time", Global::Time, Type::TIME),
    ("date", Global::Date, Type::Date),
    ("time_of_day", Global::Local(Calendar::TimeOfDay), Type::TIME),
    ("time_of_year", Global::Local(Calendar::TimeOfYear), Type::PLAIN),
    ("month", Global::Local(Calendar::Month), Type::PLAIN),
    ("weekday", Global::Local(Calendar::Weekday), Type::PLAIN),
    ("away", Global::Away, Type::Truth),
    ("centre", Global::Centre, Type::POINT),
    ("extent", Global::Extent, Type::POINT),
];

/// Words that an author may expect anywhere, each with where it belongs or what to write for it.
const ELSEWHERE: [(&str, &str); 8] = [
    ("listener", "a line has one if a `say` of its topic gives `to`, or if it is an `answer`"),
    ("about", "a line has one if it `recalls` a memory, or if a `say` of its topic gives it"),
    ("index", "it is known only at birth, so keep it in a field"),
    ("target", "an activity has one if it gives its `target`, or if a kind offers it"),
    ("partner", "only the members of a scene have one"),
    ("seat", "an activity has one if it or its offer has a `capacity`"),
    ("it", "only a search has one, as in `any(hens, where: it.hungry)`"),
    ("name", "a sentence names a being by itself, as in \"{self} eats.\""),
];

pub(crate) enum Named {
    Value(Typed),
    /// With the type of its members.
    Group(Group, Type),
}

/// Splits `a.b.c` into what it starts with and the names after that.
fn path(mut ast: &Ast) -> (&Ast, Vec<&str>) {
    let mut names = Vec::new();
    while let Form::Member(inner, name) = &ast.form {
        names.insert(0, name.as_str());
        ast = inner;
    }
    (ast, names)
}

impl Checker<'_, '_> {
    pub(crate) fn value_named(&mut self, ast: &Ast, hint: &Type) -> Typed {
        match self.named(ast, hint) {
            Named::Value(typed) => typed,
            Named::Group(..) => {
                self.fail(ast, "this is a group: pick from it, as with `nearest(…)` or `one_of(…)`")
            }
        }
    }

    /// The kinds that a name or a list of names stands for, if that is what it is.
    pub(crate) fn kinds_named(&self, ast: &Ast) -> Option<KindSet> {
        match &ast.form {
            Form::Name(name)
                if self
                    .context
                    .binding(name)
                    .is_none_or(|b| matches!(b.meaning, Meaning::Value(_))) =>
            {
                self.reader.kind_named(name).map(|kind| self.reader.kind_defs[kind.index()].family)
            }
            Form::List(items) if !items.is_empty() => items
                .iter()
                .try_fold(KindSet::EMPTY, |all, item| Some(all | self.kinds_named(item)?)),
            _ => None,
        }
    }

    /// A group if it can be one, and otherwise a value.
    pub(crate) fn group_or_value(&mut self, ast: &Ast, hint: &Type) -> Named {
        match (self.kinds_named(ast), &ast.form) {
            (Some(kinds), _) => Named::Group(Group::Kinds(kinds), Type::Being(kinds)),
            (None, Form::Name(_) | Form::Member(..)) => self.named(ast, hint),
            (None, _) => Named::Value(self.check(ast, hint)),
        }
    }

    pub(crate) fn group(&mut self, ast: &Ast) -> Option<(Group, Type)> {
        match self.group_or_value(ast, &Type::Any) {
            Named::Group(group, of) => return Some((group, of)),
            Named::Value(Typed { of: Type::Any, .. }) => {}
            Named::Value(_) => drop(self.fail(ast, "expected a group: a kind, a role or a list")),
        }
        None
    }

    pub(crate) fn named(&mut self, ast: &Ast, hint: &Type) -> Named {
        let (start, mut names) = path(ast);
        let mut found = match (&start.form, hint) {
            (Form::Name(word), Type::Choice(words)) if names.is_empty() && words.contains(word) => {
                Named::Value(Typed::new(Expr::constant(self.reader.symbol(word)), hint.clone()))
            }
            (Form::Name(name), _) if self.context.binding(name).is_none() && self.is_own(name) => {
                names.insert(0, name);
                Named::Value(Typed::new(Expr::Me, Type::Being(self.context.me)))
            }
            (Form::Name(name), _)
                if self.context.binding(name).is_none()
                    && let Some(&entry) = names.first()
                    && let Some(entry) = self.catalogued(ast, name, entry) =>
            {
                names.remove(0);
                Named::Value(entry)
            }
            (Form::Name(name), _) if let Some(world) = self.keeper_of(name) => {
                names.insert(0, name);
                Named::Value(Typed::new(Expr::Placed(world), Type::Being(KindSet::of(world))))
            }
            (Form::Name(name), _) if !names.is_empty() && self.is_level(name) => {
                Named::Value(self.marker(ast, &mut names))
            }
            (Form::Name(name), _) => self.word(start, name, hint),
            (Form::Call(name, arguments), _)
                if ["bond", "recall"].contains(&&**name) && !names.is_empty() =>
            {
                Named::Value(self.relation(ast, name, arguments, Some(names.remove(0))))
            }
            _ => Named::Value(self.check(start, &Type::Any)),
        };
        let mut names = &names[..];
        while !names.is_empty() {
            let Named::Value(owner) = found else {
                return Named::Value(
                    self.fail(ast, "a group has no fields: pick from it, as with `nearest(…)`"),
                );
            };
            (found, names) = self.member(ast, owner, names);
        }
        found
    }

    /// Whether a name stands for the level, which it does only if the world has not taken it.
    fn is_level(&self, name: &str) -> bool {
        let rules = &self.reader.rules;
        let mut taken = rules
            .dials
            .iter()
            .map(|dial| &dial.name)
            .chain(rules.areas.iter().map(|area| &area.name));
        name == "level"
            && self.context.binding(name).is_none()
            && self.reader.kind_named(name).is_none()
            && !taken.any(|it| it == name)
    }

    /// `level.NODE`, with its `facing` or one of its extras. It takes the names that it reads.
    fn marker(&mut self, ast: &Ast, names: &mut Vec<&str>) -> Typed {
        let Some(markers) = self.reader.markers.clone() else {
            return self.fail(
                ast,
                "`level` needs a ground that has one, as in `ground.level = \"inn.glb\"`",
            );
        };
        let marker = match markers.find(names.remove(0)) {
            Ok(marker) => marker,
            Err(why) => return self.fail(ast, why),
        };
        let Some(name) = names.first().copied().filter(|name| !["x", "y", "z"].contains(name))
        else {
            return Typed::new(markers::point(marker.position), Type::POINT);
        };
        names.remove(0);
        match marker.extras.get(name) {
            _ if name == "facing" => {
                Typed::new(Expr::constant(marker.facing), Type::Vector(Dims::PLAIN))
            }
            Some(Json::Number(number)) => {
                Typed::new(Expr::constant(number.as_f64().unwrap_or(0.0)), Type::PLAIN)
            }
            Some(Json::Bool(on)) => Typed::new(Expr::constant(*on), Type::Truth),
            Some(Json::String(text)) => {
                Typed::new(Expr::constant(self.reader.symbol(text)), Type::Text)
            }
            _ => {
                let known = marker
                    .extras
                    .iter()
                    .filter(|it| !it.1.is_array() && !it.1.is_object())
                    .map(|it| it.0.as_str());
                let hint = suggestion(name, known.chain(["facing", "x", "y", "z"]));
                self.fail(
                    ast,
                    format!(
                        "the node `{}` has no number, switch or text called `{name}`{hint}",
                        marker.name
                    ),
                )
            }
        }
    }

    /// The names of the fields that any of these kinds has.
    fn field_names(&self, kinds: KindSet) -> impl Iterator<Item = &str> {
        self.reader
            .fields
            .iter()
            .filter(move |field| field.owners.overlaps(kinds))
            .map(|field| field.name.as_str())
    }

    fn has_field(&self, kinds: KindSet, name: &str) -> bool {
        self.field_names(kinds).any(|field| field.split('.').next() == Some(name))
    }

    /// The thing that holds the world's own fields, if this name stands for one of those.
    fn keeper_of(&self, name: &str) -> Option<KindId> {
        let world = self.reader.keeper_of_fields()?;
        (self.context.binding(name).is_none() && self.has_field(KindSet::of(world), name))
            .then_some(world)
    }

    pub(crate) fn is_own(&self, name: &str) -> bool {
        // Where `self` may be anything, it is still not taken for the world.
        let me = self.context.me.without(self.reader.keeper_of_fields().into_iter().collect());
        self.has_field(me, name)
            || name == INVENTORY && self.reader.kinds_with(INVENTORY).overlaps(me)
            || (!me.is_empty() && PROPERTIES.iter().any(|property| property.0 == name))
    }

    fn word(&mut self, ast: &Ast, name: &str, hint: &Type) -> Named {
        let value = |expr, of| Named::Value(Typed::new(expr, of));
        let (me, rules) = (self.context.me, &self.reader.rules);
        if let Some(binding) = self.context.binding(name).cloned() {
            return match binding.meaning {
                Meaning::Value(expr) => value(expr, binding.of),
                Meaning::Group(group) => Named::Group(group, binding.of),
            };
        }
        if let Some(index) = rules.dials.iter().position(|dial| dial.name == name) {
            return value(Expr::Dial(index as u16), rules.dials[index].of.clone());
        }
        if let Some(index) = rules.areas.iter().position(|area| area.name == name) {
            return Named::Group(Group::Area(index), Type::POINT);
        }
        if let Some((_, global, of)) = GLOBALS.into_iter().find(|global| global.0 == name) {
            return value(Expr::Global(global), of);
        }
        if let Some((kind, design)) =
            self.reader.kind_named(name).map(|kind| (kind, &self.reader.kind_defs[kind.index()]))
        {
            let of = Type::Being(design.family);
            return if design.placed {
                value(Expr::Placed(kind), of)
            } else {
                Named::Group(Group::Kinds(design.family), of)
            };
        }
        match name {
            "true" | "false" => value(Expr::constant(name == "true"), Type::Truth),
            "known" if !me.is_empty() => {
                Named::Group(Group::Known, Type::Being(self.reader.every_kind()))
            }
            "season" => Named::Value(self.season()),
            "none" => Named::Value(Typed::NONE),
            "self" if !me.is_empty() => value(Expr::Me, Type::Being(me)),
            _ if let Some(index) = self.reader.roster.by_key(name) => {
                let kind = rules.individuals[index as usize].kind;
                value(Expr::Individual(index), Type::Being(KindSet::of(kind)))
            }
            _ => Named::Value(self.fail(ast, self.unknown(name, hint))),
        }
    }

    /// By the month, as in the northern hemisphere.
    fn season(&mut self) -> Typed {
        let words = ["winter", "spring", "summer", "autumn"];
        let [mut season, later @ ..] = words.map(|word| Expr::constant(self.reader.symbol(word)));
        for (word, place) in later.into_iter().zip(1..) {
            let is = Expr::binary(
                |month, place| (month.raw() as u8 / 3 == place.raw() as u8).into(),
                Expr::Global(Global::Local(Calendar::Month)),
                Expr::constant(f64::from(place)),
            );
            season = Expr::If(Box::new([is, word, season]));
        }
        Typed::new(season, Type::Choice(words.map(String::from).into()))
    }

    fn unknown(&self, name: &str, hint: &Type) -> String {
        let (me, reader) = (self.context.me, &self.reader);
        let owner = reader
            .fields
            .iter()
            .find(|field| field.name == name)
            .and_then(|field| field.owners.iter().next());
        if me.is_empty()
            && (name == "self" || owner.is_some() || PROPERTIES.iter().any(|p| p.0 == name))
        {
            return format!("`{name}` needs a being to ask about, and here there is no `self`");
        }
        if let Some((owner, own)) = owner.zip(me.iter().next()) {
            let [owner, own] = [owner, own].map(|kind| &reader.kind_defs[kind.index()].key);
            return format!("`{name}` is a field of `{owner}`, but here `self` is a `{own}`");
        }
        if !reader.topics.is_empty() && bonds::details(Type::Any).iter().any(|it| it.0 == name) {
            return format!(
                "nothing here is called `{name}`: a line has it if it `recalls` a memory"
            );
        }
        if let Some((_, why)) = ELSEWHERE.iter().find(|word| word.0 == name) {
            return format!("nothing here is called `{name}`: {why}");
        }
        let choices = if let Type::Choice(words) = hint { &words[..] } else { &[] };
        let known = (choices.iter().map(String::as_str))
            .chain(self.context.bindings.iter().map(|binding| binding.name.as_str()))
            .chain(self.field_names(me))
            .chain(reader.rules.dials.iter().map(|dial| dial.name.as_str()))
            .chain(reader.rules.areas.iter().map(|area| area.name.as_str()))
            .chain(reader.kind_names())
            .chain(reader.rules.individuals.iter().map(|it| it.key.as_str()))
            .chain(self.field_names(reader.keeper_of_fields().into_iter().collect()))
            .chain(PROPERTIES.map(|property| property.0))
            .chain(GLOBALS.map(|global| global.0))
            .chain(["self", "known", "season", "none", "true", "false"]);
        match suggestion(name, known) {
            near if near.ends_with('?') => format!("nothing is called `{name}`{near}"),
            _ if *hint == Type::Text => format!(
                "nothing is called `{name}`: text goes in single quotes, as in \"'{name}'\""
            ),
            _ if *hint == Type::Colour => {
                format!("nothing is called `{name}`: a colour is written `#rgb` or `#rrggbb`")
            }
            _ if choices.is_empty() => format!("nothing is called `{name}`"),
            _ => format!("nothing is called `{name}`: expected {}", self.name_of(hint)),
        }
    }

    fn no_field(&self, name: &str, kinds: KindSet) -> String {
        let record = format!("{name}.");
        match self.field_names(kinds).find(|field| field.starts_with(&record)) {
            Some(part) => format!("`{name}` is a record, with parts such as `{part}`"),
            None => {
                let known = self.field_names(kinds).chain(PROPERTIES.map(|p| p.0));
                format!("there is no field `{name}`{}", suggestion(name, known))
            }
        }
    }

    /// Reads the first of `names`, or several for a field of a record. Gives those left over.
    fn member<'n>(
        &mut self,
        ast: &Ast,
        owner: Typed,
        names: &'n [&'n str],
    ) -> (Named, &'n [&'n str]) {
        let (name, rest) = (names[0], &names[1..]);
        let second = if self.reader.rules.flat { "y" } else { "z" };
        let typed = match owner.of {
            Type::Any => Typed::NONE,
            Type::Vector(dims) if name == "x" => Typed::new(
                Expr::call(|v| v[0].vector().map(|v| v.x).into(), vec![owner.expr]),
                Type::Number(dims),
            ),
            Type::Vector(dims) if name == second => Typed::new(
                Expr::call(|v| v[0].vector().map(|v| v.y).into(), vec![owner.expr]),
                Type::Number(dims),
            ),
            Type::Vector(_) if name == "y" && self.reader.rules.level.is_some() => Typed::new(
                Expr::call(|v| v[0].point().and_then(|v| v.height).into(), vec![owner.expr]),
                Type::LENGTH,
            ),
            Type::Vector(_) => {
                let parts = if self.reader.rules.level.is_some() { "`x`, `y`" } else { "`x`" };
                self.fail(
                    ast,
                    format!("a point has the parts {parts} and `{second}`, and no `{name}`"),
                )
            }
            Type::Being(kinds) => {
                for count in (1..=names.len()).rev() {
                    if let Some(field) =
                        field_types::field_named(self.reader, &names[..count].join("."))
                    {
                        return (self.field(ast, owner.expr, kinds, field), &names[count..]);
                    }
                }
                if name == INVENTORY && self.reader.kinds_with(INVENTORY).overlaps(kinds) {
                    let anyone = Type::Being(self.reader.every_kind());
                    return (Named::Group(Group::Inventory(owner.expr), anyone), rest);
                }
                let Some(&(_, property)) = PROPERTIES.iter().find(|property| property.0 == name)
                else {
                    return (
                        Named::Value(self.fail(ast, self.no_field(&names.join("."), kinds))),
                        &[],
                    );
                };
                Typed::new(
                    Expr::Property(Box::new(owner.expr), property),
                    self.property_type(property),
                )
            }
            Type::Choice(ref words) => self.fact(ast, owner.expr, words, name),
            ref other => self.fail(ast, format!("{} has no `{name}`", self.name_of(other))),
        };
        (Named::Value(typed), rest)
    }

    /// `self` must have the field whatever its kind. Of anyone else it is enough that they might.
    fn field(&mut self, ast: &Ast, owner: Expr, kinds: KindSet, field: FieldId) -> Named {
        let (of, in_view) = field_types::field_type(self.reader, field);
        let declared = &self.reader.fields[field.index()];
        let (name, list) = (declared.name.clone(), declared.most.is_some());
        let strict = matches!(owner, Expr::Me) && !self.context.lenient;
        let lacking = kinds.without(declared.owners).iter().next();
        if let Some(kind) = lacking.filter(|_| strict || !kinds.overlaps(declared.owners)) {
            let fix = if strict && kinds.overlaps(declared.owners) {
                ": narrow this down with `who`"
            } else {
                ""
            };
            let kind = &self.reader.kind_defs[kind.index()].key;
            return Named::Value(self.fail(ast, format!("a `{kind}` has no field `{name}`{fix}")));
        }
        if in_view && !self.context.view {
            return Named::Value(self.fail(
                ast,
                format!("`{name}` lives in the view, so the world's rules cannot read it"),
            ));
        }
        match list {
            true => Named::Group(Group::List(owner, field), of),
            false => Named::Value(Typed::new(Expr::Field(Box::new(owner), field), of)),
        }
    }

    pub(super) fn property_type(&self, property: Property) -> Type {
        let reader = &self.reader;
        match property {
            Property::Activity | Property::Scheduled => behaviours::any_behaviour(reader),
            Property::Kind => Type::Choice(
                reader
                    .kind_defs
                    .iter()
                    .filter(|design| !design.placed)
                    .map(|d| d.key.clone())
                    .collect(),
            ),
            Property::Itself | Property::Holding | Property::Holder => {
                Type::Being(reader.every_kind())
            }
            _ => property_type(property),
        }
    }
}
