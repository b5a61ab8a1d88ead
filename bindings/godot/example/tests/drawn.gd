extends "checks.gd"
## Needs a renderer. It writes a picture of the game into LIVELING_SCRATCH.


func picture() -> Image:
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


func test_a_body_in_white_light_has_the_colour_of_its_file() -> bool:
	var folder: String = OS.get_environment("LIVELING_SCRATCH").path_join("portrait")
	const TEXT: String = "cast.ada = { kind = 'sitter', at = [-4, 4], facing = [0, 1] }\nkinds.sitter.body = { make = 'person', look.skin = '#b5754f' }"
	write(folder.path_join("world.toml"), TEXT.to_utf8_buffer())
	await start(func() -> void:
		world.folder = folder
		game.set_script(null)
		for spare: String in ["Player", "Guard", "Sun"]:
			game.get_node(spare).free()
		(game.get_node("Daylight") as WorldEnvironment).environment.ambient_light_energy = 1.0
		(game.get_node("Camera") as Node3D).transform = Transform3D(Basis(), Vector3(-4.0, 1.4, 5.2)))
	await until("it has run", func() -> bool: return world.time() > 0.2, 1)
	var image: Image = await picture()
	var alike: int = 0
	for at: int in range(0, image.get_width() * image.get_height(), 7):
		var off: Color = image.get_pixel(at % image.get_width(), floori(float(at) / image.get_width())) - Color("#b5754f")
		alike += int(Vector3(off.r, off.g, off.b).length() < 0.04)
	check(alike > 300, alike)
	return true


func test_a_click_asks_why() -> bool:
	root.disable_3d = true
	await start()
	await until("some time has passed", func() -> bool: return world.time() > 2.0)
	await walk_to_the_stall_and_steal()
	var line: Array = await world.spoke
	var click: InputEventMouseButton = InputEventMouseButton.new()
	click.pressed = true
	click.alt_pressed = true
	click.button_index = MOUSE_BUTTON_LEFT
	click.position = root.get_camera_3d().unproject_position(world.details(line[0]).position + 0.8 * Vector3.UP)
	root.push_input(click)
	await create_timer(0.5).timeout
	var labels: Array[Node] = world.get_children(true).filter(func(it: Node) -> bool: return it is CanvasLayer)[0].find_children("*", "Label", true, false)
	check(world.selected == line[0] and "stole from the stall" in (labels[0] as Label).text, (labels[0] as Label).text)
	root.disable_3d = false
	(await picture()).save_png(OS.get_environment("LIVELING_SCRATCH").path_join(RenderingServer.get_current_rendering_method() + ".png"))
	return true
