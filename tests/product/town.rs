//! The town with no page. Its seven days are in its `expect.toml`.

use crate::harness::{Folder, shipped};
use crate::observer::{Observer, distance, times};
use liveling::{Input, World};
use std::collections::HashMap;

fn act(world: &mut World, action: &str) {
    world.send(&Input::new("Ann", action)).unwrap();
}

/// In the morning, with Ann at the bread stall.
fn at_the_stall(seed: u64) -> World {
    let mut world = shipped("town", seed, 1);
    world.run(60.0);
    world.send(&Input::new("Ann", "join").with("at", [-6.2, 0.0, 5.5])).unwrap();
    world
}

/// What someone says, once Ann has been put in front of them.
fn greeting_of(world: &mut World, name: &str) -> Vec<String> {
    let (them, ann) = (world.named(name), world.visitor("Ann").unwrap());
    let (id, [x, y, z], [east, _, south]) = (them.id(), them.position(), them.heading());
    world.send(&Input::put(ann, [x + 0.7 * east, y, z + 0.7 * south])).unwrap();
    act(world, "talk");
    world
        .run(12.0)
        .into_iter()
        .filter(|it| it.who.starts_with(&[id, ann]) && it.text.contains('“'))
        .map(|it| it.text)
        .collect()
}

#[test]
fn its_first_morning_goes_well() {
    Folder::new().succeeds("test town a_morning_goes_well --seed 40 --seeds 2");
}

#[test]
fn a_day_after_a_theft_and_a_restart_a_witness_still_holds_it_against_the_player() {
    let mut world = at_the_stall(3);
    act(&mut world, "steal");
    assert_eq!(times(&world.run(120.0), "arrest").len(), 1);
    act(&mut world, "leave");
    // Under other rules, so that it is the record that is read.
    let rules =
        liveling::load_text("town", "extends = 'town'\ndials.rascal.value = false").unwrap();
    let mut world = World::restore(rules, &world.snapshot()).unwrap();
    world.send(&Input::skip(22.0 * 3600.0)).unwrap();
    world.run(10.0);
    act(&mut world, "join");
    let said = greeting_of(&mut world, "Pia");
    assert!(["steal", "thief", "what you did"].iter().any(|it| said[0].contains(it)), "{said:?}");
    assert_eq!(times(&world.run(120.0), "arrest").len(), 0);
}

#[test]
fn an_unseen_theft_gives_a_complaint_and_no_arrest() {
    let mut world = at_the_stall(1);
    world.send(&Input::skip(17.0 * 3600.0)).unwrap();
    world.run(5.0);
    act(&mut world, "steal");
    let happenings = world.run(400.0);
    assert_eq!(
        ["alarm", "complain", "arrest"].map(|name| times(&happenings, name).len()),
        [0, 1, 0]
    );
}

#[test]
fn after_a_skip_into_the_night_everyone_is_soon_in_bed() {
    let mut world = shipped("town", 5, 1);
    world.send(&Input::skip(18.0 * 3600.0)).unwrap();
    world.run(15.0);
    for sleeper in world.beings() {
        let bed = sleeper.reference("bed").unwrap();
        assert!(
            sleeper.clip() == Some("go_to_bed")
                && distance(sleeper.position(), bed.position()) < 1.6,
            "{sleeper:?}"
        );
    }
}

#[test]
fn with_the_flour_taken_the_baker_finds_more() {
    let mut world = shipped("town", 2, 1);
    let mut grinders = Vec::new();
    for _ in 0..240 {
        let bin = world.named("the flour bin").inventory().collect::<Vec<_>>();
        bin.into_iter().for_each(|sack| _ = world.send(&Input::remove(sack)).unwrap());
        grinders
            .extend(world.run(1.0).into_iter().filter(|it| it.name == "grind").map(|it| it.who[0]));
    }
    assert!(["Otto", "Hilde"].iter().any(|name| grinders.contains(&world.named(name).id())));
}

