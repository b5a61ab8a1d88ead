//! Reads the steps that take no time.

use super::{Owner, Script};
use crate::formulas::checker::Checker;
use crate::formulas::context::{Context, FRACTION, POSITIVE};
use crate::formulas::names::Named;
use crate::formulas::templates;
use crate::reader::Table;
use crate::syntax::tree::{Item, Node};
use crate::tables::behaviours;
use liveling_formula::{ActivityId, Dims, Expr, FieldId, Group, KindSet, Operator, Relation, Type};
use liveling_sim::mind::{Animator, Assignable, InstantStep, Step};
use liveling_sim::social::ScenePlanId;
use liveling_sim::world::Nature;

/// What a step can change.
enum Changed {
    Value { place: Assignable, current: Expr },
    List(Expr, FieldId),
}

impl Script<'_, '_> {
    pub(crate) fn instant(&mut self, verb: &str, subject: &Node, table: Table) -> Option<Step> {
        let anyone = Type::Being(self.reader.every_kind());
        let given = !matches!(subject.item, Item::Switch(true));
        Some(Step::InstantStep(match verb {
            "face" => InstantStep::Face(self.aim_formula(subject)),
            "look" => InstantStep::Look(self.aim_formula(subject)),
            "jump" => InstantStep::Jump(self.measure(subject, Dims::LENGTH, POSITIVE)),
            "give" | "buy" | "use" => self.transfer(verb, subject, table)?,
            "take" if table.get("from").or(table.get("into")).is_some() => {
                self.transfer(verb, subject, table)?
            }
            "skip" => InstantStep::Skip(self.measure(subject, Dims::TIME, POSITIVE)),
            "take" => {
                if let Some(name) = table.get("as") {
                    return self.refuse(
                        name,
                        "`as` goes with `from` or `into`. What is in the hand is `holding`",
                    );
                }
                let load = self.formula(subject, &anyone);
                let conjured = matches!(load, Expr::Local(slot) if self.spawned.contains(&slot));
                InstantStep::Take { load, conjured }
            }
            "drop" => InstantStep::Drop(given.then(|| self.formula(subject, &Type::POINT))),
            "put" => InstantStep::Put(
                self.formula(subject, &anyone),
                self.needed(table, "at", &Type::POINT),
            ),
            "impulse" => {
                let springs =
                    |nature: &Nature| matches!(nature, Nature::Following(Animator::Spring { .. }));
                let field =
                    self.own_number(subject, springs, "has no `spring` to give an impulse to");
                let by = self.needed(table, "by", &Type::PLAIN);
                InstantStep::Impulse(field?, by)
            }
            "set" | "add" => self.change(verb, subject, table)?,
            "let" => {
                let value = self.reader.required(table, "be");
                let value = value.map(|value| self.reader.defining(value, &self.context.joining()));
                let of = value.as_ref().map_or(Type::Any, |value| value.of.clone());
                InstantStep::Set(
                    Assignable::Local(self.local(Some(subject), of, subject)),
                    value?.expr,
                )
            }
            "remove" => match table.get("from").map(|list| (self.changed(list), list)) {
                None => InstantStep::Remove(self.formula(subject, &anyone)),
                Some((Some((Changed::List(owner, field), of)), _)) => {
                    InstantStep::Exclude(owner, field, self.formula(subject, &of))
                }
                Some((found, list)) => {
                    return found.and_then(|_| self.refuse(list, "expected a list field"));
                }
            },
            "spawn" => self.spawn(subject, table)?,
            "emit" => self.emit(subject, table)?,
            "act" => self.act(subject, table)?,
            "do" => self.divert(subject, table)?,
            "start" => {
                let handle = table.get("as").and_then(|name| self.handle(name));
                InstantStep::Start(self.started(subject), handle)
            }
            "stop" => InstantStep::Stop(self.handle(subject)?),
            "invite" => {
                let guest = given.then(|| self.formula(subject, &anyone));
                let scene = match self.proposes.filter(|_| table.get("to").is_none()) {
                    Some(proposed) => proposed,
                    None => {
                        let node = self.reader.required(table, "to")?;
                        behaviours::invited_scene(self.reader, node)?
                    }
                };
                InstantStep::Invite { scene: ScenePlanId(scene as u16), guest }
            }
            "remember" | "forget" | "settle" => self.recollect(verb, subject, table)?,
            "gossip" => InstantStep::Gossip(self.formula(subject, &anyone)),
            "pin" => InstantStep::Pin(self.subject(subject)?),
            "swap" => InstantStep::Swap(self.formula(subject, &anyone)),
            "need" => InstantStep::Need(self.formula(subject, &Type::Truth)),
            _ if given && subject.text() != Some("scene") => {
                return self.refuse(subject, "expected `true`, or \"scene\"");
            }
            _ => InstantStep::Finish { scene: given },
        }))
    }

