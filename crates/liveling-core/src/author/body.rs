//! Reads a `body` table against the recipe that it names.

use super::context::Context;
use super::reader::Reader;
use super::tree::Node;
use crate::body::{Blank, ParamKind, Recipe, Setting};
use crate::formula::Type;
use crate::world::BodyPlan;

impl Reader<'_> {
    /// The recipe that a table's `make` names, which is none of those in `except`.
    pub(super) fn recipe(&mut self, node: &Node, except: &[&str]) -> Option<Recipe> {
        let recipes: Vec<_> = self.recipes.iter().filter(|it| !except.contains(&it.name)).collect();
        let names: Vec<_> = recipes.iter().map(|recipe| recipe.name).collect();
        let Some(make) = node.get("make") else {
            self.fail(
                node.place,
                format!("a body is a table whose `make` is one of `{}`", names.join("`, `")),
            );
            return None;
        };
        if let Some(name) = make.text().filter(|name| except.contains(name)) {
            self.fail(make.place, format!("a `{name}` cannot be a part of another body"));
            return None;
        }
        Some(*recipes[self.choice(make, "body generator", &names)?])
    }

    /// `others` are keys that the caller reads.
    pub fn body(&mut self, node: &Node, context: &Context, others: &[&str]) -> Option<BodyPlan> {
        let recipe = self.recipe(node, &[])?;
        let mut settings = self.blanks(node, context, recipe.params, &[&["make"], others].concat());
        let mut names: Vec<String> = recipe.channels.iter().map(|&name| name.into()).collect();
        for param in recipe.params {
            if let ParamKind::Channels(catalogue) = param.kind {
                let entries = self.shelf(catalogue.name).into_iter().flat_map(|it| &it.entries);
                names.extend(entries.clone().map(|(_, entry)| entry.name.clone()));
                let list = entries.map(|(_, entry)| Setting::Entry(entry.clone())).collect();
                settings.push((param.name, Blank::Fixed(Setting::List(list))));
            }
        }
        for (_, blank) in &settings {
            if let Blank::Fixed(Setting::Model(model)) = blank {
                names.extend(model.channels());
            }
        }

        let channel = |name: &String| {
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
        let channels = names.iter().map(channel).collect();
        Some(BodyPlan { recipe, settings, channels, shine: None })
    }
}
