//! The steps that move items between inventories. Each happens whole or not at all.

use super::runner::{Flow, Runner};
use super::{Request, activity};
use crate::motion::{hands, inventory};
use crate::space::occlusion;
use crate::world::WorldMut;
use liveling_formula::{Expr, FieldId, KindSet, Occupant, Row};

pub enum Item {
    /// The oldest of these kinds.
    OfKind(KindSet),
    This(Expr),
}

/// A `give`, a `buy`, a `use`, or a `take` with `from` or `into`.
pub struct Transfer {
    pub item: Item,
    /// Without this the item lies loose, or the asker has it.
    pub from: Option<Expr>,
    /// Without this it is used up.
    pub to: Option<Expr>,
    /// An amount of a field, which goes the other way.
    pub price: Option<(FieldId, Expr)>,
    /// The local that gets the item.
    pub local: u16,
}

impl Runner<'_, WorldMut<'_>> {
    pub(super) fn transfer(&mut self, transfer: &Transfer) -> Flow {
        if self.try_transfer(transfer).is_some() { Flow::Done } else { Flow::Failed }
    }

    fn try_transfer(&mut self, transfer: &Transfer) -> Option<()> {
        let (world, scope) = (&*self.world, self.scope());
        let is_near =
            |&row: &Row| row == self.row || occlusion::is_clear_between(world, self.row, row);
        let party = |formula: &Option<Expr>| match formula {
            Some(formula) => scope.row(formula).filter(is_near).map(Some),
            None => Some(None),
        };
        let (from, to) = (party(&transfer.from)?, party(&transfer.to)?);
        let owner = from.unwrap_or(self.row);
        let held = world.state.hands.holding[owner].map(Occupant::row);
        let mut owned = inventory::items(world, owner).iter().copied().chain(held);
        let item = match &transfer.item {
            Item::OfKind(kinds) => owned.find(|&item| world.is(item, *kinds))?,
            Item::This(formula) => scope.row(formula).filter(|item| {
                let is_loose = from.is_none() && !world.is_carried(*item);
                is_loose && is_near(item) || owned.any(|it| it == *item)
            })?,
        };
        let id = world.id(item);
        match to {
            Some(to) => {
                let payment = match &transfer.price {
                    Some((field, price)) => {
                        Some(self.payment(*field, scope.number(price), [to, owner])?)
                    }
                    None => None,
                };
                inventory::stow(self.world, to, item).then_some(())?;
                for (row, field, left) in payment.into_iter().flatten() {
                    self.world.set_field(row, field, left.into());
                }
            }
            None => {
                // So that it cannot be used again before it has gone.
                hands::release(self.world, item);
                activity::request(self.world, Request::Remove(id));
            }
        }
        self.locals[usize::from(transfer.local)] = id.into();
        Some(())
    }

    /// What the payer and the payee would have, if the one has enough and the other can hold it.
    fn payment(
        &self,
        field: FieldId,
        price: f64,
        [payer, payee]: [Row; 2],
    ) -> Option<[(Row, FieldId, f64); 2]> {
        let after = |row: Row, change: f64| {
            let rule = self.world.kind(row).fields[field.index()].as_ref()?;
            let left = self.scope().field(row, field).raw() + change;
            let fits = rule.admit(left.into()).raw() == left && (left >= 0.0 || change >= 0.0);
            fits.then_some((row, field, left))
        };
        (payer != payee).then_some([after(payer, -price)?, after(payee, price)?])
    }
}
