//! Lines, the step `say`, and translations.

use crate::harness::*;
use crate::observer::*;
use liveling_engine::{Input, Options, World};

const LANE: &str = r#"
memories.theft = { separate = true, hearsay = 1 }
kinds.person = { bonds = 4, memories = 4, fields = { cold = true, wet = true } }
[cast]
ada = { kind = "person", at = [0, 0] }
bo = { kind = "person", at = [1, 0] }
cy = { kind = "person", at = [0, 3] }
di = { kind = "person", at = [0, 15] }
[on]
speaks = { who = "ada", event = "prompt", within = "99 m", steps = [{ say = "chat", to = "bo", else = { emit = "silence" } }, { emit = "over" }] }
sees = { who = "ada", event = "steal", within = "99 m", steps = [{ remember = "theft", about = "actor" }] }
[actions]
prompt.steps = []
steal.steps = []
[lines.chat]
again = "1 min"
plain = "Fine day, {listener}."
cold = { say = "It's cold.", when = "cold" }
both = { say = "Cold and wet!", when = "cold and wet" }
never = { say = "Lovely and warm.", when = "not cold and wet and wet" }
heard = { say = "{source} says {about} steals.", recalls = "theft", news = true, when = "cold and cold" }
saw = { say = "I saw {about} steal.", recalls = "theft", news = true, when = "firsthand", answer = "shock" }
[lines.shock]
no = "{about}? No!"
"#;

fn talk(world: &mut World, action: &str) -> Vec<Happening> {
    world.send(&Input::new("Zoë", action)).unwrap();
    world
        .run(8.0)
        .into_iter()
        .filter(|it| ["chat", "shock", "silence", "over"].contains(&&*it.name))
        .collect()
}

#[test]
fn the_most_specific_line_is_said_and_not_soon_again() {
    let mut world = spawn(LANE);
    let said: Vec<_> = (0..9)
        .map(|_| talk(&mut world, "prompt").remove(0))
        .map(|it| if it.name == "chat" { it.text } else { it.name })
        .collect();
    assert_eq!(
        said[..4],
        ["ada: “Cold and wet!”", "ada: “It's cold.”", "ada: “Fine day, bo.”", "silence"]
    );
    assert_eq!(said[8], said[0]);
}

#[test]
fn news_is_true_of_the_speaker_is_answered_in_turn_and_reaches_only_those_who_hear() {
    let mut world = spawn(LANE);
    talk(&mut world, "steal");
    let said = talk(&mut world, "prompt");
    assert_eq!([&said[0].text, &said[1].text], ["ada: “I saw Zoë steal.”", "bo: “Zoë? No!”"]);
    assert!(
        said[1].time > said[0].time + 2.0 && said[2].time > said[1].time + 1.5,
        "each takes its time"
    );
    let tellers = |name| {
        let bonds = world.explain(world.named(name).id()).unwrap().bonds;
        bonds.first().map(|bond| bond.memories[0].tellers[0].name.clone())
    };
    assert_eq!(["bo", "cy", "di"].map(tellers), [Some("ada".into()), Some("ada".into()), None]);
    let reason = world.explain(world.named("ada").id()).unwrap().said.unwrap();
    assert_eq!(
        reason,
        "At 8 s it said “I saw Zoë steal.” (`chat.saw`): it recalled `theft`, which was news, and `firsthand` held. Of 4 lines that fitted, none was more specific."
    );
    world.run(60.0);
    assert_eq!(talk(&mut world, "prompt")[0].text, "ada: “Cold and wet!”", "it is news no longer");
}

const ROUND: &str = r#"
kinds.person = { count = 4, at = "around(centre, 0 m, 1 m)" }
scenes.round = { roles.talker = { kind = "person", count = 4 }, steps = [{ say = "turn" }, { meet = true }] }
lines.turn = { again = "0 s", mine = "It is my turn now." }
"#;

#[test]
fn a_group_takes_turns_and_looks_at_the_speaker() {
    let (mut world, mut speakers) = (spawn(ROUND), Vec::new());
    for _ in 0..240 {
        world.step();
        let speaking: Vec<_> =
            world.beings().filter(|it| it.speech().is_some()).map(|it| it.id()).collect();
        assert!(speaking.len() <= 1);
        for &speaker in &speaking {
            assert!(
                world
                    .beings()
                    .all(|it| it.id() == speaker || it.intent().watches() == Some(speaker))
            );
        }
        speakers.extend(speaking);
    }
    speakers.dedup();
    assert_eq!(speakers, world.beings().map(|it| it.id()).collect::<Vec<_>>());
}

