package setup

import (
	"os"
	"slices"

	"taskboard/internal/client"
	"taskboard/internal/i18n"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/store/locate"
)

// ListServerFlags returns the global flags that make the MCP server and the hooks open a plan with options.
func ListServerFlags(options store.Options) (flags []string) {
	if options.Format != nil {
		flags = append(flags, "--family", options.Format.Name)
	}
	if encoding := options.Encoding.String(); encoding != "" {
		flags = append(flags, "--encoding", encoding)
	}
	if options.ReadOnly {
		flags = append(flags, "--read-only")
	}
	if options.NoHistory {
		flags = append(flags, "--no-history")
	}
	return flags
}

// ConnectInstalledClients sets up the clients on PATH that have hooks, for the plan of s. report lists the configured
// clients and the remaining manual steps.
func ConnectInstalledClients(s *store.Store) (report i18n.Message, err error) {
	request := Request{TaskDir: s.Dir(), ServerFlags: ListServerFlags(s.Options())}
	if format.DetectByPath(s.Dir()) == format.List { // this directory is used by only one Claude Code session
		projectPlan, err := locate.FindWritable("")
		if err != nil {
			return report, err
		}
		request.TaskDir = projectPlan.Dir
	}
	workingDir, _ := os.Getwd()
	installedClients, _ := ListInstalledClients()
	if request.Clients = slices.DeleteFunc(installedClients, func(c client.Client) bool { return c.Hooks == nil }); len(request.Clients) == 0 {
		return report, i18n.ErrNoClientOnPath(client.ListNames()).Err()
	}
	if request.ProjectDir, err = FindProject(workingDir, request.TaskDir, true); err != nil {
		return report, err
	}
	changes, err := PrepareChanges(request)
	if err != nil {
		return report, err
	}
	for _, change := range changes {
		if err := change.Write(); err != nil {
			return report, err
		}
	}
	var titles []string
	var nextSteps []i18n.Message
	for _, c := range request.Clients {
		titles = append(titles, c.Title)
		nextSteps = append(nextSteps, c.Settings.NextStep)
	}
	return i18n.ClientsConnected(titles, nextSteps), nil
}
