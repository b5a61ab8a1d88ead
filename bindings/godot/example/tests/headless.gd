extends "checks.gd"
## The add-on in Godot with no window. LIVELING names the command that its history is compared with.

const Level := preload("res://addons/liveling/level.gd")

var folder: String = OS.get_environment("LIVELING_SCRATCH").path_join("courtyard")


func use_a_copy() -> void:
	write(folder.path_join("world.toml"), FileAccess.get_file_as_bytes("res://courtyard/world.toml"))
	write(folder.path_join("more.toml"), PackedByteArray())
	world.folder = folder


func liveling(arguments: PackedStringArray) -> Dictionary:
	var output: Array[String] = []
	OS.execute(OS.get_environment("LIVELING"), arguments + PackedStringArray(["--json"]), output, true)
	var json: Variant = JSON.parse_string(output[0])
	check(json != null, output[0])
	return json


func test_townsfolk_go_round_the_wall_tell_of_a_theft_and_the_command_line_agrees() -> bool:
	await start(use_a_copy)
	var told: Array[String] = []
	world.spoke.connect(func(being: int, speech: Dictionary) -> void: told.append("%s %s" % [speech.text, world.details(being).position.x > 0.0]))
	world.happened.connect(func(event: Dictionary) -> void: told.append(event.event))
	await walk_to_the_stall_and_steal()
	await until("the bell rings", func() -> bool:
		var places: PackedFloat32Array = world.read("position", world.ids())
		for at: int in range(0, places.size(), 3):
			check(absf(places[at]) > 0.4 or places[at + 2] > 3.0, "nobody is in the wall")
		return "rang" in told)
	check("I saw You steal an apple! true" in told, told)
	var guard: Node3D = game.get_node("Guard")
	check(guard.position.distance_to(Vector3(5.0, 0.0, -3.8)) < 1.3, guard.position)
	check(world.memories(world.find("guard")).any(func(it: Dictionary) -> bool: return it.text == "You stole from the stall."), "the guard remembers")

	world.step()
	write(folder.path_join("level.glb"), world.export_level())
	write(folder.path_join("game.jsonl"), world.recording().to_utf8_buffer())
	write(folder.path_join("game.liveling"), world.save().snapshot)
	var run: Dictionary = liveling(["run", folder, "--inputs", folder.path_join("game.jsonl"), "--for", "%fs" % world.time()])
	check(run.hash == world.state_hash(), [run.hash, world.state_hash()])
	var why: Dictionary = liveling(["why", folder, "The guard", "--snapshot", folder.path_join("game.liveling")])
	check(is_equal_approx(why.now.time, world.time()), why)
	return true


func test_a_saved_file_reloads_and_a_mistake_leaves_the_world_running() -> bool:
	await start(use_a_copy)
	var mistakes: Array[String] = []
	world.failed.connect(mistakes.append)
	write(folder.path_join("more.toml"), "kinds.hen.cuont = 2".to_utf8_buffer())
	await until("it is refused", func() -> bool: return mistakes.size() == 1, 3)
	check("more.toml:1:11" in world._get_configuration_warnings()[0], mistakes)
	var then: float = world.time()
	write(folder.path_join("more.toml"), "kinds.hen.count = 2".to_utf8_buffer())
	await until("there are hens", func() -> bool: return world.find("hen 2") >= 0, 3)
	check(world.time() > then and world._get_configuration_warnings().is_empty(), "it went on")
	return true


func test_what_is_wrong_is_refused_with_its_kind() -> bool:
	await start()
	var endless: Array = []
	endless.append(endless)
	var inputs: Dictionary = {
		{"action": "host.ad"}: "unknown_name",
		{"visitor": "You", "action": "steal"}: "declined",
		{"action": "host.remove", "being": 999}: "gone",
		{"action": "host.put", "being": 0, "at": Vector3(NAN, 0.0, 0.0)}: "invalid",
		{"action": "host.put", "being": 0, "at": game}: "invalid",
		{"visitor": "You"}: "invalid",
	}
	for input: Dictionary in inputs:
		check(world.send(input).get("kind") == inputs[input], [input, world.send(input)])
	check(world.send({"action": "host.put", "being": 0, "at": endless}).has("error"), "a list that holds itself")
	endless.clear()
	check(world.details(-5).is_empty() and world.why(999) == "", "nobody has those ids")
	check(not world.restore({"snapshot": PackedByteArray([1, 2, 3])}) and world.is_running(), "a damaged save")
	return true


