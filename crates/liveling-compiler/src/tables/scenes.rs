//! Reads `[scenes]` and `[matchmaker]`.

use crate::formulas::context::{Context, Meaning, POSITIVE};
use crate::formulas::templates;
use crate::reader::{Reader, Table};
use crate::steps::{Owner, Script};
use crate::syntax::tree::{Entry, Node};
use liveling_formula::{Dims, Expr, Global, Group, KindSet, Tick, Type};
use liveling_sim::mind::{InstantStep, OTHER, Step};
use liveling_sim::social::{Role, ScenePlan};

const MOST_MEMBERS: usize = 32;
/// Seconds between scans, if the world does not say.
const USUAL_SCAN: f64 = 1.0;

/// What is known of a role before its formulas are read.
struct RoleHead<'t> {
    entry: &'t Entry,
    context: Context,
    counts: [usize; 2],
}

pub(crate) fn declare<'t>(reader: &mut Reader<'t>, scenes: Option<&'t Node>) {
    reader.scenes = reader.named(scenes);
    for scene in reader.scenes.clone() {
        if reader.activities.iter().any(|activity| activity.key == scene.key) {
            reader.fail(scene.place, format!("`{}` is already the name of an activity", scene.key));
        }
    }
}

pub(crate) fn read(reader: &mut Reader, matchmaker: Option<&Node>) {
    let every = matchmaker.and_then(|node| reader.table(node, "matchmaker").get("every"));
    let every = every.and_then(|every| reader.number(every, Dims::TIME, [0.03, 86_400.0]));
    reader.rules.scan_every = Tick(0).after(every.unwrap_or(USUAL_SCAN)).0;
    for entry in reader.scenes.clone() {
        let table = reader.table(&entry.node, "scene");
        let roles = reader.required(table, "roles");
        let parts: Vec<_> =
            reader.named(roles).into_iter().map(|role| read_part(reader, role)).collect();
        let members = parts.iter().map(|part| part.counts[1]).sum::<usize>();
        if let Some(roles) = roles.filter(|_| !(1..=MOST_MEMBERS).contains(&members)) {
            reader.fail(roles.place, format!("a scene has 1 to {MOST_MEMBERS} members"));
        } else if parts.first().is_some_and(|lead| lead.counts[0] == 0) {
            reader.fail(
                parts[0].entry.place,
                "the first role leads the scene, so it needs at least 1 member",
            );
        } else if !parts.is_empty() {
            let plan = scene(reader, entry, table, &parts);
            reader.rules.scenes.push(plan);
        }
    }
}

/// A role is a table, or just the name of its kind.
fn read_part<'t>(reader: &mut Reader<'t>, entry: &'t Entry) -> RoleHead<'t> {
    let table = entry.node.is_table().then(|| reader.table(&entry.node, "role"));
    let kind = table.map_or(Some(&entry.node), |table| reader.required(table, "kind"));
    let counts = entry.node.get("count").and_then(|count| {
        let ends = if count.items().len() == 1 { [count; 2] } else { reader.pair(count)? };
        let [least, most] = ends.map(|end| reader.whole(end, [0.0, MOST_MEMBERS as f64]));
        if least? > most? || most == Some(0) {
            reader.fail(count.place, "expected a count, or `[least, most]`, of at least 1");
        }
        Some([least?, most?])
    });
    RoleHead { entry, context: reader.context_for(kind), counts: counts.unwrap_or([1, 1]) }
}

/// The names that a scene gives its members.
fn cast_context(parts: &[RoleHead]) -> Context {
    let everyone = parts.iter().fold(KindSet::EMPTY, |kinds, part| kinds | part.context.me);
    let mut context =
        Context { lenient: parts.iter().any(|part| part.context.lenient), ..Context::of(everyone) }
            .with("clock", Expr::Global(Global::Clock), Type::TIME)
            .with("slot", Expr::Global(Global::Slot), Type::PLAIN)
            .with("partner", Expr::Global(Global::Partner), Type::Being(everyone));
    context.bind("members", Meaning::Group(Group::Cast(None)), Type::Being(everyone));
    for (part, index) in parts.iter().zip(0..) {
        let meaning = if part.counts[1] == 1 {
            Meaning::Value(Expr::Role(index))
        } else {
            Meaning::Group(Group::Cast(Some(index)))
        };
        context.bind(&part.entry.key, meaning, Type::Being(part.context.me));
    }
    context.bindings.iter_mut().for_each(|binding| binding.of_scene = true);
    context
}

