//! A living world under random edits, undos, restarts and clock changes.

use crate::harness::load;
use crate::observer::Observer;
use liveling_engine::{Argument, Id, Input, Moment, Options, Rules, World};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Each edit replaces the first text with the second, and is undone by being made again.
const EDITS: [(&str, &str); 14] = [
    ("title = 'Farm'", "title = 'The farm'"),
    ("count = 4", "count = 2"),
    ("[kinds.goat]\ncount = 2\nfields.beard = 'roll(1, 9)'", ""),
    ("fields.weight = 'roll(1 kg, 3 kg)'", ""),
    ("fields.nerve = 'roll(0, 1)'", "fields.nerve = 'roll(1 m, 2 m)'"),
    ("value = 0, range = [0, 1000] }", "value = 0, range = [0, 2] }"),
    ("bustle = { value = 0.5, range = [0, 1] }", "hustle = { value = 0.5, range = [0, 1] }"),
    ("bonds = 6", "bonds = 1"),
    ("memories = 6", "memories = 1"),
    ("fields.trust.range = [-1, 1]", ""),
    ("{ emit = 'laid' },", "{ emit = 'laid' }, { emit = 'cackle' },"),
    ("{ emit = 'hatched' }", "{ wait = '0 s' }, { emit = 'hatched' }"),
    ("[on.hatching]", "[on.incubation]"),
    ("{ wait = '1 s' }]", "{ wait = '2 s' }]"),
];

const FARM: &str = "title = 'Farm'
ground.radius = '9 m'
[dials]
bustle = { value = 0.5, range = [0, 1] }
[bonds]
fields.liking.range = [-1, 1]
fields.trust.range = [-1, 1]
[memories.met]
fades = '100000 h'
tell = 'Met {about}.'
[kinds.goat]\ncount = 2\nfields.beard = 'roll(1, 9)'
[kinds.hen]
count = 4
bonds = 6
memories = 6
mind.ladder = ['greet']
fields.weight = 'roll(1 kg, 3 kg)'
fields.nerve = 'roll(0, 1)'
fields.greetings = { value = 0, range = [0, 1000] }
fields.motto.type = 'text'
[kinds.egg]
thing = true
fields.speckles = 'roll(0, 9)'
[activities.greet]
target = 'one_of(hens)'
steps = [{ add = 1, to = 'greetings' }, { add = 0.01, to = 'bond(target).liking' },
    { remember = 'met', about = 'target' }, { wait = '1 s' }]
[on.hatching]
who = 'eggs'
event = 'created'
steps = [{ emit = 'laid' }, { wait = '6 s' }, { emit = 'hatched' }]
[actions.lay]
steps = [{ spawn = 'egg' }]
[actions.adopt]
takes.words = 'text'
steps = [{ spawn = 'hen', as = 'new' }, { set = 'new.motto', to = 'words' }]
";

