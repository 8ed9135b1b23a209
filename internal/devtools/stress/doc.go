// Package stress tests the taskboard binary under races, SIGKILL, resource limits and sustained load. It contains only
// tests, which run on Linux. They use reduced sizes unless TASKBOARD_LONG=1 is set.
package stress
