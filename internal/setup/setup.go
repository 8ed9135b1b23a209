// Package setup connects coding agents to a project's plan. It adds the MCP server, the hooks and the permission for
// the server's tools to a client's project files, or removes them, and preserves every other byte of those files.
package setup

import (
	"cmp"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"taskboard/internal/client"
	"taskboard/internal/git"
	"taskboard/internal/i18n"
	"taskboard/store/format"
)

// Request holds the parameters of PrepareChanges.
type Request struct {
	Clients []client.Client
	// ProjectDir is the directory whose files are changed, and TaskDir is the task directory.
	ProjectDir, TaskDir string
	// ServerFlags are appended to the arguments of the MCP server and the hook.
	ServerFlags []string
	// Instructions is the usage text for a client that does not pass the MCP server's instructions to the model.
	Instructions string
	// Remove selects the removal of the configuration instead of its installation.
	Remove bool
}

// Change is a pending update to one file.
type Change struct {
	projectFile
	// text is the new contents without a byte-order mark. If it is empty, the file is deleted.
	text string
	// Messages describe what changes in the file.
	Messages []i18n.Message
}

// NewContents returns the complete contents of the file after the change.
func (c *Change) NewContents() string {
	return strings.TrimSuffix(c.contents, c.textWithoutBOM()) + c.text
}

// IsNeeded reports whether the change modifies the file.
func (c *Change) IsNeeded() bool { return c.text != c.textWithoutBOM() }

// setText replaces the text, and records message if the text differs.
func (c *Change) setText(text string, message func(fileName string) i18n.Message) {
	if text != c.text {
		c.text = text
		c.Messages = append(c.Messages, message(c.Name))
	}
}

// changeSet accumulates the changes of one Request. Several clients can change one file.
type changeSet struct {
	Request
	project project
	changes []*Change
}

