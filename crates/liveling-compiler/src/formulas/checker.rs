//! Checks one formula's types and units, and compiles it.

use super::context::Context;
use crate::reader::Reader;
use crate::syntax::braces;
use crate::syntax::diagnostics::Place;
use crate::syntax::tree::{Item, Node};
use glam::Vec2;
use liveling_formula::{
    Ast, Dice, Dims, Expr, Form, Operator, Point, Property, Quantity, Type, Value, suggestion,
};
use std::ops::Range;

#[derive(Clone)]
pub struct Typed {
    pub expr: Expr,
    pub of: Type,
    /// Whether it is a bare `0`, or a list of bare numbers, which take whatever unit is needed.
    pub bare: bool,
}

impl Typed {
    pub const NONE: Self = Self::new(Expr::NONE, Type::Any);

    pub const fn new(expr: Expr, of: Type) -> Self {
        Self { expr, of, bare: false }
    }

    /// The type that it has beside a value of the other type.
    pub fn beside(&self, other: &Type) -> Type {
        match (&self.of, other) {
            (Type::Number(_), Type::Number(_)) | (Type::Vector(_), Type::Vector(_))
                if self.bare =>
            {
                other.clone()
            }
            _ => self.of.clone(),
        }
    }
}

/// Whether it is words with no formula's marks, and cannot be read as one.
fn is_prose(text: &str) -> bool {
    let plain = |letter: char| letter.is_alphabetic() || " ,.!?".contains(letter);
    text.chars().all(plain) && liveling_formula::parse(text).is_err()
}

pub struct Checker<'r, 't> {
    pub reader: &'r mut Reader<'t>,
    pub context: Context,
    /// Where the text being checked lies, and whether its bytes are just as in the file.
    source: (Place, bool),
    /// The name of the last roll, from which the next is made.
    roll: u64,
}

impl<'r, 't> Checker<'r, 't> {
    pub fn new(reader: &'r mut Reader<'t>, node: &Node, context: &Context) -> Self {
        let roll = context.roll.unwrap_or(node.path);
        Self { reader, context: context.clone(), source: (node.place, false), roll }
    }

    pub fn place(&self, span: &Range<usize>) -> Place {
        let (place, exact) = self.source;
        if exact {
            Place { start: place.start + span.start, end: place.start + span.end, ..place }
        } else {
            place
        }
    }

    pub fn fail(&mut self, ast: &Ast, message: impl Into<String>) -> Typed {
        self.reader.fail(self.place(&ast.span), message);
        Typed::NONE
    }

    pub fn name_of(&self, of: &Type) -> String {
        of.name(self.reader.rules.flat)
    }

    pub fn next_roll(&mut self) -> u64 {
        self.roll = Dice::new(self.roll).bits();
        self.roll
    }

    /// Parses part of a node's text, which is where the spans that follow point.
    pub fn parse(&mut self, node: &Node, part: Range<usize>) -> Option<Ast> {
        let text = self.reader.text(node)?;
        let written = self.reader.log.text(node.place);
        let quotes = written.len().saturating_sub(1).min(1);
        let start = written.get(quotes..).and_then(|inside| inside.find(text));
        let start = start.map(|start| node.place.start + quotes + start + part.start);
        self.source =
            (Place { start: start.unwrap_or(node.place.start), ..node.place }, start.is_some());
        liveling_formula::parse(&text[part])
            .map_err(|error| self.reader.fail(self.place(&error.span), error.message))
            .ok()
    }

    pub fn parse_all(&mut self, node: &Node) -> Option<Ast> {
        self.parse(node, 0..node.text().map_or(0, str::len))
    }

    /// Any TOML value can stand for a formula.
    pub fn read(&mut self, node: &Node, hint: &Type) -> Typed {
        match &node.item {
            Item::Text(text) if *hint == Type::Text && is_prose(text) => {
                let fix =
                    "this is read as a formula: text goes in single quotes, as in \"'hello'\"";
                self.reader.fail(node.place, fix);
                Typed::NONE
            }
            Item::Text(_) => {
                let typed = self.parse_all(node).map_or(Typed::NONE, |ast| self.check(&ast, hint));
                self.check_joins(&typed.expr, node.place);
                typed
            }
            Item::Number(number) => self.quantity(Quantity::plain(*number), node.place),
            Item::Switch(on) => Typed::new(Expr::constant(*on), Type::Truth),
            Item::Date(seconds) => Typed::new(Expr::constant(*seconds as f64), Type::Date),
            Item::List(items) => {
                let parts = items.iter().take(4).map(|item| self.read(item, &Type::Any)).collect();
                self.vector(parts, node.place)
            }
            Item::Table(_) => {
                self.reader.fail(node.place, "expected a formula, not a table");
                Typed::NONE
            }
        }
    }