func add_character(kind: String, at: Vector3, prepare: Callable = Callable()) -> LivelingCharacter:
	var node: Node3D = Node3D.new()
	var character: LivelingCharacter = LivelingCharacter.new()
	node.position = at
	character.kind = kind
	node.add_child(character)
	if prepare:
		prepare.call(node, character)
	game.add_child(node)
	await until("it joins", func() -> bool: return character.id >= 0, 1)
	return character


func test_nodes_and_beings_come_and_go_together_and_a_save_brings_both_back() -> bool:
	await start()
	var one: LivelingCharacter = await add_character("townie", Vector3(-7.0, 0.0, 4.0))
	var node: Node3D = one.get_parent()
	var guard: Node3D = game.get_node("Guard")
	await until("its node moves", func() -> bool: return node.position.distance_to(Vector3(-7.0, 0.0, 4.0)) > 1.0)
	world.step()
	var saved: Dictionary = bytes_to_var(var_to_bytes(world.save()))
	var was: Array = [world.state_hash(), guard.position, one.id]
	await until("the guard moves", func() -> bool: return guard.position.distance_to(was[1]) > 1.0)
	check(world.restore(saved), "it is restored")
	check(world.state_hash() == was[0] and guard.position.distance_to(was[1]) < 0.01 and one.id == was[2], was)
	world.checkpoint(0)
	world.step()
	world.rewind(0)
	check(world.state_hash() == was[0], "it is rewound")

	var count: int = world.ids().size()
	node.free()
	check(world.ids().size() == count - 1, "its being goes with it")
	var other: LivelingCharacter = await add_character("townie", Vector3(-7.0, 0.0, 4.0))
	world.send({"action": "host.remove", "being": other.id})
	await other.left
	return true


func skeleton_of_a_person() -> Skeleton3D:
	var skeleton: Skeleton3D = Skeleton3D.new()
	var bones: Array = [["Hips", "", Vector3(0, 95, 0)], ["Spine", "Hips", Vector3(0, 15, 0)], ["Chest", "Spine", Vector3(0, 20, 0)], ["Head", "Chest", Vector3(0, 30, 0)]]
	for side: String in ["Left", "Right"]:
		var out: float = 1.0 if side == "Left" else -1.0
		bones.append_array([[side + "UpperArm", "Chest", Vector3(20 * out, 15, 0)], [side + "LowerArm", side + "UpperArm", Vector3(30 * out, 0, 0)], [side + "Hand", side + "LowerArm", Vector3(25 * out, 0, 0)]])
		bones.append_array([[side + "UpperLeg", "Hips", Vector3(10 * out, -5, 0)], [side + "LowerLeg", side + "UpperLeg", Vector3(0, -42, 0)], [side + "Foot", side + "LowerLeg", Vector3(0, -42, 0)]])
	for bone: Array in bones:
		var index: int = skeleton.add_bone(bone[0])
		skeleton.set_bone_parent(index, skeleton.find_bone(bone[1]))
		skeleton.set_bone_rest(index, Transform3D(Basis(), bone[2]))
	# It is in centimetres, as Mixamo's are.
	skeleton.scale = 0.01 * Vector3.ONE
	return skeleton


