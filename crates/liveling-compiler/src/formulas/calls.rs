//! Checks calls of functions.

use super::checker::{Checker, Typed};
use super::queries::QUERIES;
use crate::tables::host;
use liveling_formula::{
    Argument, Ast, Dims, Expr, FUNCTIONS, Function, ParamShape, Property, Relation, Type, Value,
    Work, suggestion,
};

/// `min` and `max` nest one deeper for each number, and depth takes stack.
const MOST_COMPARED: usize = 8;

impl Checker<'_, '_> {
    pub(crate) fn call(
        &mut self,
        ast: &Ast,
        name: &str,
        arguments: &[Argument],
        hint: &Type,
    ) -> Typed {
        match name {
            _ if let Some((_, name)) = name.split_once('.') => {
                return self.host_function(ast, name, arguments);
            }
            "if" => return self.branch(ast, arguments, hint),
            "pick" => return self.pick(ast, arguments),
            "latest_edition" => return self.latest_edition(ast, arguments),
            "bond" | "recall" | "sees" => return self.relation(ast, name, arguments, None),
            "reachable" => return self.reachable(ast, arguments),
            "stuck" => return self.state_of(ast, name, arguments, Property::Stuck),
            "ajar" => return self.state_of(ast, name, arguments, Property::Ajar),
            "speaking" => return self.state_of(ast, name, arguments, Property::Speaking),
            "scheduled" => return self.state_of(ast, name, arguments, Property::Scheduled),
            "carries" => return self.carries(ast, arguments),
            "one_of" if arguments.len() > 1 && arguments.iter().all(|a| a.name.is_none()) => {
                let options =
                    arguments.iter().map(|argument| self.check(&argument.value, hint)).collect();
                let Some((of, options)) = self.alike(ast, options, hint) else {
                    return Typed::NONE;
                };
                let options = options.into_iter().map(|option| (1.0, option)).collect();
                return Typed::new(Expr::Pick(self.next_roll(), options), of);
            }
            _ => {}
        }
        if let Some(query) = QUERIES.iter().find(|query| query.name == name) {
            return self.query(ast, query, arguments);
        }
        let overloads: Vec<_> = FUNCTIONS.iter().filter(|function| function.name == name).collect();
        if overloads.is_empty() {
            let names =
                FUNCTIONS.iter().map(|f| f.name).chain(QUERIES.iter().map(|q| q.name)).chain([
                    "if",
                    "pick",
                    "latest_edition",
                    "bond",
                    "recall",
                    "sees",
                    "reachable",
                    "stuck",
                    "ajar",
                    "speaking",
                    "scheduled",
                    "carries",
                ]);
            let hint = host::hint_at_host_function(self.reader, name);
            let hint = hint.unwrap_or_else(|| suggestion(name, names));
            return self.fail(ast, format!("no function is called `{name}`{hint}"));
        }
        let given: Vec<_> =
            arguments.iter().map(|argument| self.check(&argument.value, &Type::Any)).collect();
        if matches!(name, "min" | "max") && given.len() > 2 {
            if given.len() > MOST_COMPARED {
                return self.fail(ast, format!("`{name}` takes at most {MOST_COMPARED} numbers"));
            }
            let pairwise = |all: Typed, next: Typed| {
                self.apply(ast, overloads[0], &arguments[..2], &[all, next])
            };
            return given.into_iter().reduce(pairwise).unwrap_or(Typed::NONE);
        }
        // The first that fits. If none does, the mistakes are those of the one with the right count.
        let fits = |function: &&&Function| {
            let mute = self.reader.log.mute();
            self.apply(ast, function, arguments, &given);
            self.reader.log.unmute(mute) == 0
        };
        let fitting = overloads.iter().find(fits);
        let by_count = || overloads.iter().find(|function| function.params.len() == given.len());
        self.apply(ast, fitting.or_else(by_count).unwrap_or(&overloads[0]), arguments, &given)
    }

    fn reachable(&mut self, ast: &Ast, arguments: &[Argument]) -> Typed {
        let filled = self.bind_arguments((ast, "reachable"), &["goal", "by"], (1, 1), arguments);
        let Some(&[Some(goal), walker]) = filled.as_deref() else {
            return Typed::NONE;
        };
        let walker = match walker {
            Some(index) => {
                self.expect(&arguments[index].value, &Type::Being(self.reader.every_kind()))
            }
            None if self.context.me.is_empty() => {
                return self.fail(ast, "here there is no `self`: say who walks, with `by:`");
            }
            None => Expr::Me,
        };
        let (place, goal) = (
            self.place(&arguments[goal].value.span),
            self.check(&arguments[goal].value, &Type::Any),
        );
        let (relation, goal) = match goal.of {
            Type::Being(_) => (Relation::Reaches, goal.expr),
            _ => (Relation::ReachesPoint, self.convert(goal, &Type::POINT, place)),
        };
        Typed::new(Expr::Relation(relation, Box::new([walker, goal])), Type::Truth)
    }

    /// These are functions and not properties, so that a world's own fields may have their names.
    fn state_of(
        &mut self,
        ast: &Ast,
        name: &str,
        arguments: &[Argument],
        property: Property,
    ) -> Typed {
        if self.bind_arguments((ast, name), &["who"], (1, 1), arguments).is_none() {
            return Typed::NONE;
        }
        let who = self.expect(&arguments[0].value, &Type::Being(self.reader.every_kind()));
        Typed::new(Expr::Property(Box::new(who), property), self.property_type(property))
    }

