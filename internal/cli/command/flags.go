package command

import (
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"taskboard/internal/i18n"
	"taskboard/model"
	"taskboard/store/format"
)

// Flag declares a flag.
type Flag struct {
	Name, Shorthand string
	Value           ValueBinder
	// Usage has the value's placeholder in back quotes.
	Usage      i18n.Message
	IsRequired bool
	// NoOptDefault is the value used when the flag is given without one.
	NoOptDefault string
	// Completer returns completions for the value. CompletesDirs uses the shell's directory completion instead.
	Completer     Completer
	CompletesDirs bool
}

// ValueBinder defines a flag in flags and binds its parsed value to a variable.
type ValueBinder func(flags *pflag.FlagSet, name, shorthand, usage string)

func (a *App) addFlags(cmd *cobra.Command, flagSet *pflag.FlagSet, flags []Flag) {
	// The ignored cobra errors occur only for an undefined flag.
	for _, flag := range flags {
		flag.Value(flagSet, flag.Name, flag.Shorthand, flag.Usage.Localize(a.Language))
		if flag.NoOptDefault != "" {
			flagSet.Lookup(flag.Name).NoOptDefVal = flag.NoOptDefault
		}
		if flag.IsRequired {
			_ = cobra.MarkFlagRequired(flagSet, flag.Name)
		}
		if flag.CompletesDirs {
			_ = cobra.MarkFlagDirname(flagSet, flag.Name)
		}
		if flag.Completer != nil {
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, flag.Completer.completeForCobra)
		}
	}
}

// BindBool binds target to a boolean flag, which takes no value.
func BindBool(target *bool) ValueBinder {
	return func(flags *pflag.FlagSet, name, shorthand, usage string) {
		flags.BoolVarP(target, name, shorthand, false, usage)
	}
}

// BindStringSlice binds target to a list of comma-separated values. The flag may be repeated.
func BindStringSlice(target *[]string) ValueBinder {
	return func(flags *pflag.FlagSet, name, shorthand, usage string) {
		flags.StringSliceVarP(target, name, shorthand, nil, usage)
	}
}

// BindParsed stores the result of parse in target. An error from parse is reported as a usage error.
func BindParsed[T any](target *T, parse func(string) (T, error)) ValueBinder {
	return func(flags *pflag.FlagSet, name, shorthand, usage string) {
		flags.FuncP(name, shorthand, usage, func(input string) (err error) {
			*target, err = parse(input)
			return err
		})
	}
}

// BindOptional is like BindParsed, but *target stays nil if the flag is absent.
func BindOptional[T any](target **T, parse func(string) (T, error)) ValueBinder {
	return BindParsed(target, func(input string) (*T, error) {
		value, err := parse(input)
		return &value, err
	})
}

// ParseString returns input unchanged.
func ParseString(input string) (string, error) { return input, nil }

// ParseName parses an agent or owner name, which must not be empty.
func ParseName(input string) (string, error) {
	name := model.NormalizeOwner(input)
	if name == "" {
		return "", i18n.ErrNameFlagEmpty.Err()
	}
	return name, nil
}

// ParseCount parses a non-negative integer.
func ParseCount(input string) (int, error) {
	count, err := strconv.Atoi(input)
	if err != nil || count < 0 {
		return 0, i18n.ErrFlagNotNonNegativeInteger.Err()
	}
	return count, nil
}

func parseSpeed(input string) (float64, error) {
	speed, err := strconv.ParseFloat(input, 64)
	if err == nil && speed >= 0.01 && speed <= 10_000 {
		return speed, nil
	}
	return 0, i18n.ErrSpeedOutOfRange.Err()
}

func parseAgent(input string) (model.Actor, error) {
	name, err := ParseName(input)
	return model.Actor{Name: name, Agent: true}, err
}

// NewActorFlag returns the --as flag, which sets actor to the named agent.
func (a *App) NewActorFlag(actor *model.Actor, usage i18n.Message) Flag {
	return Flag{Name: "as", Value: BindParsed(actor, parseAgent), Usage: usage, Completer: a.CompleteOwners}
}

// NewJSONFlag returns the --json flag, bound to target.
func NewJSONFlag(target *bool, usage i18n.Message) Flag {
	return Flag{Name: "json", Value: BindBool(target), Usage: usage}
}

// NewSpeedFlag returns the --speed flag, which sets the playback speed of demo and replay.
func (a *App) NewSpeedFlag() Flag {
	return Flag{Name: "speed", Value: BindParsed(&a.BoardOptions.Speed, parseSpeed), Usage: i18n.SpeedFlag}
}

// NewBoardFlags returns the flags shared by the commands that open the board.
func (a *App) NewBoardFlags() []Flag {
	return []Flag{
		{Name: "notify", Value: BindBool(&a.BoardOptions.Notify), Usage: i18n.NotifyFlag},
		{Name: "show-keys", Value: BindBool(&a.BoardOptions.ShowKeys), Usage: i18n.ShowKeysFlag},
	}
}

// BindStatusWords adds a STATUS=WORD pair to target. The flag may be repeated.
func BindStatusWords(target *map[model.Status]string) ValueBinder {
	return func(flags *pflag.FlagSet, name, shorthand, usage string) {
		flags.FuncP(name, shorthand, usage, func(input string) error {
			status, word, err := format.ParseStatusWord(input)
			if err != nil {
				return err
			}
			if *target == nil {
				*target = map[model.Status]string{}
			}
			(*target)[status] = word
			return nil
		})
	}
}
