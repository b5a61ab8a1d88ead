//! What a formula can see from where it is written, and the ways to read one.

use super::checker::{Checker, Typed};
use crate::reader::Reader;
use crate::syntax::tree::{Item, Node};
use liveling_formula::{Dims, Expr, Group, KindSet, Type, Value, Work};
use liveling_sim::story::number_text;

/// From 0 upward.
pub(crate) const POSITIVE: [f64; 2] = [0.0, f64::INFINITY];
pub(crate) const FRACTION: [f64; 2] = [0.0, 1.0];

#[derive(Clone)]
pub enum Meaning {
    Value(Expr),
    Group(Group),
}

/// A name that belongs to one activity, scene, rule or query.
#[derive(Clone)]
pub struct Binding {
    pub name: String,
    pub meaning: Meaning,
    /// For a group, the type of its members.
    pub of: Type,
    pub settable: bool,
    pub of_scene: bool,
}

#[derive(Clone, Default)]
pub struct Context {
    /// The kinds that `self` may be. Empty where there is no `self`.
    pub me: KindSet,
    /// Whether `self` is unknown, because of a mistake that is already reported.
    pub lenient: bool,
    /// The last of a name hides the others.
    pub bindings: Vec<Binding>,
    /// Whether it is worked out in a view, and so may read the view's fields.
    pub view: bool,
    /// Whether its value is stored or told, and so may be texts that are joined.
    pub joins: bool,
    /// How many queries it lies inside.
    pub depth: u8,
    /// Names its rolls, in place of the formula's path.
    pub roll: Option<u64>,
}

impl Context {
    pub fn of(me: KindSet) -> Self {
        Self { me, ..Self::default() }
    }

    #[must_use]
    pub fn in_view(self) -> Self {
        Self { view: true, ..self }
    }

    #[must_use]
    pub fn joining(&self) -> Self {
        Self { joins: true, ..self.clone() }
    }

    /// With one more name, which steps cannot set.
    #[must_use]
    pub fn with(mut self, name: &str, value: Expr, of: Type) -> Self {
        self.bind(name, Meaning::Value(value), of);
        self
    }

    pub fn bind(&mut self, name: &str, meaning: Meaning, of: Type) -> &mut Binding {
        self.bindings.push_mut(Binding {
            name: name.into(),
            meaning,
            of,
            settable: false,
            of_scene: false,
        })
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().rev().find(|binding| binding.name == name)
    }
}

impl Reader<'_> {
    /// The context of formulas whose `self` is one of the kinds that the node names.
    pub fn context_for(&mut self, who: Option<&Node>) -> Context {
        match who.and_then(|who| self.kinds(who)) {
            Some(kinds) => Context::of(kinds),
            None => Context { lenient: true, ..Context::of(self.every_kind()) },
        }
    }

    /// A formula of any type. `hint` lets it use the bare words of a choice.
    pub fn typed(&mut self, node: &Node, context: &Context, hint: &Type) -> Typed {
        Checker::new(self, node, context).read(node, hint)
    }

    /// A formula whose type a name takes on for good. A name of no type could be given a number and
    /// read as a point, so `none` stands for nobody, and a bare list for a point.
    pub fn defining(&mut self, node: &Node, context: &Context) -> Typed {
        let typed = self.typed(node, context, &Type::Any);
        let of = match typed.of {
            Type::Any if self.log.is_empty() => Type::Being(self.every_kind()),
            Type::Vector(_) if typed.bare => Type::POINT,
            of => of,
        };
        Typed::new(typed.expr, of)
    }

    /// A formula of this type.
    pub fn formula(&mut self, node: &Node, context: &Context, of: &Type) -> Expr {
        let mut checker = Checker::new(self, node, context);
        let typed = checker.read(node, of);
        checker.convert(typed, of, node.place)
    }

    pub fn condition(&mut self, node: &Node, context: &Context) -> Expr {
        self.formula(node, context, &Type::Truth)
    }

    /// A number that must lie in a range, as far as that can be seen without running it.
    pub fn measure(&mut self, node: &Node, context: &Context, dims: Dims, range: [f64; 2]) -> Expr {
        let formula = self.formula(node, context, &Type::Number(dims));
        self.check_range(node, &formula, dims, range);
        formula
    }

    /// A condition that holds with the probability that the node gives.
    pub fn chance(&mut self, node: &Node, context: &Context) -> Expr {
        let probability = self.measure(node, context, Dims::PLAIN, FRACTION);
        let roll = Work::Rolled(|dice, values| (dice.unit() < values[0].raw()).into());
        Expr::Call(roll, node.path, Box::new([probability]))
    }

    pub fn check_range(&mut self, node: &Node, formula: &Expr, dims: Dims, [low, high]: [f64; 2]) {
        let ends = match formula {
            Expr::Call(Work::Rolled(_) | Work::Between(_), _, ends) => &ends[..],
            _ => std::slice::from_ref(formula),
        };
        let mut known =
            ends.iter().filter_map(Expr::known).filter(|end| !end.is_none()).map(Value::raw);
        if let Some(outside) = known.find(|end| !(low..=high).contains(end)) {
            let text = |number| number_text(number, dims, self.rules.flat);
            let allowed = match high.is_finite() {
                true => format!("from {} to {}", text(low), text(high)),
                false => format!("at least {}", text(low)),
            };
            self.fail(
                node.place,
                format!("{} is out of range: it must be {allowed}", text(outside)),
            );
        }
    }

    /// A value that is the same for everyone and for ever. Nothing after a mistake.
    pub fn fixed(&mut self, node: &Node, of: &Type) -> Option<Value> {
        let found = self.log.count();
        let value =
            self.formula(node, &Context::default(), of).known().filter(|value| !value.is_none());
        if value.is_none() && self.log.count() == found {
            self.fail(
                node.place,
                format!("expected {} that never changes", of.name(self.rules.flat)),
            );
        }
        value
    }

    /// A fixed number in a range.
    pub fn number(&mut self, node: &Node, dims: Dims, range: [f64; 2]) -> Option<f64> {
        let value = self.fixed(node, &Type::Number(dims))?;
        self.check_range(node, &Expr::Const(value), dims, range);
        Some(value.raw().clamp(range[0], range[1]))
    }

    pub fn whole(&mut self, node: &Node, range: [f64; 2]) -> Option<usize> {
        let number = self.number(node, Dims::PLAIN, range)?;
        if number.fract() != 0.0 {
            self.fail(node.place, "expected a whole number");
        }
        Some(number as usize)
    }

    pub fn pair<'n>(&mut self, node: &'n Node) -> Option<[&'n Node; 2]> {
        match &node.item {
            Item::List(items) if items.len() == 2 => return Some([&items[0], &items[1]]),
            _ => self.fail(node.place, "expected a list of two"),
        }
        None
    }

    /// `[least, greatest]`, both fixed.
    pub fn range(&mut self, node: &Node, of: &Type) -> Option<[f64; 2]> {
        if !matches!(of, Type::Number(_) | Type::Any) {
            self.fail(node.place, "only a number can have a range");
            return None;
        }
        let [low, high] = self.pair(node)?.map(|end| self.fixed(end, of));
        let range = [low?.raw(), high?.raw()];
        if range[0] > range[1] {
            self.fail(node.place, "a range gives its least value first");
        }
        (range[0] <= range[1]).then_some(range)
    }
}
