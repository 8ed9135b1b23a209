// Package canvas renders themed, localized text into terminal cells: spans, rows, panels and scrolling lists. It does
// not depend on the task model.
package canvas

import (
	"hash/crc32"

	"github.com/charmbracelet/colorprofile"

	"taskboard/internal/i18n"
)

// RenderOptions holds the settings that affect how content is rendered.
type RenderOptions struct {
	Theme Theme
	ASCII bool
	// ReplaceAmbiguousWidth replaces every East Asian ambiguous-width character on the screen with a narrow one.
	ReplaceAmbiguousWidth bool
	Profile               colorprofile.Profile
	Language              i18n.Language
}

// Canvas holds the screen size and the render options. Rendering does not modify it.
type Canvas struct {
	Palette
	Glyphs
	Width, Height int
	// PressedKeys holds the most recent key presses when they are displayed for a screencast.
	PressedKeys []string

	options RenderOptions
	// colorIndexByOwner maps each known owner to an index into ownerStyles.
	colorIndexByOwner map[string]int
}

// New returns a canvas with zero width and height.
func New(options RenderOptions) *Canvas {
	c := &Canvas{colorIndexByOwner: map[string]int{}}
	c.SetOptions(options)
	return c
}

// Options returns the current render options.
func (c *Canvas) Options() RenderOptions { return c.options }

// SetOptions updates the palette and glyphs. Owners keep their color indexes.
func (c *Canvas) SetOptions(options RenderOptions) {
	c.options = options
	c.Palette = newPalette(options.Theme)
	c.Backgrounds = c.adaptToProfile(options)
	c.Glyphs = unicodeGlyphs
	if options.ASCII {
		c.Glyphs = asciiGlyphs
	}
}

// Localize returns message in the canvas language.
func (c *Canvas) Localize(message i18n.Message) string { return message.Localize(c.options.Language) }

// RenderMessage returns the localized message as a span in style.
func (c *Canvas) RenderMessage(style Style, message i18n.Message) Span {
	return style.Text(c.Localize(message))
}

// AssignOwnerColor permanently assigns owner the color at the hash of its name, or the next unused color if that one is
// in use. It does nothing once all colors are assigned.
func (c *Canvas) AssignOwnerColor(owner string) {
	if _, isAssigned := c.colorIndexByOwner[owner]; isAssigned || len(c.colorIndexByOwner) >= len(c.ownerStyles) {
		return
	}
	usedIndexes := map[int]bool{}
	for _, colorIndex := range c.colorIndexByOwner {
		usedIndexes[colorIndex] = true
	}
	colorIndex := c.hashColorIndex(owner)
	for usedIndexes[colorIndex] {
		colorIndex = (colorIndex + 1) % len(c.ownerStyles)
	}
	c.colorIndexByOwner[owner] = colorIndex
}

// OwnerStyle returns the color of the named owner. An owner without an assigned color shares the color at the hash of
// its name.
func (c *Canvas) OwnerStyle(name string) Style {
	if colorIndex, isAssigned := c.colorIndexByOwner[name]; isAssigned {
		return c.ownerStyles[colorIndex]
	}
	return c.ownerStyles[c.hashColorIndex(name)]
}

func (c *Canvas) hashColorIndex(owner string) int {
	return int(crc32.ChecksumIEEE([]byte(owner)) % uint32(len(c.ownerStyles)))
}
