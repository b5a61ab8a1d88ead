//! Reads a kind's `mind`, and the `offers` that add to every mind.

use super::context::{Context, POSITIVE};
use super::reader::Reader;
use super::tree::{Item, Node};
use crate::formula::{Dims, Expr};
use crate::mind::{ActivityId, Chooser, Offer, Rule};
use crate::world::{KindId, KindSet, Tick};

/// The option of a mind that stands for every offered activity that it does not name.
pub(super) const OFFERS: &str = "offers";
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
        // The last one given wins, so that a kind can change the way that it inherits.
        let mut ways =
            node.entries().iter().filter(|entry| entry.key == "ladder" || entry.key == "scored");
        let way = ways.rfind(|way| !way.node.is_off());
        let scored = way.is_some_and(|way| way.key == "scored");
        let table = self.table(
            node,
            &["ladder", "scored", "commitment", "rethink"][..if scored { 4 } else { 2 }],
        );
        let Some(way) = way else {
            self.fail(
                node.place,
                "a mind needs a list of activities, as its `ladder` or as `scored`",
            );
            return None;
        };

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
        if !scored {
            return Some(Chooser { options, rule: Rule::Ladder });
        }

        let context = Context::of(KindSet::of(kind));
        let commitment =
            table.get("commitment").map(|node| self.measure(node, &context, Dims::PLAIN, POSITIVE));
        let rethink = table.get("rethink").filter(|node| !node.is_off());
        let rethink = rethink.and_then(|node| self.number(node, Dims::TIME, [0.03, f64::INFINITY]));
        let rule = Rule::Scored {
            commitment: commitment.unwrap_or(Expr::constant(USUAL_COMMITMENT)),
            rethink: rethink.map(|seconds| Tick(0).after(seconds).0),
        };
        Some(Chooser { options, rule })
    }
}
