//! Reads lists of steps: their structure, and the steps that take time.

pub(crate) mod animators;
pub(crate) mod instant;
mod trade;
use crate::formulas::checker::Checker;
use crate::formulas::context::{Context, FRACTION, Meaning, POSITIVE};
use crate::language;
use crate::reader::{Reader, Table};
use crate::syntax::tree::Node;
use crate::tables::{field_types, host};
use liveling_formula::{Dice, Dims, Expr, Type, suggestion};
use liveling_sim::mind::{AimFormula, Outline, Program, ProgramId, Step, WaitingPoint};
use liveling_sim::world::Nature;

/// Whose steps these are, which decides what they may do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Activity,
    Role,
    /// Steps that run alongside an activity.
    BackgroundTask,
    Cleanup,
}

use Owner::{Activity, BackgroundTask, Cleanup, Role};
const ANY: &[Owner] = &[Activity, Role, BackgroundTask, Cleanup];
const TIMED: &[Owner] = &[Activity, Role, BackgroundTask];
const MOVING: &[Owner] = &[Activity, Role];

/// Each step's verb, and who may take it. The language declares its other keys.
#[rustfmt::skip]
const VERBS: [(&str, &[Owner]); 44] = [
    ("go", MOVING), ("face", MOVING), ("look", TIMED), ("jump", ANY),
    ("wait", TIMED), ("beat", TIMED), ("meet", &[Role]),
    ("take", ANY), ("drop", ANY), ("put", ANY),
    ("impulse", ANY), ("animate", TIMED),
    ("play", TIMED),
    ("spawn", ANY), ("remove", ANY),
    ("set", ANY), ("add", ANY), ("let", ANY),
    ("emit", ANY), ("act", ANY), ("do", TIMED),
    ("start", ANY), ("stop", ANY),
    ("invite", &[Activity]), ("swap", &[Role]),
    ("remember", ANY), ("forget", ANY),
    ("gossip", ANY), ("pin", ANY),
    ("need", TIMED), ("finish", TIMED), ("give", ANY), ("buy", ANY), ("use", ANY), ("say", TIMED), ("settle", ANY), ("skip", TIMED),
    ("host", TIMED),
    ("steps", ANY), ("then", ANY), ("repeat", TIMED),
    ("together", TIMED), ("race", TIMED), ("until", TIMED),
];
/// The verbs at which a task can be under way.
const WAITING: [&str; 9] =
    ["repeat", "wait", "beat", "until", "meet", "go", "host", "play", "animate"];
const MOST_BRANCHES: usize = 64;
const MOST_LOCALS: usize = 256;

fn digest(node: Option<&Node>) -> u64 {
    node.map_or(0, |node| node.digest(Dice::new(0)).bits())
}

/// One program being read.
pub(crate) struct Script<'r, 't> {
    pub reader: &'r mut Reader<'t>,
    /// It grows with each `let`.
    pub context: Context,
    pub owner: Owner,
    pub locals: usize,
    /// The scene that an `invite` with no `to` is for.
    pub proposes: Option<usize>,
    /// The locals that hold what these steps have spawned.
    pub spawned: Vec<u16>,
    marks: usize,
    given: usize,
    outline: Outline,
}

impl<'r, 't> Script<'r, 't> {
    /// The first `locals` slots are the caller's to fill.
    pub fn new(reader: &'r mut Reader<'t>, context: &Context, owner: Owner, locals: usize) -> Self {
        let mut outline =
            Outline { locals: vec![(String::new(), Type::Any); locals], ..Outline::default() };
        for binding in &context.bindings {
            let name = (binding.name.clone(), binding.of.clone());
            match binding.meaning {
                Meaning::Value(Expr::Local(slot)) if usize::from(slot) < locals => {
                    outline.locals[usize::from(slot)] = name
                }
                Meaning::Value(Expr::Shared(_)) => outline.shared.push(name),
                _ => {}
            }
        }
        let context = context.clone();
        Self {
            reader,
            context,
            owner,
            locals,
            proposes: None,
            spawned: Vec::new(),
            marks: 0,
            given: locals,
            outline,
        }
    }

