local prefix, call, read = KEYS[1], redis.call, struct.unpack
local HEADER = 18
local RIPE_ROWS, RIPE_BYTES, OVERLONG_BYTES = 64, 65536, 4194304

local function now()
  local time = call('TIME')
  return time[1] + time[2] / 1e6
end

local function text(seconds)
  return string.format('%.6f', seconds)
end

-- Later than every earlier tick of the game, even if the clock is set back: Flush relies on the order.
local function tick(game)
  local time = text(math.max(now(), (call('HGET', game .. 'counts', 'tick') or 0) + 2e-6))
  call('HSET', game .. 'counts', 'tick', time)
  return time
end

-- Lua's stack holds only some thousands of arguments.
local function call_for_all(arguments, ...)
  for first = 1, #arguments, 2000 do
    local command = {...}
    for at = first, math.min(first + 1999, #arguments) do command[#command + 1] = arguments[at] end
    call(unpack(command))
  end
end

local function row_bytes(rows, at)
  return 4 * read('<I4', rows, at)
end

local function is_ripe(tail_bytes, one_row)
  return tail_bytes >= HEADER + RIPE_ROWS * one_row or tail_bytes >= HEADER + RIPE_BYTES
end

local function count_rows(tail)
  local at, rows = HEADER + 1, 0
  while at <= #tail do at, rows = at + row_bytes(tail, at), rows + 1 end
  return rows
end

local function remove_record(game_id, profile, player)
  local game = prefix .. game_id .. ':'
  call('HINCRBY', game .. 'counts', 'erased', count_rows(call('GET', game .. 't:' .. player) or ''))
  call('DEL', game .. 't:' .. player, game .. 's:' .. player, game .. 'a:' .. player)
  for _, name in ipairs({'players', 'waiting', 'ripe', 'leases'}) do call('ZREM', game .. name, player) end
  call('HDEL', game .. 'attempts', player)
  call('SREM', game .. 'overlong', player)
  call('HDEL', profile, game_id)
end

-- Decisions acknowledged and not yet folded.
local function backlog(game)
  local counts = call('HMGET', game .. 'counts', 'observed', 'learned', 'set_aside', 'erased')
  return (counts[1] or 0) - (counts[2] or 0) - (counts[3] or 0) - (counts[4] or 0)
end
