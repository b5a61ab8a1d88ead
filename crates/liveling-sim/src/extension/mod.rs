//! The functions and steps that a host adds to the world language.
//!
//! A world reaches them only through the word `host`, so that no built-in can ever take their names.

mod arguments;
mod turn;

pub use arguments::Arguments;
pub use turn::{Progress, Turn};

use crate::eval::Scope;
use crate::world::{Argument, Refusal, RefusalKind};
use liveling_formula::{Dice, Expr, HostType, KindSet, Type, Value, name_fault};
use smallvec::SmallVec;
use std::fmt;
use std::sync::Arc;

pub const MOST_PARAMS: usize = 16;
const MOST_REGISTERED: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub name: String,
    pub params: Vec<(String, HostType)>,
    /// Nothing for a step.
    pub gives: Option<HostType>,
}

impl Signature {
    fn digest(&self, sum: Dice) -> Dice {
        let param = |sum: Dice, (name, of): &(String, HostType)| {
            sum.with(Dice::name(name)).with(*of as u64)
        };
        let gives = self.gives.map_or(u64::MAX, |of| of as u64);
        self.params.iter().fold(sum.with(Dice::name(&self.name)).with(gives), param)
    }
}

/// A function or a step, with its code.
#[derive(Clone)]
pub struct Registered<W> {
    pub signature: Signature,
    pub work: W,
}

pub type FunctionCode = Arc<dyn Fn(Arguments) -> Argument + Send + Sync>;
pub type StepCode = Arc<dyn Fn(&mut Turn) -> Progress + Send + Sync>;

#[derive(Clone)]
pub enum FunctionWork {
    Code(FunctionCode),
    /// The world's own formula, whose locals are the arguments.
    StandIn(Expr),
}

/// The functions and steps that a world uses, in the order that it first does.
#[derive(Default)]
pub struct UsedExtensions {
    pub functions: Vec<Registered<FunctionWork>>,
    pub steps: Vec<Registered<StepCode>>,
}

impl UsedExtensions {
    /// Mixes in each signature. Code cannot be hashed.
    pub fn digest(&self, sum: Dice) -> Dice {
        let functions = self.functions.iter().map(|function| &function.signature);
        let all = functions.chain(self.steps.iter().map(|step| &step.signature));
        all.fold(sum, |sum, signature| signature.digest(sum))
    }
}

/// A function or a step as a host offers it.
#[derive(Clone)]
pub struct Offer<W> {
    pub name: String,
    /// Without one, it is whatever the world declares.
    pub signature: Option<Signature>,
    pub code: W,
}

impl<W> fmt::Debug for Offer<W> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(out)
    }
}

/// A host's functions and steps.
#[derive(Clone, Debug, Default)]
pub struct Extensions {
    pub functions: Vec<Offer<FunctionCode>>,
    pub steps: Vec<Offer<StepCode>>,
}

type Params<'a> = &'a [(&'a str, HostType)];

impl Extensions {
    /// Adds `host.NAME(…)` to formulas, with what it takes and gives unless the world declares that.
    pub fn add_function(
        &mut self,
        name: &str,
        types: Option<(Params, HostType)>,
        code: FunctionCode,
    ) -> Result<(), Refusal> {
        register(&mut self.functions, name, types.map(|(takes, gives)| (takes, Some(gives))), code)
    }

    /// Adds the step `{ host = "NAME" }`, likewise.
    pub fn add_step(
        &mut self,
        name: &str,
        takes: Option<Params>,
        code: StepCode,
    ) -> Result<(), Refusal> {
        register(&mut self.steps, name, takes.map(|takes| (takes, None)), code)
    }
}

fn register<W>(
    offers: &mut Vec<Offer<W>>,
    name: &str,
    types: Option<(Params, Option<HostType>)>,
    code: W,
) -> Result<(), Refusal> {
    let refuse = |why: String| {
        Err(Refusal::new(RefusalKind::Invalid, format!("cannot register `{name}`: {why}")))
    };
    let (takes, gives) = types.unwrap_or_default();
    if gives == Some(HostType::Text) {
        return refuse("no function gives text".into());
    }
    if let Some(fault) = takes.iter().map(|param| param.0).chain([name]).find_map(name_fault) {
        return refuse(fault);
    }
    if offers.iter().any(|known| known.name == name) {
        return refuse("that name is already registered".into());
    }
    if takes.len() > MOST_PARAMS || offers.len() == MOST_REGISTERED {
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
    let signature = types.is_some().then(|| Signature { name: name.into(), params, gives });
    offers.push(Offer { name: name.into(), signature, code });
    Ok(())
}

impl Scope<'_> {
    /// What a host's function gives. Whatever is not of its type is none, NaN included.
    #[inline(never)]
    pub(crate) fn ask_host(&self, function: u16, arguments: &[Expr]) -> Value {
        let world = self.world;
        let Registered { signature, work } =
            &world.rules.extensions.functions[usize::from(function)];
        let values: SmallVec<[Value; 4]> = arguments.iter().map(|it| self.eval(it)).collect();
        let answer = match work {
            FunctionWork::Code(code) => code(Arguments { world, signature, values: &values }),
            FunctionWork::StandIn(formula) => return self.with_locals(&values).eval(formula),
        };
        signature.gives.map(|of| world.value_of(&answer, &Type::of_host(of, KindSet::ALL))).into()
    }
}
