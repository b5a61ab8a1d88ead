//! The functions and steps that a host adds to the world language.
//!
//! A world reaches them only through the word `host`, so that no built-in can ever take their names.

mod arguments;
mod turn;

pub use arguments::Arguments;
pub use turn::{Progress, Turn};

use crate::author::name_fault;
use crate::formula::{self, Dice, Dims, Expr, Scope, Value};
use crate::world::{Argument, KindSet, Refusal};
use smallvec::SmallVec;
use std::fmt;
use std::sync::Arc;

/// The word before a host's functions, steps and inputs.
pub(crate) const HOST: &str = "host";
const MOST_PARAMS: usize = 16;
const MOST_REGISTERED: usize = 1000;

/// What a registered function or step takes, or a function gives. A world's formulas are checked
/// against it as it loads. Amounts are in metres or pixels, seconds and kilograms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// A number with no unit, or an angle in radians.
    Number,
    /// As `2 m`.
    Length,
    /// As `2 s`.
    Time,
    /// As `2 kg`.
    Mass,
    /// As `2 /s`.
    Rate,
    /// As `2 m/s`.
    Speed,
    /// As `2 m/s^2`.
    Acceleration,
    /// A point on the ground. A being may stand for its position.
    Point,
    /// A vector along the ground, with no unit.
    Direction,
    /// True or false.
    Switch,
    /// As `#ffaa00`.
    Colour,
    /// A text or a choice. No function gives one.
    Text,
    /// A being or a thing.
    Being,
}

impl Type {
    /// As the checker has it, in a world of these kinds.
    pub(crate) fn among(self, kinds: KindSet) -> formula::Type {
        use formula::Type::{Number, Vector};
        match self {
            Self::Number => Number(Dims::PLAIN),
            Self::Length => Number(Dims::LENGTH),
            Self::Time => Number(Dims::TIME),
            Self::Mass => Number(Dims::MASS),
            Self::Rate => Number(Dims::RATE),
            Self::Speed => Number(Dims::SPEED),
            Self::Acceleration => Number(Dims::ACCELERATION),
            Self::Point => Vector(Dims::LENGTH),
            Self::Direction => Vector(Dims::PLAIN),
            Self::Switch => formula::Type::Truth,
            Self::Colour => formula::Type::Colour,
            Self::Text => formula::Type::Text,
            Self::Being => formula::Type::Being(kinds),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Signature {
    pub name: String,
    pub params: Vec<(String, Type)>,
    /// Nothing for a step.
    pub gives: Option<Type>,
}

impl Signature {
    fn digest(&self, sum: Dice) -> Dice {
        let param =
            |sum: Dice, (name, of): &(String, Type)| sum.with(Dice::name(name)).with(*of as u64);
        let gives = self.gives.map_or(u64::MAX, |of| of as u64);
        self.params.iter().fold(sum.with(Dice::name(&self.name)).with(gives), param)
    }
}

/// A function or a step, with its code.
pub(crate) struct Registered<W> {
    pub signature: Signature,
    pub work: W,
}

impl<W> fmt::Debug for Registered<W> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.signature.fmt(out)
    }
}

pub(crate) type Registry<W> = Vec<Arc<Registered<W>>>;
type FunctionWork = Box<dyn Fn(Arguments) -> Argument + Send + Sync>;
type StepWork = Box<dyn Fn(&mut Turn) -> Progress + Send + Sync>;

/// A host's functions and steps. Rules keep only those that their world uses.
#[derive(Clone, Debug, Default)]
pub struct Extensions {
    pub(crate) functions: Registry<FunctionWork>,
    pub(crate) steps: Registry<StepWork>,
}

impl Extensions {
    /// Adds `host.NAME(…)` to formulas.
    pub fn add_function(
        &mut self,
        name: &str,
        takes: &[(&str, Type)],
        gives: Type,
        work: FunctionWork,
    ) -> Result<(), Refusal> {
        if gives == Type::Text {
            return Err(Refusal(format!("cannot register `{name}`: no function gives text")));
        }
        register(&mut self.functions, (name, takes, Some(gives)), work)
    }

    /// Adds the step `{ host = "NAME" }`.
    pub fn add_step(
        &mut self,
        name: &str,
        takes: &[(&str, Type)],
        work: StepWork,
    ) -> Result<(), Refusal> {
        register(&mut self.steps, (name, takes, None), work)
    }

    /// Mixes in each signature. Code cannot be hashed.
    pub(crate) fn digest(&self, sum: Dice) -> Dice {
        let functions = self.functions.iter().map(|function| &function.signature);
        let all = functions.chain(self.steps.iter().map(|step| &step.signature));
        all.fold(sum, |sum, signature| signature.digest(sum))
    }
}

fn register<W>(
    registry: &mut Registry<W>,
    (name, takes, gives): (&str, &[(&str, Type)], Option<Type>),
    work: W,
) -> Result<(), Refusal> {
    let refuse = |why: String| Err(Refusal(format!("cannot register `{name}`: {why}")));
    if let Some(fault) = takes.iter().map(|param| param.0).chain([name]).find_map(name_fault) {
        return refuse(fault);
    }
    if registry.iter().any(|known| known.signature.name == name) {
        return refuse("that name is already registered".into());
    }
    if takes.len() > MOST_PARAMS || registry.len() == MOST_REGISTERED {
        return refuse(format!(
            "the most is {MOST_REGISTERED} functions and as many steps, of {MOST_PARAMS} arguments each"
        ));
    }
    for (at, (param, _)) in takes.iter().enumerate() {
        if takes[..at].iter().any(|earlier| earlier.0 == *param) {
            return refuse(format!("it has two arguments called `{param}`"));
        }
    }
    let params = takes.iter().map(|&(name, of)| (name.into(), of)).collect();
    let signature = Signature { name: name.into(), params, gives };
    registry.push(Arc::new(Registered { signature, work }));
    Ok(())
}

impl Scope<'_> {
    /// What a host's function gives. Whatever is not of its type is none, NaN included.
    #[inline(never)]
    pub(crate) fn ask_host(&self, function: u16, arguments: &[Expr]) -> Value {
        let world = self.world;
        let Registered { signature, work } =
            &*world.rules.extensions.functions[usize::from(function)];
        let values: SmallVec<[Value; 4]> = arguments.iter().map(|it| self.eval(it)).collect();
        let answer = work(Arguments { world, signature, values: &values });
        signature.gives.map(|of| world.value_of(&answer, &of.among(KindSet::ALL))).into()
    }
}
