//! The heath: what its creatures remember, and what they do about it.

use crate::harness::{Folder, shipped};
use crate::observer::{Happening, Observer, distance, times};
use liveling::{Argument, Id, Input, Options, Tie, World};
use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

const TRAITS: [&str; 4] = ["boldness", "energy", "sociability", "playfulness"];
const SCENES: [&str; 3] = ["greet", "dance", "tag"];
const MINUTES: u64 = 20;

/// One run of the whole heath, which several tests read.
struct Long {
    world: World,
    events: Vec<Happening>,
    born: HashMap<Id, [f64; 4]>,
    /// The most that anyone's mood moved in a second.
    swing: f64,
}

fn traits(world: &World) -> HashMap<Id, [f64; 4]> {
    world
        .beings()
        .map(|being| (being.id(), TRAITS.map(|name| being.number(name).unwrap())))
        .collect()
}

static LONG: LazyLock<Long> = LazyLock::new(|| {
    let mut world = shipped("heath", 41, 1);
    let moods = |world: &World| {
        world.beings().map(|being| being.number("mood").unwrap()).collect::<Vec<_>>()
    };
    let (born, mut events, mut swing) = (traits(&world), Vec::new(), 0f64);
    for _ in 0..MINUTES * 60 {
        let before = moods(&world);
        events.extend(world.run(1.0));
        swing = before
            .iter()
            .zip(moods(&world))
            .fold(swing, |most, (was, is)| most.max((is - was).abs()));
        for being in world.beings() {
            let agrees = |id| world.get(id).unwrap().scene().eq(being.scene());
            assert!(
                being.scene().all(agrees),
                "{} is in a scene that another is not",
                being.name()
            );
        }
    }
    Long { world, events, born, swing }
});

fn called<'a>(events: &'a [Happening], name: &'a str) -> impl Iterator<Item = &'a Happening> {
    events.iter().filter(move |event| event.name == name)
}

fn tie(world: &World, name: &str, toward: &str) -> Option<Tie> {
    world
        .explain(world.named(name).id())
        .unwrap()
        .bonds
        .into_iter()
        .find(|tie| tie.toward.name == toward)
}

fn grudge(world: &World, name: &str, toward: &str) -> f64 {
    tie(world, name, toward)
        .map_or(0.0, |tie| tie.fields.iter().find(|field| field.0 == "grudge").unwrap().1)
}

/// One pond and one den, with a pebble on its doorstep at (11.4, 0), and only the creatures given.
/// Those with `mind = false` stand where they are put.
fn stage(cast: &str) -> World {
    let text = format!(
        r#"
        extends = "heath"
        [kinds]
        pond = {{ count = 1 }}
        den = {{ count = 1, at = [13, 0] }}
        pebble = {{ count = 1, at = [11.4, 0], fields.den = "first(dens)" }}
        butterfly.count = 0
        crab.count = 0
        pip.count = 0
        wisp.count = 0
        mumble.count = 0
        {cast}"#
    );
    World::spawn(liveling::load_text("stage", &text).unwrap(), Options::default()).unwrap()
}

const THIEF: &str = r#"
    [cast.sly]
    kind = "pip"
    at = [10, 2]
    mind = false
    [on.raid]
    who = "sly"
    event = "created"
    steps = [{ wait = "3 s" }, { do = "steal", target = "first(pebbles)" }]
"#;

#[test]
fn a_crab_knows_who_robbed_it_and_takes_the_pebble_back() {
    let Long { events, .. } = &*LONG;
    let robbed = |reclaim: &&Happening| {
        let pair = [reclaim.who[1], reclaim.who[0]];
        called(events, "theft").any(|theft| theft.who == pair && theft.time < reclaim.time)
    };
    assert!(called(events, "reclaim").filter(robbed).count() >= 10);
}

#[test]
fn a_seen_theft_leaves_a_grudge_that_heals_and_an_unseen_one_leaves_no_suspect() {
    let crab = |facing| {
        format!(
            "{THIEF}\n[cast.nip]\nkind = 'crab'\nmind = false\nat = [8.5, -1]\nfacing = [{facing}, 0]"
        )
    };
    let mut world = stage(&crab(1));
    assert!(times(&world.run(30.0), "loss").is_empty());
    assert!(grudge(&world, "nip", "sly") > 0.8 && world.number("nip", "mood") < -0.1);
    world.run(2.0 * 3600.0);
    assert_eq!(grudge(&world, "nip", "sly"), 0.0);

    let mut world = stage(&crab(-1));
    assert_eq!(times(&world.run(30.0), "loss").len(), 1);
    assert!(tie(&world, "nip", "sly").is_none() && world.number("nip", "mood") < -0.1);
}

#[test]
fn a_crab_guards_sooner_against_a_known_thief() {
    let mut world = stage(
        r#"
        [cast]
        nip = { kind = "crab", at = [11, 0], sight.angle = "360 deg", top_speed = "0.001 m/s" }
        sly = { kind = "pip", at = [6.5, 1], mind = false }
        meek = { kind = "pip", at = [6.5, -1], mind = false }
        [on.knows]
        who = "nip"
        event = "created"
        steps = [{ remember = "theft", about = "sly" }]
        "#,
    );
    let events = world.run(30.0);
    let warned: HashSet<_> = called(&events, "guard").map(|guard| guard.who[1]).collect();
    assert_eq!(warned, HashSet::from([world.named("sly").id()]));
}