    fn branch(&mut self, ast: &Ast, arguments: &[Argument], hint: &Type) -> Typed {
        let [condition, then, otherwise] = arguments else {
            return self.fail(ast, "write `if(condition, value if it holds, value if not)`");
        };
        let condition = self.expect(&condition.value, &Type::Truth);
        let options = vec![self.check(&then.value, hint), self.check(&otherwise.value, hint)];
        let Some((of, options)) = self.alike(ast, options, hint) else { return Typed::NONE };
        let Ok([then, otherwise]) = <[Expr; 2]>::try_from(options) else { return Typed::NONE };
        Typed::new(Expr::If(Box::new([condition, then, otherwise])), of)
    }

    /// For each parameter, which argument fills it. The first `positional` may go without a name.
    pub(crate) fn bind_arguments(
        &mut self,
        (ast, name): (&Ast, &str),
        params: &[&str],
        (required, positional): (usize, usize),
        arguments: &[Argument],
    ) -> Option<Vec<Option<usize>>> {
        let usage = || {
            let written = params
                .iter()
                .enumerate()
                .map(|(at, p)| if at < positional { p.to_string() } else { format!("{p}: …") });
            format!("write `{name}({})`", written.collect::<Vec<_>>().join(", "))
        };
        let mut filled = vec![None; params.len()];
        for (index, argument) in arguments.iter().enumerate() {
            let slot = match &argument.name {
                Some(key) => params.iter().position(|param| param == key),
                None => Some(index).filter(|&index| index < positional),
            };
            match (slot, &argument.name) {
                (Some(slot), _) if filled[slot].is_none() => filled[slot] = Some(index),
                (None, Some(key)) => {
                    let hint = suggestion(key, params.iter().copied());
                    self.fail(&argument.value, format!("`{name}` takes no `{key}`{hint}"));
                    return None;
                }
                _ => {
                    self.fail(
                        &argument.value,
                        format!("this is one argument too many: {}", usage()),
                    );
                    return None;
                }
            }
        }
        if let Some(missing) = filled[..required].iter().position(Option::is_none) {
            self.fail(ast, format!("`{}` is missing: {}", params[missing], usage()));
            return None;
        }
        Some(filled)
    }

    pub(crate) fn apply(
        &mut self,
        ast: &Ast,
        function: &Function,
        arguments: &[Argument],
        given: &[Typed],
    ) -> Typed {
        let names: Vec<_> = function.params.iter().map(|param| param.0).collect();
        let counts = (function.required, names.len());
        let Some(filled) = self.bind_arguments((ast, function.name), &names, counts, arguments)
        else {
            return Typed::NONE;
        };
        let params = || function.params.iter().map(|param| param.1).zip(&filled);
        let mut measured =
            params().filter(|(shape, _)| matches!(shape, ParamShape::Measure | ParamShape::Arrow));
        let dims = measured.find_map(|(_, index)| match given[(*index)?] {
            Typed { of: Type::Number(dims) | Type::Vector(dims), bare: false, .. } => Some(dims),
            _ => None,
        });
        let unknown = given.iter().any(|argument| argument.of == Type::Any);
        let anyone = self.reader.every_kind();
        let type_of = |shape| match (shape, dims.unwrap_or_default()) {
            (ParamShape::Measure | ParamShape::Arrow | ParamShape::Root, _)
                if unknown && dims.is_none() =>
            {
                Some(Type::Any)
            }
            (ParamShape::Measure, dims) => Some(Type::Number(dims)),
            (ParamShape::Arrow, dims) => Some(Type::Vector(dims)),
            (ParamShape::Root, dims) => dims.root().map(Type::Number),
            (ParamShape::Plain, _) => Some(Type::PLAIN),
            (ParamShape::Length, _) => Some(Type::LENGTH),
            (ParamShape::Point, _) => Some(Type::POINT),
            (ParamShape::Direction, _) => Some(Type::Vector(Dims::PLAIN)),
            (ParamShape::Colour, _) => Some(Type::Colour),
            (ParamShape::Truth, _) => Some(Type::Truth),
            (ParamShape::Stated(of), _) => Some(Type::of_host(of, anyone)),
        };
        let values: Vec<_> = params()
            .map(|(shape, index)| match index.zip(type_of(shape)) {
                Some((index, of)) => self.convert(
                    given[index].clone(),
                    &of,
                    self.place(&arguments[index].value.span),
                ),
                None => Expr::Const(Value::ZERO),
            })
            .collect();
        let Some(of) = type_of(function.result) else {
            return self.fail(ast, "this unit has no square root");
        };

        let known: Vec<_> = values.iter().filter_map(Expr::known).map(Value::raw).collect();
        match (function.work, &known[..]) {
            (Work::Pure(work), _) => Typed::new(Expr::call(work, values), of),
            (Work::Operation(operation), _) if let [left, right] = &values[..] => {
                Typed::new(Expr::operate(operation, left.clone(), right.clone()), of)
            }
            (Work::Rolled(_) | Work::Between(_), &[low, high]) if low > high => {
                self.fail(ast, "a roll gives its lower end first")
            }
            (Work::Rolled(_), &[chance]) if of == Type::Truth && (chance - 0.5).abs() > 0.5 => {
                self.fail(ast, format!("{chance} is out of range: a chance is from 0 to 1"))
            }
            (work @ Work::Hosted(_), _) => Typed::new(Expr::Call(work, 0, values.into()), of),
            (work, _) => Typed::new(Expr::Call(work, self.next_roll(), values.into()), of),
        }
    }
}
