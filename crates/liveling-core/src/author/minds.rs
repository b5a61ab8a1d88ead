//! Reads a kind's `mind`, and the `offers` that add to every mind.

use super::context::{Context, POSITIVE};
use super::reader::{Reader, Table};
use super::tree::{Item, Node};
use crate::formula::{Dims, Expr, Type};
use crate::mind::{ActivityId, Chooser, Filter, OPTION, Offer, Rule, TARGET};
use crate::world::{KindId, KindSet, Tick};

/// The option of a mind that stands for every offered activity that it does not name.
pub(super) const OFFERS: &str = "offers";
/// The ways of choosing, then the keys that go with them.
pub(super) const CHOOSER_KEYS: &[&str] =
    &["ladder", "scored", "drama", "commitment", "rethink", "filters"];
const CAPACITY: [f64; 2] = [1.0, 64.0];
const USUAL_COMMITMENT: f64 = 0.25;

impl Reader<'_> {
    pub(super) fn capacity(&mut self, node: Option<&Node>) -> Option<u32> {
        self.whole(node.filter(|node| !node.is_off())?, CAPACITY).map(|seats| seats as u32)
    }

    /// For each activity, the kinds that offer it.
    pub(super) fn offers(&mut self) -> Vec<Vec<Offer>> {
        let activities = self.activities.clone();
        let mut offers: Vec<Vec<Offer>> = activities.iter().map(|_| Vec::new()).collect();
        for (design, kind) in self.designs.iter().zip(0..) {
            let Some(node) = design.node.get("offers") else { continue };
            let mut named: Vec<(Node, Option<&Node>)> = Vec::new();
            if node.is_table() || node.is_off() {
                for entry in self.named(Some(node)) {
                    let name =
                        Node { item: Item::Text(entry.key.clone()), place: entry.place, path: 0 };
                    named.push((name, self.table(&entry.node, &["capacity"]).get("capacity")));
                }
            } else {
                named.extend(node.items().iter().map(|name| (name.clone(), None)));
            }
            for (name, capacity) in named {
                let offer =
                    Offer { by: KindSet::of(KindId(kind)), capacity: self.capacity(capacity) };
                if let Some(index) = self.entry_named(&name, "activity", &activities) {
                    offers[index].push(offer);
                }
            }
        }
        offers
    }

    /// Offers come first among its options, unless it gives them a place.
    pub(super) fn mind(&mut self, kind: KindId, offered: &[ActivityId]) -> Option<Chooser> {
        let node = self.designs[kind.index()].node.get("mind").filter(|mind| !mind.is_off())?;
        let (node, context) = match node.text() {
            Some(_) => self.dialled_mind(kind)?,
            None => (self.table(node, CHOOSER_KEYS).0, Context::of(KindSet::of(kind))),
        };
        // The last one given wins, so that a kind can change the way that it inherits.
        let mut ways = node.entries().iter().filter(|it| CHOOSER_KEYS[..3].contains(&&*it.key));
        let Some(way) = ways.rfind(|way| !way.node.is_off()) else {
            let fix = "a mind needs a list of activities, as its `ladder`, `scored` or `drama`";
            self.fail(node.place, fix);
            return None;
        };
        for (key, owner) in [("commitment", "scored"), ("rethink", "scored"), ("filters", "drama")]
        {
            if let Some(stray) = node.get(key).filter(|it| !it.is_off() && way.key != owner) {
                self.fail(stray.place, format!("`{key}` belongs to a `{owner}` mind"));
            }
        }

        let activities = self.activities.clone();
        let names: Vec<_> =
            activities.iter().map(|entry| entry.key.as_str()).chain([OFFERS]).collect();
        let named =
            way.node.items().iter().filter_map(|option| self.choice(option, "activity", &names));
        let mut options: Vec<_> = named.map(|index| ActivityId(index as u16)).collect();
        let at = options.iter().position(|option| option.index() == activities.len()).unwrap_or(0);
        options.retain(|option| option.index() != activities.len());
        let unnamed: Vec<_> =
            offered.iter().copied().filter(|offer| !options.contains(offer)).collect();
        options.splice(at..at, unnamed);
        let rule = match way.key.as_str() {
            "ladder" => Rule::Ladder,
            "scored" => self.scored(Table(node), &context),
            _ => self.drama(Table(node), context),
        };
        Some(Chooser { options, rule })
    }

    fn scored(&mut self, table: Table, context: &Context) -> Rule {
        let commitment =
            table.get("commitment").map(|node| self.measure(node, context, Dims::PLAIN, POSITIVE));
        let rethink = table.get("rethink").filter(|node| !node.is_off());
        let rethink = rethink.and_then(|node| self.number(node, Dims::TIME, [0.03, f64::INFINITY]));
        Rule::Scored {
            commitment: commitment.unwrap_or(Expr::constant(USUAL_COMMITMENT)),
            rethink: rethink.map(|seconds| Tick(0).after(seconds).0),
        }
    }

    fn drama(&mut self, table: Table, context: Context) -> Rule {
        let context = context
            .with("target", Expr::Local(TARGET), Type::Being(self.every_kind()))
            .with("option", Expr::Local(OPTION), self.any_doing());
        let written = self.required(table, "filters");
        let mut filters = Vec::new();
        for entry in self.named(written) {
            let table = self.table(&entry.node, &["by", "keeps"]);
            let (by, keeps) = (self.required(table, "by"), self.required(table, "keeps"));
            filters.push(Filter {
                name: entry.key.clone(),
                keeps: keeps.and_then(|keeps| self.whole(keeps, [1.0, 1e6])).unwrap_or(1),
                by: self.score(by, &context),
            });
        }
        Rule::Drama(filters)
    }
}