#[test]
fn a_thirsty_crab_that_is_being_robbed_weighs_the_two() {
    let mut world = stage(&format!(
        "{THIEF}\n[cast.nip]\nkind = 'crab'\nat = [5, 0]\nfacing = [1, 0]\nfields.thirst = 1\n\
         top_speed = '0.001 m/s'\nsight.angle = '360 deg'"
    ));
    while world.named("sly").holding().is_none() {
        world.step();
        assert!(world.time() < 20.0);
    }
    world.step();
    let candidates = world.explain(world.named("nip").id()).unwrap().candidates;
    let [pursue, drink] =
        ["pursue", "drink"].map(|name| candidates.iter().find(|c| c.activity == name).unwrap());
    assert!(pursue.score.unwrap() > drink.score.unwrap() && drink.score.unwrap() > 1.0);
    assert_eq!(pursue.memories[0].text, "sly stole from nip.");
}

#[test]
fn a_creature_shuns_a_thief_that_it_has_only_heard_of() {
    let outcome = |tells: bool| {
        let mut world = stage(&format!(
            r#"{THIEF}
            [cast]
            witness = {{ kind = "wisp", at = [7, 0], facing = [1, 0], mind = false }}
            stranger = {{ kind = "mumble", at = [-40, 0] }}
            [on.tells]
            who = "witness"
            event = "created"
            steps = [
                {{ wait = "20 s" }},
                {{ gossip = "stranger", if = {tells} }},
                {{ repeat = {{ put = "sly", at = "stranger.position + [2 m, 0 m]" }} }},
            ]"#
        ));
        (times(&world.run(60.0), "shun").len(), tie(&world, "stranger", "sly"))
    };
    let (shuns, tie) = outcome(true);
    assert!(shuns > 0);
    assert_eq!(tie.unwrap().memories[0].tellers[0].name, "witness");
    assert_eq!(outcome(false).0, 0);
}

#[test]
fn a_reputation_reaches_creatures_far_from_the_thief() {
    let Long { world, .. } = &*LONG;
    let far_hearsay = |being: &liveling::Being| {
        let memories =
            world.explain(being.id()).unwrap().bonds.into_iter().flat_map(|tie| tie.memories);
        let thieves = memories.filter(|memory| memory.kind == "theft" && memory.tellers.len() > 1);
        let mut thieves = thieves.filter_map(|memory| world.get(memory.about.id?));
        thieves.any(|thief| distance(thief.position(), being.position()) > 40.0)
    };
    let reached = world.beings().filter(far_hearsay).count();
    assert!(reached >= 10, "{reached}");
}

#[test]
fn friends_seek_each_other() {
    let mut met = HashSet::new();
    let mut visits = 0;
    for event in &LONG.events {
        if SCENES.contains(&event.name.as_str()) {
            met.extend(
                event.who.iter().flat_map(|&one| event.who.iter().map(move |&other| (one, other))),
            );
        } else if event.name == "visit" {
            assert!(met.contains(&(event.who[0], event.who[1])), "{}", event.text);
            visits += 1;
        }
    }
    assert!(visits > 200, "{visits}");
}

#[test]
fn every_scene_and_refusal_follows_an_invitation() {
    let mut invited = HashMap::new();
    for event in &LONG.events {
        match event.name.as_str() {
            "invite" => _ = invited.insert((event.who[0], event.who[1]), event.time),
            "refuse" => assert!(event.time - invited[&(event.who[1], event.who[0])] < 2.0),
            name if SCENES.contains(&name) => {
                assert!(event.time - invited[&(event.who[0], event.who[1])] < 2.0)
            }
            _ => {}
        }
    }
    for name in SCENES.into_iter().chain(["refuse", "gossip", "make_up"]) {
        assert!(called(&LONG.events, name).count() >= 5, "{name}");
    }
}

#[test]
fn a_grudge_gets_an_invitation_refused_and_that_stings() {
    let outcome = |memory: &str| {
        let mut world = stage(&format!(
            r#"
            [cast]
            host = {{ kind = "wisp", at = [-20, 0], mind = false }}
            guest = {{ kind = "wisp", at = [-20, 1], mind = false }}
            [on]
            feels = {{ who = "guest", event = "created", steps = [{{ remember = "{memory}", about = "host" }}] }}
            asks = {{ who = "host", event = "created", steps = [{{ do = "approach", target = "guest" }}] }}"#
        ));
        let events = world.run(15.0);
        (
            times(&events, "greet").len(),
            times(&events, "refuse").len(),
            world.number("host", "mood").signum(),
        )
    };
    assert_eq!([outcome("good_time"), outcome("theft")], [(1, 0, 1.0), (0, 1, -1.0)]);
}

