package session

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"taskboard/internal/overview"
	"taskboard/store"
	"taskboard/store/format"
	"taskboard/store/locate"
)

// OfferImportIfWritten reports whether the open plan is editable and has a written format, which stores only
// checkboxes. If so, it requests the import dialog; see PopImportOffer.
func (s *Session) OfferImportIfWritten() bool {
	s.hasImportOffer = s.State.Format.IsWritten() && s.IsEditable()
	return s.hasImportOffer
}

// PopImportOffer reports whether the import dialog was requested, and clears the request.
func (s *Session) PopImportOffer() bool {
	hasOffer := s.hasImportOffer
	s.hasImportOffer = false
	return hasOffer
}

func isImportRequired(err error) bool {
	_, isRequired := errors.AsType[*format.ImportRequiredError](err)
	return isRequired
}

// ImportWrittenPlan imports the open plan into target, and then switches to it. taskFormat applies if target has no
// format yet.
func (d *Directory) ImportWrittenPlan(target locate.PlanInfo, taskFormat *format.Format) tea.Cmd {
	options := d.store.Options()
	options.Format, options.Encoding = nil, format.Encoding{}
	switchToTarget := func(store.Receipt) tea.Cmd {
		d.SwitchTo(overview.Plan{PlanInfo: target})
		return nil
	}
	return d.session.enqueueWrite(EditRequest{OnApplied: switchToTarget}, func(_ *store.UndoStack, ctx context.Context) (store.Receipt, error) {
		targetStore := target.Open(options)
		edit, err := targetStore.NewImportFrom(d.store)
		if err != nil {
			return store.Receipt{}, err
		}
		return targetStore.Apply(ctx, store.Request{Edit: edit, Format: taskFormat})
	})
}
