//go:build !windows

package command

// getSystemLocale returns "": outside Windows, only environment variables set the locale.
func getSystemLocale() string { return "" }
