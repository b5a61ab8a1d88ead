//! The inputs that only the program that runs a world may send.
//!
//! Their names start with `host.`, which no world's own action can.

use super::{Argument, Input, Nature, Receipt, Refusal, World};
use crate::mind::{Request, activity};
use crate::motion::{self, BodyReport, LARGEST_LIMIT, hands, hosted};
use crate::story::event_log;
use crate::world::{RefusalKind, WorldMut, absence, argument, field, input, population};
use glam::Vec2;
use liveling_formula::{FieldId, HOST, Id, KindId, Occupant, Row, Type, Value, suggestion};

const ADD: &str = "host.add";
const REMOVE: &str = "host.remove";
const SET: &str = "host.set";
const EMIT: &str = "host.emit";
const PUT: &str = "host.put";
pub(super) const REPORT: &str = "host.report";
const RELEASE: &str = "host.release";
const SIGHT: &str = "host.sight";
const FINISH: &str = "host.finish";
pub(super) const ABSENCE: &str = "host.absence";
const SKIP: &str = "host.skip";
/// Those that change who is where.
pub(super) const RELOCATIONS: [&str; 4] = [ADD, REMOVE, PUT, RELEASE];
/// The most others that one event is about.
const MOST_PARTIES: usize = 31;

type Apply = fn(&mut WorldMut, &Input, Row) -> Result<(), Refusal>;

/// Those that are about one `being`, each with its other arguments.
const OF_A_BEING: [(&str, &[&str], Apply); 8] = [
    (REMOVE, &[], remove),
    (SET, &["field", "value"], set),
    (EMIT, &["event", "about"], emit),
    (PUT, &["at"], put),
    (REPORT, &["at", "velocity", "heading", "altitude"], report),
    (RELEASE, &[], release),
    (SIGHT, &["hidden_from"], sight),
    (FINISH, &["step", "failed"], finish),
];

/// A host's inputs. [`Input::with`] adds the optional arguments that each names.
impl Input {
    /// Adds a being or thing of this kind, as the step `spawn` does. The [`Receipt`] has its id.
    ///
    /// Optional: `at`, a point; and starting values, by [`Input::with_field`].
    pub fn add(kind: &str) -> Self {
        Self::new("", ADD).with("kind", kind)
    }

    /// For [`Input::add`], a value that takes the place of a field's roll.
    #[must_use]
    pub fn with_field(mut self, field: &str, value: impl Into<Argument>) -> Self {
        let mut fields = match self.arguments.remove("with") {
            Some(Argument::Table(fields)) => fields,
            _ => Default::default(),
        };
        fields.insert(field.into(), value.into());
        self.with("with", Argument::Table(fields))
    }

    /// Takes a being or thing out of the world, after its clean-up has run.
    pub fn remove(being: Id) -> Self {
        Self::of_being(REMOVE, being)
    }

    /// Sets a field that lives in the world and is not derived. A value out of its range is refused.
    pub fn set(being: Id, field: &str, value: impl Into<Argument>) -> Self {
        Self::of_being(SET, being).with("field", field).with("value", value)
    }

    /// Gives one of the world's `[events]`, as this being's own.
    ///
    /// Optional: `about`, the id of its second party or a list of ids.
    pub fn emit(being: Id, event: &str) -> Self {
        Self::of_being(EMIT, being).with("event", event)
    }

    /// Moves a being or thing at once to the nearest point where it can stand, as the step `put` does.
    pub fn put(being: Id, at: [f32; 3]) -> Self {
        Self::of_being(PUT, being).with("at", at)
    }

    /// Says where a body is. From then on the host moves it, by its [`Intent`](crate::Intent), and
    /// the engine does not.
    ///
    /// Optional: `velocity`, which otherwise follows from the last report; `heading`, without which
    /// the engine goes on turning it; and `altitude`, how far it is above the host's ground. A [`Report`](super::Report)
    /// says the same, and allocates nothing.
    pub fn report(being: Id, at: [f32; 3]) -> Self {
        Self::of_being(REPORT, being).with("at", at)
    }