    /// Names the table that the steps are written in. Two minds may each have a rule of one name.
    pub fn of_table(mut self, mut table: String) -> Self {
        while self.reader.rules.programs.iter().any(|program| program.outline.table == table) {
            table.push('+');
        }
        self.outline.table = table;
        self
    }

    /// Reads the steps of a `start`, which begin with a copy of these steps' locals.
    pub fn started(&mut self, steps: &Node) -> ProgramId {
        let mut context = self.context.clone();
        context.bindings.retain(|binding| !binding.of_scene);
        let mut script = Script::new(self.reader, &context, BackgroundTask, self.locals);
        script.outline.table.clone_from(&self.outline.table);
        let block = script.block(Some(steps));
        let programs = script.reader.rules.programs.iter();
        script.outline.start =
            1 + programs.filter(|it| it.outline.table == self.outline.table).count();
        script.outline.started = digest(Some(steps));
        script.finish(block, None)
    }

    pub fn waits_at(&mut self, verb: &'static str, written: Option<&Node>) {
        self.outline.waits.push(WaitingPoint {
            verb,
            digest: digest(written),
            locals: self.locals,
        });
    }

    pub fn finish(mut self, steps: Step, cleanup: Option<&Node>) -> ProgramId {
        (self.owner, self.outline.cleanup) = (Cleanup, digest(cleanup));
        let cleanup = cleanup.map(|cleanup| self.block(Some(cleanup)));
        let programs = &mut self.reader.rules.programs;
        let (locals, given, marks, outline) = (self.locals, self.given, self.marks, self.outline);
        programs.push(Program { steps, cleanup, locals, given, marks, outline });
        ProgramId(programs.len() as u32 - 1)
    }

    pub fn mark(&mut self, count: usize) -> usize {
        self.marks += count;
        self.marks - count
    }

    /// A new local, which the steps after this can read and set under this name.
    pub fn local(&mut self, name: Option<&Node>, of: Type, at: &Node) -> u16 {
        if self.locals == MOST_LOCALS {
            self.reader
                .fail(at.place, format!("one list of steps has at most {MOST_LOCALS} names"));
            return 0;
        }
        let slot = self.locals as u16;
        self.locals += 1;
        self.outline
            .locals
            .push((name.and_then(Node::text).unwrap_or_default().into(), of.clone()));
        if let Some((name, place)) =
            name.and_then(|name| Some((self.reader.text(name)?, name.place)))
        {
            self.reader.check_name(name, place);
            self.context.bind(name, Meaning::Value(Expr::Local(slot)), of).settable = true;
        }
        slot
    }

    /// A new local under a name of the engine's, which steps cannot set.
    pub fn fixed_local(&mut self, name: &str, of: Type, at: &Node) -> u16 {
        let slot = self.local(None, of.clone(), at);
        self.outline.locals[usize::from(slot)].0 = name.into();
        self.context.bind(name, Meaning::Value(Expr::Local(slot)), of);
        slot
    }

    pub fn formula(&mut self, node: &Node, of: &Type) -> Expr {
        self.reader.formula(node, &self.context, of)
    }

    pub fn measure(&mut self, node: &Node, dims: Dims, range: [f64; 2]) -> Expr {
        self.reader.measure(node, &self.context, dims, range)
    }

    pub fn aim_formula(&mut self, node: &Node) -> AimFormula {
        let mut checker = Checker::new(self.reader, node, &self.context);
        let typed = checker.read(node, &Type::Any);
        match typed.of {
            Type::Being(_) => AimFormula::Being(typed.expr),
            _ => AimFormula::Point(checker.convert(typed, &Type::POINT, node.place)),
        }
    }

    pub fn sequence(&mut self, mut steps: Vec<Step>) -> Step {
        if steps.len() == 1 {
            steps.remove(0)
        } else {
            Step::Sequence { mark: self.mark(1), steps }
        }
    }

