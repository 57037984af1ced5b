"""One core with the three operations, and the ways to reach it: gRPC, REST and the command line."""
