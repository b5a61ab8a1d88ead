extends SceneTree
## Times a step of 1,000 townsfolk, alone and with the add-on keeping a node for each. It draws nothing.

const STEPS: int = 900


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var scene: Node3D = Node3D.new()
	var ground: CSGBox3D = CSGBox3D.new()
	ground.size = Vector3(120.0, 1.0, 120.0)
	ground.position.y = -0.5
	ground.use_collision = true
	scene.add_child(ground)
	for marker_name: String in ["Stall", "Bell", "Gate"]:
		var marker: Marker3D = Marker3D.new()
		marker.name = marker_name
		scene.add_child(marker)
	var world: LivelingWorld = LivelingWorld.new()
	world.folder = "res://courtyard"
	world.dials = {"folk": 999, "spread": 55}
	world.shows_why = false
	scene.add_child(world)
	root.add_child(scene)
	await world.started
	world.process_mode = Node.PROCESS_MODE_DISABLED
	for being: int in world.ids():
		var node: Node3D = Node3D.new()
		node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		scene.add_child(node)
		world._engine.bind(being, node, false, false, false)
	for _step: int in 300:
		world.step()

	var bare: float = world._engine.time_steps(STEPS) * 1e6 / STEPS
	var start: int = Time.get_ticks_usec()
	for _step: int in STEPS:
		world._physics_process(1.0 / 30.0)
		world._process(0.0)
	var whole: float = float(Time.get_ticks_usec() - start) / STEPS
	print("Godot: %.0f µs for the step, %.0f µs for the frame, which adds %.0f%%" % [bare, whole, 100.0 * (whole / bare - 1.0)])
	quit()
