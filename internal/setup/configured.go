package setup

import (
	"os"
	"slices"

	"taskboard/internal/client"
)

// ListConfiguredClients returns the clients whose hooks and MCP server are fully set up for the plan in taskDir.
func ListConfiguredClients(taskDir string) []client.Client {
	workingDir, _ := os.Getwd()
	projectDir, err := FindProject(workingDir, taskDir, true)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(listClientsWithHooks(), func(c client.Client) bool {
		isNeeded, err := needsChanges(c, Request{ProjectDir: projectDir, TaskDir: taskDir})
		return isNeeded || err != nil
	})
}

// ListIncompleteClients returns the clients with hooks whose configuration in projectDir, for the plan in taskDir, is
// incomplete, for example because an earlier release wrote it.
func ListIncompleteClients(projectDir, taskDir string) []client.Client {
	return slices.DeleteFunc(listClientsWithHooks(), func(c client.Client) bool {
		if hasEntries, _ := needsChanges(c, Request{ProjectDir: projectDir, TaskDir: taskDir, Remove: true}); !hasEntries {
			return true
		}
		isIncomplete, _ := needsChanges(c, Request{ProjectDir: projectDir, TaskDir: taskDir})
		return !isIncomplete
	})
}

func listClientsWithHooks() []client.Client {
	return slices.DeleteFunc(client.List(), func(c client.Client) bool { return c.Hooks == nil })
}

// needsChanges reports whether request, applied to c alone, would change its hooks or its MCP server entry.
func needsChanges(c client.Client, request Request) (bool, error) {
	request.Clients = []client.Client{c}
	changes, err := PrepareChanges(request)
	return slices.ContainsFunc(changes, func(change *Change) bool {
		return change.IsNeeded() && (change.Name == c.Hooks.File || slices.Contains(c.Settings.ServerFiles, change.Name))
	}), err
}
