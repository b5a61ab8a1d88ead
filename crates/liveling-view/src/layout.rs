//! A world's `[page]` table, and how the page's parts are worked out from it.

use crate::{
    Caption, Card, Emote, Entry, Fields, Form, ListPlan, MeshCache, Observed, ObservedBeing, Page,
    Palette, Pointer, Row, Space, Widget,
};
use liveling_formula::{Expr, KindSet, Symbol, Type, Value};
use liveling_sim::eval::Scope;
use liveling_sim::mind::ActionParam;
use liveling_sim::story::TemplateId;
use liveling_sim::world::{Argument, Dial, LONGEST_TEXT, privacy};

/// A counter, a row of the card, or a column of a list.
pub struct Readout {
    pub label: String,
    pub under: Option<String>,
    pub when: Option<Expr>,
    pub values: Vec<(Expr, Type)>,
    /// Shown in place of the values.
    pub template: Option<TemplateId>,
    /// The values at which its bar is empty and full.
    pub bar: Option<[f64; 2]>,
}

#[derive(Default)]
pub struct Layout {
    pub counters: Vec<Readout>,
    pub card: Vec<Readout>,
    pub lists: Vec<ListPlan>,
    /// Whose cards have a button, each with the name of its action.
    pub on_card: Vec<(KindSet, String)>,
    /// Likewise.
    pub keys: Vec<(char, String)>,
    /// Likewise.
    pub pointer: Vec<(Pointer, String)>,
    /// Likewise.
    pub symbols: Vec<(Emote, String)>,
    pub help: Vec<String>,
    /// The events that select whom they are about, for the visitor who emits them.
    pub selects: Vec<Symbol>,
    pub wordless: bool,
    pub dials_open: bool,
    pub download: bool,
}

impl Readout {
    /// Nothing if it has no value here, as for a field that this kind lacks.
    pub(super) fn row(&self, scope: &Scope) -> Option<Row> {
        let world = scope.world;
        let mut formulas = self.values.iter().map(|value| &value.0).chain(&self.when);
        if formulas.any(|formula| privacy::withholds_formula(world, formula))
            || self.when.as_ref().is_some_and(|when| !scope.holds(when))
        {
            return None;
        }
        let values = self.values.iter().map(|(formula, of)| (scope.eval(formula), of));
        let values: Vec<_> = values.filter(|(value, _)| !value.is_none()).collect();
        if values.is_empty() && !self.values.is_empty() {
            return None;
        }
        let first = values.first().map_or(0.0, |first| first.0.number());
        let texts: Vec<_> = values.iter().map(|(value, of)| world.in_words(*value, of)).collect();
        let told = self.template.map(|id| world.rules.templates[id.0 as usize].say(scope));
        let are_colours = values.iter().all(|(_, of)| **of == Type::Colour);
        Some(Row {
            label: self.label.clone(),
            under: self.under.clone(),
            text: told.unwrap_or_else(|| texts.join(", ")),
            bar: self
                .bar
                .map(|[empty, full]| ((first - empty) / (full - empty)).clamp(0.0, 1.0) as f32),
            swatches: if are_colours { texts } else { Vec::new() },
        })
    }
}

fn widget(world: Observed, of: &Type, range: Option<[f64; 2]>, whole: bool) -> Widget {
    match of {
        Type::Number(dims) => Widget::Number { range, whole, unit: dims.unit(world.rules.flat) },
        Type::Date => Widget::Number { range, whole, unit: "s since 1970".into() },
        Type::Truth => Widget::Switch,
        Type::Choice(words) => Widget::Choice { options: words.to_vec() },
        Type::Colour => Widget::Colour { swatches: Vec::new() },
        Type::Vector(_) => Widget::Point,
        Type::Being(_) => Widget::Being,
        Type::Text | Type::Handle | Type::Any => {
            Widget::Text { longest: LONGEST_TEXT, lines: false }
        }
    }
}

fn bound<Gesture: Copy>(bindings: &[(Gesture, String)], action: &str) -> Vec<Gesture> {
    bindings.iter().filter(|binding| binding.1 == action).map(|binding| binding.0).collect()
}