    /// The steps that make, drop and close memories.
    fn recollect(&mut self, verb: &str, subject: &Node, table: Table) -> Option<InstantStep> {
        if verb == "forget" && table.get("about").is_none() {
            return Some(InstantStep::Forget(self.subject(subject)?, None));
        } else if verb != "forget" {
            self.needs_room(subject, "memories");
        }
        let anyone = Type::Being(self.reader.every_kind());
        let kind = self.reader.entry_named(subject, "memory", &self.reader.memories.clone());
        let other = table.get("with").map_or(Expr::NONE, |other| self.formula(other, &anyone));
        let weight = table.get("weight").map(|weight| self.measure(weight, Dims::PLAIN, FRACTION));
        let (about, kind) = (self.needed(table, "about", &anyone), kind? as u16);
        Some(match verb {
            "forget" => InstantStep::Forget(about, Some(kind)),
            "settle" => InstantStep::Settle(about, kind),
            _ => InstantStep::Remember {
                kind,
                about,
                other,
                weight: weight.unwrap_or(Expr::constant(1.0)),
            },
        })
    }

    fn refuse<T>(&mut self, node: &Node, message: impl Into<String>) -> Option<T> {
        self.reader.fail(node.place, message);
        None
    }

    /// Reports a step that would do nothing, since no kind that takes it has this key.
    pub(super) fn needs_room(&mut self, node: &Node, key: &str) {
        let (kinds, kind_defs) = (self.context.me, self.reader.kind_defs);
        let has_room = kinds.iter().any(|kind| kind_defs[kind.index()].node.get(key).is_some());
        if !has_room && !self.context.lenient {
            let fix = format!("give their kind room, as in `{key} = 8`");
            self.reader.fail(node.place, format!("nobody who takes this step holds {key}: {fix}"));
        }
    }

    fn stored(&mut self, node: &Node, of: &Type) -> Expr {
        self.reader.formula(node, &self.context.joining(), of)
    }

    fn needed(&mut self, table: Table, key: &str, of: &Type) -> Expr {
        self.reader.required(table, key).map_or(Expr::NONE, |node| self.formula(node, of))
    }

    /// Whom or what a bond is toward.
    fn subject(&mut self, node: &Node) -> Option<Expr> {
        let mut checker = Checker::new(self.reader, node, &self.context);
        checker.parse_all(node).map(|ast| checker.subject(&ast))
    }

    /// What a name or a path such as `target.home` stands for, as something to change.
    fn changed(&mut self, node: &Node) -> Option<(Changed, Type)> {
        let mut checker = Checker::new(self.reader, node, &self.context.clone().in_view());
        let ast = checker.parse_all(node)?;
        let named = match ast.form {
            liveling_formula::Form::Name(_) | liveling_formula::Form::Member(..) => {
                checker.named(&ast, &Type::Any)
            }
            _ => return self.refuse(node, "expected the name of a field"),
        };
        let settable = node
            .text()
            .and_then(|name| self.context.binding(name.trim()))
            .is_some_and(|b| b.settable);
        let (changed, of, field) = match named {
            Named::Group(Group::List(owner, field), of) => {
                (Changed::List(owner, field), of, Some(field))
            }
            Named::Value(typed) => {
                let (place, field) = match &typed.expr {
                    Expr::Local(slot) if settable => (Assignable::Local(*slot), None),
                    Expr::Shared(slot) => (Assignable::Shared(*slot), None),
                    Expr::Field(owner, field) => {
                        (Assignable::Field((**owner).clone(), *field), Some(*field))
                    }
                    Expr::Relation(Relation::Bond(field), sides) => {
                        if self.reader.rules.bonds.fields[*field].formula.is_some() {
                            return self
                                .refuse(node, "this is derived, so it is always its formula");
                        }
                        if matches!(sides[0], Expr::Me) {
                            self.needs_room(node, "bonds");
                        }
                        (Assignable::Bond(sides.clone(), *field), None)
                    }
                    _ if typed.of == Type::Any => return None,
                    _ => {
                        return self
                            .refuse(node, "only a field, or a name made by `let`, can be changed");
                    }
                };
                (Changed::Value { place, current: typed.expr }, typed.of, field)
            }
            Named::Group(..) => {
                return self.refuse(node, "only a field, or a name made by `let`, can be changed");
            }
        };
        if field.is_some_and(|field| {
            self.reader.fields[field.index()].specs.iter().all(|spec| spec.derived)
        }) {
            return self.refuse(node, "this is derived, so it is always its formula");
        }
        Some((changed, of))
    }

