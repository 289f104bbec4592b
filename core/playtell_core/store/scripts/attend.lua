#!lua flags=allow-oom
-- Lists a server for some seconds. Replies with 1 if it was still listed, and with how many others are.
local servers, id, seconds = prefix .. 'servers', unpack(ARGV)
call('ZREMRANGEBYSCORE', servers, '-inf', text(now()))
local added = call('ZADD', servers, text(now() + seconds), id)
return {1 - added, call('ZCARD', servers) - 1}
