//! The garden with no page: what its characters choose, and what the player can do to that.

mod camera;
mod census;

use crate::observer::{Happening, Observer, distance, times};
use census::Census;
use liveling::{Argument, Input, Options, World};

/// The garden, with this laid over it.
fn garden(seed: u64, more: &str) -> World {
    let rules = liveling::load_text("test", &format!("extends = 'garden'\n{more}")).unwrap();
    World::spawn(rules, Options::default().with_seed(seed)).unwrap()
}

/// The same, in which everyone stands still unless a rule sets them off. Ash is at [6, 7].
fn stilled(more: &str) -> World {
    stilled_from(1, more)
}

fn stilled_from(seed: u64, more: &str) -> World {
    let still = "activities.stand = { who = 'characters', facts.idle = true, score = 50, steps = [{ wait = '1 h' }] }
        cast.wings = { kind = 'place', at = [0, -9], offers = ['stand'] }
        cast.ash.at = [6, 7]";
    garden(seed, &format!("{still}\n{more}"))
}

fn liking(world: &World, who: &str, toward: &str) -> Option<f64> {
    let bonds = world.explain(world.named(who).id()).unwrap().bonds;
    let tie = bonds.into_iter().find(|tie| tie.toward.name == toward)?;
    Some(tie.fields.iter().find(|field| field.0 == "liking")?.1)
}

#[test]
fn two_hours_are_varied_and_move_relationships_both_ways() {
    // The garden is not tuned on these.
    for seed in [2027, 2028, 2029] {
        let census = Census::take(&mut garden(seed, ""), 120);
        println!("seed {seed}: {census:.2?}");
        assert!(census.passes(), "seed {seed}: {census:.2?}");
    }
}

#[test]
fn twins_who_differ_only_in_preferences_spend_their_time_differently() {
    let twin = |name: &str, loves: &str, shuns: &str| {
        format!(
            "cast.{name} = {{ kind = 'gardener', like = 'tall_man' }}
            on.{name}_starts = {{ who = '{name}', event = 'created', steps = [
                {{ set = 'bond({loves}).liking', to = 0.8 }}, {{ set = 'bond({shuns}).liking', to = -0.8 }},
            ] }}\n"
        )
    };
    let mut world = garden(1, &(twin("pip", "play", "care") + &twin("tam", "care", "play")));
    let happenings = world.run(900.0);
    let count = |who: &str, names: &[&str]| {
        let id = world.named(who).id();
        happenings.iter().filter(|it| names.contains(&&*it.name) && it.who[0] == id).count()
    };
    let play = ["twirl", "ride_swing", "splash", "toss_ball", "kick_ball"];
    let care = ["smell_flowers", "tend", "pick_apple"];
    let counts =
        [[count("pip", &play), count("tam", &play)], [count("tam", &care), count("pip", &care)]];
    assert!(counts.iter().all(|[keen, loath]| *keen > 3 * loath + 3), "{counts:?}");
}

#[test]
fn a_shove_shocks_one_who_expected_better_and_not_one_who_did_not() {
    for (before, shocked) in [(0.8, true), (-0.5, false)] {
        let mut world = stilled(&format!(
            "cast.bram.at = [9, 7]
            on.fond = {{ who = 'bram', event = 'created', steps = [{{ set = 'bond(ash).liking', to = {before} }}] }}
            on.bullies = {{ who = 'ash', when = 'time > 1 s', steps = [{{ do = 'go_to_shove', target = 'bram' }}] }}"
        ));
        let happenings = world.run(10.0);
        assert_eq!(times(&happenings, "shove").len(), 1);
        assert_eq!(times(&happenings, "recoil").len(), usize::from(shocked));
        let fall = before - liking(&world, "bram", "ash").unwrap();
        assert!(fall > 0.0 && (fall > 0.8) == shocked, "{fall}");
    }
}

