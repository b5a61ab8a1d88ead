//! The state of one reading of a world, and the plain things that every section reads.

use super::field_types::Declared;
use super::inherit::{Design, VISITOR};
use super::mistake::{Log, Place, suggestion};
use super::tree::{Entry, Item, Node};
use crate::body::Recipe;
use crate::extension::Extensions;
use crate::formula::{Symbol, Type};
use crate::mind::FIRST_TEXTS;
use crate::world::{FieldId, KindId, KindSet, Rules};
use rustc_hash::FxHashSet;

/// Words that formulas give a meaning of their own.
const RESERVED: &[&str] = &["and", "or", "not", "is", "in", "self", "it", "none", "true", "false"];
const LONGEST_NAME: usize = 64;

/// Why a formula could not spell this name, if it could not.
pub(crate) fn name_fault(name: &str) -> Option<String> {
    let spelt = name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    if !spelt || name.len() > LONGEST_NAME {
        Some(format!(
            "a name is up to {LONGEST_NAME} letters, digits and `_`, and starts with a letter"
        ))
    } else {
        let why = || format!("`{name}` has a meaning in formulas, so it cannot be a name");
        RESERVED.contains(&name).then(why)
    }
}

/// A table whose keys have been checked.
#[derive(Clone, Copy)]
pub(crate) struct Table<'t>(pub &'t Node);

impl<'t> Table<'t> {
    pub fn get(self, key: &str) -> Option<&'t Node> {
        self.0.get(key)
    }
}

/// What the steps and formulas have been seen to do, for the linking that follows.
#[derive(Default)]
pub(super) struct Usage {
    /// Kinds that are searched by range, together.
    pub searched: Vec<KindSet>,
    pub set: FxHashSet<FieldId>,
    pub animated: FxHashSet<FieldId>,
    /// Kinds that are given somewhere to go or to face.
    pub steered: KindSet,
    pub emitted: Vec<Symbol>,
    /// Each event that a reaction waits for, with that reaction.
    pub awaited: Vec<(Symbol, Place, u16)>,
}

pub(crate) struct Reader<'t> {
    pub log: Log,
    /// As far as they have been built.
    pub rules: Rules,
    pub designs: &'t [Design],
    pub recipes: &'t [Recipe],
    /// All that the host has registered.
    pub(super) offered: Extensions,
    pub(super) fields: Vec<Declared<'t>>,
    pub(super) shelves: Vec<super::catalogues::Shelf<'t>>,
    pub(super) minds: Vec<super::dialled::Dialled<'t>>,
    /// Of activities and scenes. The first is their group.
    pub(super) doing_facts: Vec<super::facts::Fact<'t>>,
    pub(super) activities: Vec<&'t Entry>,
    /// The type of each activity's target, if it has one.
    pub(super) targets: Vec<Option<Type>>,
    pub(super) scenes: Vec<&'t Entry>,
    pub(super) actions: Vec<&'t Entry>,
    pub(super) bond_fields: Vec<&'t Entry>,
    pub(super) memories: Vec<&'t Entry>,
    pub(super) models: Vec<super::params::models::Reading>,
    pub(super) usage: Usage,
}

impl<'t> Reader<'t> {
    pub fn new(log: Log, designs: &'t [Design], recipes: &'t [Recipe]) -> Self {
        let mut reader = Self {
            log,
            rules: Rules::blank(),
            designs,
            recipes,
            offered: Extensions::default(),
            fields: Vec::new(),
            shelves: Vec::new(),
            minds: Vec::new(),
            doing_facts: Vec::new(),
            activities: Vec::new(),
            targets: Vec::new(),
            scenes: Vec::new(),
            actions: Vec::new(),
            bond_fields: Vec::new(),
            memories: Vec::new(),
            models: Vec::new(),
            usage: Usage::default(),
        };
        reader.usage.emitted = FIRST_TEXTS.map(|text| reader.symbol(text))[1..].to_vec();
        reader.rules.visitor = reader.kind_named(VISITOR).unwrap_or_default();
        reader
    }

    pub fn fail(&mut self, place: Place, message: impl Into<String>) {
        self.log.add(place, message);
    }

    /// Reads formulas that only watch the world. Their searches do not shape the neighbour grid,
    /// since its order decides how sums round, and so where beings go.
    pub fn observing(&mut self, read: impl FnOnce(&mut Self)) {
        let searched = self.usage.searched.len();
        read(self);
        self.usage.searched.truncate(searched);
    }

