//! Reads individuals: a kind's `members`, its markers, and those of a large `cast`.

mod sheet;

use super::{field_types, kinds};
use crate::formulas::context::Context;
use crate::reader::Reader;
use crate::syntax::braces;
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::{Entry, Node};
use liveling_assets::marker_word;
use liveling_formula::{Expr, FieldId, KindId, KindSet, Type, suggestion};
use liveling_sim::world::Individual;
use rustc_hash::FxHashMap;

const MOST_INDIVIDUALS: usize = 100_000;

/// One value of a member, before it is read.
struct Given {
    /// A field's name, `at` or `facing`.
    key: String,
    node: Node,
    /// If it is a cell of a spreadsheet, and so not a formula: the file's separator.
    separator: Option<u8>,
}

/// Everyone who has been listed, in the order of the rules' individuals.
#[derive(Default)]
pub(crate) struct Roster {
    keys: FxHashMap<String, u32>,
    /// By name, as a formula would spell that. Nothing for a name that several have.
    names: FxHashMap<String, Option<u32>>,
    /// Those that a level's markers stand for, each with its marker.
    pub marked: Vec<(u32, usize)>,
    places: Vec<Place>,
    unread: Vec<Vec<Given>>,
}

impl Roster {
    pub fn by_key(&self, key: &str) -> Option<u32> {
        self.keys.get(key).copied()
    }

    /// Where an individual is listed.
    pub fn place(&self, index: u32) -> Place {
        self.places[index as usize]
    }

    /// This word, with a number if someone has it as their key already.
    pub fn free_key(&self, word: &str) -> String {
        let is_free = |key: &String| !self.keys.contains_key(key);
        // Counting from the number of namesakes would be quadratic, were all called the same.
        let numbered = (2..5).chain(self.keys.len()..).map(|number| format!("{word}_{number}"));
        std::iter::once(word.into()).chain(numbered).find(is_free).unwrap_or_default()
    }
}

/// Lists an individual, whose values are read later. Gives its index.
pub(crate) fn enlist(
    reader: &mut Reader,
    (key, place): (String, Place),
    kind: KindId,
    name: Option<String>,
) -> Option<u32> {
    let index = reader.rules.individuals.len() as u32;
    let fault = match reader.roster.by_key(&key) {
        _ if index as usize == MOST_INDIVIDUALS => {
            format!("a world has at most {MOST_INDIVIDUALS} individuals")
        }
        Some(other) => {
            format!("`{key}` is already listed at {}", reader.log.cite(reader.roster.place(other)))
        }
        _ if reader.kind_defs[kind.index()].placed => "one of the `cast` has no members".into(),
        _ if kind == reader.rules.visitor => {
            "visitors come by joining, so they are not listed".into()
        }
        None => {
            let roster = &mut reader.roster;
            if let Some(name) = &name {
                roster
                    .names
                    .entry(marker_word(name))
                    .and_modify(|it| *it = None)
                    .or_insert(Some(index));
            }
            roster.keys.insert(key.clone(), index);
            roster.places.push(place);
            roster.unread.push(Vec::new());
            reader.rules.individuals.push(Individual {
                key,
                name,
                kind,
                at: None,
                facing: None,
                fields: Vec::new(),
            });
            return Some(index);
        }
    };
    reader.fail(place, fault);
    None
}

/// Lists everyone, so that any formula can name them.
pub(crate) fn declare(reader: &mut Reader, cast: Option<&Node>) {
    for (design, kind) in reader.kind_defs.iter().zip((0..).map(KindId)) {
        match design.node.get("members").filter(|node| !node.is_off()) {
            Some(file) if !file.is_table() => sheet::declare(reader, file, kind),
            table => {
                reader.named(table).into_iter().for_each(|it| declare_entry(reader, it, Some(kind)))
            }
        }
    }
    let is_a_kind =
        |reader: &Reader, key| reader.kind_defs.iter().any(|it| it.key == key && it.placed);
    for entry in cast.into_iter().flat_map(Node::entries).filter(|it| it.node.is_table()) {
        if !is_a_kind(reader, &*entry.key) && reader.log.is_empty() {
            reader.check_name(&entry.key, entry.place);
            declare_entry(reader, entry, None);
        }
    }
    if let Some(markers) = reader.markers.clone() {
        markers.enlist(reader);
    }
}