pub(super) fn page(world: Observed, zoom: [f32; 2]) -> Page {
    let (rules, presentation) = (&world.rules, world.presentation);
    let look = &presentation.look;
    let dial = |dial: &Dial| Entry {
        name: dial.name.clone(),
        label: dial.label.replace('_', " "),
        widget: match dial.of {
            Type::Colour => {
                Widget::Colour { swatches: dial.swatches.iter().map(ToString::to_string).collect() }
            }
            _ => widget(world, &dial.of, dial.range, dial.whole),
        },
        optional: dial.start.is_none(),
        under: dial.under.clone(),
    };
    let argument = |param: &ActionParam| {
        let &ActionParam { range, whole, optional, longest, lines, .. } = param;
        let widget = match param.of {
            Type::Text => Widget::Text { longest, lines },
            _ => widget(world, &param.of, range, whole),
        };
        Entry {
            name: param.name.clone(),
            label: param.label.clone(),
            widget,
            optional,
            under: None,
        }
    };
    let actions = rules.actions.iter().filter(|action| action.who.contains(rules.visitor));
    let actions = actions.filter(|action| privacy::offers(&world, action)).map(|action| Form {
        name: action.name.clone(),
        label: action.label.clone(),
        arguments: action.params.iter().map(argument).collect(),
        keys: bound(&presentation.page.keys, &action.name),
        pointer: bound(&presentation.page.pointer, &action.name),
        symbol: bound(&presentation.page.symbols, &action.name).pop(),
        on_card: !bound(&presentation.page.on_card, &action.name).is_empty(),
        confirm: action.confirm.clone(),
    });
    Page {
        name: rules.name.clone(),
        title: presentation.title.clone(),
        about: presentation.about.clone(),
        help: presentation.page.help.clone(),
        directed: presentation.camera.directed,
        space: if rules.flat { Space::Flat } else { Space::Solid },
        canvas: super::Canvas::of(world),
        palette: Palette::of(world),
        transparent: look.transparent,
        zoom,
        dials: rules.dials.iter().map(dial).collect(),
        wordless: presentation.page.wordless,
        dials_open: presentation.page.dials_open,
        download: presentation.page.download,
        actions: actions.collect(),
        footfalls: look.footfalls,
        navigated: rules.navigation.is_some(),
        counters: presentation.page.counters.iter().map(|counter| counter.label.clone()).collect(),
        lists: presentation
            .page
            .lists
            .iter()
            .filter(|list| !list.is_withheld(world))
            .map(|list| (list.name.clone(), list.label.clone()))
            .collect(),
        portable: rules.persistence.saved,
    }
}

impl Palette {
    /// From a world's look.
    pub fn of(world: Observed) -> Self {
        let look = &world.presentation.look;
        let [paper, ground, shade, accent] =
            [look.haze, look.ground, look.shade, look.accent].map(|colour| colour.to_string());
        Self { paper, ground, shade, accent }
    }
}

/// Each dial's value, in the form that would set it.
pub(super) fn dials(world: Observed) -> Vec<Argument> {
    let argument = |of: &Type, value: Value| match value {
        Value::NONE => Dial::UNSET.into(),
        value => world.argument_of(value, of),
    };
    world
        .rules
        .dials
        .iter()
        .zip(&world.state.dials)
        .map(|(dial, &now)| argument(&dial.of, now))
        .collect()
}

pub(super) fn counters(world: Observed, patch: u32) -> Vec<String> {
    let rows = world
        .presentation
        .page
        .counters
        .iter()
        .map(|counter| counter.row(&world.patch_scope(patch)));
    rows.map(|row| row.map_or("–".into(), |row| row.text)).collect()
}

pub(super) fn caption(being: ObservedBeing, mesh_cache: &mut MeshCache) -> Caption {
    Caption {
        name: being.world.called(being.id()),
        kind: being.kind().into(),
        activity: being.activity().map(String::from),
        colour: mesh_cache.colour(being),
    }
}

pub(super) fn card(being: ObservedBeing, fields: &Fields, mesh_cache: &mut MeshCache) -> Card {
    let world = being.world;
    let scope = fields.scope(world, being.row);
    let others = being.scene().filter(|&id| id != being.id()).filter_map(|id| world.get(id));
    let actions =
        world.presentation.page.on_card.iter().filter(|action| world.is(being.row, action.0));
    let is_open = !privacy::withholds(&world, being.id());
    let is_offered = |name: &String| {
        let mut named = world.rules.actions.iter().filter(|action| action.name == *name);
        named.any(|action| privacy::offers(&world, action) && (is_open || action.guests.is_some()))
    };
    let rows = world.presentation.page.card.iter().filter(|_| is_open);
    Card {
        actions: actions.map(|action| action.1.clone()).filter(is_offered).collect(),
        caption: caption(being, mesh_cache),
        with: others.map(|being| being.name()).collect(),
        rows: rows.filter_map(|readout| readout.row(&scope)).collect(),
    }
}
