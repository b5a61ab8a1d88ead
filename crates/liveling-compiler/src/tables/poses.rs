//! Reads each kind's `pose`, and the step that plays a clip on one of its layers.

use super::clips::{self, PartNames};
use super::params::models;
use crate::formulas::context::{Context, FRACTION, Meaning, POSITIVE};
use crate::reader::{Reader, Table};
use crate::steps::Script;
use crate::syntax::tree::{Entry, Node};
use liveling_anim::{MOST_LAYERS, Mask};
use liveling_formula::{Dims, KindSet, Type};
use liveling_sim::mind::{AimFormula, Play, Step};
use liveling_view::LayerPlan;

/// The layer that everyone has. It is the lowest, unless the `pose` gives it another place.
const BODY: &str = "body";
const MOST_LAYER_NAMES: usize = 64;

pub(crate) fn read(reader: &mut Reader) {
    reader.presentation.layers = vec![BODY.into()];
    let names = PartNames::new();
    for kind in reader.every_kind().iter() {
        let context = Context::of(KindSet::of(kind)).in_view();
        let entries = reader.named(reader.kind_defs[kind.index()].node.get("pose"));
        let mut plans = Vec::new();
        if entries.iter().all(|entry| entry.key != BODY) {
            plans.push(LayerPlan { layer: 0, by: None, mask: Mask::ALL, otherwise: None });
        }
        for entry in entries {
            match read_layer(reader, entry, &context, &names).filter(|_| plans.len() < MOST_LAYERS) {
                Some(plan) => plans.push(plan),
                None => reader.fail(
                    entry.place,
                    format!("a pose has at most {MOST_LAYERS} layers, with `{BODY}`, and a world at most {MOST_LAYER_NAMES}"),
                ),
            }
        }
        reader.presentation.kinds[kind.index()].pose = plans;
    }
}

/// Nothing if the world has too many.
fn read_layer(
    reader: &mut Reader,
    entry: &Entry,
    context: &Context,
    names: &PartNames,
) -> Option<LayerPlan> {
    let table = reader.table(&entry.node, "layer");
    let by = table.get("by").map(|by| reader.measure(by, context, Dims::PLAIN, FRACTION));
    let mask = table.get("mask").map_or(Mask::ALL, |mask| {
        if mask.items().is_empty() {
            reader.fail(mask.place, "expected at least one bone; with no `mask` it moves them all");
        }
        let parts =
            mask.items().iter().filter_map(|part| reader.choice(part, "bone", &names.names()));
        Mask::of(parts.flat_map(|part| names.joints(part)))
    });
    let otherwise =
        table.get("clip").filter(|clip| !clip.is_off()).and_then(|it| read_clip(reader, it, true));
    let layers = &mut reader.presentation.layers;
    let layer = layers.iter().position(|name| *name == entry.key).unwrap_or_else(|| {
        layers.push(entry.key.clone());
        layers.len() - 1
    });
    (layer < MOST_LAYER_NAMES).then_some(LayerPlan { layer: layer as u8, by, mask, otherwise })
}

/// One of `[clips]`, or else a model's, which then `loops` or does not.
fn read_clip(reader: &mut Reader, node: &Node, loops: bool) -> Option<u16> {
    let mut names: Vec<_> = reader.rules.clips.iter().map(|it| it.name.clone()).collect();
    let unlisted = node.text().filter(|&name| names.iter().all(|known| known != name));
    if let Some(index) = unlisted.and_then(|name| clips::implied_clip(reader, name, loops)) {
        return Some(index as u16);
    }
    names.extend(models::model_clips(reader).map(|clip| clip.name.clone()));
    if names.is_empty() {
        reader
            .fail(node.place, "this world has no `[clips]`: write one, or `use = [\"gestures\"]`");
        return None;
    }
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    reader.choice(node, "clip", &names).map(|index| index as u16)
}

impl Script<'_, '_> {
    pub(crate) fn play(&mut self, subject: &Node, table: Table) -> Option<Step> {
        let gesture =
            read_clip(self.reader, subject, table.get("for").or(table.get("until")).is_some());
        let layer = table.get("on").map_or(Some(0), |on| self.layer(on));
        let target =
            table.get("target").map(|it| self.aim_formula(it)).or_else(|| self.usual_target());
        let mirror = table.get("mirror").map(|mirror| self.formula(mirror, &Type::Truth));
        let speed = table.get("speed").map(|speed| self.measure(speed, Dims::PLAIN, Play::SPEEDS));
        let lasts = table.get("for").map(|lasts| self.measure(lasts, Dims::TIME, POSITIVE));
        let until = table.get("until").map(|until| self.formula(until, &Type::Truth));
        let play = Play { gesture: gesture?, layer: layer?, target, mirror, speed, lasts, until };
        let clip = &self.reader.rules.clips[usize::from(play.gesture)];
        if play.target.is_none() && clip.reaches_target() && !self.context.lenient {
            let message =
                format!("`{}` reaches for a target, so this step needs a `target`", clip.name);
            self.reader.fail(subject.place, message);
        }
        Some(Step::Play { mark: self.mark(3), play: Box::new(play) })
    }

    fn layer(&mut self, node: &Node) -> Option<u8> {
        let names = self.reader.presentation.layers.clone();
        let layer =
            self.reader.choice(node, "layer", &Vec::from_iter(names.iter().map(String::as_str)))?;
        let kinds = &self.reader.presentation.kinds;
        let mut own = self.context.me.iter().flat_map(|kind| &kinds[kind.index()].pose);
        if !own.any(|plan| usize::from(plan.layer) == layer) {
            let message =
                format!("nobody who takes this step has `{}` in their `pose`", names[layer]);
            self.reader.fail(node.place, message);
        }
        Some(layer as u8)
    }

    /// A scene's partner, or an activity's target.
    fn usual_target(&self) -> Option<AimFormula> {
        let binding = self.context.binding("partner").or(self.context.binding("target"))?;
        match (&binding.meaning, &binding.of) {
            (Meaning::Value(being), Type::Being(_) | Type::Any) => {
                Some(AimFormula::Being(being.clone()))
            }
            (Meaning::Value(point), of) if *of == Type::POINT => {
                Some(AimFormula::Point(point.clone()))
            }
            _ => None,
        }
    }
}
