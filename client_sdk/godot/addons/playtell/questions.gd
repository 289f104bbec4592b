extends RefCounted
## One game's predictions under way, and its last answers. None is retried: late is useless.

const Connection = preload("connection.gd")
const Ledger = preload("ledger.gd")
const Outbox = preload("outbox.gd")
const Rows = preload("rows.gd")

const MOST_WAITING = 4096
const MOST_REMEMBERED = 4096

var _settings: Node
var _ledger: Ledger
var _outbox: Outbox
var _connection: Connection
var _waiting: Array = []
var _asked: Array = []
# When `_recent` fills it becomes `_older`, which forgets the players not asked about for longest.
var _recent: Dictionary = {}
var _older: Dictionary = {}


func _init(settings: Node, ledger: Ledger, outbox: Outbox) -> void:
	_settings = settings
	_ledger = ledger
	_outbox = outbox
	_connection = Connection.new(settings, ledger)


func add(player: String, row: String, names: Dictionary, answer: RefCounted) -> void:
	if _waiting.size() >= MOST_WAITING:
		_ledger.finish(
			answer, Ledger.failure("resource_exhausted", "too many questions are waiting")
		)
		return
	var question: Dictionary = {"player": player, "row": row, "names": names, "answer": answer}
	question["at"] = Ledger.now()
	question["mark"] = _outbox.hurry()
	_waiting.append(question)


func latest(player: String) -> Dictionary:
	var question: Dictionary = _recent.get(player, _older.get(player, {}))
	if question.size() == 0:
		return {}
	var prediction: Dictionary = question["prediction"].duplicate()
	prediction["age"] = Ledger.now() - question["at"]
	return prediction


func tick() -> void:
	if not _connection.is_busy and _is_ready():
		_send()
	if not (_connection.is_busy and _connection.poll()):
		return
	var result: Dictionary = _connection.result
	var invalid: Dictionary = _ledger.notices(_outbox.game, result)
	for row in range(_asked.size()):
		var question: Dictionary = _asked[row]
		if result.has("error"):
			_ledger.finish(question["answer"], result)
		elif invalid.has(row):
			_ledger.finish(question["answer"], Ledger.failure("invalid_argument", invalid[row]))
		else:
			_answer(question, result["predictions"][row])
	_asked = []


func close() -> void:
	for question in _asked + _waiting:
		_ledger.finish(question["answer"], Ledger.CANCELED)


# A question waits for the decisions before it, but not through an outage.
func _is_ready() -> bool:
	if _waiting.size() == 0:
		return false
	var is_overdue: bool = Ledger.now() > _waiting[0]["at"] + _settings.get("timeout") / 2.0
	return _outbox.settled >= _waiting[0]["mark"] or _outbox.pause > 0.0 or is_overdue


func _send() -> void:
	var rows: Array = []
	var names: Dictionary = {}
	var characters: int = 0
	while _is_ready() and not Rows.is_full(rows.size(), characters):
		if not Rows.gather(names, _waiting[0]["names"]):
			break
		var question: Dictionary = _waiting.pop_front()
		question["is_behind"] = _outbox.settled < question["mark"]
		characters += question["row"].length()
		rows.append(question["row"])
		_asked.append(question)
	var versions: Dictionary = _settings.get("spec_versions")
	var body: String = Rows.request({"game": _outbox.game}, versions, "queries", rows)
	_connection.start("Predict", body, _asked[0]["at"] + _settings.get("timeout"))


func _answer(question: Dictionary, prediction: Dictionary) -> void:
	prediction["observations"] = int(prediction["observations"])
	prediction["stale"] = prediction["stale"] or question["is_behind"]
	if _recent.size() >= MOST_REMEMBERED:
		_older = _recent
		_recent = {}
	_recent[question["player"]] = {"prediction": prediction, "at": question["at"]}
	_ledger.predicted(_outbox.game, question["player"], prediction)
	_ledger.finish(question["answer"], prediction)