    /// Hands a body that was [reported](Input::report) back to the engine.
    pub fn release(being: Id) -> Self {
        Self::of_being(RELEASE, being)
    }

    /// Says from whom a being or thing is hidden, as the host's own rays find. Until the next of these,
    /// that stands in for the walls and solids of the world, and only a `sight`'s range and angle still
    /// count. `None` leaves it to the engine again.
    pub fn sight(being: Id, hidden_from: Option<&[Id]>) -> Self {
        Self::of_being(SIGHT, being).with("hidden_from", hidden_from.map(<[Id]>::to_vec))
    }

    /// Ends a registered step that this being has under way.
    ///
    /// Optional: `failed`, which also ends the steps around it.
    pub fn finish(being: Id, step: &str) -> Self {
        Self::of_being(FINISH, being).with("step", step)
    }

    /// Moves the date on by so many of its seconds at once, as the step `skip` does.
    pub fn skip(seconds: f64) -> Self {
        Self::new("", SKIP).with("gap", seconds)
    }

    fn of_being(action: &str, being: Id) -> Self {
        Self::new("", action).with("being", being)
    }
}

/// What applies an input that is about one being.
fn of_a_being(input: &Input) -> Result<Apply, Refusal> {
    let Some((_, takes, apply)) = OF_A_BEING.iter().find(|it| it.0 == input.action) else {
        let hint = suggestion(&input.action, OF_A_BEING.iter().map(|it| it.0).chain([ADD, SKIP]));
        return Err(Refusal::new(
            RefusalKind::UnknownName,
            format!("a host has no input `{}`{hint}", input.action),
        ));
    };
    input.takes_only(takes.iter().copied().chain(["being"]))?;
    Ok(*apply)
}

/// What a field is given: one value, or a list's items.
type Setting = (FieldId, Vec<Value>);
/// The same as it was sent, by the field's name.
type Given<'a> = (&'a String, &'a Argument);

/// Applies a host's input, and leaves any removal to be settled.
pub(crate) fn apply(world: &mut WorldMut, input: &Input) -> Result<Receipt, Refusal> {
    if input.action == ADD {
        return add(world, input).map(Receipt::of);
    }
    if input.action == ABSENCE {
        let gap = read_gap(world, input)?;
        absence::note_owner(world, gap);
        return Ok(Receipt::default());
    }
    if input.action == SKIP {
        world.state.skip = read_gap(world, input)?.ok_or_else(|| input.lacks("gap"))?;
        absence::skip(world);
        return Ok(Receipt::default());
    }
    let apply = of_a_being(input)?;
    let row = read_being(world, input, "being", input.needs("being")?)?;
    apply(world, input, row).map(|()| Receipt::default())
}

fn read_gap(world: &mut WorldMut, input: &Input) -> Result<Option<i64>, Refusal> {
    input.takes_only(["gap"])?;
    let gap =
        input::read_named(world, input, "gap", &Type::TIME, Some([0.0, absence::LONGEST_GAP]))?;
    Ok(gap.map(|gap| gap.raw() as i64))
}

fn add(world: &mut WorldMut, input: &Input) -> Result<Id, Refusal> {
    let (kind, given) = read_newcomer(world, input)?;
    let place = read_place(world, input, "at")?;
    let read = given.into_iter().map(|(name, value)| read_setting(world, input, kind, name, value));
    let settings = read.collect::<Result<Vec<_>, _>>()?;
    let is_list = |setting: &Setting| world.rules.fields[setting.0.index()].most.is_some();
    let (lists, singles): (Vec<_>, Vec<_>) = settings.into_iter().partition(is_list);
    let given: Vec<_> = singles.iter().map(|(field, values)| (*field, values[0])).collect();

    let patch = place.map_or(0, |(at, _)| world.land.patch_at(at));
    let id = population::create(world, kind, patch, place.map(|it| world.point_at(it)), &given);
    let id = id.ok_or_else(|| input.refuse_as(RefusalKind::Full, "the world is full"))?;
    lists.iter().for_each(|list| apply_setting(world, id.row(), list));
    Ok(id)
}