    /// A field of `self`'s own, with its type.
    fn own_field(&mut self, node: &Node) -> Option<(FieldId, Type)> {
        match self.changed(node)? {
            (Changed::Value { place: Assignable::Field(Expr::Me, field), .. }, of) => {
                Some((field, of))
            }
            _ => self.refuse(node, "expected one of this being's own fields"),
        }
    }

    /// A number of `self`'s own whose nature is `allowed` in every kind. `lack` says what is wrong if not.
    pub(crate) fn own_number(
        &mut self,
        node: &Node,
        allowed: impl Fn(&Nature) -> bool,
        lack: &str,
    ) -> Option<FieldId> {
        let (field, of) = self.own_field(node)?;
        let rules = self.context.me.iter().filter_map(|kind| {
            self.reader.rules.kinds[kind.index()].fields[field.index()].as_ref()
        });
        let fits = rules.into_iter().all(|rule| {
            allowed(&rule.nature)
                && rule.drift.is_none()
                && !matches!(rule.nature, Nature::Derived(_))
        });
        let name = &self.reader.rules.fields[field.index()].name;
        match of {
            Type::Number(_) if fits => Some(field),
            Type::Number(_) => self.refuse(node, format!("`{name}` {lack}")),
            _ => self.refuse(node, format!("`{name}` is not a number")),
        }
    }

    fn handle(&mut self, node: &Node) -> Option<FieldId> {
        match self.own_field(node)? {
            (field, Type::Handle) if !self.reader.rules.fields[field.index()].in_view => {
                Some(field)
            }
            _ => self.refuse(node, "expected a field of the world with `type = \"handle\"`"),
        }
    }

    /// `{ set = name, to = value }`, and `{ add = value, to = name }`.
    fn change(&mut self, verb: &str, subject: &Node, table: Table) -> Option<InstantStep> {
        let to = self.reader.required(table, "to")?;
        let (name, value) = if verb == "set" { (subject, to) } else { (to, subject) };
        let Some((changed, of)) = self.changed(name) else {
            self.formula(value, &Type::Any);
            return None;
        };
        if let Changed::List(_, field) | Changed::Value { place: Assignable::Field(_, field), .. } =
            changed
        {
            if self.reader.rules.fields[field.index()].in_view {
                return self.refuse(
                    name,
                    "this lives in the view, where only `animate` and `impulse` reach",
                );
            }
            self.reader.usage.set.insert(field);
        }
        match (changed, verb, liveling_formula::operation(Operator::Add, &of, &of)) {
            (Changed::List(owner, field), "add", _) => {
                Some(InstantStep::Include(owner, field, self.stored(value, &of)))
            }
            (Changed::List(..), ..) => {
                self.refuse(name, "a list is changed with `add` and `remove`")
            }
            (Changed::Value { place, .. }, "set", _) => {
                Some(InstantStep::Set(place, self.stored(value, &of)))
            }
            (Changed::Value { place, current }, _, Some((add, _))) => {
                Some(InstantStep::Set(place, Expr::operate(add, current, self.formula(value, &of))))
            }
            _ => self.refuse(
                name,
                format!("nothing can be added to {}", of.name(self.reader.rules.flat)),
            ),
        }
    }

