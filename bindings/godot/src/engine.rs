//! One running world, as the add-on's scripts call it.

use crate::bodies::Bodies;
use crate::loading::{self, Outcome, part};
use crate::nodes::{Bound, Nodes};
use crate::variants::{self, id, plain};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use liveling::{Being, FixedStep, Input, LoadError, Options, Refusal, STEPS_PER_SECOND, World};
use serde_json::json;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The engine behind a `LivelingWorld`. Use that node: this class may change in any release.
///
/// A call that can be refused gives `{ value }` or `{ error, kind }`.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct LivelingEngine {
    world: Option<World>,
    clock: FixedStep,
    nodes: Nodes,
    bodies: Bodies,
    checkpoints: BTreeMap<i64, World>,
}

fn answer(outcome: Outcome<Variant>) -> VarDictionary {
    let (mut table, why) = match outcome {
        Ok(value) => return vdict! { "value" => &value },
        Err(why) => (vdict! { "error" => why.to_string().as_str() }, why),
    };
    let other = if why.is::<LoadError>() { "mistakes" } else { "invalid" };
    table
        .set("kind", &why.downcast_ref().map_or(other.to_variant(), |it| plain(Refusal::kind(it))));
    table
}

impl LivelingEngine {
    /// A panic may leave the world in any state, so it is stopped.
    fn with_world(
        &mut self,
        work: impl FnOnce(&mut World, &mut Self) -> Outcome<Variant>,
    ) -> VarDictionary {
        let Some(mut world) = self.world.take() else {
            return answer(Err("no world is running".into()));
        };
        match catch_unwind(AssertUnwindSafe(|| work(&mut world, self))) {
            Ok(outcome) => {
                self.world = Some(world);
                answer(outcome)
            }
            Err(_) => answer(Err("the engine has failed, and the world is stopped".into())),
        }
    }

    fn being(&self, number: i64) -> Option<Being<'_>> {
        self.world.as_ref()?.get(id(number))
    }

    fn share(&self, since_tick: f32) -> f32 {
        self.clock.share() + since_tick * STEPS_PER_SECOND as f32
    }

    fn open_world(&mut self, wanted: &VarDictionary) -> Outcome<Variant> {
        let (rules, snapshot) =
            (loading::compile(wanted)?, part::<PackedByteArray>(wanted, "snapshot")?);
        let mut world = match &self.world {
            _ if !snapshot.is_empty() => World::restore(rules, snapshot.as_slice())?,
            Some(running) => running.revise(rules)?,
            None => {
                let mut options = Options::default().with_seed(part::<i64>(wanted, "seed")? as u64);
                options.dials = variants::named(&part(wanted, "dials")?, variants::argument)?;
                World::spawn(rules, options)?
            }
        };
        if part(wanted, "records")? {
            world.start_recording();
        }
        let losses = world
            .migration()
            .unwrap_or_default()
            .iter()
            .map(|it| format!("the world's files have no place for {it}"));
        let warnings = plain(losses.chain(world.warnings()).collect::<Vec<_>>());
        self.world = Some(world);
        self.bodies.view.restart();
        Ok(warnings)
    }
}

#[godot_api]
impl LivelingEngine {
    #[func]
    fn check(wanted: VarDictionary) -> VarDictionary {
        answer(loading::compile(&wanted).map(|_| Variant::nil()))
    }

    #[func]
    fn level_as_glb(scene: VarDictionary) -> VarDictionary {
        answer(
            loading::level(&scene).map(|level| {
                PackedByteArray::from(level.unwrap_or_default().to_glb()).to_variant()
            }),
        )
    }

    /// Starts the world, restores it, or carries it over to edited files. The value is its warnings.
    #[func]
    fn open(&mut self, wanted: VarDictionary) -> VarDictionary {
        answer(self.open_world(&wanted))
    }

    #[func]
    fn is_running(&self) -> bool {
        self.world.is_some()
    }

    #[func]
    fn steps_due(&mut self, seconds: f64) -> u32 {
        self.clock.advance(seconds)
    }

    /// The value is the events, if they are `wanted`, and the game's steps that have begun.
    #[func]
    fn step(&mut self, wanted: bool) -> VarDictionary {
        self.with_world(|world, own| {
            own.nodes.report(world);
            own.clock.step(world);
            let events: Vec<_> =
                world.events().filter(|it| wanted || it.speech().is_some()).collect();
            Ok(plain((events, world.actions().filter(|it| it.is_new()).collect::<Vec<_>>())))
        })
    }

    #[func]
    fn send(&mut self, given: AnyDictionary) -> VarDictionary {
        self.with_world(|world, _| {
            let input: Input = serde_json::from_value(json!(BTreeMap::from_iter(
                variants::named(&given, variants::argument)?
            )))?;
            Ok(plain(world.send(&input)?.id))
        })
    }

    #[func]
    fn field(&mut self, being: i64, name: GString) -> VarDictionary {
        self.with_world(|world, _| {
            Ok(variants::of_argument(world.field(id(being), &name.to_string())?))
        })
    }

    #[func]
    fn read(&mut self, name: GString, beings: PackedInt64Array) -> VarDictionary {
        self.with_world(|world, _| {
            let (field, ids) = (
                world.rules().field(&name.to_string())?,
                Vec::from_iter(beings.as_slice().iter().copied().map(id)),
            );
            let mut values = vec![0.0; field.width().unwrap_or(0) * ids.len()];
            world.read(&field, &ids, &mut values)?;
            Ok(PackedFloat32Array::from(values).to_variant())
        })
    }

