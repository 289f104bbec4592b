class_name Playtell
extends Node
## Streams players' decisions to a Playtell service, and asks what they will do next.
##
## Nothing here waits for the network. Observations, queries and results are dictionaries shaped
## like the JSON API's. A call that failed gives a dictionary with "error" and "message".

## A prediction came. It is also what [method latest] now returns.
signal predicted(game: String, player: String, prediction: Dictionary)
## A kind of notice, error or drop came up for the first time. It is also pushed as a warning.
signal warned(message: String)
## The service refused [member credential]. Decisions are held until it is replaced.
signal credential_refused
## The node has stopped, after [method close] or on leaving the tree.
signal closed

const Answer = preload("answer.gd")
const Connection = preload("connection.gd")
const Ledger = preload("ledger.gd")
const Outbox = preload("outbox.gd")
const OutboxFolder = preload("outbox_folder.gd")
const Questions = preload("questions.gd")
const Rows = preload("rows.gd")

## The service's HTTP port.
@export var url: String = "http://127.0.0.1:7461"
## Decisions held while the service cannot take them. Further ones are dropped and counted.
@export var max_queued: int = 10000
## The deadline of each call, in seconds.
@export var timeout: float = 5.0
## A folder that keeps unsent decisions for the next launch. Empty keeps them in memory only.
@export var outbox_folder: String = "user://playtell"
## The spec version that this build was made for, by game. Left out: the latest.
@export var spec_versions: Dictionary = {}

## The key or token. It can be replaced at any time.
var credential: String = ""

var _ledger: Ledger = Ledger.new()
var _rows: Rows = Rows.new()
var _folder: OutboxFolder
var _outboxes: Dictionary = {}
var _questions: Dictionary = {}
var _errands: Array = []
var _is_open: bool = false
var _close_by: float = INF


func _enter_tree() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	_is_open = true
	_close_by = INF
	_folder = OutboxFolder.new(outbox_folder, _ledger)
	for batch in _folder.load_batches():
		_outbox(batch["game"]).restore(batch)


func _exit_tree() -> void:
	_stop()


func _process(_delta: float) -> void:
	for outbox in _outboxes.values():
		outbox.tick()
	for questions in _questions.values():
		questions.tick()
	for errand in _errands.duplicate():
		_run(errand)
	if _close_by < INF and (_ledger.queued == 0 or Ledger.now() >= _close_by):
		_stop()
	_deliver()


## Queues a decision. False if it was dropped at once.
func observe(game: String, observation: Dictionary) -> bool:
	if not _is_open:
		_ledger.drop(1, "the node is closed, or not in the tree")
		return false
	if _ledger.queued >= max_queued:
		_ledger.drop(1, "the queue is full")
		return false
	var row: String = _rows.write(observation)
	if row == "":
		_ledger.drop(1, _rows.fault)
		return false
	_outbox(game).add(row, _rows.names)
	return true


## Await the result's [code]completed[/code], connect to [signal predicted], or use [method latest].
func predict(game: String, query: Dictionary) -> Answer:
	var answer: Answer = Answer.new()
	var row: String = _rows.write(query)
	if not _is_open:
		_refuse(answer)
	elif row == "":
		_ledger.finish(answer, Ledger.failure("invalid_argument", _rows.fault))
	else:
		if not _questions.has(game):
			_questions[game] = Questions.new(self, _ledger, _outbox(game))
		_questions[game].add(str(query.get("player")), row, _rows.names, answer)
	return answer


## The last answer about a player with its "age" in seconds, or an empty dictionary.
func latest(game: String, player: Variant) -> Dictionary:
	return _questions[game].latest(str(player)) if _questions.has(game) else {}


## A player's "traits" and "games".
func profile(player: Variant, id_space: String = "") -> Answer:
	return _start("GetProfile", {"player": str(player), "id_space": id_space}, timeout)


## Sends the game's queued decisions, and completes once the service has learned them.
func flush(game: String, player: Variant = "", seconds: float = 60.0) -> Answer:
	return _start("Flush", {"game": game, "player": str(player)}, seconds)


## Sends what it can within the time, saves or drops the rest, and emits [signal closed].
func close(seconds: float = 2.0) -> void:
	if _is_open:
		_close_by = Ledger.now() + seconds
	else:
		call_deferred("emit_signal", "closed")


## Decisions that the service has not acknowledged yet.
func queued() -> int:
	return _ledger.queued


## Decisions given up: invalid, refused, past the queue's bound, or unsent at the close.
func dropped() -> int:
	return _ledger.dropped


## The move with the best expected payoff, from [code]{move: {option id: payoff}}[/code].
static func best_response(prediction: Dictionary, payoffs: Dictionary) -> Variant:
	var shares: Dictionary = prediction.get("probabilities", {})
	var best: Variant = null
	var most: float = -INF
	for move in payoffs:
		var expected: float = 0.0
		for option in shares:
			expected += shares[option] * payoffs[move].get(option, 0)
		if expected > most:
			best = move
			most = expected
	return best


func _outbox(game: String) -> Outbox:
	if not _outboxes.has(game):
		_outboxes[game] = Outbox.new(self, _ledger, _folder, game)
	return _outboxes[game]


func _start(method: String, request: Dictionary, seconds: float) -> Answer:
	var answer: Answer = Answer.new()
	if not _is_open:
		_refuse(answer)
		return answer
	var errand: Dictionary = {"method": method, "request": request, "answer": answer}
	errand["deadline"] = Ledger.now() + seconds
	errand["connection"] = Connection.new(self, _ledger)
	if request.has("game"):
		errand["mark"] = _outbox(request["game"]).hurry()
	_errands.append(errand)
	return answer


func _run(errand: Dictionary) -> void:
	var connection: Connection = errand["connection"]
	if not connection.is_busy:
		if errand.has("mark") and Ledger.now() < errand["deadline"]:
			if _outbox(errand["request"]["game"]).settled < errand["mark"]:
				return
		connection.start(errand["method"], JSON.stringify(errand["request"]), errand["deadline"])
	if connection.poll():
		_errands.erase(errand)
		_ledger.finish(errand["answer"], connection.result)


func _refuse(answer: Answer) -> void:
	_ledger.finish(answer, Ledger.CANCELED)
	# Not call_deferred: an NPC that asks again on each failure would then never let the frame end.
	var timer: SceneTreeTimer = Engine.get_main_loop().create_timer(0.0)
	timer.timeout.connect(_deliver)


func _stop() -> void:
	if not _is_open:
		return
	_is_open = false
	for part in _outboxes.values() + _questions.values():
		part.close()
	for errand in _errands:
		_ledger.finish(errand["answer"], Ledger.CANCELED)
	_outboxes.clear()
	_questions.clear()
	_errands.clear()
	_deliver()
	closed.emit()


# Signals go out only here, so a handler that calls the node again finds it in order.
func _deliver() -> void:
	for event in _ledger.take_events():
		match event[0]:
			"warning":
				push_warning(event[1])
				warned.emit(event[1])
			"refused":
				credential_refused.emit()
			"prediction":
				predicted.emit(event[1], event[2], event[3])
			"answer":
				event[1].complete(event[2])
