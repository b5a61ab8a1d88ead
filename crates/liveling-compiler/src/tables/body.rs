//! Reads a `body` table against the recipe that it names.

use super::{catalogues, field_types, params};
use crate::formulas::context::Context;
use crate::reader::Reader;
use crate::syntax::tree::Node;
use liveling_assets::Shape;
use liveling_formula::Type;
use liveling_recipes::{ParamFormula, ParamKind, Recipe, Setting};
use liveling_view::BodyPlan;

/// The recipe that a table's `make` names, which is none of those in `except`.
pub(crate) fn read_recipe(reader: &mut Reader, node: &Node, except: &[&str]) -> Option<Recipe> {
    let recipes: Vec<_> = reader.recipes.iter().filter(|it| !except.contains(&it.name)).collect();
    let names: Vec<_> = recipes.iter().map(|recipe| recipe.name).collect();
    let Some(make) = node.get("make") else {
        reader.fail(
            node.place,
            format!("a body is a table whose `make` is one of `{}`", names.join("`, `")),
        );
        return None;
    };
    if let Some(name) = make.text().filter(|name| except.contains(name)) {
        reader.fail(make.place, format!("a `{name}` cannot be a part of another body"));
        return None;
    }
    Some(*recipes[reader.choice(make, "body generator", &names)?])
}

/// `others` are its keys besides the recipe's, with `make` among them.
pub(crate) fn read_body(
    reader: &mut Reader,
    node: &Node,
    context: &Context,
    others: &[&str],
) -> Option<BodyPlan> {
    let recipe = read_recipe(reader, node, &[])?;
    let mut settings = params::read_params(reader, node, context, recipe.params, others);
    let mut names: Vec<String> = recipe.channels.iter().map(|&name| name.into()).collect();
    for param in recipe.params {
        if let ParamKind::Channels(catalogue) = param.kind {
            let entries = catalogues::catalogue_def(reader, catalogue.name)
                .into_iter()
                .flat_map(|it| &it.entries);
            names.extend(entries.clone().map(|(_, entry)| entry.name.clone()));
            let list = entries.map(|(_, entry)| Setting::Entry(entry.clone())).collect();
            settings.push((param.name, ParamFormula::Fixed(Setting::List(list))));
        }
    }
    for (_, blank) in &settings {
        if let ParamFormula::Fixed(Setting::Model(model)) = blank {
            names.extend(model.shapes.iter().map(Shape::field));
        }
    }

    let channel = |name: &String| {
        let id = field_types::field_named(reader, name)
            .filter(|id| reader.fields[id.index()].owners.overlaps(context.me))?;
        if !matches!(field_types::field_type(reader, id).0, Type::Number(_) | Type::Any)
            || reader.fields[id.index()].most.is_some()
        {
            reader.fail(
                reader.fields[id.index()].place,
                format!("`{name}` moves a `{}` body, so it must be a number", recipe.name),
            );
        }
        Some(id)
    };
    let channels = names.iter().map(channel).collect();
    Some(BodyPlan { recipe, settings, channels, style: None })
}
