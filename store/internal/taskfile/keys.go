package taskfile

import (
	"slices"
	"strings"

	"taskboard/model"
)

// role identifies the task field that a JSON key maps to.
type role uint8

const (
	unknownRole role = iota
	idRole
	subjectRole
	descriptionRole
	statusRole
	ownerRole
	blockedByRole
	blocksRole
	priorityRole
	activeFormRole
	metadataRole
	timeoutRole
	retriesRole
	// linksRole is a list of edges of any type.
	linksRole
	// externalBlockerRole is an unrecognized key whose name indicates that it holds blockers.
	externalBlockerRole
	roleCount
)

// keyInfo is a key's role and precedence. If a file has several keys for one role, the lowest rank wins.
type keyInfo struct {
	role role
	rank uint8
}

// freeTextRank is the rank of the "blockers" key, which holds free text as often as ids.
const freeTextRank = 9

// keyInfoByName is keyed by normalized key name.
var keyInfoByName = map[string]keyInfo{
	"id": {idRole, 0}, "taskid": {idRole, 1},
	"subject": {subjectRole, 0}, "title": {subjectRole, 1}, "name": {subjectRole, 2},
	"description": {descriptionRole, 0}, "body": {descriptionRole, 1},
	"status": {statusRole, 0},
	"owner":  {ownerRole, 0}, "claimedby": {ownerRole, 1}, "assignee": {ownerRole, 2}, "assignedto": {ownerRole, 3},
	"blockedby": {blockedByRole, 0}, "dependson": {blockedByRole, 1}, "dependencies": {blockedByRole, 2},
	"deps": {blockedByRole, 3}, "blockers": {blockedByRole, freeTextRank},
	"links": {linksRole, 0}, "relations": {linksRole, 0}, "relationships": {linksRole, 0},
	"blocks": {blocksRole, 0}, "priority": {priorityRole, 0}, "activeform": {activeFormRole, 0}, "metadata": {metadataRole, 0},
	"timeout": {timeoutRole, 0}, "timeoutms": {timeoutRole, 1}, "timeoutseconds": {timeoutRole, 2}, "timeoutminutes": {timeoutRole, 3},
	"maxretries": {retriesRole, 0}, "retries": {retriesRole, 1},
}

// classifyKey returns the keyInfo of quotedKey. Results are cached, because the files of a directory share their keys.
func (p *Parser) classifyKey(quotedKey []byte) keyInfo {
	const maxCacheSize = 256
	if cached, ok := p.keyInfoCache[string(quotedKey)]; ok {
		return cached
	}
	normalized := model.NormalizeKey(unquote(quotedKey))
	info, isKnown := keyInfoByName[normalized]
	if !isKnown && isBlockerKey(normalized) {
		info.role = externalBlockerRole
	}
	if p.keyInfoCache == nil {
		p.keyInfoCache = map[string]keyInfo{}
	}
	if len(p.keyInfoCache) < maxCacheSize {
		p.keyInfoCache[string(quotedKey)] = info
	}
	return info
}

// isBlockerKey reports whether a normalized key or link type refers to a task's blockers.
func isBlockerKey(normalized string) bool {
	containsAny := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(normalized, part) })
	}
	switch {
	case containsAny("unblock", "dependent", "dependant", "dependedon", "blockedat", "blockedsince", "被依赖"):
		return false
	case normalized == "requires", normalized == "needs", normalized == "after", normalized == "dep":
		return true
	}
	return containsAny("blocked", "blocker", "blockby", "blockreason", "depend", "prereq", "precondition", "predecessor",
		"waitfor", "waitsfor", "waitingfor", "waitson", "waitingon", "requiredtask", "requirestask", "依赖", "前置", "阻塞")
}

// allowsMultipleKeys reports whether every key with role r is read, not only the lowest-ranked one.
func (r role) allowsMultipleKeys() bool {
	return r == blockedByRole || r == linksRole || r == externalBlockerRole
}

// ignoresWrongType reports whether a value of the wrong JSON type makes the key an unknown field instead of an error.
func (k keyInfo) ignoresWrongType() bool {
	return k.role == ownerRole && k.rank > 1 || k.role == descriptionRole && k.rank > 0
}