    fn spawn(&mut self, subject: &Node, table: Table) -> Option<InstantStep> {
        let at = table.get("at").map(|at| self.formula(at, &Type::POINT));
        let into = table.get("into").map(|into| self.owner(into));
        let kind = self.reader.kind(subject);
        let of = kind.map_or(Type::Any, |kind| Type::Being(KindSet::of(kind)));
        let with = table.get("with").filter(|_| kind.is_some());
        if let Some(with) = with.filter(|with| !with.is_table()) {
            self.reader.fail(with.place, "expected a table of the newborn's fields");
        }
        let mut given = Vec::new();
        for entry in with.map_or(&[][..], Node::entries) {
            let name = Node { item: Item::Text(entry.key.clone()), place: entry.place, path: 0 };
            let Some((field, of)) =
                Script::new(self.reader, &Context::of(KindSet::of(kind?)), self.owner, 0)
                    .own_field(&name)
            else {
                continue;
            };
            self.reader.usage.set.insert(field);
            given.push((field, self.stored(&entry.node, &of)));
        }
        let local = self.local(table.get("as"), of, subject);
        self.spawned.push(local);
        Some(InstantStep::Spawn { kind: kind?, at, given, local, into })
    }

    fn emit(&mut self, subject: &Node, table: Table) -> Option<InstantStep> {
        let anyone = Type::Being(self.reader.every_kind());
        let about = table
            .get("about")
            .map_or(&[][..], Node::items)
            .iter()
            .map(|other| self.formula(other, &anyone))
            .collect();
        let template = templates::read_telling(
            self.reader,
            table.get("tell"),
            table.get("quiet"),
            &self.context,
        );
        let name = self.reader.text(subject)?;
        self.reader.check_name(name, subject.place);
        let event = self.reader.symbol(name);
        self.reader.usage.emitted.push(event);
        Some(InstantStep::Emit { event, about, template })
    }

    fn act(&mut self, subject: &Node, table: Table) -> Option<InstantStep> {
        let index = self.reader.entry_named(subject, "action", &self.reader.actions.clone())?;
        let action = &self.reader.rules.actions[index];
        let (params, barred) =
            (action.params.clone(), self.context.me.without(action.who).iter().next());
        if let Some(kind) = barred.filter(|_| !self.context.lenient) {
            let kind = &self.reader.kind_defs[kind.index()].key;
            return self.refuse(
                subject,
                format!("a `{kind}` cannot do this: add it to the action's `who`"),
            );
        }
        let params: Vec<_> = params.iter().map(|it| (it.name.as_str(), it.of.clone())).collect();
        Some(InstantStep::Act(index, self.arguments(table, "action", &params)?))
    }

    /// A step's `with`, as a formula for each parameter. `what` takes them, for the message.
    pub(crate) fn arguments(
        &mut self,
        table: Table,
        what: &str,
        params: &[(&str, Type)],
    ) -> Option<Vec<Expr>> {
        let with = match table.get("with") {
            Some(with) if params.is_empty() => {
                return self.refuse(with, format!("this {what} takes no arguments"));
            }
            None if params.is_empty() => return Some(Vec::new()),
            _ => self.reader.required(table, "with")?,
        };
        let with = self.reader.table_of(with, &params.iter().map(|it| it.0).collect::<Vec<_>>());
        Some(params.iter().map(|(name, of)| self.needed(with, name, of)).collect())
    }

    fn divert(&mut self, subject: &Node, table: Table) -> Option<InstantStep> {
        let index =
            self.reader.entry_named(subject, "activity", &self.reader.activities.clone())?;
        let target = match (table.get("target"), self.reader.targets[index].clone()) {
            (Some(target), Some(of)) => Some(self.formula(target, &of)),
            (Some(target), None) => {
                return self.refuse(
                    target,
                    "this activity has no `target`: give it one, or `target = \"none\"`",
                );
            }
            (None, _) => None,
        };
        Some(InstantStep::Do {
            activity: ActivityId(index as u16),
            target,
            halts: self.owner != Owner::BackgroundTask,
        })
    }
}
