extends "checks.gd"
## Runs from the pack of an exported game.


func test_the_world_is_in_the_pack() -> bool:
	await start()
	await until("the townsfolk are there", func() -> bool: return world.time() > 1.0 and world.ids().size() == 8, 5)
	return true
