package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"

	"taskboard/internal/client"
)

// hookCommandPrefix identifies the handlers that setup manages.
const hookCommandPrefix = client.ServerName + " hook "

// waitTimeoutSeconds is the timeout of the background hook, after which an idle session can no longer be woken.
const waitTimeoutSeconds = 7 * 24 * 60 * 60

// hookGroup is one item of an event's hook list in the settings. source is its JSON text.
type hookGroup struct{ event, command, source string }

// listHookGroups returns the groups that run taskboard with args for each event of hooks. Some exit statuses make a
// client deny a tool or start a turn, so each command masks the exit status of a missing, older or crashing taskboard.
func listHookGroups(hooks *client.Hooks, args []string) (groups []hookGroup) {
	commandLine := client.ServerName
	for _, arg := range args {
		quotedArg, _ := syntax.Quote(arg, syntax.LangBash) // fails only for a NUL byte, which no argument contains
		commandLine += " " + quotedArg
	}
	for _, event := range hooks.Events {
		command, matcher := commandLine+" 2>/dev/null || true", ""
		if event.Matcher != "" {
			matcher = `"matcher": ` + quoteString(event.Matcher) + ", "
		}
		source := fmt.Sprintf(`{ %s"hooks": [{ "type": "command", "command": %s, "timeout": %d }] }`, matcher, quoteString(command), hooks.Timeout)
		groups = append(groups, hookGroup{event.Name, command, source})
	}
	for _, event := range hooks.WaitEvents {
		command := fmt.Sprintf("%s --wait; [ $? = %d ] && exit 2; exit 0", commandLine, client.WakeExitStatus)
		source := fmt.Sprintf(`{ "hooks": [{ "type": "command", "command": %s, "timeout": %d, "asyncRewake": true }] }`, quoteString(command), waitTimeoutSeconds)
		groups = append(groups, hookGroup{event, command, source})
	}
	return groups
}

// installedHook is a handler that runs the hook command. value is its group, or the handler itself if the group has
// other handlers.
type installedHook struct {
	event, command string
	value          *hujson.Value
}

func (d *jsonDocument) listInstalledHooks() (installedHooks []installedHook) {
	events := findMember(d.root, "hooks")
	if !isObject(events) {
		return nil
	}
	for _, event := range events.Value.(*hujson.Object).Members {
		for _, group := range listElements(&event.Value) {
			handlers := listElements(findMember(group.value, "hooks"))
			for _, handler := range handlers {
				hook := installedHook{getString(&event.Name), getString(findMember(handler.value, "command")), handler.value}
				if len(handlers) == 1 {
					hook.value = group.value
				}
				if strings.HasPrefix(hook.command, hookCommandPrefix) {
					installedHooks = append(installedHooks, hook)
				}
			}
		}
	}
	return installedHooks
}

// setHookGroups adds the elements of groups that are missing, and removes every other handler that runs the hook
// command.
func (d *jsonDocument) setHookGroups(groups []hookGroup) error {
	isSameHook := func(group hookGroup, hook installedHook) bool {
		return group.event == hook.event && group.command == hook.command
	}
	for _, group := range groups {
		if slices.ContainsFunc(d.listInstalledHooks(), func(hook installedHook) bool { return isSameHook(group, hook) }) {
			continue
		}
		if err := d.appendItem([]string{"hooks", group.event}, group.source); err != nil {
			return err
		}
	}
	isOutdated := func(hook installedHook) bool {
		return !slices.ContainsFunc(groups, func(group hookGroup) bool { return isSameHook(group, hook) })
	}
	for {
		installedHooks := d.listInstalledHooks()
		slices.Reverse(installedHooks)
		index := slices.IndexFunc(installedHooks, isOutdated)
		if index < 0 {
			return nil
		}
		if err := d.removeValue(installedHooks[index].value); err != nil {
			return err
		}
	}
}

// setAllowRule adds rule to permissions.allow or, if isAllowed is false, removes it.
func (d *jsonDocument) setAllowRule(rule string, isAllowed bool) error {
	path := []string{"permissions", "allow"}
	rules := listElements(findMember(d.root, path...))
	index := slices.IndexFunc(rules, func(e jsonElement) bool { return getString(e.value) == rule })
	switch {
	case isAllowed && index < 0:
		return d.appendItem(path, quoteString(rule))
	case !isAllowed && index >= 0:
		return d.removeValue(rules[index].value)
	}
	return nil
}
