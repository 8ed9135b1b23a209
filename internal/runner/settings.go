package runner

import (
	"strconv"
	"strings"

	"taskboard/internal/statedir"
)

// settingsFileName is the file in the state directory that holds the settings of the plan's latest run.
const settingsFileName = "run-settings.json"

func saveSettings(state *statedir.Dir, settings Settings) {
	_ = statedir.WriteJSON(state.Join(settingsFileName), settings) // the board reports missing settings when it starts a run
}

// LoadSettings returns the settings that the latest run saved in state, which may be nil.
func LoadSettings(state *statedir.Dir) (settings Settings, isFound bool) {
	if state == nil {
		return settings, false
	}
	settings, isFound = statedir.ReadJSON[Settings](state.Join(settingsFileName))
	return settings, isFound && len(settings.Command) > 0
}

// FormatArgs returns the run command's arguments for s, excluding s.Dir.
func (s Settings) FormatArgs() (args []string) {
	addIf := func(isSet bool, words ...string) {
		if isSet {
			args = append(args, words...)
		}
	}
	addIf(s.MaxJobs > 1, "-j", strconv.Itoa(s.MaxJobs))
	addIf(s.VerifyCommand != "", "--verify", s.VerifyCommand)
	addIf(s.PrepareCommand != "", "--prepare", s.PrepareCommand)
	addIf(s.Review, "--review")
	addIf(s.InPlace, "--in-place")
	addIf(s.AllowDirty, "--allow-dirty")
	addIf(s.UseJSONInput, "--json")
	addIf(s.Timeout > 0, "--timeout", s.Timeout.String())
	addIf(s.Retries > 0, "--retries", strconv.Itoa(s.Retries))
	return append(append(args, "--"), s.Command...)
}

// FormatCommandLine joins args with POSIX shell quoting. The result is for display only.
func FormatCommandLine(args []string) string {
	words := make([]string, len(args))
	for index, arg := range args {
		words[index] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\n\"'`$&|;<>()[]{}*?!#~\\") {
			words[index] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
