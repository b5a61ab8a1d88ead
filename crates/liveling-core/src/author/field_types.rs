//! Finds every field's name, and works out its type when a formula first needs it.

use super::context::Context;
use super::mistake::{Place, suggestion};
use super::names::PROPERTIES;
use super::reader::Reader;
use super::tree::{Entry, Item, Node};
use crate::formula::{Dice, Dims, Expr, Group, Type};
use crate::world::{FieldId, KindId, KindSet};

const MOST_FIELDS: usize = 1000;
/// How many fields may each wait on the type of the next.
const LONGEST_WAIT: usize = 12;
const LONGEST_LIST: f64 = 256.0;

/// One kind's declaration of a field.
#[derive(Clone, Copy)]
pub(super) struct Spec<'t> {
    pub kind: KindId,
    /// A table of [`super::tree::FIELD_KEYS`], or for `derive` the formula.
    pub node: &'t Node,
    pub derived: bool,
}

#[derive(Clone)]
enum Progress {
    Waiting,
    Working,
    /// The type, and whether it lives in the view.
    Known(Type, bool),
}

pub(super) struct Declared<'t> {
    pub name: String,
    pub place: Place,
    pub owners: KindSet,
    pub specs: Vec<Spec<'t>>,
    /// The most items, if it is a list.
    pub most: Option<usize>,
    progress: Progress,
}

/// What a `type` says, beyond the type itself.
pub(super) struct Stated {
    pub of: Type,
    pub range: Option<[f64; 2]>,
    pub whole: bool,
}

impl<'t> Reader<'t> {
    pub(super) fn name_fields(&mut self) {
        for (design, index) in self.designs.iter().zip(0..) {
            for (section, derived) in [("fields", false), ("derive", true)] {
                let node = design.node.get(section);
                for entry in self.named(node) {
                    self.name_field(KindId(index), "", entry, derived);
                }
            }
        }
    }

    fn name_field(&mut self, kind: KindId, record: &str, entry: &'t Entry, derived: bool) {
        let name = format!("{record}{}", entry.key);
        if if derived { entry.node.is_table() } else { entry.node.is_record() } {
            for part in self.named(Some(&entry.node)) {
                self.name_field(kind, &format!("{name}."), part, derived);
            }
            return;
        }
        if PROPERTIES.iter().any(|property| property.0 == name) {
            return self.fail(
                entry.place,
                format!("every being already has `{name}`, so it cannot be a field"),
            );
        }
        let index = self.field_named(&name).map_or(self.fields.len(), FieldId::index);
        if index == MOST_FIELDS {
            return self.fail(entry.place, format!("a world has at most {MOST_FIELDS} fields"));
        }
        let most = entry.node.get("list").and_then(|most| self.whole(most, [1.0, LONGEST_LIST]));
        if index == self.fields.len() {
            let (owners, specs, progress) = (KindSet::EMPTY, Vec::new(), Progress::Waiting);
            self.fields.push(Declared {
                name: name.clone(),
                place: entry.place,
                owners,
                specs,
                most,
                progress,
            });
        }
        let field = &mut self.fields[index];
        if field.owners.contains(kind) {
            return self.fail(entry.place, format!("`{name}` is both a field and derived"));
        }
        field.owners = field.owners | KindSet::of(kind);
        field.specs.push(Spec { kind, node: &entry.node, derived });
        if field.most != most {
            let first = self.log.cite(self.fields[index].place);
            self.fail(entry.place, format!("`{name}` must have the same `list` as at {first}"));
        }
    }

    pub(super) fn field_named(&self, name: &str) -> Option<FieldId> {
        self.fields.iter().position(|field| field.name == name).map(|index| FieldId(index as u16))
    }

