@tool
extends RefCounted
## Lists and reads the files of a world's folder, in a project or in an exported game.

## What Godot keeps beside the files that it imports.
const OWN_ENDINGS: PackedStringArray = ["import", "uid", "translation", "remap"]


## Each one's path from the folder.
static func list(folder: String, within: String = "") -> PackedStringArray:
	var found: PackedStringArray = []
	var here: String = folder.path_join(within)
	if not DirAccess.dir_exists_absolute(here):
		return found
	for file: String in DirAccess.get_files_at(here):
		if file.get_extension() not in OWN_ENDINGS:
			found.append(within.path_join(file))
	for inner: String in DirAccess.get_directories_at(here):
		found.append_array(list(folder, within.path_join(inner)))
	return found


static func read(folder: String) -> Dictionary[String, PackedByteArray]:
	var files: Dictionary[String, PackedByteArray] = {}
	for file: String in list(folder):
		files[file] = FileAccess.get_file_as_bytes(folder.path_join(file))
	return files


## Changes when any of them does. A date counts only seconds, so texts go by what they say.
static func stamp(folder: String) -> int:
	var marks: Array[String] = []
	for file: String in list(folder):
		var path: String = folder.path_join(file)
		var is_text: bool = file.get_extension().to_lower() == "toml"
		marks.append(file + (FileAccess.get_md5(path) if is_text else str(FileAccess.get_modified_time(path))))
	return marks.hash()
