// Package gittest prepares the environment of tests that run git.
package gittest

import "os"

// IsolateConfig makes git in child processes ignore the user and system configuration, and commit as a fixed author.
// Call it from TestMain: it changes the process environment, which t.Setenv cannot do in parallel tests.
func IsolateConfig() {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.invalid",
		"GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.invalid",
	} {
		_ = os.Setenv(name, value)
	}
}
