-- Makes wrk send a POST with the body that it finds in the environment.
wrk.method = "POST"
wrk.body = os.getenv("BENCH_BODY")