#[derive(Clone, Debug)]
enum Happening {
    Act(&'static str),
    Live(u8),
    Edit(usize),
    EditAndUndo(usize),
    /// With an edit made while it was not running, or with none.
    Restart(Option<usize>),
    /// By so many seconds.
    Clock(i64),
}

fn happening() -> impl Strategy<Value = Happening> {
    let edit = || 0..EDITS.len();
    prop_oneof![
        3 => prop::sample::select(&["lay", "adopt"][..]).prop_map(Happening::Act),
        3 => (1..4_u8).prop_map(Happening::Live),
        3 => edit().prop_map(Happening::Edit),
        2 => edit().prop_map(Happening::EditAndUndo),
        2 => prop::option::of(edit()).prop_map(Happening::Restart),
        1 => (-400_000_000..400_000_000_i64).prop_map(Happening::Clock),
    ]
}

fn rules(made: &BTreeSet<usize>) -> Arc<Rules> {
    let edit = |text: String, &at: &usize| {
        assert!(text.contains(EDITS[at].0));
        text.replace(EDITS[at].0, EDITS[at].1)
    };
    load(&made.iter().fold(FARM.into(), edit)).unwrap()
}

fn toggled(made: &BTreeSet<usize>, edit: usize) -> BTreeSet<usize> {
    made ^ &BTreeSet::from([edit])
}

/// Each fact is keyed by whose it is and what, and has the words of which a loss must name one.
type Facts = BTreeMap<(Id, String), (String, Vec<String>)>;

/// All that the inhabitants have.
fn facts(world: &World) -> Facts {
    let mut facts = BTreeMap::new();
    for being in world.all() {
        let kind = format!("`{}`", being.kind());
        let mut note = |what: String, value: String, words: &str| {
            let words = words.split('|').chain([&*kind]).map(String::from).collect();
            facts.insert((being.id(), what), (value, words));
        };
        note("name".into(), being.name(), &kind);
        for field in being.fields() {
            let value = format!("{:?}", being.value(field).unwrap());
            note(field.into(), value, &format!("`{field}`"));
        }
        for tie in world.explain(being.id()).map(|it| it.bonds).unwrap_or_default() {
            let toward = tie.toward.id.unwrap();
            for (field, value) in &tie.fields {
                let value = Some(format!("{value:.4}")).filter(|_| *value != 0.0);
                value.into_iter().for_each(|it| note(format!("{field} for {toward}"), it, "bond"));
            }
            for memory in &tie.memories {
                note(format!("memory of {toward}"), memory.times.to_string(), "memor|bond");
            }
        }
    }
    facts
}

/// What `after` lacks of `before`, and has not listed. A value may give way to one that was `taken`
/// earlier, since that is an undo.
fn unlisted(before: &World, after: &World, taken: &mut Facts) -> Vec<String> {
    let (listed, kept) = (after.migration().unwrap_or_default().join("\n"), facts(after));
    let mut unlisted = Vec::new();
    for (key, fact) in facts(before).into_iter().filter(|(key, fact)| kept.get(key) != Some(fact)) {
        if fact.1.iter().any(|word| listed.contains(word)) {
            taken.insert(key, fact);
        } else if kept.get(&key).is_none_or(|now| taken.get(&key) != Some(now)) {
            unlisted.push(format!("{key:?} was {}, is {:?}", fact.0, kept.get(&key)));
        }
    }
    unlisted
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_is_lost_unless_it_was_listed(
        seed in 0..1000_u64,
        happenings in prop::collection::vec(happening(), 5..25),
    ) {
        let (mut made, mut taken) = (BTreeSet::new(), Facts::new());
        let mut world = World::spawn(rules(&made), Options::default().with_seed(seed)).unwrap();
        world.send(&Input::dial("bustle", Argument::Number(0.9))).unwrap();
        world.run(5.0);
        // When each egg is due to hatch, unless a loss has named its rule.
        let mut due = BTreeMap::new();
        let live = |world: &mut World, due: &mut BTreeMap<Id, f64>, seconds: f64| {
            for event in world.run(seconds) {
                match event.name.as_str() {
                    "laid" => assert_eq!(due.insert(event.who[0], event.time + 6.0), None),
                    "hatched" => if let Some(time) = due.remove(&event.who[0]) {
                        assert!((event.time - time).abs() < 0.1, "at {}, not {time}", event.time);
                    },
                    _ => {}
                }
            }
        };
        for happening in happenings {
            let has_events = matches!(happening, Happening::Clock(_));
            let after = match happening {
                Happening::Act(name) => {
                    let input = Input::new("ann", name);
                    let input = if name == "adopt" { input.with("words", "mine") } else { input };
                    world.send(&input).unwrap();
                    live(&mut world, &mut due, 0.2);
                    continue;
                }
                Happening::Live(seconds) => {
                    live(&mut world, &mut due, seconds.into());
                    continue;
                }
                Happening::Edit(edit) => {
                    made = toggled(&made, edit);
                    world.revise(rules(&made)).unwrap()
                }
                Happening::EditAndUndo(edit) => {
                    let edited = world.revise(rules(&toggled(&made, edit))).unwrap();
                    let undone = edited.revise(rules(&made)).unwrap();
                    let kept = facts(&undone);
                    for (key, fact) in facts(&world) {
                        prop_assert_eq!(kept.get(&key), Some(&fact), "{:?}", key);
                    }
                    world = undone;
                    continue;
                }
                Happening::Restart(edit) => {
                    made = edit.map_or(made.clone(), |edit| toggled(&made, edit));
                    World::restore(rules(&made), &world.snapshot()).unwrap()
                }
                Happening::Clock(error) => {
                    let mut after = World::restore(rules(&made), &world.snapshot()).unwrap();
                    let right = after.moment();
                    for moment in [Moment::new(right.seconds + error, 0), right] {
                        after.send(&Input::clock(moment, true)).unwrap();
                    }
                    after
                }
            };
            prop_assert_eq!(unlisted(&world, &after, &mut taken), [""; 0], "{:?}", after.migration());
            if after.migration().unwrap_or_default().iter().any(|loss| loss.contains("`on.")) {
                due.clear();
            }
            world = after;
            if has_events {
                live(&mut world, &mut due, 0.1);
            }
        }
        live(&mut world, &mut due, 7.0);
        prop_assert_eq!(due, BTreeMap::new(), "eggs that never hatched");
    }
}