#[test]
fn on_the_way_to_something_dull_one_turns_to_the_loved_and_shuns_the_disliked() {
    for (liking, expected) in [(0.8, [true, false]), (0.2, [false, false]), (-0.5, [false, true])] {
        let text = format!(
            "cast.bram.at = [4, -0.5]
            cast.dara.at = [-9, 0]
            cast.edda.at = [-9, 2]
            cast.crake.at = [-9, 8]
            kinds.character.derive.approachable = 'true'
            on.feels = {{ who = 'ash', event = 'created', steps = [{{ set = 'bond(bram).liking', to = {liking} }}] }}
            on.sets_off = {{ who = 'ash', when = 'time > 30 s', steps = [{{ do = 'tend', target = 'marigolds' }}] }}"
        );
        let runs = [1, 2, 3, 4, 5].map(|seed| {
            let mut world = stilled_from(seed, &text);
            // Everyone starts on a cooldown, and turns aside for nobody until that is over.
            let happenings = world.run(41.0);
            let pair = ["ash", "bram"].map(|name| world.named(name).id());
            ["interruption", "shun"]
                .map(|name| happenings.iter().any(|it| it.name == name && it.who == pair))
        });
        // It turns aside with a chance of 85%, and never does what it should not.
        let misses: Vec<_> = runs.iter().filter(|&&it| it != expected).collect();
        assert!(
            misses.is_empty() || liking > 0.5 && misses == [&[false; 2]],
            "at {liking}: {runs:?}"
        );
    }
}

#[test]
fn a_ball_in_the_face_lowers_the_fondness_for_that_ball() {
    for (clumsiness, hit) in [(0, false), (1, true)] {
        let mut world = stilled(&format!(
            "cast.bram = {{ at = [9, 5], derive.clumsiness = '{clumsiness}' }}
            cast.ash.derive.clumsiness = '0'
            scenes.catch.roles.guest.accept = true
            on.fond = {{ who = 'bram', event = 'created', steps = [{{ set = 'bond(ball).liking', to = 0.4 }}] }}
            on.plays = {{ who = 'ash', when = 'time > 1 s', steps = [{{ do = 'ask_to_catch', target = 'bram' }}] }}"
        ));
        let happenings = world.run(25.0);
        assert!(!times(&happenings, "send").is_empty());
        assert_eq!(times(&happenings, "bonk").len(), usize::from(hit));
        let after = liking(&world, "bram", "ball").unwrap();
        assert!(if hit { after < 0.0 } else { after > 0.39 }, "{after}");
    }
}

#[test]
fn spite_is_held_against_one_only_by_those_who_see_it_and_a_noise_needs_no_sight() {
    // Ash tramples the lupins. Bram faces him, Dara faces away, and the hedge keeps both
    // the sight and the noise from Edda.
    let mut world = stilled(
        "cast.bram = { at = [8, 4], facing = 'lupins' }
        cast.dara = { at = [3, 3], facing = [3, -20] }
        cast.edda = { at = [-2.5, 8.5], facing = 'lupins' }
        cast.crake.at = [-10, -8]
        walls.hedge = { around = { centre = [-1.2, 8], size = [0.6, 3] }, height = '2 m', thickness = '0.2 m', opaque = true }
        on.tramples = { who = 'ash', when = 'time > 1 s', steps = [{ do = 'trample', target = 'lupins' }] }
        on.strangers = { who = 'folk', event = 'created', steps = [{ set = 'bond(ash).liking', to = 0.3 }] }
        on.meets_a_loved_one = false
        on.hears.steps = [{ emit = 'heard' }]",
    );
    let happenings = world.run(8.0);
    let minds = ["bram", "dara", "edda"].map(|who| liking(&world, who, "ash").unwrap() < 0.29);
    assert_eq!(minds, [true, false, false]);
    let heard = |who: &&str| {
        happenings.iter().any(|it| it.name == "heard" && it.who[0] == world.named(who).id())
    };
    assert_eq!(["bram", "dara", "edda", "crake"].each_ref().map(heard), [true, true, false, false]);
}

#[test]
fn pointing_walks_the_avatar_or_sends_it_to_a_thing_and_what_it_plants_stays() {
    let point = |x, z| Input::new("player", "point").with("at", Argument::Vector(vec![x, z]));
    let mut world = stilled("");
    world.run(1.0);
    world.send(&point(-6.0, 8.0)).unwrap();
    let arrives = (0..100).any(|_| {
        world.run(0.1);
        distance(world.named("avatar").position(), [-6.0, 0.0, 8.0]) < 0.4
    });
    assert!(arrives);

    world.send(&point(9.0, -5.5)).unwrap();
    assert!(!times(&world.run(3.0), "ride_swing").is_empty());

    let clumps = |world: &World| world.all().filter(|it| it.kind() == "clump").count();
    let before = clumps(&world);
    world.send(&point(-6.5, 5.0)).unwrap();
    world.run(25.0);
    let restored = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
    assert_eq!(clumps(&restored), before + 1);
}

