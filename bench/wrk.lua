-- Takes the request's body and the depth of pipelining from the environment, and ends with a line of JSON.

function init()
  local file = os.getenv("BENCH_BODY_FILE")
  if file then
    wrk.method = "POST"
    wrk.body = io.open(file, "rb"):read("*a")
  end
  -- wrk counts the requests in what request() returns, and sends them together.
  local batch = wrk.format():rep(tonumber(os.getenv("BENCH_PIPELINE")))
  if batch ~= wrk.format() then
    request = function() return batch end
  end
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  local figures = '{"requests":%d,"seconds":%f,"failed":%d,"p99":%f}'
  print(string.format(figures, summary.requests, summary.duration / 1e6, failed, latency:percentile(99) / 1e3))
end