#[test]
fn temperament_moves_within_bounds_and_mood_never_swings() {
    let Long { world, born, swing, .. } = &*LONG;
    let now = traits(world);
    for (index, name) in TRAITS.iter().enumerate() {
        let moves: Vec<_> = born.iter().map(|(id, born)| now[id][index] - born[index]).collect();
        assert!(moves.iter().all(|moved| moved.abs() <= 0.2 + 1e-9), "{name}");
        for way in [1.0, -1.0] {
            assert!(moves.iter().filter(|&moved| moved * way > 0.01).count() >= 5, "{name} {way}");
        }
    }
    assert!((0.01..0.14).contains(swing), "{swing}");
}

#[test]
fn standing_firm_emboldens_and_being_frightened_makes_timid() {
    for (boldness, way) in [(0.9, 1.0), (0.1, -1.0)] {
        let mut world = stage(&format!(
            r#"
            [cast]
            nip = {{ kind = "crab", mind = false }}
            pat = {{ kind = "mumble", mind = false, fields.boldness = {boldness} }}
            [on]
            bullies = {{ who = "nip", every = "5 s", steps = [{{ emit = "threat", about = "pat" }}] }}"#
        ));
        world.run(60.0);
        assert!((world.number("pat", "boldness") - boldness) * way > 0.05);
    }
}

#[test]
fn creatures_meet_about_as_often_as_in_the_meadow() {
    // For each creature, over the last ten minutes, by when friendships have formed.
    let meetings = |events: &[Happening], beings: usize| {
        let scenes = events.iter().filter(|event| SCENES.contains(&event.name.as_str()));
        let late = scenes.filter(|scene| scene.time >= (MINUTES - 10) as f64 * 60.0);
        late.map(|scene| scene.who.len()).sum::<usize>() as f64 / beings as f64
    };
    let meadow = meetings(&shipped("meadow", 41, 4).run(MINUTES as f64 * 60.0), 96);
    let heath = meetings(&LONG.events, 200);
    assert!(heath > 0.85 * meadow, "{heath} against {meadow}");
}

#[test]
fn what_each_creature_does_and_holds_does_not_grow_with_the_world() {
    let for_each = |scale: u32| {
        let mut world = shipped("heath", 5, scale);
        let events = world.run(60.0).len();
        [events, world.snapshot().len()].map(|total| total as f64 / world.being_count() as f64)
    };
    for (small, large) in for_each(1).into_iter().zip(for_each(6)) {
        assert!((large / small - 1.0).abs() < 0.15, "{small} against {large}");
    }
    let world = &LONG.world;
    assert_eq!(
        world.beings().map(|being| world.explain(being.id()).unwrap().bonds.len()).max(),
        Some(6)
    );
}

#[test]
fn the_visitor_is_remembered_for_food_and_for_shooing() {
    let mut world = stage(
        "[cast]\nfed = { kind = 'mumble', at = [-20, 0] }\nshooed = { kind = 'wisp', at = [30, 30], mind = false }",
    );
    let mut act = |action: &str, argument: &str, name: &str| {
        let id = Argument::Number(world.named(name).id().number() as f64);
        world.send(&Input::new("a", action).with(argument, id)).unwrap();
        let names: Vec<_> = world.run(8.0).into_iter().map(|event| event.name).collect();
        (names, tie(&world, name, "the visitor").unwrap().memories[0].kind.clone())
    };
    let (events, memory) = act("offer_food", "to", "fed");
    assert!(events.contains(&"eat".into()) && memory == "kindness");
    let (events, memory) = act("shoo", "whom", "shooed");
    assert!(events.contains(&"bolt".into()) && memory == "fright");
    world
        .send(&Input::new("a", "drop_pebble").with("at", Argument::Vector(vec![20.0, 0.0, 20.0])))
        .unwrap();
    world.step();
    assert!(world.all().any(|thing| thing.kind() == "pebble"
        && distance(thing.position(), [20.0, thing.position()[1], 20.0]) < 0.01));
}

#[test]
fn why_shows_the_choice_that_led_to_what_a_creature_is_doing() {
    let mut world = shipped("heath", 3, 1);
    world.run(40.0);
    let being = world.beings().find(|being| being.activity() == Some("approach")).unwrap();
    let (folder, command) =
        (Folder::new(), format!("why heath {} --at 40s --seed 3", being.name().to_uppercase()));
    let answer = folder.json(&format!("{command} --json"));
    let candidates = answer["choice"]["candidates"].as_array().unwrap();
    let chosen: Vec<_> =
        candidates.iter().filter(|candidate| candidate["chosen"] == true).collect();
    assert_eq!(
        (chosen.len(), &chosen[0]["activity"], &chosen[0]["target"]),
        (1, &"approach".into(), &answer["now"]["target"])
    );
    let terms = chosen[0]["terms"].as_array().unwrap().iter().map(|term| term[1].as_f64().unwrap());
    assert!((terms.sum::<f64>() - chosen[0]["score"].as_f64().unwrap()).abs() < 1e-9);

    let text = folder.succeeds(&command);
    assert!(text.contains("> approach → ") && text.contains("`holding` does not hold"), "{text}");
    assert!(folder.refuses("why heath Nobody --at 1s").contains("nobody is called `Nobody`"));
}
