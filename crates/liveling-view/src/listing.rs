//! A world's `[page.lists]`: everyone of some kinds, as a table to read or to export.

use crate::{Observed, Readout};
use liveling_formula::{Expr, KindSet, Row, Type};
use liveling_sim::world::{Moment, OWNERS_ONLY, privacy};
use serde::Serialize;
use serde_json::Value as Json;

pub struct ListPlan {
    pub name: String,
    pub label: String,
    pub who: KindSet,
    /// The least comes first.
    pub by: Expr,
    pub columns: Vec<Readout>,
}

impl ListPlan {
    /// Whether the reader may have none of those whom it lists.
    pub(super) fn is_withheld(&self, world: Observed) -> bool {
        privacy::has_secrets(&world) && self.who.without(world.rules.persistence.private).is_empty()
    }
}

/// One of a page's lists, as it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listing {
    /// The label of each column.
    pub columns: Vec<String>,
    /// In the list's order.
    pub items: Vec<Item>,
}

/// One member of a [`Listing`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Item {
    /// The being or thing.
    pub id: u64,
    /// Its value in each column, in words.
    pub texts: Vec<String>,
    /// The same, for a program.
    #[serde(skip)]
    values: Vec<Json>,
}

impl Listing {
    /// The list of this name.
    pub fn of(world: Observed, name: &str) -> Result<Self, String> {
        let lists = &world.presentation.page.lists;
        let Some(plan) = lists.iter().find(|list| list.name.eq_ignore_ascii_case(name)) else {
            let hint =
                liveling_formula::suggestion(name, lists.iter().map(|list| list.name.as_str()));
            return Err(format!("this world has no list `{name}`{hint}"));
        };
        if plan.is_withheld(world) {
            return Err(OWNERS_ONLY.into());
        }
        let rank = |row: Row| (world.scope(row).number(&plan.by), row);
        let mut rows: Vec<_> = world
            .rows_of(plan.who)
            .filter(|&row| !privacy::withholds(&world, world.id(row)))
            .map(rank)
            .collect();
        rows.sort_by(|one, other| one.0.total_cmp(&other.0));
        let item = |(_, row): (f64, Row)| {
            let (texts, values) = plan.columns.iter().map(|of| cell(world, row, of)).unzip();
            Item { id: world.id(row).number(), texts, values }
        };
        let columns = plan.columns.iter().map(|column| column.label.clone()).collect();
        Ok(Self { columns, items: rows.into_iter().map(item).collect() })
    }

    /// Plain text: a line for each value, and an empty line after each member.
    pub fn text(&self) -> String {
        self.items.iter().map(|item| item.texts.join("\n") + "\n\n").collect()
    }

    /// A JSON list with an object for each member. Dates are in RFC 3339, numbers in base units.
    pub fn json(&self) -> String {
        let object = |item: &Item| {
            Json::Object(self.columns.iter().cloned().zip(item.values.iter().cloned()).collect())
        };
        format!("{:#}\n", Json::Array(self.items.iter().map(object).collect()))
    }
}

fn cell(world: Observed, row: Row, column: &Readout) -> (String, Json) {
    let scope = world.scope(row);
    let Some(text) = column.row(&scope).map(|row| row.text) else { return Default::default() };
    let value = match &column.values[..] {
        [(date, Type::Date)] => {
            Moment::new(scope.number(date) as i64, world.state.offset).to_string().into()
        }
        [(number, Type::Number(_))] => scope.number(number).into(),
        [(switch, Type::Truth)] => scope.holds(switch).into(),
        _ => text.clone().into(),
    };
    (text, value)
}