fn remove(world: &mut WorldMut, _: &Input, row: Row) -> Result<(), Refusal> {
    activity::request(world, Request::Remove(world.id(row)));
    Ok(())
}

fn set(world: &mut WorldMut, input: &Input, row: Row) -> Result<(), Refusal> {
    let (kind, value) = (world.state.rows.kind[row], input.needs("value")?);
    let setting = read_setting(world, input, kind, input.text("field")?, value)?;
    apply_setting(world, row, &setting);
    Ok(())
}

fn emit(world: &mut WorldMut, input: &Input, row: Row) -> Result<(), Refusal> {
    let (name, event) = (input.text("event")?, world.rules.events[read_event(world, input)?]);
    if !world.is(row, event.who) {
        let kind = &world.kind(row).key;
        return Err(input.refuse(format!("a `{kind}` is not in the `who` of `{name}`")));
    }
    let about = input.given("about").map_or(Vec::new(), Argument::items);
    if about.len() > MOST_PARTIES {
        return Err(input.refuse(format!("an event is about at most {MOST_PARTIES} others")));
    }
    let mut who = vec![world.id(row)];
    for other in &about {
        who.push(world.id(read_being(world, input, "about", other)?));
    }
    event_log::emit(world, event.symbol, &who, event.template, &[who.get(1).copied().into()]);
    Ok(())
}

fn put(world: &mut WorldMut, input: &Input, row: Row) -> Result<(), Refusal> {
    let place = read_place(world, input, "at")?.ok_or_else(|| input.lacks("at"))?;
    hands::release(world, row);
    motion::place(world, row, world.point_at(place));
    Ok(())
}

fn report(world: &mut WorldMut, input: &Input, row: Row) -> Result<(), Refusal> {
    let report = read_report(world, input)?;
    hosted::report(world, row, report);
    Ok(())
}

fn release(world: &mut WorldMut, _: &Input, row: Row) -> Result<(), Refusal> {
    hosted::hand_back(world, row);
    Ok(())
}

fn sight(world: &mut WorldMut, input: &Input, row: Row) -> Result<(), Refusal> {
    let id = world.id(row);
    let Some(given) = input.given("hidden_from") else {
        world.state.hidden.remove(&id);
        return Ok(());
    };
    let read = |it: Argument| Ok(world.id(read_being(world, input, "hidden_from", &it)?));
    let others = given.items().into_iter().map(read).collect::<Result<_, _>>()?;
    world.state.hidden.insert(id, others);
    Ok(())
}

/// The inputs by which the engine takes back all that a host was doing for it.
pub fn releases(world: &World) -> Vec<Input> {
    let bodies = world.state.hosted.keys().map(|&row| Input::release(world.id(row)));
    bodies.chain(world.state.hidden.keys().map(|&id| Input::sight(id, None))).collect()
}

fn finish(world: &mut WorldMut, input: &Input, row: Row) -> Result<(), Refusal> {
    let failed = input::read_named(world, input, "failed", &Type::Truth, None)?;
    let (name, id, step) = (input.text("step")?, world.id(row), read_step(world, input)?);
    let pending = world.state.cues.pending.get_mut(&(id, step as u16));
    let idle =
        || input.refuse_as(RefusalKind::Gone, format!("`{name}` is not under way for the id {id}"));
    pending.ok_or_else(idle)?.succeeded = Some(!failed.is_some_and(Value::truth));
    Ok(())
}

