//! The functions and steps that a host adds to the world language.
//!
//! A world reaches them only through the word `host`, so that no built-in can ever take their names.

mod arguments;
mod turn;

pub use arguments::Arguments;
pub use turn::{Progress, Turn};

use crate::eval::Scope;
use crate::world::{Argument, Refusal};
use liveling_formula;
use liveling_formula::{Dice, Expr, HostType, KindSet, Type, Value, name_fault};
use smallvec::SmallVec;
use std::fmt;
use std::sync::Arc;

const MOST_PARAMS: usize = 16;
const MOST_REGISTERED: usize = 1000;

#[derive(Debug)]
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
pub struct Registered<W> {
    pub signature: Signature,
    pub work: W,
}

impl<W> fmt::Debug for Registered<W> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.signature.fmt(out)
    }
}

pub type Registry<W> = Vec<Arc<Registered<W>>>;
type FunctionWork = Box<dyn Fn(Arguments) -> Argument + Send + Sync>;
type StepWork = Box<dyn Fn(&mut Turn) -> Progress + Send + Sync>;

/// A host's functions and steps. Rules keep only those that their world uses.
#[derive(Clone, Debug, Default)]
pub struct Extensions {
    pub functions: Registry<FunctionWork>,
    pub steps: Registry<StepWork>,
}

impl Extensions {
    /// Adds `host.NAME(…)` to formulas.
    pub fn add_function(
        &mut self,
        name: &str,
        takes: &[(&str, HostType)],
        gives: HostType,
        work: FunctionWork,
    ) -> Result<(), Refusal> {
        if gives == HostType::Text {
            return Err(Refusal(format!("cannot register `{name}`: no function gives text")));
        }
        register(&mut self.functions, (name, takes, Some(gives)), work)
    }

    /// Adds the step `{ host = "NAME" }`.
    pub fn add_step(
        &mut self,
        name: &str,
        takes: &[(&str, HostType)],
        work: StepWork,
    ) -> Result<(), Refusal> {
        register(&mut self.steps, (name, takes, None), work)
    }

    /// Mixes in each signature. Code cannot be hashed.
    pub fn digest(&self, sum: Dice) -> Dice {
        let functions = self.functions.iter().map(|function| &function.signature);
        let all = functions.chain(self.steps.iter().map(|step| &step.signature));
        all.fold(sum, |sum, signature| signature.digest(sum))
    }
}

fn register<W>(
    registry: &mut Registry<W>,
    (name, takes, gives): (&str, &[(&str, HostType)], Option<HostType>),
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
        signature.gives.map(|of| world.value_of(&answer, &Type::of_host(of, KindSet::ALL))).into()
    }
}
