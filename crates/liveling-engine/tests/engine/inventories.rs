//! Inventories, and the steps that move items between them.

use crate::harness::*;
use crate::observer::*;
use liveling_engine::{Input, World};

const SHOP: &str = r#"
kinds.loaf.thing = true
kinds.visitor = { inventory = 2, top_speed = "2 m/s", at = [0, 0], fields.coins = { type = "whole", value = 5 } }
kinds.stall = { thing = true, inventory = 4, fields.coins = 0 }
cast.shop = { kind = "stall", at = [1, 0] }
on.stocks = { who = "stall", event = "created", steps = [{ repeat = { spawn = "loaf", into = "self" }, times = 5 }] }
[actions]
buy.steps = [{ buy = "loaf", from = "shop", price = 2, with = "coins", else = { emit = "no_sale" } }]
steal.steps = [{ take = "loaf", from = "shop", else = { emit = "no_sale" } }]
find.steps = [{ take = "nearest(loafs, where: not it.holder)", into = "self" }]
draw.steps = [{ take = "first(inventory)" }]
give.steps = [{ give = "loaf", to = "shop", else = { emit = "no_sale" } }]
eat.steps = [{ use = "loaf" }, { use = "loaf", else = { emit = "no_sale" } }]
burn.steps = [{ remove = "shop" }]
check.steps = [{ emit = "no_sale", if = "not carries(loaf) or not carries(loaf, of: shop)" }]
"#;

/// Does each action, and gives those that could not be done.
fn refused<'a>(world: &mut World, actions: &[&'a str]) -> Vec<&'a str> {
    world.step();
    let fails = |action: &&str| {
        world.send(&Input::new("ann", action)).unwrap();
        world.run(0.1).iter().any(|it| it.name == "no_sale")
    };
    actions.iter().copied().filter(fails).collect()
}

/// The loaves that Ann has, that the shop has and that lie about; then the coins of the two.
fn tally(world: &World) -> ([usize; 3], [f64; 2]) {
    let [ann, shop] = ["ann", "shop"].map(|name| world.named(name).inventory().count());
    let loose = world.all().filter(|it| it.kind() == "loaf" && it.holder().is_none()).count();
    ([ann, shop, loose], ["ann", "shop"].map(|name| world.number(name, "coins")))
}

#[test]
fn a_sale_happens_whole_or_not_at_all() {
    let mut world = spawn(SHOP);
    assert_eq!(refused(&mut world, &["check", "buy", "check", "steal", "buy"]), ["check", "buy"]);
    assert_eq!(
        tally(&world),
        ([2, 2, 1], [3.0, 2.0]),
        "the fifth loaf had no room, and nor has Ann"
    );
    assert_eq!(refused(&mut world, &["eat", "buy", "buy"]), ["buy"]);
    assert_eq!(tally(&world), ([1, 1, 1], [1.0, 4.0]), "she cannot pay");
}

#[test]
fn a_gift_with_no_room_stays_with_the_giver_and_one_item_is_used_once() {
    let mut world = spawn(SHOP);
    assert_eq!(refused(&mut world, &["find", "give"]), ["give"]);
    assert_eq!(tally(&world).0, [1, 4, 0]);
    assert_eq!(refused(&mut world, &["eat"]), ["eat"]);
    assert_eq!(tally(&world).0, [0, 4, 0]);
}

#[test]
fn items_go_with_their_owner_and_come_out_into_the_hand() {
    let mut world = spawn(SHOP);
    refused(&mut world, &["steal", "steal", "draw"]);
    world.send(&Input::put(world.named("ann").id(), [9.0, 0.0, 9.0])).unwrap();
    world.step();
    let ann = world.named("ann");
    let [held, stowed] =
        [ann.holding(), ann.inventory().next()].map(|id| world.get(id.unwrap()).unwrap());
    assert!(stowed.is_stowed() && !held.is_stowed());
    assert_eq!([held.position(), stowed.position()], [ann.position(); 2]);
}

#[test]
fn what_one_who_is_removed_had_lies_where_it_was() {
    let mut world = spawn(SHOP);
    refused(&mut world, &["burn"]);
    assert_eq!(world.all().filter(|it| it.kind() == "loaf" && it.holder().is_none()).count(), 5);
}

#[test]
fn a_visitor_has_their_items_on_coming_back_also_after_an_edit() {
    let mut world = spawn(SHOP);
    refused(&mut world, &["steal", "steal"]);
    world.send(&Input::new("ann", "leave")).unwrap();
    world.step();
    let restored = World::restore(world.rules().clone(), &world.snapshot()).unwrap();
    assert_eq!(restored.migration(), None);
    let edited =
        World::restore(load(&SHOP.replace("price = 2", "price = 1")).unwrap(), &world.snapshot())
            .unwrap();
    for mut world in [world, restored, edited] {
        refused(&mut world, &["join"]);
        assert_eq!(tally(&world).0, [2, 2, 1]);
    }
}

#[test]
fn an_edit_that_shrinks_an_inventory_loses_no_item() {
    let mut world = spawn(SHOP);
    refused(&mut world, &["join"]);
    let edited =
        world.revise(load(&SHOP.replace("inventory = 4", "inventory = 1")).unwrap()).unwrap();
    assert_eq!(tally(&edited).0, [0, 1, 4]);
}

#[test]
fn one_with_no_inventory_cannot_be_given_anything() {
    assert_mistake(
        &SHOP.replace("to = \"shop\"", "to = \"nearest(loafs)\""),
        "this has no room for items",
    );
}

#[test]
fn a_world_may_have_its_own_field_called_inventory() {
    let world =
        spawn("kinds.clerk = { count = 1, fields.inventory = 7, derive.twice = '2 * inventory' }");
    assert_eq!(world.number("clerk 1", "twice"), 14.0);
}

#[test]
fn one_of_the_cast_is_an_item_by_its_name() {
    let mut world = spawn(&format!(
        r#"cast.prize = {{ kind = "loaf", at = [0, 1] }}
        {SHOP}
        win.steps = [{{ take = "prize", into = "self", else = {{ emit = "no_sale" }} }}]
        boast.steps = [{{ emit = "no_sale", if = "not carries(prize)" }}]
        spoil.steps = [{{ use = "prize" }}]"#
    ));
    assert_eq!(refused(&mut world, &["steal", "boast", "win", "boast"]), ["boast"]);
    assert_eq!(tally(&world).0, [2, 3, 1]);
    assert!(refused(&mut world, &["spoil"]).is_empty());
    assert!(world.all().all(|it| it.name() != "prize"));
    assert_eq!(tally(&world).0[0], 1);
}