    pub fn expect(&mut self, ast: &Ast, of: &Type) -> Expr {
        let typed = self.check(ast, of);
        self.convert(typed, of, self.place(&ast.span))
    }

    /// The formula as the wanted type, if it can stand for that.
    pub fn converted(&self, typed: &Typed, wanted: &Type) -> Option<Expr> {
        let expr = typed.expr.clone();
        match (&typed.beside(wanted), wanted) {
            (Type::Being(_), Type::Truth) => {
                Some(Expr::Is(Box::new(expr), self.reader.every_kind()))
            }
            (Type::Handle, Type::Truth) => {
                Some(Expr::binary(|a, b| (a != b).into(), expr, Expr::NONE))
            }
            (Type::Being(_), &Type::POINT) => {
                Some(Expr::Property(Box::new(expr), Property::Position))
            }
            (Type::Being(ours), Type::Being(theirs)) => ours.overlaps(*theirs).then_some(expr),
            (Type::Choice(ours), Type::Choice(theirs)) => {
                ours.iter().all(|w| theirs.contains(w)).then_some(expr)
            }
            (Type::Text, Type::Choice(words)) => {
                let text = &self.reader.rules.texts[expr.known()?.symbol().index()];
                words.contains(text).then_some(expr)
            }
            (ours, _) => ours.join(wanted).map(|_| expr),
        }
    }

    pub fn convert(&mut self, typed: Typed, wanted: &Type, place: Place) -> Expr {
        self.converted(&typed, wanted).unwrap_or_else(|| {
            let (expected, found) = (self.name_of(wanted), self.name_of(&typed.of));
            let message = match (&typed.of, wanted) {
                (Type::Being(_), Type::Being(kinds)) => {
                    let kind = kinds.iter().next().unwrap_or_default();
                    format!("this can never be a `{}`", self.reader.kind_defs[kind.index()].key)
                }
                (&Type::PLAIN, Type::Number(dims)) => {
                    let unit = dims.unit(self.reader.rules.flat);
                    let number = typed.expr.known().map_or(2.0, Value::number);
                    format!("expected {expected}, but this is {found}: give its unit, as in \"{number} {unit}\"")
                }
                _ => format!("expected {expected}, but this is {found}"),
            };
            self.reader.fail(place, message);
            Expr::NONE
        })
    }

    pub fn check(&mut self, ast: &Ast, hint: &Type) -> Typed {
        match &ast.form {
            Form::Quantity(quantity) => self.quantity(*quantity, self.place(&ast.span)),
            Form::Colour(colour) => Typed::new(Expr::constant(*colour), Type::Colour),
            Form::Text(text) => match hint {
                Type::Choice(words) if !words.contains(text) => {
                    let hint = suggestion(text, words.iter().map(String::as_str));
                    self.fail(ast, format!("`{text}` is not one of the choices{hint}"))
                }
                Type::Choice(_) => Typed::new(Expr::constant(self.reader.symbol(text)), Type::Text),
                _ => {
                    let text = braces::verbatim(self.reader, text, self.place(&ast.span));
                    Typed::new(Expr::constant(self.reader.symbol(&text)), Type::Text)
                }
            },
            Form::Name(_) | Form::Member(..) => self.value_named(ast, hint),
            Form::Call(name, arguments) => self.call(ast, name, arguments, hint),
            Form::List(items) => {
                let parts = items.iter().map(|item| self.check(item, &Type::Any)).collect();
                self.vector(parts, self.place(&ast.span))
            }
            Form::Not(inner) => Typed::new(self.expect(inner, &Type::Truth).negated(), Type::Truth),
            Form::Minus(inner) => {
                let inner = self.check(inner, hint);
                match liveling_formula::negation(inner.expr, &inner.of) {
                    Some(expr) => Typed { expr, ..inner },
                    None => {
                        self.fail(ast, format!("{} cannot be negative", self.name_of(&inner.of)))
                    }
                }
            }
            Form::Binary(operator, sides) => self.binary(ast, *operator, sides, hint),
        }
    }

