#!lua flags=allow-oom
-- Lists a server for some seconds. Replies with 1 if it was still listed, and with how long another will be, or 0.
local servers, id, seconds = prefix .. 'servers', unpack(ARGV)
call('ZREMRANGEBYSCORE', servers, '-inf', text(now()))
local was_listed = call('ZREM', servers, id)
local latest = call('ZRANGE', servers, -1, -1, 'WITHSCORES')[2]
call('ZADD', servers, text(now() + seconds), id)
return {was_listed, text(latest and math.max(latest - now(), 0.001) or 0)}
