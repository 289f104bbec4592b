#!lua flags=allow-oom
-- Replaces the snapshots of claimed players and trims their tails: all of them, or none if any record has changed.
local game_id, space, claimed_at, counter, rows, quality = unpack(ARGV, 1, 6)
local FIRST, STRIDE, QUALITY_MEMORY, MOST_ASIDE_BYTES = 7, 7, 20000, 1048576
local game, players = prefix .. game_id .. ':', {}

local current = true
for at = FIRST, #ARGV, STRIDE do
  players[#players + 1] = ARGV[at]
  current = current and call('GETRANGE', game .. 't:' .. ARGV[at], 0, HEADER - 1) == ARGV[at + 1]
end
call('ZREM', game .. 'leases', unpack(players))
if not current then return 0 end

local time, seen, emptied = text(now()), {}, {}
call('ZREM', game .. 'ripe', unpack(players))
for at = FIRST, #ARGV, STRIDE do
  local player, _, header, folded_bytes, read_bytes, snapshot, evidence = unpack(ARGV, at, at + STRIDE - 1)
  local tail = game .. 't:' .. player
  local rest = call('GETRANGE', tail, folded_bytes, -1)
  if counter == 'set_aside' and call('STRLEN', game .. 'a:' .. player) < MOST_ASIDE_BYTES then
    call('APPEND', game .. 'a:' .. player, call('GETRANGE', tail, HEADER, folded_bytes - 1))
  end
  call('SET', tail, header .. rest)
  if snapshot ~= '' then call('SET', game .. 's:' .. player, snapshot) end
  if evidence ~= '' then call('HSET', prefix .. 'p:' .. space .. player, game_id, evidence) end
  if rest == '' then
    emptied[#emptied + 1] = player
  elseif folded_bytes ~= read_bytes or is_ripe(HEADER + #rest, row_bytes(rest, 1)) then
    call('ZADD', game .. 'ripe', time, player)
  end
  -- What is left came after the claim.
  if rest ~= '' and folded_bytes == read_bytes then
    call('ZADD', game .. 'waiting', 'GT', text(claimed_at + 1e-6), player)
  end
  if #rest <= OVERLONG_BYTES then call('SREM', game .. 'overlong', player) end
  seen[#seen + 1] = time
  seen[#seen + 1] = player
end
call_for_all(emptied, 'ZREM', game .. 'waiting')
call('ZADD', game .. 'players', unpack(seen))
call('HDEL', game .. 'attempts', unpack(players))
call('HINCRBY', game .. 'counts', counter, rows)

if quality ~= '' then
  local earlier, kept, sums = call('HGET', game .. 'counts', 'quality') or '', math.exp(-rows / QUALITY_MEMORY), {}
  for at = 1, #quality, 8 do
    local before = #earlier == #quality and read('<d', earlier, at) or 0
    sums[#sums + 1] = struct.pack('<d', kept * before + read('<d', quality, at))
  end
  call('HSET', game .. 'counts', 'quality', table.concat(sums))
end
return 1
