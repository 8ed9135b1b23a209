// Package lists provides ordered-set operations on slices. Tasks share their slices, so no function modifies its
// arguments.
package lists

import "slices"

// ToSet returns the set of items.
func ToSet[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Union returns list followed by those items that it does not already contain.
func Union[T comparable](list []T, items ...T) []T {
	list = slices.Clip(list)
	missing := Subtract(items, list...)
	added := make(map[T]bool, len(missing))
	for _, item := range missing {
		if !added[item] {
			added[item] = true
			list = append(list, item)
		}
	}
	return list
}

// Deduplicate returns items with only the first occurrence of each value.
func Deduplicate[T comparable](items []T) []T { return Union(nil, items...) }

// Subtract returns list without any of items.
func Subtract[T comparable](list []T, items ...T) []T {
	if len(items) == 0 || len(list) == 0 {
		return list
	}
	// Building a set is faster than a linear search only if both slices are long.
	const maxLinearSearchLength = 8
	if min(len(items), len(list)) <= maxLinearSearchLength {
		return RemoveFunc(list, func(item T) bool { return slices.Contains(items, item) })
	}
	set := ToSet(items)
	return RemoveFunc(list, func(item T) bool { return set[item] })
}

// RemoveFunc returns a copy of list without the items for which match is true.
func RemoveFunc[T comparable](list []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), match)
}
