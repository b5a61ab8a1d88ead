//! Reads the text of a formula into a tree. Names mean nothing yet.

use crate::{Colour, HOST, Quantity};
use std::ops::Range;

/// How deep a formula may nest, which bounds the stack that checks and evaluates it.
const DEEPEST: u8 = 48;
const MOST_ARGUMENTS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Is,
    IsNot,
    In,
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Less,
    More,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

/// Each with how tightly it binds. A sign comes before any sign that it starts with.
const OPERATORS: [(&str, Operator, u8); 16] = [
    ("or", Operator::Or, 1),
    ("and", Operator::And, 2),
    ("is not", Operator::IsNot, 4),
    ("is", Operator::Is, 4),
    ("in", Operator::In, 4),
    ("==", Operator::Equal, 4),
    ("!=", Operator::Unequal, 4),
    ("<=", Operator::AtMost, 4),
    (">=", Operator::AtLeast, 4),
    ("<", Operator::Less, 4),
    (">", Operator::More, 4),
    ("+", Operator::Add, 5),
    ("-", Operator::Subtract, 5),
    ("*", Operator::Multiply, 6),
    ("/", Operator::Divide, 6),
    ("^", Operator::Power, 8),
];
const NOT_BINDS: u8 = 3;
const MINUS_BINDS: u8 = 7;

impl Operator {
    pub fn sign(self) -> &'static str {
        OPERATORS.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }
}

#[derive(Clone, Debug)]
pub struct Ast {
    pub form: Form,
    /// Bytes of the formula's text.
    pub span: Range<usize>,
    depth: u8,
}

#[derive(Clone, Debug)]
pub enum Form {
    Quantity(Quantity),
    Colour(Colour),
    Text(String),
    Name(String),
    Member(Box<Ast>, String),
    Call(String, Vec<Argument>),
    List(Vec<Ast>),
    Not(Box<Ast>),
    Minus(Box<Ast>),
    Binary(Operator, Box<[Ast; 2]>),
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Ast,
}

#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    pub span: Range<usize>,
}

type Parsed<T> = Result<T, SyntaxError>;

pub fn parse(text: &str) -> Parsed<Ast> {
    let mut parser = Parser { text, at: 0, depth: 0 };
    let ast = parser.formula(0)?;
    if parser.rest().trim().is_empty() { Ok(ast) } else { Err(parser.expected("an operator")) }
}