/// One of a table of `members` of a kind or, with no kind, one of the `cast`.
fn declare_entry(reader: &mut Reader, entry: &Entry, of: Option<KindId>) {
    let node = &entry.node;
    if !node.is_table() {
        return reader.fail(node.place, "expected a table of its values, or `{}`");
    } else if reader.kind_defs.iter().any(|it| it.key == entry.key) {
        return reader.fail(entry.place, format!("`{}` is already the name of a kind", entry.key));
    }
    let Some(kind) = node.get("kind").map_or(of, |kind| reader.kind(kind)) else { return };
    let design = &reader.kind_defs[kind.index()].node;
    let is_named = of.is_none()
        || ["names", "thing", "door", "building"].iter().all(|key| design.get(key).is_none());
    let name = braces::plain_text(reader, node.get(if of.is_some() { "name" } else { "label" }));
    let name = name.or(is_named.then(|| entry.key.clone()));
    let Some(index) = enlist(reader, (entry.key.clone(), entry.place), kind, name) else { return };
    let given = &mut reader.roster.unread[index as usize];
    for entry in node.entries() {
        match (&*entry.key, of) {
            ("kind", _) | ("name", Some(_)) | ("label", None) => {}
            ("fields", None) => {
                entry.node.entries().iter().for_each(|field| flatten(field, "", given))
            }
            _ => flatten(entry, "", given),
        }
    }
}

fn flatten(entry: &Entry, record: &str, given: &mut Vec<Given>) {
    let key = format!("{record}{}", entry.key);
    match entry.node.get("value").unwrap_or(&entry.node) {
        node if node.is_table() => {
            node.entries().iter().for_each(|part| flatten(part, &format!("{key}."), given))
        }
        node => given.push(Given { key, node: node.clone(), separator: None }),
    }
}

/// Reads each member's values, once the kinds have been read.
pub(crate) fn read(reader: &mut Reader) {
    if let Some(markers) = reader.markers.clone() {
        markers.endow(reader);
    }
    for (index, unread) in std::mem::take(&mut reader.roster.unread).into_iter().enumerate() {
        let kind = reader.rules.individuals[index].kind;
        reader.rules.kinds[kind.index()].members.push(index as u32);
        let birth = Context::of(KindSet::of(kind)).with("index", Expr::Local(0), Type::PLAIN);
        for given in unread {
            match &*given.key {
                "at" if given.separator.is_some() => {
                    reader.rules.individuals[index].at = Some(sheet::place(reader, &given, &birth))
                }
                "at" => {
                    reader.rules.individuals[index].at =
                        Some(reader.formula(&given.node, &birth, &Type::POINT))
                }
                "facing" => {
                    reader.rules.individuals[index].facing =
                        Some(kinds::read_facing(reader, &given.node, &birth))
                }
                _ => {
                    let field = read_field(reader, kind, &given);
                    reader.rules.individuals[index].fields.extend(field);
                }
            }
        }
    }
}

pub(crate) fn stored_field(reader: &Reader, kind: KindId, name: &str) -> Option<FieldId> {
    let is_stored = |id: &FieldId| {
        reader.fields[id.index()].specs.iter().any(|it| it.kind == kind && !it.derived)
    };
    field_types::field_named(reader, name).filter(is_stored)
}

fn read_field(reader: &mut Reader, kind: KindId, given: &Given) -> Option<(FieldId, Vec<Expr>)> {
    let Given { key, node, separator } = given;
    let Some(id) = stored_field(reader, kind, key) else {
        let own =
            reader.fields.iter().filter(|it| it.owners.contains(kind)).map(|it| it.name.as_str());
        let (kind, hint) = (
            &reader.kind_defs[kind.index()].key,
            suggestion(key, own.chain(["at", "facing", "name"])),
        );
        reader.fail(node.place, format!("a `{kind}` stores no field `{key}`{hint}"));
        return None;
    };
    let (of, most) = (field_types::field_type(reader, id).0, reader.fields[id.index()].most);
    let birth = field_types::birth_context(reader, kind, id);
    let starts: Vec<_> = match (separator, most) {
        (Some(separator), _) => {
            sheet::values(reader, given, (*separator, most.is_some()), &birth, &of)
        }
        (None, Some(_)) => {
            node.items().iter().map(|item| reader.formula(item, &birth, &of)).collect()
        }
        (None, None) => vec![reader.formula(node, &birth, &of)],
    };
    if let Some(most) = most.filter(|&most| starts.len() > most) {
        reader.fail(node.place, format!("this is more than the {most} items of `{key}`"));
    }
    let range =
        reader.rules.kinds[kind.index()].fields[id.index()].as_ref().and_then(|rule| rule.range);
    if let (Some(range), Type::Number(dims)) = (range, &of) {
        starts.iter().for_each(|start| reader.check_range(node, start, *dims, range));
    }
    Some((id, starts))
}
