//! The state of one reading of a world, and the plain things that every section reads.

use crate::syntax::diagnostics::{Log, Place};
use crate::syntax::kinds::{KindDef, VISITOR};
use crate::syntax::tree::{Entry, Item, Node};
use crate::tables::field_types::Declared;
use crate::{Source, language};
use liveling_formula::{FieldId, KindId, KindSet, Symbol, Type, name_fault, suggestion};
use liveling_recipes::Recipe;
use liveling_sim::extension::Extensions;
use liveling_sim::mind::FIRST_TEXTS;
use liveling_sim::world::Rules;
use liveling_view::Presentation;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A table whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Table<'t>(pub &'t Node);

impl<'t> Table<'t> {
    pub fn get(self, key: &str) -> Option<&'t Node> {
        self.0.get(key)
    }
}

/// What the steps and formulas have been seen to do, for the linking that follows.
#[derive(Default)]
pub(crate) struct Usage {
    /// Kinds that are searched by range, together.
    pub searched: Vec<KindSet>,
    /// Kinds of which the nearest is sought, at any range.
    pub searched_outward: Vec<KindSet>,
    pub set: FxHashSet<FieldId>,
    pub animated: FxHashSet<FieldId>,
    /// Kinds that are given somewhere to go or to face.
    pub steered: KindSet,
    pub emitted: Vec<Symbol>,
    /// Each event that a reaction waits for, with that reaction.
    pub awaited: Vec<(Symbol, Place, u16)>,
}

pub struct Reader<'t> {
    pub log: Log,
    /// As far as they have been built.
    pub rules: Rules,
    pub presentation: Presentation,
    pub source: Source,
    pub kind_defs: &'t [KindDef],
    pub recipes: &'t [Recipe],
    /// All that the host has registered.
    pub(crate) offered: Extensions,
    pub(crate) declared: crate::tables::host::Declarations<'t>,
    pub(crate) fields: Vec<Declared<'t>>,
    pub(crate) catalogues: Vec<crate::tables::catalogues::CatalogueDef<'t>>,
    pub(crate) minds: Vec<crate::tables::named_minds::NamedMind<'t>>,
    /// Of activities and scenes. The first is their group.
    pub(crate) behaviour_facts: Vec<crate::formulas::facts::Fact<'t>>,
    pub(crate) activities: Vec<&'t Entry>,
    /// The type of each activity's target, if it has one.
    pub(crate) targets: Vec<Option<Type>>,
    pub(crate) scenes: Vec<&'t Entry>,
    pub(crate) schedules: Vec<&'t Entry>,
    pub(crate) topics: Vec<crate::tables::lines::TopicDef<'t>>,
    pub(crate) roster: crate::tables::members::Roster,
    pub(crate) actions: Vec<&'t Entry>,
    pub(crate) bond_fields: Vec<&'t Entry>,
    pub(crate) memories: Vec<&'t Entry>,
    pub(crate) models: Vec<crate::tables::params::models::Reading>,
    pub(crate) markers: Option<Rc<crate::tables::ground::markers::Markers>>,
    pub(crate) usage: Usage,
}

impl<'t> Reader<'t> {
    pub fn new(log: Log, kind_defs: &'t [KindDef], recipes: &'t [Recipe]) -> Self {
        let mut reader = Self {
            log,
            rules: Rules::default(),
            presentation: Presentation::default(),
            source: Source::default(),
            kind_defs,
            recipes,
            offered: Extensions::default(),
            declared: Default::default(),
            fields: Vec::new(),
            catalogues: Vec::new(),
            minds: Vec::new(),
            behaviour_facts: Vec::new(),
            activities: Vec::new(),
            targets: Vec::new(),
            scenes: Vec::new(),
            schedules: Vec::new(),
            topics: Vec::new(),
            roster: Default::default(),
            actions: Vec::new(),
            bond_fields: Vec::new(),
            memories: Vec::new(),
            models: Vec::new(),
            markers: None,
            usage: Usage::default(),
        };
        reader.usage.emitted = FIRST_TEXTS.map(|text| reader.symbol(text))[1..].to_vec();
        reader.rules.visitor = reader.kind_named(VISITOR).unwrap_or_default();
        reader
    }

    pub fn fail(&mut self, place: Place, message: impl Into<String>) {
        self.log.add(place, message);
    }