fn in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: u8,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|letter| !keep(letter)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Moves past `sign` if it comes next, and as a whole word if it is one.
    fn eat(&mut self, sign: &str) -> bool {
        let found = self.rest().trim_start().strip_prefix(sign);
        let after = found.filter(|after| !(sign.ends_with(in_word) && after.starts_with(in_word)));
        after.inspect(|after| self.at = self.text.len() - after.len()).is_some()
    }

    fn word(&mut self) -> Option<&'a str> {
        let starts = self.rest().trim_start().starts_with(|c: char| c.is_alphabetic() || c == '_');
        starts.then(|| {
            self.take_while(char::is_whitespace);
            self.take_while(in_word)
        })
    }

    fn error(&self, start: usize, message: impl Into<String>) -> SyntaxError {
        SyntaxError { message: message.into(), span: start..self.at }
    }

    fn expected(&mut self, what: &str) -> SyntaxError {
        self.take_while(char::is_whitespace);
        let found = match self.rest().chars().next() {
            None => "the formula ends".into(),
            Some('=') => "found `=`; to compare, write `==`".into(),
            Some('&') => "found `&`; write `and`".into(),
            Some('|') => "found `|`; write `or`".into(),
            Some('!') => "found `!`; write `not`".into(),
            Some(',') if self.depth == 0 => "found `,`; a decimal is written `0.5`".into(),
            Some(letter) => format!("found `{}`", letter.escape_debug()),
        };
        self.error(self.at, format!("expected {what}, but {found}"))
    }

    fn too_deep(&self, start: usize) -> SyntaxError {
        self.error(start, format!("this formula is nested more than {DEEPEST} deep"))
    }

    fn node(&self, start: usize, form: Form) -> Parsed<Ast> {
        let below = match &form {
            Form::Member(inner, _) | Form::Not(inner) | Form::Minus(inner) => inner.depth,
            Form::Call(_, arguments) => arguments.iter().map(|a| a.value.depth).max().unwrap_or(0),
            Form::List(items) => items.iter().map(|item| item.depth).max().unwrap_or(0),
            Form::Binary(_, sides) => sides[0].depth.max(sides[1].depth),
            _ => 0,
        };
        if below >= DEEPEST {
            return Err(self.too_deep(start));
        }
        Ok(Ast { form, span: start..self.at, depth: below + 1 })
    }

    /// Precedence climbing: reads operators that bind more tightly than `binds`.
    fn formula(&mut self, binds: u8) -> Parsed<Ast> {
        self.take_while(char::is_whitespace);
        let start = self.at;
        if self.depth >= DEEPEST {
            return Err(self.too_deep(start));
        }
        self.depth += 1;
        let mut left = self.operand()?;
        while let Some(&(_, operator, tightness)) =
            OPERATORS.iter().find(|entry| entry.2 > binds && self.eat(entry.0))
        {
            let right = self.formula(tightness - u8::from(operator == Operator::Power) * 2)?;
            left = self.node(start, Form::Binary(operator, Box::new([left, right])))?;
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Ast> {
        let start = self.at;
        let mut ast = if self.eat("(") {
            let inner = self.formula(0)?;
            if !self.eat(")") {
                return Err(self.expected("`)`"));
            }
            inner
        } else {
            let form = self.simple(start)?;
            self.node(start, form)?
        };
        while self.eat(".") {
            let name = self.word().ok_or_else(|| self.expected("a name after `.`"))?;
            ast = self.node(start, Form::Member(Box::new(ast), name.into()))?;
        }
        Ok(ast)
    }

    fn simple(&mut self, start: usize) -> Parsed<Form> {
        if self.eat("not") {
            Ok(Form::Not(Box::new(self.formula(NOT_BINDS)?)))
        } else if self.eat("-") {
            Ok(Form::Minus(Box::new(self.formula(MINUS_BINDS)?)))
        } else if self.eat("[") {
            Ok(Form::List(self.separated("]", |parser| parser.formula(0))?))
        } else if self.eat("'") {
            self.text().map(Form::Text)
        } else if self.eat("#") {
            self.take_while(in_word);
            let colour = Colour::parse(&self.text[start..self.at]).map(Form::Colour);
            colour.ok_or_else(|| self.error(start, "a colour is written `#rgb` or `#rrggbb`"))
        } else if self.rest().starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') {
            self.quantity(start).map(Form::Quantity)
        } else {
            let name = self.word().ok_or_else(|| self.expected("a value"))?;
            let name = self.host_function(name).unwrap_or_else(|| name.into());
            if !self.eat("(") {
                return Ok(Form::Name(name));
            }
            Ok(Form::Call(name, self.separated(")", Self::argument)?))
        }
    }

    /// What follows an opening quote. Two quotes in a row stand for an apostrophe.
    fn text(&mut self) -> Parsed<String> {
        let mut text = String::new();
        loop {
            text += self.take_while(|letter| letter != '\'');
            if self.rest().starts_with("''") {
                text.push('\'');
                self.at += 2;
            } else if !self.eat("'") {
                return Err(self.expected("`'`"));
            } else if self.rest().starts_with(char::is_alphabetic)
                && self.rest().matches('\'').count() % 2 == 1
            {
                return Err(self.error(
                    self.at - 1,
                    "an apostrophe in a text is written twice, as in 'it''s'",
                ));
            } else {
                return Ok(text);
            }
        }
    }

    /// The whole of `host.NAME`, if it is called. Otherwise `host` is a name like any other.
    fn host_function(&mut self, first: &str) -> Option<String> {
        let before = self.at;
        let name = (first == HOST && self.eat(".")).then(|| self.word()).flatten();
        let name = name.filter(|_| self.rest().trim_start().starts_with('('));
        if name.is_none() {
            self.at = before;
        }
        name.map(|name| format!("{HOST}.{name}"))
    }

    fn separated<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if items.len() == MOST_ARGUMENTS {
                return Err(self.error(self.at, format!("a list holds at most {MOST_ARGUMENTS}")));
            }
            items.push(item(self)?);
            if !self.eat(",") && !self.rest().trim_start().starts_with(end) {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let start = self.at;
        let name = self.word().filter(|_| self.eat(":")).map(String::from);
        if name.is_none() {
            self.at = start;
        }
        Ok(Argument { name, value: self.formula(0)? })
    }

    fn quantity(&mut self, start: usize) -> Parsed<Quantity> {
        self.take_while(|letter| letter.is_ascii_digit() || matches!(letter, '.' | '_'));
        let exponent = self.rest().strip_prefix(['e', 'E']);
        let digits = exponent.map(|rest| rest.strip_prefix(['-', '+']).unwrap_or(rest));
        if let Some(digits) = digits.filter(|d| d.starts_with(|c: char| c.is_ascii_digit())) {
            self.at = self.text.len() - digits.len();
            self.take_while(|letter| letter.is_ascii_digit());
        }
        let amount = self.text[start..self.at].replace('_', "").parse();
        let mut quantity = Quantity::plain(amount.map_err(|_| self.error(start, "not a number"))?);

        let before = self.at;
        match self.eat("%").then_some("%").or_else(|| self.word()) {
            Some("and" | "or" | "is" | "in") | None => self.at = before,
            Some(name) => {
                quantity = self.unit(quantity, name, 1).ok_or_else(|| self.no_unit(name))?
            }
        }
        // A slash belongs to the unit only if a unit touches it: `2 m/s`, but `2 m / size`.
        loop {
            let before = self.at;
            let name = self.eat("/").then(|| self.take_while(in_word));
            let name = name.filter(|_| !self.rest().starts_with(['(', '.']));
            let Some(divided) = name.and_then(|name| self.unit(quantity, name, -1)) else {
                self.at = before;
                return Ok(quantity);
            };
            quantity = divided;
        }
    }

    fn unit(&mut self, quantity: Quantity, name: &str, sign: i8) -> Option<Quantity> {
        let powers = [("^2", 2), ("²", 2), ("^3", 3)];
        let (name, mut power) = name.strip_suffix('²').map_or((name, 1), |name| (name, 2));
        quantity.in_unit(name, 1)?;
        if let Some((text, found)) = powers.iter().find(|(text, _)| self.rest().starts_with(text)) {
            self.at += text.len();
            power = *found;
        }
        quantity.in_unit(name, sign * power)
    }

    fn no_unit(&self, name: &str) -> SyntaxError {
        let units = Quantity::unit_names().collect::<Vec<_>>().join(", ");
        let message = format!("`{name}` is not a unit: use one of {units}, or multiply with `*`");
        self.error(self.at - name.len(), message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dims;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn brackets(ast: &Ast) -> String {
        match &ast.form {
            Form::Name(name) => name.clone(),
            Form::Not(inner) => format!("(not {})", brackets(inner)),
            Form::Minus(inner) => format!("(-{})", brackets(inner)),
            Form::Binary(operator, sides) => {
                format!("({} {} {})", brackets(&sides[0]), operator.sign(), brackets(&sides[1]))
            }
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        for (text, tree) in [
            ("a - b - c * d", "((a - b) - (c * d))"),
            ("-a ^ b ^ c", "(-(a ^ (b ^ c)))"),
            ("not a < b and c or d is not e", "(((not (a < b)) and c) or (d is not e))"),
            ("notion or order", "(notion or order)"),
        ] {
            assert_eq!(brackets(&parse(text).unwrap()), tree);
        }
    }

    #[test]
    fn quantities_come_out_in_base_units() {
        for (text, amount, dims) in [
            ("2 min", 120.0, Dims::TIME),
            ("35%", 0.35, Dims::PLAIN),
            ("36km/h", 10.0, Dims::SPEED),
            ("9 m/s^2", 9.0, Dims::ACCELERATION),
            ("9 m/s²", 9.0, Dims::ACCELERATION),
            ("1.2e-2 /s", 0.012, Dims::RATE),
        ] {
            let Form::Quantity(quantity) = parse(text).unwrap().form else { panic!("{text}") };
            assert!((quantity.amount - amount).abs() < 1e-12 && quantity.dims == dims, "{text}");
        }
        assert!(matches!(parse("1/min(a, b)").unwrap().form, Form::Binary(Operator::Divide, _)));
    }

    #[test]
    fn depth_is_refused_however_it_is_built() {
        for piece in ["(", "-", "not ", "1 + ", "abs(", "[", "a.", "2 ^ "] {
            let error = parse(&(piece.repeat(10_000) + "a")).unwrap_err();
            assert!(error.message.contains("nested"), "{piece}: {}", error.message);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3000, ..Default::default() })]

        #[test]
        fn any_text_parses_or_points_into_itself(text in "([-+*/^()\\[\\],.:'#%<=!²é 0-9aems]|not |is |min){0,24}") {
            let span = parse(&text).map_or_else(|error| error.span, |ast| ast.span);
            prop_assert!(text.get(span).is_some());
        }
    }
}