/// The kind that `host.add` names, and the fields that it gives.
fn read_newcomer<'a>(world: &World, input: &'a Input) -> Result<(KindId, Vec<Given<'a>>), Refusal> {
    input.takes_only(["kind", "at", "with"])?;
    let name = input.text("kind")?;
    let kind = world.rules.kind_named(name).ok_or_else(|| {
        let hint = suggestion(name, world.rules.kinds.iter().map(|kind| kind.key.as_str()));
        input.refuse_as(RefusalKind::UnknownName, format!("no kind is called `{name}`{hint}"))
    })?;
    match input.given("with") {
        None => Ok((kind, Vec::new())),
        Some(Argument::Table(fields)) => {
            Ok((kind, fields.iter().filter(|(_, value)| **value != Argument::None).collect()))
        }
        Some(_) => Err(input.refuse("`with`: expected fields by name")),
    }
}

/// Its place among the world's events.
fn read_event(world: &World, input: &Input) -> Result<usize, Refusal> {
    let name = input.text("event")?;
    let names = || world.rules.events.iter().map(|event| world.text(event.symbol));
    names().position(|known| known == name).ok_or_else(|| {
        let hint = suggestion(name, names());
        input.refuse_as(
            RefusalKind::UnknownName,
            format!("the world's files have no `[events.{name}]`{hint}"),
        )
    })
}

/// Its place among the host's steps.
fn read_step(world: &World, input: &Input) -> Result<usize, Refusal> {
    let name = input.text("step")?;
    let names = || world.rules.extensions.steps.iter().map(|step| step.signature.name.as_str());
    names().position(|known| known == name).ok_or_else(|| {
        let hint = suggestion(name, names());
        input.refuse_as(
            RefusalKind::UnknownName,
            format!("this world takes no {HOST} step `{name}`{hint}"),
        )
    })
}

fn read_report(world: &mut WorldMut, input: &Input) -> Result<BodyReport, Refusal> {
    let (at, height) = read_place(world, input, "at")?.ok_or_else(|| input.lacks("at"))?;
    let velocity = read_place(world, input, "velocity")?;
    let heading = read_place(world, input, "heading")?.and_then(|it| it.0.try_normalize());
    let range = Some([0.0, LARGEST_LIMIT.into()]);
    let altitude = input::read_named(world, input, "altitude", &Type::LENGTH, range)?;
    let altitude = altitude.map_or(0.0, Value::single);
    Ok(BodyReport { at, height, altitude, velocity, heading })
}

/// As [`World::vet`], for an input of the host's.
pub(crate) fn vet(world: &mut WorldMut, input: &Input) -> Result<(), Refusal> {
    if input.action == ADD {
        let (kind, given) = read_newcomer(world, input)?;
        read_place(world, input, "at")?;
        return given.iter().try_for_each(|it| vet_setting(world, input, kind, it.0, it.1));
    }
    if [ABSENCE, SKIP].contains(&input.action.as_str()) {
        return read_gap(world, input).map(drop);
    }
    of_a_being(input)?;
    input.vet_ids("being", &[input.needs("being")?.clone()])?;
    match input.action.as_str() {
        SET => {
            let (name, value) = (input.text("field")?, input.needs("value")?);
            let (rules, field) = (world.rules, world.rules.field_named(name));
            // The being's kind is not known yet, so it is enough that one kind takes it.
            let owners = (0..rules.kinds.len()).filter(|&kind| {
                field.is_some_and(|it| rules.kinds[kind].fields[it.index()].is_some())
            });
            let verdicts =
                owners.map(|it| vet_setting(world, input, KindId(it as u8), name, value));
            verdicts.reduce(|earlier, later| later.or(earlier)).unwrap_or_else(|| {
                let hint = suggestion(name, rules.fields.iter().map(|it| it.name.as_str()));
                Err(input.refuse_as(
                    RefusalKind::UnknownName,
                    format!("no kind has a field `{name}`{hint}"),
                ))
            })
        }
        EMIT => {
            read_event(world, input)?;
            input.vet_ids("about", &input.given("about").map_or(Vec::new(), Argument::items))
        }
        PUT | REPORT => read_report(world, input).map(drop),
        SIGHT => input.vet_ids(
            "hidden_from",
            &input.given("hidden_from").map_or(Vec::new(), Argument::items),
        ),
        FINISH => {
            input::read_named(world, input, "failed", &Type::Truth, None)?;
            read_step(world, input).map(drop)
        }
        _ => Ok(()),
    }
}

