package command

import (
	"taskboard/internal/agent/sessions"
	"taskboard/internal/i18n"
	"taskboard/internal/statedir"
	"taskboard/model"
)

// ResolveActor returns the calling agent if actor is the user and the command runs in a coding agent's shell. Otherwise
// it returns actor.
func ResolveActor(actor model.Actor) model.Actor {
	if actor.Agent {
		return actor
	}
	if caller := sessions.FindCaller(sessions.OpenRegistry(statedir.GetDefaultRoot()).List()); caller != nil {
		return model.Actor{Name: caller.GetOwnerName(), Agent: true}
	}
	return actor
}

// RequireAgent is like ResolveActor, but returns a usage error if the result is not an agent.
func RequireAgent(actor model.Actor) (model.Actor, error) {
	if actor = ResolveActor(actor); !actor.Agent {
		return actor, NewUsageError(i18n.ErrFlagRequired("as"))
	}
	return actor, nil
}