    fn quantity(&mut self, quantity: Quantity, place: Place) -> Typed {
        let (value, flat) = (Value::from(quantity.amount), self.reader.rules.flat);
        if value.is_none() {
            self.reader.fail(place, "this number is too large");
        } else if quantity.pixels == Some(!flat) {
            let fix = if flat {
                "a flat world measures in `px`"
            } else {
                "only a world with a `canvas` measures in `px`"
            };
            self.reader.fail(place, fix);
        }
        let bare = quantity == Quantity::plain(0.0);
        Typed { expr: Expr::Const(value), of: Type::Number(quantity.dims), bare }
    }

    /// Two parts lie along the ground. Of three, the height counts only in a point on a level.
    fn vector(&mut self, mut parts: Vec<Typed>, place: Place) -> Typed {
        let height =
            (parts.len() == 3).then(|| parts.remove(if self.reader.rules.flat { 2 } else { 1 }));
        let along = self.vector_along(parts, place);
        let is_point = along.bare || along.of == Type::POINT;
        let Some(height) = height.filter(|_| is_point && self.reader.rules.level.is_some()) else {
            return along;
        };
        let is_bare = along.bare && height.of == Type::PLAIN && height.expr.known().is_some();
        let height = if is_bare { height.expr } else { self.convert(height, &Type::LENGTH, place) };
        let raise = |along: Value, y: Value| {
            let height = (!y.is_none()).then(|| y.single());
            along.vector().map(|at| Point { at, height }).into()
        };
        let of = if is_bare { along.of } else { Type::POINT };
        Typed { expr: Expr::binary(raise, along.expr, height), of, bare: is_bare }
    }

    fn vector_along(&mut self, parts: Vec<Typed>, place: Place) -> Typed {
        let Ok([x, y]) = <[Typed; 2]>::try_from(parts) else {
            self.reader.fail(place, "a point has two or three numbers");
            return Typed::NONE;
        };
        let bare =
            [&x, &y].iter().all(|part| part.of == Type::PLAIN && part.expr.known().is_some());
        match x.beside(&y.of).join(&y.beside(&x.of)) {
            Some(Type::Number(dims)) => {
                let join = |x: Value, y: Value| Vec2::new(x.raw() as f32, y.raw() as f32).into();
                Typed { expr: Expr::binary(join, x.expr, y.expr), of: Type::Vector(dims), bare }
            }
            Some(Type::Any) => Typed::NONE,
            _ => {
                self.reader.fail(place, "a point's parts are numbers in the same unit");
                Typed::NONE
            }
        }
    }

    fn binary(
        &mut self,
        ast: &Ast,
        operator: Operator,
        [left, right]: &[Ast; 2],
        hint: &Type,
    ) -> Typed {
        let truth = |expr| Typed::new(expr, Type::Truth);
        match operator {
            Operator::And => {
                truth(self.expect(left, &Type::Truth).and(self.expect(right, &Type::Truth)))
            }
            Operator::Or => self.either(ast, left, right, hint),
            Operator::Is | Operator::In => truth(self.membership(left, right)),
            Operator::IsNot => truth(self.membership(left, right).negated()),
            _ => {
                let left = self.check(left, &Type::Any);
                let right = self.check(right, &left.of);
                self.arithmetic(ast, operator, left, right)
            }
        }
    }

    /// Between conditions it is the usual `or`. Between values it gives the first that is there.
    fn either(&mut self, ast: &Ast, left_ast: &Ast, right_ast: &Ast, hint: &Type) -> Typed {
        let (left, right) = (self.check(left_ast, hint), self.check(right_ast, hint));
        if [hint, &left.of, &right.of].contains(&&Type::Truth) {
            let left = self.convert(left, &Type::Truth, self.place(&left_ast.span));
            let right = self.convert(right, &Type::Truth, self.place(&right_ast.span));
            return Typed::new(
                Expr::If(Box::new([left, Expr::constant(true), right])),
                Type::Truth,
            );
        }
        let Some((of, sides)) = self.alike(ast, vec![left, right], hint) else {
            return Typed::NONE;
        };
        let Ok([first, second]) = <[Expr; 2]>::try_from(sides) else { return Typed::NONE };
        let first = match of {
            // Reading a property is what finds out whether a being is still there.
            Type::Being(_) => Expr::Property(Box::new(first), Property::Itself),
            _ => first,
        };
        Typed::new(Expr::Otherwise(Box::new([first, second])), of)
    }