    pub fn symbol(&mut self, text: &str) -> Symbol {
        let Rules { texts, symbols, .. } = &mut self.rules;
        *symbols.entry(text.into()).or_insert_with(|| {
            texts.push(text.into());
            Symbol(texts.len() as u32 - 1)
        })
    }

    /// Reports anything but a table, and any key but these.
    pub fn table<'n>(&mut self, node: &'n Node, keys: &[&str]) -> Table<'n> {
        if !node.is_table() {
            self.fail(node.place, format!("expected a table, with keys such as `{}`", keys[0]));
        }
        for entry in node.entries().iter().filter(|entry| !keys.contains(&entry.key.as_str())) {
            let hint = suggestion(&entry.key, keys.iter().copied());
            self.fail(entry.place, format!("`{}` is not a key here{hint}", entry.key));
        }
        Table(node)
    }

    pub fn required<'n>(&mut self, table: Table<'n>, key: &str) -> Option<&'n Node> {
        if table.get(key).is_none() && table.0.is_table() {
            self.fail(table.0.place, format!("this needs `{key}`"));
        }
        table.get(key)
    }

    /// The entries of a table whose keys the author chooses, without those that are switched off.
    pub fn named<'n>(&mut self, node: Option<&'n Node>) -> Vec<&'n Entry> {
        if let Some(node) = node.filter(|node| !node.is_table() && !node.is_off()) {
            self.fail(node.place, "expected a table of names");
        }
        let entries = node.into_iter().flat_map(Node::entries).filter(|entry| !entry.node.is_off());
        entries.inspect(|entry| self.check_name(&entry.key, entry.place)).collect()
    }

    /// Reports a name that a formula could not spell.
    pub fn check_name(&mut self, name: &str, place: Place) {
        if let Some(fault) = name_fault(name) {
            self.fail(place, fault);
        }
    }

    pub fn text<'n>(&mut self, node: &'n Node) -> Option<&'n str> {
        if node.text().is_none() {
            self.fail(node.place, "expected text in quotes");
        }
        node.text()
    }

    /// False if it is absent.
    pub fn switch(&mut self, node: Option<&Node>) -> bool {
        match node.map(|node| (&node.item, node.place)) {
            Some((Item::Switch(on), _)) => return *on,
            Some((_, place)) => self.fail(place, "expected `true` or `false`, with no quotes"),
            None => {}
        }
        false
    }

    /// Which of these names the node gives. `what` is what they name, for the message.
    pub fn choice(&mut self, node: &Node, what: &str, names: &[&str]) -> Option<usize> {
        let name = self.text(node)?;
        let found = names.iter().position(|&known| known == name);
        if found.is_none() {
            let hint = suggestion(name, names.iter().copied());
            self.fail(node.place, format!("no {what} is called `{name}`{hint}"));
        }
        found
    }

    /// Which of these entries the node names.
    pub fn entry_named(&mut self, node: &Node, what: &str, entries: &[&Entry]) -> Option<usize> {
        self.choice(node, what, &entries.iter().map(|entry| entry.key.as_str()).collect::<Vec<_>>())
    }

    /// By its singular or its plural.
    pub fn kind_named(&self, name: &str) -> Option<KindId> {
        let by = |word: fn(&Design) -> &String| {
            self.designs.iter().position(|design| word(design) == name)
        };
        by(|design| &design.key)
            .or_else(|| by(|design| &design.plural))
            .map(|index| KindId(index as u8))
    }

    pub fn kind_names(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.designs.iter().flat_map(|design| [design.key.as_str(), design.plural.as_str()])
    }

    pub fn every_kind(&self) -> KindSet {
        (0..self.designs.len()).map(|index| KindId(index as u8)).collect()
    }

    pub fn kind(&mut self, node: &Node) -> Option<KindId> {
        let name = self.text(node)?;
        let found = self.kind_named(name);
        if found.is_none() {
            self.fail(
                node.place,
                format!("no kind is called `{name}`{}", suggestion(name, self.kind_names())),
            );
        }
        found
    }

    /// A kind or a list of kinds, with all that are like them. Nothing after a mistake.
    pub fn kinds(&mut self, node: &Node) -> Option<KindSet> {
        if node.items().is_empty() {
            self.fail(node.place, "expected at least one kind");
            return None;
        }
        let kinds: Vec<_> = node.items().iter().map(|item| self.kind(item)).collect();
        kinds
            .into_iter()
            .try_fold(KindSet::EMPTY, |all, kind| Some(all | self.designs[kind?.index()].family))
    }
}
