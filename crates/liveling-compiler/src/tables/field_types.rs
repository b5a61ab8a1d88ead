//! Finds every field's name, and works out its type when a formula first needs it.

use crate::formulas::context::Context;
use crate::reader::Reader;
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::{Entry, Item, Node};
use liveling_formula::{
    Dice, Dims, Expr, FieldId, Group, KindId, KindSet, PROPERTIES, Type, suggestion,
};

const MOST_FIELDS: usize = 1000;
/// How many fields may each wait on the type of the next.
const LONGEST_WAIT: usize = 12;
const LONGEST_LIST: f64 = 256.0;

/// One kind's declaration of a field.
#[derive(Clone, Copy)]
pub(crate) struct Spec<'t> {
    pub kind: KindId,
    /// The field's table, or for `derive` the formula.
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

pub(crate) struct Declared<'t> {
    pub name: String,
    pub place: Place,
    pub owners: KindSet,
    pub specs: Vec<Spec<'t>>,
    /// The most items, if it is a list.
    pub most: Option<usize>,
    progress: Progress,
}

/// What a `type` says, beyond the type itself.
pub(crate) struct Stated {
    pub of: Type,
    pub range: Option<[f64; 2]>,
    pub whole: bool,
}

pub(crate) fn name_fields(reader: &mut Reader) {
    for (design, index) in reader.kind_defs.iter().zip(0..) {
        for (section, derived) in [("fields", false), ("derive", true)] {
            let node = design.node.get(section);
            for entry in reader.named(node) {
                name_field(reader, KindId(index), "", entry, derived);
            }
        }
    }
}

fn name_field<'t>(
    reader: &mut Reader<'t>,
    kind: KindId,
    record: &str,
    entry: &'t Entry,
    derived: bool,
) {
    let name = format!("{record}{}", entry.key);
    if if derived { entry.node.is_table() } else { entry.node.is_record() } {
        for part in reader.named(Some(&entry.node)) {
            name_field(reader, kind, &format!("{name}."), part, derived);
        }
        return;
    }
    if PROPERTIES.iter().any(|property| property.0 == name) {
        return reader.fail(
            entry.place,
            format!("every being already has `{name}`, so it cannot be a field"),
        );
    }
    let index = field_named(reader, &name).map_or(reader.fields.len(), FieldId::index);
    if index == MOST_FIELDS {
        return reader.fail(entry.place, format!("a world has at most {MOST_FIELDS} fields"));
    }
    let most = entry.node.get("list").and_then(|most| reader.whole(most, [1.0, LONGEST_LIST]));
    if index == reader.fields.len() {
        let (owners, specs, progress) = (KindSet::EMPTY, Vec::new(), Progress::Waiting);
        reader.fields.push(Declared {
            name: name.clone(),
            place: entry.place,
            owners,
            specs,
            most,
            progress,
        });
    }
    let field = &mut reader.fields[index];
    if field.owners.contains(kind) {
        return reader.fail(entry.place, format!("`{name}` is both a field and derived"));
    }
    field.owners = field.owners | KindSet::of(kind);
    field.specs.push(Spec { kind, node: &entry.node, derived });
    if field.most != most {
        let first = reader.log.cite(reader.fields[index].place);
        reader.fail(entry.place, format!("`{name}` must have the same `list` as at {first}"));
    }
}

pub(crate) fn field_named(reader: &Reader, name: &str) -> Option<FieldId> {
    reader.fields.iter().position(|field| field.name == name).map(|index| FieldId(index as u16))
}

