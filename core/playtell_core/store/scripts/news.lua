#!lua flags=no-writes
-- For each player, given as an id and the header and length of the tail as last seen, what has changed since.
-- Replies with fours: the player's position, the header, the snapshot (false if unchanged) and the unseen rows.
local game, questions = prefix .. ARGV[1] .. ':', ARGV[2]
local tails, last_of_header, reply, size = game .. 't:', tostring(HEADER - 1), {}, 0
local at, position, player, seen_header, seen_bytes = 1, 0
while at <= #questions do
  player, seen_header, seen_bytes, at = read('<Hc0Bc0Bc0', questions, at)
  local tail = tails .. player
  local header, snapshot, rows = call('GETRANGE', tail, '0', last_of_header), false, ''
  if header ~= seen_header then
    snapshot, rows = call('GET', game .. 's:' .. player) or '', call('GETRANGE', tail, HEADER, '-1')
  elseif header ~= '' then
    rows = call('GETRANGE', tail, seen_bytes, '-1')
  end
  if snapshot or rows ~= '' then
    reply[size + 1], reply[size + 2], reply[size + 3], reply[size + 4] = position, header, snapshot, rows
    size = size + 4
  end
  position = position + 1
end
return reply
