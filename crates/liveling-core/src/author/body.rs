//! Reads a `body` table against the recipe that it names.

use super::context::Context;
use super::reader::Reader;
use super::tree::Node;
use crate::body::ParamKind;
use crate::formula::{Dims, Type};
use crate::world::BodyPlan;

impl Reader<'_> {
    /// `others` are keys that the caller reads.
    pub fn body(&mut self, node: &Node, context: &Context, others: &[&str]) -> Option<BodyPlan> {
        let recipes: Vec<_> = self.recipes.iter().map(|recipe| recipe.name).collect();
        let Some(make) = node.get("make") else {
            self.fail(
                node.place,
                format!("a body is a table whose `make` is one of `{}`", recipes.join("`, `")),
            );
            return None;
        };
        let recipe = self.recipes[self.choice(make, "body generator", &recipes)?];
        let keys: Vec<_> =
            ["make"].into_iter().chain(recipe.params.iter().map(|param| param.name)).collect();
        let table = self.table(node, &[&keys, others].concat());

        let mut settings = Vec::new();
        for (param, node) in
            recipe.params.iter().filter_map(|param| Some((param, table.get(param.name)?)))
        {
            // Through text, so that a range's end of 0.1 means the 0.1 that an author writes.
            let range =
                |low: f32, high: f32| [low, high].map(|end| end.to_string().parse().unwrap_or(0.0));
            let formula = match param.kind {
                ParamKind::Number(low, high) => {
                    self.measure(node, context, Dims::PLAIN, range(low, high))
                }
                ParamKind::Length(low, high) => {
                    self.measure(node, context, Dims::LENGTH, range(low, high))
                }
                ParamKind::Whole(low, high) => {
                    self.measure(node, context, Dims::PLAIN, [low.into(), high.into()])
                }
                ParamKind::Switch => self.condition(node, context),
                ParamKind::Colour => self.formula(node, context, &Type::Colour),
                ParamKind::Choice(words) => self.formula(
                    node,
                    context,
                    &Type::Choice(words.iter().map(|&word| word.into()).collect()),
                ),
            };
            settings.push((*param, formula));
        }

        let channel = |name: &&str| {
            let id = self
                .field_named(name)
                .filter(|id| self.fields[id.index()].owners.overlaps(context.me))?;
            if !matches!(self.field_type(id).0, Type::Number(_) | Type::Any)
                || self.fields[id.index()].most.is_some()
            {
                self.fail(
                    self.fields[id.index()].place,
                    format!("`{name}` moves a `{}` body, so it must be a number", recipe.name),
                );
            }
            Some(id)
        };
        let channels = recipe.channels.iter().map(channel).collect();
        Some(BodyPlan { recipe, settings, channels, shine: None })
    }
}
