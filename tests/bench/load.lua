-- For wrk with one thread and one connection for each line of the file that is its argument:
-- method, path, token and body, parted by tabs. $KEY becomes a fresh idempotency key, and $AFTER an index.
local threads = {}

function setup(thread)
  table.insert(threads, thread)
  thread:set("number", #threads)
end

function init(arguments)
  local lines = io.lines(arguments[1])
  local line
  for _ = 1, number do line = lines() end
  method, path, token, body = line:match("(.-)\t(.-)\t(.-)\t(.*)")
  run, sent, failed = arguments[2], 0, 0
end

function request()
  sent = sent + 1
  local values = {KEY = run .. "-" .. number .. "-" .. sent, AFTER = 10 + sent * 37 % 440}
  local headers = {["Authorization"] = "Bearer " .. token, ["Content-Type"] = "application/json"}
  if method == "POST" then headers["Idempotency-Key"] = values.KEY end
  return wrk.format(method, (path:gsub("%$(%u+)", values)), headers, (body:gsub("%$(%u+)", values)))
end

function response(status, _, answer)
  if status > 299 or answer:find('"errors"', 1, true) then failed = failed + 1 end
end

function done(summary)
  local failures = summary.errors.read + summary.errors.write + summary.errors.timeout
  for _, thread in ipairs(threads) do failures = failures + thread:get("failed") end
  print(string.format("RESULT %f %d", summary.requests / summary.duration * 1e6, failures))
end