    /// The steps that come before an activity's or a role's own.
    pub fn opening(&mut self, table: Table) -> Option<Step> {
        table.get("opening").filter(|steps| !steps.is_off()).map(|steps| self.block(Some(steps)))
    }

    pub fn block(&mut self, node: Option<&Node>) -> Step {
        // Only one of them runs at a time, so they share their marks, which keeps a task small.
        let (first, mut end, mut steps) = (self.marks, self.marks, Vec::new());
        for item in node.into_iter().flat_map(Node::items) {
            self.marks = first;
            steps.extend(self.step(item));
            end = end.max(self.marks);
        }
        self.marks = end;
        self.sequence(steps)
    }

    pub fn guarded(&mut self, condition: Expr, then: Step, otherwise: Option<&Node>) -> Step {
        let otherwise = self.block(otherwise);
        Step::If {
            mark: self.mark(1),
            condition: Some(condition),
            branches: Box::new([then, otherwise]),
        }
    }

    fn step(&mut self, node: &Node) -> Option<Step> {
        let Some((verb, owners)) = VERBS.into_iter().find(|(verb, ..)| node.get(verb).is_some())
        else {
            let message = match node
                .entries()
                .iter()
                .find(|entry| !["if", "for"].contains(&entry.key.as_str()))
            {
                Some(entry) => format!(
                    "no step is called `{}`{}",
                    entry.key,
                    (host::hint_at_host_step(self.reader, &entry.key))
                        .unwrap_or_else(|| suggestion(&entry.key, VERBS.map(|verb| verb.0)))
                ),
                None => "expected a step, as in `{ wait = \"1 s\" }`".into(),
            };
            self.reader.fail(node.place, message);
            return None;
        };
        let keys = language::variant_keys("step", verb);
        let mut others = VERBS.iter().map(|other| other.0).filter(|other| !keys.contains(other));
        if let Some(other) = others.find(|other| node.get(other).is_some()) {
            let message = format!("`{verb}` and `{other}` cannot be one step: give each its own");
            self.reader.fail(node.place, message);
            return None;
        }
        let table = self.reader.table_of(node, &keys);
        if !owners.contains(&self.owner) {
            let why = match self.owner {
                _ if owners == [Role] => "belongs in a scene",
                Cleanup => {
                    "cannot be part of a clean-up, which takes no time, or of an `away` rule"
                }
                BackgroundTask => "belongs in an activity: start one with `do`",
                _ => "belongs in an activity",
            };
            self.reader.fail(node.place, format!("`{verb}` {why}"));
        }
        let condition = table.get("if").map(|condition| self.formula(condition, &Type::Truth));
        if WAITING.contains(&verb) {
            self.waits_at(verb, if verb == "repeat" { table.get("times") } else { Some(node) });
        }
        let mut step = self.plain_step(verb, table.get(verb)?, table)?;

        // A clip is not cut off by these but released, and plays its ending.
        let cut = |key| table.get(key).filter(|_| verb != key && verb != "play");
        let until = cut("until").map(|until| Step::Until(self.formula(until, &Type::Truth)));
        let limit = cut("for").map(|limit| self.wait(limit));
        for (key, verb) in [("until", "until"), ("for", "wait")] {
            cut(key).into_iter().for_each(|node| self.waits_at(verb, Some(node)));
        }
        if until.is_some() || limit.is_some() {
            let steps = std::iter::once(step).chain(until).chain(limit).collect();
            step = Step::Together { mark: self.mark(1), race: true, steps };
        }
        Some(match (condition, table.get("else")) {
            (Some(_), Some(otherwise)) if verb != "then" => {
                let fix = "put the step in `then` for an `else` of the condition, or move the `if` to a `steps` round it";
                self.reader.fail(
                    otherwise.place,
                    format!("this could belong to the `if` or to the `{verb}`: {fix}"),
                );
                step
            }
            (Some(condition), otherwise) => self.guarded(condition, step, otherwise),
            (None, Some(otherwise)) => {
                let branches = Box::new([step, self.block(Some(otherwise))]);
                Step::If { mark: self.mark(1), condition: None, branches }
            }
            (None, None) => step,
        })
    }