// PrepareChanges returns the pending Change of each configuration file of r.Clients. It writes nothing, so an error in
// one file leaves all files unchanged.
func PrepareChanges(r Request) ([]*Change, error) {
	p, err := openProject(r.ProjectDir)
	if err != nil {
		return nil, err
	}
	s := &changeSet{Request: r, project: p}
	for _, c := range r.Clients {
		if err := s.configureClient(c); err != nil {
			return nil, err
		}
	}
	for _, c := range r.Clients {
		if err := s.configureInstructions(c); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(s.changes, func(c *Change) bool { return c.text == "" && !c.IsNeeded() }), nil
}

// editFile calls edit with the pending Change of the file name.
func (s *changeSet) editFile(name string, edit func(*Change) error) error {
	file, err := s.project.readFile(name)
	if err != nil {
		return err
	}
	index := slices.IndexFunc(s.changes, func(c *Change) bool { return c.resolvedPath == file.resolvedPath })
	if index < 0 {
		index = len(s.changes)
		s.changes = append(s.changes, &Change{projectFile: file, text: file.textWithoutBOM()})
	}
	if s.Remove && !strings.Contains(s.changes[index].text, client.ServerName) {
		return nil
	}
	if err := edit(s.changes[index]); err != nil {
		return i18n.ErrSetupAborted(name, err).Err()
	}
	return nil
}

func (s *changeSet) configureClient(c client.Client) error {
	var flags []string
	err := s.editFile(s.project.findServerFile(c), func(change *Change) (err error) {
		if s.Remove {
			return removeServer(change, c.Settings)
		}
		flags, err = s.addServer(change, c.Settings)
		return err
	})
	if err != nil || c.Hooks == nil {
		return err
	}
	// The hook receives the server's flags, so that both use the same plan.
	hookArgs := slices.Concat([]string{"hook", c.Name}, flags)
	return s.editFile(c.Hooks.File, func(change *Change) error {
		if c.Hooks.Plugin != "" {
			return s.configurePlugin(change, c.Hooks.Plugin, hookArgs)
		}
		return s.configureHooks(change, c, hookArgs)
	})
}

func parseServerFile(text string, file projectFile, settings client.Settings) (serverFile, error) {
	if path.Ext(file.Name) == ".toml" {
		f := &tomlServerFile{newline: file.detectNewline(), settings: settings}
		return f, f.setText(text)
	}
	document, err := parseJSON(text, file.detectNewline())
	return jsonServerFile{document, settings}, err
}

// addServer adds the server entry and its approval key where they are missing, and returns the entry's flags.
func (s *changeSet) addServer(change *Change, settings client.Settings) (flags []string, err error) {
	dirFlags := s.buildDirFlags(settings)
	if len(dirFlags) > 0 {
		const dirFlag = `"mcp", "--dir", `
		change.setText(strings.Replace(change.text, dirFlag+quoteString(s.TaskDir), dirFlag+quoteString(dirFlags[1]), 1), i18n.ServerPathUpdated)
	}
	file, err := parseServerFile(change.text, change.projectFile, settings)
	if err != nil {
		return nil, err
	}
	if file.findEntry() == nil {
		if err := file.addEntry(slices.Concat(dirFlags, s.ServerFlags)); err != nil {
			return nil, err
		}
		change.setText(file.getText(), i18n.ServerAdded)
	}
	if settings.ApprovalKey != "" && file.findEntry().approval == "" {
		if err := file.addApproval(); err != nil {
			return nil, err
		}
		change.setText(file.getText(), i18n.ToolsAllowed)
	}
	return file.findEntry().listFlags(), nil
}

// removeServer removes the approval key, and then the entry unless the user has customized it.
func removeServer(change *Change, settings client.Settings) error {
	file, err := parseServerFile(change.text, change.projectFile, settings)
	if err != nil || file.findEntry() == nil {
		return err
	}
	entry := file.findEntry()
	if entry.approval != "" && entry.approval == settings.ApprovalValue {
		if err := file.removeApproval(); err != nil {
			return err
		}
		change.setText(file.getText(), i18n.ToolsDisallowed)
	}
	if !entry.isGenerated(settings) || entry.approval != "" && entry.approval != settings.ApprovalValue {
		change.Messages = append(change.Messages, i18n.CustomServerKept(change.Name))
		return nil
	}
	err = file.removeEntry()
	change.setText(file.getText(), i18n.ServerRemoved)
	return err
}

func (s *changeSet) configureHooks(change *Change, c client.Client, hookArgs []string) error {
	document, err := parseJSON(change.text, change.detectNewline())
	if err != nil {
		return err
	}
	groups, ruleMessage, hooksMessage := listHookGroups(c.Hooks, hookArgs), i18n.ToolsAllowed, i18n.HooksInstalled
	if s.Remove {
		groups, ruleMessage, hooksMessage = nil, i18n.ToolsDisallowed, i18n.HooksRemoved
	}
	if err := document.setHookGroups(groups); err != nil {
		return err
	}
	change.setText(document.text, hooksMessage)
	if c.Settings.AllowRule != "" {
		err = document.setAllowRule(c.Settings.AllowRule, !s.Remove)
		change.setText(document.text, ruleMessage)
	}
	return err
}

func (s *changeSet) configurePlugin(change *Change, plugin string, hookArgs []string) error {
	header, _, _ := strings.Cut(plugin, ",")
	isGenerated := change.text == "" || strings.HasPrefix(change.text, header)
	switch {
	case isGenerated && s.Remove:
		change.setText("", i18n.HooksRemoved)
	case isGenerated:
		source := strings.Replace(plugin, client.PluginArgsPlaceholder, formatStringArray(hookArgs), 1)
		change.setText(strings.ReplaceAll(source, "\n", change.detectNewline()), i18n.HooksInstalled)
	case !s.Remove:
		return i18n.ErrPluginNotGenerated.Err()
	}
	return nil
}

// buildDirFlags returns the flags that select the plan. Settings are shared through version control, so the path is
// absolute only for a plan outside the repository.
func (r Request) buildDirFlags(settings client.Settings) []string {
	checkout, isInRepository := git.FindCheckout(r.ProjectDir)
	relativePath, err := filepath.Rel(cmp.Or(checkout.Root, r.ProjectDir), r.TaskDir)
	switch {
	case err != nil || !filepath.IsLocal(relativePath):
		return []string{"--dir", r.TaskDir}
	case settings.ProjectVariable != "" && isInRepository && r.TaskDir == filepath.Join(checkout.Root, format.TaskDirName) && r.ProjectDir == checkout.Root:
		// Passing the project directory instead of its task directory lets a linked worktree share the main worktree's
		// plan.
		return []string{"--dir", settings.ProjectVariable}
	case settings.ProjectVariable != "":
		relativePath, _ = filepath.Rel(r.ProjectDir, r.TaskDir)
		return []string{"--dir", settings.ProjectVariable + "/" + filepath.ToSlash(relativePath)}
	case r.TaskDir == filepath.Join(r.ProjectDir, format.TaskDirName):
		return nil
	case isInRepository:
		return []string{"--dir", git.TopLevelPrefix + filepath.ToSlash(relativePath)}
	}
	return []string{"--dir", filepath.ToSlash(relativePath)}
}

// ListInstalledClients returns the clients whose executable is on PATH, or an error if there is none.
func ListInstalledClients() ([]client.Client, error) {
	clients := slices.DeleteFunc(client.List(), func(c client.Client) bool {
		_, err := exec.LookPath(c.Program)
		return err != nil
	})
	if len(clients) == 0 {
		return nil, i18n.ErrNoClientOnPath(client.ListNames()).Err()
	}
	return clients, nil
}
