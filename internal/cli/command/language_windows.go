package command

import "golang.org/x/sys/windows"

// getSystemLocale returns the user's display language, such as zh-CN.
func getSystemLocale() string {
	preferred, err := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	if err != nil || len(preferred) == 0 {
		return ""
	}
	return preferred[0]
}