#[test]
fn over_a_day_and_a_half_all_gossip_is_of_what_its_speaker_remembers_and_none_is_repeated_within_a_day()
 {
    let (mut world, mut last_said, mut rumours) = (at_the_stall(8), HashMap::new(), 0);
    act(&mut world, "steal");
    for _ in 0..30 * 1800 {
        world.step();
        for (event, speech) in world.events().filter_map(|it| Some((it, it.speech()?))) {
            let (speaker, arguments) =
                (event.who()[0], speech.arguments().collect::<HashMap<_, _>>());
            let before = last_said
                .insert((speaker, speech.text()), event.time())
                .filter(|_| !event.name().starts_with("greet"));
            assert!(before.is_none_or(|then| event.time() - then >= 1200.0), "{speech:?}");
            let Some(about) = arguments.get("about").filter(|_| event.name() == "chat") else {
                continue;
            };
            let bonds = world.explain(speaker).unwrap().bonds;
            let is_it = |memory: &&liveling::Recalled| {
                let teller = memory.tellers.last().map(|it| &it.name);
                memory.about.name == *about
                    && arguments.get("source").is_none_or(|source| teller == Some(source))
            };
            assert!(
                bonds.iter().flat_map(|bond| &bond.memories).any(|it| is_it(&it)),
                "{speech:?}"
            );
            rumours += 1;
        }
    }
    assert!(rumours > 50, "{rumours}");
}

#[test]
fn why_explains_a_plan_a_schedule_and_a_line_and_report_finds_a_line_that_is_never_said() {
    let folder = Folder::new();
    let why = folder.succeeds("why town Otto --at 3s");
    for words in [
        "The schedule `baking` has `stock_stall` from 0",
        "on the way to `stock_stall`",
        "bake (oven), for `has_a_batch`",
    ] {
        assert!(why.contains(words), "{words}\n{why}");
    }
    assert!(folder.succeeds("why town Agnes --at 6min").contains(" it said “"));
    assert!(
        folder
            .succeeds("report town --for 1min")
            .contains("Nobody says `thank.kind`, `thank.thanks`, `thank.hungry`.")
    );
}

#[test]
fn its_lines_export_and_come_back_translated() {
    let folder = Folder::new();
    let count: usize = folder
        .succeeds("export lines town -o town.pot")
        .split(' ')
        .nth(2)
        .unwrap()
        .parse()
        .unwrap();
    folder.succeeds("export lines town -o town.pot");
    let template = folder.read("town.pot");
    assert!(
        count >= 120 && template.contains("msgctxt \"word\"\nmsgid \"the bread stall\""),
        "{template}"
    );
    let entry = "msgid \"Good day, {listener}.\"\nmsgstr \"";
    folder.write("de.po", template.replace(entry, &format!("{entry}Guten Tag, {{listener}}.")));
    folder.write("stadt.toml", "extends = 'town'\ntranslations.de = 'de.po'");
    let mut world =
        World::spawn(liveling::load(folder.path("stadt.toml")).unwrap(), Default::default())
            .unwrap();
    let german = (0..30 * 1200).find_map(|_| {
        world.step();
        world
            .events()
            .filter_map(|it| it.speech())
            .find(|it| it.id() == "greet.day")
            .map(|it| world.translate(it, "de"))
    });
    assert!(german.unwrap().starts_with("Guten Tag, "));
}

#[test]
fn the_inns_upper_floor_is_lifted_off_whoever_is_watched_at_a_table() {
    use liveling_engine::observed;
    use liveling_view::{Control, MeshCache, View};

    let mut world = shipped("town", 1, 1);
    world.run(542.7);
    let is_seated =
        |it: &liveling::Being| it.activity() == Some("carouse") && it.position()[2] < -12.0;
    let drinkers: Vec<_> = world.beings().filter(is_seated).map(|it| it.id()).take(2).collect();
    assert_eq!(drinkers.len(), 2);
    for drinker in drinkers {
        let mut mesh_cache = MeshCache::new(&liveling_looks::Looks);
        let mut world = world.clone();
        let mut view = View::new(observed(&world));
        view.control(observed(&world), Control::Select(Some(drinker.number())));
        let cutaways = (0..60).map(|_| {
            world.step();
            view.follow(observed(&world), 1.0 / 30.0);
            view.frame(observed(&world), &mut mesh_cache).camera.cutaway
        });
        let cutaway = cutaways.collect::<Vec<_>>()[59];
        assert!(
            cutaway.is_some_and(|it| it.radius > 8.0 && it.at[1] < 2.7),
            "{:?}: {cutaway:?}",
            world.get(drinker)
        );
    }
}
