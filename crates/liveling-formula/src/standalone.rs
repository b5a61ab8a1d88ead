//! Evaluates a formula apart from any world, as a body generator does for each pixel.

use crate::{Dice, Expr, MOST_ARGUMENTS, Value, Work};

impl Expr {
    /// Whether it reads nothing but its locals and noise.
    pub fn is_standalone(&self) -> bool {
        !self.any(&mut |part| {
            !matches!(
                part,
                Self::Const(_)
                    | Self::Local(_)
                    | Self::If(_)
                    | Self::Otherwise(_)
                    | Self::Binary(..)
                    | Self::Call(Work::Pure(_) | Work::Seeded(_), ..)
            )
        })
    }

    /// The value of one that [stands apart](Self::is_standalone). `dice` decide its noise.
    pub fn apart(&self, locals: &[Value], dice: Dice) -> Value {
        let eval = |part: &Self| part.apart(locals, dice);
        let all = |parts: &[Self]| {
            let mut values = [Value::ZERO; MOST_ARGUMENTS];
            values.iter_mut().zip(parts).for_each(|(value, part)| *value = eval(part));
            values
        };
        match self {
            Self::Const(value) => *value,
            Self::Local(slot) => locals.get(usize::from(*slot)).copied().into(),
            Self::If(parts) => eval(&parts[if eval(&parts[0]).truth() { 1 } else { 2 }]),
            Self::Otherwise(parts) => eval(&parts[0]).or(eval(&parts[1])),
            Self::Binary(work, sides) => work.apply(eval(&sides[0]), eval(&sides[1])),
            Self::Call(Work::Pure(work), _, parts) => work(&all(parts)),
            Self::Call(Work::Seeded(work), _, parts) => work(dice, &all(parts)),
            _ => Value::NONE,
        }
    }
}