fn vet_setting(
    world: &mut WorldMut,
    input: &Input,
    kind: KindId,
    name: &str,
    given: &Argument,
) -> Result<(), Refusal> {
    match world.rules.field_named(name) {
        Some(field) if matches!(world.rules.fields[field.index()].of, Type::Being(_)) => {
            input.vet_ids(name, &given.items())
        }
        _ => read_setting(world, input, kind, name, given).map(drop),
    }
}

fn read_being(world: &World, input: &Input, name: &str, given: &Argument) -> Result<Row, Refusal> {
    let id = world.value_of(given, &Type::Being(super::KindSet::ALL)).id();
    id.map(Id::row).ok_or_else(|| match given {
        Argument::Number(id) => input.refuse_as(
            RefusalKind::Gone,
            format!("`{name}`: nobody has the id {id}, or has it any longer"),
        ),
        _ => input.refuse(format!("`{name}`: expected the id of a being or thing")),
    })
}

/// An optional argument that is a vector, with its height if it has one.
pub(crate) fn read_place(
    world: &World,
    input: &Input,
    name: &str,
) -> Result<Option<(Vec2, Option<f32>)>, Refusal> {
    let what = if name == "at" { "a point" } else { "a vector" };
    let why = || format!("`{name}`: expected {what}, of two or three numbers up to 1e9");
    let read = |given| world.read_spatial(given).ok_or_else(|| input.refuse(why()));
    input.given(name).map(read).transpose()
}

fn read_setting(
    world: &mut WorldMut,
    input: &Input,
    kind: KindId,
    name: &str,
    given: &Argument,
) -> Result<Setting, Refusal> {
    let rules = world.rules;
    let kind = &rules.kinds[kind.index()];
    let found =
        rules.field_named(name).and_then(|id| Some((id, kind.fields[id.index()].as_ref()?)));
    let Some((id, rule)) = found else {
        let own = rules.fields.iter().zip(&kind.fields).filter(|(_, rule)| rule.is_some());
        let hint = suggestion(name, own.map(|(field, _)| field.name.as_str()));
        return Err(input.refuse_as(
            RefusalKind::UnknownName,
            format!("a `{}` has no field `{name}`{hint}", kind.key),
        ));
    };
    let field = &rules.fields[id.index()];
    let refuse = |why: &str| input.refuse(format!("`{name}`: {why}"));
    let items = match (field.most, given) {
        _ if matches!(rule.nature, Nature::Derived(_)) => {
            return Err(refuse("it is derived, so it is always its formula"));
        }
        _ if field.in_view => return Err(refuse("it lives in the view, not in the world")),
        _ if field.of == Type::Handle => return Err(refuse("only steps set a handle")),
        (None, Argument::None) if rule.optional => return Ok((id, vec![Value::NONE])),
        (None, _) => vec![given.clone()],
        (Some(_), _) => given.items(),
    };
    if let Some(most) = field.most.filter(|&most| items.len() > most) {
        return Err(refuse(&format!("it holds at most {most} items, not {}", items.len())));
    }
    let values =
        items.iter().map(|item| argument::read_argument(world, item, &field.of, rule.range));
    Ok((id, values.collect::<Result<_, _>>().map_err(|why| refuse(&why))?))
}

pub(crate) fn apply_setting(world: &mut WorldMut, row: Row, &(field, ref values): &Setting) {
    if world.rules.fields[field.index()].most.is_some() {
        world.state.fields[field.index()].of_mut(row).fill(Value::NONE);
        values.iter().for_each(|&item| world.push_item(row, field, item));
    } else {
        world.set_field(row, field, values[0]);
    }
    // The rules take a field that no step sets for a constant, so nothing else would notice.
    field::update_all_rates_of(world, row);
    motion::update_limits(world, row);
}
