//! Reads each kind's `pose`, and the step that plays a clip on one of its layers.

use super::clips::PartNames;
use super::context::{Context, FRACTION, Meaning, POSITIVE};
use super::reader::{Reader, Table};
use super::steps::Script;
use super::tree::{Entry, Node};
use crate::body::humanoid::{MOST_LAYERS, Mask};
use crate::formula::{Dims, Type};
use crate::mind::{LayerPlan, Play, Pointer, Step};
use crate::world::KindSet;

/// The layer that everyone has. It is the lowest, unless the `pose` gives it another place.
const BODY: &str = "body";
const MOST_LAYER_NAMES: usize = 64;

impl Reader<'_> {
    pub(super) fn read_poses(&mut self) {
        self.rules.choreography.layers = vec![BODY.into()];
        let names = PartNames::new();
        for kind in self.every_kind().iter() {
            let context = Context::of(KindSet::of(kind)).in_view();
            let entries = self.named(self.designs[kind.index()].node.get("pose"));
            let mut plans = Vec::new();
            if entries.iter().all(|entry| entry.key != BODY) {
                plans.push(LayerPlan { layer: 0, by: None, mask: Mask::ALL, otherwise: None });
            }
            for entry in entries {
                match self.layer(entry, &context, &names).filter(|_| plans.len() < MOST_LAYERS) {
                    Some(plan) => plans.push(plan),
                    None => self.fail(
                        entry.place,
                        format!("a pose has at most {MOST_LAYERS} layers, with `{BODY}`, and a world at most {MOST_LAYER_NAMES}"),
                    ),
                }
            }
            self.rules.choreography.poses.push(plans);
        }
    }

    /// Nothing if the world has too many.
    fn layer(&mut self, entry: &Entry, context: &Context, names: &PartNames) -> Option<LayerPlan> {
        let table = self.table(&entry.node, &["by", "mask", "clip"]);
        let by = table.get("by").map(|by| self.measure(by, context, Dims::PLAIN, FRACTION));
        let mask = table.get("mask").map_or(Mask::ALL, |mask| {
            if mask.items().is_empty() {
                self.fail(
                    mask.place,
                    "expected at least one bone; with no `mask` it moves them all",
                );
            }
            let parts =
                mask.items().iter().filter_map(|part| self.choice(part, "bone", &names.names()));
            Mask::of(parts.flat_map(|part| names.joints(part)))
        });
        let otherwise =
            table.get("clip").filter(|clip| !clip.is_off()).and_then(|it| self.clip(it, true));
        let layers = &mut self.rules.choreography.layers;
        let layer = layers.iter().position(|name| *name == entry.key).unwrap_or_else(|| {
            layers.push(entry.key.clone());
            layers.len() - 1
        });
        (layer < MOST_LAYER_NAMES).then_some(LayerPlan { layer: layer as u8, by, mask, otherwise })
    }

    /// One of `[clips]`, or else a model's, which then `loops` or does not.
    fn clip(&mut self, node: &Node, loops: bool) -> Option<u16> {
        let mut names: Vec<_> =
            self.rules.choreography.gestures.iter().map(|it| it.name.clone()).collect();
        let unlisted = node.text().filter(|&name| names.iter().all(|known| known != name));
        if let Some(index) = unlisted.and_then(|name| self.implied_clip(name, loops)) {
            return Some(index as u16);
        }
        names.extend(self.model_clips().map(|clip| clip.name.clone()));
        if names.is_empty() {
            self.fail(
                node.place,
                "this world has no `[clips]`: write one, or `use = [\"gestures\"]`",
            );
            return None;
        }
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        self.choice(node, "clip", &names).map(|index| index as u16)
    }
}

impl Script<'_, '_> {
    pub(super) fn play(&mut self, subject: &Node, table: Table) -> Option<Step> {
        let gesture = self.reader.clip(subject, table.get("for").or(table.get("until")).is_some());
        let layer = table.get("on").map_or(Some(0), |on| self.layer(on));
        let target = table.get("target").map(|it| self.pointer(it)).or_else(|| self.usual_target());
        let mirror = table.get("mirror").map(|mirror| self.formula(mirror, &Type::Truth));
        let speed = table.get("speed").map(|speed| self.measure(speed, Dims::PLAIN, Play::SPEEDS));
        let lasts = table.get("for").map(|lasts| self.measure(lasts, Dims::TIME, POSITIVE));
        let until = table.get("until").map(|until| self.formula(until, &Type::Truth));
        let play = Play { gesture: gesture?, layer: layer?, target, mirror, speed, lasts, until };
        let clip = &self.reader.rules.choreography.gestures[usize::from(play.gesture)];
        if play.target.is_none() && clip.reaches_target() && !self.context.lenient {
            let message =
                format!("`{}` reaches for a target, so this step needs a `target`", clip.name);
            self.reader.fail(subject.place, message);
        }
        Some(Step::Play { mark: self.mark(3), play: Box::new(play) })
    }

    fn layer(&mut self, node: &Node) -> Option<u8> {
        let names = self.reader.rules.choreography.layers.clone();
        let layer =
            self.reader.choice(node, "layer", &Vec::from_iter(names.iter().map(String::as_str)))?;
        let poses = &self.reader.rules.choreography.poses;
        let mut own = self.context.me.iter().flat_map(|kind| &poses[kind.index()]);
        if !own.any(|plan| usize::from(plan.layer) == layer) {
            let message =
                format!("nobody who takes this step has `{}` in their `pose`", names[layer]);
            self.reader.fail(node.place, message);
        }
        Some(layer as u8)
    }

    /// A scene's partner, or an activity's target.
    fn usual_target(&self) -> Option<Pointer> {
        let binding = self.context.binding("partner").or(self.context.binding("target"))?;
        match (&binding.meaning, &binding.of) {
            (Meaning::Value(being), Type::Being(_) | Type::Any) => {
                Some(Pointer::Being(being.clone()))
            }
            (Meaning::Value(point), of) if *of == Type::POINT => {
                Some(Pointer::Point(point.clone()))
            }
            _ => None,
        }
    }
}
