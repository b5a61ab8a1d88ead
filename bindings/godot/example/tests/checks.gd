extends SceneTree
## Runs each method whose name starts with `test_`, and ends with the number of checks that failed.

var failures: int = 0
var game: Node3D
var world: LivelingWorld


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	for method: Dictionary in get_method_list():
		var test: String = method.name
		if test.begins_with("test_"):
			var has_ended: Variant = await call(test)
			# An error in a script ends its function, which then gives nothing.
			check(is_same(has_ended, true), test + " ran to its end")
			print(test)
			await process_frame
			if is_instance_valid(game):
				game.free()
	quit(mini(failures, 1))


func check(holds: bool, what: Variant) -> void:
	if not holds:
		failures += 1
		printerr("FAILED: ", what)


## `prepare` is given the scene before it starts.
func start(prepare: Callable = Callable()) -> void:
	game = (load("res://courtyard.tscn") as PackedScene).instantiate()
	world = game.get_node("LivelingWorld")
	world.records = true
	if prepare:
		prepare.call()
	root.add_child(game)
	await process_frame
	await process_frame


func until(what: String, holds: Callable, seconds: int = 120) -> void:
	for _frame: int in 60 * seconds:
		if holds.call():
			return
		await process_frame
	check(false, "never: " + what)


func walk_to_the_stall_and_steal() -> void:
	var player: Node3D = game.get_node("Player")
	Input.action_press(&"ui_up")
	await until("the player is at the stall", func() -> bool: return player.position.z < 2.4)
	Input.action_release(&"ui_up")
	var character: LivelingCharacter = player.get_node("LivelingCharacter")
	check(not character.act("steal").has("error"), "it steals")


func write(path: String, bytes: PackedByteArray) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