    /// Notes what will not be shown of a file. That is no mistake.
    pub fn note_losses(&mut self, file: &str, losses: &[String]) {
        for loss in losses.iter().map(|loss| format!("{file}: {loss}")) {
            if !self.presentation.losses.contains(&loss) {
                self.presentation.losses.push(loss);
            }
        }
    }

    /// Reads formulas that only watch the world. Their searches do not shape the neighbour grid,
    /// since its order decides how sums round, and so where beings go.
    pub fn observing(&mut self, read: impl FnOnce(&mut Self)) {
        let (searched, outward) = (self.usage.searched.len(), self.usage.searched_outward.len());
        read(self);
        self.usage.searched.truncate(searched);
        self.usage.searched_outward.truncate(outward);
    }

    pub fn symbol(&mut self, text: &str) -> Symbol {
        let Rules { texts, symbols, .. } = &mut self.rules;
        *symbols.entry(text.into()).or_insert_with(|| {
            texts.push(text.into());
            Symbol(texts.len() as u32 - 1)
        })
    }

    /// Reports anything but a table with the keys that the language declares under this name.
    pub fn table<'n>(&mut self, node: &'n Node, declared: &str) -> Table<'n> {
        self.table_without(node, declared, &[])
    }

    /// Likewise, where some of those keys have no meaning.
    pub fn table_without<'n>(&mut self, node: &'n Node, declared: &str, but: &[&str]) -> Table<'n> {
        let mut keys = language::keys(declared);
        keys.retain(|key| !but.contains(key));
        self.table_of(node, &keys)
    }

    /// Reports anything but a table, and any key but these.
    pub fn table_of<'n>(&mut self, node: &'n Node, keys: &[&str]) -> Table<'n> {
        if !node.is_table() {
            self.fail(node.place, format!("expected a table, with keys such as `{}`", keys[0]));
        }
        for entry in
            node.entries().iter().filter(|it| !it.is_leftover && !keys.contains(&it.key.as_str()))
        {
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
            self.fail(node.place, self.log.unknown(what, name, names.iter().copied()));
        }
        found
    }

    /// Which of the language's `set` of words the node gives.
    pub fn word(&mut self, node: &Node, what: &str, set: &str) -> Option<&'static str> {
        let words = language::words(set);
        self.choice(node, what, &words).map(|at| words[at])
    }

    /// Which of these entries the node names.
    pub fn entry_named(&mut self, node: &Node, what: &str, entries: &[&Entry]) -> Option<usize> {
        self.choice(node, what, &entries.iter().map(|entry| entry.key.as_str()).collect::<Vec<_>>())
    }

    /// By its singular or its plural.
    pub fn kind_named(&self, name: &str) -> Option<KindId> {
        let by = |word: fn(&KindDef) -> &String| {
            self.kind_defs.iter().position(|design| word(design) == name)
        };
        by(|design| &design.key)
            .or_else(|| by(|design| &design.plural))
            .map(|index| KindId(index as u8))
    }

    pub fn kind_names(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        self.kind_defs.iter().flat_map(|design| [design.key.as_str(), design.plural.as_str()])
    }

    pub fn every_kind(&self) -> KindSet {
        (0..self.kind_defs.len()).map(|index| KindId(index as u8)).collect()
    }

    /// The kinds that have this key, and have not switched it off.
    pub fn kinds_with(&self, key: &str) -> KindSet {
        let has_it = |kind: &KindId| {
            self.kind_defs[kind.index()].node.get(key).is_some_and(|it| !it.is_off())
        };
        self.every_kind().iter().filter(has_it).collect()
    }

    /// The thing that holds the world's own `[fields]`, if it has any.
    pub fn keeper_of_fields(&self) -> Option<KindId> {
        self.kind_defs.iter().position(|it| it.is_the_world).map(|index| KindId(index as u8))
    }

    pub fn kind(&mut self, node: &Node) -> Option<KindId> {
        let name = self.text(node)?;
        let found = self.kind_named(name);
        if found.is_none() {
            self.fail(node.place, self.log.unknown("kind", name, self.kind_names()));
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
            .try_fold(KindSet::EMPTY, |all, kind| Some(all | self.kind_defs[kind?.index()].family))
    }
}