/// How often Bram goes up to the avatar with something kind in the ten minutes after a restart,
/// when the player has done this to him for the ten before.
fn visits_after(action: &str) -> usize {
    let mut world = garden(4, "");
    let [avatar, bram] = ["avatar", "bram"].map(|name| world.named(name).id());
    for _ in 0..30 {
        let whom = Argument::Number(bram.number() as f64);
        world.send(&Input::new("player", action).with("whom", whom)).unwrap();
        world.run(20.0);
    }
    let happenings = World::restore(world.rules().clone(), &world.snapshot()).unwrap().run(600.0);
    let is_kind =
        |event: &&Happening| event.name.starts_with("ask_to") || event.name == "bring_apple";
    happenings.iter().filter(is_kind).filter(|event| event.who == [bram, avatar]).count()
}

#[test]
fn one_that_the_player_was_kind_to_seeks_the_avatar_out_and_one_who_was_shoved_does_not() {
    let visits = ["be_kind", "be_unkind"].map(visits_after);
    assert!(visits[0] >= 4 && visits[1] == 0, "{visits:?}");
}

#[test]
fn when_two_invite_each_other_one_listens() {
    for seed in 1..=4 {
        let mut world = stilled_from(
            seed,
            "cast.bram.at = [10, 7]
            scenes.chat.roles.guest.accept = true
            on.both_ask = { who = ['ash', 'bram'], when = 'time > 1 s', steps = [{ do = 'ask_to_chat', target = 'if(self == ash, bram, ash)' }] }",
        );
        assert_eq!(times(&world.run(8.0), "chat").len(), 1);
    }
}

#[test]
fn sent_to_a_bench_that_stays_full_she_waits_and_is_seen_to_give_up() {
    let mut world = stilled(
        "activities.sit.steps = [{ wait = '1 h' }]
        on.settle = { who = ['ash', 'bram'], when = 'time > 1 s', steps = [{ do = 'sit', target = 'north_bench' }] }",
    );
    world.run(2.0);
    world
        .send(&Input::new("player", "point").with("at", Argument::Vector(vec![0.0, -7.6])))
        .unwrap();
    assert!(!times(&world.run(39.0), "wait_for_turn").is_empty());
    assert!(distance(world.named("avatar").position(), [0.0, 0.0, -7.6]) < 4.5);
    assert!((0..60).any(|_| !times(&world.run(0.1), "give_up").is_empty()));
    world.run(0.5);
    assert_eq!(world.named("avatar").clip(), Some("decline"));
}

/// The first release wrote it after a day, by when nearly everyone loathed everyone.
#[cfg(feature = "save")]
#[test]
fn a_garden_that_has_soured_opens_whole_and_recovers() {
    let folder = crate::harness::Folder::new();
    folder.write("old.save", include_bytes!("soured-format-1.save"));
    let opened = folder.command("run garden --for 0s --save old.save").output().unwrap();
    assert!(String::from_utf8_lossy(&opened.stderr).ends_with("so the world was carried over.\n"));
    folder.succeeds("export snapshot garden --save old.save -o now.liveling");
    let snapshot = std::fs::read(folder.path("now.liveling")).unwrap();
    let mut world = World::restore(liveling::shipped("garden").unwrap(), &snapshot).unwrap();
    let people = ["avatar", "ash", "bram", "dara", "edda", "crake"];
    let hatreds = |world: &World| {
        let pairs = people.iter().flat_map(|who| people.map(|toward| liking(world, who, toward)));
        pairs.filter(|liking| liking.is_some_and(|it| it < -0.5)).count()
    };
    assert!(hatreds(&world) >= 20, "{}", hatreds(&world));
    world.run(3600.0);
    let happenings = world.run(1800.0);
    let count = |names: &[&str]| happenings.iter().filter(|it| names.contains(&&*it.name)).count();
    let (kind, harsh) = (
        count(&["greet", "shake_hands", "chat", "hold_hands", "hug", "dance", "catch"]),
        count(&["shove", "scold", "snub"]),
    );
    assert!(hatreds(&world) <= 6 && kind > harsh, "{} {kind} {harsh}", hatreds(&world));
    assert!(liking(&world, "ash", "dara") > Some(0.4));
}
