extends RefCounted
## Writes observations and queries as JSON, so that no row can get its whole batch refused.

const MOST_OPTIONS = 256
const MOST_ID_BYTES = 256
# At four bytes a character, a full batch and one more row stay under 4 MiB.
const MOST_ROW_CHARACTERS = 1 << 19
const MOST_BATCH_CHARACTERS = 1 << 16
const MOST_BATCH_ROWS = 256
const MOST_NAMES = {"features": 512, "factors": 64, "outcomes": 64}
const DEEPEST = 8

## Why the last row could not be written.
var fault: String = ""
## The last row's names: for each field of MOST_NAMES that it has, a dictionary with them as keys.
var names: Dictionary = {}

# Godot leaves most control characters unescaped, and writes one as \v. Neither is JSON.
var _not_json: RegEx = RegEx.new()


func _init() -> void:
	_not_json.compile("[\\x01-\\x1f]|(?<!\\\\)(?:\\\\\\\\)*\\\\v")


static func is_full(rows: int, characters: int) -> bool:
	return rows >= MOST_BATCH_ROWS or characters >= MOST_BATCH_CHARACTERS


## Adds a row's names to a batch's. False if they pass a limit, which holds for a whole request.
static func gather(held: Dictionary, added: Dictionary) -> bool:
	for field in added:
		if not held.has(field):
			held[field] = {}
		var known: Dictionary = held[field]
		if not known.has_all(added[field].keys()):
			for key in added[field]:
				known[key] = true
			if known.size() > MOST_NAMES[field]:
				return false
	return true


static func request(fields: Dictionary, versions: Dictionary, list: String, rows: Array) -> String:
	fields["on_invalid"] = "skip"
	fields["spec_version"] = int(versions.get(fields["game"], 0))
	var start: String = JSON.stringify(fields).trim_suffix("}")
	return '%s,"%s":[%s]}' % [start, list, ",".join(PackedStringArray(rows))]


## Empty if the row has a fault.
func write(given: Dictionary) -> String:
	fault = ""
	names = {}
	var row: Dictionary = _plain(given, 0)
	_check_fields(row)
	var options: Variant = row.get("options")
	if options is Array:
		if options.size() == 0 or options.size() > MOST_OPTIONS:
			fault = "options: expected 1 to %d options, or no list for all actions" % MOST_OPTIONS
		for option in options:
			if option is Dictionary:
				_check_fields(option)
	if not row.has("time"):
		row["time"] = Time.get_unix_time_from_system()
	var text: String = JSON.stringify(row)
	if text.length() > MOST_ROW_CHARACTERS:
		fault = "the decision is over the limit of 512 KiB"
	elif _not_json.search(text) != null:
		fault = "text with a control character, which Godot cannot write as JSON"
	return text if fault == "" else ""


# A copy in which NaN and infinity are text: that costs only their row, and the service names it.
func _plain(value: Variant, depth: int) -> Variant:
	if value is float:
		if is_nan(value) or is_inf(value):
			return str(value)
	elif depth > DEEPEST:
		fault = "values nested too deeply"
		return null
	elif value is Array:
		var items: Array = []
		for item in value:
			items.append(_plain(item, depth + 1))
		return items
	elif value is Dictionary:
		var fields: Dictionary = {}
		for key in value:
			fields[_checked(str(key))] = _plain(value[key], depth + 1)
		return fields
	return value


func _check_fields(fields: Dictionary) -> void:
	for key in ["player", "session", "action", "choice", "id", "seed"]:
		# A Steam id is a 64-bit int in GDScript, and would lose digits as a JSON number.
		if fields.get(key) is int:
			fields[key] = str(fields[key])
		_checked(str(fields.get(key)))
	for key in MOST_NAMES:
		if not (fields.get(key) is Dictionary):
			continue
		if not names.has(key):
			names[key] = fields[key].duplicate()
		else:
			gather(names, {key: fields[key]})
		if names[key].size() > MOST_NAMES[key]:
			fault = "%s: over the limit of %d names" % [key, MOST_NAMES[key]]


func _checked(id: String) -> String:
	if 4 * id.length() > MOST_ID_BYTES and id.to_utf8_buffer().size() > MOST_ID_BYTES:
		fault = "a name or id is over the limit of %d bytes" % MOST_ID_BYTES
	return id