    fn wait(&mut self, node: &Node) -> Step {
        Step::Wait { mark: self.mark(1), seconds: self.measure(node, Dims::TIME, POSITIVE) }
    }

    fn plain_step(&mut self, verb: &str, subject: &Node, table: Table) -> Option<Step> {
        if verb == "go" || verb == "face" {
            self.reader.usage.steered = self.reader.usage.steered | self.context.me;
        }
        Some(match verb {
            "then" => {
                self.reader.required(table, "if");
                self.block(Some(subject))
            }
            "steps" => self.block(Some(subject)),
            "together" | "race" => {
                if !(1..=MOST_BRANCHES).contains(&subject.items().len()) {
                    self.reader
                        .fail(subject.place, format!("`{verb}` takes 1 to {MOST_BRANCHES} steps"));
                }
                let steps = subject.items().iter().map(|branch| self.block(Some(branch))).collect();
                Step::Together { mark: self.mark(1), race: verb == "race", steps }
            }
            "repeat" => {
                let times =
                    table.get("times").map(|times| self.measure(times, Dims::PLAIN, POSITIVE));
                Step::Repeat {
                    mark: self.mark(2),
                    times,
                    body: Box::new(self.block(Some(subject))),
                }
            }
            "wait" => self.wait(subject),
            "beat" => Step::Beat {
                mark: self.mark(1),
                period: self.measure(subject, Dims::TIME, [0.001, f64::INFINITY]),
            },
            "until" => Step::Until(self.formula(subject, &Type::Truth)),
            "meet" => {
                self.reader.switch(Some(subject));
                Step::Meet
            }
            "go" => {
                if !self
                    .context
                    .me
                    .iter()
                    .any(|kind| self.reader.rules.kinds[kind.index()].mover.moves)
                {
                    self.reader.fail(
                        subject.place,
                        "nobody who takes this step can move: give their kind a `top_speed`",
                    );
                }
                let pace = table.get("pace").map(|pace| self.measure(pace, Dims::PLAIN, FRACTION));
                let within =
                    table.get("within").map(|within| self.measure(within, Dims::LENGTH, POSITIVE));
                Step::Go { mark: self.mark(2), to: self.aim_formula(subject), pace, within }
            }
            "say" => self.say(subject, table)?,
            "host" => self.host(subject, table)?,
            "play" => self.play(subject, table)?,
            "animate" => self.animate(subject, table)?,
            _ => self.instant(verb, subject, table)?,
        })
    }

    fn animate(&mut self, subject: &Node, table: Table) -> Option<Step> {
        let field = self.own_number(
            subject,
            |nature| !matches!(nature, Nature::Rising(_)),
            "has a `rate`, so it cannot be animated",
        )?;
        let (of, in_view) = field_types::field_type(self.reader, field);
        // A cue outlasts the step's scene in a view, so it sees the locals but not the scene.
        let mut context = Context { view: in_view, ..self.context.clone() };
        context.bindings.retain(|binding| !binding.of_scene);
        let mut given =
            ["keys", "chase", "spring"].into_iter().filter_map(|key| Some((key, table.get(key)?)));
        let animator = match (given.next(), given.next()) {
            (Some(("keys", keys)), None) => {
                animators::read_keys(self.reader, keys, table.get("ease"), &context, &of)
            }
            (Some((key, node)), None) => {
                animators::read_follower(self.reader, key, node, &context, &of)
            }
            _ => {
                self.reader
                    .fail(table.0.place, "`animate` takes one of `keys`, `chase` and `spring`");
                return None;
            }
        };
        self.reader.usage.animated.insert(field);
        self.reader.rules.animators.push(animator);
        Some(Step::Animate {
            mark: self.mark(2),
            field,
            animator: self.reader.rules.animators.len() as u32 - 1,
        })
    }
}
