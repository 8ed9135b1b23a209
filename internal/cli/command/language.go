package command

import (
	"cmp"
	"os"
	"strings"

	"taskboard/internal/i18n"
	"taskboard/model"
)

const languageFlagName = "lang"

// DetectLanguage returns the language set by --lang in args, or else the locale's. It runs before flag parsing, because
// flag help and parse errors are localized.
func DetectLanguage(args []string) i18n.Language {
	language := parseLocale(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")))
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, code, hasInlineValue := strings.Cut(arg, "=")
		if name != "--"+languageFlagName {
			continue
		}
		if !hasInlineValue && i+1 < len(args) {
			code = args[i+1]
		}
		if parsed, err := parseLanguage(code); err == nil {
			language = parsed
		}
	}
	return language
}

// NewLanguageFlag returns the --lang flag. It only validates the value, which DetectLanguage has already applied.
func NewLanguageFlag() Flag {
	return Flag{
		Name:      languageFlagName,
		Value:     BindParsed(new(i18n.Language), parseLanguage),
		Usage:     i18n.LanguageFlag,
		Completer: CompleteChoices("en", "zh"),
	}
}

// parseLocale returns the language of a locale such as zh_CN.UTF-8. It returns English for an encoding other than
// UTF-8, since that terminal could not display Chinese output.
func parseLocale(locale string) i18n.Language {
	if locale == "" {
		locale = getSystemLocale()
	}
	locale, _, _ = strings.Cut(locale, "@")
	name, encoding, _ := strings.Cut(locale, ".")
	language, err := parseLanguage(name)
	if err != nil || encoding != "" && model.NormalizeKey(encoding) != "utf8" {
		return i18n.English
	}
	return language
}

// parseLanguage parses a language code, with or without a region.
func parseLanguage(input string) (i18n.Language, error) {
	code, _, _ := strings.Cut(strings.ReplaceAll(input, "-", "_"), "_")
	switch strings.ToLower(code) {
	case "en":
		return i18n.English, nil
	case "zh":
		return i18n.Chinese, nil
	}
	return i18n.English, i18n.ErrInvalidLanguageCode.Err()
}
