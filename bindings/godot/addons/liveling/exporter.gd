@tool
extends EditorExportPlugin
## Adds the files of each folder that has a world.toml to an exported game, as they are.

const Files := preload("files.gd")


func _get_name() -> String:
	return "liveling"


func _export_begin(_features: PackedStringArray, _is_debug: bool, _path: String, _flags: int) -> void:
	_add_worlds("res://")


func _add_worlds(folder: String) -> void:
	if FileAccess.file_exists(folder.path_join("world.toml")):
		for file: String in Files.list(folder):
			add_file(folder.path_join(file), FileAccess.get_file_as_bytes(folder.path_join(file)), false)
		return
	for inner: String in DirAccess.get_directories_at(folder):
		_add_worlds(folder.path_join(inner))