func test_a_scenes_own_skeleton_walks_and_its_animation_tree_is_told_the_speed() -> bool:
	await start()
	var skeleton: Skeleton3D = skeleton_of_a_person()
	var tree: AnimationTree = AnimationTree.new()
	tree.tree_root = AnimationNodeBlendSpace1D.new()
	await add_character("townie", Vector3(-7.0, 0.0, 4.0), func(node: Node3D, character: LivelingCharacter) -> void:
		node.add_child(skeleton)
		node.add_child(tree)
		character.body = LivelingCharacter.Body.POSED
		character.animation_tree = tree)
	var seen: Dictionary = {}
	await until("its foot goes ahead and behind at a walk, with its arm down", func() -> bool:
		var foot: Vector3 = skeleton.get_bone_global_pose(skeleton.find_bone("LeftFoot")).origin
		var hand: Vector3 = skeleton.get_bone_global_pose(skeleton.find_bone("LeftHand")).origin
		check(foot.y > -2.0 and foot.y < 50.0, foot)
		if absf(foot.z) > 15.0 and hand.y < 110.0 and tree.get("parameters/blend_position") > 0.8:
			seen[signf(foot.z)] = true
		return seen.size() == 2)
	return true


func test_each_shape_gives_faces_that_hold_its_volume() -> bool:
	var wedge: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	wedge.points = [Vector3(0, 0, 0), Vector3(2, 0, 0), Vector3(2, 0, 1), Vector3(0, 0, 1), Vector3(1, 0.1, 0.5), Vector3(2, 1, 0), Vector3(2, 1, 1)]
	var hill: HeightMapShape3D = HeightMapShape3D.new()
	hill.map_data = [3.0, 3.0, 3.0, 3.0]
	var volumes: Dictionary[Shape3D, float] = {BoxShape3D.new(): 1.0, SphereShape3D.new(): 0.52, CylinderShape3D.new(): 1.57, CapsuleShape3D.new(): 1.31, wedge: 1.0, hill: 1.0}
	for shape: Shape3D in volumes:
		game = StaticBody3D.new()
		var collider: CollisionShape3D = CollisionShape3D.new()
		collider.shape = shape
		game.add_child(collider)
		root.add_child(game)
		var corners: PackedVector3Array = Level.gather(game).triangles
		var volume: float = 0.0
		for at: int in range(0, corners.size(), 3):
			volume += corners[at].dot(corners[at + 2].cross(corners[at + 1])) / 6.0
		check(absf(volume / volumes[shape] - 1.0) < 0.12, [shape, volume])
		game.free()
	return true


func test_a_panic_in_the_library_and_an_error_in_a_script_leave_the_game_running() -> bool:
	await start()
	var calls: Array[int] = []
	# The world is in the middle of a step, so the library panics at being called again.
	world.functions["is_shaded"] = func(_at: Vector3) -> bool:
		calls.append(0)
		return world.time() > 0.0
	world.reload()
	await until("it has been called twice", func() -> bool: return calls.size() > 1)
	check(world.is_running(), "it runs on")
	return true


func test_the_manuals_first_scene() -> bool:
	var page: String = FileAccess.get_file_as_string(OS.get_environment("LIVELING_PAGE"))
	var folk: String = OS.get_environment("LIVELING_SCRATCH").path_join("folk")
	write(folk.path_join("world.toml"), page.get_slice("```toml\n", 1).get_slice("```", 0).to_utf8_buffer())
	var script: GDScript = GDScript.new()
	script.source_code = page.get_slice("```gdscript\n", 1).get_slice("```", 0)
	check(script.reload() == OK, "its script compiles")
	game = script.new()
	for size: Vector3 in [Vector3(12.0, 1.0, 12.0), Vector3(5.0, 4.0, 0.4)]:
		var box: CSGBox3D = CSGBox3D.new()
		box.size = size
		box.use_collision = true
		game.add_child(box)
	world = LivelingWorld.new()
	world.name = "LivelingWorld"
	world.folder = folk
	game.add_child(Camera3D.new())
	game.add_child(world)
	root.add_child(game)
	await world.spoke
	var drawn: Dictionary = {}
	for part: Node in world.find_children("*", "MeshInstance3D", false, false):
		drawn[part.get_meta("being")] = (part as Node3D).position.y
	check(drawn.size() == 5 and absf(drawn.values()[0] - 0.5) < 0.01, drawn)
	return true