    /// Its type, and whether it lives in the view. Any type, if it depends on itself.
    pub(super) fn field_type(&mut self, id: FieldId) -> (Type, bool) {
        match self.fields[id.index()].progress.clone() {
            Progress::Known(of, in_view) => return (of, in_view),
            Progress::Waiting
                if self
                    .fields
                    .iter()
                    .filter(|f| matches!(f.progress, Progress::Working))
                    .count()
                    < LONGEST_WAIT => {}
            _ => return (Type::Any, false),
        }
        self.fields[id.index()].progress = Progress::Working;
        let mute = self.log.mute();
        let specs = self.fields[id.index()].specs.clone();
        let lives_in_view =
            |spec: &Spec| spec.node.get("lives").and_then(Node::text) == Some("view");
        let mut in_view = specs.iter().any(lives_in_view);
        let stated: Vec<_> = specs.iter().filter_map(|spec| self.stated_type(spec.node)).collect();
        let mut found = stated;
        // A `0` says least, since it fits any unit.
        let mut fallback = Type::Any;
        let unstated = found.is_empty();
        for spec in specs.iter().filter(|spec| spec.derived || unstated) {
            let formula = if spec.derived { Some(spec.node) } else { spec.node.get("value") };
            let list = self.fields[id.index()].most.is_some();
            let Some(formula) = formula
                .and_then(|formula| if list { formula.items().first() } else { Some(formula) })
            else {
                fallback = Type::PLAIN;
                continue;
            };
            let typed =
                self.typed(formula, &self.birth_context(spec.kind, id).in_view(), &Type::Any);
            in_view |= spec.derived && self.reads_view(&typed.expr);
            if typed.bare && typed.of == Type::PLAIN {
                fallback = Type::PLAIN;
            } else {
                found.push(if typed.bare { Type::POINT } else { typed.of });
            }
        }
        self.log.unmute(mute);
        let joined = found.into_iter().reduce(|all, of| all.join(&of).unwrap_or(all));
        let of = joined.filter(|of| *of != Type::Any).unwrap_or(fallback);
        self.fields[id.index()].progress = Progress::Known(of.clone(), in_view);
        (of, in_view)
    }

    fn reads_view(&self, formula: &Expr) -> bool {
        formula.any(&mut |part| {
            let field = match part {
                Expr::Field(_, field) => field,
                Expr::Query(query) => {
                    if let Group::List(_, field) = &query.group {
                        field
                    } else {
                        return false;
                    }
                }
                _ => return false,
            };
            matches!(self.fields[field.index()].progress, Progress::Known(_, true))
        })
    }

    /// The context of a field's starting value. Its rolls go by its name, wherever it is written.
    pub(super) fn birth_context(&self, kind: KindId, field: FieldId) -> Context {
        let roll = Some(Dice::name(&self.fields[field.index()].name));
        Context {
            roll,
            ..Context::of(KindSet::of(kind)).with("index", Expr::Local(0), Type::PLAIN)
        }
    }

    fn stated_type(&mut self, spec: &Node) -> Option<Type> {
        match (spec.get("type"), spec.get("roll")) {
            (Some(node), _) => Some(self.type_named(node).of),
            (_, Some(roll)) => {
                Some(Type::Choice(roll.entries().iter().map(|entry| entry.key.clone()).collect()))
            }
            _ => None,
        }
    }

    /// Reads a `type`: a word, a kind, or a list of choices.
    pub(super) fn type_named(&mut self, node: &Node) -> Stated {
        let plain = |of| Stated { of, range: None, whole: false };
        if let Item::List(items) = &node.item {
            let words: Vec<_> =
                items.iter().filter_map(|item| self.text(item)).map(String::from).collect();
            if words.is_empty() {
                self.fail(node.place, "a choice needs at least one word");
                return plain(Type::Any);
            }
            words.iter().for_each(|word| _ = self.symbol(word));
            return plain(Type::Choice(words.into()));
        }
        let Some(name) = self.text(node) else { return plain(Type::Any) };
        let others = [
            ("fraction", Type::PLAIN),
            ("whole", Type::PLAIN),
            ("switch", Type::Truth),
            ("colour", Type::Colour),
            ("text", Type::Text),
            ("date", Type::Date),
            ("point", Type::POINT),
            ("direction", Type::Vector(Dims::PLAIN)),
            ("handle", Type::Handle),
            ("anyone", Type::Being(self.every_kind())),
        ];
        let known: Vec<_> = Dims::NAMED
            .into_iter()
            .map(|(name, dims)| (name, Type::Number(dims)))
            .chain(others)
            .collect();
        if let Some((_, of)) = known.iter().find(|known| known.0 == name) {
            return Stated {
                of: of.clone(),
                range: (name == "fraction").then_some([0.0, 1.0]),
                whole: name == "whole",
            };
        }
        plain(
            self.kind_named(name)
                .map(|kind| Type::Being(self.designs[kind.index()].family))
                .unwrap_or_else(|| {
                    let hint = suggestion(
                        name,
                        known.iter().map(|known| known.0).chain(self.kind_names()),
                    );
                    self.fail(node.place, format!("no type is called `{name}`{hint}"));
                    Type::Any
                }),
        )
    }
}
