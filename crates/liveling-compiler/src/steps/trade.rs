//! Reads the steps that move items between inventories.

use super::Script;
use crate::formulas::checker::Checker;
use crate::formulas::context::POSITIVE;
use crate::formulas::inventory::INVENTORY;
use crate::reader::Table;
use crate::syntax::tree::Node;
use liveling_formula::{Dims, Expr, Type};
use liveling_sim::mind::{InstantStep, Transfer};

impl Script<'_, '_> {
    pub(crate) fn transfer(
        &mut self,
        verb: &str,
        subject: &Node,
        table: Table,
    ) -> Option<InstantStep> {
        let anyone = Type::Being(self.reader.every_kind());
        let from =
            if verb == "buy" { self.reader.required(table, "from") } else { table.get("from") };
        let from = from.map(|from| self.formula(from, &anyone));
        let to = match (verb, table.get("into")) {
            ("use", _) => None,
            ("give", _) => {
                Some(self.reader.required(table, "to").map_or(Expr::NONE, |to| self.owner(to)))
            }
            (_, Some(into)) => Some(self.owner(into)),
            (_, None) => {
                self.needs_room(subject, INVENTORY);
                Some(Expr::Me)
            }
        };
        let mut price = None;
        if verb == "buy" {
            let [amount, purse] = ["price", "with"].map(|key| self.reader.required(table, key));
            let field = self.own_number(purse?, |_| true, "cannot be paid with")?;
            self.reader.usage.set.insert(field);
            price = Some((field, self.measure(amount?, Dims::PLAIN, POSITIVE)));
        }
        let mut checker = Checker::new(self.reader, subject, &self.context);
        let (item, of) = checker.parse_all(subject).map(|ast| checker.item(&ast))?;
        let local = self.local(table.get("as"), of, subject);
        self.spawned.push(local);
        Some(InstantStep::Transfer(Box::new(Transfer { item, from, to, price, local })))
    }

    /// Someone or something that has an inventory.
    pub(crate) fn owner(&mut self, node: &Node) -> Expr {
        let (typed, roomy) =
            (self.reader.typed(node, &self.context, &Type::Any), self.reader.kinds_with(INVENTORY));
        if matches!(typed.of, Type::Being(kinds) if !kinds.overlaps(roomy)) {
            self.reader.fail(
                node.place,
                "this has no room for items: give its kind some, as in `inventory = 8`",
            );
        }
        let anyone = Type::Being(self.reader.every_kind());
        Checker::new(self.reader, node, &self.context).convert(typed, &anyone, node.place)
    }
}
