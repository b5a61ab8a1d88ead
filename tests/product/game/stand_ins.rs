//! `[host]`: a game's functions and steps, and what stands in for them.

use super::spawn;
use crate::harness::Folder;
use crate::observer::{Observer, assert_near, times};
use liveling::{Input, Loader, Progress, Report, Type, World};

const POND: &str = r#"
host.functions.depth = { takes.at = "point", gives = "length", stand_in = "at.x / 10" }
host.steps.dive = { takes.down = "length", stand_in = [{ wait = "down / 1 m * 4 s" }, { add = 1, to = "weeds" }] }
kinds.duck = { top_speed = "1 m/s", fields.weeds = 0, derive.deep = "host.depth(self)", mind.ladder = ["feed"] }
cast.ada = { kind = "duck", at = [5, 0] }
activities.feed.steps = [{ host = "dive", with.down = "deep" }, { emit = "surfaced" }, { go = [9, 0] }, { wait = "1 h" }]
"#;

fn game() -> Loader {
    let mut loader = Loader::new();
    loader.declared_function("depth", |it| it.vector("at").map(|[east, ..]| east / 10.0)).unwrap();
    loader.declared_step("dive", |_| Progress::Waiting).unwrap();
    loader
}

#[test]
fn stand_ins_run_where_there_is_no_game_and_its_code_where_there_is() {
    let mut alone = spawn(&Loader::new(), POND);
    assert_near(times(&alone.run(3.0), "surfaced")[0], 2.0, 0.1);
    assert_eq!(alone.number("ada", "weeds"), 1.0);

    let mut loader = Loader::new();
    loader.function("depth", &[("at", Type::Point)], Type::Length, |_| 7.0).unwrap();
    let mut world = spawn(loader.declared_step("dive", |_| Progress::Waiting).unwrap(), POND);
    assert!(times(&world.run(60.0), "surfaced").is_empty());
    let action = world.actions().next().unwrap();
    assert_eq!(action.arguments().iter().collect::<Vec<_>>(), [("down", 7.0.into())]);
    world.send(&Input::finish(action.being(), "dive")).unwrap();
    assert_eq!((times(&world.run(1.0), "surfaced").len(), world.number("ada", "weeds")), (1, 0.0));
}

#[test]
fn every_command_runs_it_and_repeats_or_opens_what_the_game_did() {
    let (folder, mut world) = (Folder::new(), spawn(&game(), POND));
    folder.write("game.toml", POND);
    for command in ["check game.toml", "why game.toml ada --at 1s", "report game.toml --for 5s"] {
        folder.succeeds(command);
    }
    let ada = world.named("ada").id();
    world.start_recording();
    world.report(Report::new(ada, [5.0, 0.0, 0.0])).unwrap();
    world.run(5.0);
    folder.write("diving.liveling", world.snapshot());
    assert_eq!(
        World::restore(liveling::load_text("game", POND).unwrap(), &world.snapshot())
            .unwrap()
            .migration(),
        None
    );
    world.send(&Input::finish(ada, "dive")).unwrap();
    world.run(1.0);
    folder.write("game.jsonl", world.recording());
    assert_eq!(
        folder.json("run game.toml --inputs game.jsonl --for 6s --json")["hash"],
        format!("{:016x}", world.hash())
    );

    let why = |flags: &str| {
        folder.succeeds(&format!("why game.toml ada --snapshot diving.liveling {flags}"))
    };
    assert!(why("").contains("at 0:05.0: feed, standing"), "{}", why(""));
    // With the game gone, its step ends and the engine moves the body.
    assert!(
        why("--at 8s").contains("going to") && !why("--at 20s").contains("going to"),
        "{}",
        why("--at 20s")
    );
    assert!(
        folder
            .refuses("why game.toml ada --snapshot diving.liveling --at 1s")
            .contains("was taken at 0:00:05")
    );
    assert!(
        folder.refuses("why game.toml ada --snapshot game.toml").contains("this is not a snapshot")
    );
}

#[test]
fn a_declaration_that_is_wrong_or_that_the_game_gainsays_is_a_mistake() {
    for (old, new, words) in [
        ("\"point\"", "\"piont\"", "did you mean `point`"),
        (", stand_in = \"at.x / 10\"", "", "this needs `stand_in`"),
        ("at.x / 10", "3 s", "expected a length"),
        ("at.x / 10", "host.depth(at)", "a stand-in reads its arguments"),
        ("at.x / 10", "ada.deep", "a stand-in reads its arguments"),
        ("at.x / 10", "roll(1 m, 2 m)", "a stand-in reads its arguments"),
        (
            "{ add = 1, to = \"weeds\" }",
            "{ host = 'dive', with.down = 0 }",
            "takes none of its steps",
        ),
        ("to = \"weeds\"", "to = \"weed\"", "did you mean `weeds`"),
    ] {
        for loader in [Loader::new(), game()] {
            let mistakes =
                loader.load_text("game", &POND.replace(old, new)).unwrap_err().to_string();
            assert!(mistakes.contains(words), "{mistakes}");
        }
    }
    let mistake = |loader: &mut Loader| loader.load_text("game", POND).unwrap_err().to_string();
    let other =
        mistake(Loader::new().step("dive", &[("down", Type::Time)], |_| Progress::Done).unwrap());
    assert!(other.contains("the game's step is `dive(down: time)`"), "{other}");
    let misspelt = mistake(Loader::new().declared_function("dept", |_| 0.0).unwrap());
    assert!(
        misspelt.contains("there is no `[host.functions.dept]`: did you mean `depth`?"),
        "{misspelt}"
    );
}
