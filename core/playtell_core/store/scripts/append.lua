#!lua
-- Appends one partition's share of a batch, once. With a mode of 'check' it only says whether it would.
local mode, game_id, space, receipts, sequence, digest, keep_seconds, most_backlog, header, earliest, counters, rows =
  unpack(ARGV, 1, 12)
local players, MOST_NOTICES = cjson.decode(ARGV[13]), 256
local game = prefix .. game_id .. ':'

local receipt = call('HGET', game .. receipts, sequence)
if receipt then return {receipt == digest and 'duplicate' or 'conflict'} end

if mode ~= 'checked' then
  -- Every player may hold a tail that is not yet ripe; only what is beyond that shows that workers are behind.
  if backlog(game) > RIPE_ROWS * call('ZCARD', game .. 'waiting') + most_backlog then return {'backlog'} end
  if call('SCARD', game .. 'overlong') > 0 then
    for _, player in ipairs(players) do
      if call('SISMEMBER', game .. 'overlong', player) == 1 then return {'backlog'} end
    end
  end
  if mode == 'check' then return {'fine'} end
end

local last_erasure = call('ZRANGE', prefix .. 'erased', -1, -1, 'WITHSCORES')[2]
local may_be_late = last_erasure and tonumber(earliest) <= tonumber(last_erasure)
local function is_late(player, row)
  local time, erased = read('<d', row, 5), call('ZSCORE', prefix .. 'erased', redis.sha1hex(space .. player))
  return erased and time ~= 0 and time <= tonumber(erased)
end

local time, tails, at = tick(game), game .. 't:', 1
local reply, created, waiting, ripe = {'stored'}, {}, {}, {}
local function add(set, player)
  set[#set + 1] = time
  set[#set + 1] = player
end
local sub = string.sub
for index = 1, #players do
  local player, size = players[index], row_bytes(rows, at)
  local row = sub(rows, at, at + size - 1)
  at = at + size
  if may_be_late and is_late(player, row) then
    reply[#reply + 1] = index - 1
  else
    local length = call('APPEND', tails .. player, row)
    if length == size then
      call('SET', tails .. player, header .. row)
      call('HSET', prefix .. 'p:' .. space .. player, game_id, '')
      add(created, player)
      length = HEADER + size
    end
    if length == HEADER + size then add(waiting, player) end
    if is_ripe(length, size) then add(ripe, player) end
    if length > OVERLONG_BYTES then call('SADD', game .. 'overlong', player) end
  end
end
call_for_all(created, 'ZADD', game .. 'players')
call_for_all(waiting, 'ZADD', game .. 'waiting', 'NX')
call_for_all(ripe, 'ZADD', game .. 'ripe', 'NX')
if #waiting > 0 then call('SADD', prefix .. 'busy', game_id) end
call('HINCRBY', game .. 'counts', 'observed', #players + 1 - #reply)

if counters ~= '' then
  counters = cjson.decode(counters)
  for key, count in pairs(counters.tallies) do call('HINCRBY', game .. 'tallies', key, count) end
  for key, count in pairs(counters.notices) do
    if call('HLEN', game .. 'notices') >= MOST_NOTICES and call('HEXISTS', game .. 'notices', key) == 0 then
      key = string.match(key, '^[^:]*:')
    end
    call('HINCRBY', game .. 'notices', key, count)
  end
end
call('HSET', game .. receipts, sequence, digest)
if keep_seconds ~= '0' then call('EXPIRE', game .. receipts, keep_seconds) end
return reply