    /// Brings several alternatives to one type. Beings among points stand for their positions.
    pub fn alike(
        &mut self,
        ast: &Ast,
        options: Vec<Typed>,
        hint: &Type,
    ) -> Option<(Type, Vec<Expr>)> {
        let mut firm =
            options.iter().filter(|option| !option.bare && option.of != Type::Any).peekable();
        let bare = || options.iter().find(|option| option.bare);
        let first = firm.peek().copied().or_else(bare).or(options.first())?.beside(hint);
        let points = options.iter().any(|option| matches!(option.of, Type::Vector(_)));
        let own = |of: &Type| {
            if points && matches!(of, Type::Being(_)) { Type::POINT } else { of.clone() }
        };
        let of = firm.try_fold(own(&first), |all, option| all.join(&own(&option.of)));
        let converted = |of: &Type| {
            options.iter().map(|option| self.converted(option, of)).collect::<Option<Vec<_>>>()
        };
        let found = of.and_then(|of| Some((of.clone(), converted(&of)?)));
        if found.is_none() {
            let names: Vec<_> =
                options.iter().take(4).map(|option| self.name_of(&option.of)).collect();
            self.fail(
                ast,
                format!(
                    "the alternatives must have one type, but they are {}",
                    names.join(" and ")
                ),
            );
        }
        found
    }

    fn arithmetic(&mut self, ast: &Ast, operator: Operator, left: Typed, right: Typed) -> Typed {
        use Operator::{Add, Divide, Equal, Multiply, Power, Subtract, Unequal};
        if operator == Add && [&left.of, &right.of].contains(&&Type::Text) {
            return self.join(ast, [left, right]);
        }
        let scales = matches!(operator, Multiply | Divide | Power);
        let types = match scales {
            true => [left.of.clone(), right.of.clone()],
            false => [left.beside(&right.of), right.beside(&left.of)],
        };
        // A reference to someone who has gone counts as none.
        if matches!(operator, Equal | Unequal) && types.contains(&Type::Any) {
            for side in [&left, &right].into_iter().filter(|side| matches!(side.of, Type::Being(_)))
            {
                if let Some(there) = self.converted(side, &Type::Truth) {
                    return Typed::new(
                        if operator == Equal { there.negated() } else { there },
                        Type::Truth,
                    );
                }
            }
        }
        let exponent = right.expr.known().map(Value::raw).filter(|power| power.fract() == 0.0);
        let found = match (operator, &types, exponent) {
            (Power, [Type::Number(dims), Type::PLAIN], Some(power)) => {
                liveling_formula::operation(Power, &Type::PLAIN, &Type::PLAIN)
                    .map(|(work, _)| (work, Type::Number(Dims::PLAIN.times(*dims, power as i8))))
            }
            _ => liveling_formula::operation(operator, &types[0], &types[1]),
        };
        match found {
            Some((work, of)) => {
                let known = [&left, &right]
                    .iter()
                    .all(|side| side.expr.known().is_some_and(|v| !v.is_none()));
                let expr = Expr::operate(work, left.expr, right.expr);
                if known && expr.known() == Some(Value::NONE) {
                    return self.fail(ast, "this has no value: it divides by zero or is too large");
                }
                Typed::new(expr, of)
            }
            // Its parts are kept, so that a value that depends on itself is still found out.
            None if types.contains(&Type::Any) => Typed::new(
                Expr::binary(|_, _| Value::NONE, left.expr, right.expr),
                if scales || matches!(operator, Add | Subtract) { Type::Any } else { Type::Truth },
            ),
            None => {
                let [left, right] = types.each_ref().map(|of| self.name_of(of));
                let units = types.contains(&Type::PLAIN)
                    && types.iter().all(|of| matches!(of, Type::Number(_)));
                let fix = if units { ": is a unit missing?" } else { "" };
                self.fail(ast, format!("`{}` cannot take {left} and {right}{fix}", operator.sign()))
            }
        }
    }
}
