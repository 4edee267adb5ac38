// Package stories holds the tests and benchmarks of the whole program. Each drives the real binary as a user
// or an editor would, against the scripted model. The binary is built once for a run, unless
// TEAMTUI_TEST_BINARY names one.
package stories
