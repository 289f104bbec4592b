extends RefCounted
## One game's decisions not yet acknowledged. One batch is in flight, which keeps them in order.

const Connection = preload("connection.gd")
const Ledger = preload("ledger.gd")
const OutboxFolder = preload("outbox_folder.gd")
const Rows = preload("rows.gd")

const LINGER = 0.05
const MOST_UNSAVED = 2.0
const FIRST_PAUSE = 0.1
const LONGEST_PAUSE = 10.0
const FINAL = [
	"invalid_argument", "not_found", "already_exists", "permission_denied", "failed_precondition"
]

var game: String
## How many decisions have been acknowledged or refused.
var settled: int = 0
## The wait between tries, or 0 while all is well.
var pause: float = 0.0

var _settings: Node
var _ledger: Ledger
var _folder: OutboxFolder
var _connection: Connection
# A generator of its own leaves the game's seeded randomness alone.
var _jitter: RandomNumberGenerator = RandomNumberGenerator.new()
# Each is sent, unchanged, until the service takes or refuses it.
var _batches: Array = []
var _rows: Array = []
var _names: Dictionary = {}
var _characters: int = 0
var _taken: int = 0
var _awaited: int = 0
var _opened_at: float = 0.0
var _retry_at: float = 0.0


func _init(settings: Node, ledger: Ledger, folder: OutboxFolder, game_name: String) -> void:
	game = game_name
	_settings = settings
	_ledger = ledger
	_folder = folder
	_connection = Connection.new(settings, ledger)
	_jitter.randomize()


func add(row: String, names: Dictionary) -> void:
	if not Rows.gather(_names, names):
		_seal()
		Rows.gather(_names, names)
	if _rows.size() == 0:
		_opened_at = Ledger.now()
	_rows.append(row)
	_characters += row.length()
	_taken += 1
	_ledger.queued += 1
	if Rows.is_full(_rows.size(), _characters):
		_seal()


func restore(batch: Dictionary) -> void:
	_batches.append(batch)
	_taken += batch["rows"]
	_ledger.queued += batch["rows"]


## Hurries the decisions queued so far. They are through once [member settled] reaches the result.
func hurry() -> int:
	_awaited = _taken
	return _taken


func tick() -> void:
	var age: float = Ledger.now() - _opened_at
	if _batches.size() == 0:
		if age >= LINGER or _awaited > settled:
			_seal()
	elif _folder.is_used() and age >= MOST_UNSAVED:
		_seal()
	if _batches.size() > 0 and not _connection.is_busy:
		if Ledger.now() >= _retry_at or _connection.credential != _settings.get("credential"):
			var deadline: float = Ledger.now() + _settings.get("timeout")
			_connection.start("Observe", _batches[0]["body"], deadline)
	if _connection.is_busy and _connection.poll():
		_settle(_connection.result)


func close() -> void:
	_seal()
	for batch in _batches:
		_ledger.queued -= batch["rows"]
		if not batch.has("path"):
			_ledger.drop(batch["rows"], "unsent at the close")


func _seal() -> void:
	if _rows.size() == 0:
		return
	_ledger.sequence += 1
	var fields: Dictionary = {
		"game": game, "producer": _ledger.producer, "sequence": _ledger.sequence
	}
	var body: String = Rows.request(fields, _settings.get("spec_versions"), "observations", _rows)
	var batch: Dictionary = {"game": game, "rows": _rows.size(), "body": body}
	_folder.save(batch)
	_batches.append(batch)
	_rows = []
	_names = {}
	_characters = 0


func _settle(result: Dictionary) -> void:
	var rows: int = _batches[0]["rows"]
	if not result.has("error"):
		_ledger.dropped += _ledger.notices(game, result).size()
	elif result["error"] in FINAL:
		_ledger.drop(rows, game + ": " + Ledger.describe(result), game + result["error"])
	else:
		_ledger.once("retry " + result["error"], "holding decisions: " + Ledger.describe(result))
		pause = clamp(2.0 * pause, FIRST_PAUSE, LONGEST_PAUSE)
		_retry_at = Ledger.now() + pause * _jitter.randf_range(0.5, 1.0)
		return
	_folder.remove(_batches.pop_front())
	pause = 0.0
	_retry_at = 0.0
	settled += rows
	_ledger.queued -= rows