#[test]
fn a_snapshot_goes_on_in_the_middle_of_a_sentence() {
    assert_resumes_at_any_step(ROUND, 150);
}

const HEADER: &str = "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=UTF-8\\n\"\n\n";

fn translated(entries: &str) -> Result<World, String> {
    let rules = load_with(
        &format!("translations.ja = 'ja.po'\n{LANE}"),
        format!("\u{feff}{HEADER}{entries}").replace('\n', "\r\n").as_bytes(),
    );
    Ok(World::spawn(rules.map_err(|it| it.to_string())?, Options::default()).unwrap())
}

#[test]
fn an_event_has_its_line_and_arguments_and_a_translation_changes_no_hash() {
    let entry = "msgctxt \"chat.saw\"\nmsgid \"I saw {about} steal.\"\nmsgstr \"{about}が盗むのを見た。\"\n";
    let mut worlds = [spawn(LANE), translated(entry).unwrap()];
    for world in &mut worlds {
        talk(world, "steal");
        world.send(&Input::new("Zoë", "prompt")).unwrap();
        world.step();
    }
    assert_eq!(worlds[0].hash(), worlds[1].hash());
    assert_eq!(
        World::restore(worlds[1].rules().clone(), &worlds[0].snapshot()).unwrap().migration(),
        None
    );
    let speech = worlds[1].events().find_map(|event| event.speech()).unwrap();
    assert_eq!(
        (speech.id(), speech.arguments().collect()),
        ("chat.saw", vec![("about", "Zoë".to_string())])
    );
    assert_eq!(
        ["ja-JP", "de"].map(|it| worlds[1].translate(speech, it)),
        ["Zoëが盗むのを見た。", "I saw Zoë steal."]
    );

    let wrong = translated(&entry.replace("{about}が", "{abuot}が")).unwrap_err();
    assert!(
        wrong.starts_with("ja.po:5:9: this line has no blank `abuot`: did you mean `about`"),
        "{wrong}"
    );
    let outdated = translated(&entry.replace("I saw", "I watched")).unwrap();
    assert_eq!(
        outdated.warnings().collect::<Vec<_>>(),
        ["ja.po: `chat.saw` is not used, since that line has changed or gone"]
    );
}

#[test]
fn a_damaged_translation_is_read_or_refused_by_name() {
    let entry = "#, c-format\nmsgctxt \"chat.saw\"\nmsgid \"I saw {about} steal.\"\nmsgstr \"\"\n\"{about}が\\n盗む。\"\n";
    let mut refused = 0;
    for (at, letter) in entry.char_indices() {
        let rest = &entry[at + letter.len_utf8()..];
        for damaged in [&entry[..at], &format!("{}{rest}", &entry[..at])] {
            if let Err(why) = translated(damaged) {
                assert!(why.starts_with("ja.po:"), "{why}");
                refused += 1;
            }
        }
    }
    assert!(refused > 0);
    let not_po = load_with(&format!("translations.ja = 'ja.po'\n{LANE}"), b"hello,world\n");
    assert!(not_po.unwrap_err().to_string().contains("this is not a gettext PO file"));
}

#[test]
fn a_line_that_reads_what_is_not_there_is_a_mistake() {
    for (old, new, words) in [
        ("It's cold.", "{about} is cold.", "a line has one if it `recalls` a memory"),
        ("It's cold.", "{source} is cold.", "a line has it if it `recalls` a memory"),
        ("It's cold.", "It's {colde}.", "did you mean `cold`"),
        (", to = \"bo\"", "", "if a `say` of its topic gives `to`"),
        (
            "answer = \"shock\" }\n[lines.shock]\nno = \"{about}? No!\"",
            "answer = 'shock' }",
            "no topic of `[lines]` is called `shock`",
        ),
        ("when = \"cold\"", "news = true", "so it needs `recalls`"),
    ] {
        assert_mistake(&LANE.replace(old, new), words);
    }
}
