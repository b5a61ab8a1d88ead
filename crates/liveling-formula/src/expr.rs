//! A checked formula, in which every name has become an index.

use crate::{ActivityId, Calendar, FieldId, KindId, KindSet, Operation, Query, Type, Value, Work};
use std::sync::Arc;

/// What every being and thing has, besides its authored fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    Itself,
    Position,
    Velocity,
    Heading,
    Speed,
    TopSpeed,
    Radius,
    Turning,
    Altitude,
    Climb,
    Activity,
    Kind,
    Holding,
    Holder,
    /// In a scene.
    Busy,
    /// In no scene and on no cooldown.
    Free,
    /// A step is playing a clip on its layer `body`.
    Performing,
    /// Its movement has come to a stop short of its goal.
    Stuck,
    /// It is a door, and is not shut.
    Ajar,
    /// It is saying a line, or is about to answer one.
    Speaking,
    /// The activity that its schedule has for now.
    Scheduled,
}

/// What the world, the patch or the running scene knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Global {
    Time,
    Date,
    Local(Calendar),
    /// Whether a gap in the date is being crossed.
    Away,
    /// A patch's width and depth.
    Extent,
    Centre,
    /// Time since the scene began.
    Clock,
    /// The asker's number among the scene's members.
    Slot,
    Partner,
}

/// What one being can be asked about another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// This field of its bond.
    Bond(usize),
    /// The strength of this kind of memory.
    Recall(u16),
    /// A detail of this kind of memory.
    Detail(u16, Detail),
    Sees,
    /// Whether it can get to a being.
    Reaches,
    /// Whether it can get to a point.
    ReachesPoint,
}

/// What a memory holds, besides whom it is about and its strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Other,
    /// Who told it.
    Source,
    /// Whether its holder was there.
    Firsthand,
    Place,
    Date,
    Times,
    Settled,
}

#[derive(Clone)]
pub enum Expr {
    Const(Value),
    Me,
    /// A `let`, an argument or the target of the running steps.
    Local(u16),
    /// A `let` of the running scene.
    Shared(u16),
    /// The candidate of the query at this depth.
    It(u8),
    Dial(u16),
    Global(Global),
    /// The one member of a role.
    Role(u8),
    /// A placed being, in the asker's patch.
    Placed(KindId),
    /// A named member of a kind, in the asker's patch.
    Individual(u32),
    /// Texts and values, run together. Only a sentence or a store can make the whole.
    Join(Box<[(Expr, Type)]>),
    Field(Box<Expr>, FieldId),
    Property(Box<Expr>, Property),
    /// Whether a reference is to something that is still there and of one of these kinds.
    Is(Box<Expr>, KindSet),
    /// Whether a point is in one of the world's areas.
    Inside(Box<Expr>, usize),
    /// Who is asked, then about whom.
    Relation(Relation, Box<[Expr; 2]>),
    /// Whether a target can take one more claim from this activity.
    HasRoom(Box<Expr>, ActivityId),
    /// A condition, then the value if it holds, then the value if not.
    If(Box<[Expr; 3]>),
    /// The first of two that is not none.
    Otherwise(Box<[Expr; 2]>),
    Binary(Operation, Box<[Expr; 2]>),
    /// Looks two values up in a catalogue.
    Consult(Arc<dyn Fn(Value, Value) -> Value + Send + Sync>, Box<[Expr; 2]>),
    /// With the name that keys its dice.
    Call(Work, u64, Box<[Expr]>),
    /// One of several values, each with its weight.
    Pick(u64, Box<[(f64, Expr)]>),
    Query(Box<Query>),
}

impl Expr {
    pub const NONE: Self = Self::Const(Value::NONE);

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Const(value.into())
    }

    /// A call, worked out now if its arguments are known.
    pub fn call(work: fn(&[Value]) -> Value, arguments: Vec<Self>) -> Self {
        match arguments.iter().map(Self::known).collect::<Option<Vec<_>>>() {
            Some(values) => Self::Const(work(&values)),
            None => Self::Call(Work::Pure(work), 0, arguments.into()),
        }
    }

    /// An operator, worked out now if both sides are known.
    pub fn operate(operation: Operation, left: Self, right: Self) -> Self {
        match left.known().zip(right.known()) {
            Some((left, right)) => Self::Const(operation.apply(left, right)),
            None => Self::Binary(operation, Box::new([left, right])),
        }
    }

    /// The same, for an operation with no name.
    pub fn binary(work: fn(Value, Value) -> Value, left: Self, right: Self) -> Self {
        Self::operate(Operation::Other(work), left, right)
    }

    /// A look-up, done now if both sides are known.
    pub fn consult(
        table: impl Fn(Value, Value) -> Value + Send + Sync + 'static,
        left: Self,
        right: Self,
    ) -> Self {
        match left.known().zip(right.known()) {
            Some((left, right)) => Self::Const(table(left, right)),
            None => Self::Consult(Arc::new(table), Box::new([left, right])),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self::If(Box::new([self, other, Self::constant(false)]))
    }

    pub fn negated(self) -> Self {
        Self::operate(Operation::Unequal, self, Self::constant(true))
    }

    /// The value, if it is the same for ever.
    pub fn known(&self) -> Option<Value> {
        if let Self::Const(value) = self { Some(*value) } else { None }
    }

    /// The formulas directly inside this one.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Field(inner, _)
            | Self::Property(inner, _)
            | Self::Is(inner, _)
            | Self::Inside(inner, _)
            | Self::HasRoom(inner, _) => vec![inner],
            Self::If(parts) => parts.iter().collect(),
            Self::Otherwise(parts)
            | Self::Binary(_, parts)
            | Self::Consult(_, parts)
            | Self::Relation(_, parts) => parts.iter().collect(),
            Self::Call(_, _, parts) => parts.iter().collect(),
            Self::Pick(_, options) => options.iter().map(|option| &option.1).collect(),
            Self::Join(parts) => parts.iter().map(|part| &part.0).collect(),
            Self::Query(query) => query.parts().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether this formula, or any inside it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }

    /// Whether this part alone rolls dice.
    pub fn rolls(&self) -> bool {
        match self {
            Self::Call(Work::Rolled(_) | Work::Between(_), ..) | Self::Pick(..) => true,
            Self::Query(query) => query.rolls(),
            _ => false,
        }
    }

    pub fn joins(&self) -> bool {
        self.any(&mut |part| matches!(part, Self::Join(_)))
    }

    pub fn reads_local(&self, slot: u16) -> bool {
        self.any(&mut |part| matches!(part, Self::Local(read) if *read == slot))
    }

    /// Splits a condition at its `and`s into the terms that pass the test, and the rest.
    pub fn split(self, test: &impl Fn(&Self) -> bool) -> (Vec<Self>, Vec<Self>) {
        match self {
            Self::If(parts) if parts[2].known() == Some(false.into()) => {
                let [left, right, _] = *parts;
                let ((mut passed, mut rest), more) = (left.split(test), right.split(test));
                passed.extend(more.0);
                rest.extend(more.1);
                (passed, rest)
            }
            term if test(&term) => (vec![term], Vec::new()),
            term => (Vec::new(), vec![term]),
        }
    }
}
