//! Checks the functions that search a group.

use super::checker::{Checker, Typed};
use super::context::Meaning;
use liveling_formula::{Argument, Ast, Expr, Fold, Form, Group, MOST_NESTED_QUERIES, Query, Type};

pub(crate) struct Signature {
    pub name: &'static str,
    fold: Fold,
    /// The arguments that it needs. Each also takes `where`, `within`, `to` and `as`.
    needs: &'static [&'static str],
}

pub(crate) const QUERIES: [Signature; 12] = [
    Signature { name: "each", fold: Fold::Each, needs: &["group"] },
    Signature { name: "nearest", fold: Fold::Nearest, needs: &["group"] },
    Signature { name: "one_of", fold: Fold::OneOf, needs: &["group"] },
    Signature { name: "best", fold: Fold::Best, needs: &["group", "by"] },
    Signature { name: "first", fold: Fold::First, needs: &["group"] },
    Signature { name: "nth", fold: Fold::Nth, needs: &["group", "place"] },
    Signature { name: "any", fold: Fold::Any, needs: &["group"] },
    Signature { name: "count", fold: Fold::Count, needs: &["group"] },
    Signature { name: "sum", fold: Fold::Sum, needs: &["group", "of"] },
    Signature { name: "mean", fold: Fold::Mean, needs: &["group", "of"] },
    Signature { name: "around", fold: Fold::First, needs: &["centre", "near", "far"] },
    Signature { name: "anywhere", fold: Fold::First, needs: &[] },
];

impl Checker<'_, '_> {
    pub(crate) fn query(
        &mut self,
        ast: &Ast,
        signature: &Signature,
        arguments: &[Argument],
    ) -> Typed {
        // A search of random points may take the best of them.
        let by: &[&str] = if signature.needs.contains(&"group") { &[] } else { &["by"] };
        let params = [signature.needs, by, &["where", "within", "to", "as"]].concat();
        let counts = (signature.needs.len(), signature.needs.len());
        let Some(filled) = self.bind_arguments((ast, signature.name), &params, counts, arguments)
        else {
            return Typed::NONE;
        };
        let given =
            |name: &str| Some(&arguments[filled[params.iter().position(|p| *p == name)?]?].value);
        if usize::from(self.context.depth) == MOST_NESTED_QUERIES {
            return self.fail(
                ast,
                format!("at most {MOST_NESTED_QUERIES} searches may lie inside one another"),
            );
        }

        let group = match (given("group"), given("centre").zip(given("near")).zip(given("far"))) {
            (Some(group), _) => self.group(group),
            (_, Some(((centre, near), far))) => {
                let ring = [(centre, Type::POINT), (near, Type::LENGTH), (far, Type::LENGTH)];
                Some((
                    Group::Ring(Box::new(ring.map(|(ast, of)| self.expect(ast, &of)))),
                    Type::POINT,
                ))
            }
            _ => Some((Group::Anywhere, Type::POINT)),
        };
        // After a mistake in the group the rest is still checked, with candidates of any type.
        let (group, item) = group.unwrap_or((Group::Cast(None), Type::Any));
        let fold = given("by").map_or(signature.fold, |_| Fold::Best);
        let mut query = self.bare_query(group, &item, fold);
        query.origin = given("to").map(|to| self.expect(to, &Type::POINT));
        query.within = given("within").map(|within| self.expect(within, &Type::LENGTH));
        query.term = given("place").map(|place| self.expect(place, &Type::PLAIN));
        let has_place = matches!(item, Type::Being(_) | Type::POINT | Type::Any);
        if !has_place
            && (matches!(query.fold, Fold::Nearest | Fold::Each) || query.within.is_some())
        {
            return self
                .fail(ast, format!("{} is nowhere, so it cannot be near", self.name_of(&item)));
        }
        match (&query.group, &query.within, query.fold) {
            (Group::Kinds(kinds), Some(_), _) => self.reader.usage.searched.push(*kinds),
            (Group::Kinds(kinds), None, Fold::Nearest | Fold::Each) => {
                self.reader.usage.searched_outward.push(*kinds);
            }
            _ => {}
        }

        let name = match given("as").map(|name| (&name.form, name)) {
            Some((Form::Name(name), _)) => name,
            Some((_, name)) => return self.fail(name, "`as` takes a name for the candidate"),
            None => "it",
        };
        self.context.bind(name, Meaning::Value(Expr::It(query.depth)), item.clone());
        self.context.depth += 1;
        query.filter = given("where").map(|condition| self.expect(condition, &Type::Truth));
        let term = given("by").or(given("of")).map(|term| (self.check(term, &Type::Any), term));
        self.context.depth -= 1;
        self.context.bindings.pop();

        let mut of = match query.fold {
            Fold::Any => Type::Truth,
            Fold::Count => Type::PLAIN,
            _ => item,
        };
        if let Some((term, ast)) = term {
            match (&term.of, query.fold) {
                (Type::Number(_) | Type::Date | Type::Any, Fold::Best) => {}
                (Type::Number(_) | Type::Any, _) => of = term.of.clone(),
                (Type::Vector(_), Fold::Mean) => (query.fold, of) = (Fold::Middle, term.of.clone()),
                (other, _) => {
                    return self.fail(
                        ast,
                        format!("expected a number, but this is {}", self.name_of(other)),
                    );
                }
            }
            query.term = Some(term.expr);
        }
        Typed::new(Expr::Query(Box::new(query)), of)
    }

    pub(crate) fn bare_query(&mut self, group: Group, item: &Type, fold: Fold) -> Query {
        let (of_beings, depth) = (matches!(item, Type::Being(_)), self.context.depth);
        Query { of_beings, depth, name: self.next_roll(), ..Query::over(group, fold) }
    }

    /// `x is kind`, or `x in group`.
    pub(crate) fn membership(&mut self, member: &Ast, group_ast: &Ast) -> Expr {
        // One of the cast is a kind too, and an individual is asked for in the same way.
        if let (Form::Name(name), None) = (&group_ast.form, self.kinds_named(group_ast))
            && let Some(index) = self
                .reader
                .roster
                .by_key(name)
                .filter(|_| self.context.binding(name).is_none() && !self.is_own(name))
            && !self.reader.rules.areas.iter().any(|area| area.name == *name)
        {
            let member = self.expect(member, &Type::Being(self.reader.every_kind()));
            return Expr::binary(
                |a, b| (a == b && !a.is_none()).into(),
                member,
                Expr::Individual(index),
            );
        }
        let Some((group, item)) = self.group(group_ast) else { return Expr::NONE };
        if let Group::Kinds(kinds) = group {
            return Expr::Is(
                Box::new(self.expect(member, &Type::Being(self.reader.every_kind()))),
                kinds,
            );
        }
        if let Group::Area(area) = group {
            return Expr::Inside(Box::new(self.expect(member, &Type::POINT)), area);
        }
        if usize::from(self.context.depth) == MOST_NESTED_QUERIES {
            return self
                .fail(
                    group_ast,
                    format!("at most {MOST_NESTED_QUERIES} searches may lie inside one another"),
                )
                .expr;
        }
        let mut query = self.bare_query(group, &item, Fold::Any);
        self.context.depth += 1;
        query.require(Expr::binary(
            |a, b| (a == b).into(),
            Expr::It(query.depth),
            self.expect(member, &item),
        ));
        self.context.depth -= 1;
        Expr::Query(Box::new(query))
    }
}