/// Its type, and whether it lives in the view. Any type, if it depends on itself.
pub(crate) fn field_type(reader: &mut Reader, id: FieldId) -> (Type, bool) {
    match reader.fields[id.index()].progress.clone() {
        Progress::Known(of, in_view) => return (of, in_view),
        Progress::Waiting
            if reader.fields.iter().filter(|f| matches!(f.progress, Progress::Working)).count()
                < LONGEST_WAIT => {}
        _ => return (Type::Any, false),
    }
    reader.fields[id.index()].progress = Progress::Working;
    let mute = reader.log.mute();
    let specs = reader.fields[id.index()].specs.clone();
    let lives_in_view = |spec: &Spec| spec.node.get("lives").and_then(Node::text) == Some("view");
    let mut in_view = specs.iter().any(lives_in_view);
    let stated: Vec<_> = specs.iter().filter_map(|spec| stated_type(reader, spec.node)).collect();
    let mut found = stated;
    // A `0` says least, since it fits any unit.
    let mut fallback = Type::Any;
    let unstated = found.is_empty();
    for spec in specs.iter().filter(|spec| spec.derived || unstated) {
        let formula = if spec.derived { Some(spec.node) } else { spec.node.get("value") };
        let list = reader.fields[id.index()].most.is_some();
        let Some(formula) =
            formula.and_then(|formula| if list { formula.items().first() } else { Some(formula) })
        else {
            fallback = Type::PLAIN;
            continue;
        };
        let typed =
            reader.typed(formula, &birth_context(reader, spec.kind, id).in_view(), &Type::Any);
        in_view |= spec.derived && reads_view(reader, &typed.expr);
        if typed.bare && typed.of == Type::PLAIN {
            fallback = Type::PLAIN;
        } else {
            found.push(if typed.bare { Type::POINT } else { typed.of });
        }
    }
    reader.log.unmute(mute);
    let joined = found.into_iter().reduce(|all, of| all.join(&of).unwrap_or(all));
    let of = joined.filter(|of| *of != Type::Any).unwrap_or(fallback);
    reader.fields[id.index()].progress = Progress::Known(of.clone(), in_view);
    (of, in_view)
}

fn reads_view(reader: &Reader, formula: &Expr) -> bool {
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
        matches!(reader.fields[field.index()].progress, Progress::Known(_, true))
    })
}

/// The context of a field's starting value. Its rolls go by its name, wherever it is written.
pub(crate) fn birth_context(reader: &Reader, kind: KindId, field: FieldId) -> Context {
    let roll = Some(Dice::name(&reader.fields[field.index()].name));
    Context {
        roll,
        joins: true,
        ..Context::of(KindSet::of(kind)).with("index", Expr::Local(0), Type::PLAIN)
    }
}

fn stated_type(reader: &mut Reader, spec: &Node) -> Option<Type> {
    match (spec.get("type"), spec.get("roll")) {
        (Some(node), _) => Some(type_named(reader, node).of),
        (_, Some(roll)) => {
            Some(Type::Choice(roll.entries().iter().map(|entry| entry.key.clone()).collect()))
        }
        _ => None,
    }
}

/// Reads a `type`: a word, a kind, or a list of choices.
pub(crate) fn type_named(reader: &mut Reader, node: &Node) -> Stated {
    let plain = |of| Stated { of, range: None, whole: false };
    if let Item::List(items) = &node.item {
        let words: Vec<_> =
            items.iter().filter_map(|item| reader.text(item)).map(String::from).collect();
        if words.is_empty() {
            reader.fail(node.place, "a choice needs at least one word");
            return plain(Type::Any);
        }
        words.iter().for_each(|word| _ = reader.symbol(word));
        return plain(Type::Choice(words.into()));
    }
    let Some(name) = reader.text(node) else { return plain(Type::Any) };
    let known: Vec<_> = named_types(reader.every_kind()).collect();
    if let Some((_, of)) = known.iter().find(|known| known.0 == name) {
        return Stated {
            of: of.clone(),
            range: (name == "fraction").then_some([0.0, 1.0]),
            whole: name == "whole",
        };
    }
    plain(
        reader
            .kind_named(name)
            .map(|kind| Type::Being(reader.kind_defs[kind.index()].family))
            .unwrap_or_else(|| {
                let hint =
                    suggestion(name, known.iter().map(|known| known.0).chain(reader.kind_names()));
                reader.fail(node.place, format!("no type is called `{name}`{hint}"));
                Type::Any
            }),
    )
}

/// Each type by its name, in a world of these kinds.
pub(crate) fn named_types(kinds: KindSet) -> impl Iterator<Item = (&'static str, Type)> {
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
        ("anyone", Type::Being(kinds)),
    ];
    Dims::NAMED.into_iter().map(|(name, dims)| (name, Type::Number(dims))).chain(others)
}