fn scene(reader: &mut Reader, entry: &Entry, table: Table, parts: &[RoleHead]) -> ScenePlan {
    let invited = table.get("cast").and_then(|cast| reader.word(cast, "way of casting", "casting"))
        == Some("invited");
    let barred: &[&str] = if invited { &["chance", "scan_chance", "most"] } else { &["refusal"] };
    let accepts =
        parts.iter().filter(|_| !invited).filter_map(|part| part.entry.node.get("accept"));
    for node in
        barred.iter().filter_map(|key| table.get(key)).chain(accepts).filter(|node| !node.is_off())
    {
        let cast = if invited { "assigned" } else { "invited" };
        reader.fail(node.place, format!("this belongs to a scene with `cast = \"{cast}\"`"));
    }
    let given = |key| table.get(key).filter(|node| !node.is_off());

    let casting = cast_context(parts);
    let led = |context: &Context| Context { me: parts[0].context.me, ..context.clone() };
    let (mut running, mut shared) = (casting.clone(), Vec::new());
    for entry in reader.named(table.get("let")) {
        let value = reader.defining(&entry.node, &led(&running));
        running
            .bind(&entry.key, Meaning::Value(Expr::Shared(shared.len() as u16)), value.of)
            .of_scene = true;
        shared.push(value.expr);
    }
    let apart = given("apart").and_then(|apart| {
        let ends = if apart.items().len() == 1 {
            [None, Some(apart)]
        } else {
            reader.pair(apart)?.map(Some)
        };
        reader.usage.searched.push(casting.me);
        Some(ends.map(|end| {
            end.map_or(Expr::constant(0.0), |end| {
                reader.measure(end, &parts[0].context, Dims::LENGTH, POSITIVE)
            })
        }))
    });
    if apart.is_none() {
        reader.usage.searched_outward.push(casting.me);
    }
    let symbol = reader.symbol(&entry.key);
    reader.usage.emitted.push(symbol);
    let refuser = Context { lenient: true, ..Context::of(casting.me) }.with(
        "other",
        Expr::Local(OTHER),
        Type::Being(casting.me),
    );
    ScenePlan {
        symbol,
        invited,
        roles: parts
            .iter()
            .map(|part| read_role(reader, part, (&entry.key, table), &casting, &running))
            .collect(),
        apart,
        scan_chance: given("scan_chance").map(|chance| reader.chance(chance, &Context::default())),
        chance: given("chance").map(|chance| reader.chance(chance, &led(&casting))),
        most: given("most").and_then(|most| reader.whole(most, [1.0, 1e6])).unwrap_or(usize::MAX),
        shared,
        lasts: given("lasts")
            .map(|lasts| reader.measure(lasts, &led(&running), Dims::TIME, POSITIVE)),
        cooldown: given("cooldown").map_or(Expr::constant(0.0), |node| {
            reader.measure(node, &running, Dims::TIME, POSITIVE)
        }),
        template: templates::read_telling(
            reader,
            given("tell"),
            table.get("quiet"),
            &led(&running),
        ),
        refusal: templates::read_telling(reader, given("refusal"), None, &refuser),
    }
}

fn read_role(
    reader: &mut Reader,
    part: &RoleHead,
    (name, scene): (&str, Table),
    casting: &Context,
    running: &Context,
) -> Role {
    let (role, kinds) = (&part.entry.node, part.context.me);
    let own = |context: &Context| Context { me: kinds, ..context.clone() };
    let mut asked = |key| {
        role.get(key)
            .filter(|node| key == "accept" || !node.is_off())
            .map(|node| reader.condition(node, &own(casting)))
    };
    let (condition, accept) = (asked("where"), asked("accept"));

    let table = format!("scenes.{name}.roles.{}", part.entry.key);
    let mut script = Script::new(reader, &own(running), Owner::Role, 0).of_table(table);
    let mut steps = Vec::new();
    if let Some(mark) = role.get("mark") {
        let (point, slot) =
            (script.formula(mark, &Type::POINT), script.fixed_local("mark", Type::POINT, mark));
        steps.push(Step::InstantStep(InstantStep::Set(
            liveling_sim::mind::Assignable::Local(slot),
            point,
        )));
    }
    let written = role.get("steps").or(scene.get("steps"));
    if written.is_none() {
        script.reader.fail(part.entry.place, "this role needs `steps`, of its own or the scene's");
    }
    steps.extend(script.opening(scene));
    steps.push(script.block(written));
    let steps = script.sequence(steps);
    let program = script.finish(steps, role.get("cleanup").or(scene.get("cleanup")));
    let during_cooldown = reader.switch(role.get("during_cooldown"));
    Role {
        kinds,
        least: part.counts[0],
        most: part.counts[1],
        condition,
        accept,
        during_cooldown,
        program,
    }
}
