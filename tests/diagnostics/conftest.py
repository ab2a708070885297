# These files are wrong on purpose: test_diagnostic_codes.py runs them.
collect_ignore_glob = ["*.rules"]
