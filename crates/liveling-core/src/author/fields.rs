//! Reads a kind's `fields` and `derive`.

use super::context::{Context, POSITIVE};
use super::field_types::Spec;
use super::reader::{Reader, Table};
use super::tree::{FIELD_KEYS, Node};
use crate::formula::{Dims, Expr, Symbol, Type, Value};
use crate::world::{Field, FieldId, FieldRule, KindId, KindSet, Nature};

impl Reader<'_> {
    /// Settles every field's type, in the order written.
    pub(super) fn type_fields(&mut self) {
        for id in (0..self.fields.len()).map(|index| FieldId(index as u16)) {
            let (of, in_view) = self.field_type(id);
            let (name, most) = (self.fields[id.index()].name.clone(), self.fields[id.index()].most);
            if name == "name" && (of != Type::Text || most.is_some()) {
                self.fail(
                    self.fields[id.index()].place,
                    "the field `name` is what a being is called, so it is one text",
                );
            }
            let ended = if of == Type::Handle {
                self.symbol(&format!("{name} ended"))
            } else {
                Symbol::EMPTY
            };
            self.usage.emitted.extend(Some(ended).filter(|&ended| ended != Symbol::EMPTY));
            self.rules.fields.push(Field {
                name,
                of,
                most,
                in_view,
                plain: false,
                changes: false,
                width: 0,
                ended,
            });
        }
    }

    pub(super) fn field_rules(&mut self, kind: KindId) -> Vec<Option<FieldRule>> {
        let count = self.fields.len();
        let rule = |index: usize| {
            let spec = *self.fields[index].specs.iter().find(|spec| spec.kind == kind)?;
            Some(self.field_rule(FieldId(index as u16), spec))
        };
        (0..count).map(rule).collect()
    }

    fn field_rule(&mut self, id: FieldId, spec: Spec) -> FieldRule {
        let (of, in_view) = self.field_type(id);
        let context = Context { view: in_view, ..Context::of(KindSet::of(spec.kind)) };
        if spec.derived {
            let formula = self.derived(spec.node, &context, &of);
            return FieldRule {
                start: Vec::new(),
                nature: Nature::Derived(formula),
                range: None,
                whole: false,
                optional: true,
                drift: None,
            };
        }
        let table = self.table(spec.node, FIELD_KEYS);
        let (name, list) = (self.fields[id.index()].name.clone(), self.fields[id.index()].most);
        let stated = table.get("type").map(|node| (self.type_named(node), node));
        if let Some((_, node)) = stated.as_ref().filter(|(stated, _)| stated.of.join(&of).is_none())
        {
            let (first, of) =
                (self.log.cite(self.fields[id.index()].place), of.name(self.rules.flat));
            self.fail(
                node.place,
                format!("a field has one type in every kind, and `{name}` is {of} at {first}"),
            );
        }
        let lives = table
            .get("lives")
            .and_then(|node| self.choice(node, "home for a field", &["world", "view"]));
        if (lives == Some(1)) != in_view {
            self.fail(
                spec.node.place,
                format!("`{name}` lives in the view for another kind, so it must here too"),
            );
        }

        let range = table.get("range").and_then(|node| self.range(node, &of));
        let range = range
            .or(stated.as_ref().and_then(|stated| stated.0.range))
            .filter(|_| matches!(of, Type::Number(_)));
        let whole = stated.is_some_and(|stated| stated.0.whole) && of == Type::PLAIN;
        let optional =
            self.switch(table.get("optional")) || matches!(of, Type::Being(_) | Type::Handle);
        let birth = self.birth_context(spec.kind, id);
        let start = match (table.get("value"), table.get("roll"), &of) {
            (Some(value), ..) => {
                let values =
                    if list.is_some() { value.items() } else { std::slice::from_ref(value) };
                if list.is_some_and(|most| values.len() > most) {
                    self.fail(
                        value.place,
                        format!("this is more than the list's {} items", list.unwrap_or(0)),
                    );
                }
                let start = |(value, index): (&Node, u64)| {
                    let birth = Context {
                        roll: birth.roll.map(|roll| roll.wrapping_add(index)),
                        ..birth.clone()
                    };
                    match (&of, range) {
                        (Type::Number(dims), Some(range)) => {
                            self.measure(value, &birth, *dims, range)
                        }
                        // Most often it has no type because it was meant as text.
                        (Type::Any, _) => self.typed(value, &birth, &Type::Text).expr,
                        _ => self.formula(value, &birth, &of),
                    }
                };
                values.iter().zip(0..).map(start).collect()
            }
            (_, Some(roll), _) => vec![self.weighted(roll, &birth, &of)],
            _ if list.is_some() => Vec::new(),
            (.., Type::Choice(words)) if !optional => vec![Expr::constant(self.symbol(&words[0]))],
            _ => vec![Expr::Const(Value::NONE)],
        };
        let nature = self.nature(table, &context, &of);
        let drift = table.get("drift").filter(|drift| !drift.is_off()).and_then(|drift| {
            match (&of, &nature, list) {
                (Type::Number(dims), Nature::Stored, None) => self.number(drift, *dims, POSITIVE),
                _ => {
                    self.fail(drift.place, "only a single number that steps set can `drift`");
                    None
                }
            }
        });
        FieldRule { start, nature, range, whole, optional, drift }
    }

    /// A table of choices and their weights.
    fn weighted(&mut self, node: &Node, birth: &Context, of: &Type) -> Expr {
        let mut options = Vec::new();
        for entry in self.named(Some(node)) {
            if !matches!(of, Type::Choice(words) if words.contains(&entry.key)) && *of != Type::Text
            {
                self.fail(entry.place, format!("expected {}", of.name(self.rules.flat)));
            }
            let weight = self.number(&entry.node, Dims::PLAIN, POSITIVE).unwrap_or(1.0);
            options.push((weight, Expr::constant(self.symbol(&entry.key))));
        }
        if !options.iter().any(|option| option.0 > 0.0) {
            self.fail(node.place, "a table of rolls needs a choice with a weight above 0");
        }
        Expr::Pick(birth.roll.unwrap_or(0), options.into())
    }

    fn nature(&mut self, table: Table, context: &Context, of: &Type) -> Nature {
        let mut movers = table
            .0
            .entries()
            .iter()
            .filter(|entry| ["rate", "spring", "chase"].contains(&entry.key.as_str()));
        let Some(mover) = movers.find(|mover| !mover.node.is_off()) else { return Nature::Stored };
        if let Some(other) = movers.find(|other| !other.node.is_off()) {
            self.fail(
                other.place,
                format!("a field has either a `{}` or a `{}`", mover.key, other.key),
            );
        }
        let (Type::Number(dims), None) = (of, table.get("list")) else {
            if *of != Type::Any {
                self.fail(mover.place, format!("only a single number can have a `{}`", mover.key));
            }
            return Nature::Stored;
        };
        match mover.key.as_str() {
            "rate" if context.view => {
                self.fail(mover.place, "a field that lives in the view cannot have a `rate`");
                Nature::Stored
            }
            "rate" => Nature::Rising(self.formula(
                &mover.node,
                context,
                &Type::Number(dims.times(Dims::TIME, -1)),
            )),
            key => Nature::Following(self.follower(key, &mover.node, context, of)),
        }
    }
}
