//! Checks `carries`, and finds what a step or a formula means by an item.

use super::checker::{Checker, Typed};
use liveling_formula::{
    Argument, Ast, Expr, Fold, Form, Group, MOST_NESTED_QUERIES, Property, Type,
};
use liveling_sim::mind::Item;

/// A kind's key, and the group of the items that one has.
pub(crate) const INVENTORY: &str = "inventory";

impl Checker<'_, '_> {
    /// Any of a kind, or one in particular, such as one of the cast. A name of `self`'s own hides
    /// a kind's.
    pub(crate) fn item(&mut self, ast: &Ast) -> (Item, Type) {
        let names_one = |name: &str| {
            let kind = self.reader.kind_named(name).map(|it| &self.reader.kind_defs[it.index()]);
            self.is_own(name)
                || self.context.binding(name).is_some()
                || kind.is_some_and(|it| it.placed)
        };
        let is_one = matches!(&ast.form, Form::Name(name) if names_one(name));
        if let Some(kinds) = self.kinds_named(ast).filter(|_| !is_one) {
            return (Item::OfKind(kinds), Type::Being(kinds));
        }
        let typed = self.check(ast, &Type::Any);
        let (of, anyone) = (typed.of.clone(), Type::Being(self.reader.every_kind()));
        (Item::This(self.convert(typed, &anyone, self.place(&ast.span))), of)
    }

    /// Whether someone has an item, in the hand or in the inventory.
    pub(crate) fn carries(&mut self, ast: &Ast, arguments: &[Argument]) -> Typed {
        let filled = self.bind_arguments((ast, "carries"), &["item", "of"], (1, 1), arguments);
        let Some(&[Some(item), owner]) = filled.as_deref() else { return Typed::NONE };
        let anyone = Type::Being(self.reader.every_kind());
        let owner = match owner {
            _ if usize::from(self.context.depth) == MOST_NESTED_QUERIES => {
                return self.fail(
                    ast,
                    format!("at most {MOST_NESTED_QUERIES} searches may lie inside one another"),
                );
            }
            Some(index) => self.expect(&arguments[index].value, &anyone),
            None if self.context.me.is_empty() => {
                return self.fail(ast, "here there is no `self`: say whom to ask, with `of:`");
            }
            None => Expr::Me,
        };
        let formula = match self.item(&arguments[item].value).0 {
            Item::This(item) => {
                let holder = Expr::Property(Box::new(item), Property::Holder);
                Expr::binary(
                    |holder, owner| (holder == owner && !owner.is_none()).into(),
                    holder,
                    owner,
                )
            }
            Item::OfKind(kinds) => {
                let held = Expr::Property(Box::new(owner.clone()), Property::Holding);
                let mut query = self.bare_query(Group::Inventory(owner), &anyone, Fold::Any);
                query.require(Expr::Is(Box::new(Expr::It(query.depth)), kinds));
                Expr::If(Box::new([
                    Expr::Is(Box::new(held), kinds),
                    Expr::constant(true),
                    Expr::Query(Box::new(query)),
                ]))
            }
        };
        Typed::new(formula, Type::Truth)
    }
}