    /// Null for one who has gone.
    #[func]
    fn about(&self, number: i64, topic: GString) -> Variant {
        let Some((world, being)) = self.world.as_ref().zip(self.being(number)) else {
            return Variant::nil();
        };
        match topic.to_string().as_str() {
            "intent" => plain(being.intent()),
            "explanation" => plain(world.explain(being.id())),
            "why" => plain(world.explain(being.id()).map(|why| format!("{}: {why}", being.name()))),
            "bonds" => plain(being.bonds()),
            "memories" => plain(being.memories()),
            _ => plain(being),
        }
    }

    #[func]
    fn overall(&self, topic: GString) -> Variant {
        let Some(world) = &self.world else { return Variant::nil() };
        match topic.to_string().as_str() {
            "ids" => world
                .beings()
                .map(|it| it.id().number() as i64)
                .collect::<PackedInt64Array>()
                .to_variant(),
            "actions" => plain(world.actions().collect::<Vec<_>>()),
            "hash" => format!("{:016x}", world.hash()).to_variant(),
            "snapshot" => PackedByteArray::from(world.snapshot()).to_variant(),
            "recording" => world.recording().to_variant(),
            _ => world.time().to_variant(),
        }
    }

    /// By its name, or its key in the cast. -1 if there is none.
    #[func]
    fn find(&self, name: GString) -> i64 {
        let found = self.world.as_ref().and_then(|world| world.find(&name.to_string()));
        found.map_or(-1, |it| it.id().number() as i64)
    }

    #[func]
    fn translate(&self, number: i64, language: GString) -> GString {
        let said = self.world.as_ref().zip(self.being(number).and_then(Being::speech));
        said.map_or(GString::new(), |(world, speech)| {
            (&world.translate(speech, &language.to_string())).into()
        })
    }

    /// Its columns are the velocity that it wants, the heading that it wants, and then its speed and any jump's height.
    #[func]
    fn motion(&self, number: i64) -> Basis {
        let columns = self.being(number).map_or([[0.0; 3]; 3], |it| {
            [
                it.intent().velocity(),
                it.intent().heading(),
                [it.speed(), it.intent().jump().unwrap_or(0.0), 0.0],
            ]
        });
        let [velocity, heading, rest] = columns.map(Vector3::from_array);
        Basis::from_cols(velocity, heading, rest)
    }

    /// The seconds that a copy of the world takes for so many steps, for the benchmark.
    #[func]
    fn time_steps(&self, count: u32) -> f64 {
        let (mut copy, start) = (self.world.clone(), std::time::Instant::now());
        copy.iter_mut().for_each(|world| (0..count).for_each(|_| world.step()));
        start.elapsed().as_secs_f64()
    }

    #[func]
    fn checkpoint(&mut self, slot: i64) {
        self.checkpoints.extend(self.world.clone().map(|world| (slot, world)));
    }

    #[func]
    fn rewind(&mut self, slot: i64) -> VarDictionary {
        self.with_world(|world, own| {
            *world =
                own.checkpoints.get(&slot).ok_or(format!("there is no checkpoint {slot}"))?.clone();
            own.bodies.view.restart();
            Ok(Variant::nil())
        })
    }

    #[func]
    fn bind(
        &mut self,
        being: i64,
        node: Gd<Node3D>,
        is_driven: bool,
        is_turned: bool,
        is_shown: bool,
    ) {
        let scale = node.get_global_basis().get_scale();
        let into_parent =
            node.get_parent_node_3d().map(|it| it.get_global_transform().affine_inverse());
        let into_parent = into_parent.filter(|it| *it != Transform3D::IDENTITY);
        self.nodes.0.insert(
            id(being),
            Bound { node, is_driven, is_turned, is_shown, scale, into_parent, placed: None },
        );
    }

    #[func]
    fn unbind(&mut self, being: i64) {
        self.nodes.0.remove(&id(being));
        self.bodies.forget(id(being));
    }

    #[func]
    fn set_skeleton(
        &mut self,
        being: i64,
        skeleton: Gd<Skeleton3D>,
        placing: Transform3D,
        joints: AnyDictionary,
    ) -> VarDictionary {
        let joints: Vec<_> = joints
            .iter_shared()
            .map(|(joint, bone)| (joint.to_string(), bone.to_string()))
            .collect();
        let joints: Vec<_> =
            joints.iter().map(|(joint, bone)| (joint.as_str(), bone.as_str())).collect();
        answer(
            self.bodies
                .set_skeleton(id(being), skeleton, placing, &joints)
                .map(|()| Variant::nil()),
        )
    }

    /// Gives the ids of the bound beings who have gone.
    #[func]
    fn place(&mut self, since_tick: f32) -> PackedInt64Array {
        let share = self.share(since_tick);
        self.world
            .as_ref()
            .map_or_else(PackedInt64Array::new, |world| self.nodes.place(world, &self.clock, share))
    }

    #[func]
    fn draw(
        &mut self,
        mut parent: Gd<Node>,
        eye: Vector3,
        range: f32,
        since_tick: f32,
    ) -> VarDictionary {
        self.with_world(|world, own| {
            let share = own.share(since_tick);
            own.bodies.draw((world, &own.nodes), &mut parent, (eye, range), share);
            Ok(Variant::nil())
        })
    }
}
