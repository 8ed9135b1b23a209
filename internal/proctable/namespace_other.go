//go:build !linux

package proctable

// getNamespace returns "", because only Linux has PID namespaces.
func getNamespace() string { return "" }

func (Ref) isInOtherNamespace() bool { return false }
