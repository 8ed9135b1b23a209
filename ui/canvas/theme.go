package canvas

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"taskboard/internal/i18n"
)

// Theme selects the color palette.
type Theme string

// The themes. Auto is readable on any background and is used until the terminal reports its background color.
const (
	Auto  Theme = "auto"
	Dark  Theme = "dark"
	Light Theme = "light"
)

// Style is the ANSI escape sequence that starts a text style. Styles combine by concatenation: Bold + c.Accent.
type Style string

// Theme-independent styles.
const (
	Plain   Style = ""
	Bold    Style = "\x1b[1m"
	Italic  Style = "\x1b[3m"
	Reverse Style = "\x1b[7m"
)

// Palette holds the colors of a theme by role.
type Palette struct {
	Muted, BorderStyle, Accent  Style
	Ready, Running, Done, Alert Style
	Backgrounds
	ownerStyles []Style
}

// Backgrounds holds the background colors for entire rows.
type Backgrounds struct{ SelectedBackground, BlockerBackground, DependentBackground, ChangedBackground Style }

// ParseTheme parses a theme name, ignoring case and surrounding whitespace.
func ParseTheme(name string) (Theme, error) {
	if theme := Theme(strings.ToLower(strings.TrimSpace(name))); theme == Auto || theme == Dark || theme == Light {
		return theme, nil
	}
	return "", i18n.ErrUnknownTheme(name).Err()
}

func newPalette(theme Theme) Palette {
	switch theme {
	case Dark:
		return Palette{
			Muted: newForegroundStyle("#8a8fa8"), BorderStyle: newForegroundStyle("#50566e"), Accent: newForegroundStyle("#a78bfa"),
			Ready: newForegroundStyle("#5cc8f5"), Running: newForegroundStyle("#f5c35c"), Done: newForegroundStyle("#6fd394"), Alert: newForegroundStyle("#ff7a8a"),
			Backgrounds: Backgrounds{SelectedBackground: newBackgroundStyle("#35305a"), BlockerBackground: newBackgroundStyle("#2b241d"), DependentBackground: newBackgroundStyle("#17232e"), ChangedBackground: newBackgroundStyle("#22402f")},
			ownerStyles: newForegroundStyles("#f59ac8", "#7fd8cc", "#f7a872", "#a8b8ff", "#c5d977", "#d4a5ff", "#e8d5a3", "#5fafff"),
		}
	case Light:
		return Palette{
			Muted: newForegroundStyle("#666b80"), BorderStyle: newForegroundStyle("#b9bdcc"), Accent: newForegroundStyle("#6d3fd8"),
			Ready: newForegroundStyle("#0670a8"), Running: newForegroundStyle("#9c6200"), Done: newForegroundStyle("#1a7a42"), Alert: newForegroundStyle("#cc0a24"),
			Backgrounds: Backgrounds{SelectedBackground: newBackgroundStyle("#e2dafc"), BlockerBackground: newBackgroundStyle("#fbf2e2"), DependentBackground: newBackgroundStyle("#e8f3fa"), ChangedBackground: newBackgroundStyle("#d8f3df")},
			ownerStyles: newForegroundStyles("#b82c7a", "#0b766c", "#b04e10", "#2f55c8", "#5a7300", "#8434c4", "#7a6220", "#146a92"),
		}
	}
	// Mid-tone foregrounds without row backgrounds are readable on any terminal background.
	return Palette{
		Muted: newForegroundStyle("#7d8299"), BorderStyle: newForegroundStyle("#757a91"), Accent: newForegroundStyle("#8f6cf0"),
		Ready: newForegroundStyle("#1a8fd0"), Running: newForegroundStyle("#bd7f08"), Done: newForegroundStyle("#279a5b"), Alert: newForegroundStyle("#e8485f"),
		ownerStyles: newForegroundStyles("#d455a0", "#16968a", "#d06a24", "#5580ee", "#76921a", "#a860e0", "#9c823c", "#2a8cb8"),
	}
}

// adaptToProfile returns the backgrounds for options.Profile. Tinted backgrounds become oversaturated when quantized,
// so they are replaced with grays at 256 colors and removed otherwise.
func (b Backgrounds) adaptToProfile(options RenderOptions) Backgrounds {
	switch {
	case options.Profile == colorprofile.TrueColor:
		return b
	case options.Profile == colorprofile.ANSI256 && options.Theme == Dark:
		return newGrayBackgrounds(newBackgroundStyle("237"), newBackgroundStyle("235"))
	case options.Profile == colorprofile.ANSI256 && options.Theme == Light:
		return newGrayBackgrounds(newBackgroundStyle("252"), newBackgroundStyle("254"))
	}
	return Backgrounds{}
}

func newGrayBackgrounds(selected, others Style) Backgrounds {
	return Backgrounds{SelectedBackground: selected, BlockerBackground: others, DependentBackground: others, ChangedBackground: others}
}

func newForegroundStyle(color string) Style {
	return Style(ansi.Style{}.ForegroundColor(lipgloss.Color(color)).String())
}

func newBackgroundStyle(color string) Style {
	return Style(ansi.Style{}.BackgroundColor(lipgloss.Color(color)).String())
}

func newForegroundStyles(colors ...string) (styles []Style) {
	for _, color := range colors {
		styles = append(styles, newForegroundStyle(color))
	}
	return styles
}
